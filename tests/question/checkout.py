"""A tiny suite in DAB's layout."""

import json
import sqlite3
from contextlib import closing

from tests.support import write_files

CONFIG = "db_clients:\n  shop:\n    db_type: sqlite\n    db_path: query_dataset/shop.db\n"
CONTAINS = 'def validate(text):\n    return "42" in text, "looked for 42"\n'


def write_dataset(root, name, queries, files=None):
    """`queries` maps a folder's name to the files that differ from the usual ones. None leaves one out."""
    folder = root / f"query_{name}"
    (folder / "query_dataset").mkdir(parents=True)
    with closing(sqlite3.connect(folder / "query_dataset/shop.db")) as db:
        db.executescript("PRAGMA journal_mode = WAL; CREATE TABLE Sales (n); INSERT INTO Sales VALUES (40), (2)")
    usual = {"query.json": json.dumps("How many were sold?"), "ground_truth.csv": "\ufeff42\r\n"}
    own = {f"{query}/{file}": text for query, more in queries.items() for file, text in (usual | more).items()}
    described = {"db_config.yaml": CONFIG, "db_description.txt": "A shop.", **own, **(files or {})}
    return write_files(folder, {file: text for file, text in described.items() if text is not None})
