"""Decide how each column of two tables is to be read: its family, its decimal mark and the order of its dates."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace

from pytest_dataclaw.tables import spelling
from pytest_dataclaw.tables.columns import Column, Family, Reading, family_of
from pytest_dataclaw.tables.database import Session, first_row
from pytest_dataclaw.tables.errors import TableError
from pytest_dataclaw.tables.names import align
from pytest_dataclaw.tables.source import Source
from pytest_dataclaw.tables.spelling import ColumnFormat, DateOrder, TypeCounts

_FEW_VALUES = 50


@dataclass(frozen=True)
class Hints:
    """What the caller knows of two files."""

    families: Mapping[str, Family] = field(default_factory=dict)
    """The declared family of each column, by its name in the expected file."""
    dates: DateOrder | None = None
    """The order of dates that their own column does not settle."""
    usual_dates: DateOrder | None = None
    """The order of dates that nothing settles."""
    encoding: str | None = None
    """The encoding of both files, if it is not to be detected."""
    plain_csv: bool = False
    """Whether the actual file is an agent's output, which must be comma-separated UTF-8 under one header line."""


@dataclass(frozen=True)
class Side:
    source: Source
    rows: str
    """A query for the rows, with an `id` each."""
    sample: str | None = None
    """A query for a sample of the rows, if they are many."""
    by_id: str | None = None
    """A query for the rows with the given `{ids}`, if `rows` leaves some aside."""


def schema_score(expected: Source, actual: Source) -> float:
    """The score for columns and types.

    MySQL has no booleans and Hive sends nested values as text, so each of those pairs of families counts as one.
    """
    places = align(expected.names, actual.names)
    points = 0.0
    for kind, place in zip(expected.types, places, strict=True):
        if place is not None:
            families = {family_of(kind), family_of(actual.types[place])} - {None}
            fits = len(families) < 2 or families in ({"number", "boolean"}, {"nested", "text"})
            points += 1 if fits or expected.written or actual.written else 0.5
    columns = len(actual.names) + places.count(None)
    return points / columns if columns else 1.0


def survey(db: Session, sides: tuple[Side, Side], columns: list[Column], hints: Hints) -> list[Column]:
    """The columns, each with its family and with the way in which each side spells it."""
    columns = _with_families(db, sides, columns, hints)
    queries = {
        (index, which): _deciding_values(side, reading, column.family)
        for index, column in enumerate(columns)
        for which, (side, reading) in enumerate(zip(sides, (column.expected, column.actual), strict=True))
        if column.family in ("number", "time") and reading.written
    }
    formats = spelling.column_formats(db, queries)
    by_side = [[found for (_, which), found in formats.items() if which == wanted] for wanted in (0, 1)]
    settled = []
    for index, column in enumerate(columns):
        own = [formats.get((index, which), ColumnFormat()) for which in (0, 1)]
        readings = []
        for which, reading in enumerate((column.expected, column.actual)):
            mine, other, source = own[which], own[1 - which], sides[which].source
            order = mine.order or hints.dates or other.order or spelling.shared_order(by_side[which])
            order = order or hints.usual_dates
            if not order and mine.ambiguous_date and other.ambiguous_date:
                order = "day-first"  # Either order pairs the same values.
            if not order and mine.ambiguous_date and source.written and column.family == "time":
                raise TableError(
                    f"{source.label}: in column {column.name!r}, {mine.ambiguous_date!r} may be day-first or "
                    "month-first, and no other value settles it. Give --dates day-first or --dates month-first"
                )
            comma = spelling.decimal_comma(mine, by_side[which], source.delimiter == ";")
            numeric = column.family == "number"
            readings.append(
                replace(reading, comma=comma and numeric, order=order if mine.order or mine.ambiguous_date else None)
            )
        printed = column.expected.written and own[0].decimals == 9
        settled.append(
            replace(
                column,
                expected=readings[0],
                actual=readings[1],
                allowance=replace(column.allowance, printed=printed),
                currencies=len(own[0].currencies | own[1].currencies) > 1,
            )
        )
    return settled


def _with_families(db: Session, sides: tuple[Side, Side], columns: list[Column], hints: Hints) -> list[Column]:
    untyped = [
        (index, column)
        for index, column in enumerate(columns)
        if column.expected.written and column.actual.written and column.name not in hints.families
    ]
    queries = {}
    for which, side in enumerate(sides if untyped else ()):
        raws = {index: (column.actual if which else column.expected).raw for index, column in untyped}
        filled = ", ".join(f"count({raw})" for raw in raws.values())
        sampled = first_row(db, f"SELECT {filled} FROM ({side.sample or side.rows})")
        for (index, raw), count in zip(raws.items(), sampled, strict=True):
            queries[index, which] = f"SELECT {raw} AS v FROM ({(count >= _FEW_VALUES and side.sample) or side.rows})"
    counts = spelling.type_counts(db, queries)
    typed = []
    for index, column in enumerate(columns):
        declared = hints.families.get(column.name)
        if declared:
            family = declared
        elif (index, 0) in counts:
            family = _spelled_family(counts[index, 0], counts[index, 1])
        else:
            family = _common_family(family_of(column.expected.kind), family_of(column.actual.kind))
        if family == "text" and column.allowance.tolerance and not declared:
            family = "number"
        typed.append(replace(column, family=family, zeros=declared == "number"))
    return typed


def _common_family(one: Family | None, other: Family | None) -> Family:
    families = {family for family in (one, other) if family and family != "text"}
    if families == {"number", "boolean"}:
        return "number"
    return families.pop() if len(families) == 1 else "text"


def _spelled_family(expected: TypeCounts, actual: TypeCounts) -> Family:
    if not expected.values:
        return "text"
    if expected.truths == expected.values and (expected.worded or (actual.worded and expected.numbers)):
        return "boolean"
    if 2 * expected.numbers >= expected.values:
        return "number"
    if 2 * expected.moments >= expected.values:
        return "time"
    return "nested" if expected.nested == expected.values else "text"


def _deciding_values(side: Side, reading: Reading, family: Family) -> str:
    """The sample, and every value beyond it that could change what the sample says."""
    if side.sample is None:
        return f"SELECT DISTINCT {reading.text} AS v FROM ({side.rows})"
    # Every currency sign but the dollar takes more than one byte.
    marked = "contains(v, ',') OR contains(v, '$') OR strlen(v) > length(v)"
    deciding = marked if family == "number" else "v NOT LIKE '____-%'"
    return (
        f"SELECT {reading.text} AS v FROM ({side.sample}) "
        f"UNION FROM (SELECT {reading.text} AS v FROM ({side.rows})) WHERE {deciding}"
    )
