"""Apache Hive's own HiveServer2, on Tez in local mode, through PyHive."""

import hashlib
import math
import time
from collections.abc import Mapping, Sequence
from dataclasses import replace

import pyarrow as pa

from pytest_dataclaw.engines.base import MAX_QUERY_ROWS, Dataset, QueryError, Result
from pytest_dataclaw.engines.builtin import BUILTIN
from pytest_dataclaw.engines.hive.catalog import as_declared, read_layout
from pytest_dataclaw.engines.hive.script import (
    keeps_definitions,
    leaves_traces,
    only_defines,
    with_limit,
    without_cluster,
)
from pytest_dataclaw.engines.hive.server import Server
from pytest_dataclaw.engines.spark.layout import TYPES, TableLayout
from pytest_dataclaw.engines.spark.loading import deliver
from pytest_dataclaw.engines.spark.statements import is_query, with_shell_parameters
from pytest_dataclaw.engines.sql import failures
from pytest_dataclaw.engines.sql.engine import SqlEngine, Step
from pytest_dataclaw.engines.sql.losses import in_hive_format
from pytest_dataclaw.engines.sql.names import TableName
from pytest_dataclaw.engines.trino.loading import as_parquet
from pytest_dataclaw.sandbox.resident import Lost

_GRACE_SECONDS = 15
_SESSIONS = 1500
"""A server's heap grows with each session, so it is replaced after this many."""


