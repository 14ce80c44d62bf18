"""What a stored value means, where the type that a driver gives does not tell.

A driver labels each column of a result with the engine's own name for its type. An agent sees the result as it is.
A table that is read for grading also goes through `as_stored`.
"""

import re
from collections.abc import Sequence
from contextlib import suppress
from decimal import Decimal

import pyarrow as pa
import pyarrow.compute as pc

from pytest_dataclaw.engines.base import QueryError
from pytest_dataclaw.tables.frames import json_field
from pytest_dataclaw.tables.limits import MAX_DEPTH, depth

_LABEL = b"engine_type"
_INTERVAL = re.compile(
    r"(?:(-?\d+) years? ?)?(?:([+-]?\d+) mons? ?)?(?:([+-]?\d+) days? ?)?(?:([+-]?)(\d+):(\d\d):([\d.]+))?"
)


def labelled(rows: pa.Table, spellings: Sequence[str]) -> pa.Table:
    fields = [field.with_metadata({_LABEL: name}) for field, name in zip(rows.schema, spellings, strict=True)]
    return pa.Table.from_arrays(rows.columns, schema=pa.schema(fields))


def label_of(field: pa.Field) -> str:
    """The first word of the engine's name for its type, in lower case."""
    return re.split(r"[ (]", (field.metadata or {}).get(_LABEL, b"").decode().lower())[0]


def as_stored(rows: pa.Table) -> pa.Table:
    """CHAR(n) loses its padding, JSON is marked as such, and a 32-bit float and an interval get their own types."""
    fields, columns = [], []
    for field, column in zip(rows.schema, rows.columns, strict=True):
        if depth(field.type) > MAX_DEPTH:
            raise QueryError(f"the column {field.name} is nested more than {MAX_DEPTH} deep, which cannot be saved")
        label, text = label_of(field), pa.types.is_string(field.type)
        if label in ("char", "bpchar") and text:
            column = pc.utf8_rtrim(column, " ")
        elif label in ("real", "float", "float4") and pa.types.is_floating(field.type):
            column = column.cast(pa.float32())
        elif label == "interval" and text:
            with suppress(ValueError, OverflowError):
                column = pa.array(
                    [text and _interval(text) for text in column.to_pylist()], pa.month_day_nano_interval()
                )
        fields.append(json_field(field.name) if label in ("json", "jsonb") and text else (field.name, column.type))
        columns.append(column)
    return pa.Table.from_arrays(columns, schema=pa.schema(fields))


def intervals_as_text(column: pa.ChunkedArray) -> pa.Array:
    """The way back, for rows that were read from one engine and are loaded into another."""
    return pa.array(
        [v and f"{v[0]} months {v[1]} days {v[2] // 1000} microseconds" for v in column.to_pylist()], pa.string()
    )


def _interval(text: str) -> pa.MonthDayNano:
    """From PostgreSQL's spelling, as in `1 year 2 mons -3 days +04:05:06.7`."""
    if not (found := _INTERVAL.fullmatch(text)):
        raise ValueError(text)
    years, months, days, sign, hours, minutes, seconds = found.groups("0")
    nanoseconds = (int(hours) * 3600 + int(minutes) * 60) * 10**9 + int(Decimal(seconds).scaleb(9))
    return pa.MonthDayNano([12 * int(years) + int(months), int(days), -nanoseconds if sign == "-" else nanoseconds])
