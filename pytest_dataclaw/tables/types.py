"""Give a table its types: inferred from text, or taken from a schema."""

from __future__ import annotations

import json
from dataclasses import dataclass
from decimal import Decimal
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc

from pytest_dataclaw.tables import spelling
from pytest_dataclaw.tables.database import Session, first_row, session
from pytest_dataclaw.tables.errors import TableError
from pytest_dataclaw.tables.frames import ARROW_ERRORS, as_text, from_frame, is_text, plain_value
from pytest_dataclaw.tables.names import align
from pytest_dataclaw.tables.text_columns import TextColumns

__all__ = ["TableError", "conform", "from_frame", "infer_types"]

_FLOAT_DIGITS = 13
"""With more digits than this before the point, a 64-bit float does not keep two after it."""


def infer_types(table: pa.Table) -> pa.Table:
    """Text columns become integers, floats, booleans, dates or timestamps where every value reads as one.

    Codes with leading zeros, and whole numbers too long for 64 bits, stay text. Very large fractions become decimals.
    """
    with session() as db:
        survey = TextColumns(db, table, [index for index, field in enumerate(table.schema) if is_text(field.type)])
        columns = [_plain(table, survey, place) for place in range(table.num_columns)]
        counts = survey.type_counts()
        for place, column in enumerate(columns):
            if place in survey.formats and is_text(column.type):
                text = _text(db, table, survey, place)
                own = counts.get(place) or spelling.type_counts(db, {place: text.query})[place]
                if (kind := _inferred(db, text, own)) is not None:
                    columns[place] = _parse(db, text, kind)
    return pa.Table.from_arrays(columns, names=table.column_names)


def conform(table: pa.Table, schema: pa.Schema) -> pa.Table:
    """The table with the schema's columns and types. Columns match by name in any case, and absent ones are null."""
    places = align(schema.names, table.column_names)
    if unknown := [name for index, name in enumerate(table.column_names) if index not in places]:
        raise TableError(
            f"the data has a column {unknown[0]!r} that the table lacks (it has {', '.join(schema.names)}). "
            "Rename or remove the column, or declare it"
        )
    to_parse = [
        place
        for place, field in zip(places, schema, strict=True)
        if place is not None and is_text(table.field(place).type) and not is_text(field.type)
    ]
    columns = []
    with session() as db:
        survey = TextColumns(db, table, to_parse)
        for place, field in zip(places, schema, strict=True):
            if place is None or table.column(place).null_count == len(table):
                columns.append(pa.nulls(len(table), field.type))
            elif place in survey.plain and _fits(plain := _plain(table, survey, place), field.type):
                columns.append(plain.cast(field.type))
            elif place in survey.formats:
                columns.append(_parse(db, _text(db, table, survey, place), field.type))
            else:
                columns.append(_convert(field.name, table.column(place), field.type))
    return pa.Table.from_arrays(columns, schema=schema)


@dataclass(frozen=True)
class _Text:
    """A text column in the database, and how it spells its values."""

    name: str
    query: str
    comma: bool
    order: spelling.DateOrder | None
    ambiguous_date: str | None
    currencies: frozenset[str]


def _plain(table: pa.Table, survey: TextColumns, place: int) -> pa.ChunkedArray:
    """The column typed, if it is plainly spelled, and else as it is."""
    typed, noted = survey.plain.get(place), table.field(place).metadata or {}
    if typed is None or (pa.types.is_floating(typed.type) and noted.get(b"decimal") == b","):
        return table.column(place)
    return typed


def _fits(column: pa.ChunkedArray, kind: pa.DataType) -> bool:
    if pa.types.is_integer(column.type) and pa.types.is_signed_integer(kind):
        extremes = pc.min_max(column).as_py().values()
        return all(value.bit_length() < kind.bit_width for value in extremes)
    return bool(column.type == kind)


def _text(db: Session, table: pa.Table, survey: TextColumns, place: int) -> _Text:
    """Its query holds until the next call."""
    db.register("one_text", pa.table({"v": table.column(place)}))
    own, siblings = survey.formats[place], survey.formats.values()
    # The reader notes what the whole file showed, which a sample of its rows may no longer show.
    noted = table.field(place).metadata or {}
    order = own.order or noted.get(b"dates", b"").decode() or spelling.shared_order(siblings)
    comma = noted[b"decimal"] == b"," if b"decimal" in noted else spelling.decimal_comma(own, siblings, False)
    return _Text(table.field(place).name, "SELECT v FROM one_text", comma, order, own.ambiguous_date, own.currencies)