class Hive(SqlEngine, spec=BUILTIN["hive"]):
    types = replace(TYPES, storage="STORED AS PARQUET")
    loads_as_given = True
    _has_defaults = False
    _clearing = "TRUNCATE TABLE"

    def start(self) -> None:
        self._server = Server(self.sandbox)
        self._layouts: dict[TableName, TableLayout | None] = {}
        self._sessions = 0
        self._needs_restart = False
        self._restorable: Dataset | None = None
        """What was loaded, while nothing but rows and partitions has changed since."""
        self._insertions: list[tuple[TableName, Step]] = []
        self._loaded_files: set[bytes] = set()

    def healthy(self) -> bool:
        return self.sandbox.alive and self._server.process.wait(0) is None

    def needs_recycling(self) -> bool:
        return self._needs_restart or self._sessions > _SESSIONS

    def load(self, data: Dataset) -> list[str]:
        self._insertions = []
        notices = super().load(data)
        if not data.scripts and all(map(only_defines, self.statements(data.ddl))):
            self._restorable, self._loaded_files = data, self._files()
        return notices

    def restore(self, data: Dataset) -> None:
        """If no definition has changed, only the tables whose files have are loaded again."""
        if data is not self._restorable or self._needs_restart or self._appends:
            super().restore(data)
            return
        changed = [line.decode() for line in self._files() ^ self._loaded_files]
        insertions = list(self._insertions)
        for name in map(TableName.parse, self.tables()):
            layout = self._layout(name)
            if layout and not layout.view and any(line.startswith(f"{layout.folder}/") for line in changed):
                self.sandbox.run(["find", layout.folder, "-mindepth", "1", "-delete"])
                if layout.partitions:
                    self._execute([f"MSCK REPAIR TABLE {TYPES.table(name)} DROP PARTITIONS"])
                for insert in (step for table, step in insertions if table == name):
                    insert()
        self._restorable, self._insertions, self._loaded_files = data, insertions, self._files()

    def wipe(self) -> None:
        self._restorable = None
        if self._needs_restart:
            self.start()
            return
        dropped = [f"DROP DATABASE {TYPES.column(name)} CASCADE" for name in self._databases() if name != "default"]
        views = self._names("SHOW VIEWS")
        dropped += [f"DROP VIEW {TYPES.column(name)}" for name in views]
        dropped += [f"DROP TABLE {TYPES.column(name)}" for name in self._names("SHOW TABLES") if name not in views]
        self._execute(dropped)
        self.sandbox.remove(self.sandbox.workspace, self.sandbox.home)
        self.sandbox.run(["find", self.sandbox.temporary, "-type", "f", "!", "-name", "*.so", "-delete"])

    def tables(self) -> list[str]:
        return self._listed("TABLES")

    def views(self) -> list[str]:
        return self._listed("VIEWS")

    def describe(self, table: str) -> Result:
        if (layout := self._layout(TableName.parse(table.lower()))) is None:
            raise QueryError(f"there is no table {table}")
        has_partitions = layout.partitions and not layout.view
        return layout.describe(self._names(f"SHOW PARTITIONS {TYPES.table(table)}") if has_partitions else [])

    def query(self, sql: str, params: Mapping[str, str], timeout: float) -> Result:
        notices: list[str] = []
        statements = [self._adapted(statement, notices) for statement in self._split(sql, params)]
        result = self._execute(list(filter(None, statements)), timeout)
        return replace(result, text="\n".join(notices))

    def change_token(self, table: str) -> str | None:
        layout = self._layout(TableName.parse(table))
        if layout is None or layout.view:
            return None
        listing = self.sandbox.run(["find", layout.folder, "-type", "f", "-printf", r"%P %s %T@\n"])
        files = sorted(listing.stdout.splitlines())
        return (
            None if listing.code else hashlib.sha256(ascii([self.describe(table), layout, files]).encode()).hexdigest()
        )

    def direct(self) -> tuple[int, str]:
        self._needs_restart = True
        return self._server.port, "hive://agent@127.0.0.1:{port}/default"

    def _execute(
        self, statements: Sequence[str], timeout: float = failures.OWN_SECONDS, limit: int = MAX_QUERY_ROWS
    ) -> Result:
        deadline = time.monotonic() + timeout

        def run(statement: str, _: bool) -> Result:
            left = max(1, math.ceil(deadline - time.monotonic()))
            try:
                send(f"SET hive.query.timeout.seconds={left}", failures.OWN_SECONDS)
                result = send(with_limit(statement, limit + 1), left + _GRACE_SECONDS)
            except (Lost, QueryError) as error:
                late, lost = time.monotonic() > deadline, isinstance(error, Lost)
                self._needs_restart |= late or lost  # A task that is busy in one function does not notice its end.
                if late or lost:
                    raise QueryError(failures.timed_out(timeout) if late else failures.died(self.label)) from None
                raise
            return result if _gives_rows(statement) else Result()

        if not statements:
            return Result()
        if not all(map(keeps_definitions, statements)):
            self._layouts.clear()
            self._restorable = None
        self._sessions += 1
        try:
            with self._server.session(limit) as send:
                return failures.run_each(statements, run)
        except Lost:
            raise QueryError(failures.died(self.label)) from None

    def _split(self, sql: str, params: Mapping[str, str]) -> list[str]:
        return super()._split(with_shell_parameters(sql, params), params)

    def _adapted(self, statement: str, notices: list[str]) -> str:
        self._needs_restart |= leaves_traces(statement)
        return without_cluster(statement, notices)

    def _select_all(self, name: TableName, limit: int) -> Result | None:
        if (layout := self._layout(name)) is None:
            return None
        result = self._execute([f"SELECT * FROM {TYPES.table(name)}"], limit=limit)
        return replace(result, rows=as_declared(result.rows, layout))

    def _declared_schema(self, name: TableName) -> pa.Schema | None:
        if (layout := self._layout(name)) is None:
            return None
        return pa.schema([field.with_metadata({"storage": layout.format}) for field in layout.arrow])

    def _loss(self, column: pa.Field, given: pa.ChunkedArray, converted: pa.ChunkedArray) -> str | None:
        storage = column.metadata[b"storage"].decode()
        return in_hive_format(storage, converted, julian=False) or super()._loss(column, given, converted)

    def _insertion(self, name: TableName, rows: pa.Table) -> Step:
        layout, staging = self._layout(name), f"{self.sandbox.workspace}/incoming"
        assert layout
        folder, files, statements = deliver(name, rows, layout, staging, self._file_name("rows"))
        if folder == staging:
            files = {"rows.parquet": as_parquet(rows)}  # Hive would read Spark's timestamps in the Julian calendar.
            columns = ", ".join(f"{TYPES.column(column)} {kind}" for column, kind in layout.spellings.items())
            statements = [
                f"CREATE TEMPORARY EXTERNAL TABLE dce_incoming ({columns}) STORED AS PARQUET LOCATION '{staging}'",
                f"INSERT INTO {TYPES.table(name)} SELECT * FROM dce_incoming",
            ]

        def insert() -> None:
            self.sandbox.remove(staging)
            self.sandbox.put(folder, files)
            self._execute(statements)
            self.sandbox.remove(staging)
            self._insertions.append((name, insert))

        return insert

    def _layout(self, name: TableName) -> TableLayout | None:
        if name not in self._layouts or self._needs_restart:  # An agent's own driver may have changed it.
            try:
                self._layouts[name] = read_layout(self._execute([f"DESCRIBE FORMATTED {TYPES.table(name)}"]).rows)
            except QueryError as error:
                if "[Error 10001]" not in str(error) and "[Error 10072]" not in str(error):
                    raise
                self._layouts[name] = None
        return self._layouts[name]

    def _files(self) -> set[bytes]:
        """The warehouse's files, each with its size and time, and its folders."""
        find = ["find", f"{self.sandbox.workspace}/warehouse", "-type", "f", "-printf", r"%p %s %T@\n", "-o", "-print"]
        return set(self.sandbox.run(find).stdout.splitlines())

    def _databases(self) -> list[str]:
        return self._names("SHOW DATABASES")

    def _listed(self, what: str) -> list[str]:
        return sorted(
            name if database == "default" else f"{database}.{name}"
            for database in self._databases()
            for name in self._names(f"SHOW {what} IN {TYPES.column(database)}")
        )

    def _names(self, statement: str) -> list[str]:
        rows = self._execute([statement]).rows
        return [] if rows is None else list(rows[0].to_pylist())


def _gives_rows(statement: str) -> bool:
    """Hive describes the rows of an INSERT too, and then sends none."""
    word = statement.split(maxsplit=1)[0].lower()
    return (
        is_query(statement)
        or word in ("show", "desc", "describe", "explain")
        or (word == "set" and "=" not in statement)
    )
