"""Replays the binlog, event by event, over yesterday's members."""

import json
from collections import Counter
from datetime import date, timedelta

import pandas as pd

TRACKED = ["tier", "city", "referrer"]
OPEN = "9999-12-31"


def expected(inputs, params):
    today = params["bizdate"]
    yesterday = str(date.fromisoformat(today) - timedelta(days=1))
    versions = [
        {name: None if pd.isna(value) else value for name, value in row.items()}
        for row in inputs["dwd.member_zip"].to_dict("records")
        if row["start_date"] < today
    ]
    # A version that the earlier attempt closed still covers yesterday.
    current = {row["member_id"]: row for row in versions if row["end_date"] >= yesterday}
    before = {member: {name: row[name] for name in TRACKED} for member, row in current.items()}
    after = dict(before)
    events = [event for event in inputs["ods.member_binlog_di"].itertuples() if event.dt == today]
    first = {(e.binlog_file, e.binlog_pos): e for e in sorted(events, key=lambda e: e.received_at, reverse=True)}
    files = list(dict.fromkeys(e.binlog_file for e in sorted(events, key=lambda e: e.received_at)))
    types = inputs["ods.loyalty_column"].set_index(["table_name", "column_name"])["column_type"]
    tiers = dict(enumerate(types["member", "tier"].split("'")[1::2], start=1))
    for event in sorted(first.values(), key=lambda e: (files.index(e.binlog_file), e.binlog_pos)):
        if event.op == "D":
            after.pop(event.member_id, None)
        else:
            row = (after.pop(event.member_id) if event.op == "U" else {}) | json.loads(event.row_image)
            row["tier"] = tiers.get(row["tier"], row["tier"])
            after[row.get("member_id", event.member_id)] = {name: row.get(name) for name in TRACKED}
    for member, row in current.items():
        row["end_date"] = OPEN if after.get(member) == before[member] else yesterday
    for member, row in after.items():
        if row != before.get(member):
            versions.append({"member_id": member, **row, "start_date": today, "end_date": OPEN})
    pairs = Counter(tuple(side.get(m, {"tier": "none"})["tier"] for side in (before, after)) for m in before | after)
    moves = [row for row in inputs["ads.tier_movement_1d"].to_dict("records") if row["dt"] != today]
    moves += [{"from_tier": a, "to_tier": b, "member_cnt": n, "dt": today} for (a, b), n in pairs.items() if a != b]
    return {"dwd.member_zip": pd.DataFrame(versions), "ads.tier_movement_1d": pd.DataFrame(moves)}
