"""A small PrepBench checkout, with cases made up for these tests."""

import json

from tests.support import write_files

RIGHT = "Shop,Year\nnorth,2024\nsouth,2019\n"
NEARLY = RIGHT.replace("2024", "2023")
CONFIG = {"files": {"output_01.csv": {"key": ["Shop"], "columns": {"Shop": "text_exact", "Year": "number"}}}}
AMBIGUITIES = [
    {"id": "which_year", "kind": "Group-level concept", "source_text": "a year", "ref": "max()"},
    {"id": "spelling", "kind": "Row-level concept", "intent": "shops in lower case", "ref": "str.lower()"},
]


def write_checkout(root, *numbers):
    for case in (f"case_{number:03}" for number in numbers):
        files = {
            f"data/{case}/query.md": "\ufeffGive each shop a year.\r\n",
            f"data/{case}/query_full.md": "Give each shop its LATEST year.\n",
            f"data/{case}/amb_kb.json": json.dumps({"ambiguities": AMBIGUITIES}),
            f"data/{case}/inputs/input_01.csv": "Shop,Year\nnorth,2020\nnorth,2024\nsouth,2019\n",
            f"src/evaluate/gt/{case}/config.json": json.dumps(CONFIG),
            f"src/evaluate/gt/{case}/output_01.csv": RIGHT,
        }
        write_files(root, files)
    return root


def latest_year(func="max"):
    total = {"group_keys": ["Shop"], "aggs": [{"as": "Year", "func": func, "expr": "Year"}]}
    nodes = {
        "read": {"kind": "input", "params": {"path": "inputs/input_01.csv"}},
        "total": {"kind": "aggregate", "inputs": {"in": "read"}, "params": total},
        "write": {"kind": "output", "inputs": {"in": "total"}, "params": {"path": "output_01.csv"}},
    }
    return json.dumps({"id": "years", "name": "Years", "nodes": nodes})
