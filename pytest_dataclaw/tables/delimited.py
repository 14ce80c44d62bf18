"""Find the table in a CSV or TSV file as people save it: its delimiter, its header, and what stands above that."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice

from pytest_dataclaw.tables.text import TableError

_SAMPLE_ROWS = 200
_TITLE_ROWS = 20
_NUMBER = re.compile(r"\s*-?\d+([.,]\d+)?\s*")


@dataclass(frozen=True)
class Layout:
    delimiter: str
    header: tuple[str, ...]
    line: int
    """The header's line, from 1."""
    padded: bool
    """Whether a space follows every delimiter, and so is no part of the values."""


def find_layout(head: str, tabs: bool) -> Layout | None:
    """`head` is the start of the file, with LF line ends. None if it is blank."""
    stated = re.match(r'"?sep=(.)"?\n', head)  # Excel's hint
    best: tuple[tuple[float, int], Layout] | None = None
    for delimiter in stated[1] if stated else "\t,;|" if tabs else ",;\t|":
        rows = list(islice(_records(head, delimiter), 1 if stated else 0, _SAMPLE_ROWS))
        rows = [(line, [_unquoted(cell) for cell in cells]) for line, cells in rows]
        rows = [(line, cells) for line, cells in rows if any(cell.strip() for cell in cells)]
        if not rows:
            continue
        line, header = rows[_header_place(rows, delimiter)]
        share = sum(len(cells) == len(header) for _, cells in rows) / len(rows)
        # Any delimiter that the file lacks reads it as one tidy column, so that reading comes last.
        score = (share if len(header) > 1 else share - 1, len(header))
        if best is None or score > best[0]:
            spaced = [cell.startswith(" ") for _, row in rows for cell in row[1:] if cell]
            padded = all(cell.startswith(" ") for cell in header[1:]) and sum(spaced) > 0.8 * len(spaced)
            best = score, Layout(delimiter, tuple(cell.strip() for cell in header), line, padded)
    return best[1] if best else None


def tidy(text: str, layout: Layout) -> Iterator[str]:
    """The header and the rows as strict CSV lines of the header's width. A quoted cell stays quoted."""
    width = len(layout.header)
    for line, cells in _records(text, layout.delimiter):
        if line < layout.line or (len(cells) == 1 and not cells[0].strip()):
            continue
        if any(_unquoted(cell).strip() for cell in cells[width:]):
            raise TableError(
                f"line {line} has {len(cells)} cells, but the header on line {layout.line} has {width}. "
                f"Put quotes around a value that holds {layout.delimiter!r}"
            )
        cells = cells[:width] + [""] * (width - len(cells))
        yield layout.delimiter.join(_strict(cell.strip(" ") if layout.padded else cell, line) for cell in cells) + "\n"


def _header_place(rows: list[tuple[int, list[str]]], delimiter: str) -> int:
    """A title is narrower than the table, or fills only its first cell. When in doubt, the first row is the header."""
    widths = [len(cells) for _, cells in rows]
    width = max(sorted(set(widths), reverse=True), key=widths.count)
    for place, (line, cells) in enumerate(rows[:_TITLE_ROWS]):
        filled = [bool(cell.strip()) for cell in cells]
        set_apart = place + 1 < len(rows) and rows[place + 1][0] > line + 1
        if width > 1 and ((filled[0] and sum(filled) == 1) or (set_apart and sum(filled) < width - 1)):
            continue
        if place == 0 or line > rows[place - 1][0] + 1:
            return place
        # One column of lists, as in "tags" above "a;b", also looks like a title above a header.
        one_column = delimiter in ";|" and widths[0] == 1 and " " not in rows[0][1][0]
        return 0 if one_column or any(_NUMBER.fullmatch(cell) for cell in cells) else place
    return 0


def _records(text: str, delimiter: str) -> Iterator[tuple[int, list[str]]]:
    """Each record's first line, and its cells with their quotes on: the csv module cannot tell `""` from nothing."""
    mark = re.escape(delimiter)
    cell = re.compile(rf' *"[^"]*+(?:""[^"]*+)*+" *(?=[{mark}\n]|\Z)|[^{mark}\n]*')
    start, line = 0, 1
    while start < len(text):
        end = text.find("\n", start)
        end = len(text) if end < 0 else end
        if text.find('"', start, end) < 0:
            cells = text[start:end].split(delimiter)
        else:
            cells, end = [], start - 1
            while not cells or text[end : end + 1] == delimiter:
                found = cell.match(text, end + 1)
                assert found is not None
                cells.append(found[0])
                end = found.end()
        yield line, cells
        line += text.count("\n", start, end) + 1
        start = end + 1


def _is_quoted(cell: str) -> bool:
    return len(cell) > 1 and cell[0] == cell[-1] == '"' and '"' not in cell[1:-1].replace('""', "")


def _unquoted(cell: str) -> str:
    bare = cell.strip(" ")
    return cell[: len(cell) - len(cell.lstrip(" "))] + bare[1:-1].replace('""', '"') if _is_quoted(bare) else cell


def _strict(cell: str, line: int) -> str:
    if '"' not in cell:
        return cell
    if _is_quoted(cell.strip(" ")):
        return cell.strip(" ")
    if cell.startswith('"') and cell.count('"') % 2:
        raise TableError(f"line {line}: the quote before {cell[1:40]!r} is never closed. Close it, or double it")
    return '"' + cell.replace('"', '""') + '"'
