"""Which table a file or a folder holds, going by its name. Nothing here imports a table library at load."""

import gzip
import re
import zlib
from dataclasses import dataclass
from pathlib import Path
from typing import Literal
from urllib.parse import unquote

from pytest_dataclaw.tables.errors import TableError

Format = Literal["csv", "tsv", "json", "xlsx", "parquet"]

FORMATS = "CSV, TSV, JSON, JSON Lines, .xlsx or Parquet"
SUFFIXES: dict[str, Format] = {
    ".csv": "csv",
    ".tsv": "tsv",
    ".tab": "tsv",
    ".json": "json",
    ".jsonl": "json",
    ".ndjson": "json",
    ".xlsx": "xlsx",
    ".parquet": "parquet",
    ".pq": "parquet",
}
PARQUET_MARK = b"PAR1\x15"
_GZIP_MARK, _ZSTD_MARK = b"\x1f\x8b", b"\x28\xb5\x2f\xfd"
_COMPRESSED = (".gz", ".gzip", ".zst", ".zstd")
_TABLE_LOGS = {"_delta_log": "Delta Lake", ".hoodie": "Hudi"}


@dataclass(frozen=True)
class Part:
    """One file of a folder that holds a table."""

    path: Path
    partition: dict[str, str | None]
    """The values that its `key=value` folders give to each of its rows."""


def plain_name(path: Path) -> Path:
    """The file's name without the suffix of its compression."""
    return Path(path.stem if path.suffix.lower() in _COMPRESSED else path.name)


def format_of(path: Path) -> Format | None:
    """The format that a file's suffix names."""
    return SUFFIXES.get(plain_name(path).suffix.lower())


def table_in(path: Path) -> str | None:
    """The name of the table that a file or a folder of parts holds, or None if it holds no table.

    `Orders 2024.csv.gz` holds `orders_2024`, and the folder `dw.orders/` holds `dw.orders`.
    """
    if path.is_dir():
        if not any(part_format(file) for file in _data_files(path)):
            return None
        name = Path(path.name).stem if format_of(path) else path.name  # Spark's folders are often called x.parquet.
    elif format_of(path) and not path.name.startswith((".", "~$")):  # Excel's lock files start with ~$.
        name = plain_name(path).stem
    else:
        return None
    return re.sub(r"[^\w.]+", "_", name.lower()).strip("_") or None


def saved_as(file: Path) -> Path:
    """The file itself, unless it is missing and one file or folder beside it holds its table in another form."""
    if file.exists() or not file.parent.is_dir():
        return file
    others = [path for path in file.parent.iterdir() if path.name.split(".")[0] == file.stem and table_in(path)]
    return others[0] if len(others) == 1 else file


def parts_of(folder: Path) -> list[Part]:
    """The files that hold a folder's rows. Raises `TableError` unless all of them plainly belong to one table."""
    kinds = [kind for log, kind in _TABLE_LOGS.items() if (folder / log).exists()]
    if any(folder.glob("metadata/*.metadata.json")):
        kinds.append("Iceberg")
    if kinds:
        raise TableError(f"{folder}: this {kinds[0]} table's files may hold deleted rows. Export it as Parquet")
    parts = [Part(file, _partition(folder, file)) for file in _data_files(folder)]
    if not parts:
        raise TableError(f"{folder}: the folder holds no rows. Give a {FORMATS} file, or a folder of such parts")
    first = parts[0]
    for part in parts:
        if part_format(part.path) is None:
            raise TableError(f"{part.path}: a part of a table must be a {FORMATS} file, with its suffix")
        if part_format(part.path) != part_format(first.path):
            raise TableError(f"{part.path}: its format is not that of {first.path}. A folder holds one table")
        if list(part.partition) != list(first.partition):
            raise TableError(f"{part.path}: its key=value folders have other keys than those of {first.path}")
    return parts


def is_typed(path: Path) -> bool:
    """Whether the file or the folder's parts carry their columns' types, as only Parquet does."""
    return part_format(parts_of(path)[0].path if path.is_dir() else path) == "parquet"


def read_bytes(path: Path) -> bytes:
    try:
        return path.read_bytes()
    except OSError as error:
        raise TableError(f"{path}: {error.strerror}") from None


def unpacked(path: Path) -> bytes:
    """A file's bytes, decompressed if it is a gzip or zstd file."""
    return decompress(read_bytes(path), path)


def codec_of(start: bytes) -> str | None:
    return "gzip" if start.startswith(_GZIP_MARK) else "zstd" if start.startswith(_ZSTD_MARK) else None


def decompress(data: bytes, path: Path) -> bytes:
    """`data` itself, unless it starts as gzip or zstd does. `path` names it in an error."""
    try:
        if data.startswith(_GZIP_MARK):
            return gzip.decompress(data)
        if data.startswith(_ZSTD_MARK):
            import pyarrow as pa

            return bytes(pa.CompressedInputStream(pa.BufferReader(data), "zstd").read())
    except (OSError, EOFError, zlib.error) as error:
        raise TableError(f"{path}: the archive is damaged or cut short ({error}). Copy it again") from None
    return data


def _data_files(folder: Path) -> list[Path]:
    """Like Spark and Hive, this passes over empty files and over names such as `_SUCCESS` and `.part-0.crc`."""
    files = []
    for path in sorted(folder.iterdir()):
        if path.name.startswith((".", "~$")) or (path.name.startswith("_") and "=" not in path.name):
            continue
        if path.is_dir():
            files += _data_files(path)
        elif path.name.lower() not in ("readme", "readme.md", "readme.txt") and not _is_empty(path):
            files.append(path)
    return files


def _is_empty(file: Path) -> bool:
    return file.is_file() and file.stat().st_size == 0


def part_format(file: Path) -> Format | None:
    """Like `format_of`, but it also knows Hive's Parquet parts, which have no suffix, as in `000000_0`."""
    if format_of(file) or not file.is_file():
        return format_of(file)
    with file.open("rb") as stream:
        return "parquet" if stream.read(len(PARQUET_MARK)) == PARQUET_MARK else None


def _partition(folder: Path, file: Path) -> dict[str, str | None]:
    values: dict[str, str | None] = {}
    for name in file.relative_to(folder).parts[:-1]:
        key, equals, value = name.partition("=")
        if not (key and equals):
            raise TableError(f"{file}: {name!r} is not a partition, whose name is key=value. Rename or move it")
        values[unquote(key)] = None if value == "__HIVE_DEFAULT_PARTITION__" else unquote(value)
    return values
