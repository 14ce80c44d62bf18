import json
import subprocess


def claw(*words):
    return json.loads(subprocess.run(["claw", "--json", *words], capture_output=True, check=True).stdout)


def step(kind, column=None, **fields):
    claw("step", json.dumps({"type": kind, "column": column, **fields}))


rows = claw("observe", "--limit", "1000")["table_preview"]["rows"]
step("remove_duplicates")
most = {row["user_id"]: row["page_views"] for row in sorted(rows, key=lambda row: row["page_views"])}
for row in rows:
    if row["page_views"] < most[row["user_id"]]:
        step("remove_row", row_id=row["_row_id"])
step("clip_outliers", "session_duration", lower=0, upper=3600)
step("clip_outliers", "bounce_rate", lower=0, upper=1)
step("fill_missing", "session_duration", strategy="mean")
step("fill_missing", "bounce_rate", strategy="median")
step("submit")
