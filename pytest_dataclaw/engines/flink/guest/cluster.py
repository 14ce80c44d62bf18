"""One resident Flink cluster. Flink's own local executor would start and stop one for every job."""

import shutil
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from py4j.protocol import Py4JJavaError

from .java import Java

_MAX_BYTES = 512 << 20
_CANCEL_SECONDS = 20
_SETTINGS = {
    "taskmanager.memory.managed.size": "128m",
    "taskmanager.memory.network.min": "32m",
    "taskmanager.memory.network.max": "32m",
    "taskmanager.memory.framework.off-heap.batch-shuffle.size": "8m",
    "taskmanager.network.sort-shuffle.min-buffers": "64",
    "rest.bind-address": "127.0.0.1",
    "rest.bind-port": "0",
    "jobmanager.bind-host": "127.0.0.1",
    "slotmanager.requirement-check.delay": "0ms",
    "slotmanager.declare-need-resource.delay": "0ms",
    # On a crowded machine a pause is not a failure.
    "heartbeat.timeout": "1h",
    "pekko.ask.timeout": "10min",
    "task.cancellation.timeout": "0",
}


class Refused(Exception):
    """The given SQL was refused or stopped here, rather than by Flink."""


class Cluster:
    def __init__(self, java: Java, scratch: Path) -> None:
        self.java = java
        self._changelogs = scratch / "changelogs"
        self._running: Any = None
        builder = java("runtime.minicluster.MiniClusterConfiguration$Builder")()
        builder.setConfiguration(java("configuration.Configuration").fromMap(_SETTINGS)).setNumSlotsPerTaskManager(1)
        self._cluster = java("runtime.minicluster.MiniCluster")(builder.build())
        self._cluster.start()

    def idle(self) -> bool:
        return bool(self._cluster.isRunning() and (self._running is None or self._running.isDone()))

    @contextmanager
    def changelogs(self) -> Iterator[Path]:
        """A folder for what one job writes."""
        self._changelogs.mkdir()
        try:
            yield self._changelogs
        finally:
            shutil.rmtree(self._changelogs, ignore_errors=True)

    def run(self, graph: Any, deadline: float, enough: Callable[[], bool]) -> None:
        """Run a job to its end, or until it has given enough. Past a limit it is cancelled and refused."""
        job = self._cluster.submitJob(graph).get().getJobID()
        self._running = self._cluster.requestJobResult(job)
        while not self._ends_within(0.5):
            if enough():
                self._cancel(job)
                return
            if time.monotonic() > deadline:
                self._refuse(job, "at the time limit. A job ends only when all its sources do")
            if self._written() > _MAX_BYTES:
                self._refuse(job, f"after it wrote more than {_MAX_BYTES >> 20} MB of changes")
        self._running.get().toJobExecutionResult(self.java("java.lang.ClassLoader").getSystemClassLoader())

    def _ends_within(self, seconds: float) -> bool:
        with suppress(Py4JJavaError):
            self._running.get(int(seconds * 1000), self.java("java.util.concurrent.TimeUnit").MILLISECONDS)
        return bool(self._running.isDone())

    def _written(self) -> int:
        total = 0
        for file in self._changelogs.glob("*/**/*part-*"):
            with suppress(FileNotFoundError):  # Flink renames a file when it completes it.
                total += file.stat().st_size
        return total

    def _cancel(self, job: Any) -> None:
        self._cluster.cancelJob(job)
        self._ends_within(_CANCEL_SECONDS)

    def _refuse(self, job: Any, reason: str) -> None:
        self._cancel(job)
        raise Refused(f"The job was stopped {reason}. Its results are dropped.")
