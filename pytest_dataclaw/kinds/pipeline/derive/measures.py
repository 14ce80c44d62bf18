"""Give amounts and other measures new values, in the same order as the old.

All columns of one precision share one map, so what was equal, less or opposite still is, within a row and across
tables. A value stays on its side of every number that the job names, and one that equals such a number stays as it is.
"""

import random
import re
from bisect import bisect_left
from collections.abc import Iterator, Mapping
from decimal import Decimal
from functools import partial
from itertools import combinations, combinations_with_replacement, groupby

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from pytest_dataclaw.kinds.pipeline.derive.keys import FEW, Column, Keys, columns_of, distinct, is_time
from pytest_dataclaw.kinds.pipeline.derive.logic import Logic
from pytest_dataclaw.kinds.pipeline.derive.values import Unchanged, mapped, type_limit
from pytest_dataclaw.kinds.pipeline.warehouse import Tables
from pytest_dataclaw.tables.frames import is_text

_NO_MEASURE = re.compile(r"(^|_)(lat|lon|lng|latitude|longitude|code|no|version|zip|phone|count|cnt)$")
_LIMITS = (0, 1, 100)
"""No value crosses these, since it may be a share or a percentage."""
_FINEST = 6
_ROWS_COMPARED = 200


def other_numbers(tables: Tables, keys: Keys, logic: Logic, rng: random.Random) -> Tables:
    for column, values in columns_of(tables).items():
        if column.named_as_measure and is_text(values.type) and _holds_digits(values):
            raise Unchanged(f"{column} holds some as text")
    numeric = {c: v for c, v in columns_of(tables).items() if _is_number(v.type) and c not in keys.columns}
    measures = {c: _sizes(values) for c, values in numeric.items() if _is_measure(c, values)}
    related = set(_related(tables, keys, numeric))
    changing = {c: sizes for c, sizes in measures.items() if len(sizes) > FEW and c not in related}
    names = {column.name.lower() for column in changing}
    names |= {other for one, other in logic.pairs if one in names}
    fixed = {*logic.numbers, *map(Decimal, _LIMITS), *(type_limit(numeric[column].type) for column in changing)}
    for column in numeric.keys() - changing.keys():
        if column in measures or column.name.lower() in names:  # It may hold thresholds for those that change.
            fixed |= _sizes(numeric[column])
    steps = {column: _step(sizes) for column, sizes in changing.items()}
    for step in sorted(set(steps.values())):
        columns = [column for column in changing if steps[column] == step]
        new = _redrawn(sorted(set().union(*(changing[column] for column in columns))), sorted(fixed), step, rng)
        tables = mapped(tables, columns, partial(_like, new=new))
    return tables


def _holds_digits(texts: pa.ChunkedArray) -> bool:
    return bool(pc.any(pc.match_substring_regex(texts, r"\d")).as_py())


def _is_number(kind: pa.DataType) -> bool:
    return bool(pa.types.is_integer(kind) or pa.types.is_floating(kind) or pa.types.is_decimal(kind))


def _is_measure(column: Column, values: pa.ChunkedArray) -> bool:
    """A whole number may as well be a code, a rank or a total of rows, so it needs a measure's name."""
    if column.named_as_id or _NO_MEASURE.search(column.words) or is_time(values):
        return False
    return column.named_as_measure or not pa.types.is_integer(values.type)


def _size(value: float | Decimal) -> Decimal:
    return Decimal(str(value)).copy_abs()


def _sizes(values: pa.ChunkedArray) -> set[Decimal]:
    return {size for size in map(_size, distinct(values).to_pylist()) if size.is_finite() and size < 10**18}


def _like(value: float | Decimal, new: Mapping[Decimal, Decimal]) -> float | Decimal:
    if _size(value) not in new:
        return value
    return type(value)(-new[_size(value)] if value < 0 else new[_size(value)])


