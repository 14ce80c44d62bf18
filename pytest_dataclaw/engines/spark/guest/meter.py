"""Adds up what Meter.java reports of one run, and notices work that went round it."""

import os
import select
import socket
import threading
import time
from collections import Counter
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import unquote

from .jvm import Java, Jvm
from .opens import Opens

_NO_TASK = -1
_LAST_EVENTS_SECONDS = 5


@dataclass(frozen=True)
class _Task:
    stage: str
    is_last_stage: bool
    read: int
    """From files and from cached blocks."""
    shuffled: int
    result: int


class Meter:
    def __init__(self, jvm: Jvm, context: Java, warehouse: Path) -> None:
        self._jvm, self._context, self._warehouse = jvm, context, warehouse
        self._opens = Opens()
        self._paths: dict[int, str] = {}
        self._private: set[int] = set()
        self._opened_by_spark = Counter[int]()
        self._file_bytes = Counter[int]()
        self._tasks: dict[int, _Task] = {}
        self._executions: dict[str, str] = {}
        self._in_spark = {"broadcast"}
        """The executions whose results Spark uses itself, so that the script does not get them."""
        self._outside = False

    def start(self, files: Iterable[Path]) -> None:
        """`files` are all that earlier runs can have left. Spark may read those in the warehouse, and nobody others."""
        try:
            for file in files:
                number = self._watch(str(file))
                if self._warehouse not in file.parents:
                    self._private.add(number)
        except OSError:
            self._opens.close()
            raise
        with socket.create_server(("127.0.0.1", 0)) as server:
            self._listener = self._jvm.new("dce.Meter", server.getsockname()[1])
            self._reader = threading.Thread(target=self._listen, args=(server.accept()[0],), daemon=True)
        self._reader.start()
        self._context.addSparkListener(self._listener)
        self._first_task = self._context.taskScheduler().newTaskId() + 1

    def finish(self) -> dict[str, object]:
        """Call this once nothing runs any more. It gives the fields of the host's `Reading`."""
        launched = set(range(self._first_task, self._context.taskScheduler().newTaskId()))
        deadline = time.monotonic() + _LAST_EVENTS_SECONDS
        while not all(task in self._tasks for task in launched) and time.monotonic() < deadline:
            time.sleep(0.02)
        self._context.listenerBus().waitUntilEmpty(60_000)
        self._context.removeSparkListener(self._listener)
        self._listener.close()
        self._reader.join()
        self._opens.catch_up()
        self._opens.close()

        tasks, by_driver = self._tasks.values(), self._file_bytes[_NO_TASK]
        # Spark's own figure lacks what a task reads to infer a schema, or before it fails.
        read = self._file_bytes | Counter({number: task.read for number, task in self._tasks.items()})
        fetching = [t for t in tasks if t.is_last_stage and self._executions.get(t.stage) not in self._in_spark]
        allowed = Counter({n: count for n, count in self._opened_by_spark.items() if n not in self._private})
        workers = self._jvm.private(self._context.env(), "pythonWorkers")
        return {
            "read": read.total(),
            "shuffled": by_driver + sum(task.shuffled + task.result for task in tasks),
            "fetched": by_driver + sum(task.result for task in fetching),
            "unheard": bool(launched - self._tasks.keys()),
            "outside": self._outside or not workers.isEmpty(),
            "opened": [self._paths[number] for number in self._opens.counts - allowed],
        }

    def _watch(self, path: str) -> int:
        number = self._opens.watch(path)
        self._paths.setdefault(number, os.path.relpath(path, self._warehouse.parent))
        return number

    def _listen(self, reports: socket.socket) -> None:
        unfinished = b""
        with reports, suppress(ConnectionError):
            while True:
                ready, _, _ = select.select([reports.fileno(), self._opens.fileno()], [], [])
                self._opens.catch_up()
                if reports.fileno() in ready:
                    if not (received := reports.recv(1 << 16)):
                        return
                    *lines, unfinished = (unfinished + received).split(b"\n")
                    for line in lines:
                        self._hear(line.decode().split(" "), reports)

    def _hear(self, words: list[str], reports: socket.socket) -> None:
        match words:
            case ["opened" | "created" as event, address]:
                with suppress(OSError):  # It is gone already.
                    number = self._watch(unquote(address.removeprefix("file:")))
                    if event == "opened":
                        self._opened_by_spark[number] += 1
                reports.sendall(b".")
            case ["read", task, count]:
                self._file_bytes[int(task)] += int(count)
            case ["task", task, stage, kind, read, shuffled, result]:
                counts = (max(int(count), 0) for count in (read, shuffled, result))
                self._tasks.setdefault(int(task), _Task(stage, kind == "ResultTask", *counts))
            case ["stage", stage, execution]:
                self._executions[stage] = execution
            case ["command", execution]:
                self._in_spark.add(execution)
            case ["outside"]:
                self._outside = True
