"""The table that a job's file or folder of parts holds, and the file for a table."""

import csv
import io
import json
from collections.abc import Mapping
from pathlib import Path, PurePosixPath
from tempfile import TemporaryDirectory

import duckdb
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from pytest_dataclaw.engines.base import MAX_RESULT_BYTES, MAX_TABLE_ROWS
from pytest_dataclaw.engines.sql.failures import VALUE_ERRORS
from pytest_dataclaw.engines.sql.script import fill
from pytest_dataclaw.kinds.pipeline.path_keys import PathKeys, under
from pytest_dataclaw.sandbox import Files
from pytest_dataclaw.tables.errors import TableError
from pytest_dataclaw.tables.formats import PARQUET_MARK, codec_of, format_of, plain_name
from pytest_dataclaw.tables.read import read_table
from pytest_dataclaw.tables.types import infer_types

_BZIP2_MARK = b"BZh91AY"
_PLAIN_VALUES = (
    r"-?(0|[1-9]\d*)(\.\d+)?([eE][+-]?\d{1,3})?",
    r"\d{4}-\d\d-\d\d([T ]\d\d:\d\d:\d\d(\.\d+)?Z?)?",
    r"(?i)true|false",
)


def read_path(files: Files, keys: PathKeys, params: Mapping[str, str]) -> pa.Table | None:
    """None if there is no such file or folder. Raises `TableError` if it is no table in the stated form."""
    path = fill(keys.path or "", params)
    if not (found := under(files, [path])):
        return None
    with TemporaryDirectory(prefix="dce-parts-") as scratch:
        try:
            return _read(found, path, keys, Path(scratch))
        except TableError as error:
            raise TableError(str(error).replace(scratch, str(PurePosixPath(path).parent))) from None
        except (*VALUE_ERRORS, duckdb.Error, OSError) as error:  # The job chose these bytes, so the fault is its own.
            raise TableError(f"{path}: {str(error)[:300]}") from None


def written(table: pa.Table, keys: PathKeys, params: Mapping[str, str]) -> Files:
    """One file if the path has a suffix, and else a folder of one part."""
    path, form = fill(keys.path or "", params), keys.stated_format or "csv"
    name, file = path if PurePosixPath(path).suffix else f"{path}/part-00000.{form}", io.BytesIO()
    if keys.columns and list(keys.columns) != table.column_names:
        raise TableError(f"{path}: its columns are {', '.join(keys.columns)}, not {', '.join(table.column_names)}")
    if form == "xlsx" or plain_name(Path(name)).name != Path(name).name:
        raise TableError(f"{path}: rows are not written to workbooks or archives: put the file in init/workspace")
    if form == "parquet":
        pq.write_table(table, file, coerce_timestamps="us")
    elif form == "orc":
        from pyarrow import orc

        orc.write_table(table, file)
    elif form == "json":
        file.writelines(f"{json.dumps(row, ensure_ascii=False, default=str)}\n".encode() for row in table.to_pylist())
    else:
        text, delimiter = io.StringIO(), _delimiter(keys)
        rows = [[_cell(value) for value in row.values()] for row in table.to_pylist()]
        rows = rows if keys.columns else [table.column_names, *rows]
        if len(keys.columns) == 1:  # Lines of a log, say, which nobody quotes.
            text.writelines(f"{line}\n" for (line,) in rows)
        else:
            csv.writer(text, delimiter=delimiter, lineterminator="\n").writerows(rows)
        file.write(text.getvalue().encode())
    return {name: file.getvalue()}


def _read(files: Files, path: str, keys: PathKeys, scratch: Path) -> pa.Table:
    """The parts are saved as the one reader expects them: with a suffix, a header and no compression."""
    room, typed = MAX_RESULT_BYTES, False
    for name, packed in sorted(files.items()):
        part = PurePosixPath(name).relative_to(path)
        if any(step[0] == "." or (step[0] == "_" and "=" not in step) for step in part.parts):
            continue
        data = _unpacked(packed, room)
        if (room := room - len(data)) < 0:
            raise TableError(f"{path}: it holds more than {MAX_RESULT_BYTES >> 20} MB")
        if not data.strip():
            continue
        form = _format(name, data, keys)
        if typed := form in ("parquet", "orc"):
            form, data = "parquet", _as_parquet(name, data, form)
        elif form != "json" and (keys.columns or keys.delimiter):
            data = _with_header(data, keys)
        file, suffix = scratch / PurePosixPath(path).name / part, ".jsonl" if form == "json" else f".{form}"
        while file.suffix != suffix or file.exists():
            file = file.with_name(file.name + suffix)
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_bytes(data)
    if not (saved := next(scratch.iterdir(), None)):
        return pa.table({column: pa.nulls(0) for column in keys.columns})
    table = read_table(saved)
    return table if typed else _with_plain_types(table)


def _unpacked(data: bytes, most: int) -> bytes:
    """A little more than `most` bytes at most."""
    codec = "bz2" if data.startswith(_BZIP2_MARK) else codec_of(data)
    return bytes(pa.CompressedInputStream(pa.BufferReader(data), codec).read(most + 1)) if codec else data


def _format(name: str, data: bytes, keys: PathKeys) -> str:
    if data.startswith(PARQUET_MARK):
        found = "parquet"
    elif data.startswith(b"ORC") and data[-4:-1] == b"ORC":
        found = "orc"
    elif not keys.columns and data.lstrip(b"\xef\xbb\xbf[ \r\n").startswith(b"{"):
        found = "json"
    elif keys.stated_format in ("csv", "tsv", "xlsx"):
        found = keys.stated_format
    else:
        found = "tsv" if format_of(Path(name)) == "tsv" else "csv"
    if keys.stated_format not in (None, found):
        raise TableError(f"{name}: it must be {keys.stated_format}, and is {found}")
    return found


def _as_parquet(name: str, data: bytes, form: str) -> bytes:
    from pyarrow import orc

    source = (orc.ORCFile if form == "orc" else pq.ParquetFile)(pa.BufferReader(data))
    if (source.nrows if form == "orc" else source.metadata.num_rows) > MAX_TABLE_ROWS:
        raise TableError(f"{name}: it has more than {MAX_TABLE_ROWS:,} rows")
    if form == "parquet":
        return data
    pq.write_table(source.read(), file := io.BytesIO())
    return file.getvalue()


def _with_header(data: bytes, keys: PathKeys) -> bytes:
    """The reader takes its delimiter from a first line `sep=`."""
    delimiter = _delimiter(keys)
    lines = [f"sep={delimiter}", *([delimiter.join(keys.columns)] if keys.columns else [])]
    return "".join(f"{line}\n" for line in lines).encode() + data.removeprefix(b"\xef\xbb\xbf")


def _delimiter(keys: PathKeys) -> str:
    if len(keys.columns) == 1:
        return "\x1f"  # No text has it, so a whole line is the value.
    return keys.delimiter or ("\t" if keys.stated_format == "tsv" else ",")


def _with_plain_types(table: pa.Table) -> pa.Table:
    """Programs spell one number or time in several ways. Text such as `10%` or `007` stays text."""
    for index, name in enumerate(table.column_names):
        column = table.column(index)
        if any(pc.all(pc.match_substring_regex(column, f"^(?:{plain})$")).as_py() for plain in _PLAIN_VALUES):
            column = infer_types(table.select([index])).column(0)
        table = table.set_column(index, name, column)
    return table


def _cell(value: object) -> str:
    if isinstance(value, bool | list | dict):
        return json.dumps(value, ensure_ascii=False, default=str)
    return "" if value is None else str(value)
