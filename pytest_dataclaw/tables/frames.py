"""A DataFrame as an Arrow table, and Python's own values as text."""

from __future__ import annotations

import json
from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

import pyarrow as pa

if TYPE_CHECKING:
    import pandas as pd

ARROW_ERRORS = (pa.ArrowException, TypeError, ValueError, OverflowError)
_HOLDS_JSON = {b"holds": b"json"}


def from_frame(frame: pd.DataFrame) -> pa.Table:
    """NaN and NaT become null. Dicts become JSON text, which `conform` turns into a map or a struct; lists stay."""
    if any(name is not None for name in frame.index.names):
        frame = frame.reset_index(drop=all(name in frame.columns for name in frame.index.names))
    columns, fields = [], []
    for name, series in frame.items():
        columns.append(column := _from_series(series))
        nested = is_text(column.type) and all(isinstance(value, Mapping | list | tuple) for value in series.dropna())
        fields.append(pa.field(str(name), column.type, metadata=_HOLDS_JSON if nested else None))
    return pa.Table.from_arrays(columns, schema=pa.schema(fields))


def holds_json(field: pa.Field) -> bool:
    """Whether `from_frame` wrote this column's text, whose spacing and order of keys therefore mean nothing."""
    return bool(field.metadata == _HOLDS_JSON)


def is_text(kind: pa.DataType) -> bool:
    return bool(pa.types.is_string(kind) or pa.types.is_large_string(kind) or pa.types.is_string_view(kind))


def as_text(value: Any) -> str | None:
    value = _jsonable(value)
    return value if value is None or isinstance(value, str) else json.dumps(value, ensure_ascii=False)


def _jsonable(value: Any) -> Any:
    if hasattr(value, "tolist"):  # numpy's arrays and scalars
        value = value.tolist()
    if isinstance(value, Mapping):
        return {as_text(key): _jsonable(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_jsonable(item) for item in value]
    if value is None or type(value).__name__ == "NAType" or value != value:
        return None
    return value if isinstance(value, str | int | float) else str(value)


def _has_struct(kind: pa.DataType) -> bool:
    return bool(pa.types.is_struct(kind) or (pa.types.is_list(kind) and _has_struct(kind.value_type)))


def _from_series(series: pd.Series[Any]) -> pa.Array:
    try:
        column = pa.array(series, from_pandas=True)
    except ARROW_ERRORS:
        column = None
    # As a struct, dicts with different keys would each gain the others' keys.
    if column is None or (series.dtype == object and _has_struct(column.type)):
        return pa.array([as_text(value) for value in series], pa.string())
    if pa.types.is_dictionary(column.type):
        column = column.cast(column.type.value_type)
    if pa.types.is_timestamp(column.type):
        return column.cast(pa.timestamp("us", column.type.tz and "UTC"), safe=False)
    return column.cast(pa.string()) if is_text(column.type) else column