def _step(sizes: set[Decimal]) -> Decimal:
    """The largest power of ten that divides them all: whole dollars in cents stay whole dollars."""
    exponent = min(int(size.normalize().as_tuple().exponent) for size in sizes if size)
    return Decimal(10) ** max(exponent, -_FINEST)


def _redrawn(sizes: list[Decimal], fixed: list[Decimal], step: Decimal, rng: random.Random) -> dict[Decimal, Decimal]:
    """Between each two fixed numbers, as many multiples of `step` as there were values, and near them."""
    new: dict[Decimal, Decimal] = {}
    free = sorted(set(sizes) - set(fixed))
    for place, group in groupby(free, key=lambda size: bisect_left(fixed, size)):
        old = list(group)
        low = int(fixed[place - 1] / step) + 1
        high = int((min(fixed[place], 2 * old[-1]) / step).to_integral_value("ROUND_CEILING")) - 1
        if high - low + 1 < len(old):
            continue
        drawn = sorted(round(float(size / step) * rng.uniform(0.8, 1.3)) for size in old)
        for number, size in enumerate(old):
            low = min(max(drawn[number], low), high - (len(old) - 1 - number))
            new[size], low = low * step, low + 1
    return new


def _related(tables: Tables, keys: Keys, numeric: Mapping[Column, pa.ChunkedArray]) -> Iterator[Column]:
    """The columns of which one follows from others, as a total does from a price and a quantity, or from its lines."""
    own = {
        name: {c: v.cast(pa.float64(), safe=False).to_pandas() for c, v in numeric.items() if c.table == name}
        for name in tables
    }
    for name in tables:
        beside = dict(own[name])
        for child, parent in keys.links:
            refers, key = (tables[each.table][each.name].to_pandas() for each in (child, parent))
            if child.table == name != parent.table and key.is_unique:
                beside |= {c: refers.map(values.set_axis(key)) for c, values in own[parent.table].items()}
            if parent.table == name != child.table:
                yield from _totals(own[name], key, own[child.table], refers)
        yield from _formulas({column: values.to_numpy(float)[:_ROWS_COMPARED] for column, values in beside.items()})


def _totals(
    parent: Mapping[Column, "pd.Series[float]"],
    key: "pd.Series[float]",
    child: Mapping[Column, "pd.Series[float]"],
    refers: "pd.Series[float]",
) -> Iterator[Column]:
    for one, other in combinations_with_replacement(child, 2) if parent else ():
        terms = child[one] if one == other else child[one] * child[other]
        sums = key.map(terms.groupby(refers).sum()).to_numpy(float)
        for total, values in parent.items():
            if _mostly_equal(values.to_numpy(float), sums):
                yield from (total, one, other)


def _formulas(columns: Mapping[Column, np.ndarray]) -> Iterator[Column]:
    names, matrix = list(columns), np.array(list(columns.values()))
    for one, other in combinations(names, 2):
        a, b = columns[one], columns[other]
        with np.errstate(all="ignore"):
            if _proportional(a, b):
                yield from (one, other)
            for result in np.flatnonzero(_mostly_equal(matrix, a + b) | _mostly_equal(matrix, a * b)):
                if names[result] not in (one, other):
                    yield from (names[result], one, other)


def _proportional(a: np.ndarray, b: np.ndarray) -> bool:
    """Whether one is mostly near a multiple of the other, as a tax or a second reading is. Equal ones stay equal."""
    ratios = (a / b)[np.isfinite(a / b) & (a != 0) & (a != b)]
    return len(ratios) > 2 and bool(np.mean(np.isclose(ratios, np.median(ratios), rtol=0.05)) > 0.5)


def _mostly_equal(values: np.ndarray, computed: np.ndarray) -> np.ndarray:
    """Up to rounding, in over half of the rows that tell. `values` may hold several columns."""
    telling = np.isfinite(values) & np.isfinite(computed) & (values != 0)
    equal = telling & np.isclose(values, computed, rtol=1e-3, atol=0.01)
    return np.asarray(2 * equal.sum(axis=-1) > telling.sum(axis=-1))
