"""PrestoSQL, which is now called Trino, over the trino client."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING

from pytest_dataclaw.engines import base, failures
from pytest_dataclaw.engines.base import Dataset, Engine, QueryError, Result
from pytest_dataclaw.engines.script import Dialect, fill, split
from pytest_dataclaw.errors import HarnessError
from pytest_dataclaw.sandbox import Environment

if TYPE_CHECKING:
    import pyarrow as pa

    from pytest_dataclaw.engines.trino.session import Session
    from pytest_dataclaw.engines.trino.warehouse import Snapshot


class PrestoSQL(Engine):
    name = "prestosql"
    label = "PrestoSQL"
    version = "434"
    dialect = Dialect()
    guide = (
        "Trino 434 (formerly PrestoSQL) runs the SQL, in UTC, on the Hive connector; the catalog is `hive`. There is "
        "no `MERGE`, `UPDATE`, `TRUNCATE`, `INSERT OVERWRITE` or `CREATE OR REPLACE TABLE`, and `DELETE` removes only "
        "whole partitions or all rows. After `SET SESSION hive.insert_existing_partitions_behavior = 'OVERWRITE'`, an "
        "`INSERT` replaces the partitions that it writes. Stored timestamps have milliseconds and no zone. Each call "
        "is a new session."
    )
    environments = (Environment("trino", ("trino-server==434",)),)
    memory_mb = 2304
    jvm = True

    def start(self) -> None:
        from pytest_dataclaw.engines.rows import Prepared
        from pytest_dataclaw.engines.trino.server import DEFAULT_SCHEMA, Server
        from pytest_dataclaw.engines.trino.warehouse import Warehouse

        self._server = Server(self.sandbox)
        self._warehouse = Warehouse(self.sandbox, self._server)
        self._prepared: Prepared[tuple[Snapshot, list[str]]] = Prepared()
        self._lent = self._stopped_a_query = False
        self._change_users()

        def probe() -> None:
            if not self._server.answers():
                raise QueryError("it does not answer")
            schema = f'CREATE SCHEMA IF NOT EXISTS "{DEFAULT_SCHEMA}"'
            self._execute([schema, "CREATE TABLE IF NOT EXISTS probe (a INT)", "TABLE probe", "DROP TABLE probe"])

        failures.wait_until_ready(self.label, self._server.process, probe, (QueryError,), pause=0.5)
        # The settings name the administrator, and some table properties make Trino quote a file in an error.
        self.sandbox.remove(f"{self.sandbox.scratch}/etc")
        empty = self._warehouse.snapshot()
        assert empty is not None
        self._empty = empty

    def healthy(self) -> bool:
        return self._server.answers()

    def worn(self) -> bool:
        # A thread that is busy inside one function does not notice that its query was cancelled.
        return self._stopped_a_query

    def wipe(self) -> None:
        self._return_to(self._empty)

    def load(self, data: Dataset) -> list[str]:
        from pytest_dataclaw.engines.trino.loading import Loader

        if prepared := self._prepared.find(data):
            self._return_to(prepared[0])
            return list(prepared[1])
        notices = Loader(self._warehouse, self.dialect, self._execute).load(data)
        if snapshot := self._warehouse.snapshot():
            self._prepared.keep(data, (snapshot, notices))
        return notices

    def restore(self, data: Dataset) -> None:
        if not self._prepared.find(data):
            self.wipe()
        self.load(data)

    def tables(self) -> list[str]:
        return self._warehouse.tables()

    def describe(self, table: str) -> Result:
        from pytest_dataclaw.engines.trino.loading import NAMES

        columns = self._execute([f"DESCRIBE {NAMES.table(table)}"]).rows
        kind = "TABLE" if self._warehouse.is_table(table) else "VIEW"
        definition = self._execute([f"SHOW CREATE {kind} {NAMES.table(table)}"]).rows
        assert columns is not None and definition is not None
        return Result(
            columns.rename_columns([name.lower() for name in columns.column_names]), text=str(definition[0][0])
        )

    def query(self, sql: str, params: Mapping[str, str], timeout: float) -> Result:
        session = self._session(self._agent, timeout)
        try:
            return session.execute(split(fill(sql, params), self.dialect))
        finally:
            self._stopped_a_query |= session.late

    def read(self, table: str) -> pa.Table | None:
        from pytest_dataclaw.engines.rows import too_large
        from pytest_dataclaw.engines.trino.loading import NAMES

        if not self._warehouse.declaration(table):
            return None
        result = self._execute([f"TABLE {NAMES.table(table)}"], base.MAX_TABLE_ROWS)
        if result.truncated:
            raise too_large(table)
        return result.rows

    def stamp(self, table: str) -> str | None:
        return self._warehouse.stamp(table)

    def direct(self) -> tuple[int, str]:
        from pytest_dataclaw.engines.trino.server import CATALOG, DEFAULT_SCHEMA

        self._lent = True
        return self._server.port, f"trino://{self._agent}@127.0.0.1:{{port}}/{CATALOG}/{DEFAULT_SCHEMA}"

    def _return_to(self, snapshot: Snapshot) -> None:
        if self._lent:
            self._server.stop_queries()
        self._change_users()
        try:
            self._warehouse.replace(snapshot, self._session(self._harness))
        except QueryError as error:
            raise HarnessError(f"Trino could not be wiped: {error}") from None

    def _change_users(self) -> None:
        from pytest_dataclaw.engines.trino.server import new_user

        self._agent, self._harness = new_user(), new_user()

    def _execute(self, statements: Sequence[str], limit: int = base.MAX_QUERY_ROWS) -> Result:
        return self._session(self._harness).execute(statements, limit)

    def _session(self, user: str, timeout: float = failures.OWN_SECONDS) -> Session:
        from pytest_dataclaw.engines.trino.session import Session

        return Session(self._server, user, timeout)
