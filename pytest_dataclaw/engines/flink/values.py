"""Arrow tables to and from the rows of Flink's `json` format."""

import base64
import json
from collections.abc import Sequence
from datetime import UTC, date, datetime, time
from decimal import Decimal
from typing import Any

import pyarrow as pa

from pytest_dataclaw.engines.sql.failures import reading_values
from pytest_dataclaw.engines.sql.rows import to_arrow
from pytest_dataclaw.engines.sql.stored import labelled
from pytest_dataclaw.engines.sql.types import TypeNames, arrow_type

Columns = Sequence[tuple[str, str]]
"""Names, with types as Flink spells them."""

TYPES = TypeNames(
    text="STRING",
    timestamp="TIMESTAMP(6)",
    binary="BYTES",
    quote="`",
    array="ARRAY<{}>",
    map="MAP<{}, {}>",
    struct="ROW<{}>",
)


def schema_of(columns: Columns) -> pa.Schema:
    return pa.schema([(name, arrow_type(spelling)) for name, spelling in columns])


def encode(table: pa.Table, columns: Columns) -> str:
    """One line for each row, in the table's order, which is the stream's."""
    zones = {name: "Z" if "LOCAL TIME ZONE" in spelling else "" for name, spelling in columns}
    values = [
        [_to_json(value, field.type, zones[field.name]) for value in column.to_pylist()]
        for field, column in zip(table.schema, table.columns, strict=True)
    ]
    names = table.column_names
    return "".join(json.dumps(dict(zip(names, row, strict=True))) + "\n" for row in zip(*values, strict=True))


@reading_values()
def decode(rows: Sequence[str], columns: Columns) -> pa.Table:
    schema = schema_of(columns)
    records = json.loads(f"[{','.join(rows)}]", parse_float=Decimal)
    fields = [(field.name, field.type) for field in schema]
    values = [[_from_json(record.get(name), kind) for name, kind in fields] for record in records]
    return labelled(to_arrow(schema.names, values, schema.types), [spelling for _, spelling in columns])


def _to_json(value: Any, kind: pa.DataType, zone: str) -> Any:
    match value:
        case None | bool() | int() | str():
            return value
        case float():
            return value if value - value == 0 else json.dumps(value)  # "NaN" and "Infinity" go as text.
        case Decimal():
            return f"{value:f}"
        case datetime():
            return (value.astimezone(UTC) if value.tzinfo else value).replace(tzinfo=None).isoformat(" ") + zone
        case date() | time():
            return value.isoformat()
        case bytes():
            return base64.b64encode(value).decode()
        case dict():
            return {field.name: _to_json(value[field.name], field.type, zone) for field in kind}
    if pa.types.is_map(kind):
        return {key: _to_json(item, kind.item_type, zone) for key, item in value}
    return [_to_json(item, kind.value_type, zone) for item in value]


def _from_json(value: Any, kind: pa.DataType) -> Any:
    types = pa.types
    if value is None:
        return None
    if types.is_string(kind):
        return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False, default=str)
    if types.is_map(kind) and isinstance(value, dict):
        return [(key, _from_json(item, kind.item_type)) for key, item in value.items()]
    if types.is_struct(kind) and isinstance(value, dict):
        return {field.name: _from_json(value.get(field.name), field.type) for field in kind}
    if types.is_list(kind) and isinstance(value, list):
        return [_from_json(item, kind.value_type) for item in value]
    try:
        return _scalar(value, kind)
    except (ArithmeticError, AttributeError, TypeError, ValueError):
        return value  # Such as the year 10000: its column is then read as text.


def _scalar(value: Any, kind: pa.DataType) -> Any:
    types = pa.types
    if types.is_floating(kind):
        return float(value)
    if types.is_decimal(kind):
        return Decimal(value)
    if types.is_timestamp(kind):
        return datetime.fromisoformat(value.removesuffix("Z"))
    if types.is_date(kind):
        return date.fromisoformat(value)
    if types.is_time(kind):
        return time.fromisoformat(value)
    return base64.b64decode(value) if types.is_binary(kind) else value
