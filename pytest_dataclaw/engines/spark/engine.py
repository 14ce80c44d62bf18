"""What PySpark and HiveSQL share: loading, querying and reading tables in Spark."""

import time
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass

import pyarrow as pa

from pytest_dataclaw.engines.base import MAX_QUERY_ROWS, Dataset, Program, QueryError, Result
from pytest_dataclaw.engines.spark import load_data
from pytest_dataclaw.engines.spark.jvm import GRACE, Execute, SparkJvm
from pytest_dataclaw.engines.spark.layout import TableLayout, from_stream
from pytest_dataclaw.engines.spark.loading import deliver
from pytest_dataclaw.engines.spark.statements import HiveScript, Surroundings, is_setting, read_script
from pytest_dataclaw.engines.sql import failures
from pytest_dataclaw.engines.sql.engine import Step, if_not_exists
from pytest_dataclaw.engines.sql.losses import in_hive_format
from pytest_dataclaw.engines.sql.names import TableName
from pytest_dataclaw.engines.sql.rows import limited
from pytest_dataclaw.sandbox.resident import Lost

_LARGEST_EXPORT = 2 << 30


@dataclass(frozen=True)
class Client:
    """A command-line client that a shell job has started."""

    folder: str
    """Where its relative paths start."""
    show: Callable[[Result], None]
    """Gets the rows of each statement that gives any."""


