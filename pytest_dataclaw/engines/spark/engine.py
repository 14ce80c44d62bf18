"""What PySpark and HiveSQL share: the JVM's life, and running and reading in it."""

from __future__ import annotations

import time
from abc import abstractmethod
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, contextmanager, suppress
from typing import TYPE_CHECKING, Any, ClassVar

from pytest_dataclaw.engines import failures
from pytest_dataclaw.engines.base import MAX_QUERY_ROWS, MAX_TABLE_ROWS, Dataset, Engine, Program, QueryError, Result
from pytest_dataclaw.engines.spark.configuration import java_options
from pytest_dataclaw.engines.spark.launching import SPARK, Guest
from pytest_dataclaw.engines.spark.resident import Lost, Resident
from pytest_dataclaw.engines.spark.statements import DIALECT, is_setting, read_script
from pytest_dataclaw.errors import HarnessError
from pytest_dataclaw.sandbox import Files, Sandbox, SandboxError

if TYPE_CHECKING:
    import pyarrow as pa

    from pytest_dataclaw.engines.spark.layout import Layout

GRACE = 15.0
"""How long cancelled work may take to stop, before the JVM is killed."""
NATIVE_FORMATS = ("spark.sql.hive.convertMetastoreOrc", "spark.sql.hive.convertMetastoreParquet")
SESSION = {
    # Variables are filled in here. Spark would put an empty text for an unknown one.
    "spark.sql.variable.substitute": "false",
    **dict.fromkeys(NATIVE_FORMATS, "true"),
}

Execute = Callable[[str, float], "pa.Table | None"]
"""Runs a statement, and gives up after so many seconds. Returns one row over `MAX_QUERY_ROWS` at most."""

_LARGEST_EXPORT = 2 << 30


