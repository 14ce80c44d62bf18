"""Describe in one sentence how a wrong table differs from the right one.

Each description starts as a guess at a change that would make the tables equal. It is given only if the grader's own
comparison finds them equal after that change, so it is true of every row.
"""

from contextlib import suppress

import pyarrow as pa

from pytest_dataclaw.kinds.pipeline.mistakes.pair import UNFIT, Pair, listed
from pytest_dataclaw.kinds.pipeline.mistakes.rows import describe_rows
from pytest_dataclaw.kinds.pipeline.mistakes.values import describe_changes, describe_columns, wrong_columns
from pytest_dataclaw.tables.compare import Rules
from pytest_dataclaw.tables.names import align, fold

MAX_COLUMNS = 100
MAX_CELLS = 1_000_000
MAX_BYTES = 100_000_000


def describe(expected: pa.Table, actual: pa.Table, rules: Rules | None = None) -> str | None:
    """None if the tables are equal, if one is too large, or if the difference has no simple pattern."""
    if not (_is_workable(expected) and _is_workable(actual)):
        return None
    with suppress(*UNFIT):
        return _describe(expected, actual, rules or Rules())
    return None


def _is_workable(table: pa.Table) -> bool:
    has_distinct_names = len(set(map(fold, table.column_names))) == table.num_columns
    is_small = table.num_rows * table.num_columns <= MAX_CELLS and table.nbytes <= MAX_BYTES
    return bool(0 < table.num_columns <= MAX_COLUMNS and has_distinct_names and is_small)


def _describe(expected: pa.Table, actual: pa.Table, rules: Rules) -> str | None:
    if expected.num_rows and not actual.num_rows:
        return "there are no rows"
    names = expected.column_names
    places = dict(zip(names, align(names, actual.column_names), strict=True))
    missing = [name for name, place in places.items() if place is None]
    extra = [place for place in range(actual.num_columns) if place not in places.values()]
    if missing or extra:
        return _describe_names(expected, actual, rules, places, missing, extra)
    pair = Pair.lined_up(expected, actual, rules, places)
    if not pair.names or pair.equal:
        return None
    wrong = wrong_columns(pair)
    return describe_changes(pair, wrong) or describe_rows(pair) or describe_columns(pair, wrong)


def _describe_names(
    expected: pa.Table,
    actual: pa.Table,
    rules: Rules,
    places: dict[str, int | None],
    missing: list[str],
    extra: list[int],
) -> str | None:
    if not expected.num_rows:
        return None
    extra_names = listed([actual.column_names[place] for place in extra])
    if len(missing) == len(extra):
        renamed = places | dict(zip(missing, extra, strict=True))
        if Pair.lined_up(expected, actual, rules, renamed).equal:
            return f"the values are right, but {extra_names} should be named {listed(missing)}"
    if not Pair.lined_up(expected, actual, rules, places).equal:
        return None
    faults = []
    if missing:
        faults.append(f"lacks {listed(missing)}")
    if extra:
        faults.append(f"should not have {extra_names}")
    return f"it {' and '.join(faults)}; the other columns are right"
