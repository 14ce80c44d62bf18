"""An expected and an actual table under the same column names, on which a guess at their difference is tested."""

from __future__ import annotations

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import duckdb
import pyarrow as pa
import pyarrow.compute as pc

from pytest_dataclaw.tables.compare import Comparison, Rules, compare
from pytest_dataclaw.tables.errors import TableError
from pytest_dataclaw.tables.names import fold

UNFIT = (pa.ArrowException, duckdb.Error, TableError, ArithmeticError, ValueError, TypeError)
"""What is raised by a guess that does not apply to a column's type or range."""

_SHOWN_CHARACTERS = 60
_SHOWN_NAMES = 6


@dataclass(frozen=True, eq=False)
class Pair:
    expected: pa.Table
    actual: pa.Table
    key: tuple[str, ...]
    tolerance: Mapping[str, float]

    @classmethod
    def lined_up(cls, expected: pa.Table, actual: pa.Table, rules: Rules, places: Mapping[str, int | None]) -> Pair:
        """Of the compared columns that both have. `places` gives each expected column's place in `actual`."""
        ignored = set(map(fold, rules.ignore))
        kept = {name: place for name, place in places.items() if place is not None and fold(name) not in ignored}
        names = {fold(name): name for name in places}
        return cls(
            expected.select(list(kept)),
            actual.select(list(kept.values())).rename_columns(list(kept)),
            tuple(names.get(fold(name), name) for name in rules.key),
            {names.get(fold(name), name): allowed for name, allowed in rules.tolerance.items()},
        )

    @property
    def names(self) -> list[str]:
        return list(self.expected.column_names)

    @property
    def has_key(self) -> bool:
        return bool(self.key) and set(self.key) <= set(self.names)

    @cached_property
    def comparison(self) -> Comparison:
        tolerance = {name: allowed for name, allowed in self.tolerance.items() if name in self.names}
        return compare(self.expected, self.actual, Rules(key=self.key if self.has_key else (), tolerance=tolerance))

    @property
    def equal(self) -> bool:
        """Tables with no column left are not equal, since that would prove nothing."""
        if not self.names or self.expected.num_rows != self.actual.num_rows:
            return False
        return self._identical or self.comparison.equal

    @property
    def _identical(self) -> bool:
        """Most columns are identical once sorted, which is far quicker to see than by a comparison."""
        order = [(pc.field(name), "ascending") for name in self.names]
        try:
            return bool(self.expected.sort_by(order).equals(self.actual.sort_by(order)))
        except pa.ArrowException:  # Lists and maps have no order.
            return False

    def of(self, expected: pa.Table, actual: pa.Table) -> Pair:
        return replace(self, expected=expected, actual=actual)

    def only(self, names: Collection[str]) -> Pair:
        kept = [name for name in self.names if name in names]
        return self.of(self.expected.select(kept), self.actual.select(kept))

    def with_column(self, name: str, expected: pa.ChunkedArray, actual: pa.ChunkedArray) -> Pair:
        """The new column has no tolerance, so that what is said of it holds exactly."""
        place = self.names.index(name)
        return Pair(
            self.expected.set_column(place, name, expected),
            self.actual.set_column(place, name, actual),
            self.key,
            {other: allowed for other, allowed in self.tolerance.items() if other != name},
        )


def shown(value: object) -> str:
    """A cell's value, short and on one line."""
    if value is None:
        return "null"
    text = str(value)
    if isinstance(value, str) or len(text) > _SHOWN_CHARACTERS:
        return repr(text[:_SHOWN_CHARACTERS]) + ("..." if len(text) > _SHOWN_CHARACTERS else "")
    return text.lower() if isinstance(value, bool) else text


def listed(names: Sequence[str]) -> str:
    """Column names, as in "a, b and c"."""
    words = [name if name.isidentifier() and len(name) <= _SHOWN_CHARACTERS else shown(name) for name in names]
    if len(words) > _SHOWN_NAMES:
        words[_SHOWN_NAMES - 1 :] = [f"{len(words) - _SHOWN_NAMES + 1} more"]
    return " and ".join(filter(None, [", ".join(words[:-1]), *words[-1:]]))
