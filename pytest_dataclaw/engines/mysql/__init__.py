"""MySQL, over PyMySQL."""

from collections.abc import Mapping, Sequence
from contextlib import AbstractContextManager

import pyarrow as pa
import pymysql

from pytest_dataclaw.engines import attaching
from pytest_dataclaw.engines.attaching import Attaching, Database
from pytest_dataclaw.engines.base import MAX_QUERY_ROWS, Dataset, QueryError, Result
from pytest_dataclaw.engines.builtin import BUILTIN
from pytest_dataclaw.engines.mysql.counters import Counters
from pytest_dataclaw.engines.mysql.loading import TYPES, column_type, inserts, without_administration
from pytest_dataclaw.engines.mysql.server import DEFAULT_DATABASE, SYSTEM_DATABASES, Account, Server
from pytest_dataclaw.engines.mysql.session import Session
from pytest_dataclaw.engines.sql.dumps import script_text
from pytest_dataclaw.engines.sql.engine import SqlEngine, Step, declared_column
from pytest_dataclaw.engines.sql.failures import OWN_SECONDS
from pytest_dataclaw.engines.sql.names import TableName
from pytest_dataclaw.engines.sql.stored import labelled
from pytest_dataclaw.errors import HarnessError
from pytest_dataclaw.tables.formats import unpacked


class MySQL(Attaching, SqlEngine, spec=BUILTIN["mysql"]):
    types = TYPES
    mounts_path = False
    tokens_digest_rows = True
    _clearing = "TRUNCATE"

    def start(self) -> None:
        self._server = Server(self.sandbox)
        self._counters = Counters(self._server)

    def healthy(self) -> bool:
        return self._server.answers()

    def wipe(self) -> None:
        self._empty(scrub=True)

    def load(self, data: Dataset) -> list[str]:
        notices = super().load(data)
        self._counters = Counters(self._server)
        return notices

    def restore(self, data: Dataset) -> None:
        self._empty(scrub=False)
        self.load(data)

    def _empty(self, scrub: bool) -> None:
        self.attached_key = None
        try:
            if scrub and self._server.has_stored_code():
                self.sandbox.stop_processes()
                self.sandbox.remove(self.sandbox.scratch, self.sandbox.temporary)
                self.start()
            else:
                self._server.empty()
        except pymysql.Error as error:
            raise HarnessError(f"MySQL could not be wiped: {error}") from None

    def tables(self) -> list[str]:
        return self._relations("TRUE")

    def views(self) -> list[str]:
        return self._relations("table_type = 'VIEW'")

    def _relations(self, condition: str) -> list[str]:
        with self._session() as session:
            found = session.fetch(
                "SELECT table_schema, table_name FROM information_schema.tables "
                f"WHERE table_schema NOT IN {SYSTEM_DATABASES} AND {condition}"
            )
        return sorted(name if database == DEFAULT_DATABASE else f"{database}.{name}" for database, name in found)

    def describe(self, table: str) -> Result:
        with self._session() as session:
            columns = session.execute([f"SHOW FULL COLUMNS FROM {TYPES.table(table)}"]).rows
            definition = session.fetch(f"SHOW CREATE TABLE {TYPES.table(table)}")[0][1]
        assert columns is not None
        kept = {"Field": "column", "Type": "type", "Null": "nullable", "Default": "default", "Comment": "comment"}
        return Result(columns.select(list(kept)).rename_columns(list(kept.values())), text=definition)

    def query(self, sql: str, params: Mapping[str, str], timeout: float) -> Result:
        with self._session("agent", timeout) as session:
            return session.execute(self._split(sql, params))

    def change_token(self, table: str) -> str | None:
        """A digest of the visible columns, made in the server: PyMySQL reads them far more slowly."""
        with self._session() as session:
            if not (columns := [column for column in session.columns(TableName.parse(table)) if column[3]]):
                return None
            values = [TYPES.column(column) for column, *_ in columns]
            values += [f"isnull({TYPES.column(column)})" for column, kind, *_ in columns if kind == "json"]
            row = f"json_array({', '.join(values)})"
            digest = f"count(*), sum(cast(conv(left(md5({row}), 16), 16, 10) AS UNSIGNED))"
            try:
                return repr([columns, session.fetch(f"SELECT {digest} FROM {TYPES.table(table)}")])
            except QueryError:
                return None

    def metered(self) -> AbstractContextManager[dict[str, int]]:
        return self._counters.metered()

    def stored_bytes(self) -> int:
        return self._counters.stored_bytes()

    def uncounted(self) -> str | None:
        return self._counters.uncounted()

    def direct(self) -> tuple[int, str]:
        return self._server.port, self._server.lend()

    def attach(self, database: Database) -> None:
        dump = f"USE {TYPES.column(database.name)};\n{script_text(unpacked(database.path))}" if database.path else ""
        self.load(Dataset(dump, database.dataset(f"{database.name}.").tables, databases=(database.name,)))

    def attached_tables(self, database: str) -> list[str]:
        with self._session("reader") as session:
            return sorted(name for (name,) in session.fetch(f"SHOW TABLES FROM {TYPES.column(database)}"))

    def query_attached(self, database: str, query: str, timeout: float) -> Result:
        with self._session("reader", timeout) as session:
            session.fetch(f"USE {TYPES.column(database)}")
            return session.execute(self._split(query, {}), attaching.MAX_ATTACHED_ROWS)

    def _execute(self, statements: Sequence[str], timeout: float = OWN_SECONDS, limit: int = MAX_QUERY_ROWS) -> Result:
        with self._session(timeout=timeout) as session:
            session.fetch("SET foreign_key_checks = 0")
            return session.execute(statements, limit)

    def _select_all(self, name: TableName, limit: int) -> Result | None:
        with self._session() as session:
            columns = [(TYPES.column(c), kind.split()[0]) for c, kind, _, visible in session.columns(name) if visible]
            if not columns:
                return None
            # MySQL sends a FLOAT with six digits, and stores more.
            values = [f"CAST({c} AS DOUBLE) AS {c}" if kind == "float" else c for c, kind in columns]
            result = session.execute([f"SELECT {', '.join(values)} FROM {TYPES.table(name)}"], limit)
        spellings = [kind if kind in ("float", "json") else "" for _, kind in columns]
        return Result(labelled(result.rows, spellings), result.truncated)

    def _adapted(self, statement: str, notices: list[str]) -> str:
        return without_administration(statement, self.dialect, notices)

    def _declared_schema(self, name: TableName) -> pa.Schema | None:
        with self._session() as session:
            columns = session.columns(name)
        return pa.schema([declared_column(c[0], column_type(c[1]), bool(c[2])) for c in columns]) if columns else None

    def _insertion(self, name: TableName, rows: pa.Table) -> Step:
        statements = inserts(name, rows)

        def insert() -> None:
            with self._session() as session:
                session.fetch("SET foreign_key_checks = 0, sql_mode = concat(@@sql_mode, ',NO_AUTO_VALUE_ON_ZERO')")
                for statement in statements:
                    session.fetch(statement)

        return insert

    def _session(self, account: Account = "harness", timeout: float = OWN_SECONDS) -> Session:
        return Session(self._server, account, timeout)
