import difflib
import json
import subprocess


def claw(*words):
    return json.loads(subprocess.run(["claw", "--json", *words], capture_output=True, check=True).stdout)


def step(kind, column=None, **fields):
    claw("step", json.dumps({"type": kind, "column": column, **fields}))


rows = claw("observe", "--limit", "1000")["table_preview"]["rows"]
PROPER = ["Electronics", "Furniture", "Clothing", "Groceries"]
step("remove_duplicates")
step("convert_type", "date", target_type="datetime")
words = {row["price"] for row in rows if row["price"] and not any(map(str.isdigit, row["price"]))}
step("standardize_values", "price", mapping=dict.fromkeys(words))
step("convert_type", "price", target_type="float")
step("fill_missing", "price", strategy="median")
nearest = {row["category"]: difflib.get_close_matches(row["category"].title(), PROPER, 1)[0] for row in rows}
step("standardize_values", "category", mapping=nearest)
step("fill_missing", "quantity", strategy="constant", value=1)
step("submit")