class Spark(SparkJvm):
    loads_as_given = True
    _has_defaults = False
    _clearing = "TRUNCATE TABLE"

    def load(self, data: Dataset) -> list[str]:
        with self._own_work("load the data"):
            self._filled = data.tables.keys()
            if data.files:
                self._put_files(data.files)
            notices = super().load(data)
            self._ask("end", patience=GRACE)
            self._catalog("save")
        self._loaded = data
        return notices

    def restore(self, data: Dataset) -> None:
        with suppress(Lost, QueryError):
            if (data is self._loaded or data == self._loaded) and self._catalog("restore"):
                return
        super().restore(data)

    def tables(self) -> list[str]:
        with self._own_work("list its tables"):
            return sorted(name.removeprefix("default.") for name in self._catalog("tables"))

    def views(self) -> list[str]:
        with self._own_work("list its views"):
            return sorted(name.removeprefix("default.") for name in self._catalog("views"))

    def describe(self, table: str) -> Result:
        with self._own_work(f"describe {table}"):
            layout = self._layout(table)
            if layout is None:
                raise QueryError(f"there is no table or view named {table}")
            return layout.describe(self._catalog("partitions", table) if layout.partitions else [])

    def query(self, sql: str, params: Mapping[str, str], timeout: float, client: Client | None = None) -> Result:
        last, done, folder = Result(), 0, client.folder if client else self.sandbox.workspace
        with self._run(timeout) as (deadline, _), self._session() as execute:
            script = read_script(sql, params, self._surroundings(folder), from_shell=client is not None)
            if client:
                self._ask("change_folder", folder=folder)
            try:
                for statement in script.statements:
                    if time.monotonic() >= deadline:
                        raise QueryError("out of time")
                    for step in self._steps(script, done, folder):
                        found = execute(step, deadline + GRACE - time.monotonic())
                    if client and found.rows is not None and not is_setting(statement):
                        client.show(found)
                    last, done = last if found.rows is None or is_setting(statement) else found, done + 1
            except QueryError as error:
                message = failures.timed_out(timeout) if time.monotonic() >= deadline else str(error)
                raise failures.statement_failed(script.statements, done, message) from None
            finally:
                self._execute(script.cleanup(done))
        return Result(last.rows, last.truncated, "\n".join(script.notices))

    def run(self, program: Program, timeout: float) -> Result:
        with self._own_work("take the program's files"):
            self._put_files(program.files)
        return super().run(program, timeout)

    def change_token(self, table: str) -> str | None:
        with suppress(Lost, QueryError):
            token: str | None = self._catalog("change_token", table)
            return token
        return None

    def _select_all(self, name: TableName, limit: int) -> Result | None:
        # A view is the agent's code: it may never end, or kill the JVM.
        with self._run(failures.OWN_SECONDS, tidy=False) as (deadline, _):
            within = deadline + GRACE - time.monotonic()
            if self._shared:
                self._catalog("expect_changes")
            names = self._ask("read", within, name=str(name), quoted=self.types.table(name), most=limit + 1)
            return None if names is None else limited(self._exported(names), limit)

    def _run_script(self, sql: str, params: Mapping[str, str]) -> list[str]:
        script = read_script(sql, params, self._surroundings(self.sandbox.workspace, self._filled))
        self._ask("open")
        for index in range(len(script.statements)):
            try:
                for step in self._steps(script, index, self.sandbox.workspace):
                    self._ask("sql", statement=if_not_exists(step), most=0)
            except QueryError as error:
                raise failures.statement_failed(script.statements, index, str(error)) from None
        self._execute(script.cleanup(len(script.statements)))
        return script.notices

    def _surroundings(self, folder: str, filled: Collection[str] = ()) -> Surroundings:
        return Surroundings(
            has_class=lambda name: self._ask("has_class", name=name),
            has_table=lambda name: self._layout(name) is not None,
            files_at=lambda path: self._ask("files_at", path=path, folder=folder),
            workspace=self.sandbox.workspace,
            filled=filled,
        )

    def _steps(self, script: HiveScript, index: int, folder: str) -> Iterator[str]:
        """The statements that do the work of one of the script's. Only `LOAD DATA` takes more than itself."""
        load, staging = script.loads.get(index), f"{self._root}/load_data"
        if load:
            self._catalog("expect_changes")
        layout = load and self._layout(load.table)
        if not (load and layout and (files := self._ask("files_at", path=load.path, folder=folder))):
            yield script.statements[index]
            return
        is_text = self._ask("stage", sources=files, folder=staging, **load_data.preparation(layout))
        yield from load_data.text_statements(load, layout, staging) if is_text else [load.statement(staging)]
        self.sandbox.remove(staging, *(() if load.local else files))

    def _declared_schema(self, name: TableName) -> pa.Schema | None:
        layout = self._layout(str(name))
        return layout and pa.schema([column.with_metadata({"storage": layout.format}) for column in layout.arrow])

    def _loss(self, column: pa.Field, given: pa.ChunkedArray, converted: pa.ChunkedArray) -> str | None:
        storage = column.metadata[b"storage"].decode()
        return in_hive_format(storage, converted, julian=True) or super()._loss(column, given, converted)

    def _insertion(self, name: TableName, rows: pa.Table) -> Step:
        layout, staging = self._layout(str(name)), f"{self._root}/staging"
        assert layout
        folder, files, statements = deliver(name, rows, layout, staging, self._file_name("loaded"))

        def insert() -> None:
            self.sandbox.put(folder, files)
            self._execute(statements)
            self.sandbox.remove(staging)

        return insert

    @contextmanager
    def _local_session(self) -> Iterator[Execute]:
        def execute(statement: str, within: float) -> Result:
            most = 0 if is_setting(statement) else MAX_QUERY_ROWS + 1
            return limited(self._exported(self._ask("sql", within, statement=statement, most=most)), MAX_QUERY_ROWS)

        self._ask("open")
        yield execute

    def _execute(self, statements: Sequence[str], timeout: float = failures.OWN_SECONDS, limit: int = 0) -> Result:
        """For the harness's and the task's statements, whose rows are not fetched."""
        if statements:
            self._ask("open")
        return failures.run_each(statements, lambda sql, _: Result(self._ask("sql", timeout, statement=sql, most=0)))

    def _layout(self, table: str) -> TableLayout | None:
        found = self._catalog("layout", table)
        return TableLayout(**found) if found else None

    def _exported(self, names: list[str] | None) -> pa.Table | None:
        if names is None:
            return None
        stream = self.sandbox.get(f"{self._root}/out", first=["rows"], limit=_LARGEST_EXPORT).get("rows")
        if stream is None:
            raise QueryError("the rows take more than 2 GB, which is more than can be read")
        return from_stream(stream, names)
