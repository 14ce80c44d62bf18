import json
import subprocess


def claw(*words):
    return json.loads(subprocess.run(["claw", "--json", *words], capture_output=True, check=True).stdout)


def step(kind, column=None, **fields):
    claw("step", json.dumps({"type": kind, "column": column, **fields}))


rows = claw("observe", "--limit", "1000")["table_preview"]["rows"]
latest = {row["user_id"]: row["_row_id"] for row in rows}
for row in rows:
    if latest[row["user_id"]] != row["_row_id"] or (row["name"] or "").startswith("bot-"):
        step("remove_row", row_id=row["_row_id"])
step("convert_type", "page_views", target_type="int")
rates = {row["bounce_rate"] for row in rows}
step("standardize_values", "bounce_rate", mapping={str(rate): rate / 100 for rate in rates if rate > 1})
step("standardize_values", "session_duration", mapping={"-1": None})
step("clip_outliers", "session_duration", upper=7200)
step("fill_missing", "session_duration", strategy="mean")
step("fill_missing", "name", strategy="constant", value="Anonymous")
step("submit")
