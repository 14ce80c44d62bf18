"""The life of Spark's resident JVM, and of each run of the agent's code in it."""

import socket
import time
from abc import abstractmethod
from collections.abc import Callable, Collection, Iterator
from contextlib import AbstractContextManager, contextmanager, suppress
from typing import Any, ClassVar

from pytest_dataclaw.engines import byte_counters
from pytest_dataclaw.engines.base import Dataset, QueryError, Result
from pytest_dataclaw.engines.spark.configuration import java_options
from pytest_dataclaw.engines.spark.launching import Launcher
from pytest_dataclaw.engines.spark.messages import without_stack
from pytest_dataclaw.engines.spark.reading import Reading
from pytest_dataclaw.engines.sql import failures
from pytest_dataclaw.engines.sql.engine import SqlEngine
from pytest_dataclaw.errors import HarnessError
from pytest_dataclaw.sandbox import Files, Process, Sandbox, SandboxError
from pytest_dataclaw.sandbox.resident import Lost, Resident

GRACE = 15.0
"""How long cancelled work may take to stop, before the JVM is killed."""
NATIVE_FORMATS = ("spark.sql.hive.convertMetastoreOrc", "spark.sql.hive.convertMetastoreParquet")
SESSION = {
    # Variables are filled in here. Spark would put an empty text for an unknown one.
    "spark.sql.variable.substitute": "false",
    **dict.fromkeys(NATIVE_FORMATS, "true"),
}

Execute = Callable[[str, float], Result]
"""Runs a statement, and gives up after so many seconds."""


