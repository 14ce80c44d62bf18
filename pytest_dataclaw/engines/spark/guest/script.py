"""Runs a PySpark script as `spark-submit` would, but on the application that is already up."""

import atexit
import io
import json
import os
import runpy
import sys
import threading
import traceback
from contextlib import suppress
from functools import partial
from typing import Any

from py4j import java_gateway as py4j
from pyspark import SparkContext, java_gateway
from pyspark.sql import SparkSession

from . import stopping, submitting


def run(argv: list[str]) -> int:
    """Returns the exit code."""
    os.dup2(1, 2)
    sys.stdout = sys.stderr = io.TextIOWrapper(io.FileIO(1, "w", False), "utf-8", "replace", line_buffering=True)
    _share_application()
    _remember_lookups()
    if writes := int(os.environ.pop("DCE_STOP_AFTER_WRITES", "0")):
        stopping.stop_after(writes)
    if submitted := os.environ.get("DCE_SPARK_SUBMITTED"):
        submitting.apply(**json.loads(submitted))
    sys.argv = argv
    code = 0
    try:
        runpy.run_path(os.path.abspath(argv[0]), run_name="__main__")
    except SystemExit as stop:
        code = stop.code if isinstance(stop.code, int) else int(stop.code is not None)
        if not isinstance(stop.code, int | None):
            print(stop.code)
    except BaseException as error:
        code = 1
        print(_explain(error), end="")
    threading._shutdown()  # type: ignore[attr-defined]
    atexit._run_exitfuncs()
    with suppress(OSError, ValueError):
        sys.stdout.flush()
    return code & 255


def _share_application() -> None:
    """A new context is a view of the running one, and stopping it ends only the view."""
    stop_session = SparkSession.stop

    def attach(self: Any, conf: Any) -> Any:
        return self._jvm.JavaSparkContext(self._jvm.org.apache.spark.SparkContext.getOrCreate())

    def detach(self: Any) -> None:
        self._jsc = None
        SparkContext._active_spark_context = None

    def stop(self: Any) -> None:
        # Without a default session the next one would open a second metastore client, and keep it.
        following = self._jsparkSession.newSession()
        stop_session(self)
        self._jvm.SparkSession.setDefaultSession(following)

    SparkContext._initialize_context = attach
    SparkContext.stop = detach
    SparkContext.setLogLevel = lambda self, logLevel: None
    SparkSession.stop = stop
    java_gateway.JavaParameters = partial(java_gateway.JavaParameters, enable_memory_management=False)


def _remember_lookups() -> None:
    """Py4J searches the class path anew for each `F.col`. Classes and their methods do not change."""

    def remembering(look_up: Any) -> Any:
        def get(self: Any, name: str) -> Any:
            found = look_up(self, name)
            if isinstance(found, py4j.JavaClass | py4j.JavaMember):
                self.__dict__[name] = found
            return found

        return get

    for holder in (py4j.JVMView, py4j.JavaClass):
        holder.__getattr__ = remembering(holder.__getattr__)


def _explain(error: BaseException) -> str:
    """The traceback, with only the frames of the script's own files."""
    report: traceback.TracebackException | None = traceback.TracebackException.from_exception(error)
    first = report
    while report:
        report.stack[:] = [frame for frame in report.stack if not _is_ours(frame.filename)]
        report = report.__cause__ or report.__context__
    return "".join(first.format()) if first else ""


def _is_ours(path: str) -> bool:
    return path.startswith((sys.prefix, "<frozen", os.path.dirname(__file__)))
