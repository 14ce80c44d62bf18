"""Compare two Arrow tables by value, as multisets of rows. docs/comparing.md states the rules."""

from collections.abc import Sequence
from dataclasses import replace

import pyarrow as pa
import pyarrow.compute as pc

from pytest_dataclaw.tables.columns import JSON_OF_FLOATS, family_of
from pytest_dataclaw.tables.database import Session, first_row, session
from pytest_dataclaw.tables.files import compare_files
from pytest_dataclaw.tables.frames import as_json, holds_floats, holds_json
from pytest_dataclaw.tables.matching import Matching, line_up
from pytest_dataclaw.tables.outcome import Comparison, Rules, Tally
from pytest_dataclaw.tables.source import Source
from pytest_dataclaw.tables.survey import Hints, Side, schema_score, survey

__all__ = ["Comparison", "Rules", "Tally", "compare", "compare_files", "same_rows"]


def compare(
    expected: pa.Table, actual: pa.Table, rules: Rules | None = None, already_right: Sequence[pa.Table] = ()
) -> Comparison:
    """Compare two tables.

    `already_right` are tables that existed before the work began. What they had right earns nothing, but can be lost.
    Raises `TableError` only if the rules name a column that `expected` lacks.
    """
    rules = rules or Rules()
    with session() as db:
        wanted = _side(db, "expected", expected)
        now = _match(db, wanted, _side(db, "actual", actual), rules, "flaws", known_equal=_identical(expected, actual))
        differences, wrong_values = now.differences(), now.wrong_values()
        before = [
            _match(db, wanted, _side(db, f"before{index}", table), rules, f"flaws{index}")
            for index, table in enumerate(already_right)
            if len(table)
        ]
        plan, count = now.plan, len(expected)
        values = [place for place in plan.compared if place not in plan.key] if plan.key else []
        (right, kept), *cells = _count_right(db, count, now, before, values)
    families = {column.expected.place: column.family for column in now.columns}
    # A key that is missing, surplus or repeated adds a row of wrong values.
    slots = count + (now.surplus - now.matched if _has_key(now) else len(actual))
    tallies = {True: Tally(), False: Tally()}
    for place, (right_cells, kept_cells) in zip(values, cells, strict=True):
        own = family_of(wanted.source.types[place])
        numeric = (own if own not in (None, "text") else families.get(place)) == "number"
        earlier = tallies[numeric]
        tallies[numeric] = Tally(earlier.right + right_cells - kept_cells, earlier.total + slots - kept_cells)
    at_stake = count + len(actual) - 2 * kept
    return Comparison(
        expected_rows=count,
        actual_rows=len(actual),
        right_rows=right,
        rows=2 * (right - kept) / at_stake if at_stake else float(plan.complete),
        schema=schema_score(wanted.source, now.sides[1].source),
        missing_columns=plan.missing,
        extra_columns=plan.extra,
        numeric=tallies[True],
        categorical=tallies[False],
        key=tuple(wanted.source.names[place] for place in plan.key),
        wrong_values=wrong_values,
        differences=differences,
        read_as=now.read_as(),
    )


def same_rows(one: pa.Table, other: pa.Table) -> bool:
    """Whether both hold the same rows in any order, with no allowance for noise."""
    if one.shape != other.shape:
        return False
    if one.equals(other) or _identical(one, other):
        return True
    with session() as db:
        found = _match(db, _side(db, "one", one), _side(db, "other", other), Rules(), "flaws", noise=False)
    return found.plan.complete and not found.missing


def _identical(one: pa.Table, other: pa.Table) -> bool:
    """A quick test for the same columns, types and rows. Tables that fail it may still be equal."""
    if one.shape != other.shape or one.schema != other.schema or len(set(one.column_names)) < one.num_columns:
        return False
    order = [(pc.field(name), "ascending") for name in one.column_names]
    try:
        return bool(one.sort_by(order).equals(other.sort_by(order)))
    except pa.ArrowException:  # Lists and maps have no order.
        return False


def _side(db: Session, name: str, table: pa.Table) -> Side:
    columns = {}
    overrides: dict[int, str | None] = {}
    for place, column in enumerate(table.columns):
        if column.null_count == len(column):
            column, overrides[place] = pa.nulls(len(column), pa.string()), None
        elif pa.types.is_decimal256(column.type):  # DuckDB has no such type
            column, overrides[place] = column.cast(pa.string()), "DECIMAL"
        elif pa.types.is_nested(column.type) and "decimal256" in str(column.type):
            column, overrides[place] = as_json(column), "JSON"
        elif holds_json(table.field(place)):
            overrides[place] = JSON_OF_FLOATS if holds_floats(table.field(place)) else "JSON"
        columns[f"c{place}"] = column
    db.register(name, pa.table(columns or {"nothing": pa.nulls(len(table))}))
    types = tuple(overrides.get(place, str(kind)) for place, kind in enumerate(db.table(name).types[: len(columns)]))
    source = Source(f"the {name} table", tuple(table.column_names), types, f"FROM {name}")
    return Side(source, f"SELECT row_number() OVER () - 1 AS id, * FROM {name}")


def _match(
    db: Session, expected: Side, actual: Side, rules: Rules, flaws: str, noise: bool = True, known_equal: bool = False
) -> Matching:
    plan = line_up(expected.source, actual.source, rules)
    plan = replace(plan, columns=survey(db, (expected, actual), plan.columns, Hints()))
    matching = Matching(db, plan, (expected, actual), flaws)
    if not known_equal:
        matching.run(noise=noise)
    return matching


def _has_key(matching: Matching) -> bool:
    return set(matching.plan.key) <= {column.expected.place for column in matching.columns}


def _is_right(matching: Matching, place: int | None) -> str:
    """SQL for whether an expected row, or its cell at `place`, is right."""
    if place is None and not matching.plan.complete:
        return "false"
    if place is not None and not (_has_key(matching) and any(c.expected.place == place for c in matching.columns)):
        return "false"
    if not matching.missing:
        return "true"
    return f"{matching.flaws}.id IS NULL" if place is None else f"{matching.flaws}.bad{place} IS NOT true"


def _count_right(
    db: Session, rows: int, now: Matching, before: list[Matching], places: list[int]
) -> list[tuple[int, int]]:
    """For whole rows, then for each column: how many are right, and how many of those were right before."""
    tests = [
        test
        for place in (None, *places)
        for right in [_is_right(now, place)]
        for test in (right, f"{right} AND ({' OR '.join(_is_right(old, place) for old in before) or 'false'})")
    ]
    joins = "".join(f" LEFT JOIN {m.flaws} ON {m.flaws}.id = range" for m in (now, *before) if m.missing)
    counts = first_row(db, f"SELECT {', '.join(f'count_if({test})' for test in tests)} FROM range({rows}){joins}")
    return [(right or 0, kept or 0) for right, kept in zip(counts[::2], counts[1::2], strict=True)]
