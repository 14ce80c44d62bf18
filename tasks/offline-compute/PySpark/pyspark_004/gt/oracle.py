import json
from datetime import date, datetime, timedelta

import pandas as pd


def expected(inputs, params):
    history = inputs["dwd.gateway_request"]
    rows = {row[0]: row for row in history.itertuples(index=False, name=None)}
    logs = inputs["ods.gateway_log"]
    for line in logs[logs.ingest_dt == params["bizdate"]].sort_values("log_offset").line:
        try:
            log = json.loads(line)
        except ValueError:
            continue
        if "v" in log:
            row = (log["req"]["id"], log["req"]["service"], log["resp"]["status"], log["resp"]["ms"])
            at = datetime(1970, 1, 1, 8) + timedelta(seconds=log["ts"] // 1000)
        else:
            row = (log["rid"], log["upstream"], int(log["code"]), int(log["cost"].replace(".", "")))
            at = datetime.fromisoformat(log["time"])
        if row[0] and 0 <= (date.fromisoformat(params["bizdate"]) - at.date()).days <= 2:
            rows.setdefault(row[0], (*row, str(at), params["bizdate"], str(at.date())))
    return {"dwd.gateway_request": pd.DataFrame(list(rows.values()), columns=history.columns)}
