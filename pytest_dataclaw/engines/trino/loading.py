"""A data set into Trino. Rows go in as Parquet files, because planning a long VALUES list takes seconds."""

import json
import re
from collections.abc import Callable, Sequence
from typing import Any

import pyarrow as pa
import pyarrow.parquet as pq

from pytest_dataclaw.engines.base import Dataset, QueryError
from pytest_dataclaw.engines.rows import databases, typed
from pytest_dataclaw.engines.script import Dialect, fill, mask, split
from pytest_dataclaw.engines.sqltypes import TypeNames, arrow_type
from pytest_dataclaw.engines.trino.server import DEFAULT_SCHEMA
from pytest_dataclaw.engines.trino.warehouse import Warehouse

NAMES = TypeNames(
    text="VARCHAR",
    timestamp="TIMESTAMP",
    binary="VARBINARY",
    quote='"',
    array="ARRAY({})",
    map="MAP({}, {})",
    struct="ROW({})",
)

_INCOMING = "dce_incoming"
_PLAIN = re.compile(r"[A-Za-z0-9_.-]+")
_LOCATION = r"\b(?:external_)?location\s*=\s*'[^']*'"
_LOCATION_CLAUSE = re.compile(rf"\bWITH\s*\(\s*{_LOCATION}\s*\)|,\s*{_LOCATION}(?=\s*[,)])|{_LOCATION}\s*,", re.I)
_DEFINITION = re.compile(r"CREATE\s+(?:TABLE|SCHEMA)\b(?:(?!\bAS\b).)*", re.I | re.S)
_CREATE_SCHEMA = re.compile(r"\ACREATE\s+SCHEMA\s+(?!IF\b|\s)", re.I)


class Loader:
    def __init__(self, warehouse: Warehouse, dialect: Dialect, execute: Callable[[Sequence[str]], object]) -> None:
        self._warehouse = warehouse
        self._dialect = dialect
        self._execute = execute
        self._notices: set[str] = set()

    def load(self, data: Dataset) -> list[str]:
        self._execute([f"CREATE SCHEMA IF NOT EXISTS {NAMES.column(name)}" for name in databases(data)])
        self._run(fill(data.ddl, data.params))
        for name in data.tables:
            try:
                self._load_table(data, name)
            except (QueryError, pa.ArrowException) as error:
                raise QueryError(f"loading {name}: {error}") from None
        for script in data.scripts:
            self._run(fill(script, data.params))
        return sorted(self._notices)

    def _run(self, sql: str) -> None:
        statements = []
        for statement in split(sql, self._dialect):
            definition = _DEFINITION.match(mask(statement, self._dialect))
            if definition and (clause := _LOCATION_CLAUSE.search(definition[0])):
                self._notices.add("location and external_location are ignored")
                statement = statement[: clause.start()] + statement[clause.end() :]
            statements.append(_CREATE_SCHEMA.sub("CREATE SCHEMA IF NOT EXISTS ", statement))
        self._execute(statements)

    def _load_table(self, data: Dataset, name: str) -> None:
        if declaration := self._warehouse.declaration(name):
            table = json.loads(declaration)
            columns = table["dataColumns"] + table["partitionColumns"]
            rows = typed(data, name, pa.schema([(c["name"], arrow_type(c["type"], narrow=True)) for c in columns]))
        else:
            rows = typed(data, name, None)
            self._execute([NAMES.create_table(name, rows.schema)])
            rows = rows.cast(
                pa.schema([field.with_type(arrow_type(NAMES.of(field.type))) for field in rows.schema]), safe=False
            )
            table = {"storageFormat": "PARQUET", "partitionColumns": []}
        if rows.num_rows:
            self._write(name, table, rows)

    def _write(self, name: str, table: dict[str, Any], rows: pa.Table) -> None:
        keys = [column["name"] for column in table["partitionColumns"]]
        parts = _partitions(rows, keys)
        if parts is not None and table.get("storageFormat") == "PARQUET" and not table.get("bucketProperty"):
            self._warehouse.add(name, {f"{folder}rows.parquet": _parquet(part) for folder, part in parts.items()})
            if keys:
                schema, _, plain = name.replace("'", "''").rpartition(".")
                self._execute([f"CALL system.sync_partition_metadata('{schema or DEFAULT_SCHEMA}', '{plain}', 'ADD')"])
        else:
            self._execute([f"CREATE TABLE {_INCOMING} (LIKE {NAMES.table(name)})"])
            self._warehouse.add(_INCOMING, {"rows.parquet": _parquet(rows)})
            self._execute([f"INSERT INTO {NAMES.table(name)} TABLE {_INCOMING}", f"DROP TABLE {_INCOMING}"])


def _partitions(rows: pa.Table, keys: list[str]) -> dict[str, pa.Table] | None:
    """Rows by their partition's folder, or None if only Trino knows how to spell one of the folders."""
    if not keys:
        return {"": rows}
    plain_types = (pa.types.is_string, pa.types.is_integer, pa.types.is_date)
    if not all(_PLAIN.fullmatch(key) and any(is_a(rows[key].type) for is_a in plain_types) for key in keys):
        return None
    positions: dict[tuple[object, ...], list[int]] = {}
    for position, values in enumerate(zip(*(rows[key].to_pylist() for key in keys), strict=True)):
        positions.setdefault(values, []).append(position)
    if not all(value is not None and _PLAIN.fullmatch(str(value)) for values in positions for value in values):
        return None
    stored = rows.drop_columns(keys)
    return {
        "".join(f"{key}={value}/" for key, value in zip(keys, values, strict=True)): stored.take(members)
        for values, members in positions.items()
    }


def _parquet(rows: pa.Table) -> bytes:
    sink = pa.BufferOutputStream()
    pq.write_table(rows, sink, store_schema=False)
    return bytes(sink.getvalue())
