"""A data set into Spark. Rows go in as a table's own files where that gives what an INSERT would, else by one."""

import datetime
import io
import re

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from pytest_dataclaw.engines.base import QueryError
from pytest_dataclaw.engines.spark.layout import TYPES, TableLayout, literal
from pytest_dataclaw.engines.sql.names import TableName
from pytest_dataclaw.sandbox import Files

_ESCAPED_IN_PATHS = re.compile(r"""[\x00-\x1f"#%'*/:=?\\\x7f{\[\]^]""")
_PLAIN_PARTITION = re.compile(r"string|tinyint|smallint|int|bigint|date")
# Spark pads or checks these as it writes them, or stores them its own way.
_WRITTEN_BY_SPARK = re.compile(r"\b(?:(?:var)?char\(|timestamp_ntz|interval )")


def deliver(
    name: TableName, rows: pa.Table, layout: TableLayout, staging: str, stem: str
) -> tuple[str, Files, list[str]]:
    """A folder, the files to put in it, and the statements that then make them the table's."""
    table = TYPES.table(name)
    if not _can_be_placed(rows, layout):
        if layout.format == "textfile":
            _check_text(name, rows, layout)
        insert = f"INSERT INTO {table} SELECT * FROM parquet.`{staging}/{name}.parquet`"
        staged = _parquet(rows, as_hive="timestamp_ntz" not in layout.schema)
        return staging, {f"{name}.parquet": staged}, [insert]

    write = _orc if layout.format == "orc" else _parquet
    file = f"{stem}.{layout.format}"
    if not layout.partitions:
        return layout.folder, {file: write(rows)}, []
    keys = pa.table({f"k{n}": rows[column].cast(pa.string()) for n, column in enumerate(layout.partitions)})
    numbered = keys.append_column("row", pa.array(range(rows.num_rows)))
    groups = numbered.group_by(keys.column_names, use_threads=False).aggregate([("row", "list")])
    values = rows.drop_columns(layout.partitions)
    files, specs = {}, []
    for index in range(groups.num_rows):
        spec = {column: groups[f"k{n}"][index].as_py() for n, column in enumerate(layout.partitions)}
        path = "/".join(f"{_in_path(column)}={_in_path(value)}" for column, value in spec.items())
        files[f"{path}/{file}"] = write(values.take(groups["row_list"][index].values))
        specs.append(", ".join(f"{TYPES.column(column)}={literal(value)}" for column, value in spec.items()))
    added = " ".join(f"PARTITION ({spec})" for spec in specs)
    return layout.folder, files, [f"ALTER TABLE {table} ADD IF NOT EXISTS {added}"]


def _can_be_placed(rows: pa.Table, layout: TableLayout) -> bool:
    spellings = layout.spellings
    if layout.format not in ("parquet", "orc") or layout.buckets or not layout.folder:
        return False
    if any(_WRITTEN_BY_SPARK.search(spelling) for spelling in spellings.values()):
        return False
    for name in layout.partitions:
        if not _PLAIN_PARTITION.fullmatch(spellings[name]) or rows[name].null_count or name != name.lower():
            return False
        if spellings[name] == "string" and pc.any(pc.equal(rows[name], "")).as_py():
            return False
    return not any(_is_old(column.combine_chunks()) for column in rows.columns)


def _is_old(values: pa.Array) -> bool:
    """Whether it has times that writers disagree on: days of the Julian calendar, or instants before the epoch."""
    kind = values.type
    if pa.types.is_date(kind) or pa.types.is_timestamp(kind):
        first = datetime.date(1583, 1, 1) if pa.types.is_date(kind) else datetime.datetime(1970, 1, 1)
        return bool(pc.any(pc.less(values, pa.scalar(first, kind))).as_py())
    if pa.types.is_struct(kind):
        return any(_is_old(field) for field in values.flatten())
    return pa.types.is_nested(kind) and _is_old(values.values)


def _check_text(name: TableName, rows: pa.Table, layout: TableLayout) -> None:
    """A text table has no quoting, so such a value would silently shift the columns or split the row."""
    delimiter = "" if "escape.delim" in layout.options else layout.options.get("field.delim", "\x01")[:1]
    for column, values in zip(rows.column_names, rows.columns, strict=True):
        if pa.types.is_string(values.type) and column not in layout.partitions:
            for mark in f"\n\r{delimiter}":
                if pc.any(pc.match_substring(values, mark)).as_py():
                    raise QueryError(
                        f"{name}.{column} has a value with {mark!r} in it, which this text table cannot hold."
                        " Declare the table STORED AS ORC or PARQUET."
                    )


def _parquet(rows: pa.Table, as_hive: bool = True) -> bytes:
    file = io.BytesIO()
    pq.write_table(rows, file, use_deprecated_int96_timestamps=as_hive, store_schema=False, write_statistics=False)
    return file.getvalue()


def _orc(rows: pa.Table) -> bytes:
    from pyarrow import orc

    file = pa.BufferOutputStream()
    orc.write_table(rows, file)
    return bytes(file.getvalue().to_pybytes())


def _in_path(text: str) -> str:
    return _ESCAPED_IN_PATHS.sub(lambda found: f"%{ord(found[0]):02X}", text)