class SparkJvm(SqlEngine):
    _serves_hive: ClassVar[bool] = False

    def __init__(self, sandbox: Sandbox) -> None:
        super().__init__(sandbox)
        self._root = f"{sandbox.scratch}/spark"
        self._launcher = Launcher(sandbox, self._root)
        self._pids: list[int] = []
        self._loaded: Dataset | None = None
        self._filled: Collection[str] = ()
        self._forks: Process | None = None
        self._attend: Callable[[socket.socket], None] | None = None
        """While a shell job runs in the sandbox: what serves its clients."""
        self._client_port = 0
        self._shared = False
        """Whether an agent's own driver may change tables at any time."""
        self._counts: dict[str, int] | None = None

    def _properties(self) -> dict[str, str]:
        """Spark's settings for this engine alone."""
        return {}

    @abstractmethod
    def _session(self) -> AbstractContextManager[Execute]:
        """A new session, for the agent's SQL."""

    def start(self) -> None:
        self._launcher.put_code()
        resident = self._resident = Resident(self._launcher.spawn("resident"))
        box = self.sandbox
        try:
            jvm = self._ask(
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
                for statement in (f"CREATE TABLE t (a INT) {self.types.storage}", "SELECT * FROM t", "DROP TABLE t"):
                    execute(statement, failures.START_SECONDS)
            self._ask("ready", keep=[self._launcher.forks])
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

    def needs_recycling(self) -> bool:
        with suppress(Lost, QueryError):
            return bool(self._ask("needs_recycling"))
        return True

    def wipe(self) -> None:
        self._loaded, self._shared = None, False
        self.sandbox.stop_processes(keep=self._pids)
        with suppress(Lost, QueryError):
            if self._ask("wipe", patience=GRACE):
                self._launcher.put_code()
                return
        box = self.sandbox
        box.stop_processes()
        box.remove(box.workspace, box.scratch, box.home, box.temporary)
        self.start()

    @contextmanager
    def hosting(self, files: Files, attend: Callable[[socket.socket], None]) -> Iterator[str]:
        """For a shell job, whose processes outlive the runs that it asks for. Gives the text of its clients."""
        box = self.sandbox
        with self._own_work("take the program's files"):
            for folder in (box.home, box.temporary):
                self._ask("clear", folder=folder)
            self._put_files(files)
        self._launcher.put_code()
        # A sandbox cannot close a port again, so all jobs share one.
        self._client_port = self._client_port or box.listen(lambda line: self._attend and self._attend(line))
        self._attend = attend
        try:
            yield self._launcher.client(self._client_port)
        finally:
            self._attend = None
            with suppress(SandboxError):
                box.stop_processes(keep=self._pids)

    @contextmanager
    def application(self, timeout: float, folder: str) -> Iterator[tuple[list[str], dict[str, str]]]:
        """One run of a PySpark script. Gives the command to put before the script's name, and its variables."""
        with self._run(timeout, gateway=True) as (_, (port, secret)):
            if (self._forks is None or self._forks.wait(0) is not None) and not self._start_forks():
                raise QueryError("Python could not import PySpark")
            self._ask("change_folder", folder=folder)
            gateway = {"PYSPARK_GATEWAY_PORT": str(port), "PYSPARK_GATEWAY_SECRET": secret}
            yield [self._launcher.python, "-S", "-m", "dce_spark.enter"], self._launcher.environment() | gateway

    def _start_forks(self) -> bool:
        """Start the server whose forks run scripts and Python workers."""
        self.sandbox.remove(self._launcher.forks)
        self._forks = self._launcher.spawn("forks")
        with suppress(TimeoutError):
            return bool(self._forks.read(failures.START_SECONDS))
        return False

    @contextmanager
    def metered(self) -> Iterator[dict[str, int]]:
        self._counts = {}
        byte_counters.add(self._counts, 0, 0)
        try:
            yield self._counts
        finally:
            self._counts = None

    def stored_bytes(self) -> int:
        with self._own_work("measure its tables"):
            return int(self._ask("stored_bytes"))

    def uncounted(self) -> str | None:
        with self._own_work("list its tables"):
            foreign = self._catalog("foreign_tables")
        return f"{foreign[0]} is not kept as files in the warehouse, so its work cannot be counted" if foreign else None

    @contextmanager
    def _run(self, timeout: float, gateway: bool = False, tidy: bool = True) -> Iterator[tuple[float, Any]]:
        """One run of the agent's code. After it nothing runs on: its jobs have stopped, or else the JVM is killed."""
        deadline = time.monotonic() + timeout
        try:
            address = self._ask("begin", seconds=timeout, gateway=gateway)
            try:
                with self._metering(is_script=gateway):
                    yield deadline, address
            finally:
                if not self._attend:
                    self.sandbox.stop_processes(keep=self._pids)
                self._end_run(tidy)
        except (Lost, SandboxError):
            self._resident.kill()
            late = time.monotonic() >= deadline
            raise QueryError(failures.timed_out(timeout) if late else failures.died(self.label)) from None

    @contextmanager
    def _metering(self, is_script: bool) -> Iterator[None]:
        """Inside `metered`, count one run, and fail it if it did work that cannot be counted."""
        if (counts := self._counts) is None:
            yield
            return
        byte_counters.add(counts, byte_counters.catalog_bytes(self._ask("sweep", workspace=self.sandbox.workspace)), 0)
        self._launcher.put_code()
        try:
            self._ask("open_meter")
        except QueryError as error:
            raise HarnessError(f"{self.label} cannot watch its files, which its counters need: {error}") from None
        self._ask("start_meter")
        try:
            yield
        finally:
            self.sandbox.stop_processes(keep=self._pids)
            if (fields := self._ask("read_meter", 8 * GRACE, patience=GRACE)) is None:
                raise Lost
            reading = Reading(**fields)
            byte_counters.add(counts, reading.read, reading.shuffled)
        if refusal := reading.refusal(is_script):
            raise QueryError(refusal)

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

    def _catalog(self, method: str, *arguments: str) -> Any:
        if self._shared:
            self._ask("catalog", method="expect_changes", arguments=())
        return self._ask("catalog", method=method, arguments=arguments)

    def _ask(self, op: str, within: float = failures.OWN_SECONDS, **arguments: object) -> Any:
        """What the JVM throws is a `QueryError`."""
        answer, _ = self._resident.ask(op, within, **arguments)
        if "error" in answer:
            raise QueryError(without_stack(str(answer["error"])))
        return answer.get("value")

    def _put_files(self, files: Files) -> None:
        """The workspace is the JVM's current folder too, so a relative path means the same to Python and to Spark."""
        self._ask("clear", folder=self.sandbox.workspace)
        self.sandbox.put(self.sandbox.workspace, files)
