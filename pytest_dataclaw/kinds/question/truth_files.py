"""Read a question's ground truth, from its oracle or from its file."""

import re
from dataclasses import replace
from typing import Any

from pytest_dataclaw.errors import TaskError
from pytest_dataclaw.kinds.question.amounts import read_amount
from pytest_dataclaw.kinds.question.generated import expected
from pytest_dataclaw.kinds.question.readings import IDENTIFIER, NULLS, Grid, csv_rows, number_columns, readings, tidy
from pytest_dataclaw.kinds.question.task import QuestionTask
from pytest_dataclaw.kinds.question.truth import Truth
from pytest_dataclaw.kinds.saved_tables import csv_text, names_its_columns
from pytest_dataclaw.suites.dab.checkout import COLUMN_NAME, require

_LABEL = re.compile(r"(?:[a-z]+_)*(?:(?:host ?)?names?|title|id|count|total|value|answer|result|average|percentage)")
_SEP_LINE = re.compile(r"sep=.\s*$")
_DECIMAL_COMMA = re.compile(r"-?\d+(?:[.\s]\d{3})*,\d+")


def read_truth(task: QuestionTask, seed: int) -> Truth:
    file, header = task.truth_file, task.header
    if file.suffix == ".py":
        value = expected(file, task.dataset, seed)
        rows, header = rows_of(value), bool(header)
        if not any(map(any, rows)) or len(set(map(len, rows))) > 1:
            raise TaskError(f"{file}: expected(data) must return a value, a tuple, or a list of either, and not empty")
    else:
        require(file)
        rows = _text_rows(csv_text(file, task.encoding))
        if names_its_columns(file):
            header = True
    if len(rows) <= bool(header):
        raise TaskError(f"{file}: it is empty{' but for its header' if rows else ''}: write the answer in it")
    return _truth(rows, header, task.ordered, COLUMN_NAME if task.dab else IDENTIFIER)


def parse_truth(text: str, ordered: bool = False, header: bool | None = None) -> Truth:
    return _truth(_text_rows(text), header, ordered, IDENTIFIER)


def accepts_with_labels(truth: Truth, answer: str) -> bool:
    """Whether the answer is right but for capitals in its keys, or a first row that would be a truth's header."""
    answer = answer.lower()
    grids = [grid for grid in readings(answer, ()) if len(grid) > 1 and len(set(map(len, grid))) == 1]
    # Above a single column, any word would be a header, the "not" of "not 35" included.
    headed = [grid for grid in grids if _has_header(grid, _LABEL) and (grid[0][1:] or _LABEL.fullmatch(grid[0][0]))]
    headers = {tuple(map(tidy, grid[0])) for grid in headed}
    return any(replace(truth, header=header).fault(answer) is None for header in (truth.header, *headers))


def _truth(rows: Grid, header: bool | None, ordered: bool, column_name: re.Pattern[str]) -> Truth:
    inferred = header is None and len(rows) > 1
    if header or (inferred and _has_header(rows, column_name)):
        return Truth(rows[1:], tuple(map(tidy, rows[0])), ordered, inferred)
    return Truth(rows, (), ordered, inferred)


def _has_header(rows: Grid, column_name: re.Pattern[str]) -> bool:
    """The rule for a task that does not say: its first row is text above a column of numbers, or column names."""
    grid = [list(map(tidy, row)) for row in rows]
    if any(map(read_amount, grid[0])):
        return False
    above_numbers = [grid[0][place] for place in number_columns(grid[1:])]
    if any(cell not in NULLS and not cell[0].isdigit() for cell in above_numbers):
        return True
    # The first of `web1`, `web2` and `web3` is no more a name than the others are.
    first, *others = [[re.sub(r"\d+", "0", cell) for cell in row] for row in grid]
    repeated = any(name == cell for row in others for name, cell in zip(first, row, strict=True))
    return not repeated and all(column_name.fullmatch(cell.strip()) for cell in rows[0])


def _text_rows(text: str) -> Grid:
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
    return rows


def rows_of(value: Any) -> Grid:
    """The rows of what an oracle returns, or of what a solution passes to `answer`."""
    return [_cells(row) for row in value] if isinstance(value, list) else [_cells(value)]


def _cells(value: Any) -> list[str]:
    if isinstance(value, dict | list | tuple):
        return [cell for item in (value.values() if isinstance(value, dict) else value) for cell in _cells(item)]
    return ["" if value is None else str(value)]
