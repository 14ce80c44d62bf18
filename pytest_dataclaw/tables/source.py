"""A table file as a DuckDB query. Nothing here imports pyarrow, which would double the start-up of `dce diff`."""

import codecs
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TypeVar

import duckdb

from pytest_dataclaw.tables.database import Session, first_row, identifier, literal
from pytest_dataclaw.tables.delimited import Layout, find_layout, tidy
from pytest_dataclaw.tables.text import TableError, decode

T = TypeVar("T")

_HEAD_BYTES = 1 << 18
_LONGEST_LINE = 1 << 26
_NOT_TABLES = {
    b"PK\x03\x04": "an Excel workbook or a zip archive",
    b"\xd0\xcf\x11\xe0": "an Excel workbook",
    b"\x1f\x8b": "a gzip archive",
    b"%PDF-": "a PDF document",
    b"\x89PNG": "an image",
}


@dataclass(frozen=True)
class Source:
    """Rows that a query gives as the columns c0, c1..."""

    label: str
    names: tuple[str, ...]
    types: tuple[str | None, ...]
    """DuckDB's names for them. None for a column that holds nothing."""
    query: str
    written: bool = False
    """From a text file, where every value is spelled out and none has a type."""
    semicolons: bool = False


def with_sources(db: Session, paths: Sequence[Path], null_values: Sequence[str], use: Callable[[list[Source]], T]) -> T:
    """`use` the files as they lie, which is fast. If DuckDB finds a flaw on the way, `use` tidied copies instead."""
    with TemporaryDirectory(prefix="dce-tables-") as scratch:
        files = [_File(db, path, Path(scratch, str(index)), null_values) for index, path in enumerate(paths)]
        try:
            return use([file.source(as_it_lies=True) for file in files])
        except duckdb.Error:
            pass
        sources = []
        for file in files:
            try:
                sources.append(file.source(as_it_lies=False))
                first_row(db, f"SELECT count(COLUMNS(*)) FROM ({sources[-1].query})")
            except duckdb.Error as error:
                cause = str(error).splitlines()[0].replace(str(file.copy), file.label)
                raise TableError(f"{file.label}: cannot be read as a table: {cause[:300]}") from None
        return use(sources)


def is_parquet(path: Path) -> bool:
    return path.suffix.lower() in (".parquet", ".pq")


