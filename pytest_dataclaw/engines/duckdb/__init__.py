"""DuckDB, in memory, in a resident process of its sandbox."""

from __future__ import annotations

import json
import re
import struct
from collections.abc import Mapping
from graphlib import TopologicalSorter
from pathlib import Path
from typing import TYPE_CHECKING, Any

from pytest_dataclaw.engines import attaching, base, failures
from pytest_dataclaw.engines.attaching import Attaching, Database
from pytest_dataclaw.engines.base import Dataset, Program, QueryError, Result
from pytest_dataclaw.engines.script import Dialect, fill, split
from pytest_dataclaw.errors import HarnessError

if TYPE_CHECKING:
    import pyarrow as pa

    from pytest_dataclaw.sandbox import Process, Sandbox

    _Plan = list[tuple[str, str, pa.Table]]

_HEADER = struct.Struct("!QQ")
_GRACE_SECONDS = 20
_CREATE_SCHEMA = re.compile(r"\ACREATE\s+SCHEMA\s+(?!IF\b|\s)", re.I)
_NAME = "lower(CASE schema_name WHEN 'main' THEN {0} ELSE schema_name || '.' || {0} END)"
_OURS = "database_name = 'memory' AND NOT internal"
_RELATIONS = f"""
    SELECT {_NAME.format("table_name")} AS name, table_oid AS oid, comment, NULL AS definition
    FROM duckdb_tables() WHERE {_OURS}
    UNION ALL SELECT {_NAME.format("view_name")}, view_oid, comment, sql FROM duckdb_views() WHERE {_OURS}"""
_FOREIGN_KEYS = f"""
    SELECT {_NAME.format("table_name")} AS child, {_NAME.format("referenced_table")} AS parent
    FROM duckdb_constraints() WHERE constraint_type = 'FOREIGN KEY' AND child <> parent"""


