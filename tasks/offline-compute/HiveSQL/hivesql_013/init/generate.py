"""A bill exported several times, with untidy tags, and pools that do not divide evenly."""

from datetime import date, timedelta

import pandas as pd

TEAMS = [
    ("checkout", ["payments", "pay"], ["acct-1"]),
    ("search", [], ["acct-2", "acct-5"]),
    ("growth", ["marketing-eng"], []),
    ("logistics", [], []),
    ("identity", ["auth"], []),
    ("media", [], []),
    ("ranking", [], []),
    ("labs", [], []),
    ("archive", [], []),
]
POOLS = [
    ("kubernetes", "cpu_hours"),
    ("observability", "log_gb"),
    ("support-plan", "seats"),
    ("discounts", "cpu_hours"),
    ("cdn", "egress_gb"),
    ("build-farm", "build_minutes"),
    ("untagged", None),
]
CHANGES = [
    ("bill-loader", "Moved to the new scheduler."),
    ("bill-loader", "Runs on spot nodes, and commits every few lines."),
    ("tally-1", "Reports in UTC days."),
    ("tally-1", "Added the metric egress_gb."),
    ("tag-linter", "Switched off until further notice."),
    ("tally-2", "Rolled out to the first clusters."),
    ("tally-2", "Counters survive a report and are zeroed when a month begins."),
    ("tally-2", "Sends a last report before a restart, and then counts from zero again."),
]
NAMES = ["checkout", "payments", "search", "growth", "marketing-eng", "logistics", "auth", "media", "ranking"]


def tags_of(n, rng):
    tags = {"env": "prod"}
    if n % 7:
        name = "tbd" if n % 7 == 1 else str(rng.choice(NAMES))
        tags[["team", "Team", "team", "TEAM "][n % 4]] = name.title() + " " if n % 3 == 0 else name
    if n % 5 == 0:
        tags["Shared" if n % 2 else "shared"] = [*(pool for pool, _ in POOLS[:5]), "false", " Kubernetes"][n // 35 % 7]
    return None if n % 41 == 40 else tags


def as_metered(usage, restart):
    """The newer meter gives the month so far, or the use since it was restarted."""
    rows, counters = [], {}
    for day, name, metric, quantity in usage:
        if metric != "seats" and name in ("search", "marketing-eng", "auth", "ranking"):
            key = (day[:7], name, metric)
            if (day, name, metric) in restart:
                counters[key], quantity = 0, quantity % 40
            counters[key] = counters.get(key, 0) + quantity
            rows.append((day, name, metric, counters[key], "tally-2"))
        else:
            rows.append((day, name, metric, quantity, "tally-1"))
    return rows


def generate(rng, params):
    first = date.fromisoformat(params["month"] + "-01")
    month, earlier = params["month"], str(first - timedelta(days=1))[:7]
    lines = []
    for n in range(660):
        account, tags = 1 + n % 6, tags_of(n, rng)
        credit = n % 23 == 0 or "discounts" in (tags or {}).values()
        cents = -int(rng.integers(100, 4000)) if credit else int(rng.lognormal(9, 1))
        service, last = str(rng.choice(["compute", "storage", "network", "database"])), 1 + account % 3
        lines.append((f"acct-{account}", month, last, service, cents, tags))
        if last > 1 and n % 4 < 2:
            lines.append((f"acct-{account}", month, last - 1, service, cents // 2, tags))
        if n % 11 == 0:
            lines.append((f"acct-{account}", earlier, 4, service, cents, tags))
    lines.append(("acct-3", month, 1, "compute", -int(rng.integers(500, 900)), {"team": "labs"}))
    # Equal seats leave equal remainders, so a pool that does not divide by seven needs the tie rule.
    support = [line[4] for line in lines if line[1:3] == (month, 1 + int(line[0][-1]) % 3) and is_support(line[5])]
    lines.append(("acct-3", month, 1, "support", 7000 + (3 - sum(support)) % 7, {"shared": "support-plan"}))
    usage = [(str(first), team, "seats", 5) for team, _, _ in TEAMS[:7]] + [(str(first), "labs", "seats", 0)]
    for offset in range(-3, 34):
        day = str(first + timedelta(days=offset))
        usage += [(day, name, "cpu_hours", int(rng.lognormal(5, 1))) for name in [*NAMES, "labs"]]
        usage += [(day, name, "log_gb", int(rng.integers(90))) for name in NAMES[1:6]]
        usage += [(day, name, "build_minutes", int(rng.integers(300))) for name in ("checkout", "growth", "media")]
        if offset in (11, 25):  # Pools run on each other.
            used = [("observability", "cpu_hours"), ("build-farm", "log_gb"), ("cdn", "build_minutes")]
            usage += [(day, pool, metric, int(rng.integers(150, 600))) for pool, metric in used]
        usage.append((day, "media", "egress_gb", 0 if day.startswith(month) else 40))
    restart = {(str(first + timedelta(days=int(rng.integers(14, 24)))), "auth", "cpu_hours")}
    restart |= {(str(first + timedelta(days=offset)), "search", "log_gb") for offset in (9, 20)}
    finals = {(line[0], line[1]): line[2] for line in sorted(lines, key=lambda line: line[2])}
    invoices = [(*key, sum(line[4] for line in lines if line[:3] == (*key, last))) for key, last in finals.items()]
    for account in rng.permutation(6)[:3] + 1:  # The loader died part of the way through a repeat of the final export.
        whole = [line for line in lines if line[:3] == (f"acct-{account}", month, 1 + account % 3)]
        lines += [(*line[:2], line[2] + 1, *line[3:]) for line in whole[: int(rng.integers(60, 90))]]
    return {
        "ods.cloud_invoice": pd.DataFrame(invoices, columns=["account_id", "bill_month", "invoiced_cents"]),
        "ops.platform_change": pd.DataFrame(CHANGES, columns=["component", "note"]),
        "ods.cloud_bill_line": pd.DataFrame(
            lines, columns=["account_id", "bill_month", "export_no", "service", "cost_cents", "tags"]
        ),
        "dim.team": pd.DataFrame(TEAMS, columns=["team", "former_names", "default_for_accounts"]),
        "dim.cost_pool": pd.DataFrame(POOLS, columns=["pool", "driver_metric"]),
        "dws.team_usage": pd.DataFrame(
            as_metered(usage, restart), columns=["usage_date", "team", "metric", "quantity", "meter"]
        ),
    }


def is_support(tags):
    return "support-plan" in (tags or {}).values()
