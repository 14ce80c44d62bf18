"""PrestoSQL, which is now called Trino, over the trino client."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager

import pyarrow as pa

from pytest_dataclaw.engines import byte_counters
from pytest_dataclaw.engines.base import MAX_QUERY_ROWS, Dataset, QueryError, Result
from pytest_dataclaw.engines.builtin import BUILTIN
from pytest_dataclaw.engines.sql.engine import SqlEngine, Step
from pytest_dataclaw.engines.sql.failures import OWN_SECONDS, wait_until_ready
from pytest_dataclaw.engines.sql.losses import in_hive_format
from pytest_dataclaw.engines.sql.names import TableName, literal
from pytest_dataclaw.engines.sql.rows import RecentLoads, limited
from pytest_dataclaw.engines.sql.types import arrow_type
from pytest_dataclaw.engines.trino.loading import TYPES, as_parquet, from_placed_files, partitions, without_location
from pytest_dataclaw.engines.trino.server import DEFAULT_SCHEMA, LOADER, Server, new_user
from pytest_dataclaw.engines.trino.session import Session
from pytest_dataclaw.engines.trino.warehouse import Snapshot, WarehouseFolder
from pytest_dataclaw.errors import HarnessError

_INCOMING = TableName("", "dce_incoming")


class PrestoSQL(SqlEngine, spec=BUILTIN["prestosql"]):
    types = TYPES
    _catalog = "hive"
    loads_as_given = True
    _has_defaults = False
    _second_digits = 3
    _counts: dict[str, int] | None = None

    def start(self) -> None:
        self._server = Server(self.sandbox, self._catalog)
        self._warehouse = WarehouseFolder(self.sandbox, self._server)
        self._snapshots = RecentLoads[tuple[Snapshot, list[str]]]()
        self._lent = self._stopped_a_query = False
        self._change_users()

        def probe() -> None:
            if not self._server.answers():
                raise QueryError("it does not answer")
            schema = f'CREATE SCHEMA IF NOT EXISTS "{DEFAULT_SCHEMA}"'
            self._execute([schema, "CREATE TABLE IF NOT EXISTS probe (a INT)", "TABLE probe", "DROP TABLE probe"])

        wait_until_ready(self.label, self._server.process, probe, (QueryError,), pause=0.5)
        # The settings name the administrator, and some table properties make Trino quote a file in an error.
        self.sandbox.remove(f"{self.sandbox.scratch}/etc")
        empty = self._warehouse.snapshot()
        assert empty is not None
        self._empty = empty

    def healthy(self) -> bool:
        return self._server.answers()

    def needs_recycling(self) -> bool:
        # A thread that is busy inside one function does not notice that its query was cancelled.
        return self._stopped_a_query

    def wipe(self) -> None:
        self._return_to(self._empty)

    def load(self, data: Dataset) -> list[str]:
        if prepared := self._snapshots.find(data):
            self._return_to(prepared[0])
            return list(prepared[1])
        notices = super().load(data)
        if snapshot := self._warehouse.snapshot():
            self._snapshots.keep(data, (snapshot, notices))
        return notices

    def restore(self, data: Dataset) -> None:
        if not self._snapshots.find(data):
            self.wipe()
        self.load(data)

    def tables(self) -> list[str]:
        return self._warehouse.tables()

    def views(self) -> list[str]:
        return [name for name in self.tables() if not self._warehouse.is_table(name)]

    def describe(self, table: str) -> Result:
        columns = self._execute([f"DESCRIBE {TYPES.table(table)}"]).rows
        kind = "TABLE" if self._warehouse.is_table(table) else "VIEW"
        definition = self._execute([f"SHOW CREATE {kind} {TYPES.table(table)}"]).rows
        assert columns is not None and definition is not None
        return Result(
            columns.rename_columns([name.lower() for name in columns.column_names]), text=str(definition[0][0])
        )

    def query(self, sql: str, params: Mapping[str, str], timeout: float) -> Result:
        session = Session(self._server, self._agent, timeout, self._counts)
        try:
            return session.execute(self._split(sql, params))
        finally:
            self._stopped_a_query |= session.late

    def change_token(self, table: str) -> str | None:
        return self._warehouse.change_token(table)

    @contextmanager
    def metered(self) -> Iterator[dict[str, int]]:
        self._counts = {}
        byte_counters.add(self._counts, byte_counters.catalog_bytes(self._warehouse.folders()), 0)
        try:
            yield self._counts
        finally:
            self._counts = None

    def stored_bytes(self) -> int:
        return self._warehouse.size()

    def direct(self) -> tuple[int, str]:
        self._lent = True
        return self._server.port, f"trino://{self._agent}@127.0.0.1:{{port}}/{self._catalog}/{DEFAULT_SCHEMA}"

    def _return_to(self, snapshot: Snapshot) -> None:
        if self._lent:
            self._server.stop_queries()
        self._change_users()
        try:
            self._warehouse.replace(snapshot, self._session(self._harness))
        except QueryError as error:
            raise HarnessError(f"Trino could not be wiped: {error}") from None

    def _change_users(self) -> None:
        self._agent, self._harness = new_user(), new_user(LOADER)

    def _execute(self, statements: Sequence[str], timeout: float = OWN_SECONDS, limit: int = MAX_QUERY_ROWS) -> Result:
        return self._session(self._harness, timeout).execute(statements, limit)

    def _select_all(self, name: TableName, limit: int) -> Result | None:
        # Trino sends rows as JSON, which takes a minute for a million of them.
        files = self._warehouse.placed_files(name)
        rows = from_placed_files(files, self._warehouse.declaration(name)) if files else None
        return super()._select_all(name, limit) if rows is None else limited(rows, limit)

    def _adapted(self, statement: str, notices: list[str]) -> str:
        return without_location(statement, self.dialect, notices)

    def _declared_schema(self, name: TableName) -> pa.Schema | None:
        if not (table := self._warehouse.declaration(name)):
            return None
        columns = table["dataColumns"] + table["partitionColumns"]
        notes = {"storage": str(table.get("storageFormat")).lower()}
        return pa.schema([pa.field(c["name"], arrow_type(c["type"], narrow=True), metadata=notes) for c in columns])

    def _loss(self, column: pa.Field, given: pa.ChunkedArray, converted: pa.ChunkedArray) -> str | None:
        storage = column.metadata[b"storage"].decode()
        return in_hive_format(storage, converted, julian=False) or super()._loss(column, given, converted)

    def _insertion(self, name: TableName, rows: pa.Table) -> Step:
        """Rows go in as Parquet files, because planning a long VALUES list takes seconds."""
        table = self._warehouse.declaration(name)
        keys = [column["name"] for column in table["partitionColumns"]]
        parts, target, before, after = partitions(rows, keys), name, [], []
        if parts is None or table.get("storageFormat") != "PARQUET" or table.get("bucketProperty"):
            parts, target = {"": rows}, _INCOMING
            before = [f"CREATE TABLE {target} (LIKE {name.quoted()})"]
            after = [f"INSERT INTO {name.quoted()} TABLE {target}", f"DROP TABLE {target}"]
        elif keys:
            schema = literal(name.database or DEFAULT_SCHEMA)
            after = [f"CALL system.sync_partition_metadata({schema}, {literal(name.table)}, 'ADD')"]
        file = f"{self._file_name('rows')}.parquet"
        files = {folder + file: as_parquet(part) for folder, part in parts.items()}

        def insert() -> None:
            self._execute(before)
            self._warehouse.add(target, files)
            self._execute(after)

        return insert

    def _session(self, user: str, timeout: float = OWN_SECONDS) -> Session:
        return Session(self._server, user, timeout)
