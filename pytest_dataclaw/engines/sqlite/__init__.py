"""SQLite: files in its sandbox, and a new process for each call."""

from __future__ import annotations

import re
from collections.abc import Mapping
from typing import TYPE_CHECKING

from pytest_dataclaw.engines import attaching, base, failures
from pytest_dataclaw.engines.attaching import Attaching, Database
from pytest_dataclaw.engines.base import Dataset, QueryError, Result
from pytest_dataclaw.engines.script import Dialect, fill

if TYPE_CHECKING:
    import pyarrow as pa

    from pytest_dataclaw.engines.sqlite.session import Session

_RELATIONS = "sqlite_schema WHERE type IN ('table', 'view') AND name NOT GLOB 'sqlite_*'"


class SQLite(Attaching):
    name = "sqlite"
    label = "SQLite"
    version = "3"
    dialect = Dialect(backticks=True)
    guide = (
        "SQLite runs the SQL. In a name such as `ods.orders`, `ods` is an attached database, and no other can be "
        "attached. Dates and times are ISO 8601 text in UTC. Each call is a new connection with autocommit on and "
        "foreign keys off, so temporary tables and pragmas do not outlast it."
    )
    memory_mb = 1536
    embedded = True

    _session: Session
    _attached: dict[str, Session]
    _died = False

    def start(self) -> None:
        self.wipe()
        try:
            self._session.execute(["CREATE TEMPORARY TABLE probe AS SELECT 1", "SELECT * FROM probe"])
        except QueryError as error:
            raise failures.start_failed(self.label, "its first query failed", str(error)) from None

    def healthy(self) -> bool:
        return self.sandbox.alive and not self._died

    def wipe(self) -> None:
        self.holding, self._attached = None, {}
        self.sandbox.remove(self.sandbox.scratch, self.sandbox.temporary)
        self._session = self._files("work", [])

    def load(self, data: Dataset) -> list[str]:
        self._session = self._create("work", data)
        return []

    def tables(self) -> list[str]:
        from pytest_dataclaw.engines.sqlite.columns import NAMES, literal

        selects = [
            f"SELECT lower({literal(f'{schema}.')} || name) FROM {NAMES.column(schema)}.{_RELATIONS}"
            for schema in self._session.files
        ]
        return sorted(name.removeprefix("main.") for (name,) in self._session.execute([" UNION ".join(selects)]).rows)

    def describe(self, table: str) -> Result:
        from pytest_dataclaw.engines.rows import to_arrow
        from pytest_dataclaw.engines.sqlite.columns import NAMES, declared, literal

        if not (columns := declared(self._session, table)):
            raise QueryError(f"no such table: {table}")
        schema, _, name = table.lower().rpartition(".")
        source = f"{NAMES.column(schema or 'main')}.sqlite_schema WHERE lower(tbl_name) = {literal(name)}"
        definition = ";\n".join(sql for (sql,) in self._session.execute([f"SELECT sql FROM {source}"]).rows if sql)
        # SQLite has no comments on columns, but keeps the definition's text.
        comments = dict(re.findall(r"^[ \t]*[\"`\[]?(\w+)\b.*?-- *(.*)", definition, re.MULTILINE))
        rows = [(name, kind, bool(null), default, comments.get(name)) for name, kind, null, default, _ in columns]
        return Result(to_arrow(["column", "type", "nullable", "default", "comment"], rows), text=definition)

    def query(self, sql: str, params: Mapping[str, str], timeout: float) -> Result:
        return self._query(self._session, fill(sql, params), timeout, base.MAX_QUERY_ROWS)

    def read(self, table: str) -> pa.Table | None:
        from pytest_dataclaw.engines.rows import too_large
        from pytest_dataclaw.engines.sqlite.columns import NAMES, as_declared, declared

        if not (columns := declared(self._session, table)):
            return None
        names = ", ".join(NAMES.column(column[0]) for column in columns)
        answer = self._session.execute([f"SELECT {names} FROM {NAMES.table(table)}"], limit=base.MAX_TABLE_ROWS)
        if answer.truncated:
            raise too_large(table)
        return as_declared(columns, answer.rows)

    def attach(self, database: Database) -> None:
        from pytest_dataclaw.engines.sqlite.session import Session

        if database.path:
            files: Mapping[str, str] = {"main": str(database.path)}
        else:
            files = self._create(f"attached{len(self._attached)}", database.dataset()).files
        self._attached[database.name] = Session(self.sandbox, files, read_only=True)

    def attached_tables(self, database: str) -> list[str]:
        return sorted(name for (name,) in self._attached[database].execute([f"SELECT name FROM {_RELATIONS}"]).rows)

    def query_attached(self, database: str, query: str, timeout: float) -> Result:
        return self._query(self._attached[database], query, timeout, attaching.MAX_ATTACHED_ROWS)

    def _files(self, stem: str, schemas: list[str]) -> Session:
        from pytest_dataclaw.engines.sqlite.session import Session

        names = dict.fromkeys(["main", *schemas])
        return Session(self.sandbox, {name: f"{self.sandbox.scratch}/{stem}-{n}.db" for n, name in enumerate(names)})

    def _create(self, stem: str, data: Dataset) -> Session:
        from pytest_dataclaw.engines.rows import databases
        from pytest_dataclaw.engines.sqlite.columns import insert
        from pytest_dataclaw.engines.sqlite.session import statements_of

        session = self._files(stem, databases(data))
        if data.ddl:
            session.execute(statements_of(fill(data.ddl, data.params), self.dialect))
        for name in data.tables:
            try:
                insert(session, data, name)
            except QueryError as error:
                raise QueryError(f"loading {name}: {error}") from None
        for script in data.scripts:
            session.execute(statements_of(fill(script, data.params), self.dialect))
        return session

    def _query(self, session: Session, sql: str, timeout: float, limit: int) -> Result:
        from pytest_dataclaw.engines.loose import loose_table
        from pytest_dataclaw.engines.sqlite.session import Died, statements_of

        try:
            answer = session.execute(statements_of(sql, self.dialect), timeout, limit)
        except Died:
            self._died = True
            raise
        rows = None if answer.names is None else loose_table(answer.names, answer.rows)
        return Result(rows, answer.truncated, answer.text)
