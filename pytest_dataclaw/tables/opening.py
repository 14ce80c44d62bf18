"""Open table files and folders as queries. Nothing here imports pyarrow, which would double `dce diff`'s start-up."""

import re
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TypeVar

import duckdb

from pytest_dataclaw.tables import formats
from pytest_dataclaw.tables.database import Session, first_row, identifier, literal
from pytest_dataclaw.tables.delimited import Layout, find_layout, has_line_break_in_quotes, plain_layout, tidy
from pytest_dataclaw.tables.errors import TableError
from pytest_dataclaw.tables.names import align
from pytest_dataclaw.tables.source import FileOptions, Source
from pytest_dataclaw.tables.workbook import sheet_as_csv
from pytest_dataclaw.text import decode, encoding_of

T = TypeVar("T")

_HEAD_BYTES = 1 << 18
_LONGEST_LINE = 1 << 26
_ZIP_MARK = b"PK\x03\x04"
_FENCED = re.compile(rb"```\w*\r?\n(.*\n)```\s*", re.S)
_NOT_TABLES = {
    b"\xd0\xcf\x11\xe0": "an old or a password-protected Excel workbook",
    b"BZh91AY": "a bzip2 archive",
    b"\xfd7zXZ": "an xz archive",
    b"Obj\x01": "an Avro file",
    b"%PDF-": "a PDF document",
    b"\x89PNG": "an image",
}
_LONG_FRACTION = r"\d[\d.]{16}"


def with_sources(db: Session, tables: Sequence[tuple[Path, FileOptions]], use: Callable[[list[Source]], T]) -> T:
    """Call `use` with a source for each file or folder.

    DuckDB first reads the files directly, which is fast. If it meets a flaw, such as a short row, `use` is called
    again with copies that were tidied in Python.
    """
    with TemporaryDirectory(prefix="dce-tables-") as scratch:
        opened = [
            (_Folder if path.is_dir() else _File)(db, path, Path(scratch, str(index)), options)
            for index, (path, options) in enumerate(tables)
        ]
        try:
            return use([table.source(tidied=False) for table in opened])
        except duckdb.Error:
            pass
        return use([table.checked_source() for table in opened])


