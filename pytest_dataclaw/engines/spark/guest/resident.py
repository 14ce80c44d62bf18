"""The process that owns the JVM. It reads one JSON request a line, and answers each with one line."""

import json
import os
import re
import sys
from pathlib import Path
from typing import Any

from py4j.protocol import Py4JJavaError

from . import files, paths, staging
from .application import Application
from .catalog import Catalog
from .jvm import Java, Jvm
from .meter import Meter

_FULL_HEAP = 0.7
_MOST_THREADS = 450
_AS_TEXT = re.compile(r'interval|"udt"')


class Resident:
    """Each public method is a request of the host."""

    def start(self, options: list[str], root: str, writable: list[str], hive: bool, session: dict[str, str]) -> int:
        self._settings = session
        self._root = Path(root)
        self._writable = [*writable, *(["/dev/shm"] if os.getppid() == 1 else [])]
        self._jvm = Jvm(options, self._root / "classes")
        self._application = Application(self._jvm)
        self._catalog = Catalog(self._jvm, self._application.spark, self._root / "warehouse", self._root / "loaded")
        self._session: Java = None
        self._own = self._new_session()
        if hive:
            self._application.serve_hive()
        return self._jvm.process.pid

    def ready(self, keep: list[str]) -> None:
        self._application.remember()
        # Spark makes these folders once, and from then on counts on them.
        for blocks in self._root.glob("local/blockmgr-*"):
            (blocks / "00").mkdir(exist_ok=True)
        self._kept = {*keep, *files.folders_under(self._root / "local")}
        self._kept |= {str(self._root / name) for name in ("", "classes", "warehouse")}
        self._kept = set(filter(os.path.exists, self._kept))

    def alive(self) -> bool:
        return not self._application.spark.sparkContext().isStopped()

    def needs_recycling(self) -> bool:
        """Each Python worker leaves a thread behind, and each session a little of the metastore's state."""
        pools = self._jvm.static("java.lang.management.ManagementFactory.getMemoryPoolMXBeans")()
        old = next(pool for pool in pools if pool.getName() == "Tenured Gen").getCollectionUsage()
        threads = self._jvm.static("java.lang.Thread.activeCount")()
        return bool(old.getUsed() > _FULL_HEAP * old.getMax() or threads > _MOST_THREADS)

    def begin(self, seconds: float, gateway: bool) -> tuple[int, str] | None:
        self._application.limit(seconds)
        return self._application.open_gateway() if gateway else None

    def sweep(self, workspace: str) -> list[str]:
        """Remove the side files of earlier runs. Returns all else that they can have left: definitions and names."""
        stores = self._stores()
        for folder in self._writable:
            files.empty(folder, self._kept, skip={workspace, *map(str, stores)})
        names = [str(path.relative_to(self._root)) for path in files.entries_under(*stores)]
        return [*self._catalog.entries(), *names]

    def open_meter(self) -> None:
        self._meter = Meter(self._jvm, self._application.spark.sparkContext(), self._root / "warehouse")

    def start_meter(self) -> None:
        self._meter.start(path for path in files.entries_under(*self._stores()) if path.is_file())

    def read_meter(self, patience: float) -> dict[str, object] | None:
        """None if the run's work does not stop."""
        return self._meter.finish() if self._application.settle(patience) else None

    def stored_bytes(self) -> int:
        stored = files.entries_under(self._root / "warehouse")
        sizes = sum(path.lstat().st_size for path in stored if not path.is_dir())
        return sizes + sum(len(entry.encode(errors="replace")) for entry in self._catalog.entries())

    def end(self, patience: float, tidy: bool = True) -> bool:
        self._session = None
        if tidy:
            self._catalog.expect_changes()
        if not self._application.settle(patience):
            return False
        if tidy:
            self._application.end_run()
            files.empty(self._application.added_files)
        return True

    def open(self) -> None:
        self._session = self._new_session()

    def sql(self, statement: str, most: int) -> list[str] | None:
        """Run a statement in the open session. If it gives rows, export them and return the names of the columns."""
        self._catalog.expect_changes()
        frame = self._session.sql(statement)
        return self._export(frame, most) if most and not frame.schema().isEmpty() else None

    def read(self, name: str, quoted: str, most: int) -> list[str] | None:
        if self._catalog.find(name) is None:
            return None
        self._jvm.static("org.apache.spark.sql.SparkSession.setActiveSession")(self._own)
        return self._export(self._own.table(quoted), most, unpadded=True)

    def catalog(self, method: str, arguments: list[str]) -> object:
        return getattr(self._catalog, method)(*arguments)

    def has_class(self, name: str) -> bool:
        return bool(self._jvm.static("org.apache.spark.util.Utils.classIsLoadable")(name))

    def files_at(self, path: str, folder: str) -> list[str]:
        return list(map(str, paths.data_files(path, folder)))

    def stage(self, sources: list[str], folder: str, **preparation: Any) -> bool:
        return staging.stage(list(map(Path, sources)), Path(folder), **preparation)

    def change_folder(self, folder: str) -> None:
        """Start relative paths there, until the run ends and the settings are put back."""
        self._jvm.static("java.lang.System.setProperty")("dce.folder", folder)

    def clear(self, folder: str) -> None:
        files.empty(folder)

    def wipe(self, patience: float) -> bool:
        """False if it takes a new JVM."""
        if not (self.end(patience) and self._application.forget()):
            return False
        self._own = self._new_session()
        self._catalog.clear()
        for folder in self._writable:
            files.empty(folder, self._kept)
        return all(map(os.path.exists, self._kept))

    def _stores(self) -> list[Path]:
        """The folders whose files outlast a run: the tables, and the copies from which they are restored."""
        return [self._root / "warehouse", self._root / "loaded"]

    def _new_session(self) -> Java:
        session = self._application.new_session()
        for key, value in self._settings.items():
            session.conf().set(key, value)
        return session

    def _export(self, frame: Java, most: int, unpadded: bool = False) -> list[str]:
        fields = json.loads(frame.schema().json())["fields"]
        names, plain = [field["name"] for field in fields], [f"c{index}" for index in range(len(fields))]
        columns = [_exported(field, column, unpadded) for field, column in zip(fields, plain, strict=True)]
        if columns != plain:
            frame = frame.toDF(self._jvm.sequence(plain)).selectExpr(self._jvm.sequence(columns))
        (self._root / "out").mkdir(exist_ok=True)
        self._jvm.new("dce.Support$Export", frame.limit(most)).write(str(self._root / "out" / "rows"))
        return names


def _exported(field: dict[str, Any], column: str, unpadded: bool) -> str:
    # Arrow has no place for some of these, and Python none for others.
    if _AS_TEXT.search(json.dumps(field["type"])):
        return f"CAST({column} AS STRING)"
    padded = field["metadata"].get("__CHAR_VARCHAR_TYPE_STRING", "").startswith("char(")
    return f"rtrim({column})" if padded and unpadded else column


def _causes(error: Java) -> str:
    lines: list[str] = []
    while error is not None and len(lines) < 10:
        lines.append(error.toString())
        error = error.getCause()
    return "\nCaused by: ".join(lines)


def main() -> None:
    resident = Resident()
    for line in sys.stdin:
        request = json.loads(line)
        try:
            answer = {"value": getattr(resident, request.pop("op"))(**request)}
        except Py4JJavaError as error:
            answer = {"error": _causes(error.java_exception)}
        except OSError as error:
            answer = {"error": str(error)}
        print(json.dumps(answer), flush=True)


if __name__ == "__main__":
    main()
