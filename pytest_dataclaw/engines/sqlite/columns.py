"""SQLite stores numbers, text and blobs. A column's declared type says what they stand for."""

import json
import re
from collections.abc import Sequence
from contextlib import suppress
from decimal import Decimal, InvalidOperation
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc

from pytest_dataclaw.engines.sql.engine import declared_column
from pytest_dataclaw.engines.sql.names import TableName, literal
from pytest_dataclaw.engines.sql.rows import to_arrow
from pytest_dataclaw.engines.sql.types import arrow_type
from pytest_dataclaw.engines.sqlite.session import Session, stored

_FLOAT_DIGITS = 15
_LARGE = 1e9
_TYPES = {
    "BOOL": pa.bool_(),
    "DATETIME|TIMESTAMP": pa.timestamp("us"),
    "DATE": pa.date32(),
    "INT": pa.int64(),
    "BLOB": pa.binary(),
    "REAL|FLOA|DOUB|DEC|NUM": pa.float64(),
}


def declared(session: Session, name: TableName) -> list[list[Any]]:
    """Each column's name, type, whether it may be null, default, and whether it is computed. Empty if it is absent."""
    if name.database and name.database not in session.files:
        return []
    source = f"pragma_table_xinfo({literal(name.table)}, {literal(name.database or 'main')})"
    return session.execute([f'SELECT name, type, NOT "notnull", dflt_value, hidden FROM {source}']).rows


def column_to_load(name: str, spelling: str, nullable: bool, default: str | None, computed: bool) -> pa.Field:
    kind, field = arrow_type(spelling), declared_column(name, _type(spelling) or pa.string(), computed)
    if not pa.types.is_decimal(kind):
        return field
    # Through a float, a whole number would lose digits that SQLite can keep. The declared scale is not enforced.
    field = field.with_type(pa.decimal256(76, 38)) if kind.precision > _FLOAT_DIGITS else field
    return field.with_metadata({**(field.metadata or {}), b"decimal": b""})


def lost_number(column: pa.Field, given: pa.ChunkedArray, converted: pa.ChunkedArray) -> str | None:
    """The first number that will not be stored as it is, and why."""
    if pa.types.is_floating(column.type) and pc.any(pc.is_nan(converted)).as_py():
        return "NaN: it stores NULL"
    exact = converted if pa.types.is_decimal(column.type) else given
    if exact is converted or (b"decimal" in (column.metadata or {}) and not pa.types.is_floating(given.type)):
        for row, (value, loaded) in enumerate(zip(exact.to_pylist(), converted.to_pylist(), strict=True)):
            with suppress(InvalidOperation):  # A null, or a spelling such as `1,000`.
                if Decimal(str(value)) != Decimal(str(stored(loaded))):
                    return f"{given[row]}: it stores a decimal as a float, with {_FLOAT_DIGITS} digits"
    return None


def stored_rows(rows: pa.Table) -> list[tuple[Any, ...]]:
    return list(zip(*map(_values, rows.columns), strict=True))


def as_declared(columns: Sequence[Sequence[Any]], rows: Sequence[Sequence[Any]]) -> pa.Table:
    """A column takes its declared type only where no value is changed by it."""
    # Outside a REAL column, SQLite stores a whole float as an integer.
    mixed = {place for place in range(len(columns)) if {int, float} <= {type(row[place]) for row in rows}}
    rows = [
        [float(v) if at in mixed and type(v) is int and float(v) == v else v for at, v in enumerate(r)] for r in rows
    ]
    table = to_arrow([column[0] for column in columns], rows)
    for place, (name, spelling, *_) in enumerate(columns):
        kind, found = _type(spelling), table.column(place)
        if kind is not None and _stands_for(found, kind):
            try:
                table = table.set_column(place, name, found.cast(kind))
            except pa.ArrowException:
                continue
        elif (exact := _as_decimals(found, arrow_type(spelling))) is not None:
            table = table.set_column(place, name, exact)
    return table


def _as_decimals(found: pa.ChunkedArray, kind: pa.DataType) -> pa.Array | None:
    """A DECIMAL column with values so large that the allowance for a float's noise would hide a wrong cent."""
    if pa.types.is_decimal(kind) and pa.types.is_floating(found.type) and pc.max(pc.abs(found)).as_py() > _LARGE:
        with suppress(pa.ArrowException, TypeError):
            return pa.array([None if value is None else Decimal(repr(value)) for value in found.to_pylist()], kind)
    return None


def _stands_for(found: pa.ChunkedArray, kind: pa.DataType) -> bool:
    if pa.types.is_null(found.type):
        return True
    if pa.types.is_boolean(kind):
        return set(found.unique().to_pylist()) <= {0, 1, None}
    return bool(pa.types.is_temporal(kind) and pa.types.is_string(found.type))


def _type(spelling: str) -> pa.DataType | None:
    return next((kind for pattern, kind in _TYPES.items() if re.search(pattern, spelling, re.I)), None)


def _values(column: pa.ChunkedArray) -> list[Any]:
    values: list[Any] = column.to_pylist(maps_as_pydicts="lossy")
    if pa.types.is_nested(column.type):
        return [None if value is None else json.dumps(value, ensure_ascii=False, default=str) for value in values]
    return values
