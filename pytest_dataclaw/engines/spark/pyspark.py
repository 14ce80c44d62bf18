"""PySpark: the classic API, in a new Python process for each script."""

import time
from contextlib import AbstractContextManager
from dataclasses import replace

from pytest_dataclaw.engines.base import Program, QueryError, Result
from pytest_dataclaw.engines.builtin import BUILTIN
from pytest_dataclaw.engines.spark.engine import Spark
from pytest_dataclaw.engines.spark.jvm import Execute
from pytest_dataclaw.engines.spark.layout import TYPES
from pytest_dataclaw.engines.spark.messages import without_stack
from pytest_dataclaw.engines.sql import failures

_LONGEST_OUTPUT = 200_000
_STOPPED = 117
"""The exit code of `guest/stopping.py`."""


class PySpark(Spark, spec=BUILTIN["pyspark"]):
    types = replace(TYPES, storage="USING parquet")

    def _session(self) -> AbstractContextManager[Execute]:
        return self._local_session()

    def _finish_start(self) -> None:
        ready = self._start_forks()
        assert self._forks
        if not ready:
            self._resident.kill()
            raise failures.start_failed(self.label, "Python could not import PySpark", self._forks.stderr)
        self._pids.append(self._forks.pid)

    def healthy(self) -> bool:
        return super().healthy() and self._forks is not None and self._forks.wait(0) is None

    def run(self, program: Program, timeout: float) -> Result:
        if not program.entry.lower().endswith(".py"):
            return super().run(program, timeout)
        arguments = [word for name, value in program.params.items() for word in (f"--{name}", value)]
        with self._run(timeout, gateway=True) as (deadline, (port, secret)):
            self._put_files(program.files)
            done = self.sandbox.run(
                [self._launcher.python, "-S", "-m", "dce_spark.enter", program.entry, *arguments],
                env={
                    **self._launcher.environment(),
                    "PYSPARK_GATEWAY_PORT": str(port),
                    "PYSPARK_GATEWAY_SECRET": secret,
                    "DCE_STOP_AFTER_WRITES": str(program.stop_after_writes or 0),
                },
                timeout=timeout,
            )
            late = time.monotonic() >= deadline
        printed = (done.stdout + done.stderr).decode(errors="replace")
        if len(printed) > _LONGEST_OUTPUT:
            printed = f"{printed[: _LONGEST_OUTPUT // 2]}\n[...]\n{printed[-_LONGEST_OUTPUT // 2 :]}"
        if done.code == 0:
            return Result(text=printed)
        if program.stop_after_writes and done.code == _STOPPED and not late:
            return Result(text=printed, stopped=True)
        ending = failures.timed_out(timeout) if late else f"{program.entry} exited with code {done.code}"
        raise QueryError(f"{without_stack(printed)}\n{ending}".strip())
