"""Tables as a task's own code sees them: pandas frames, or a DuckDB database on the host."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import TYPE_CHECKING

import duckdb
import pyarrow as pa

from pytest_dataclaw.interrupts import stop_if_interrupted

if TYPE_CHECKING:
    import pandas as pd


def as_frames(tables: Mapping[str, pa.Table]) -> dict[str, pd.DataFrame]:
    return {name: as_frame(table) for name, table in tables.items()}


def as_frame(table: pa.Table) -> pd.DataFrame:
    """Dates, decimals, lists and maps are Python's own. Whole numbers with nulls stay whole."""
    import pandas as pd

    columns = {}
    for name, column in zip(table.column_names, _naive(table).columns, strict=True):
        if pa.types.is_nested(column.type):
            columns[name] = pd.Series(column.to_pylist(maps_as_pydicts="lossy"), dtype=object)
        elif pa.types.is_integer(column.type):
            columns[name] = pd.Series(column.to_pylist(), dtype="Int64" if column.null_count else "int64")
        else:
            columns[name] = column.to_pandas()
    return pd.DataFrame(columns)


@contextmanager
def database(tables: Mapping[str, pa.Table], also: tuple[str, ...] = ()) -> Iterator[duckdb.DuckDBPyConnection]:
    """The tables under their own names, with rows in their order. `also` names tables whose schemas must exist."""
    stop_if_interrupted()
    with duckdb.connect(config={"threads": 1}) as db:
        db.execute("SET TimeZone = 'UTC'")
        for schema in {name.partition(".")[0] for name in (*tables, *also) if "." in name}:
            db.execute(f"CREATE SCHEMA IF NOT EXISTS {quoted(schema)}")
        for name, table in tables.items():
            db.register("dce_rows", _naive(table))
            db.execute(f"CREATE TABLE {quoted(name)} AS FROM dce_rows")
            db.unregister("dce_rows")
        yield db


def quoted(name: str) -> str:
    return ".".join('"' + part.replace('"', '""') + '"' for part in name.split("."))


def _naive(table: pa.Table) -> pa.Table:
    """Every clock is UTC, and engines differ only in whether they say so."""
    for index, field in enumerate(table.schema):
        if pa.types.is_timestamp(field.type) and field.type.tz:
            table = table.set_column(index, field.name, table.column(index).cast(pa.timestamp(field.type.unit)))
    return table