class _File:
    def __init__(self, db: Session, path: Path, copy: Path, options: FileOptions) -> None:
        self.db, self.label, self.copy, self.options = db, str(path), copy, options
        self.path = path
        """The file that DuckDB reads: the original, or a copy that is not compressed and is in UTF-8."""
        self.format = formats.format_of(path)
        self.head, self.needs_tidying = "", False
        saved = formats.read_bytes(path)
        data = saved if options.plain_csv else formats.decompress(saved, path)
        try:
            data = self._prepared(data)
        except TableError as error:
            raise TableError(f"{path}: {error}") from None
        if data is not saved or not path.is_file():  # A pipe can be read only once.
            self.path = copy.with_suffix(".plain")
            self.path.write_bytes(data)

    def source(self, tidied: bool) -> Source:
        try:
            if self.format == "parquet":
                return self._parquet()
            return self._json() if self.format == "json" else self._delimited(tidied or self.needs_tidying)
        except TableError as error:
            raise TableError(f"{self.label}: {error}") from None

    def checked_source(self) -> Source:
        """The tidied source, after all of its rows were read once."""
        try:
            source = self.source(tidied=True)
            first_row(self.db, f"SELECT count(COLUMNS(*)) FROM ({source.query})")
        except duckdb.Error as error:
            cause = re.sub(rf"{re.escape(str(self.copy))}(\.plain)?", "the file", str(error).splitlines()[0])
            raise TableError(f"{self.label}: cannot be read as a table: {cause[:300]}") from None
        return source

    def _prepared(self, data: bytes) -> bytes:
        """Settle the format, and give Parquet as it is and all else as UTF-8 text."""
        if self.options.plain_csv:
            self.format, encoding = "csv", "utf-8"
        elif self.format == "parquet" or data.startswith(formats.PARQUET_MARK):
            self.format = "parquet"
            return data
        elif self.format == "xlsx" and data.startswith(_ZIP_MARK):
            data, encoding = sheet_as_csv(data).encode(), "utf-8"
        else:
            for mark, what in {_ZIP_MARK: "an Excel workbook by another suffix, or a zip file", **_NOT_TABLES}.items():
                if data.startswith(mark):
                    raise TableError(f"this is {what}. Save the table as {formats.FORMATS}")
            encoding = self.options.encoding or encoding_of(data)
        if encoding not in ("ascii", "utf-8") or self.options.encoding or data.startswith(b"\xef\xbb\xbf"):
            data = self._decoded(data, encoding).encode()
        if not self.options.plain_csv and (fenced := _FENCED.fullmatch(data)):
            data = fenced[1]
        self.head = decode(data[:_HEAD_BYTES], "utf-8", keep_newlines=True)
        if "\0" in self.head[:4096].partition("\n")[0]:
            raise TableError(f"this is not text. Save the table as {formats.FORMATS}")
        if not self.options.plain_csv and re.match(r'\s*(\[\s*)?\{\s*"[^"\n]*"\s*:', self.head):
            self.format = "json"
        self.needs_tidying = "\t" in self.head and self.format != "json" and has_line_break_in_quotes(data)
        return data

    def _decoded(self, data: bytes, encoding: str) -> str:
        try:
            return decode(data, encoding, errors="strict")
        except UnicodeDecodeError as error:
            line = decode(data[: error.start], encoding).count("\n") + 1
            cure = "Write the file in UTF-8" if self.options.plain_csv else "Name its encoding with `encoding`"
            raise TableError(f"line {line} is not valid {encoding}. {cure}") from None

    def _parquet(self) -> Source:
        rows = f"read_parquet({_location(self.path)}, hive_partitioning = false)"
        described = self.db.execute(f"DESCRIBE FROM {rows}").fetchall()
        columns = ", ".join(f"{identifier(row[0])} AS c{index}" for index, row in enumerate(described))
        names, types = (tuple(row[part] for row in described) for part in (0, 1))
        return Source(self.label, names, types, f"SELECT {columns} FROM {rows}")

    def _json(self) -> Source:
        rows = (
            f"read_json_objects({_location(self.path)}, format = 'auto', compression = 'uncompressed', "
            "hive_partitioning = false)"
        )
        shapes = self.db.execute(
            f"SELECT json_type(json), json_keys(json), bool_or(regexp_matches(json, '{_LONG_FRACTION}')), count(*) "
            f"FROM (SELECT json, row_number() OVER () AS n FROM {rows}) GROUP BY ALL ORDER BY min(n)"
        ).fetchall()
        keys = list(dict.fromkeys(key for shape in shapes for key in shape[1]))
        if not shapes:
            raise TableError("the file holds no rows, so its columns are unknown. Save it as a CSV file with a header")
        if not keys or any(shape[0] != "OBJECT" for shape in shapes):
            raise TableError('each row must be a JSON object, such as {"id": 1}, on its own line or in one array')
        pointers = [literal("/" + key.replace("~", "~0").replace("/", "~1")) for key in keys]
        if len(shapes) == shapes[0][3] == 1 and formats.plain_name(Path(self.label)).suffix.lower() == ".json":
            self._refuse_wrapped_rows(rows, keys, pointers)
        cells = [f"json_extract_string(json, {pointer})" for pointer in pointers]
        if any(shape[2] for shape in shapes):
            rows = f"(SELECT {_numbers_quoted('json')} AS json FROM {rows})"
            cells = [_numbers_unquoted(cell) for cell in cells]
        return self._written([key.strip() for key in keys], cells, rows)

    def _refuse_wrapped_rows(self, rows: str, keys: list[str], pointers: list[str]) -> None:
        """A .json file of one object is more likely an API's reply, or pandas' columns, than a table of one row."""
        [kinds] = first_row(self.db, f"SELECT json_type(json, [{', '.join(pointers)}]) FROM {rows}")
        nested = [key for key, kind in zip(keys, kinds, strict=True) if kind in ("ARRAY", "OBJECT")]
        if nested and not self.head.lstrip().startswith("["):
            raise TableError(
                f"the file is one JSON object, which may be one row or may hold the rows under {nested[0]!r}. "
                "Save the rows as an array of objects"
            )

    def _delimited(self, tidied: bool) -> Source:
        head = self.head.replace("\r\n", "\n").replace("\r", "\n")
        if not head.strip():
            raise TableError("the file is empty. A table needs at least a header")
        delimiters = "," if self.format == "xlsx" else "\t,;|" if self.format == "tsv" else ",;\t|"
        layout = plain_layout(head) if self.options.plain_csv else find_layout(head, delimiters)
        if not tidied and layout.line == 1 and not layout.padded:
            return self._csv(self.path, layout, carriage_returns="\r" in self.head)
        with self.copy.open("w", encoding="utf-8", newline="") as copy:
            copy.writelines(tidy(self._decoded(self.path.read_bytes(), "utf-8"), layout))
        return self._csv(self.copy, layout, carriage_returns=False)

    def _csv(self, path: Path, layout: Layout, carriage_returns: bool) -> Source:
        raw = [f"r{index}" for index in range(len(layout.header))]
        columns = ", ".join(f"{name}: 'VARCHAR'" for name in raw)
        longest = f", max_line_size = {_LONGEST_LINE}" if path == self.copy else ""
        # A lone column's null is written as "", since an empty line is no row.
        filled = " OR ".join(f"{name} <> ''" for name in raw) if len(raw) > 1 else "r0 IS NOT NULL"
        lines = (
            f"read_csv({_location(path)}, columns = {{{columns}}}, delim = {literal(layout.delimiter)}, header = true, "
            "quote = '\"', escape = '\"', auto_detect = false, allow_quoted_nulls = false, compression = 'none', "
            f"hive_partitioning = false{longest})"
        )
        rows = f"{lines} WHERE {filled}"
        nulls = ", ".join(map(literal, self.options.null_values))
        names, cells = [], []
        for index, (name, cell) in enumerate(zip(layout.header, raw, strict=True)):
            if not name and not first_row(self.db, f"SELECT count_if({cell} <> '') FROM {rows}")[0]:
                continue  # Spreadsheets leave empty columns beside the table.
            value = f"replace({cell}, chr(13) || chr(10), chr(10))" if carriage_returns else cell
            names.append(name or f"column{index}")
            cells.append(f"if({cell} IN ({nulls}), NULL, {value})" if nulls else value)
        source = replace(self._written(names, cells, rows), delimiter=layout.delimiter)
        if len(raw) == 1:
            return source
        return replace(source, empty_rows=f"SELECT count(*) FROM {lines} WHERE ({filled}) IS NOT true")

    def _written(self, names: list[str], cells: list[str], rows: str) -> Source:
        unique: dict[str, None] = {}
        for name in names:
            spellings = (name if count == 0 else f"{name}_{count}" for count in range(len(names) + 1))
            unique[next(spelled for spelled in spellings if spelled not in unique)] = None
        columns = ", ".join(f"{cell} AS c{index}" for index, cell in enumerate(cells))
        query = f"SELECT {columns} FROM {rows}"
        return Source(self.label, tuple(unique), ("VARCHAR",) * len(names), query, written=True)


