import json
import subprocess


def claw(*words):
    return json.loads(subprocess.run(["claw", "--json", *words], capture_output=True, check=True).stdout)


def step(kind, column=None, **fields):
    claw("step", json.dumps({"type": kind, "column": column, **fields}))


rows = claw("observe", "--limit", "1000")["table_preview"]["rows"]
KNOWN = {
    "United States": ("usa", "us", "unitedstates"),
    "United Kingdom": ("uk", "greatbritain", "unitedkingdom"),
    "Germany": ("germany", "deutschland"),
    "France": ("france",),
    "China": ("china", "prc", "中国"),
    "Netherlands": ("netherlands", "thenetherlands", "holland"),
}
proper = {form: country for country, forms in KNOWN.items() for form in forms}
mapping = {row["country"]: proper["".join(filter(str.isalpha, row["country"].lower()))] for row in rows}
step("standardize_values", "country", mapping=mapping)
step("remove_duplicates")
step("fill_missing", "email", strategy="constant", value="unknown@example.com")
step("fill_missing", "age", strategy="median")
step("submit")
