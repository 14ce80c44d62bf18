"""A solution that is one SQL script, which the engine runs statement by statement."""

import re
from bisect import bisect_right
from collections.abc import Collection
from dataclasses import replace
from pathlib import PurePosixPath

from pytest_dataclaw.engines import EngineSpec, Program, Result
from pytest_dataclaw.engines.sql.script import fill, statement_ends
from pytest_dataclaw.kinds.pipeline import clock
from pytest_dataclaw.kinds.pipeline.actions import Action, named_in_sql, of_sql
from pytest_dataclaw.kinds.pipeline.runners.base import Runner, Target, source_of

_PARAMETER = re.compile(r"\$[{A-Za-z_]")


class SqlScript(Runner):
    stops_after: str | None = "statement"

    def __init__(self, engine: EngineSpec) -> None:
        super().__init__(engine)
        self.entries = tuple(dict.fromkeys([engine.solution, "solution.sql"]))
        self.writes_files = engine.writes_files

    def run(self, target: Target, program: Program, timeout: float) -> Result:
        if self.engine.embedded and target.paths:  # DuckDB's COPY makes no folders.
            folders = {PurePosixPath(fill(path, program.params)).parent for path in target.paths}
            program = replace(program, files={**program.files, **{str(folder / ".keep"): b"" for folder in folders}})
        return target.engine.run(program, timeout)

    def run_until(self, target: Target, program: Program, timeout: float, count: int) -> Result:
        """Only the opening statements run. Their session then ends, which rolls back an open transaction."""
        engine, source = target.engine, source_of(program)
        if len(engine.statements(source)) <= count:
            return self.run(target, program, timeout)
        # Only the engine knows which terminators are inside a statement, as in the body of a function.
        ends = statement_ends(source, engine.dialect)
        cut = ends[bisect_right(ends, count, key=lambda end: len(engine.statements(source[:end]))) - 1]
        opening = replace(program, files={**program.files, program.entry: source[:cut].encode()})
        return replace(self.run(target, opening, timeout), stopped=True)

    def actions(self, program: Program, tables: Collection[str], outputs: Collection[str]) -> list[Action]:
        return of_sql(source_of(program), self.engine.dialect, tables, outputs)

    def tables_named(self, program: Program, tables: Collection[str]) -> list[str]:
        return named_in_sql(source_of(program), self.engine.dialect, tables)

    def at_another_time(self, entry: str, source: str) -> str:
        return clock.shift_sql(source)

    def may_drop_parameter(self, entry: str, find: str, replace: str) -> bool:
        return len(_PARAMETER.findall(replace)) < len(_PARAMETER.findall(find))
