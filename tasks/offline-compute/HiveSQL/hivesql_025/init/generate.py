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


def as_filed(number, state, when, server, giver, team, first, last, form):
    """The new form stores the day on which the server is handed back."""
    summary = f"Give {server or 'every server'}{f' of {giver}' if giver else ''} to {team}"
    if last is None:
        summary += f" from {first} until further notice"
    else:
        summary += f" for {(date.fromisoformat(last) - date.fromisoformat(first)).days + 1} day(s) starting {first}"
        last = str(date.fromisoformat(last) + timedelta(days=int(form == "portal")))
    return number, state, when, server, giver, team, first, last, form, summary


def handovers(day, rng):
    """Tickets that pass on what earlier ones gave, and numbers that both forms have issued."""
    a, b, c, d, e = (str(team) for team in rng.permutation(TEAMS))
    approvals = [
        (6101, -5, "srv-0044", None, a, -100, -30, "classic"),
        (6102, -4, "srv-0044", a, b, -60, -20, "portal"),
        (6103, -3, "srv-0044", b, c, -50, None, "classic"),
        (6104, -2, "srv-0044", a, d, -70, -25, "classic"),
        (6105, -2, None, b, e, -57, -45, "portal"),
        (6106, -1, "srv-0044", e, a, -54, -40, "portal"),
        (6107, -5, "srv-0076", None, "labs", -40, None, "classic"),
        (6107, -1, "srv-0092", None, "labs", -35, -9, "portal"),
        (6108, -4, "srv-0104", None, "labs", -45, None, "portal"),
    ]
    rows = [
        (
            number,
            "approved",
            f"{day(on)} 12:{number % 60}:00",
            server,
            giver,
            team,
            day(first),
            last and day(last),
            form,
        )
        for number, on, server, giver, team, first, last, form in approvals
    ]
    return [*rows, (6108, "submitted", f"{day(0)} 09:00:00", "srv-0112", None, a, day(-30), None, "classic")]


def generate(rng, params):
    def day(offset):
        return str(date.fromisoformat(params["bizdate"]) + timedelta(days=int(offset)))

    servers, periods, tickets, count = [], [], [], 0
    for n in range(130):
        server = f"srv-{n:04d}"
        servers.append((server, *MODELS[int(rng.choice(3, p=[0.6, 0.3, 0.1]))]))
        cuts = sorted(rng.choice(range(-150, -10, 7), 2 + n % 3, replace=False))
        cuts[0] = -157 if n in (44, 76, 92, 104) else cuts[0]
        team = str(rng.choice(TEAMS))
        for k, start in enumerate(cuts):
            end = day(cuts[k + 1]) if k + 1 < len(cuts) else day(-8) if n % 7 == 0 else "9999-12-31"
            team = team if n % 5 == 0 else str(rng.choice(TEAMS))
            if not (k == 1 and len(cuts) > 2 and n % 2 == 0 and n != 44):  # Out of service for a while.
                periods.append((server, team, day(start), end, day(-6)))
        periods.append((server, "infra", day(cuts[0]), "9999-12-31", day(-20)))
        for _ in range(n % 4):
            count += 1
            number = 5000 + count * 37 % 1009
            form = "portal" if number > 5200 and number % 5 < 3 else "classic"
            for state, offset in TRAILS[count % 9]:
                first = int(rng.choice(cuts) if rng.random() < 0.3 else rng.integers(-170, 5))
                last = None if rng.random() < 0.25 else day(first + rng.choice([0, 6, 30, 75]))
                when = f"{day(offset)} {rng.choice([10, 16])}:00:00"
                tickets.append((number, state, when, server, None, str(rng.choice(TEAMS)), day(first), last, form))
    tickets = sorted(tickets + handovers(day, rng), key=lambda ticket: ticket[2])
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
    columns = "ticket_id state changed_at server_id from_team team first_day last_day form summary"
    return {
        "ops.job_log": pd.DataFrame(log, columns=["logged_at", "job", "partition_value", "message"]),
        "dim.server_owner_zip": pd.DataFrame(
            periods, columns=["server_id", "team", "valid_from", "valid_to", "version_dt"]
        ),
        "ods.owner_ticket": pd.DataFrame([as_filed(*ticket) for ticket in tickets], columns=columns.split()),
        "dim.server": pd.DataFrame(servers, columns=["server_id", "model", "daily_rent"]),
        "ads.rent_adjustment": pd.DataFrame(
            earlier, columns=["team", "bill_month", "days_gained", "days_lost", "net_rent", "version_dt"]
        ),
    }
