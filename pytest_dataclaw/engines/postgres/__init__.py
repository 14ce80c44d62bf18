"""PostgreSQL, over psycopg."""

from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING

from pytest_dataclaw.engines import attaching, base, failures
from pytest_dataclaw.engines.attaching import Database
from pytest_dataclaw.engines.base import Dataset, QueryError, Result
from pytest_dataclaw.engines.rebooting import Rebooting
from pytest_dataclaw.engines.script import Dialect, fill, split
from pytest_dataclaw.sandbox import Environment

if TYPE_CHECKING:
    import pyarrow as pa

    from pytest_dataclaw.engines.postgres.server import Role, Server
    from pytest_dataclaw.engines.postgres.session import Session

_RELATIONS = """
    SELECT CASE nspname WHEN 'public' THEN '' ELSE nspname || '.' END || relname
    FROM pg_class JOIN pg_namespace ON pg_namespace.oid = relnamespace
    WHERE relkind IN ('r', 'p', 'v', 'm') AND NOT relispartition AND nspname !~ '^(pg_|information_schema$)'"""
_OWN = "oid >= 16384"
"""Lower ids are the system's."""
_NOTES = """
    WITH this (id) AS (SELECT to_regclass(%s)::oid)
    SELECT unnest(ARRAY[obj_description(id, 'pg_class'), 'PARTITION BY ' || pg_get_partkeydef(id), pg_get_viewdef(id)])
    FROM this UNION ALL SELECT pg_get_constraintdef(oid) FROM pg_constraint, this WHERE conrelid = id"""


class PostgreSQL(Rebooting["Server"]):
    name = "postgres"
    label = "PostgreSQL"
    version = "17"
    dialect = Dialect(dollar_quotes=True, nested_comments=True)
    guide = (
        "PostgreSQL 17 runs the SQL, with the C collation, in UTC. In a name such as `ods.orders`, `ods` is a schema. "
        "Each call is a new connection with autocommit on, so temporary tables and settings do not outlast it. You are "
        "no superuser, and there is no `COPY` and no `psql` command."
    )
    environments = (Environment("postgres", ("postgresql=17",)),)
    memory_mb = 1024

    def _new_server(self) -> Server:
        from pytest_dataclaw.engines.postgres.server import Server

        return Server(self.sandbox)

    def load(self, data: Dataset) -> list[str]:
        from pytest_dataclaw.engines.postgres.loading import load

        with self._session() as session:
            return load(session, data, self.dialect)

    def tables(self) -> list[str]:
        with self._session() as session:
            return sorted(name for (name,) in session.fetch(_RELATIONS))

    def describe(self, table: str) -> Result:
        from pytest_dataclaw.engines.postgres.loading import COLUMNS, NAMES
        from pytest_dataclaw.engines.rows import to_arrow

        with self._session() as session:
            session.execute([f"TABLE {NAMES.table(table)} LIMIT 0"])
            columns = [column[:5] for column in session.fetch(COLUMNS, NAMES.table(table))]
            notes = [note for (note,) in session.fetch(_NOTES, NAMES.table(table)) if note]
        return Result(to_arrow(["column", "type", "nullable", "default", "comment"], columns), text="\n".join(notes))

    def query(self, sql: str, params: Mapping[str, str], timeout: float) -> Result:
        with self._session(timeout=timeout) as session:
            return session.execute(split(fill(sql, params), self.dialect))

    def read(self, table: str) -> pa.Table | None:
        from pytest_dataclaw.engines.postgres.loading import COLUMNS, NAMES
        from pytest_dataclaw.engines.rows import too_large

        with self._session() as session:
            if not session.fetch(COLUMNS, NAMES.table(table)):
                return None
            result = session.execute([f"TABLE {NAMES.table(table)}"], base.MAX_TABLE_ROWS)
        if result.truncated:
            raise too_large(table)
        return result.rows

    def direct(self) -> tuple[int, str]:
        self._used = True
        return self._server.port, self._server.url()

    def attach(self, database: Database) -> None:
        from pytest_dataclaw.engines.postgres.loading import NAMES, load

        with self._session("postgres", "postgres") as session:
            if not session.fetch("SELECT 1 FROM pg_database WHERE datname = %s", database.name):
                session.fetch(f"CREATE DATABASE {NAMES.column(database.name)} STRATEGY file_copy")
        if database.path:
            self._server.restore_dump(database.name, database.path)
        with self._session("postgres", database.name) as session:
            load(session, database.dataset(), self.dialect)
            if not (names := session.fetch(f"SELECT oid::regclass FROM pg_class WHERE relkind = 'r' AND {_OWN}")):
                raise QueryError(f"it makes no table in the database {database.name}")
            session.fetch(f"ANALYZE {', '.join(name for (name,) in names)}")

    def attached_tables(self, database: str) -> list[str]:
        with self._session("reader", database) as session:
            return sorted(name for (name,) in session.fetch(_RELATIONS))

    def query_attached(self, database: str, query: str, timeout: float) -> Result:
        with self._session("reader", database, timeout) as session:
            return session.execute(split(query, self.dialect), attaching.MAX_ATTACHED_ROWS)

    def _session(self, role: Role = "agent", database: str = "", timeout: float = failures.OWN_SECONDS) -> Session:
        from pytest_dataclaw.engines.postgres.server import DEFAULT_DATABASE
        from pytest_dataclaw.engines.postgres.session import Session

        self._used = True
        return Session(self._server, role, database or DEFAULT_DATABASE, timeout)
