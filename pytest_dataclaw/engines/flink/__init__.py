"""FlinkSQL: Apache Flink in streaming mode, over bounded event files. `guest/` runs it in the sandbox."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

import pyarrow as pa

from pytest_dataclaw.engines.base import MAX_QUERY_ROWS, Dataset, Program, QueryError, Result
from pytest_dataclaw.engines.builtin import BUILTIN
from pytest_dataclaw.engines.flink.values import TYPES, decode, encode, schema_of
from pytest_dataclaw.engines.sql.engine import SqlEngine, Step
from pytest_dataclaw.engines.sql.failures import (
    OWN_SECONDS,
    START_SECONDS,
    died,
    start_failed,
    statement_failed,
    timed_out,
)
from pytest_dataclaw.engines.sql.names import TableName
from pytest_dataclaw.engines.sql.rows import limited
from pytest_dataclaw.errors import HarnessError
from pytest_dataclaw.sandbox import SandboxError
from pytest_dataclaw.sandbox.resident import Lost, Resident
from pytest_dataclaw.sandbox.shipping import put_code

_GRACE_SECONDS = 30
"""How long the guest has, past a time limit, to cancel the job itself."""
_MAX_SCRIPTS = 400
"""Flink caches the code that it generates for each job, so an old JVM is replaced."""


class FlinkSQL(SqlEngine, spec=BUILTIN["flinksql"]):
    types = TYPES
    _has_defaults = False

    def start(self) -> None:
        box, prefix = self.sandbox, self.sandbox.prefix("flink")
        put_code(box, Path(__file__).with_name("guest"), box.scratch)
        argv = [f"{prefix}/bin/python", "-B", "-P", "-m", "guest", prefix, box.scratch]
        self._resident = Resident(box.spawn(argv, env={"PYTHONPATH": box.scratch, "MALLOC_ARENA_MAX": "2"}))
        self._scripts = 0
        try:
            self._script(["CREATE TABLE ready (n INT)", "SELECT n FROM ready"], START_SECONDS)
        except (QueryError, HarnessError) as error:
            raise start_failed(self.label, str(error), self._resident.process.stderr) from None
        self.wipe()

    def healthy(self) -> bool:
        try:
            return bool(self._ask("ping", 60))
        except HarnessError:
            return False

    def needs_recycling(self) -> bool:
        return self._scripts >= _MAX_SCRIPTS

    def wipe(self) -> None:
        self._ask("wipe")

    def load(self, data: Dataset) -> list[str]:
        notices = super().load(data)
        self._ask("seal")
        return notices

    def restore(self, data: Dataset) -> None:
        if not self._ask("restore"):
            super().restore(data)

    def tables(self) -> list[str]:
        return sorted(self._ask("tables"))

    def views(self) -> list[str]:
        return [name for name in self.tables() if self._ask("find", table=name)["kind"] == "VIEW"]

    def describe(self, table: str) -> Result:
        found = self._ask("find", table=table.lower())
        if found is None:
            raise QueryError(f"Tables or views with the identifier '{table}' doesn't exist.")
        ddl = self._execute([f"SHOW CREATE {found['kind']} {found['identifier']}"]).rows
        assert ddl is not None
        return Result(self._execute([f"DESCRIBE {found['identifier']}"]).rows, text=ddl[0][0].as_py().strip())

    def run(self, program: Program, timeout: float) -> Result:
        box = self.sandbox
        files = {name: content for name, content in program.files.items() if name.split("/")[0] != "streams"}
        box.put(box.workspace, files)
        try:
            return super().run(program, timeout)
        finally:
            with suppress(SandboxError):
                box.remove(*{f"{box.workspace}/{name.split('/')[0]}" for name in files})

    def _select_all(self, name: TableName, limit: int) -> Result | None:
        if (found := self._ask("find", table=str(name).lower())) is None:
            return None
        if stored := self._ask("read", table=str(name).lower()):
            return limited(decode(**stored), limit)
        return self._execute([f"SELECT * FROM {found['identifier']}"], 120, limit)

    def _create_databases(self, names: list[str]) -> None:
        self._declare([f"CREATE DATABASE IF NOT EXISTS {TYPES.column(name)}" for name in names])

    def _run_script(self, sql: str, params: Mapping[str, str]) -> list[str]:
        return self._declare(self._split(sql, params))

    def _create_table(self, name: TableName, schema: pa.Schema) -> pa.Schema:
        self._declare([TYPES.create_table(name, schema)])
        return self._declared_schema(name)

    def _declared_schema(self, name: TableName) -> pa.Schema | None:
        columns = self._ask("tables").get(str(name))
        return None if columns is None else schema_of(columns)

    def _insertion(self, name: TableName, rows: pa.Table) -> Step:
        lines = encode(rows, self._ask("tables")[str(name)])

        def insert() -> None:
            if not self._ask("append", table=str(name), rows=lines):
                raise QueryError("it is a view or generates its own rows, so none can be loaded into it")

        return insert

    def _declare(self, statements: Sequence[str]) -> list[str]:
        """Run the task's own statements, whose tables get a file in place of their connector. Returns notices."""
        return list(self._script(statements, OWN_SECONDS, op="load")["notices"])

    def _execute(self, statements: Sequence[str], timeout: float = OWN_SECONDS, limit: int = MAX_QUERY_ROWS) -> Result:
        self._ask("ping")
        try:
            reply = self._script(statements, timeout, limit=limit)
        except HarnessError as error:  # It answered a moment ago, so these statements are the cause.
            raise QueryError(str(error)) from None
        return limited(reply["result"] and decode(**reply["result"]), limit, "\n".join(reply["notices"]))

    def _script(self, statements: Sequence[str], timeout: float, op: str = "query", limit: int = MAX_QUERY_ROWS) -> Any:
        self._scripts += 1
        reply = self._ask(op, timeout, statements=statements, limit=limit)
        if "failed" in reply:
            raise statement_failed(statements, reply["failed"], reply["error"])
        return reply

    def _ask(self, op: str, timeout: float = OWN_SECONDS, **arguments: object) -> Any:
        try:
            return self._resident.ask(op, timeout + _GRACE_SECONDS, timeout=timeout, **arguments)[0]["value"]
        except Lost as lost:
            last_line = self._resident.process.stderr.decode(errors="replace").strip().splitlines()[-1:]
            raise HarnessError(timed_out(timeout) if lost.late else "\n".join([died(self.label), *last_line])) from None