class Spark(Engine):
    version = "3.5.5"
    dialect = DIALECT
    environments = (SPARK,)
    memory_mb = 2560
    jvm = True

    _storage: ClassVar[str]
    """The format of a table that the task's DDL lacks."""
    _serves_hive: ClassVar[bool] = False

    def __init__(self, sandbox: Sandbox) -> None:
        super().__init__(sandbox)
        self._root = f"{sandbox.scratch}/spark"
        self._guest = Guest(sandbox, self._root)
        self._resident: Resident | None = None
        self._pids: list[int] = []
        self._loaded: Dataset | None = None
        self._shared = False
        """Whether an agent's own driver may change tables at any time."""

    def _properties(self) -> dict[str, str]:
        """Spark's settings for this engine alone."""
        return {}

    @abstractmethod
    def _session(self) -> AbstractContextManager[Execute]:
        """A new session, for the agent's SQL."""

    def start(self) -> None:
        self._guest.put_code()
        resident = self._resident = Resident(self._guest.spawn("resident"))
        box = self.sandbox
        try:
            jvm = resident.ask(
                "start",
                failures.START_SECONDS,
                options=java_options(self._root, box.temporary, self._properties()),
                root=self._root,
                writable=[box.workspace, box.scratch, box.home, box.temporary],
                hive=self._serves_hive,
                session=SESSION,
            )
            self._pids = [resident.process.pid, jvm]
            self._finish_start()
            with self._session() as execute:
                for statement in (f"CREATE TABLE t (a INT) {self._storage}", "SELECT * FROM t", "DROP TABLE t"):
                    execute(statement, failures.START_SECONDS)
            resident.ask("ready", keep=[self._guest.forks])
        except (Lost, QueryError) as error:
            resident.kill()
            log = f"{resident.process.stderr.decode(errors='replace')}\n{error}"
            raise failures.start_failed(self.label, "its JVM ended or failed", log) from None

    def _finish_start(self) -> None:
        """What else must be up before the first query."""

    def healthy(self) -> bool:
        with suppress(Lost, QueryError):
            return self.sandbox.alive and bool(self._ask("alive", within=60))
        return False

    def worn(self) -> bool:
        with suppress(Lost, QueryError):
            return bool(self._ask("worn"))
        return True

    def wipe(self) -> None:
        self._loaded, self._shared = None, False
        self.sandbox.stop_processes(keep=self._pids)
        with suppress(Lost, QueryError):
            if self._ask("wipe", patience=GRACE):
                self._guest.put_code()
                return
        box = self.sandbox
        box.stop_processes()
        box.remove(box.workspace, box.scratch, box.home, box.temporary)
        self.start()

    def load(self, data: Dataset) -> list[str]:
        from pytest_dataclaw.engines.spark.loading import Loader

        loader = Loader(self.sandbox, f"{self._root}/staging", self._storage, self._run_own, self._layout)
        with self._own_work("load the data"):
            notices = loader.load(data)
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

    def describe(self, table: str) -> Result:
        with self._own_work(f"describe {table}"):
            layout = self._layout(table)
            if layout is None:
                raise QueryError(f"there is no table or view named {table}")
            return layout.describe(self._catalog("partitions", table) if layout.partitions else [])

    def query(self, sql: str, params: Mapping[str, str], timeout: float) -> Result:
        script = read_script(sql, params)
        rows, done = None, 0
        with self._run(timeout) as (deadline, _), self._session() as execute:
            try:
                for statement in script.statements:
                    if time.monotonic() >= deadline:
                        raise QueryError("out of time")
                    found = execute(statement, deadline + GRACE - time.monotonic())
                    rows, done = rows if found is None or is_setting(statement) else found, done + 1
            except QueryError as error:
                message = failures.timed_out(timeout) if time.monotonic() >= deadline else str(error)
                raise failures.statement_failed(script.statements, done, message) from None
            finally:
                self._run_own(script.cleanup(done))
        text = "\n".join(script.notices)
        if rows is None:
            return Result(text=text)
        return Result(rows.slice(0, MAX_QUERY_ROWS), rows.num_rows > MAX_QUERY_ROWS, text)

    def run(self, program: Program, timeout: float) -> Result:
        with self._own_work("take the program's files"):
            self._put_files(program.files)
        return super().run(program, timeout)

    def read(self, table: str) -> pa.Table | None:
        from pytest_dataclaw.engines.rows import too_large
        from pytest_dataclaw.engines.spark.layout import TYPE_NAMES

        # A view is the agent's code: it may never end, or kill the JVM.
        with self._run(failures.OWN_SECONDS, tidy=False) as (deadline, _):
            within = deadline + GRACE - time.monotonic()
            if self._shared:
                self._catalog("expect_changes")
            names = self._ask("read", within, name=table, quoted=TYPE_NAMES.table(table), most=MAX_TABLE_ROWS + 1)
            rows = self._exported(names)
        if rows is not None and rows.num_rows > MAX_TABLE_ROWS:
            raise too_large(table)
        return rows

    def stamp(self, table: str) -> str | None:
        with suppress(Lost, QueryError):
            stamp: str | None = self._catalog("stamp", table)
            return stamp
        return None

    @contextmanager
    def _run(self, timeout: float, gateway: bool = False, tidy: bool = True) -> Iterator[tuple[float, Any]]:
        """One run of the agent's code. After it nothing runs on: its jobs have stopped, or else the JVM is killed."""
        deadline = time.monotonic() + timeout
        try:
            address = self._ask("begin", seconds=timeout, gateway=gateway)
            try:
                yield deadline, address
            finally:
                self.sandbox.stop_processes(keep=self._pids)
                self._end_run(tidy)
        except (Lost, SandboxError):
            self._kill()
            late = time.monotonic() >= deadline
            raise QueryError(failures.timed_out(timeout) if late else failures.died(self.label)) from None

    def _end_run(self, tidy: bool) -> None:
        with suppress(QueryError):
            if self._ask("end", 4 * GRACE, patience=GRACE, tidy=tidy):
                return
        raise Lost

    @contextmanager
    def _own_work(self, what: str) -> Iterator[None]:
        try:
            yield
        except Lost:
            raise HarnessError(f"{self.label} could not {what}: its JVM has died or does not answer") from None

    @contextmanager
    def _local_session(self) -> Iterator[Execute]:
        def execute(statement: str, within: float) -> pa.Table | None:
            most = 0 if is_setting(statement) else MAX_QUERY_ROWS + 1
            return self._exported(self._ask("sql", within, statement=statement, most=most))

        self._ask("open")
        yield execute

    def _run_own(self, statements: Sequence[str]) -> None:
        if statements:
            self._ask("open")
        for index, statement in enumerate(statements):
            try:
                self._ask("sql", statement=statement, most=0)
            except QueryError as error:
                raise failures.statement_failed(statements, index, str(error)) from None

    def _layout(self, table: str) -> Layout | None:
        from pytest_dataclaw.engines.spark.layout import Layout

        found = self._catalog("layout", table)
        return Layout(**found) if found else None

    def _exported(self, names: list[str] | None) -> pa.Table | None:
        from pytest_dataclaw.engines.spark.layout import from_stream

        if names is None:
            return None
        stream = self.sandbox.get(f"{self._root}/out", first=["rows"], limit=_LARGEST_EXPORT).get("rows")
        if stream is None:
            raise QueryError("the rows take more than 2 GB, which is more than can be read")
        return from_stream(stream, names)

    def _catalog(self, method: str, *arguments: str) -> Any:
        if self._shared:
            self._ask("catalog", method="expect_changes", arguments=())
        return self._ask("catalog", method=method, arguments=arguments)

    def _ask(self, op: str, within: float = failures.OWN_SECONDS, **arguments: object) -> Any:
        if self._resident is None:
            raise Lost
        return self._resident.ask(op, within, **arguments)

    def _kill(self) -> None:
        if self._resident:
            self._resident.kill()

    def _put_files(self, files: Files) -> None:
        """The workspace is the JVM's current folder too, so a relative path means the same to Python and to Spark."""
        self._ask("clear", folder=self.sandbox.workspace)
        self.sandbox.put(self.sandbox.workspace, files)
