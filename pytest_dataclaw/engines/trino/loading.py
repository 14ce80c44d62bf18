"""A task's DDL and rows, in the form that Trino takes."""

import re
from collections.abc import Mapping
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from pytest_dataclaw.engines.sql.script import Dialect, mask
from pytest_dataclaw.engines.sql.types import TypeNames, arrow_type
from pytest_dataclaw.sandbox import Files

TYPES = TypeNames(
    text="VARCHAR",
    timestamp="TIMESTAMP",
    binary="VARBINARY",
    quote='"',
    array="ARRAY({})",
    map="MAP({}, {})",
    struct="ROW({})",
)

_PLAIN = re.compile(r"[A-Za-z0-9_.-]+")
_READ_AS_WRITTEN = re.compile(r"boolean|(?:tiny|small|big)?int|double|decimal\(.*\)|date|string")
_LOCATION = r"\b(?:external_)?location\s*=\s*'[^']*'"
_LOCATION_CLAUSE = re.compile(rf"\bWITH\s*\(\s*{_LOCATION}\s*\)|,\s*{_LOCATION}(?=\s*[,)])|{_LOCATION}\s*,", re.I)
_DEFINITION = re.compile(r"CREATE\s+(?:TABLE|SCHEMA)\b(?:(?!\bAS\b).)*", re.I | re.S)


def without_location(statement: str, dialect: Dialect, notices: list[str]) -> str:
    definition = _DEFINITION.match(mask(statement, dialect))
    if definition and (clause := _LOCATION_CLAUSE.search(definition[0])):
        notices.append("location and external_location are ignored")
        return statement[: clause.start()] + statement[clause.end() :]
    return statement


def partitions(rows: pa.Table, keys: list[str]) -> dict[str, pa.Table] | None:
    """Rows by their partition's folder, or None if only Trino knows how to spell one of the folders."""
    if not keys:
        return {"": rows}
    plain_types = (pa.types.is_string, pa.types.is_integer, pa.types.is_date)
    if not all(_PLAIN.fullmatch(key) and any(is_a(rows[key].type) for is_a in plain_types) for key in keys):
        return None
    numbered = pa.table({**{f"k{n}": rows[key] for n, key in enumerate(keys)}, "row": np.arange(rows.num_rows)})
    groups = numbered.group_by(numbered.column_names[:-1], use_threads=False).aggregate([("row", "list")])
    found = zip(*(groups[f"k{n}"].to_pylist() for n in range(len(keys))), strict=True)
    positions = {values: members.values for values, members in zip(found, groups["row_list"], strict=True)}
    if not all(value is not None and _PLAIN.fullmatch(str(value)) for values in positions for value in values):
        return None
    stored = rows.drop_columns(keys)
    return {
        "".join(f"{key}={value}/" for key, value in zip(keys, values, strict=True)): stored.take(members)
        for values, members in positions.items()
    }


def as_parquet(rows: pa.Table) -> bytes:
    sink = pa.BufferOutputStream()
    pq.write_table(rows, sink, store_schema=False)
    return bytes(sink.getvalue())


def from_placed_files(files: Files, declaration: Mapping[str, Any]) -> pa.Table | None:
    """The rows that Trino would give for files that `as_parquet` wrote, or None if only Trino can tell."""
    columns = {c["name"]: c["type"] for c in declaration["dataColumns"] + declaration["partitionColumns"]}
    if not all(map(_READ_AS_WRITTEN.fullmatch, columns.values())):
        return None
    stored = pa.schema([(name, arrow_type(spelling, narrow=True)) for name, spelling in columns.items()])
    parts = []
    for path, content in files.items():
        rows = pq.read_table(pa.BufferReader(content))
        for key, value in (folder.split("=") for folder in path.split("/")[:-1]):
            rows = rows.append_column(key, pa.repeat(pa.scalar(value).cast(stored.field(key).type), rows.num_rows))
        if not rows.schema.equals(stored):
            return None
        parts.append(rows)
    return pa.concat_tables(parts).cast(pa.schema([(name, arrow_type(kind)) for name, kind in columns.items()]))
