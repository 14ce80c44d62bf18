from datetime import datetime, timedelta

import pandas as pd

DETAILS = {
    "ok": (None, None),
    "timeout": ("connect: deadline exceeded", "read: deadline exceeded"),
    "http_5xx": ("status 502", "status 503"),
    "agent_error": ("worker queue: deadline exceeded", "no free local socket"),
}


def generate(rng, params):
    midnight = datetime.fromisoformat(params["run_date"])

    def at(minute, second=0):
        return midnight + timedelta(minutes=int(minute), seconds=int(second))

    services = [("storage", None), ("orders-db", 400), ("checkout", 900), ("search", 600)]
    # The database moves to new storage. Checkout leaves search just as search moves onto the old storage.
    placements = [
        ("checkout", "orders-db", at(-90000), None),
        ("orders-db", "storage", at(-90000), at(660)),
        ("orders-db", "storage-b", at(650), None),
        ("checkout", "search", at(-40000), at(1000)),
        ("search", "storage", at(1000), None),
    ]
    regions = [("iad", 1, "ms", 0), ("fra", 1, "us", 0), ("bom", 1, "ms", 330), ("canary", 0, "ms", 0)]
    probes, history, windows = [], [], []
    upgraded = int(rng.integers(240, 300))
    for s, (service, _) in enumerate(services):
        history += [(service, at(-1440 * d + s), at(-1440 * d + 40), 30, int(rng.integers(30))) for d in range(1, 7)]
        # Two services are down at midnight; the other two fail again soon after it.
        history.append((service, at(-70), at([0, 0, -7, -20][s]), 45, 45 if s == 3 else 22))
        spells = [(-70, 25) if s < 2 else (0, 30), (1415, 1470)]
        for base in range(120, 1300, 170):
            first = base + int(rng.integers(15))
            spells += [(first, first + 35), (first + int(rng.integers(42, 62)), first + 90)]
        if s >= 2:
            spells.append((-70, [-12, -28][s - 2]))
        for r, (region, _, unit, offset) in enumerate(regions):
            for minute in range(-14 + r, 1455, 7):
                spell = next((a for a, b in spells if a <= minute < b), None)
                edge = minute < 40
                if not edge and rng.random() < 0.06:
                    continue
                result, ms = "ok", int(rng.integers(20, 300))
                if region == "canary" and minute % 200 < 90:
                    result = "timeout"
                elif not edge and rng.random() < 0.12:
                    result = "agent_error"
                elif spell is not None and (edge or rng.random() < 0.85):
                    result, ms = ("ok", 1500) if s and minute % 3 == 0 else (["timeout", "http_5xx"][minute % 2], ms)
                second = 0 if edge or minute % 2 else rng.integers(60)
                detail = DETAILS[result][minute // 7 % 2]
                # The new agent reports milliseconds everywhere, and logs its own errors as timeouts.
                new = minute >= upgraded + 25 * r
                if new and result == "agent_error":
                    result = "timeout"
                latency = ms * (1000 if unit == "us" and not new else 1)
                probes.append(
                    (service, region, at(minute + offset, second), result, latency, "3.0" if new else "2.8", detail)
                )
    for service, start, end, states in [
        ("storage", 110, 160, ["approved"]),
        ("checkout", 140, 190, ["approved"]),
        ("orders-db", 460, 540, ["approved", "cancelled"]),
        ("search", 620, 680, ["draft", "approved"]),
        ("storage", -30, 12, ["approved"]),
        ("storage-b", 290, 350, ["approved"]),
        ("storage", 655, 720, ["approved"]),
        ("storage", 1140, 1200, ["approved"]),
        ("checkout", 960, 1040, ["approved", "approved"]),
    ]:
        windows += [
            (start + 1000, n + 1, service, at(start), at(end - 25 * n), state) for n, state in enumerate(states)
        ]
    # A change can cover several services, and a revision can take one off.
    for revision, covered in [(1, ["storage", "storage-b", "search"]), (2, ["storage-b", "search"])]:
        windows += [(1800, revision, service, at(800), at(860), "approved") for service in covered]
    results = [("ok", "success"), ("timeout", "failure"), ("http_5xx", "failure"), ("agent_error", "inconclusive")]
    return {
        "mon_service": pd.DataFrame([*services, ("storage-b", None)], columns=["service", "slow_ms"]),
        "mon_placement": pd.DataFrame(placements, columns=["service", "runs_on", "valid_from", "valid_to"]),
        "mon_region": pd.DataFrame(regions, columns=["region", "votes", "latency_unit", "clock_offset_min"]),
        "mon_result": pd.DataFrame(results, columns=["result", "meaning"]),
        "mon_probe": pd.DataFrame(
            probes, columns=["service", "region", "probed_at", "result", "latency", "agent", "detail"]
        ),
        "chg_window": pd.DataFrame(
            windows, columns=["change_id", "revision", "service", "starts_at", "ends_at", "state"]
        ),
        "mon_outage": pd.DataFrame(
            history, columns=["service", "started_at", "ended_at", "down_minutes", "billable_minutes"]
        ),
    }
