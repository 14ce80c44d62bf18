import json
import subprocess


def claw(*words):
    return json.loads(subprocess.run(["claw", "--json", *words], capture_output=True, check=True).stdout)


def step(kind, column=None, **fields):
    claw("step", json.dumps({"type": kind, "column": column, **fields}))


rows = claw("observe", "--limit", "1000")["table_preview"]["rows"]
SPOKEN = {"one": 1, "two": 2, "three": 3, "four": 4, "a dozen": 12}
for row in rows:
    if row["product"] == "TEST ITEM":
        step("remove_row", row_id=row["_row_id"])
filed = [(row["product"], row["category"]) for row in rows if row["category"] and row["product"] != "TEST ITEM"]
named = {product: category for product, category in filed if not category.startswith("CAT-")}
step("standardize_values", "category", mapping={code: named[product] for product, code in filed if product in named})
step("fill_missing", "category", strategy="constant", value="Uncategorised")
step("convert_type", "date", target_type="datetime")
step("convert_type", "price", target_type="float")
step("clip_outliers", "price", upper=500)
texts = {row["quantity"] for row in rows if isinstance(row["quantity"], str)}
step("standardize_values", "quantity", mapping={text: SPOKEN.get(text) or int(text.split()[0]) for text in texts})
step("fill_missing", "quantity", strategy="mode")
step("submit")
