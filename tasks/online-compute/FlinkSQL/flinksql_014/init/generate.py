from datetime import datetime, timedelta

import pandas as pd

START = datetime(2024, 9, 17, 13, 0)
# Each service's requests in a batch, and its target. The last has no row in slo_targets at all.
SERVICES = {
    "checkout": (400, "99.87"),
    "search": (900, "98.93"),
    "export": (14, "97.97"),
    "chat": (250, None),
    "labs": (120, None),
}
# The minute at which a balancer starts, and numbers its batches from 1 again. Once it is a crash, not an upgrade.
STARTS = {"lb-a": {0: "2.7.4", 24: "2.8.0", 60: "2.8.1", 96: "2.9.0"}, "lb-b": {0: "1.9.2", 44: "1.9.3", 46: "1.9.3"}}
# Search fails on and off, one character for five minutes.
FLAPPING = "..#####.#.#.###..#.##..."
RELEASES = [
    ("1.9.2", "Last feature release of the 1.x line."),
    ("1.9.3", "Security patches only."),
    ("2.7.4", "Rate limits can be set for each service."),
    ("2.8.0", "Faster TLS handshakes. A 429 is still a request, but no longer bumps the failure counter."),
    ("2.8.1", "Fixes a leak of idle connections."),
    ("2.9.0", "Counters mean what they did in 2.7 again, after complaints about dashboards. Adds HTTP/3."),
]


def in_arrival_order(rows):
    frame = pd.DataFrame(rows).sort_values("arrives", kind="stable", ignore_index=True)
    return frame.drop(columns="arrives").assign(seq=range(1, len(frame) + 1))


def generate(rng, params):
    rows, numbers = [], {"lb-a": 0, "lb-b": 0}
    builds = {}
    outages = {service: int(rng.integers(1500, 2400)) for service in SERVICES}
    for minute in range(120):
        for balancer in numbers:
            if minute in STARTS[balancer]:
                builds[balancer], numbers[balancer] = STARTS[balancer][minute], 0
            for service, (size, target) in SERVICES.items():
                if (minute + len(service)) % 4 == 0 and balancer == "lb-b":
                    continue
                numbers[balancer] += 1
                n, second = numbers[balancer], minute * 60 + (0 if minute % 5 == 0 else int(rng.integers(0, 60)))
                budget = 1 - float(target or params["default_target"]) / 100
                since = second - outages[service]
                burn = 16 if 0 <= since < 1100 or 3600 <= since < 4500 else 2 if 1100 <= since < 1800 else 0.3
                if service == "search":
                    burn = 28 if FLAPPING[minute // 5] == "#" else 2
                served = int(size * rng.uniform(0.6, 1.4))
                throttled = int(served * rng.uniform(0, 0.1)) if balancer == "lb-a" else None
                counted = 0 if builds[balancer].startswith("2.8.") else throttled or 0
                batch = {
                    "balancer": balancer,
                    "build": builds[balancer],
                    "batch_no": n,
                    "service": service,
                    "requests": served + (throttled or 0),
                    "failures": int(rng.binomial(served, budget * burn)) + counted,
                    "throttled": throttled,
                    "event_time": START + timedelta(seconds=second),
                }
                delay = (
                    2200 if n % 47 == 0 else int(rng.integers(400, 1400)) if n % 13 == 0 else int(rng.integers(0, 80))
                )
                rows.append({**batch, "arrives": second + delay})
                if n % 11 == 0:
                    rows.append({**batch, "arrives": second + delay + (5 if n % 2 else 900)})
    changes = [
        ("CHG-1", "checkout", "approved", 45, 55),
        ("CHG-2", "checkout", "approved", 50, 62),
        ("CHG-3", "search", "rejected", 30, 60),
        ("CHG-4", "*", "approved", 100, 103),
        ("CHG-5", "chat", "approved", 108, None),
    ]
    return {
        "sli_batches": in_arrival_order(rows),
        "slo_targets": pd.DataFrame(
            [(service, target) for service, (_, target) in SERVICES.items()][:-1], columns=["service", "target_pct"]
        ),
        "maintenances": pd.DataFrame(
            [(*c[:3], START + timedelta(minutes=c[3]), c[4] and START + timedelta(minutes=c[4])) for c in changes],
            columns=["change_id", "service", "approval", "starts_at", "ends_at"],
        ),
        "balancer_releases": pd.DataFrame(RELEASES, columns=["build", "note"]),
        "oncall_rota": pd.DataFrame({"service": list(SERVICES), "team": ["pay", "find", "data", "talk", "labs"]}),
    }
