"""SQLite stores numbers, text and blobs. A column's declared type says what they stand for."""

import json
import re
from collections.abc import Sequence
from typing import Any

import pyarrow as pa

from pytest_dataclaw.engines.base import Dataset
from pytest_dataclaw.engines.rows import supplied, to_arrow, typed
from pytest_dataclaw.engines.sqlite.session import Session
from pytest_dataclaw.engines.sqltypes import TypeNames

NAMES = TypeNames(text="TEXT", timestamp="TIMESTAMP", binary="BLOB", quote='"', json="TEXT")

_TYPES = {
    "BOOL": pa.bool_(),
    "DATETIME|TIMESTAMP": pa.timestamp("us"),
    "DATE": pa.date32(),
    "INT": pa.int64(),
    "BLOB": pa.binary(),
    "REAL|FLOA|DOUB|DEC|NUM": pa.float64(),
}


def declared(session: Session, table: str) -> list[list[Any]]:
    """Each column's name, type, whether it may be null, default, and whether it is computed. Empty if it is absent."""
    schema, _, name = table.rpartition(".")
    if schema and schema not in session.files:
        return []
    source = f"pragma_table_xinfo({literal(name)}, {literal(schema or 'main')})"
    return session.execute([f'SELECT name, type, NOT "notnull", dflt_value, hidden FROM {source}']).rows


def literal(text: str) -> str:
    return "'" + text.replace("'", "''") + "'"


def insert(session: Session, data: Dataset, name: str) -> None:
    if columns := declared(session, name):
        rows = supplied(data, name, pa.schema([(column[0], _type(column[1]) or pa.string()) for column in columns]))
        rows = rows.drop_columns([column[0] for column in columns if column[4] and column[0] in rows.column_names])
        opening = ["BEGIN"]
    else:
        rows = typed(data, name, None)
        opening = ["BEGIN", NAMES.create_table(name, rows.schema)]
    names, marks = ", ".join(map(NAMES.column, rows.column_names)), ", ".join("?" * rows.num_columns)
    session.execute(
        [*opening, f"INSERT INTO {NAMES.table(name)} ({names}) VALUES ({marks})", "COMMIT"],
        values=[*[None] * len(opening), list(zip(*map(_values, rows.columns), strict=True)), None],
    )


def as_declared(columns: Sequence[Sequence[Any]], rows: Sequence[Sequence[Any]]) -> pa.Table:
    """A column takes its declared type only where no value is changed by it."""
    # Outside a REAL column, SQLite stores a whole float as an integer.
    mixed = {place for place in range(len(columns)) if {int, float} <= {type(row[place]) for row in rows}}
    rows = [
        [float(v) if at in mixed and type(v) is int and float(v) == v else v for at, v in enumerate(r)] for r in rows
    ]
    table = to_arrow([column[0] for column in columns], rows)
    for place, (name, spelling, *_) in enumerate(columns):
        kind, stored = _type(spelling), table.column(place)
        if kind is not None and _stands_for(stored, kind):
            try:
                table = table.set_column(place, name, stored.cast(kind))
            except pa.ArrowException:
                continue
    return table


def _stands_for(stored: pa.ChunkedArray, kind: pa.DataType) -> bool:
    if pa.types.is_null(stored.type):
        return True
    if pa.types.is_boolean(kind):
        return set(stored.unique().to_pylist()) <= {0, 1, None}
    return bool(pa.types.is_temporal(kind) and pa.types.is_string(stored.type))


def _type(spelling: str) -> pa.DataType | None:
    return next((kind for pattern, kind in _TYPES.items() if re.search(pattern, spelling, re.I)), None)


def _values(column: pa.ChunkedArray) -> list[Any]:
    values: list[Any] = column.to_pylist(maps_as_pydicts="lossy")
    if pa.types.is_nested(column.type):
        return [None if value is None else json.dumps(value, ensure_ascii=False, default=str) for value in values]
    return values
