"""The ways in which a text can be a value, a list or a table. Each uses the whole text: prose is never searched."""

import ast
import csv
import json
import re
import unicodedata
import warnings
from collections.abc import Iterator, Sequence
from decimal import Decimal
from typing import Any

Grid = list[list[str]]

_NULLS = frozenset(("", "null", "none", "nan", "n/a"))
_FENCE = re.compile(r"```[\w-]*\n(.*?)\n?```", re.DOTALL)
_BULLET = re.compile(r"^(?:[-*•]|\d+[.)])\s+")
_RULE = re.compile(r"(?=.*\|)(?=.*-)[|: -]+")
_SEPARATORS = (r",(?!\d{3}(?:\D|$))|(?<!\d),", r", ", r"\t", r"\|", r";", r": ", r" [-–—] ")
_NUMBER = re.compile(r"([+-]?)((?:0|[1-9]\d{0,2}(?:,\d{3})+|[1-9]\d*)(?:\.\d+)?|\.\d+)(e[+-]?\d{1,2})? ?%?")
_CURRENCY = re.compile(r"^([+-]?)[$€£¥]")
_MOMENT = re.compile(r"\d{4}-\d\d-\d\d[ t]\d\d:[\d:.+-]+(?:z| utc)?")
_DECADE = re.compile(r"[12]\d\d0s")
_MARKS = str.maketrans("‘’“”−", "''\"\"-")
_COLUMN_NAME = re.compile(
    r"(?:[a-z]+[_ ])*(?:name|title|id|count|total|value|answer|result|average|avg|mean|rating|score|category|state"
    r"|symbol|year|month|date|version|code|type|amount|percent|percentage|(?:host|user|file)names?)"
)


def tidy(cell: str) -> str:
    """Without what does not change a value: case, spacing, emphasis, quotes around it and a full stop after it."""
    cell = cell.encode(errors="replace").decode()  # JSON can spell half a character.
    text = " ".join(unicodedata.normalize("NFKC", cell).translate(_MARKS).casefold().split()).removesuffix(".")
    while len(text) > 1 and text[0] == text[-1] and text[0] in "\"'`*":
        text = text[1:-1].strip()
    text = text.removesuffix(".")
    return text.upper() if _MOMENT.fullmatch(text) else text  # A time zone is read only in capitals.


def number(cell: str) -> Decimal | None:
    """Of a tidy cell. One with a leading zero is a code."""
    if _DECADE.fullmatch(cell):
        return Decimal(cell[:-1])
    parts = _NUMBER.fullmatch(_CURRENCY.sub(r"\1", cell)) if len(cell) < 100 else None
    return Decimal(parts[1] + parts[2].replace(",", "") + (parts[3] or "")) if parts else None


def has_header(grid: Grid) -> bool:
    """Whether a tidy grid's first row names its columns. In doubt it is data, or a wrong first item would be free."""
    if len(grid) < 2 or any(number(cell) is not None for cell in grid[0]):
        return False
    numeric = number_columns(grid[1:])
    above = [cell for place, cell in enumerate(grid[0]) if place in numeric]
    if len(grid[0]) > 1 and any(cell not in _NULLS and not cell[0].isdigit() for cell in above):
        return True
    if not numeric and any(cell.count(" ") > 1 for cell in grid[0]):  # A title, such as The Da Vinci Code.
        return False
    named = [all(map(_COLUMN_NAME.fullmatch, row)) for row in grid]
    return named[0] and not any(named[1:])


def number_columns(grid: Grid) -> set[int]:
    """The places of a tidy grid's columns that hold numbers, and nothing else but nulls."""
    filled = (set(column) - _NULLS for column in zip(*grid, strict=False))
    return {place for place, column in enumerate(filled) if column and None not in map(number, column)}


def csv_rows(lines: Sequence[str], delimiter: str = ",") -> Grid:
    try:
        return [row for row in csv.reader(lines, delimiter=delimiter, skipinitialspace=True) if "".join(row).strip()]
    except csv.Error:
        return []


def readings(text: str) -> Iterator[Grid]:
    text = text.strip().removeprefix("\ufeff")
    if fenced := _FENCE.fullmatch(text):
        text = fenced[1].strip()
    lines = [line.strip() for line in text.splitlines() if line.strip()]
    yield from _of_lines(lines)
    for literal in (text, f"[{','.join(lines)}]" if text.startswith(("{", "[", "(")) and len(lines) > 1 else ""):
        try:
            yield from of_value(_literal(literal))
        except (ValueError, SyntaxError, TypeError, RecursionError, MemoryError):
            continue


def of_value(value: Any) -> Iterator[Grid]:
    """Of JSON. An object's keys are taken for the names of columns, or else for a column."""
    if isinstance(value, str):
        yield from _of_lines([line for line in value.splitlines() if line.strip()])
    elif isinstance(value, dict):
        yield [cells(value)]
        yield [[str(key), *cells(item)] for key, item in value.items()]
        if len(value) == 1:
            yield from of_value(*value.values())
        elif all(isinstance(item, list) for item in value.values()) and len(set(map(len, value.values()))) == 1:
            yield [cells(row) for row in zip(*value.values(), strict=True)]
    elif isinstance(value, list | tuple | set):
        yield [cells(item) for item in value]
        if all(isinstance(item, str) for item in value):
            yield from _of_lines(list(value))
    else:
        yield [cells(value)]


def cells(value: Any) -> list[str]:
    if isinstance(value, dict | list | tuple):
        return [cell for item in (value.values() if isinstance(value, dict) else value) for cell in cells(item)]
    return ["" if value is None else str(value)]


def _literal(text: str) -> Any:
    try:
        return json.loads(text, parse_float=str, parse_int=str)
    except ValueError:
        if not text.startswith(("[", "(", "{")):
            raise
    with warnings.catch_warnings(action="ignore"):
        return ast.literal_eval(text)


def _of_lines(lines: list[str]) -> Iterator[Grid]:
    if len(lines) > 2 and _RULE.fullmatch(lines[1]):
        yield [line.strip("|").split("|") for line in lines[2:]]
    unmarked = [_BULLET.sub("", line) for line in lines]
    for form in [lines, unmarked] if all(map(_BULLET.match, lines)) else [lines]:
        yield [[line] for line in form]
        yield csv_rows(form)
        for separator in _SEPARATORS:
            yield [re.split(separator, line) for line in form]
        # A name with commas of its own, then a number.
        yield [re.split(r",\s*(?=[^,]*$)", line) for line in form]
