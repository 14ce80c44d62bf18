import json
from datetime import date, timedelta

import pandas as pd


def expected(inputs, params):
    today = params["bizdate"]
    history, changes = inputs["dwd.subscriber_snapshot"], inputs["ods.subscriber_change"]
    previous = history[history.dt == str(date.fromisoformat(today) - timedelta(days=1))]
    rows = {row["subscriber_id"]: row for row in previous.to_dict("records")}
    reached = {key: row["log_position"] for key, row in rows.items()}
    for change in changes[changes.dt == today].sort_values("log_position").itertuples():
        key = change.subscriber_id
        if change.log_position <= reached.get(key, -1):
            continue
        if change.op == "d":
            rows.pop(key, None)
        elif change.op == "c" or key in rows:
            patch = json.loads(change.payload)
            if patch.get("trial_ends"):
                patch["trial_ends"] = date.fromisoformat(patch["trial_ends"])
            kept = rows[key] if change.op == "u" else dict.fromkeys(history.columns)
            rows[key] = kept | patch | {"subscriber_id": key, "log_position": change.log_position}
    records = history[history.dt != today].to_dict("records") + [row | {"dt": today} for row in rows.values()]
    return {"dwd.subscriber_snapshot": pd.DataFrame(records, columns=history.columns)}
