"""Trino on Iceberg tables. A second catalog, which only the harness may use, brings rows in as Parquet files."""

import hashlib
import json
import re
from collections.abc import Mapping
from dataclasses import replace

import pyarrow as pa

from pytest_dataclaw.engines.base import QueryError, Result
from pytest_dataclaw.engines.builtin import BUILTIN
from pytest_dataclaw.engines.sql.engine import SqlEngine, Step, if_not_exists
from pytest_dataclaw.engines.sql.names import TableName
from pytest_dataclaw.engines.sql.script import mask
from pytest_dataclaw.engines.sql.types import arrow_type
from pytest_dataclaw.engines.trino import PrestoSQL
from pytest_dataclaw.engines.trino.loading import TYPES, as_parquet
from pytest_dataclaw.engines.trino.server import DEFAULT_SCHEMA, INCOMING

_TAG = re.compile(r'ALTER\s+TABLE\s+(?:iceberg\.(?=\w+\.))?([\w."]+)\s+CREATE\s+TAG\s+("[^"]+"|\w+)', re.I)
_CREATE_TABLE = re.compile(r'CREATE\s+TABLE\s+(?:IF\s+NOT\s+EXISTS\s+)?[\w."]+\s*\(', re.I)
_LACKING = re.compile(r'([(,]\s*(?:\w+|"[^"]+")\s+)(TINYINT\b|SMALLINT\b|(?P<text>CHAR)\b(?:\s*\(\d+\))?)', re.I)


class Iceberg(PrestoSQL, spec=BUILTIN["iceberg"]):
    types = replace(TYPES, timestamp="TIMESTAMP(6)", time="TIME(6)")
    _catalog = "iceberg"
    _second_digits = 6

    def describe(self, table: str) -> Result:
        described = super().describe(table)
        if not self._warehouse.is_table(table):
            return described
        return replace(described, text="\n".join([described.text, *self._history(TableName.parse(table))]))

    def change_token(self, table: str) -> str | None:
        """Every commit gives a table a new file of metadata, which the metastore names."""
        if not self._warehouse.is_table(table):
            return None
        return hashlib.sha256(json.dumps(self._warehouse.declaration(table)).encode()).hexdigest()

    def _history(self, name: TableName) -> list[str]:
        metadata = json.loads(self._sandbox_file(self._metadata_file(name)))
        snapshots = {each["snapshot-id"]: each["summary"] for each in metadata.get("snapshots", ())}
        current = snapshots.get(metadata.get("current-snapshot-id"), {})
        data_files, delete_files = (int(current.get(f"total-{kind}-files", 0)) for kind in ("data", "delete"))
        folder = f"{metadata['location'].removeprefix('file://')}/data"
        on_disk = self.sandbox.run(["find", folder, "-type", "f", "!", "-name", ".*", "-printf", "."]).stdout
        return [
            f"Table id: {metadata['table-uuid']}",
            f"Snapshots: {len(snapshots)}",
            f"Tags: {', '.join(sorted(metadata.get('refs', {}).keys() - {'main'})) or 'none'}",
            f"Data files: {data_files}",
            f"Rows in data files, deleted ones included: {current.get('total-records', 0)}",
            f"Delete files: {delete_files}",
            f"Files that are stored but not current: {len(on_disk) - data_files - delete_files}",
            f"Tables and views in the catalog: {', '.join(self.tables())}",
        ]

    def _run_script(self, sql: str, params: Mapping[str, str]) -> list[str]:
        """A task's own script may tag a snapshot in Spark's words. Trino reads tags, but cannot make them."""
        notices: list[str] = []
        waiting: list[str] = []
        for statement in self._split(sql, params):
            if tag := _TAG.fullmatch(statement):
                self._execute(waiting)
                waiting = []
                self._tag(TableName.parse(tag[1].replace('"', "")), tag[2].strip('"'))
            else:
                waiting.append(if_not_exists(self._adapted(statement, notices)))
        self._execute(waiting)
        return notices

    def _adapted(self, statement: str, notices: list[str]) -> str:
        """Iceberg has no narrow integers and no padded text. Later versions of Trino widen them, as is done here."""
        statement = super()._adapted(statement, notices)
        code = mask(statement, self.dialect)
        for found in reversed(list(_LACKING.finditer(code))) if _CREATE_TABLE.match(code) else ():
            wider = "VARCHAR" if found["text"] else "INT"
            notices.append(f"Iceberg has no {found[2].upper()}: {wider} stands in")
            statement = statement[: found.start(2)] + wider + statement[found.end(2) :]
        return statement

    def _tag(self, name: TableName, tag: str) -> None:
        folder, _, file = self._metadata_file(name).rpartition("/")
        metadata = json.loads(self._sandbox_file(f"{folder}/{file}"))
        metadata["refs"][tag] = {"snapshot-id": metadata["current-snapshot-id"], "type": "tag"}
        self.sandbox.remove(f"{folder}/.{file}.crc")
        self.sandbox.put(folder, {file: json.dumps(metadata).encode()})

    def _metadata_file(self, name: TableName) -> str:
        if not (location := self._warehouse.declaration(name).get("parameters", {}).get("metadata_location")):
            raise QueryError(f"{name} is not an Iceberg table")
        return str(location).removeprefix("file://")

    def _sandbox_file(self, path: str) -> bytes:
        if not (content := self.sandbox.read(path)):
            raise QueryError(f"the table's metadata cannot be read: {path}")
        return content

    def _select_all(self, name: TableName, limit: int) -> Result | None:
        return self._execute([f"TABLE {name.quoted()}"], limit=limit) if self._warehouse.declaration(name) else None

    def _spellings(self, name: TableName) -> dict[str, str]:
        columns = self._execute([f"DESCRIBE {name.quoted()}"]).rows
        assert columns is not None
        return dict(zip(columns[0].to_pylist(), columns[1].to_pylist(), strict=True))

    def _declared_schema(self, name: TableName) -> pa.Schema | None:
        if not self._warehouse.declaration(name):
            return None
        return pa.schema([(column, arrow_type(kind, narrow=True)) for column, kind in self._spellings(name).items()])

    _loss = SqlEngine._loss

    def _insertion(self, name: TableName, rows: pa.Table) -> Step:
        # A Hive table cannot hold a time of day, or a column of any name.
        columns = [column.cast(pa.string()) if pa.types.is_time(column.type) else column for column in rows.columns]
        staged = pa.table({f"c{place}": column for place, column in enumerate(columns)})
        table, file = f"{INCOMING}.{DEFAULT_SCHEMA}.rows", as_parquet(staged)
        declared = ", ".join(f"{column.name} {self._as_staged(column.type)}" for column in staged.schema)
        values = ", ".join(f"CAST(c{place} AS {kind})" for place, kind in enumerate(self._spellings(name).values()))

        def insert() -> None:
            schema = f"CREATE SCHEMA IF NOT EXISTS {INCOMING}.{DEFAULT_SCHEMA}"
            self._execute([schema, f"DROP TABLE IF EXISTS {table}", f"CREATE TABLE {table} ({declared})"])
            self.sandbox.put(f"{self.sandbox.workspace}/{INCOMING}/{DEFAULT_SCHEMA}/rows", {"rows.parquet": file})
            self._execute([f"INSERT INTO {name.quoted()} SELECT {values} FROM {table}", f"DROP TABLE {table}"])

        return insert

    def _as_staged(self, kind: pa.DataType) -> str:
        return {pa.int32(): "INT", pa.float32(): "REAL"}.get(kind) or self.types.of(kind)