class DuckDB(Attaching):
    name = "duckdb"
    label = "DuckDB"
    version = "1.5"
    dialect = Dialect(dollar_quotes=True, nested_comments=True)
    guide = (
        "DuckDB 1.5 runs the SQL. In a name such as `ods.orders`, `ods` is a schema. Each call is a new connection, so "
        "temporary tables and variables do not outlast it. The time zone is UTC, and no extension can be installed."
    )
    memory_mb = 2048
    embedded = True

    def __init__(self, sandbox: Sandbox) -> None:
        super().__init__(sandbox)
        self._process: Process | None = None
        self._received = bytearray()
        self._attached: dict[str, str] = {}

    def start(self) -> None:
        source = Path(__file__).with_name("resident.py").read_text(encoding="utf-8")
        process = self._process = self.sandbox.spawn([self.sandbox.python, "-I", "-c", source, self.sandbox.scratch])
        from pytest_dataclaw.engines.rows import Prepared  # Only now, so that both sides import pyarrow at once.

        self._prepared: Prepared[_Plan] = Prepared()
        try:
            self.wipe()
            self._execute(["CREATE TEMPORARY TABLE probe AS SELECT 1", "FROM probe"])
        except (HarnessError, QueryError) as error:
            raise failures.start_failed(self.label, str(error), process.stderr) from None

    def healthy(self) -> bool:
        try:
            self._execute(["SELECT 1"], timeout=60)
        except (HarnessError, QueryError):
            return False
        return True

    def wipe(self) -> None:
        self.holding, self._attached = None, {}
        try:
            self._ask({"op": "reopen"}, failures.OWN_SECONDS)
        except QueryError as error:
            raise HarnessError(f"{self.label} could not be wiped: {error}") from None
        self.sandbox.remove(self.sandbox.workspace, self.sandbox.scratch)

    def load(self, data: Dataset) -> list[str]:
        from pytest_dataclaw.engines.rows import databases

        if names := databases(data):
            self._execute([f"CREATE SCHEMA IF NOT EXISTS {_quote(name)}" for name in names])
        self._load_script(data.ddl, data.params)
        plan = self._prepared.find(data)
        if plan is None:
            plan = self._plan(data)
            self._prepared.keep(data, plan)
        for name, sql, rows in plan:
            try:
                self._execute([f"{sql} FROM dce_incoming"], incoming=rows)
            except QueryError as error:
                raise QueryError(f"loading {name}: {error}") from None
        for script in data.scripts:
            self._load_script(script, data.params)
        return []

    def tables(self) -> list[str]:
        return sorted(self._column(f"SELECT name FROM ({_RELATIONS})"))

    def describe(self, table: str) -> Result:
        this = f"({_RELATIONS}) WHERE name = '" + _plain(table).replace("'", "''") + "'"
        self._execute([f"DESCRIBE {_quote(table)}"])
        columns = self._rows(
            'SELECT column_name AS "column", data_type AS type, is_nullable AS nullable, column_default AS "default", '
            f"comment FROM duckdb_columns() WHERE table_oid IN (SELECT oid FROM {this}) ORDER BY column_index"
        )
        notes = self._column(
            f"SELECT unnest([comment, definition]) FROM {this} UNION ALL SELECT constraint_text FROM "
            f"duckdb_constraints() WHERE constraint_type <> 'NOT NULL' AND table_oid IN (SELECT oid FROM {this})"
        )
        return Result(columns, text="\n".join(filter(None, notes)))

    def query(self, sql: str, params: Mapping[str, str], timeout: float) -> Result:
        return self._execute(split(fill(sql, params), self.dialect), timeout, limit=base.MAX_QUERY_ROWS)

    def run(self, program: Program, timeout: float) -> Result:
        self.sandbox.remove(self.sandbox.workspace)
        self.sandbox.put(self.sandbox.workspace, program.files)
        return super().run(program, timeout)

    def read(self, table: str) -> pa.Table | None:
        from pytest_dataclaw.engines.rows import too_large

        try:
            result = self._execute([f"FROM {_quote(table)}"], limit=base.MAX_TABLE_ROWS)
        except QueryError:
            if _plain(table) in self.tables():
                raise
            return None
        if result.truncated:
            raise too_large(table)
        return result.rows

    def attach(self, database: Database) -> None:
        path = str(database.path or f"{self.sandbox.scratch}/attached{len(self._attached)}.duckdb")
        for name, rows in database.dataset().tables.items():
            self._execute([f"CREATE TABLE {_quote(name)} AS FROM dce_incoming"], incoming=rows, file=(path, False))
        self._attached[database.name] = path

    def attached_tables(self, database: str) -> list[str]:
        name = "CASE table_schema WHEN 'main' THEN '' ELSE table_schema || '.' END || table_name"
        found = self.query_attached(database, f"SELECT {name} FROM information_schema.tables", failures.OWN_SECONDS)
        assert found.rows is not None
        return sorted(found.rows.column(0).to_pylist())

    def query_attached(self, database: str, query: str, timeout: float) -> Result:
        file = (self._attached[database], True)
        return self._execute(split(query, self.dialect), timeout, attaching.MAX_ATTACHED_ROWS, file=file)

    def _load_script(self, sql: str, params: Mapping[str, str]) -> None:
        """It may create a schema that `load` has made already."""
        statements = split(fill(sql, params), self.dialect)
        self._execute([_CREATE_SCHEMA.sub(r"\g<0>IF NOT EXISTS ", s) for s in statements], limit=base.MAX_QUERY_ROWS)

    def _plan(self, data: Dataset) -> _Plan:
        from pytest_dataclaw.engines.rows import supplied, typed

        declared = self.tables()
        parents: dict[str, set[str]] = {name: set() for name in data.tables}
        for key in self._rows(_FOREIGN_KEYS).to_pylist():
            parents.setdefault(key["child"], set()).add(key["parent"])
        plan = []
        for name in filter(data.tables.__contains__, TopologicalSorter(parents).static_order()):
            if name not in declared:
                plan.append((name, f"CREATE TABLE {_quote(name)} AS", typed(data, name, None)))
            elif data.tables[name].num_rows:
                rows = supplied(data, name, self._rows(f"FROM {_quote(name)} LIMIT 0").schema)
                plan.append((name, f"INSERT INTO {_quote(name)} BY NAME", rows))
        return plan

    def _rows(self, sql: str) -> pa.Table:
        return self._execute([sql]).rows

    def _column(self, sql: str) -> list[str]:
        return list(self._rows(sql).column(0).to_pylist())

    def _execute(
        self,
        statements: list[str],
        timeout: float = failures.OWN_SECONDS,
        limit: int = base.MAX_TABLE_ROWS,
        incoming: pa.Table | None = None,
        file: tuple[str, bool] | None = None,
    ) -> Result:
        """`file` is a database file to use in place of the one in memory, and whether it is only to be read."""
        import pyarrow as pa

        sink = pa.BufferOutputStream()
        if incoming is not None:
            with pa.ipc.new_stream(sink, incoming.schema) as writer:
                writer.write_table(incoming)
        request = {"op": "execute", "statements": statements, "timeout": timeout, "limit": limit, "file": file}
        answer, body = self._ask(request, timeout, sink.getvalue().to_pybytes())
        if "error" in answer:
            message = failures.timed_out(timeout) if answer["late"] else answer["error"]
            raise failures.statement_failed(statements, answer["index"], message)
        return Result(pa.ipc.open_stream(body).read_all() if body else None, answer["truncated"], answer["text"])

    def _ask(self, request: Mapping[str, object], timeout: float, body: bytes = b"") -> tuple[dict[str, Any], bytes]:
        process = self._process
        if process is None:
            raise HarnessError(f"{self.label} is not running")
        note = json.dumps(request).encode()
        try:
            process.write(_HEADER.pack(len(note), len(body)) + note + body)
            sizes = _HEADER.unpack(self._receive(process, _HEADER.size, timeout + _GRACE_SECONDS))
            note, body = (self._receive(process, size, failures.OWN_SECONDS) for size in sizes)
        except (TimeoutError, EOFError) as error:
            self._process = None
            process.kill()
            late = isinstance(error, TimeoutError)
            raise QueryError(failures.timed_out(timeout) if late else failures.died(self.label)) from None
        return json.loads(note), body

    def _receive(self, process: Process, size: int, timeout: float) -> bytes:
        while len(self._received) < size:
            if not (data := process.read(timeout)):
                raise EOFError
            self._received += data
        found = bytes(self._received[:size])
        del self._received[:size]
        return found


def _plain(table: str) -> str:
    return table.lower().removeprefix("main.")


def _quote(table: str) -> str:
    return ".".join('"' + part.replace('"', '""') + '"' for part in table.split(".", 1))
