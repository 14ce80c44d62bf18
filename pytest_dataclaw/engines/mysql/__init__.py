"""MySQL, over PyMySQL."""

from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING

from pytest_dataclaw.engines import attaching, base, failures
from pytest_dataclaw.engines.attaching import Attaching, Database
from pytest_dataclaw.engines.base import Dataset, QueryError, Result
from pytest_dataclaw.engines.script import Dialect, fill, split
from pytest_dataclaw.errors import HarnessError
from pytest_dataclaw.sandbox import Environment

if TYPE_CHECKING:
    import pyarrow as pa

    from pytest_dataclaw.engines.mysql.loading import Loader
    from pytest_dataclaw.engines.mysql.server import Account, Server
    from pytest_dataclaw.engines.mysql.session import Session


class MySQL(Attaching):
    name = "mysql"
    label = "MySQL"
    version = "8.4"
    dialect = Dialect(
        backslash_escapes=True,
        double_quoted_strings=True,
        backticks=True,
        hash_comments=True,
        spaced_dashes=True,
        executable_comments=True,
        delimiter=True,
    )
    guide = (
        "MySQL 8.4 runs the SQL, with its default `sql_mode` and collation, in UTC. A file is read as the `mysql` "
        "client reads it, `DELIMITER` included. Each call is a new connection with autocommit on, so temporary tables "
        "and variables do not outlast it. You may create tables, views, routines and triggers, but cannot use global "
        "settings, events or files."
    )
    environments = (Environment("mysql", ("mysql-server=8.4",)),)
    memory_mb = 1536
    mounts_path = False

    _server: Server
    _loader: Loader

    def start(self) -> None:
        from pytest_dataclaw.engines.mysql.loading import Loader
        from pytest_dataclaw.engines.mysql.server import Server

        self._server = Server(self.sandbox)
        self._loader = Loader(self._server, self.dialect)
        self.tables()

    def healthy(self) -> bool:
        return self._server.answers()

    def wipe(self) -> None:
        self._empty(scrub=True)

    def restore(self, data: Dataset) -> None:
        self._empty(scrub=False)
        self.load(data)

    def _empty(self, scrub: bool) -> None:
        import pymysql

        self.holding = None
        try:
            if scrub and self._server.has_stored_code():
                self.sandbox.stop_processes()
                self.sandbox.remove(self.sandbox.scratch, self.sandbox.temporary)
                self.start()
            else:
                self._server.empty()
        except pymysql.Error as error:
            raise HarnessError(f"MySQL could not be wiped: {error}") from None

    def load(self, data: Dataset) -> list[str]:
        return self._loader.load(data)

    def tables(self) -> list[str]:
        from pytest_dataclaw.engines.mysql.server import DEFAULT_DATABASE, SYSTEM_DATABASES

        with self._session() as session:
            found = session.fetch(
                "SELECT table_schema, table_name FROM information_schema.tables "
                f"WHERE table_schema NOT IN {SYSTEM_DATABASES}"
            )
        return sorted(name if database == DEFAULT_DATABASE else f"{database}.{name}" for database, name in found)

    def describe(self, table: str) -> Result:
        from pytest_dataclaw.engines.mysql.loading import NAMES

        with self._session() as session:
            columns = session.execute([f"SHOW FULL COLUMNS FROM {NAMES.table(table)}"]).rows
            definition = session.fetch(f"SHOW CREATE TABLE {NAMES.table(table)}")[0][1]
        assert columns is not None
        kept = {"Field": "column", "Type": "type", "Null": "nullable", "Default": "default", "Comment": "comment"}
        return Result(columns.select(list(kept)).rename_columns(list(kept.values())), text=definition)

    def query(self, sql: str, params: Mapping[str, str], timeout: float) -> Result:
        with self._session("agent", timeout) as session:
            return session.execute(split(fill(sql, params), self.dialect))

    def read(self, table: str) -> pa.Table | None:
        from pytest_dataclaw.engines.mysql.loading import NAMES, named
        from pytest_dataclaw.engines.rows import too_large

        with self._session() as session:
            if not session.fetch(f"SELECT 1 FROM information_schema.tables WHERE {named(session, table)}"):
                return None
            result = session.execute([f"TABLE {NAMES.table(table)}"], base.MAX_TABLE_ROWS)
        if result.truncated:
            raise too_large(table)
        return result.rows

    def stamp(self, table: str) -> str | None:
        """A digest of the rows, made in the server: PyMySQL reads them far more slowly."""
        from pytest_dataclaw.engines.mysql.loading import NAMES, named

        with self._session() as session:
            columns = session.fetch(
                "SELECT column_name, column_type FROM information_schema.columns "
                f"WHERE {named(session, table)} ORDER BY ordinal_position"
            )
            if not columns:
                return None
            values = [NAMES.column(column) for column, _ in columns]
            values += [f"isnull({NAMES.column(column)})" for column, kind in columns if kind == "json"]
            row = f"json_array({', '.join(values)})"
            digest = f"count(*), sum(cast(conv(left(md5({row}), 16), 16, 10) AS UNSIGNED))"
            try:
                return repr([columns, session.fetch(f"SELECT {digest} FROM {NAMES.table(table)}")])
            except QueryError:
                return None

    def direct(self) -> tuple[int, str]:
        return self._server.port, self._server.lend()

    def attach(self, database: Database) -> None:
        from pytest_dataclaw.engines.mysql.loading import NAMES
        from pytest_dataclaw.tables.text import read_text

        dump = f"USE {NAMES.column(database.name)};\n{read_text(database.path)}" if database.path else ""
        self.load(Dataset(dump, database.dataset(f"{database.name}.").tables, databases=(database.name,)))

    def attached_tables(self, database: str) -> list[str]:
        from pytest_dataclaw.engines.mysql.loading import NAMES

        with self._session("reader") as session:
            return sorted(name for (name,) in session.fetch(f"SHOW TABLES FROM {NAMES.column(database)}"))

    def query_attached(self, database: str, query: str, timeout: float) -> Result:
        from pytest_dataclaw.engines.mysql.loading import NAMES

        with self._session("reader", timeout) as session:
            session.fetch(f"USE {NAMES.column(database)}")
            return session.execute(split(query, self.dialect), attaching.MAX_ATTACHED_ROWS)

    def _session(self, account: Account = "harness", timeout: float = failures.OWN_SECONDS) -> Session:
        from pytest_dataclaw.engines.mysql.session import Session

        return Session(self._server, account, timeout)
