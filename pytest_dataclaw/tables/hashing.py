"""A hash of tables' rows, by which a change to a task's data is known."""

import hashlib
import json
from collections.abc import Mapping

import pyarrow as pa
import pyarrow.compute as pc

from pytest_dataclaw.tables.database import session
from pytest_dataclaw.tables.parallel import map_columns


def rows_hash(tables: Mapping[str, pa.Table]) -> str:
    """It depends on the names and the values, but not on the order of rows or on how the values are stored."""
    digest = hashlib.sha256()
    for name, table in sorted(tables.items()):
        digest.update(json.dumps([name, table.column_names, table.num_rows]).encode())
        if table.num_columns:
            rows = pc.binary_join_element_wise(*map_columns(_cells, table.columns), _text(","))
            digest.update(_sorted_lines(rows))
    return digest.hexdigest()[:16]


def _sorted_lines(rows: pa.ChunkedArray) -> pa.Buffer:
    with session() as db:  # DuckDB sorts text several times faster than Arrow.
        db.register("lines", pa.table({"v": rows}))
        lines = db.sql("FROM lines ORDER BY v").to_arrow_table().column(0).cast(pa.large_string()).combine_chunks()
    return pc.binary_join(pa.LargeListArray.from_arrays([0, len(lines)], lines), _text("\n"))[0].as_buffer()


def _text(value: str) -> pa.Scalar:
    return pa.scalar(value, pa.large_string())


def _cells(column: pa.ChunkedArray) -> pa.ChunkedArray:
    """Each value as text with its length in front, so that no two rows read alike."""
    if pa.types.is_timestamp(column.type):
        column = column.cast(pa.timestamp("us", column.type.tz), safe=False).cast(pa.int64())
    try:
        text = column.cast(pa.large_string())
    except pa.ArrowException:  # Nested values and raw bytes have no cast to text.
        text = pa.array([None if value is None else ascii(value) for value in column.to_pylist()], pa.large_string())
    length = pc.binary_length(text).cast(pa.large_string())
    return pc.binary_join_element_wise(length, text, _text(":")).fill_null("-")
