"""Two published versions of an ownership history with gaps, and tickets that cut across it and each other."""

from datetime import date, timedelta

import pandas as pd

TEAMS = ["search", "storage", "ads", "video", "infra"]
MODELS = [("c6.large", "11.40"), ("d3.dense", "26.75"), ("g5.gpu", "88.10")]
# A ticket's states, each with its day relative to the business date.
TRAILS = [
    [("submitted", -9), ("approved", -2)],
    [("approved", 0)],
    [("approved", -3), ("revoked", -1)],
    [("approved", -2), ("revoked", 1)],
    [("approved", -4), ("approved", -1)],
    [("submitted", -1), ("approved", 1)],
    [("approved", -6)],
    [("submitted", -5), ("rejected", -4)],
    [("approved", -2)],
]


def as_filed(ticket):
    """The new form stores the day on which the server is handed back."""
    number, *_, server, team, first, last = ticket
    form = "portal" if number > 5200 and number % 5 < 3 else "classic"
    if last is None:
        return (*ticket, form, f"Give {server} to {team} from {first} until further notice")
    length = (date.fromisoformat(last) - date.fromisoformat(first)).days + 1
    stored = str(date.fromisoformat(last) + timedelta(days=int(form == "portal")))
    return (*ticket[:-1], stored, form, f"Give {server} to {team} for {length} day(s) starting {first}")


def generate(rng, params):
    def day(offset):
        return str(date.fromisoformat(params["bizdate"]) + timedelta(days=int(offset)))

    servers, periods, tickets, count = [], [], [], 0
    for n in range(130):
        server = f"srv-{n:04d}"
        servers.append((server, *MODELS[int(rng.choice(3, p=[0.6, 0.3, 0.1]))]))
        cuts = sorted(rng.choice(range(-150, -10, 7), 2 + n % 3, replace=False))
        team = str(rng.choice(TEAMS))
        for k, start in enumerate(cuts):
            end = day(cuts[k + 1]) if k + 1 < len(cuts) else day(-8) if n % 7 == 0 else "9999-12-31"
            team = team if n % 5 == 0 else str(rng.choice(TEAMS))
            if not (k == 1 and len(cuts) > 2 and n % 2 == 0):  # Out of service for a while.
                periods.append((server, team, day(start), end, day(-6)))
        periods.append((server, "infra", day(cuts[0]), "9999-12-31", day(-20)))
        for _ in range(n % 4):
            count += 1
            number = 5000 + count * 37 % 1009
            for state, offset in TRAILS[count % 9]:
                first = int(rng.choice(cuts) if rng.random() < 0.3 else rng.integers(-170, 5))
                last = None if rng.random() < 0.25 else day(first + rng.choice([0, 6, 30, 75]))
                when = f"{day(offset)} {rng.choice([10, 16])}:00:00"
                tickets.append((number, state, when, server, str(rng.choice(TEAMS)), day(first), last))
    earlier = [(team, day(-60)[:7], int(rng.integers(1, 40)), 0, "342.00", day(-6)) for team in TEAMS[:2]]
    # An attempt at a newer version died when it had copied some of the servers.
    abandoned, reached = day(-int(rng.integers(2, 4))), f"srv-{rng.integers(85, 115):04d}"
    periods += [(*period[:4], abandoned) for period in periods if period[4] == day(-6) and period[0] < reached]
    log = []
    for when in map(day, range(-24, 0)):
        log += [(f"{when} 01:00:00", "ticket_sync", when, "started"), (f"{when} 01:04:00", "ticket_sync", when, "done")]
        if when in (day(-20), day(-6), abandoned):
            outcome = "killed: out of memory" if when == abandoned else "published"
            log += [
                (f"{when} 23:50:00", "owner_zip", when, "started"),
                (f"{when} 23:59:59", "owner_zip", when, outcome),
            ]
    return {
        "ops.job_log": pd.DataFrame(log, columns=["logged_at", "job", "partition_value", "message"]),
        "dim.server_owner_zip": pd.DataFrame(
            periods, columns=["server_id", "team", "valid_from", "valid_to", "version_dt"]
        ),
        "ods.owner_ticket": pd.DataFrame(
            map(as_filed, tickets),
            columns=[
                "ticket_id",
                "state",
                "changed_at",
                "server_id",
                "team",
                "first_day",
                "last_day",
                "form",
                "summary",
            ],
        ),
        "dim.server": pd.DataFrame(servers, columns=["server_id", "model", "daily_rent"]),
        "ads.rent_adjustment": pd.DataFrame(
            earlier, columns=["team", "bill_month", "days_gained", "days_lost", "net_rent", "version_dt"]
        ),
    }