def _inferred(db: Session, text: _Text, counts: spelling.TypeCounts) -> pa.DataType | None:
    def every(value: str, *tests: str) -> tuple[bool, ...]:
        checks = ", ".join(f"bool_and(coalesce({test}, false))" for test in tests)
        return first_row(db, f"SELECT {checks} FROM (SELECT v, {value} AS x FROM ({text.query}) WHERE trim(v) <> '')")

    if not counts.values or len(text.currencies) > 1:
        return None
    if counts.numbers == counts.values:
        readable, whole, fits = every(
            spelling.number("v", text.comma),
            r"x IS NOT NULL AND NOT regexp_full_match(v, '\+\d{8,}')",  # a telephone number
            r"regexp_full_match(x, '-?\d+')",
            "try_cast(x AS BIGINT) IS NOT NULL",
        )
        if not readable or (whole and not fits):
            return None
        return pa.int64() if whole else _fractional_type(db, text)
    if counts.truths == counts.values:
        return pa.bool_() if every("lower(trim(v))", "x IN ('true', 'false')")[0] else None
    if counts.moments == counts.values:
        readable, days = every(spelling.moment("v", text.order or "day-first"), "x IS NOT NULL", "':' NOT IN v")
        return None if not readable else pa.date32() if days else pa.timestamp("us")
    return None


def _fractional_type(db: Session, text: _Text) -> pa.DataType | None:
    """A 64-bit float, unless the numbers are so large that it would lose their cents."""
    before, after, exponents = first_row(
        db,
        rf"""SELECT max(length(regexp_extract(x, '\d*'))), max(length(regexp_extract(x, '\.(\d+)', 1))),
                    bool_or(contains(lower(x), 'e'))
             FROM (SELECT ltrim({spelling.number("v", text.comma)}, '-') AS x FROM ({text.query}))""",
    )
    if before <= _FLOAT_DIGITS or exponents:
        return pa.float64()
    return pa.decimal128(38, after) if before + after <= 38 else None


def _parse(db: Session, text: _Text, kind: pa.DataType) -> pa.ChunkedArray:
    types = pa.types
    if types.is_nested(kind):
        return _parse_json(text.name, db.sql(text.query).to_arrow_table().column(0), kind)
    if len(text.currencies) > 1 and (types.is_integer(kind) or types.is_floating(kind) or types.is_decimal(kind)):
        raise TableError(
            f"column {text.name!r} mixes the currencies {' '.join(sorted(text.currencies))}, which {kind} cannot keep "
            "apart. Declare the column as text, or give the currency a column of its own"
        )
    number = spelling.number("v", text.comma, zeros=True)
    if types.is_integer(kind):
        whole = rf"try_cast(nullif(regexp_extract({number}, '^(-?\d+)(\.0*)?$', 1), '') AS DECIMAL(38, 0))"
        scientific = "CASE WHEN try_cast(v AS DOUBLE) % 1 = 0 THEN try_cast(try_cast(v AS DOUBLE) AS BIGINT) END"
        value = f"coalesce({whole}, {scientific}, ({spelling.truth('v')})::INTEGER)"
    elif types.is_floating(kind):
        value = f"try_cast(coalesce({number}, v) AS DOUBLE)"
    elif types.is_decimal(kind):
        value = f"try_cast({number} AS DECIMAL({kind.precision}, {kind.scale}))" if kind.precision <= 38 else number
    elif types.is_boolean(kind):
        value = spelling.truth("v")
    elif types.is_date(kind) or types.is_timestamp(kind):
        if text.order is None and text.ambiguous_date:
            raise TableError(
                f"column {text.name!r}: {text.ambiguous_date!r} may be day-first or month-first, and no other "
                "value settles it. Write the dates as YYYY-MM-DD, or set `dates` to day-first or month-first"
            )
        value = spelling.moment("v", text.order)
    elif types.is_time(kind):
        value = "try_cast(v AS TIME)"
    elif types.is_duration(kind):
        value = "epoch_us(try_cast(v AS INTERVAL))"
    else:
        return _convert(text.name, db.sql(text.query).to_arrow_table().column(0), kind)
    parsed = db.sql(
        f"SELECT x, CASE WHEN x IS NULL AND trim(v) <> '' THEN v END FROM (SELECT v, {value} AS x FROM ({text.query}))"
    ).to_arrow_table()
    if unread := parsed.column(1).drop_null()[:1].to_pylist():
        row = parsed.column(1).to_pylist().index(unread[0]) + 1
        raise TableError(
            f"column {text.name!r}, row {row}: {unread[0][:80]!r} cannot be read as {kind}. "
            "Correct the value, declare the column as text, or list the value in `null_values`"
        )
    column = parsed.column(0)
    return _convert(text.name, column.cast(pa.duration("us")) if types.is_duration(kind) else column, kind)


