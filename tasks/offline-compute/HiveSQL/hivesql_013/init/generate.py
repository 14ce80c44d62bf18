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
    ("untagged", None),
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
    for offset in range(-3, 34, 2):
        day = str(first + timedelta(days=offset))
        usage += [(day, name, "cpu_hours", int(rng.lognormal(5, 1))) for name in [*NAMES, "labs"]]
        usage += [(day, name, "log_gb", int(rng.integers(90))) for name in NAMES[1:6]]
        usage.append((day, "media", "egress_gb", 0 if day.startswith(month) else 40))
    return {
        "ods.cloud_bill_line": pd.DataFrame(
            lines, columns=["account_id", "bill_month", "export_no", "service", "cost_cents", "tags"]
        ),
        "dim.team": pd.DataFrame(TEAMS, columns=["team", "former_names", "default_for_accounts"]),
        "dim.cost_pool": pd.DataFrame(POOLS, columns=["pool", "driver_metric"]),
        "dws.team_usage": pd.DataFrame(usage, columns=["usage_date", "team", "metric", "quantity"]),
    }


def is_support(tags):
    return "support-plan" in (tags or {}).values()