class _File:
    def __init__(self, db: Session, path: Path, copy: Path, null_values: Sequence[str]) -> None:
        self.db, self.path, self.copy, self.label = db, path, copy, str(path)
        self.suffix = path.suffix.lower()
        self.markers = [marker for marker in null_values if marker]
        self.blank_is_null = not null_values
        try:
            if not path.is_file():  # a pipe can be read only once
                self.path = copy.with_suffix(".piped")
                self.path.write_bytes(path.read_bytes())
            with self.path.open("rb") as file:
                self.head = file.read(_HEAD_BYTES)
        except OSError as error:
            raise TableError(f"{path}: {error.strerror}. Give a CSV, TSV, JSON Lines or Parquet file") from None

    def source(self, as_it_lies: bool) -> Source:
        for mark, what in _NOT_TABLES.items():
            if self.head.startswith(mark):
                raise TableError(f"{self.label}: this is {what}. Save the table as CSV, TSV, JSON Lines or Parquet")
        if is_parquet(Path(self.label)) or self.head.startswith(b"PAR1\x15"):
            return self._parquet()
        as_it_lies = as_it_lies and _is_utf8(self.head)
        text = decode(self.head if as_it_lies else self.path.read_bytes())
        if "\0" in text[:4096].partition("\n")[0]:
            raise TableError(f"{self.label}: this is not text. Save the table as CSV, TSV, JSON Lines or Parquet")
        if self.suffix in (".jsonl", ".ndjson", ".json") or re.match(r'\s*\{\s*"[^"\n]*"\s*:', text):
            if not as_it_lies:
                self.copy.write_text(text, encoding="utf-8")
            return self._json(self.path if as_it_lies else self.copy)
        layout = find_layout(text[:_HEAD_BYTES], tabs=self.suffix in (".tsv", ".tab"))
        if layout is None:
            raise TableError(f"{self.label}: the file is empty. A table needs at least a header")
        if as_it_lies and layout.line == 1 and not layout.padded:
            return self._delimited(self.path, layout, carriage_returns=b"\r" in self.head)
        try:
            with self.copy.open("w", encoding="utf-8", newline="") as copy:
                copy.writelines(tidy(decode(self.path.read_bytes()) if as_it_lies else text, layout))
        except TableError as error:
            raise TableError(f"{self.label}: {error}") from None
        return self._delimited(self.copy, layout, carriage_returns=False)

    def _parquet(self) -> Source:
        rows = f"read_parquet({_location(self.path)}, hive_partitioning = false)"
        described = self.db.execute(f"DESCRIBE FROM {rows}").fetchall()
        columns = ", ".join(f"{identifier(row[0])} AS c{index}" for index, row in enumerate(described))
        names, types = (tuple(row[part] for row in described) for part in (0, 1))
        return Source(self.label, names, types, f"SELECT {columns} FROM {rows}")

    def _json(self, path: Path) -> Source:
        rows = f"read_json_objects({_location(path)}, format = 'auto', hive_partitioning = false)"
        shapes = self.db.execute(
            f"SELECT json_type(json), json_keys(json) FROM (SELECT json, row_number() OVER () AS n FROM {rows}) "
            "GROUP BY ALL ORDER BY min(n)"
        ).fetchall()
        keys = list(dict.fromkeys(key for _, found in shapes for key in found))
        if not keys or any(kind != "OBJECT" for kind, _ in shapes):
            raise TableError(f'{self.label}: each line must be a JSON object, such as {{"id": 1}}')
        pointers = [literal("/" + key.replace("~", "~0").replace("/", "~1")) for key in keys]
        cells = [f"json_extract_string(json, {pointer})" for pointer in pointers]
        if self.blank_is_null:
            cells = [f"nullif({cell}, '')" for cell in cells]
        return self._written([key.strip() for key in keys], cells, rows)

    def _delimited(self, path: Path, layout: Layout, carriage_returns: bool) -> Source:
        raw = [f"r{index}" for index in range(len(layout.header))]
        columns = ", ".join(f"{name}: 'VARCHAR'" for name in raw)
        longest = f", max_line_size = {_LONGEST_LINE}" if path == self.copy else ""
        # A lone column's null is written as "", since an empty line is no row.
        filled = " OR ".join(f"{name} <> ''" for name in raw) if len(raw) > 1 else "r0 IS NOT NULL"
        rows = (
            f"read_csv({_location(path)}, columns = {{{columns}}}, delim = {literal(layout.delimiter)}, header = true, "
            "quote = '\"', escape = '\"', auto_detect = false, allow_quoted_nulls = false, compression = 'none', "
            f"hive_partitioning = false{longest}) WHERE {filled}"
        )
        names, cells = [], []
        for index, (name, cell) in enumerate(zip(layout.header, raw, strict=True)):
            if not name and not first_row(self.db, f"SELECT count_if({cell} <> '') FROM {rows}")[0]:
                continue  # what a spreadsheet leaves beside the table
            nulls = [*self.markers, *([""] if self.blank_is_null else [])]
            value = f"replace({cell}, chr(13) || chr(10), chr(10))" if carriage_returns else cell
            names.append(name or f"column{index}")
            cells.append(f"if({cell} IN ({', '.join(map(literal, nulls))}), NULL, {value})" if nulls else value)
        return self._written(names, cells, rows, layout.delimiter == ";")

    def _written(self, names: list[str], cells: list[str], rows: str, semicolons: bool = False) -> Source:
        unique: list[str] = []
        for name in names:
            spellings = (name if count == 0 else f"{name}_{count}" for count in range(len(names) + 1))
            unique.append(next(spelled for spelled in spellings if spelled not in unique))
        columns = ", ".join(f"{cell} AS c{index}" for index, cell in enumerate(cells))
        query = f"SELECT {columns} FROM {rows}"
        return Source(self.label, tuple(unique), ("VARCHAR",) * len(names), query, written=True, semicolons=semicolons)


def _is_utf8(head: bytes) -> bool:
    try:
        codecs.getincrementaldecoder("utf-8")().decode(head)
    except UnicodeDecodeError:
        return False
    return b"\0" not in head


def _location(path: Path) -> str:
    """DuckDB takes a path as a pattern, or as a URL."""
    return literal(re.sub(r"[\[*?]", r"[\g<0>]", str(path.absolute())))
