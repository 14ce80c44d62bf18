"""SQLite: files in its sandbox, and a new process for each call."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path

import pyarrow as pa

from pytest_dataclaw.engines import attaching, base
from pytest_dataclaw.engines.attaching import Attaching, Database
from pytest_dataclaw.engines.base import QueryError, Result
from pytest_dataclaw.engines.builtin import BUILTIN
from pytest_dataclaw.engines.sql import failures
from pytest_dataclaw.engines.sql.engine import SqlEngine, Step
from pytest_dataclaw.engines.sql.names import TableName, literal, quoted
from pytest_dataclaw.engines.sql.rows import to_arrow
from pytest_dataclaw.engines.sql.schemaless import schemaless_table
from pytest_dataclaw.engines.sql.stored import labelled
from pytest_dataclaw.engines.sql.types import TypeNames
from pytest_dataclaw.engines.sqlite.columns import as_declared, column_to_load, declared, lost_number, stored_rows
from pytest_dataclaw.engines.sqlite.session import Died, Session, whole_statements
from pytest_dataclaw.sandbox.shipping import put_code

_RELATIONS = "sqlite_schema WHERE type IN ('table', 'view') AND name NOT GLOB 'sqlite_*'"


class SQLite(Attaching, SqlEngine, spec=BUILTIN["sqlite"]):
    types = TypeNames(text="TEXT", timestamp="TIMESTAMP", binary="BLOB", quote='"', json="TEXT")
    _died = False

    def start(self) -> None:
        self._guest = put_code(self.sandbox, Path(__file__).with_name("guest.py"), self.sandbox.home)
        self.wipe()
        try:
            self._session.execute(["CREATE TEMPORARY TABLE probe AS SELECT 1", "SELECT * FROM probe"])
        except QueryError as error:
            raise failures.start_failed(self.label, "its first query failed", str(error)) from None

    def healthy(self) -> bool:
        return self.sandbox.alive and not self._died

    def wipe(self) -> None:
        self.attached_key, self._attached = None, dict[str, Session]()
        self.sandbox.remove(self.sandbox.scratch, self.sandbox.temporary)
        self._session = self._open(f"{self.sandbox.scratch}/work.db")

    def tables(self) -> list[str]:
        return self._relations(_RELATIONS)

    def views(self) -> list[str]:
        return self._relations(f"{_RELATIONS} AND type = 'view'")

    def _relations(self, source: str) -> list[str]:
        selects = [
            f"SELECT lower({literal(f'{schema}.')} || name) FROM {quoted(schema)}.{source}"
            for schema in self._session.files
        ]
        return sorted(name.removeprefix("main.") for (name,) in self._session.execute([" UNION ".join(selects)]).rows)

    def describe(self, table: str) -> Result:
        name = TableName.parse(table.lower())
        if not (columns := declared(self._session, name)):
            raise QueryError(f"no such table: {table}")
        source = f"{quoted(name.database or 'main')}.sqlite_schema WHERE lower(tbl_name) = {literal(name.table)}"
        definition = ";\n".join(sql for (sql,) in self._session.execute([f"SELECT sql FROM {source}"]).rows if sql)
        # SQLite has no comments on columns, but keeps the definition's text.
        comments = dict(re.findall(r"^[ \t]*[\"`\[]?(\w+)\b.*?-- *(.*)", definition, re.MULTILINE))
        rows = [(name, kind, bool(null), default, comments.get(name)) for name, kind, null, default, _ in columns]
        return Result(to_arrow(["column", "type", "nullable", "default", "comment"], rows), text=definition)

    def attach(self, database: Database) -> None:
        work = self._session
        self._session = self._open(str(database.path or f"{self.sandbox.scratch}/attached{len(self._attached)}.db"))
        try:
            self.load(database.dataset())
            self._attached[database.name] = replace(self._session, read_only=True)
        finally:
            self._session = work

    def attached_tables(self, database: str) -> list[str]:
        return sorted(name for (name,) in self._attached[database].execute([f"SELECT name FROM {_RELATIONS}"]).rows)

    def query_attached(self, database: str, query: str, timeout: float) -> Result:
        return self._execute(self._split(query, {}), timeout, attaching.MAX_ATTACHED_ROWS, self._attached[database])

    def _open(self, file: str) -> Session:
        return Session(self.sandbox, self._guest, {"main": file})

    def _split(self, sql: str, params: Mapping[str, str]) -> list[str]:
        return whole_statements(super()._split(sql, params))

    def _create_databases(self, names: list[str]) -> None:
        files = self._session.files
        added = {name: f"{files['main']}-{name.encode().hex()}" for name in names if name not in files}
        self._session = replace(self._session, files={**files, **added})

    def _declared_schema(self, name: TableName) -> pa.Schema | None:
        columns = declared(self._session, name)
        return pa.schema([column_to_load(*column) for column in columns]) if columns else None

    def _loss(self, column: pa.Field, given: pa.ChunkedArray, converted: pa.ChunkedArray) -> str | None:
        return lost_number(column, given, converted) or super()._loss(column, given, converted)

    def _create_table(self, name: TableName, schema: pa.Schema) -> pa.Schema:
        self._execute([self.types.create_table(name, schema)])
        return schema

    def _insertion(self, name: TableName, rows: pa.Table) -> Step:
        names, marks = ", ".join(map(quoted, rows.column_names)), ", ".join("?" * rows.num_columns)
        statements = ["BEGIN", f"INSERT INTO {name.quoted()} ({names}) VALUES ({marks})", "COMMIT"]
        return lambda: self._session.execute(statements, values=[None, stored_rows(rows), None])

    def _select_all(self, name: TableName, limit: int) -> Result | None:
        if not (columns := declared(self._session, name)):
            return None
        names = ", ".join(quoted(column[0]) for column in columns)
        answer = self._session.execute([f"SELECT {names} FROM {name.quoted()}"], limit=limit)
        spellings = ["json" if column[1].upper() == "JSON" else "" for column in columns]
        return Result(labelled(as_declared(columns, answer.rows), spellings), answer.truncated)

    def _execute(
        self,
        statements: Sequence[str],
        timeout: float = failures.OWN_SECONDS,
        limit: int = base.MAX_QUERY_ROWS,
        session: Session | None = None,
    ) -> Result:
        try:
            answer = (session or self._session).execute(statements, timeout, limit)
        except Died:
            self._died = True
            raise
        rows = None if answer.names is None else schemaless_table(answer.names, answer.rows)
        return Result(rows, answer.truncated, answer.text)