def _convert(name: str, column: pa.ChunkedArray, kind: pa.DataType) -> pa.ChunkedArray:
    types, source = pa.types, column.type
    if source == kind:
        return column
    try:
        if types.is_dictionary(source):
            return conform(pa.table({name: column.cast(source.value_type)}), pa.schema([(name, kind)])).column(0)
        if types.is_nested(source):
            return _from_values([plain_value(value, source) for value in column.to_pylist()], kind)
        if is_text(kind) and types.is_timestamp(source):
            return _evaluate(column.cast(pa.timestamp("us"), safe=False), "v::VARCHAR").cast(kind)
        if types.is_decimal(kind) and (
            types.is_floating(source) or types.is_integer(source) or types.is_decimal(source)
        ):
            if kind.precision > 38:
                return column.cast(pa.string()).cast(kind)
            if types.is_decimal256(source):  # DuckDB has no such type, and Arrow's own cast can wrap round.
                column = column.cast(pa.string())
            # Through its shortest text, so that 2.675 rounds as it is written and not as it is stored.
            rounded = _evaluate(column, f"try_cast(v::VARCHAR AS DECIMAL({kind.precision}, {kind.scale}))")
            if rounded.null_count > column.null_count:
                raise ValueError("a value is too large")
            return rounded.cast(kind)
        if types.is_temporal(kind) and types.is_temporal(source):  # It may lose precision, but must not overflow.
            return column.cast(options=pc.CastOptions(kind, allow_time_truncate=True))
        return column.cast(kind, safe=not types.is_floating(kind))
    except ARROW_ERRORS as error:
        raise TableError(f"column {name!r} holds {source}, which does not fit {kind}: {error}") from None


def _evaluate(column: pa.ChunkedArray, expression: str) -> pa.ChunkedArray:
    with session() as db:
        db.register("one_column", pa.table({"v": column}))
        return db.sql(f"SELECT {expression} FROM one_column").to_arrow_table().column(0)


def _parse_json(name: str, column: pa.ChunkedArray, kind: pa.DataType) -> pa.ChunkedArray:
    texts = _evaluate(column, f"coalesce({spelling.json_text('v')}, nullif(trim(v), ''))").to_pylist()
    try:
        return _from_values([None if text is None else json.loads(text, parse_float=_exactly) for text in texts], kind)
    except json.JSONDecodeError as error:
        raise TableError(f"column {name!r}: {error.doc[:80]!r} is not JSON, which a {kind} is written as") from None
    except ARROW_ERRORS as error:
        raise TableError(f"column {name!r} does not fit {kind}: {error}") from None


def _exactly(number: str) -> float | Decimal:
    """A JSON number with all its digits. One with an exponent was a float when it was written."""
    return float(number) if "e" in number.lower() else Decimal(number)


def _from_values(values: list[Any], kind: pa.DataType) -> pa.Array:
    """Python values as an array of any type. The leaves go through `conform`, so they are read like any column."""
    types = pa.types
    if not types.is_nested(kind):
        texts = pa.array([as_text(value) for value in values], pa.string())
        return conform(pa.table({"item": texts}), pa.schema([("item", kind)])).column(0).combine_chunks()
    shape = dict if types.is_struct(kind) or types.is_map(kind) else list
    if types.is_map(kind):
        values = [dict(value) if isinstance(value, list) else value for value in values]
    if odd := [value for value in values if value is not None and not isinstance(value, shape)]:
        raise ValueError(f"{str(odd[0])[:80]!r} is not a JSON {'object' if shape is dict else 'array'}")
    nulls = pa.array([value is None for value in values], pa.bool_())
    if types.is_struct(kind):
        rows = [{key.lower(): item for key, item in (value or {}).items()} for value in values]
        fields = [_from_values([row.get(field.name.lower()) for row in rows], field.type) for field in kind]
        return pa.StructArray.from_arrays(fields, fields=list(kind), mask=nulls)
    ends = [0]
    for value in values:
        ends.append(ends[-1] + len(value or ()))
    offsets = pa.array([*(None if value is None else end for value, end in zip(values, ends, strict=False)), ends[-1]])
    members = [member for value in values for member in value or ()]
    if not types.is_map(kind):
        return pa.ListArray.from_arrays(offsets.cast(pa.int32()), _from_values(members, kind.value_type)).cast(kind)
    items = _from_values([item for value in values for item in (value or {}).values()], kind.item_type)
    return pa.MapArray.from_arrays(offsets.cast(pa.int32()), _from_values(members, kind.key_type), items).cast(kind)