class _Folder:
    """The parts of one table, as Spark and Hive write them."""

    def __init__(self, db: Session, path: Path, scratch: Path, options: FileOptions) -> None:
        self.db, self.label, self.parts = db, str(path), formats.parts_of(path)
        scratch.mkdir()
        self.files = [_File(db, part.path, scratch / str(index), options) for index, part in enumerate(self.parts)]

    def source(self, tidied: bool) -> Source:
        return self._joined([file.source(tidied) for file in self.files])

    def checked_source(self) -> Source:
        return self._joined([file.checked_source() for file in self.files])

    def _joined(self, sources: list[Source]) -> Source:
        first = sources[0]
        # A JSON row leaves out its nulls, so a whole part may lack a column.
        sparse = self.files[0].format == "json"
        names = list(dict.fromkeys(name for source in (sources if sparse else [first]) for name in source.names))
        keys = [key for key in self.parts[0].partition if align([key], names) == [None]]
        types = dict(zip(first.names, first.types, strict=True))
        selects = []
        for part, source in zip(self.parts, sources, strict=True):
            if not sparse and dict(zip(source.names, source.types, strict=True)) != types:
                raise other_columns(part.path, _described(source), self.parts[0].path, _described(first))
            cells = [f"c{source.names.index(name)}" if name in source.names else "NULL::VARCHAR" for name in names]
            values = [part.partition[key] for key in keys]
            cells += ["NULL::VARCHAR" if value is None else literal(value) for value in values]
            selects.append(f"SELECT {', '.join(f'{c} AS c{n}' for n, c in enumerate(cells))} FROM ({source.query})")
        return replace(
            first,
            label=self.label,
            names=(*names, *keys),
            types=tuple(types.get(name, "VARCHAR") for name in (*names, *keys)),
            query=" UNION ALL ".join(selects),
        )


def other_columns(part: Path, columns: Sequence[str], first: Path, its_columns: Sequence[str]) -> TableError:
    return TableError(
        f"{part}: its columns ({', '.join(columns)[:200]}) are not those of {first} ({', '.join(its_columns)[:200]}). "
        "Each part of a table needs the same columns, and a CSV part needs a header"
    )


def _described(source: Source) -> list[str]:
    return [name if source.written else f"{name} {kind}" for name, kind in zip(source.names, source.types, strict=True)]


def _numbers_quoted(json: str) -> str:
    """JSON with each number in a marked string, since DuckDB would round a long one to a 64-bit float."""
    tokens = r'("(?:[^"\\]|\\.)*")|(-?\d[\d.eE+-]*)'
    # Valid JSON holds no control characters. A string comes out with an empty pair of them, which is then dropped.
    marked = rf"replace(regexp_replace({json}, '{tokens}', e'\\1\x01\\2\x02', 'g'), e'\x01\x02', '')"
    return rf"""replace(replace({marked}, e'\x01', '"' || chr(64976)), e'\x02', chr(64976) || '"')"""


def _numbers_unquoted(cell: str) -> str:
    return rf"""regexp_replace({cell}, '"?\x{{fdd0}}([\d.eE+-]+)\x{{fdd0}}"?', '\1', 'g')"""


def _location(path: Path) -> str:
    """DuckDB takes a path as a pattern, or as a URL."""
    return literal(re.sub(r"[\[*?]", r"[\g<0>]", str(path.absolute())))
