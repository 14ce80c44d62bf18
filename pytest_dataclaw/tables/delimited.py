"""Find the table in a CSV or TSV file as people save it: its delimiter, its header, and what stands above that."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice

from pytest_dataclaw.tables.errors import TableError

_SAMPLE_ROWS = 200
_TITLE_ROWS = 20
_NUMBER = re.compile(r"\s*-?\d+([.,]\d+)?\s*")
_NUMBER_OR_DATE = re.compile(r"\W*\d[\d\W]*|(?i:true|false)")
_UNCLOSED_QUOTE = re.compile(rb'"(?<![^\t\r\n]")[^"\r\n]*+(?:""[^"\r\n]*+)*+[\r\n]')

Rows = list[tuple[int, list[str]]]
"""Each row's first line, and its cells."""


@dataclass(frozen=True)
class Layout:
    delimiter: str
    header: tuple[str, ...]
    line: int
    """The header's line, from 1."""
    padded: bool
    """Whether a space follows every delimiter, and so is no part of the values."""
    exact: bool = False
    """Whether a row that is shorter or longer than the header is an error."""


def find_layout(head: str, delimiters: str) -> Layout:
    """`head` is the start of the file, with LF line ends. Among `delimiters` that fit equally well, the first wins."""
    stated = re.match(r'"?sep=(.)"?\n', head)  # Excel's hint
    best: tuple[tuple[float, int], Layout, str] | None = None
    for delimiter in stated[1] if stated else delimiters:
        rows = list(islice(_records(head, delimiter), 1 if stated else 0, _SAMPLE_ROWS))
        rows = [(line, [_unquoted(cell) for cell in cells]) for line, cells in rows]
        rows = [(line, cells) for line, cells in rows if any(cell.strip() for cell in cells)]
        if not rows:
            continue
        place, doubt = _header_place(rows, delimiter)
        line, header = rows[place]
        share = sum(len(cells) == len(header) for _, cells in rows) / len(rows)
        # Any delimiter that the file lacks reads it as one tidy column, so that reading comes last.
        score = (share if len(header) > 1 else share - 1, len(header))
        if best is None or score > best[0]:
            spaced = [cell.startswith(" ") for _, row in rows for cell in row[1:] if cell]
            padded = all(cell.startswith(" ") for cell in header[1:]) and sum(spaced) > 0.8 * len(spaced)
            best = score, Layout(delimiter, tuple(cell.strip() for cell in header), line, padded), doubt
    if best is None:
        raise TableError("the file is empty. A table needs at least a header")
    if best[2]:
        raise TableError(best[2])
    return best[1]


def plain_layout(head: str) -> Layout:
    """The layout of a file that must have commas, and its header on line 1."""
    header = tuple(_unquoted(cell).strip() for cell in next(_records(head, ","))[1])
    if not any(header):
        raise TableError("line 1 is blank, and must be the header")
    return Layout(",", header, 1, padded=False, exact=True)


def has_line_break_in_quotes(data: bytes) -> bool:
    """Whether some cell of a tab-separated file starts with a quote that its line does not close."""
    return _UNCLOSED_QUOTE.search(data) is not None


def tidy(text: str, layout: Layout) -> Iterator[str]:
    """The header and the rows as strict CSV lines of the header's width. A quoted cell stays quoted."""
    width = len(layout.header)
    for line, cells in _records(text, layout.delimiter):
        if line < layout.line or (len(cells) == 1 and not cells[0].strip()):
            continue
        if layout.exact and len(cells) != width:
            raise TableError(
                f"line {line} has {len(cells)} cells, but the header on line 1 has {width}. "
                "The file must start with its header, and have as many cells in every row"
            )
        if any(_unquoted(cell).strip() for cell in cells[width:]):
            raise TableError(
                f"line {line} has {len(cells)} cells, but the header on line {layout.line} has {width}. "
                f"Put quotes around a value that holds {layout.delimiter!r}"
            )
        if layout.delimiter == "\t":
            _refuse_swallowed_rows(line, cells, width)
        cells = cells[:width] + [""] * (width - len(cells))
        yield layout.delimiter.join(_strict(cell.strip(" ") if layout.padded else cell, line) for cell in cells) + "\n"


def _refuse_swallowed_rows(line: int, cells: list[str], width: int) -> None:
    """Many programs write TSV without quoting, so two stray quotes can look like one cell of several lines."""
    lines = "\t".join(cells).split("\n")
    if len(lines) > 1 and all(text.count("\t") == width - 1 for text in lines if text):
        raise TableError(
            f"line {line} opens a quote that line {line + len(lines) - 1} closes, but each of those lines also reads "
            'as a row. If they are rows, put such values in quotes and double their own quotes, as in "15"" screen"'
        )


def _header_place(rows: Rows, delimiter: str) -> tuple[int, str]:
    """Which row is the header, and the reason to doubt that, if there is one.

    A title is narrower than the table, or fills only its first cell. But so does a header with unnamed columns.
    """
    widths = [len(cells) for _, cells in rows]
    width = max(sorted(set(widths), reverse=True), key=widths.count)
    for place, (line, cells) in enumerate(rows[:_TITLE_ROWS]):
        filled = [bool(cell.strip()) for cell in cells]
        set_apart = place + 1 < len(rows) and rows[place + 1][0] > line + 1
        if width > 1 and ((filled[0] and sum(filled) == 1) or (set_apart and sum(filled) < width - 1)):
            continue
        if place == 0 or line > rows[place - 1][0] + 1:
            return place, _second_header_line(rows[place:])
        title_line, title = rows[0]
        doubt = (
            f"line {title_line} ({title[0][:40]!r}) may be the header, or a title above a header on line {line}. "
            "Name every column in the header, or put a blank line below the title"
        )
        # One column of lists, as in "tags" above "a;b", also looks like a title above a header.
        if delimiter in ";|" and widths[0] == 1 and " " not in title[0]:
            return 0, ""
        if any(_NUMBER.fullmatch(cell) for cell in cells):
            return 0, doubt if widths[0] > 2 else ""
        # Above columns that hold only text, it takes two more signs to tell a title.
        narrow = widths[0] < width and not cells[-1].startswith(" ")
        signs = [narrow, " " in title[0].strip(), width > 2]
        return place, "" if _heads_values(cells, rows[place + 1 :]) or sum(signs) >= 2 else doubt
    return 0, ""


def _second_header_line(rows: Rows) -> str:
    """The reason to doubt a header that has gaps, if the next row has a word for every column and heads values."""
    if len(rows) < 3 or all(cell.strip() for cell in rows[0][1][1:]):
        return ""
    line, cells = rows[1]
    if any(not cell.strip() or _NUMBER_OR_DATE.fullmatch(cell) for cell in cells) or not _heads_values(cells, rows[2:]):
        return ""
    return f"line {line} may be a row, or the second line of the header. Give the table one line of column names"


def _heads_values(header: list[str], rows: Rows) -> bool:
    """Whether some cell of the row is a word above a column that is mostly numbers, dates or truth values."""
    for place, name in enumerate(header):
        values = [cells[place].strip() for _, cells in rows if place < len(cells) and cells[place].strip()]
        typed = sum(_NUMBER_OR_DATE.fullmatch(value) is not None for value in values)
        if name.strip() and not _NUMBER_OR_DATE.fullmatch(name.strip()) and 2 * typed > len(values):
            return True
    return False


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
