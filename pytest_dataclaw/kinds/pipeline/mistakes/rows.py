"""Descriptions of whole rows: repeated, missing, surplus, or wrong for one value of a column."""

import re
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from datetime import date
from decimal import Decimal
from itertools import islice
from typing import Any, NamedTuple

import pyarrow as pa

from pytest_dataclaw.kinds.pipeline.mistakes.pair import UNFIT, Pair, listed, shown

_MAX_CONDITIONS = 10
_ISO_DATE = re.compile(r"\d{4}-\d\d-\d\d")


class _Condition(NamedTuple):
    words: str
    in_expected: list[bool]
    in_actual: list[bool]


def describe_rows(pair: Pair) -> str | None:
    right = pair.comparison.right_rows
    if not right:
        return None
    missing, surplus = pair.expected.num_rows - right, pair.actual.num_rows - right
    with suppress(*UNFIT):
        if sentence := _repeats(pair, missing, surplus):
            return sentence
    for condition in islice(_conditions(pair, missing, surplus), _MAX_CONDITIONS):
        others = pair.of(_without(pair.expected, condition.in_expected), _without(pair.actual, condition.in_actual))
        if others.equal:
            return f"{_fault(missing, surplus, f' where {condition.words}')}; the other rows are right"
    if missing and surplus:
        return None
    return f"{_fault(missing, surplus)}; the other rows are right"


def _fault(missing: int, surplus: int, where: str = "") -> str:
    count = missing or surplus
    rows, verb = ("row", "is") if count == 1 else (f"{count:,} rows", "are")
    subject = f"the {rows}{where}" if where else "one row" if count == 1 else rows
    if missing and surplus:
        return f"{subject} {verb} wrong" if missing == surplus else f"the rows{where} are wrong"
    return f"{subject} {verb} missing" if missing else f"{subject} should not be there"


def _repeats(pair: Pair, missing: int, surplus: int) -> str | None:
    if missing and surplus:
        return None
    times, remainder = divmod(pair.actual.num_rows, pair.expected.num_rows)
    if times > 1 and not remainder and pair.of(pa.concat_tables([pair.expected] * times), pair.actual).equal:
        return f"every row appears {'twice' if times == 2 else f'{times:,} times'} as often as it should"
    if not pair.of(_distinct(pair.expected), _distinct(pair.actual)).equal:
        return None
    if surplus:
        return f"it repeats right rows, and so has {surplus:,} too many"
    return f"rows that should repeat do so too seldom, and so it has {missing:,} too few"


def _distinct(table: pa.Table) -> pa.Table:
    names = [f"c{place}" for place in range(table.num_columns)]
    return table.rename_columns(names).group_by(names).aggregate([]).rename_columns(table.column_names)


def _without(table: pa.Table, mask: list[bool]) -> pa.Table:
    return table.filter(pa.array([not chosen for chosen in mask], pa.bool_()))


def _conditions(pair: Pair, missing: int, surplus: int) -> Iterator[_Condition]:
    """Conditions that select just as many rows of each table as are at fault. The most telling come first."""
    columns: dict[str, tuple[list[Any], list[Any]]] = {}
    for name in pair.names:
        expected, actual = pair.expected[name], pair.actual[name]
        if (expected.null_count, actual.null_count) == (missing, surplus):
            yield _Condition(f"{listed([name])} is null", expected.is_null().to_pylist(), actual.is_null().to_pylist())
        if not any(pa.types.is_nested(side.type) or pa.types.is_floating(side.type) for side in (expected, actual)):
            with suppress(*UNFIT):
                columns[listed([name])] = expected.to_pylist(), actual.to_pylist()
    if max(missing, surplus) < 2:  # Any value that is unique would select a single row.
        return
    for name, (wanted, got) in sorted(columns.items(), key=lambda column: len(set(column[1][0]))):
        in_wanted, in_got = Counter(wanted), Counter(got)
        for value in in_wanted | in_got:
            if value is not None and (in_wanted[value], in_got[value]) == (missing, surplus):
                yield _Condition(f"{name} is {shown(value)}", [v == value for v in wanted], [v == value for v in got])
    if not (missing and surplus):
        for name, (wanted, got) in columns.items():
            for words, mask in _ends(wanted if missing else got, missing or surplus):
                masks = (mask, [False] * len(got)) if missing else ([False] * len(wanted), mask)
                yield _Condition(f"{name} is {words}", *masks)


def _ends(values: list[Any], count: int) -> Iterator[tuple[str, list[bool]]]:
    """Conditions for the `count` lowest and highest of some numbers or times."""
    known = [value for value in values if value is not None]
    are_times = all(isinstance(v, date) or (isinstance(v, str) and _ISO_DATE.match(v)) for v in known)
    if len(known) <= count or not (are_times or all(type(value) in (int, Decimal) for value in known)):
        return
    known.sort()
    low, high = known[count - 1], known[-count]
    if low < known[count]:
        yield f"{shown(low)} or {'earlier' if are_times else 'less'}", [v is not None and v <= low for v in values]
    if high > known[-count - 1]:
        yield f"{shown(high)} or {'later' if are_times else 'more'}", [v is not None and v >= high for v in values]
