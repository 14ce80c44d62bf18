"""The host's side of the Flink engine: it asks the worker in the sandbox, one request at a time."""

from __future__ import annotations

import json
import time
from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any

from pytest_dataclaw.engines.base import MAX_QUERY_ROWS, MAX_TABLE_ROWS, Dataset, Engine, Program, QueryError, Result
from pytest_dataclaw.engines.failures import OWN_SECONDS, START_SECONDS, died, start_failed, statement_failed, timed_out
from pytest_dataclaw.engines.script import Dialect, fill, split
from pytest_dataclaw.errors import HarnessError, TaskError
from pytest_dataclaw.sandbox import Environment, SandboxError

if TYPE_CHECKING:
    import pyarrow as pa

_FLINK = Environment("flink", ("apache-flink-libraries=1.20.1", "py4j", "python=3.11", "openjdk=17"))
_GRACE_SECONDS = 30
"""How long the worker has, past a time limit, to cancel the job itself."""
_MAX_SCRIPTS = 400
"""Flink caches the code that it generates for each job, so an old JVM is replaced."""


class _Lost(HarnessError):
    """The worker died or gave no answer."""


class FlinkSQL(Engine):
    name = "flinksql"
    label = "FlinkSQL"
    version = "Apache Flink 1.20.1"
    dialect = Dialect(backticks=True, statement_sets=True)
    guide = (
        "Your SQL runs on Apache Flink 1.20 in streaming mode, with parallelism 1 and the time zone UTC. Each source "
        "replays a bounded file in arrival order. Its watermark advances after every row, and passes all times when "
        "the file ends. Describing a table shows its DDL. Use the provided sources and sinks, or declare your own: a "
        "table under a provided name stands for that table whatever its connector, and a source under another name "
        "can use the same options. Updating results are folded to their final state, by primary key if the sink has "
        "one. Each script is a new session, and what it inserts into a table replaces what earlier scripts inserted. "
        "To explore with ORDER BY, start with SET 'execution.runtime-mode' = 'batch'; in that mode no row is late. "
        "This version can get a MAX over a COUNT wrong when joins retract rows: insert such counts into a table first."
    )
    environments = (_FLINK,)
    memory_mb = 2048
    jvm = True
    streaming = True

    def start(self) -> None:
        box = self.sandbox
        sources = Path(__file__).with_name("worker").glob("*.py")
        box.put(box.scratch, {f"worker/{file.name}": file.read_bytes() for file in sources})
        prefix = box.prefix(_FLINK.name)
        self._worker = box.spawn(
            [f"{prefix}/bin/python", "-B", "-P", "-m", "worker", prefix, box.scratch],
            env={"PYTHONPATH": box.scratch, "MALLOC_ARENA_MAX": "2"},
        )
        self._scripts = 0
        try:
            self._script(["CREATE TABLE ready (n INT)", "SELECT n FROM ready"], START_SECONDS)
        except (QueryError, _Lost) as error:
            raise start_failed(self.label, str(error), self._worker.stderr) from None
        self.wipe()

    def healthy(self) -> bool:
        try:
            return bool(self._ask("ping", 60))
        except HarnessError:
            return False

    def worn(self) -> bool:
        return self._scripts >= _MAX_SCRIPTS

    def wipe(self) -> None:
        self._ask("wipe")

    def load(self, data: Dataset) -> list[str]:
        from pytest_dataclaw.engines.flink.values import TYPES, encode, schema_of
        from pytest_dataclaw.engines.rows import databases, typed

        creations = [f"CREATE DATABASE IF NOT EXISTS {TYPES.column(name)}" for name in databases(data)]
        notices = self._load("init/schema.sql", [*creations, *self._split(data.ddl, data.params)])
        declared = self._ask("tables")
        rows = {
            name: typed(data, name, schema_of(declared[name]) if name in declared else None) for name in data.tables
        }
        if missing := [TYPES.create_table(name, table.schema) for name, table in rows.items() if name not in declared]:
            self._load("init", missing)
            declared = self._ask("tables")
        for name, table in rows.items():
            if not self._ask("append", table=name, rows=encode(table, declared[name])):
                raise TaskError(f"init: {name} is a view or generates its own rows, so none can be loaded into it")
        for script in data.scripts:
            notices += self._load("init", self._split(script, data.params))
        self._ask("seal")
        return notices

    def restore(self, data: Dataset) -> None:
        self._ask("restore")

    def tables(self) -> list[str]:
        return sorted(self._ask("tables"))

    def describe(self, table: str) -> Result:
        found = self._ask("find", table=table.lower())
        if found is None:
            raise QueryError(f"Tables or views with the identifier '{table}' doesn't exist.")
        ddl = self._script([f"SHOW CREATE {found['kind']} {found['identifier']}"], OWN_SECONDS)
        columns = self._script([f"DESCRIBE {found['identifier']}"], OWN_SECONDS)
        return Result(_table(columns["result"]), text=_table(ddl["result"])[0][0].as_py().strip())

    def query(self, sql: str, params: Mapping[str, str], timeout: float) -> Result:
        reply = self._foreign(self._split(sql, params), timeout, MAX_QUERY_ROWS)
        rows = reply["result"] and _table(reply["result"])
        truncated = rows is not None and rows.num_rows > MAX_QUERY_ROWS
        return Result(rows.slice(0, MAX_QUERY_ROWS) if truncated else rows, truncated, "\n".join(reply["notices"]))

    def run(self, program: Program, timeout: float) -> Result:
        box = self.sandbox
        files = {name: content for name, content in program.files.items() if name.split("/")[0] != "streams"}
        box.put(box.workspace, files)
        try:
            return super().run(program, timeout)
        finally:
            with suppress(SandboxError):
                box.remove(*{f"{box.workspace}/{name.split('/')[0]}" for name in files})

    def read(self, table: str) -> pa.Table | None:
        from pytest_dataclaw.engines.rows import too_large

        found = self._ask("find", table=table.lower())
        if found is None:
            return None
        stored = self._ask("read", table=table.lower())
        if stored is None:
            stored = self._foreign([f"SELECT * FROM {found['identifier']}"], 120, MAX_TABLE_ROWS)["result"]
        if len(stored["rows"]) > MAX_TABLE_ROWS:
            raise too_large(table)
        return _table(stored)

    def _split(self, sql: str, params: Mapping[str, str]) -> list[str]:
        return split(fill(sql, params), self.dialect)

    def _load(self, origin: str, statements: Sequence[str]) -> list[str]:
        try:
            return list(self._script(statements, OWN_SECONDS, do="load")["notices"])
        except QueryError as error:
            raise TaskError(f"{origin}: {error}") from None

    def _foreign(self, statements: Sequence[str], timeout: float, limit: int) -> Any:
        """Run code that is not ours: if the engine is lost meanwhile, that code is the cause."""
        self._ask("ping")
        try:
            return self._script(statements, timeout, limit=limit)
        except _Lost as error:
            raise QueryError(str(error)) from None

    def _script(self, statements: Sequence[str], timeout: float, do: str = "query", limit: int = MAX_QUERY_ROWS) -> Any:
        self._scripts += 1
        reply = self._ask(do, timeout, statements=statements, limit=limit)
        if "failed" in reply:
            raise statement_failed(statements, reply["failed"], reply["error"])
        return reply

    def _ask(self, do: str, timeout: float = OWN_SECONDS, **arguments: object) -> Any:
        deadline = time.monotonic() + timeout + _GRACE_SECONDS
        reply = bytearray()
        try:
            self._worker.write(json.dumps({"do": do, "timeout": timeout, **arguments}).encode() + b"\n")
            while not reply.endswith(b"\n"):
                if not (data := self._worker.read(max(0, deadline - time.monotonic()))):
                    last_words = self._worker.stderr.decode(errors="replace").strip().splitlines()[-1:]
                    raise _Lost("\n".join([died(self.label), *last_words]))
                reply += data
        except TimeoutError:
            self._worker.kill()
            raise _Lost(timed_out(timeout)) from None
        except SandboxError:
            raise _Lost(died(self.label)) from None
        return json.loads(reply)


def _table(stored: Mapping[str, Any]) -> pa.Table:
    from pytest_dataclaw.engines.flink.values import decode

    return decode(stored["rows"], stored["columns"])
