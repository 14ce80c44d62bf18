"""Applies the three steps, in order, to a dictionary."""

from collections import defaultdict
from datetime import date, timedelta

import pandas as pd


def expected(inputs, params):
    def day(offset):
        return str(date.fromisoformat(params["bizdate"]) + timedelta(days=int(offset)))

    today, table = day(0), inputs["dws.risk_blocklist_df"]
    listed = {
        (row.entity_type, row.entity_id): (row.first_date, row.expire_date, row.strike_days, row.rule_ids)
        for row in table.itertuples()
        if row.dt == day(-1) and row.expire_date >= today
    }
    cleared, hit = {}, defaultdict(set)
    for appeal in inputs["ods.risk_appeal"].sort_values("decided_time").itertuples():
        if appeal.result == "通过" and appeal.decided_time.startswith(today):
            cleared[appeal.entity_type, appeal.entity_id] = appeal.decided_time
            listed.pop((appeal.entity_type, appeal.entity_id), None)
    rules = {rule.rule_id: rule for rule in inputs["dim.risk_rule"].itertuples() if rule.mode != "观察"}
    for row in inputs["ods.risk_hit"].itertuples():
        if row.rule_id in rules and row.hit_time.startswith(today):
            for kind in rules[row.rule_id].ban_types.split(","):
                name = row.entities.get(kind, "")
                if name not in ("", "unknown") and row.hit_time > cleared.get((kind, name), ""):
                    hit[kind, name].add(row.rule_id)
    for entity, numbers in hit.items():
        first, expires, strikes, known = listed.get(entity, (today, today, 0, ""))
        days = min(90, max(rules[number].ban_days for number in numbers) * (strikes + 1))
        merged = sorted(numbers | {int(number) for number in known.split(",") if number})
        listed[entity] = (first, max(expires, day(days - 1)), strikes + 1, ",".join(map(str, merged)))
    columns = ["entity_type", "entity_id", "first_date", "expire_date", "strike_days", "rule_ids", "dt"]
    fresh = pd.DataFrame([(*entity, *state, today) for entity, state in listed.items()], columns=columns)
    return {"dws.risk_blocklist_df": pd.concat([table[table["dt"] != today], fresh])}
