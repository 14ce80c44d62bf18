"""A question's ground truth, and the strict verdict: whether an answer is that and nothing else."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from decimal import ROUND_HALF_DOWN, ROUND_HALF_UP, Context, Decimal
from functools import cached_property

import pyarrow as pa

from pytest_dataclaw.errors import TaskError
from pytest_dataclaw.kinds.question.dataset import require
from pytest_dataclaw.kinds.question.generated import expected
from pytest_dataclaw.kinds.question.readings import (
    Grid,
    cells,
    csv_rows,
    has_header,
    number,
    number_columns,
    readings,
    tidy,
)
from pytest_dataclaw.kinds.question.task import TRUTH, QuestionTask
from pytest_dataclaw.tables.compare import compare
from pytest_dataclaw.tables.text import read_text
from pytest_dataclaw.tables.types import infer_types

_SEP_LINE = re.compile(r"sep=.\s*$")
_DECIMAL_COMMA = re.compile(r"-?\d+(?:[.\s]\d{3})*,\d+")
_EXACT = Context(prec=250)


@dataclass(frozen=True)
class Truth:
    rows: Grid
    """As written, with the same number of cells in each."""
    header: tuple[str, ...] = ()
    ordered: bool = False

    def fault(self, answer: str) -> str | None:
        """Why the answer is not this truth, or None if it is."""
        wanted = self._canonical(self._tidy)
        width, grids = len(wanted[0]), map(self._canonical, self._grids(answer))
        alike = list({repr(grid): grid for grid in grids if grid and len(grid[0]) == width}.values())
        if wanted in alike:
            return None
        if not alike:
            return (
                f"Expected {len(wanted):,} row(s) of {len(self.rows[0])} value(s). The answer cannot be read as such."
            )
        # Spellings of dates and truth values are the comparison's to know.
        known = {tuple(row) for row in wanted}
        alike.sort(key=lambda grid: (-sum(tuple(row) in known for row in grid), len(grid) != len(wanted)))
        tried = [alike[0], *(grid for grid in alike[1:] if self._has_spellings and len(grid) == len(wanted))]
        comparisons = [compare(self._expected, _table(grid)) for grid in tried]
        return None if any(comparison.equal for comparison in comparisons) else comparisons[0].explain()

    @cached_property
    def _tidy(self) -> Grid:
        return [list(map(tidy, row)) for row in self.rows]

    @cached_property
    def _expected(self) -> pa.Table:
        """Numbers stay text: they are rounded already, and the comparison's allowance could be more than a cent."""
        text = _table(self._canonical(self._tidy))
        typed = zip(text.columns, infer_types(text).columns, strict=True)
        columns = [b if pa.types.is_temporal(b.type) or pa.types.is_boolean(b.type) else a for a, b in typed]
        return pa.table(columns, names=text.column_names)

    @cached_property
    def _has_spellings(self) -> bool:
        return not all(map(pa.types.is_string, self._expected.schema.types))

    @cached_property
    def _numbers(self) -> dict[Decimal, str]:
        return {value: _rounded(value) for row in self._tidy for value in map(number, row) if value is not None}

    @cached_property
    def _ties(self) -> dict[str, str]:
        """2.675 may be rounded either way: floating point decides it, not the agent."""
        roundings = {_rounded(value, ROUND_HALF_DOWN): cents for value, cents in self._numbers.items()}
        taken = set(self._numbers.values())
        return {down: up for down, up in roundings.items() if down not in taken}

    @cached_property
    def _halves(self) -> dict[Decimal, str]:
        """3.5449 is 3.545 at three decimals, which must not be rounded up a second time."""
        thousandths = {v.quantize(Decimal("0.001"), ROUND_HALF_UP, _EXACT): cents for v, cents in self._numbers.items()}
        taken = set(self._numbers.values())
        return {half: cents for half, cents in thousandths.items() if _rounded(half) not in taken}

    def _cents(self, value: Decimal) -> str:
        cents = self._halves.get(value) or _rounded(value)
        return self._ties.get(cents, cents)

    def _grids(self, answer: str) -> Iterator[Grid]:
        """Each reading, also without a header, and a lone row as a column or the reverse."""
        one_row, one_column = len(self.rows) == 1, len(self.rows[0]) == 1
        for reading in readings(answer):
            grid = [list(map(tidy, row)) for row in reading]
            headed = len(grid) > 1 and (tuple(grid[0]) == self.header or has_header(grid))
            for body in [grid, grid[1:]] if headed else [grid]:
                if len(set(map(len, body))) == 1:
                    yield body
                if one_row:
                    yield [[cell for row in body for cell in row]]
                if one_column and len(body) == 1:
                    yield [[cell] for cell in body[0]]

    def _canonical(self, grid: Grid) -> Grid:
        """Numbers at two decimals, and after the text of their row: only within each does the order count."""
        rows, numeric = [], number_columns(grid)
        for place, row in enumerate(grid, 1):
            texts, numbers = [], []
            for column, cell in enumerate(row):
                if (value := number(cell)) is not None:
                    numbers.append(self._cents(value))
                elif column in numeric:  # A null keeps its place among the numbers.
                    numbers.append("")
                else:
                    texts.append(cell)
            rows.append([*[f"#{place}"] * self.ordered, *texts, *numbers])
        return sorted(rows)


def read_truth(task: QuestionTask, seed: int) -> Truth:
    if (file := task.answers / "oracle.py").is_file():
        value = expected(file, task.dataset, seed)
        rows = [cells(row) for row in value] if isinstance(value, list) else [cells(value)]
        if not any(map(any, rows)) or len(set(map(len, rows))) > 1:
            raise TaskError(f"{file}: expected(data) must return a value, a tuple, or a list of either, and not empty")
        return Truth(rows, ordered=task.ordered)
    require(file := task.answers / TRUTH)
    if (truth := parse_truth(read_text(file), task.ordered)) is None:
        raise TaskError(f"{file}: it is empty: write the answer in it")
    return truth


def parse_truth(text: str, ordered: bool = False) -> Truth | None:
    lines = [line for line in text.splitlines(keepends=True) if line.strip() and not _SEP_LINE.match(line)]
    delimiter = next((mark for mark in "\t;" if all(mark in line for line in lines)), ",")
    rows = csv_rows(lines, delimiter)
    if delimiter == ";":  # A spreadsheet writes these where the comma is the decimal mark.
        rows = [
            [re.sub(r"[.\s]", "", c).replace(",", ".") if _DECIMAL_COMMA.fullmatch(c) else c for c in r] for r in rows
        ]
    while rows and not any(row[-1].strip() for row in rows):
        rows = [row[:-1] for row in rows]
    if len(set(map(len, rows))) > 1:  # A list, with commas in some of its items.
        rows = [[line.strip()] for line in lines]
    if not rows:
        return None
    if has_header([list(map(tidy, row)) for row in rows]):
        return Truth(rows[1:], tuple(map(tidy, rows[0])), ordered)
    return Truth(rows, (), ordered)


def _rounded(value: Decimal, rounding: str = ROUND_HALF_UP) -> str:
    cents = value.quantize(Decimal("1e-9"), context=_EXACT).quantize(Decimal("0.01"), rounding, _EXACT)
    return f"{cents:f}".removesuffix(".00") if cents else "0"


def _table(grid: Grid) -> pa.Table:
    columns = zip(*grid, strict=True)
    return pa.table({f"value{place}": pa.array(column, pa.string()) for place, column in enumerate(columns, 1)})
