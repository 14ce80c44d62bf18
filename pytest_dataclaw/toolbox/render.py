"""Show a tool's reply: as a bounded table for reading, or whole as CSV or JSON."""

from __future__ import annotations

import csv
import io
import itertools
import json
import math
from collections.abc import Iterator
from decimal import Decimal
from typing import TYPE_CHECKING, Any

from rich.cells import cell_len

from pytest_dataclaw.toolbox.tool import Reply

if TYPE_CHECKING:
    import pyarrow as pa

SHOWN_ROWS = 60
SHOWN_CELL = 240
SHOWN_TEXT = 20_000
_NOT_PYTHON = (OverflowError, ValueError, TypeError, KeyError)


def bounded(reply: Reply) -> str:
    parts = [clip(reply.text.rstrip(), SHOWN_TEXT)] if reply.text.strip() else []
    if reply.rows is not None:
        parts.append(_table(reply.rows))
    return "\n".join(parts)


def clip(text: str, most: int) -> str:
    if len(text) <= most:
        return text
    return f"{text[: most // 2]}\n[... {len(text) - most:,} characters left out ...]\n{text[-most // 2 :]}"


def as_csv(rows: pa.Table) -> str:
    out = io.StringIO()
    writer = csv.writer(out, lineterminator="\n")
    writer.writerow(rows.column_names)
    writer.writerows(["" if value is None else _text(value) for value in row] for row in _rows(rows))
    return out.getvalue()


def as_json(rows: pa.Table) -> str:
    names = _distinct(rows.column_names)
    records = [dict(zip(names, map(_plain, row), strict=True)) for row in _rows(rows)]
    return json.dumps(records, ensure_ascii=False) + "\n"


def has_long_cell(rows: pa.Table) -> bool:
    """Whether the bounded table would cut a value."""
    return any(len(_text(value)) > SHOWN_CELL for row in _rows(rows) for value in row)


def _distinct(names: list[str]) -> list[str]:
    """PostgreSQL names every sum `sum`, and an object holds a key once. Repeats become `sum_1`, `sum_2`."""
    given: list[str] = []
    for name in names:
        spare = (new for n in itertools.count(1) if (new := f"{name}_{n}") not in names and new not in given)
        given.append(next(spare) if name in given else name)
    return given


def _rows(table: pa.Table) -> Iterator[tuple[Any, ...]]:
    return zip(*map(_values, table.columns), strict=True)


def _values(column: pa.ChunkedArray) -> list[Any]:
    try:
        return list(column.to_pylist(maps_as_pydicts="lossy"))
    except _NOT_PYTHON:
        return list(map(_awkward, column))


def _awkward(value: pa.Scalar) -> Any:
    """A value that Python cannot hold as it is: a struct whose fields have no names, or a date in the year 99999."""
    import pyarrow as pa

    try:
        return value.as_py(maps_as_pydicts="lossy")
    except _NOT_PYTHON:
        if isinstance(value, pa.StructScalar):
            return [_awkward(value[index]) for index in range(value.type.num_fields)]
        if isinstance(value, pa.ListScalar):
            return list(map(_awkward, value.values))
        return pa.repeat(value, 1).to_string().strip("[] \n")


def _plain(value: Any) -> Any:
    """The value in what JSON has."""
    match value:
        case dict():
            return {_text(key): _plain(item) for key, item in value.items()}
        case list():
            return list(map(_plain, value))
        case Decimal() if value == int(value):
            return int(value)
        case Decimal() if Decimal(repr(float(value))) == value:
            return float(value)
        case float() if math.isfinite(value):
            return value
        case None | int() | str():
            return value
    return _text(value)


def _text(value: Any) -> str:
    if hasattr(value, "nanoseconds") and isinstance(value, tuple):  # Arrow's interval.
        months, days, nanoseconds = value
        whole = [f"{count} {unit}" for count, unit in ((months, "months"), (days, "days")) if count]
        return " ".join([*whole, f"{nanoseconds / 1e9:.15g} seconds"])
    if isinstance(value, list | dict | bool):
        return json.dumps(_plain(value), ensure_ascii=False)
    return value.hex() if isinstance(value, bytes) else format(value, "f") if isinstance(value, Decimal) else str(value)


def _cell(value: Any) -> str:
    if value is None:
        return "NULL"
    text = _text(value)
    if text in ("", "NULL") or text != text.strip() or not text.isprintable():  # These would be misread in a table.
        text = repr(text[: SHOWN_CELL + 1])
    return text if len(text) <= SHOWN_CELL else text[: SHOWN_CELL - 3] + "..."


def _table(table: pa.Table) -> str:
    grid = [[_cell(name) for name in table.column_names]]
    grid += [[_cell(value) for value in row] for row in _rows(table.slice(0, SHOWN_ROWS))]
    widths = [min(40, max(map(cell_len, column))) for column in zip(*grid, strict=True)]
    lines = [
        " | ".join(cell + " " * (width - cell_len(cell)) for cell, width in zip(row, widths, strict=True)).rstrip()
        for row in grid
    ]
    while len(lines) > 2 and sum(map(len, lines)) > SHOWN_TEXT:
        lines.pop()
    shown, total = len(lines) - 1, table.num_rows
    lines.insert(1, "-+-".join("-" * width for width in widths))
    count = f"{total:,} row{'' if total == 1 else 's'}"
    footer = f"({count})" if shown >= total else f"({shown} of {count}; claw's --csv or --json gives all)"
    return clip("\n".join([*lines, footer]), 2 * SHOWN_TEXT)
