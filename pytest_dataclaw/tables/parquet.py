"""Read Parquet files and folders into Arrow, as Spark and Hive write them too."""

import re
from collections.abc import Sequence
from contextlib import suppress
from datetime import date
from pathlib import Path

import pyarrow as pa
import pyarrow.compute as pc

from pytest_dataclaw.tables import formats, limits
from pytest_dataclaw.tables.errors import TableError
from pytest_dataclaw.tables.names import align
from pytest_dataclaw.tables.opening import other_columns

_GREGORIAN_START = date(1582, 10, 15)


def read_parquet(whole_path: Path, parts: Sequence[formats.Part]) -> pa.Table:
    tables, rows = [], 0
    for part in parts:
        tables.append(_read(part.path, whole_path, rows))
        rows += len(tables[-1])
    if len(tables) == 1 and not parts[0].partition:
        return tables[0]
    columns = [[f"{field.name} {field.type}" for field in table.schema] for table in tables]
    for part, own in zip(parts, columns, strict=True):
        if sorted(own) != sorted(columns[0]):
            raise other_columns(part.path, own, parts[0].path, columns[0])
    whole = pa.concat_tables(tables, promote_options="default")
    for key in parts[0].partition:
        if align([key], whole.column_names) == [None]:
            values = _typed([part.partition[key] for part in parts])
            repeated = [pa.repeat(value, len(table)) for value, table in zip(values, tables, strict=True)]
            whole = whole.append_column(key, pa.chunked_array(repeated))
    return whole


def _read(path: Path, whole_path: Path, rows_before: int) -> pa.Table:
    from pyarrow.parquet import ParquetFile

    try:
        # In nanoseconds, which is Arrow's default for INT96, the year 9999 would wrap round to 1816.
        with ParquetFile(pa.BufferReader(formats.unpacked(path)), coerce_int96_timestamp_unit="us") as file:
            limits.require_shape(whole_path, file.schema_arrow, rows_before + file.metadata.num_rows)
            table, notes = file.read(), file.metadata.metadata or {}
    except (pa.ArrowException, OSError) as error:
        raise TableError(f"{path}: cannot be read as Parquet: {error}") from None
    if notes.get(b"org.apache.spark.version", b"").startswith(b"2.") or b"org.apache.spark.legacyDateTime" in notes:
        _refuse_julian_dates(path, table)
    return table


def _refuse_julian_dates(path: Path, table: pa.Table) -> None:
    """Spark 2, and later versions in their LEGACY mode, count days before October 1582 in the Julian calendar."""
    for name, column in zip(table.column_names, table.columns, strict=True):
        if pa.types.is_date(column.type) or pa.types.is_timestamp(column.type):
            moments = column.cast(pa.timestamp("s"), safe=False)
            if pc.any(pc.less(moments, pa.scalar(_GREGORIAN_START).cast(moments.type))).as_py():
                raise TableError(
                    f"{path}: column {name!r} has dates before {_GREGORIAN_START} in Spark's legacy calendar, which "
                    "would be read some days off. Write the file with Spark 3 or later, in the CORRECTED rebase mode"
                )


def _typed(values: list[str | None]) -> pa.Array:
    """A partition's values as whole numbers or as dates, if that loses nothing of their spelling."""
    texts = pa.array(values, pa.string())
    for pattern, kind in ((r"0|-?[1-9]\d{0,17}", pa.int64()), (r"\d{4}-\d\d-\d\d", pa.date32())):
        if any(values) and all(value is None or re.fullmatch(pattern, value) for value in values):
            with suppress(pa.ArrowInvalid):
                return texts.cast(kind)
    return texts
