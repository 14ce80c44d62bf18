"""Column types between Arrow and the engines' own spellings."""

import re
from dataclasses import dataclass

import pyarrow as pa

from pytest_dataclaw.engines.sql.names import TableName, quoted

_TOKEN = re.compile(r"""`(?:[^`]|``)*`|"(?:[^"]|"")*"|'(?:[^']|'')*'|\w+|\S""")
_SCALARS = {
    name: kind
    for names, kind in [
        ("boolean bool", pa.bool_()),
        ("tinyint smallint mediumint int integer bigint year", pa.int64()),
        ("real float double", pa.float64()),
        ("date", pa.date32()),
        ("timestamp timestamp_ntz timestamp_ltz datetime", pa.timestamp("us")),
        ("time", pa.time64("us")),
        ("binary varbinary bytes tinyblob blob mediumblob longblob", pa.binary()),
    ]
    for name in names.split()
}
_NARROW = _SCALARS | {"tinyint": pa.int8(), "smallint": pa.int16(), "int": pa.int32(), "integer": pa.int32()}
_NARROW |= {"real": pa.float32(), "float": pa.float32()}


@dataclass(frozen=True)
class TypeNames:
    """How an engine spells types. A nested type that it lacks is None, and is kept as `json`."""

    text: str
    timestamp: str
    binary: str
    quote: str
    time: str | None = None
    array: str | None = None
    """Such as `ARRAY<{}>`; likewise `MAP<{}, {}>`, `STRUCT<{}>` and, for one of a struct's fields, `{}: {}`."""
    map: str | None = None
    struct: str | None = None
    field: str = "{} {}"
    json: str = "JSON"
    double: str = "DOUBLE"
    storage: str = ""
    """What ends a CREATE TABLE, such as `USING parquet`."""

    def column(self, name: str) -> str:
        return quoted(name, self.quote)

    def table(self, name: TableName | str) -> str:
        return TableName.parse(str(name)).quoted(self.quote)

    def create_table(self, name: TableName, schema: pa.Schema) -> str:
        columns = ", ".join(f"{self.column(field.name)} {self.of(field.type)}" for field in schema)
        return f"CREATE TABLE {self.table(name)} ({columns}) {self.storage}".rstrip()

    def of(self, kind: pa.DataType) -> str:
        types = pa.types
        if types.is_dictionary(kind):
            return self.of(kind.value_type)
        if types.is_decimal(kind):
            return f"DECIMAL({kind.precision}, {kind.scale})"
        if types.is_map(kind):
            return self.map.format(self.of(kind.key_type), self.of(kind.item_type)) if self.map else self.json
        if types.is_struct(kind):
            fields = ", ".join(self.field.format(self.column(field.name), self.of(field.type)) for field in kind)
            return self.struct.format(fields) if self.struct else self.json
        if types.is_nested(kind):
            return self.array.format(self.of(kind.value_type)) if self.array else self.json
        scalars = [
            (types.is_boolean, "BOOLEAN"),
            (types.is_uint64, "DECIMAL(20, 0)"),
            (types.is_integer, "BIGINT"),
            (types.is_floating, self.double),
            (types.is_date, "DATE"),
            (types.is_timestamp, self.timestamp),
            (types.is_time, self.time or self.text),
            (types.is_binary, self.binary),
            (types.is_large_binary, self.binary),
            (types.is_fixed_size_binary, self.binary),
        ]
        return next((name for applies, name in scalars if applies(kind)), self.text)


def arrow_type(spelling: str, narrow: bool = False) -> pa.DataType:
    """The Arrow type that holds `decimal(9,2)`, `array(varchar)`, `struct<a:int>`... Unknown types are text.

    Numbers are 64 bits wide, or if `narrow` as wide as the engine stores them.
    """
    try:
        return _parse(_TOKEN.findall(spelling), _NARROW if narrow else _SCALARS)
    except (IndexError, ValueError):  # A decimal of 100 digits, or a user's type that is named `map`.
        return pa.string()


def _parse(tokens: list[str], scalars: dict[str, pa.DataType]) -> pa.DataType:
    name, arguments = tokens[0].lower(), _arguments(tokens)
    if name == "array":
        return pa.list_(_parse(arguments[0], scalars))
    if name == "map":
        return pa.map_(_parse(arguments[0], scalars), _parse(arguments[1], scalars))
    if name in ("row", "struct"):
        return pa.struct([_field(position, argument, scalars) for position, argument in enumerate(arguments)])
    if name in ("decimal", "numeric"):
        precision, scale = [*(int(argument[0]) for argument in arguments or [["10"]]), 0][:2]
        return (pa.decimal128 if precision <= 38 else pa.decimal256)(precision, scale)
    if name == "bigint" and "unsigned" in map(str.lower, tokens):
        return pa.uint64()
    return scalars.get(name, pa.string())


def _arguments(tokens: list[str]) -> list[list[str]]:
    """What stands between the first pair of brackets, cut at its own commas."""
    arguments: list[list[str]] = []
    depth = 0
    for token in tokens:
        depth -= token in (")", ">")
        if depth == 0 and arguments:
            break
        if (depth == 0 and token in ("(", "<")) or (depth == 1 and token == ","):
            arguments.append([])
        elif depth:
            arguments[-1].append(token)
        depth += token in ("(", "<")
    return [argument for argument in arguments if argument]


def _field(position: int, tokens: list[str], scalars: dict[str, pa.DataType]) -> pa.Field:
    name, *rest = tokens
    if not rest or rest[0] in ("(", "<"):
        return pa.field(f"field{position}", _parse(tokens, scalars))
    if name[0] in '`"':
        name = name[1:-1].replace(name[0] * 2, name[0])
    return pa.field(name, _parse(rest[1:] if rest[0] == ":" else rest, scalars))
