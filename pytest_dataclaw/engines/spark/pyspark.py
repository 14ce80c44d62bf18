"""PySpark: the classic API, in a new Python process for each script."""

from __future__ import annotations

import time
from contextlib import AbstractContextManager, suppress

from pytest_dataclaw.engines import failures
from pytest_dataclaw.engines.base import Program, QueryError, Result
from pytest_dataclaw.engines.spark.engine import Execute, Spark
from pytest_dataclaw.engines.spark.messages import without_stack

_LONGEST_OUTPUT = 200_000


class PySpark(Spark):
    name = "pyspark"
    label = "PySpark"
    solution = "solution.py"
    guide = (
        "The script runs on Spark 3.5 in local mode (Python 3.11, pandas 2, pyarrow; ANSI mode off; time zone UTC). Get"
        " the session with `SparkSession.builder.enableHiveSupport().getOrCreate()`; the tables are in its catalog."
        " Each run is an application of its own, so only tables outlive it. `claw sql` takes Spark SQL. Spark is in the"
        " engine and not in your workspace, so start scripts with `claw run`. The data is small: leave Spark's tuning"
        " settings as they are."
    )
    _storage = "USING parquet"

    def _session(self) -> AbstractContextManager[Execute]:
        return self._local_session()

    def _finish_start(self) -> None:
        self._forks = self._guest.spawn("forks")
        self._pids.append(self._forks.pid)
        with suppress(TimeoutError):
            if self._forks.read(failures.START_SECONDS):
                return
        self._kill()
        raise failures.start_failed(self.label, "Python could not import PySpark", self._forks.stderr)

    def healthy(self) -> bool:
        return super().healthy() and self._forks.wait(0) is None

    def run(self, program: Program, timeout: float) -> Result:
        if not program.entry.lower().endswith((".py", ".sql", ".hql")):
            raise QueryError(f"{self.label} runs .py and .sql files, and {program.entry} is neither")
        if not program.entry.lower().endswith(".py"):
            return super().run(program, timeout)
        arguments = [word for name, value in program.params.items() for word in (f"--{name}", value)]
        with self._run(timeout, gateway=True) as (deadline, (port, secret)):
            self._put_files(program.files)
            done = self.sandbox.run(
                [self._guest.python, "-S", "-m", "dce_spark.enter", program.entry, *arguments],
                env={**self._guest.environment(), "PYSPARK_GATEWAY_PORT": str(port), "PYSPARK_GATEWAY_SECRET": secret},
                timeout=timeout,
            )
            late = time.monotonic() >= deadline
        printed = (done.stdout + done.stderr).decode(errors="replace")
        if len(printed) > _LONGEST_OUTPUT:
            printed = f"{printed[: _LONGEST_OUTPUT // 2]}\n[...]\n{printed[-_LONGEST_OUTPUT // 2 :]}"
        if done.code == 0:
            return Result(text=printed)
        ending = failures.timed_out(timeout) if late else f"{program.entry} exited with code {done.code}"
        raise QueryError(f"{without_stack(printed)}\n{ending}".strip())
