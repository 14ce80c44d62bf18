"""A solution that is a PySpark script, with the modules beside it. A SQL script is accepted in its place."""

from collections.abc import Collection
from dataclasses import replace

from pytest_dataclaw.engines import Program, Result
from pytest_dataclaw.kinds.pipeline import clock
from pytest_dataclaw.kinds.pipeline.actions import Action, of_python
from pytest_dataclaw.kinds.pipeline.runners.base import Runner, Target, source_of
from pytest_dataclaw.kinds.pipeline.runners.sql import SqlScript
from pytest_dataclaw.sandbox import Files


class PySparkScript(SqlScript):
    stops_after = "write"

    def run_until(self, target: Target, program: Program, timeout: float, count: int) -> Result:
        if _is_python(program.entry):
            return self.run(target, replace(program, stop_after_writes=count), timeout)
        return super().run_until(target, program, timeout, count)

    def parameter(self, entry: str, name: str) -> str:
        return f"`--{name} VALUE` on the command line" if _is_python(entry) else super().parameter(entry, name)

    def sources(self, program: Program) -> Files:
        return {name: data for name, data in program.files.items() if name == program.entry or _is_python(name)}

    def actions(self, program: Program, tables: Collection[str], outputs: Collection[str]) -> list[Action]:
        if _is_python(program.entry):
            return of_python(source_of(program), tables, outputs)
        return super().actions(program, tables, outputs)

    def tables_named(self, program: Program, tables: Collection[str]) -> list[str]:
        return (Runner if _is_python(program.entry) else SqlScript).tables_named(self, program, tables)

    def at_another_time(self, entry: str, source: str) -> str:
        return clock.shift_python(source) if _is_python(entry) else super().at_another_time(entry, source)

    def may_drop_parameter(self, entry: str, find: str, replace: str) -> bool:
        return _is_python(entry) or super().may_drop_parameter(entry, find, replace)


def _is_python(name: str) -> bool:
    return name.endswith(".py")
