"""Paints owners on a calendar, day by day. Its last day stands for all later ones."""

import re
from collections import defaultdict
from itertools import groupby

import pandas as pd


def last_agreed(ticket):
    length = re.search(r"for (\d+) day", ticket.summary)
    return str((pd.Timestamp(ticket.first_day) + pd.Timedelta(days=int(length[1]) - 1)).date()) if length else "9999"


def expected(inputs, params):
    today = params["bizdate"]
    days = list(pd.date_range(pd.Timestamp(today) - pd.Timedelta(days=200), periods=300).strftime("%Y-%m-%d"))
    history, adjustments = inputs["dim.server_owner_zip"], inputs["ads.rent_adjustment"]
    base = max(
        e.partition_value
        for e in inputs["ops.job_log"].itertuples()
        if e.message == "published" and e.partition_value < today
    )
    old = defaultdict(dict)
    for period in history[history["version_dt"] == base].itertuples():
        old[period.server_id] |= {day: period.team for day in days if period.valid_from <= day < period.valid_to}
    log = inputs["ods.owner_ticket"].fillna({"server_id": "", "from_team": ""}).sort_values("changed_at")
    log["last_day"] = [last_agreed(ticket) for ticket in log.itertuples()]
    standing = {(row.form, row.ticket_id): row for row in log.itertuples() if row.changed_at[:10] <= today}
    new = {server: dict(owners) for server, owners in old.items()}
    for ticket in sorted(standing.values(), key=lambda t: (t.changed_at, t.ticket_id)):
        if ticket.state == "approved" and ticket.changed_at[:10] > base:
            for owners in [new[ticket.server_id]] if ticket.server_id else new.values():
                for day, team in owners.items():
                    if ticket.first_day <= day <= ticket.last_day and ticket.from_team in ("", team):
                        owners[day] = ticket.team
    rents = {row.server_id: row.daily_rent for row in inputs["dim.server"].itertuples()}
    periods, changes = [], defaultdict(lambda: [0, 0, 0])
    for server, owners in new.items():
        starts = [(team, next(run)) for team, run in groupby(days, owners.get)]
        ends = [start for _, start in starts[1:]] + ["9999-12-31"]
        periods += [(server, team, start, end, today) for (team, start), end in zip(starts, ends, strict=True) if team]
        for day, team in owners.items():
            if day[:7] < today[:7] and team != old[server][day]:
                for party, column, sign in [(team, 0, 1), (old[server][day], 1, -1)]:
                    changes[party, day[:7]][column] += 1
                    changes[party, day[:7]][2] += sign * rents[server]
    version = pd.DataFrame(periods, columns=["server_id", "team", "valid_from", "valid_to", "version_dt"])
    restated = pd.DataFrame(
        [(*key, *change, today) for key, change in changes.items()],
        columns=["team", "bill_month", "days_gained", "days_lost", "net_rent", "version_dt"],
    )
    return {
        "dim.server_owner_zip": pd.concat([history[history["version_dt"] != today], version]),
        "ads.rent_adjustment": pd.concat([adjustments[adjustments["version_dt"] != today], restated]),
    }
