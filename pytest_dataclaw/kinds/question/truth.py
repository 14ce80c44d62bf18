"""A question's ground truth, and the strict verdict: whether an answer is that and nothing else."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property

import pyarrow as pa

from pytest_dataclaw.kinds.question.amounts import Amount, TrueAmount, read_amount
from pytest_dataclaw.kinds.question.readings import Grid, Header, number_columns, readings, tidy
from pytest_dataclaw.tables.compare import compare
from pytest_dataclaw.tables.types import TableError, conform, infer_types

_Amounts = dict[tuple[tuple[str, ...] | None, int], list[TrueAmount]]
_Row = tuple[tuple[str, ...], list[Amount | None]]
"""A row's texts and its numbers. Order counts only within each."""


@dataclass(frozen=True)
class Truth:
    rows: Grid
    """The rows as they were written, without the header. All have the same number of cells."""
    header: Header = ()
    ordered: bool = False
    header_inferred: bool = False
    """Whether the first row could be either a header or data, and the task does not say which."""

    def fault(self, answer: str) -> str | None:
        """Why the answer is not this truth, or None if it is."""
        wanted = self._wanted
        width, grids = len(wanted[0]), map(self._canonical, self._grids(answer))
        alike = list({repr(grid): grid for grid in grids if grid and len(grid[0]) == width}.values())
        if wanted in alike:
            return None
        if not alike:
            return (
                f"Expected {len(wanted):,} row(s) of {len(self.rows[0])} value(s). The answer cannot be read as such."
            )
        # The table comparison knows the spellings of dates and booleans, and explains the nearest reading.
        known = {tuple(row) for row in wanted}
        alike.sort(key=lambda grid: (-sum(tuple(row) in known for row in grid), len(grid) != len(wanted)))
        tried = [alike[0], *(grid for grid in alike[1:] if self._has_spellings and len(grid) == len(wanted))]
        comparisons = [compare(self._expected, self._typed(grid)) for grid in tried]
        return None if any(comparison.equal for comparison in comparisons) else comparisons[0].explain()

    @cached_property
    def _tidy(self) -> Grid:
        return [list(map(tidy, row)) for row in self.rows]

    @cached_property
    def _wanted(self) -> Grid:
        return self._canonical(self._tidy)

    @cached_property
    def _expected(self) -> pa.Table:
        """The truth with its dates and booleans typed. Numbers stay text, since they are rounded already."""
        text = _table(self._wanted)
        typed = zip(text.columns, infer_types(text).columns, strict=True)
        columns = [b if pa.types.is_temporal(b.type) or pa.types.is_boolean(b.type) else a for a, b in typed]
        return pa.table(columns, names=text.column_names)

    def _typed(self, grid: Grid) -> pa.Table:
        """An answer's dates and booleans, in any spelling that has one meaning. Other text stays as it is."""
        table = _table(grid)
        for place, field in enumerate(self._expected.schema):
            kind = pa.timestamp("us") if pa.types.is_date(field.type) else field.type  # A date would drop the time.
            with suppress(TableError):
                column = conform(table.select([place]), pa.schema([field.with_type(kind)])).column(0)
                table = table.set_column(place, field.name, column)
        return table

    @cached_property
    def _has_spellings(self) -> bool:
        return not all(map(pa.types.is_string, self._expected.schema.types))

    @cached_property
    def _amounts(self) -> _Amounts:
        """The truth's numbers in ascending order, by their row's texts (None for all rows) and their place."""
        placed = [(texts, *each) for texts, row in self._split(self._tidy) for each in enumerate(row)]
        fractional = {place for _, place, amount in placed if amount and not amount.written_whole}
        found: _Amounts = defaultdict(list)
        for texts, place, amount in placed:
            if amount:
                true = TrueAmount(amount, exact=place not in fractional)
                found[texts, place].append(true)
                found[None, place].append(true)
        return {key: sorted(amounts, key=lambda true: true.amount) for key, amounts in found.items()}

    def _as_true(self, given: Amount, texts: tuple[str, ...], place: int) -> Amount:
        """The nearest true number that accepts this one, rounded. If none does, the number itself."""
        amounts = self._amounts.get((texts, place)) or self._amounts.get((None, place), [])
        at = bisect_left(amounts, given, key=lambda true: true.amount)
        near = sorted(amounts[max(0, at - 1) : at + 1], key=lambda true: abs(true.amount.value - given.value))
        return next((true.rounded for true in near if true.accepts(given)), given)

    def _grids(self, answer: str) -> Iterator[Grid]:
        """Each reading of the answer, and a lone row as a column or the reverse."""
        one_row, one_column = len(self.rows) == 1, len(self.rows[0]) == 1
        for reading in readings(answer, self.header):
            grid = [list(map(tidy, row)) for row in reading]
            if len(set(map(len, grid))) == 1:
                yield grid
            if one_row:
                yield [[cell for row in grid for cell in row]]
            if one_column and len(grid) == 1:
                yield [[cell] for cell in grid[0]]

    def _split(self, grid: Grid) -> Iterator[_Row]:
        numeric = number_columns(grid)
        for position, row in enumerate(grid, 1):
            texts, numbers = [f"#{position}"] if self.ordered else [], []
            for column, cell in enumerate(row):
                if (amount := read_amount(cell)) or column in numeric:  # A null keeps its place among the numbers.
                    numbers.append(amount)
                else:
                    texts.append(cell)
            yield tuple(texts), numbers

    def _canonical(self, grid: Grid) -> Grid:
        """The grid in a form that is the same for every right answer: sorted, with texts first and numbers rounded."""
        return sorted(
            [*texts, *(str(self._as_true(given, texts, place)) if given else "" for place, given in enumerate(numbers))]
            for texts, numbers in self._split(grid)
        )


def _table(grid: Grid) -> pa.Table:
    columns = zip(*grid, strict=True)
    return pa.table({f"value{place}": pa.array(column, pa.string()) for place, column in enumerate(columns, 1)})
