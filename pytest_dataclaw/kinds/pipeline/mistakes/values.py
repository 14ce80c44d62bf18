"""Descriptions of tables that have the right number of rows, and wrong values in a few columns."""

from contextlib import suppress

import pyarrow as pa
import pyarrow.compute as pc

from pytest_dataclaw.kinds.pipeline.mistakes.changes import GUESSES, numbers
from pytest_dataclaw.kinds.pipeline.mistakes.pair import UNFIT, Pair, listed

_MAX_WRONG_COLUMNS = 6


def wrong_columns(pair: Pair) -> list[str]:
    """A few columns without which the tables are equal, or none if there are no such columns."""
    if pair.expected.num_rows != pair.actual.num_rows:
        return []
    wrong = {name for name in pair.names if not pair.only([name]).equal}
    if not wrong & set(pair.key):  # A column can also hold the right values in the wrong rows.
        wrong |= set(pair.comparison.wrong_values)
    others = set(pair.names) - wrong
    if len(wrong) > _MAX_WRONG_COLUMNS or (others and not pair.only(others).equal):
        return []
    return [name for name in pair.names if name in wrong]


def describe_changes(pair: Pair, wrong: list[str]) -> str | None:
    """One change for each wrong column, such as a factor, if together they make the tables equal."""
    if len(wrong) == 2:
        swapped = dict(zip(wrong, reversed(wrong), strict=True))
        if pair.of(pair.expected, pair.actual.rename_columns([swapped.get(name, name) for name in pair.names])).equal:
            return f"{listed(wrong)} are swapped"
    clauses = []
    for place, name in enumerate(wrong):
        if (change := _change(pair, name, set(pair.names) - set(wrong[place + 1 :]))) is None:
            return None
        words, pair = change
        clauses.append(f"{listed([name])} {words}")
    return "; ".join(clauses) or None


def describe_columns(pair: Pair, wrong: list[str]) -> str | None:
    """Which columns are at fault, where nothing more exact can be said."""
    if not wrong or wrong == pair.names:
        return None
    with suppress(*UNFIT):
        if len(wrong) == 1 and (direction := _direction(pair, wrong[0])):
            count = pair.comparison.wrong_values[wrong[0]]
            rows = f"{count:,} of {pair.expected.num_rows:,} rows" if pair.expected.num_rows > 1 else "the only row"
            return f"{listed(wrong)} is too {direction} in {rows}; all else is right"
    return f"the tables differ only in {listed(wrong)}"


def _change(pair: Pair, name: str, compared: set[str]) -> tuple[str, Pair] | None:
    for guess in GUESSES:
        with suppress(*UNFIT):
            for words, expected, actual in guess(pair.expected[name], pair.actual[name]):
                changed = pair.with_column(name, expected, actual)
                if changed.only(compared).equal:
                    return words, changed
    return None


def _direction(pair: Pair, name: str) -> str | None:
    """The way in which every wrong number errs, high or low, if a unique key pairs the rows."""
    if not pair.has_key or name in pair.key or name not in pair.comparison.wrong_values:
        return None
    order = [(pc.field(column), "ascending") for column in pair.key]
    expected, actual = pair.expected.sort_by(order), pair.actual.sort_by(order)
    keys, other_keys = (list(zip(*(side[c].to_pylist() for c in pair.key), strict=True)) for side in (expected, actual))
    if keys != other_keys or len(set(keys)) < len(keys):
        return None
    rows = list(zip(numbers(expected[name]), numbers(actual[name]), strict=True))
    for direction, sign in (("high", 1), ("low", -1)):
        rest = pa.array([wanted is None or got is None or (got - wanted) * sign <= 0 for wanted, got in rows])
        if pair.of(expected.filter(rest), actual.filter(rest)).equal:
            return direction
    return None
