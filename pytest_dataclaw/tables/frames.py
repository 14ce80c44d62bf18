"""A DataFrame as an Arrow table, and Python's own values as text."""

from __future__ import annotations

import json
from collections.abc import Mapping
from decimal import Decimal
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
        notes = _HOLDS_JSON if nested else None
        if nested and _has_float(list(series.dropna())):
            notes = {**_HOLDS_JSON, b"numbers": b"floats"}
        fields.append(pa.field(str(name), column.type, metadata=notes))
    return pa.Table.from_arrays(columns, schema=pa.schema(fields))


def json_field(name: str) -> pa.Field:
    """A column of JSON text. It compares by value, so its spacing and the order of its keys mean nothing."""
    return pa.field(name, pa.string(), metadata=_HOLDS_JSON)


def holds_json(field: pa.Field) -> bool:
    return bool((field.metadata or {}).get(b"holds") == b"json")


def holds_floats(field: pa.Field) -> bool:
    """Whether `from_frame` made this column's JSON from floats, which carry more noise than decimals."""
    return bool((field.metadata or {}).get(b"numbers") == b"floats")


def is_text(kind: pa.DataType) -> bool:
    return bool(pa.types.is_string(kind) or pa.types.is_large_string(kind) or pa.types.is_string_view(kind))


def as_text(value: Any) -> str | None:
    """A plain value as its text, and a dict or a list as JSON."""
    value = _jsonable(value)
    return value if value is None or isinstance(value, str) else _dumped(value)


def as_json(column: pa.ChunkedArray) -> pa.Array:
    """A column of lists, maps or structs as JSON text."""
    return pa.array([as_text(plain_value(value, column.type)) for value in column.to_pylist()], pa.string())


def plain_value(value: Any, kind: pa.DataType) -> Any:
    """Arrow gives a map as a list of pairs; this makes it a dict, at any depth."""
    if value is None or not pa.types.is_nested(kind):
        return value
    if pa.types.is_map(kind):
        return {key: plain_value(item, kind.item_type) for key, item in value}
    if pa.types.is_struct(kind):
        return {field.name: plain_value(value[field.name], field.type) for field in kind}
    return [plain_value(item, kind.value_type) for item in value]


def _jsonable(value: Any) -> Any:
    if hasattr(value, "tolist"):  # numpy's arrays and scalars
        value = value.tolist()
    if isinstance(value, Mapping):
        return {as_text(key): _jsonable(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_jsonable(item) for item in value]
    if value is None or type(value).__name__ == "NAType" or value != value:
        return None
    return value if isinstance(value, str | int | float | Decimal) else str(value)


def _dumped(value: Any) -> str:
    """The same as `json.dumps`, which cannot write a Decimal as a number with all its digits."""
    if isinstance(value, dict):
        members = (f"{_dumped('null' if key is None else key)}: {_dumped(item)}" for key, item in value.items())
        return "{" + ", ".join(members) + "}"
    if isinstance(value, list):
        return "[" + ", ".join(map(_dumped, value)) + "]"
    return format(value, "f") if isinstance(value, Decimal) else json.dumps(value, ensure_ascii=False)


def _has_float(value: Any) -> bool:
    if isinstance(value, Mapping):
        value = list(value.values())
    return any(map(_has_float, value)) if isinstance(value, list | tuple) else isinstance(value, float)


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
