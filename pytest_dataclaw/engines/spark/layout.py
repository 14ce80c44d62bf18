"""A table as the metastore defines it, and its types in Arrow's terms."""

import json
import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc

from pytest_dataclaw.engines.base import QueryError, Result
from pytest_dataclaw.engines.sql.failures import reading_values
from pytest_dataclaw.engines.sql.types import TypeNames, arrow_type

TYPES = TypeNames(
    text="STRING",
    timestamp="TIMESTAMP",
    binary="BINARY",
    quote="`",
    array="ARRAY<{}>",
    map="MAP<{}, {}>",
    struct="STRUCT<{}>",
    field="{}: {}",
)

_SQL_NAMES = {"byte": "tinyint", "short": "smallint", "integer": "int", "long": "bigint"}
_DECLARED = "__CHAR_VARCHAR_TYPE_STRING"
_SHOWN_PARTITIONS = 40


@dataclass(frozen=True)
class TableLayout:
    schema: str
    """In Spark's JSON."""
    partitions: list[str]
    provider: str
    serde: str
    options: dict[str, str]
    buckets: str
    comment: str
    view: str
    folder: str
    properties: dict[str, str]

    @cached_property
    def fields(self) -> list[dict[str, Any]]:
        return list(json.loads(self.schema)["fields"])

    @property
    def spellings(self) -> dict[str, str]:
        """Each column's type as SQL spells it."""
        return {one["name"]: one["metadata"].get(_DECLARED) or spelling(one["type"]) for one in self.fields}

    @property
    def arrow(self) -> pa.Schema:
        return pa.schema([(f["name"], arrow_type(spelling(f["type"], TYPES.column), True)) for f in self.fields])

    @property
    def format(self) -> str:
        if self.provider.lower() != "hive":
            return self.provider.lower()
        known = {"ParquetHiveSerDe": "parquet", "OrcSerde": "orc", "LazySimpleSerDe": "textfile"}
        return known.get(self.serde.rpartition(".")[2], self.serde)

    def describe(self, partitions: list[str]) -> Result:
        spellings = self.spellings
        comments = [one["metadata"].get("comment", "") for one in self.fields]
        rows = pa.table({"column": list(spellings), "type": list(spellings.values()), "comment": comments})
        lines = [f"Comment: {self.comment}"] if self.comment else []
        if self.view:
            lines.append(f"View: {self.view}")
        else:
            hive = self.provider.lower() == "hive"
            lines.append(f"Hive table, STORED AS {self.format}" if hive else f"Spark table, USING {self.format}")
        if self.partitions:
            shown = partitions[-_SHOWN_PARTITIONS:]
            lines.append(f"Partitioned by: {', '.join(self.partitions)}")
            lines.append(f"Partitions ({len(partitions)}): {'' if shown == partitions else '..., '}{', '.join(shown)}")
        if self.buckets:
            lines.append(f"Buckets: {self.buckets}")
        return Result(rows, text="\n".join(lines))


@reading_values()
def from_stream(stream: bytes, names: list[str]) -> pa.Table:
    """Spark's Arrow stream as a table, with timestamps as the session's clock shows them."""
    try:
        table = pa.ipc.open_stream(stream).read_all()
        table.validate(full=True)
    except (pa.ArrowException, OSError) as error:  # Spark lets any bytes be cast to text, for one.
        raise QueryError(f"the rows cannot be read: {error}") from None
    columns = []
    for column in table.columns:
        if pa.types.is_timestamp(column.type) and column.type.tz not in (None, "UTC"):
            zone = re.sub(r"^(?:GMT|UTC)?([+-])(\d\d?):?(\d\d)?$", _offset, column.type.tz)
            try:
                column = pc.local_timestamp(column.cast(pa.timestamp("us", zone)))
            except pa.ArrowInvalid:
                column = column.cast(pa.timestamp("us", "UTC"))
        columns.append(column.cast(_without_zones(column.type)))
    return pa.Table.from_arrays(columns, names=names)


def literal(text: str) -> str:
    return "'" + text.replace("\\", "\\\\").replace("'", "\\'") + "'"


def _offset(found: re.Match[str]) -> str:
    return f"{found[1]}{int(found[2]):02}:{found[3] or '00'}"


def _without_zones(kind: pa.DataType) -> pa.DataType:
    if pa.types.is_timestamp(kind):
        return pa.timestamp("us")
    if pa.types.is_map(kind):
        return pa.map_(_without_zones(kind.key_type), _without_zones(kind.item_type))
    if pa.types.is_list(kind):
        return pa.list_(_without_zones(kind.value_type))
    if pa.types.is_struct(kind):
        return pa.struct([(field.name, _without_zones(field.type)) for field in kind])
    return kind


def spelling(kind: Any, name: Callable[[str], str] = str) -> str:
    match kind:
        case {"type": "array", "elementType": element}:
            return f"array<{spelling(element, name)}>"
        case {"type": "map", "keyType": key, "valueType": value}:
            return f"map<{spelling(key, name)},{spelling(value, name)}>"
        case {"type": "struct", "fields": fields}:
            return "struct<{}>".format(",".join(f"{name(f['name'])}:{spelling(f['type'], name)}" for f in fields))
        case {"type": other}:
            return str(other)
    return _SQL_NAMES.get(kind, str(kind))
