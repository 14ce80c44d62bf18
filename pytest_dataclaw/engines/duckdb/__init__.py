"""DuckDB, in memory, in a resident process of its sandbox."""

import secrets
from collections.abc import Sequence
from decimal import Decimal
from functools import partial
from pathlib import Path
from typing import Any

import pyarrow as pa

from pytest_dataclaw.engines import attaching, base
from pytest_dataclaw.engines.attaching import Attaching, Database
from pytest_dataclaw.engines.base import Dataset, Program, QueryError, Result
from pytest_dataclaw.engines.builtin import BUILTIN
from pytest_dataclaw.engines.sql import failures
from pytest_dataclaw.engines.sql.engine import SqlEngine, Step
from pytest_dataclaw.engines.sql.names import TableName, literal, quoted
from pytest_dataclaw.engines.sql.rows import to_arrow
from pytest_dataclaw.engines.sql.stored import label_of, labelled
from pytest_dataclaw.engines.sql.types import TypeNames
from pytest_dataclaw.errors import HarnessError
from pytest_dataclaw.sandbox import Files
from pytest_dataclaw.sandbox.resident import Lost, Resident
from pytest_dataclaw.sandbox.shipping import put_code

DATABASE_FILE = "memory.duckdb"
"""DuckDB names a database after its file, so this one has the same name as the one in memory."""

_GRACE_SECONDS = 20
_HASHED_EXACTLY = {"boolean", "smallint", "integer", "bigint", "double", "varchar", "date", "timestamp"}

_NAME = "lower(CASE schema_name WHEN 'main' THEN {0} ELSE schema_name || '.' || {0} END)"
_OURS = "database_name = 'memory' AND NOT internal"
_RELATIONS = f"""
    SELECT {_NAME.format("table_name")} AS name, table_oid AS oid, comment, NULL AS definition
    FROM duckdb_tables() WHERE {_OURS}
    UNION ALL SELECT {_NAME.format("view_name")}, view_oid, comment, sql FROM duckdb_views() WHERE {_OURS}"""
_FOREIGN_KEYS = f"""
    SELECT {_NAME.format("table_name")} AS child, {_NAME.format("referenced_table")} AS parent
    FROM duckdb_constraints() WHERE constraint_type = 'FOREIGN KEY'"""


