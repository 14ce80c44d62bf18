"""The host's half of `hive`, `beeline`, `spark-sql` and `spark-submit`. Their other half is `guest/clients.py`.

A shell job runs in the engine's own sandbox, so that the script and Spark see the same files. Each client asks for one
run on the resident JVM, and runs take turns.
"""

import datetime
import io
import json
import math
import socket
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from decimal import Decimal
from typing import Any

import pyarrow as pa

from pytest_dataclaw.engines.base import MAX_QUERY_ROWS, QueryError, Result
from pytest_dataclaw.engines.spark.engine import Client, Spark
from pytest_dataclaw.engines.sql.failures import reading_values
from pytest_dataclaw.sandbox import Files
from pytest_dataclaw.text import decode

PROGRAMS = ("hive", "beeline", "spark-sql", "spark-submit", "hadoop", "hdfs")

_LONGEST_REQUEST = 64 << 20


@contextmanager
def clients(engine: Spark, files: Files, timeout: float) -> Iterator[dict[str, str]]:
    """Put the files into the engine's workspace, and serve clients until the block ends. Gives each program's text."""
    server = _Server(engine, time.monotonic() + timeout)
    try:
        with engine.hosting(files, server.attend) as program:
            yield dict.fromkeys(PROGRAMS, program)
    finally:
        server.close()


class _Server:
    def __init__(self, engine: Spark, deadline: float) -> None:
        self._engine, self._deadline = engine, deadline
        self._turn = threading.Lock()
        self._open = True

    def close(self) -> None:
        """Wait for a run that the script left in the background."""
        self._open = False
        with self._turn:
            pass

    def attend(self, connection: socket.socket) -> None:
        # The job can write anything to this socket. A request that makes no sense gets no answer.
        with connection.makefile("rwb") as line, suppress(ValueError, LookupError, TypeError, AttributeError):
            request = json.loads(line.readline(_LONGEST_REQUEST))
            answer: dict[str, Any] = {"results": []}
            with self._turn:
                if not self._open:
                    return
                try:
                    self._sql(request, answer) if "scripts" in request else self._application(request, line)
                except QueryError as error:
                    answer["error"] = str(error)
            _send(line, answer)

    def _sql(self, request: dict[str, Any], answer: dict[str, Any]) -> None:
        def show(result: Result) -> None:
            if result.truncated:
                cure = "write more with INSERT OVERWRITE DIRECTORY"
                raise QueryError(f"a client prints up to {MAX_QUERY_ROWS:,} rows: {cure}")
            answer["results"].append(_as_text(result.rows))

        sql = "\n;\n".join(decode(script.encode("latin-1")) for script in request["scripts"])
        client = Client(str(request["folder"]), show)
        answer["notices"] = self._engine.query(sql, dict(request["variables"]), self._seconds_left(), client).text

    def _application(self, request: dict[str, Any], line: io.BufferedIOBase) -> None:
        """The client runs the script itself, and the run ends with its next line."""
        folder = str(request["folder"])
        with self._engine.application(self._seconds_left(), folder) as (argv, variables), suppress(OSError):
            _send(line, {"argv": argv, "variables": variables})
            line.readline(_LONGEST_REQUEST)

    def _seconds_left(self) -> float:
        return max(1, round(self._deadline - time.monotonic()))


def _send(line: io.BufferedIOBase, message: dict[str, Any]) -> None:
    line.write(json.dumps(message).encode() + b"\n")
    line.flush()


@reading_values()
def _as_text(rows: pa.Table) -> list[list[str]]:
    """The header, and then the rows."""
    if rows.column_names == ["namespace", "tableName", "isTemporary"]:  # Hive's SHOW TABLES gives the names alone.
        rows = rows.select(["tableName"]).rename_columns(["tab_name"])
    # A 32-bit float would show digits that it does not have.
    columns = [c.cast(pa.string()).cast(pa.float64()) if c.type == pa.float32() else c for c in rows.columns]
    return [rows.column_names, *map(list, zip(*(map(_spelled, c.to_pylist()) for c in columns), strict=True))]


def _spelled(value: object) -> str:
    """As Hive's clients print it."""
    match value:
        case None:
            return "NULL"
        case bool() | list() | dict():
            return json.dumps(value, ensure_ascii=False, separators=(",", ":"), default=_spelled)
        case float():
            return _as_java(value)
        case Decimal():
            return f"{value:f}"
        case datetime.datetime() if value.microsecond:
            return str(value).rstrip("0")
        case bytes():
            return value.decode(errors="replace")
    return str(value)


def _as_java(number: float) -> str:
    if not math.isfinite(number):
        return json.dumps(number)
    if number == 0 or 1e-3 <= abs(number) < 1e7:
        return repr(number)
    digits, exponent = f"{Decimal(repr(number)).normalize():E}".split("E")
    return f"{digits if '.' in digits else f'{digits}.0'}E{int(exponent)}"
