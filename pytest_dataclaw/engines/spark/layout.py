"""A table as the metastore defines it, and its types in Arrow's terms."""

import json
import re
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc

from pytest_dataclaw.engines.base import QueryError, Result
from pytest_dataclaw.engines.sqltypes import TypeNames, arrow_type

TYPE_NAMES = TypeNames(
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
_NARROW = {"byte": pa.int8(), "short": pa.int16(), "integer": pa.int32(), "long": pa.int64(), "float": pa.float32()}
_DECLARED = "__CHAR_VARCHAR_TYPE_STRING"
_SHOWN_PARTITIONS = 40


@dataclass(frozen=True)
class Layout:
    kind: str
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

    @cached_property
    def fields(self) -> list[dict[str, Any]]:
        return list(json.loads(self.schema)["fields"])

    @property
    def spellings(self) -> dict[str, str]:
        """Each column's type as SQL spells it."""
        return {one["name"]: one["metadata"].get(_DECLARED) or _spelling(one["type"]) for one in self.fields}

    @property
    def arrow(self) -> pa.Schema:
        return pa.schema([(one["name"], _arrow(one["type"])) for one in self.fields])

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
            lines.append(f"Partitions ({len(partitions)}): {'..., ' * (shown != partitions)}{', '.join(shown)}")
        if self.buckets:
            lines.append(f"Buckets: {self.buckets}")
        return Result(rows, text="\n".join(lines))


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


def _arrow(kind: Any) -> pa.DataType:
    match kind:
        case {"type": "array", "elementType": element}:
            return pa.list_(_arrow(element))
        case {"type": "map", "keyType": key, "valueType": value}:
            return pa.map_(_arrow(key), _arrow(value))
        case {"type": "struct", "fields": fields}:
            return pa.struct([(field["name"], _arrow(field["type"])) for field in fields])
    return _NARROW.get(str(kind)) or arrow_type(_spelling(kind))


def _spelling(kind: Any) -> str:
    match kind:
        case {"type": "array", "elementType": element}:
            return f"array<{_spelling(element)}>"
        case {"type": "map", "keyType": key, "valueType": value}:
            return f"map<{_spelling(key)},{_spelling(value)}>"
        case {"type": "struct", "fields": fields}:
            return "struct<{}>".format(",".join(f"{field['name']}:{_spelling(field['type'])}" for field in fields))
        case {"type": other}:
            return str(other)
    return _SQL_NAMES.get(kind, str(kind))
