"""Call a solution's `run`. This file runs in the job's sandbox, and imports nothing of the project."""

import importlib.util
import json
import sys
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import pandas as pd
import pyarrow as pa


def load_function(entry: Path) -> Any:
    sys.path[0], sys.argv = str(entry.parent), [entry.name]
    spec = importlib.util.spec_from_file_location(entry.stem, entry)
    assert spec
    assert spec.loader
    module = sys.modules[entry.stem] = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    if not callable(getattr(module, "run", None)):
        sys.exit(f"{entry.name} must define the function run(inputs, params)")
    return module.run


def as_frame(table: pa.Table) -> pd.DataFrame:
    """Whole numbers with nulls stay whole."""
    frame: pd.DataFrame = table.to_pandas(integer_object_nulls=True)
    for name, column in zip(table.column_names, table.columns, strict=True):
        if pa.types.is_integer(column.type):
            frame[name] = frame[name].astype("Int64" if column.null_count else "int64")
    return frame


def as_table(name: str, rows: Any) -> pa.Table:
    if isinstance(rows, pd.DataFrame):
        # The named index that `groupby` leaves is part of the result.
        index = [level for level in rows.index.names if level is not None and level not in rows.columns]
        rows = pa.Table.from_pandas(rows.reset_index(index) if index else rows, preserve_index=False)
    if not isinstance(rows, pa.Table):
        sys.exit(f"run must return {{table: DataFrame}}, with the table {name}")
    plain = [
        field.with_type(field.type.value_type) if pa.types.is_dictionary(field.type) else field for field in rows.schema
    ]
    return rows.cast(pa.schema(plain))


def main() -> None:
    request, folder = json.load(sys.stdin), Path(__file__).parent
    (folder / "outputs").mkdir()
    inputs = {
        name: as_frame(pa.ipc.open_stream((folder / "inputs" / str(place)).read_bytes()).read_all())
        for place, name in enumerate(request["inputs"])
    }
    returned = load_function(Path(request["entry"]).absolute())(inputs, request["params"])
    tables = {str(name).lower(): rows for name, rows in returned.items()} if isinstance(returned, Mapping) else {}
    for place, name in enumerate(request["outputs"]):
        table = as_table(name, tables.get(name))
        with pa.ipc.new_stream(str(folder / "outputs" / str(place)), table.schema) as writer:
            writer.write_table(table)


if __name__ == "__main__":
    main()