class DuckDB(Attaching, SqlEngine, spec=BUILTIN["duckdb"]):
    types = TypeNames(text="VARCHAR", timestamp="TIMESTAMP", binary="BLOB", quote='"')
    tokens_digest_rows = True

    def start(self) -> None:
        box = self.sandbox
        guest = put_code(box, Path(__file__).with_name("guest.py"), box.scratch)
        self._resident = Resident(box.spawn([box.python, "-I", guest, box.scratch, str(base.MAX_RESULT_BYTES)]))
        try:
            self.wipe()
            self._execute(["CREATE TEMPORARY TABLE probe AS SELECT 1", "FROM probe"])
        except (HarnessError, QueryError) as error:
            raise failures.start_failed(self.label, str(error), self._resident.process.stderr) from None

    def healthy(self) -> bool:
        try:
            self._execute(["SELECT 1"], timeout=60)
        except (HarnessError, QueryError):
            return False
        return True

    def wipe(self) -> None:
        self.attached_key, self._attached = None, dict[str, str]()
        try:
            self._ask("reopen", failures.OWN_SECONDS)
        except QueryError as error:
            raise HarnessError(f"{self.label} could not be wiped: {error}") from None
        self.sandbox.remove(self.sandbox.workspace, self.sandbox.scratch)

    def load(self, data: Dataset) -> list[str]:
        if data.in_file:
            self._use_file({})
        return super().load(data)

    def database_files(self) -> Files:
        """For another DuckDB to work on. The data must have been loaded with `in_file`."""
        self._execute(["CHECKPOINT"])
        return self.sandbox.get(self._folder, limit=self.memory_mb << 20)

    def replace_database(self, files: Files, workspace: Files) -> None:
        """Go on with what another DuckDB made of `database_files`. Its views may read the files of `workspace`."""
        if DATABASE_FILE not in files:
            raise QueryError("the database's file was removed, or has grown too large: no table was changed")
        former = self._folder
        self._use_file(files)
        self.sandbox.remove(former, self.sandbox.workspace)
        self.sandbox.put(self.sandbox.workspace, workspace)

    def _use_file(self, files: Files) -> None:
        folder = f"{self.sandbox.scratch}/{secrets.token_hex(8)}"
        self.sandbox.put(folder, files)
        answer, _ = self._ask("use_file", failures.OWN_SECONDS, path=f"{folder}/{DATABASE_FILE}")
        if "error" in answer:
            self.sandbox.remove(folder)
            raise QueryError(f"the database's file cannot be opened, and no table was changed: {answer['error']}")
        self._folder = folder

    def tables(self) -> list[str]:
        return sorted(self._column(f"SELECT name FROM ({_RELATIONS})"))

    def views(self) -> list[str]:
        return sorted(self._column(f"SELECT name FROM ({_RELATIONS}) WHERE definition IS NOT NULL"))

    def describe(self, table: str) -> Result:
        this = f"({_RELATIONS}) WHERE name = {literal(_plain(table))}"
        self._execute([f"DESCRIBE {self.types.table(table)}"])
        columns = self._rows(
            'SELECT column_name AS "column", data_type AS type, is_nullable AS nullable, column_default AS "default", '
            f"comment FROM duckdb_columns() WHERE table_oid IN (SELECT oid FROM {this}) ORDER BY column_index"
        )
        notes = self._column(
            f"SELECT unnest([comment, definition]) FROM {this} UNION ALL SELECT constraint_text FROM "
            f"duckdb_constraints() WHERE constraint_type <> 'NOT NULL' AND table_oid IN (SELECT oid FROM {this})"
        )
        return Result(columns, text="\n".join(filter(None, notes)))

    def run(self, program: Program, timeout: float) -> Result:
        self.sandbox.remove(self.sandbox.workspace)
        self.sandbox.put(self.sandbox.workspace, program.files)
        return super().run(program, timeout)

    def change_token(self, table: str) -> str | None:
        """A digest of the rows. The functions are named in full, since a macro could stand in for them."""
        name = TableName.parse(table).quoted()
        try:
            schema = self._rows(f"FROM {name} LIMIT 0").schema
            if not all(map(_is_hashed_exactly, schema)):
                return None
            # The outer hash mixes the row's, in which DuckDB's last column is only added by an exclusive or.
            row = "system.main.hash(system.main.hash(*COLUMNS(*)))"
            digest = self._rows(f"SELECT system.main.count(*), system.main.sum({row})::VARCHAR FROM {name}")
        except QueryError:
            return None
        return repr([[(f.name, f.metadata) for f in schema], digest.to_pylist()])

    def attach(self, database: Database) -> None:
        path = str(database.path or f"{self.sandbox.scratch}/attached{len(self._attached)}.duckdb")
        for name, rows in database.dataset().tables.items():
            create = f"CREATE TABLE {self.types.table(name)} AS FROM dce_incoming"
            self._execute([create], incoming=rows, file=(path, False))
        self._attached[database.name] = path

    def attached_tables(self, database: str) -> list[str]:
        name = "CASE table_schema WHEN 'main' THEN '' ELSE table_schema || '.' END || table_name"
        found = self.query_attached(database, f"SELECT {name} FROM information_schema.tables", failures.OWN_SECONDS)
        assert found.rows is not None
        return sorted(found.rows.column(0).to_pylist())

    def query_attached(self, database: str, query: str, timeout: float) -> Result:
        file = (self._attached[database], True)
        return self._execute(self._split(query, {}), timeout, attaching.MAX_ATTACHED_ROWS, file=file)

    def _declared_schema(self, name: TableName) -> pa.Schema | None:
        try:
            return self._rows(f"FROM {name.quoted()} LIMIT 0").schema
        except QueryError:
            if _plain(str(name)) in self.tables():
                raise
            return None

    def _select_all(self, name: TableName, limit: int) -> Result | None:
        if (schema := self._declared_schema(name)) is None:
            return None
        # Arrow would get the largest UHUGEINT as -1, and a BIGNUM as bytes.
        wide = [index for index, field in enumerate(schema) if label_of(field) in ("uhugeint", "bignum")]
        values = [f"#{n + 1}::VARCHAR AS {quoted(c)}" if n in wide else f"#{n + 1}" for n, c in enumerate(schema.names)]
        result = self._execute([f"SELECT {', '.join(values)} FROM {name.quoted()}"], limit=limit)
        rows: pa.Table = result.rows
        for index in wide:
            numbers = to_arrow([""], [(text and Decimal(text),) for text in rows.column(index).to_pylist()])
            rows = rows.set_column(index, schema.names[index], numbers.column(0))
        return Result(rows, result.truncated)

    def _create_table(self, name: TableName, schema: pa.Schema) -> pa.Schema:
        self._execute([f"CREATE TABLE {name.quoted()} AS FROM dce_incoming"], incoming=schema.empty_table())
        return schema

    def _insertion(self, name: TableName, rows: pa.Table) -> Step:
        return partial(self._execute, [f"INSERT INTO {name.quoted()} BY NAME FROM dce_incoming"], incoming=rows)

    def _foreign_keys(self) -> list[tuple[str, str]]:
        return [(key["child"], key["parent"]) for key in self._rows(_FOREIGN_KEYS).to_pylist()]

    def _rows(self, sql: str) -> pa.Table:
        return self._execute([sql]).rows

    def _column(self, sql: str) -> list[str]:
        return list(self._rows(sql).column(0).to_pylist())

    def _execute(
        self,
        statements: Sequence[str],
        timeout: float = failures.OWN_SECONDS,
        limit: int = base.MAX_QUERY_ROWS,
        incoming: pa.Table | None = None,
        file: tuple[str, bool] | None = None,
    ) -> Result:
        """`file` is a database file to use in place of the one in memory, and whether it is only to be read."""
        sink = pa.BufferOutputStream()
        if incoming is not None:
            with pa.ipc.new_stream(sink, incoming.schema) as writer:
                writer.write_table(incoming)
        sent = memoryview(sink.getvalue())
        answer, body = self._ask("execute", timeout, sent, statements=statements, limit=limit, file=file)
        if "error" in answer:
            message = failures.timed_out(timeout) if answer["late"] else answer["error"]
            raise failures.statement_failed(statements, answer["index"], message)
        with failures.reading_values():
            rows = labelled(pa.ipc.open_stream(body).read_all(), answer["types"]) if body else None
        return Result(rows, answer["truncated"], answer["text"])

    def _ask(
        self, op: str, timeout: float, body: bytes | memoryview = b"", **arguments: object
    ) -> tuple[dict[str, Any], bytes]:
        try:
            return self._resident.ask(op, timeout + _GRACE_SECONDS, body, timeout=timeout, **arguments)
        except Lost as lost:
            raise QueryError(failures.timed_out(timeout) if lost.late else failures.died(self.label)) from None


def _is_hashed_exactly(column: pa.Field) -> bool:
    """DuckDB gives one hash to some different nested values, intervals and 128-bit numbers, such as 0 and -1."""
    return label_of(column) in _HASHED_EXACTLY or (label_of(column) == "decimal" and column.type.precision <= 18)


def _plain(table: str) -> str:
    return table.lower().removeprefix("main.")
