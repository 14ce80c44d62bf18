"""How large a task's tables may be. Whatever is larger is refused before it is held in memory, where that can be."""

from collections.abc import Sequence
from pathlib import Path

import pyarrow as pa

from pytest_dataclaw.tables.errors import TableError
from pytest_dataclaw.tables.formats import codec_of

MAX_ROWS = 5_000_000
MAX_COLUMNS = 4_096
MAX_TABLES = 2_000
MAX_DEPTH = 45
"""Parquet takes two levels for each list, and its reader stops at 100."""
MAX_FILE_BYTES = 1 << 30

_BLOCK = 1 << 24


def depth(kind: pa.DataType) -> int:
    return max((1 + depth(kind.field(index).type) for index in range(kind.num_fields)), default=0)


def require_size(label: object, rows: int = 0, columns: int = 0, unpacked_bytes: int = 0) -> None:
    if rows > MAX_ROWS:
        raise TableError(f"{label}: it has more than {MAX_ROWS:,} rows, which is a table's limit. Use a sample")
    if columns > MAX_COLUMNS:
        raise TableError(f"{label}: it has {columns:,} columns, and a table may have {MAX_COLUMNS:,}. Split it")
    if unpacked_bytes > MAX_FILE_BYTES:
        raise TableError(f"{label}: it holds more than {MAX_FILE_BYTES >> 20:,} MB, a table's limit. Use a sample")


def require_shape(label: object, schema: pa.Schema, rows: int) -> None:
    require_size(label, rows, len(schema))
    if deep := [field.name for field in schema if depth(field.type) > MAX_DEPTH]:
        raise TableError(f"{label}: the column {deep[0]} is nested more than {MAX_DEPTH} deep. Flatten it")


def require_file_size(label: object, files: Sequence[Path]) -> None:
    """An archive is unpacked block by block, and only as far as the limit."""
    total = 0
    for file in filter(Path.is_file, files):
        try:
            with file.open("rb") as start:
                codec = codec_of(start.read(4))
            if codec is None:
                total += file.stat().st_size
                continue
            with file.open("rb") as packed, pa.input_stream(packed, compression=codec) as stream:
                while total <= MAX_FILE_BYTES and (block := stream.read(_BLOCK)):
                    total += len(block)
        except OSError:  # The reader says what is wrong with the file.
            continue
    require_size(label, unpacked_bytes=total)
