"""The ways in which a text can be a value, a list or a table. Each uses the whole text: prose is never searched."""

import ast
import csv
import json
import re
import unicodedata
import warnings
from collections.abc import Iterator, Sequence
from typing import Any

from pytest_dataclaw.kinds.question.amounts import read_amount

Grid = list[list[str]]
Header = tuple[str, ...]
"""The tidy names of the truth's columns. It is empty if the truth has none."""

NULLS = frozenset(("", "null", "none", "nan", "n/a"))
_FENCE = re.compile(r"```[\w-]*\n(.*?)\n?```", re.DOTALL)
_BULLET = re.compile(r"^(?:[-*•]|\d+[.)])\s+")
_RULE = re.compile(r"(?=.*\|)(?=.*-)[|: -]+")
_SEPARATORS = (r",(?!\d{3}(?:\D|$))|(?<!\d),", r", ", r"\t", r"\|", r";", r": ", r" [-–—] ")
_MOMENT = re.compile(r"\d{4}-\d\d-\d\d[ t]\d\d:[\d:.+-]+(?:z| utc)?")
_MARKS = str.maketrans("‘’“”−", "''\"\"-")
IDENTIFIER = re.compile(r"[a-z_][a-z0-9_]*")


def tidy(cell: str) -> str:
    """Remove what does not change a value: case, spacing, emphasis, quotes around it and a full stop after it."""
    cell = cell.encode(errors="replace").decode()  # JSON can spell half a character.
    text = " ".join(unicodedata.normalize("NFKC", cell).translate(_MARKS).casefold().split()).removesuffix(".")
    while len(text) > 1 and text[0] == text[-1] and text[0] in "\"'`*":
        text = text[1:-1].strip()
    text = text.removesuffix(".")
    return text.upper() if _MOMENT.fullmatch(text) else text  # A time zone is read only in capitals.


def number_columns(grid: Grid) -> set[int]:
    """The places of a tidy grid's columns that hold numbers, and nothing else but nulls."""
    filled = (set(column) - NULLS for column in zip(*grid, strict=False))
    return {place for place, column in enumerate(filled) if column and None not in map(read_amount, column)}


def csv_rows(lines: Sequence[str], delimiter: str = ",") -> Grid:
    try:
        return [row for row in csv.reader(lines, delimiter=delimiter, skipinitialspace=True) if "".join(row).strip()]
    except csv.Error:
        return []


def readings(text: str, header: Header) -> Iterator[Grid]:
    """Each grid that the text can be. One that starts with the truth's header is also given without it."""
    for grid in _of_text(text, header):
        yield grid
        if len(grid) > 1 and _is_header(grid[0], header):
            yield _in_order(grid[0], grid[1:], header)


def _of_text(text: str, header: Header) -> Iterator[Grid]:
    text = text.strip().removeprefix("\ufeff")
    if fenced := _FENCE.fullmatch(text):
        text = fenced[1].strip()
    lines = [line.strip() for line in text.splitlines() if line.strip()]
    yield from _of_lines(lines, header)
    for literal in (text, f"[{','.join(lines)}]" if text.startswith(("{", "[", "(")) and len(lines) > 1 else ""):
        try:
            yield from _of_json(_literal(literal), header)
        except (ValueError, SyntaxError, TypeError, RecursionError, MemoryError):
            continue


def _of_json(value: Any, header: Header) -> Iterator[Grid]:
    """An object's keys can always be a column of the answer. They can be left out only if they are labels."""
    if isinstance(value, str):
        yield from _of_lines([line for line in value.splitlines() if line.strip()], header)
    elif isinstance(value, dict):
        yield [_cells(value, header)]
        yield [[str(key), *_cells(item, header)] for key, item in value.items()]
        if not all(_is_label(key, header) for key in value):
            return
        if len(value) == 1:
            yield from _of_json(next(iter(value.values())), header)
        elif all(isinstance(item, list) for item in value.values()) and len(set(map(len, value.values()))) == 1:
            yield [_cells(dict(zip(value, row, strict=True)), header) for row in zip(*value.values(), strict=True)]
    elif isinstance(value, list | tuple | set):
        items = list(value)
        if all(isinstance(item, dict) and item.keys() == items[0].keys() for item in items):
            items = [{key: item[key] for key in items[0]} for item in items]
        yield [_cells(item, header) for item in items]
        if all(isinstance(item, str) for item in items):
            yield from _of_lines(items, header)
    else:
        yield [_cells(value, header)]


def _cells(value: Any, header: Header) -> list[str]:
    """A JSON value as one row."""
    if isinstance(value, dict):
        keys = list(value)
        if _is_header(keys, header):
            keys.sort(key=lambda key: header.index(tidy(str(key))))
        value = [value[key] if _is_label(key, header) else [key, value[key]] for key in keys]
    if isinstance(value, list | tuple):
        return [cell for item in value for cell in _cells(item, header)]
    return ["" if value is None else str(value)]


def _is_label(key: object, header: Header) -> bool:
    return bool(IDENTIFIER.fullmatch(str(key))) or tidy(str(key)) in header


def _is_header(names: Sequence[object], header: Header) -> bool:
    return len(names) == len(header) and sorted(tidy(str(name)) for name in names) == sorted(header)


def _in_order(names: list[str], rows: Grid, header: Header) -> Grid:
    """Where the answer names its columns as the truth does, the names decide which is which, not the places."""
    if not _is_header(names, header) or any(len(row) != len(names) for row in rows):
        return rows
    places = sorted(range(len(names)), key=lambda place: header.index(tidy(names[place])))
    return [[row[place] for place in places] for row in rows]


def _literal(text: str) -> Any:
    try:
        return json.loads(text, parse_float=str, parse_int=str)
    except ValueError:
        if not text.startswith(("[", "(", "{")):
            raise
    with warnings.catch_warnings(action="ignore"):
        return ast.literal_eval(text)


def _of_lines(lines: list[str], header: Header) -> Iterator[Grid]:
    if len(lines) > 2 and _RULE.fullmatch(lines[1]):
        names, _, *rows = [line.strip("|").split("|") for line in lines]
        yield _in_order(names, rows, header)
    unmarked = [_BULLET.sub("", line) for line in lines]
    for form in [lines, unmarked] if all(map(_BULLET.match, lines)) else [lines]:
        yield [[line] for line in form]
        yield csv_rows(form)
        for separator in _SEPARATORS:
            yield [re.split(separator, line) for line in form]
        # A name with commas of its own, then a number.
        yield [re.split(r",\s*(?=[^,]*$)", line) for line in form]
