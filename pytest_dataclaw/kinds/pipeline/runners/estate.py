"""A solution that is one file for each job of an estate. A job that fails does not stop the others."""

import time
from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from pathlib import PurePosixPath

from pytest_dataclaw.engines import Program, QueryError, Result
from pytest_dataclaw.kinds.pipeline.actions import Action
from pytest_dataclaw.kinds.pipeline.runners.base import Runner, Target
from pytest_dataclaw.sandbox import Files

JOB_SECONDS = 120.0


class Estate(Runner):
    def __init__(self, single: Runner, jobs: Mapping[str, Sequence[str]]) -> None:
        """`single` runs each file. `jobs` has the outputs of each legacy file."""
        super().__init__(single.engine)
        self.single = single
        self.shared = single.solution
        self.jobs = {self.port_of(name): outputs for name, outputs in jobs.items()}
        self.entries = (self.shared, *self.jobs)
        self.guide, self.name, self.environments = single.guide, single.name, single.environments

    def port_of(self, legacy_file: str) -> str:
        return PurePosixPath(legacy_file).stem + PurePosixPath(self.shared).suffix

    @property
    def solution(self) -> str:
        return next(iter(self.jobs))

    def delivery(self, entry: str, outputs: str, tables_graded: bool) -> str:
        jobs = "".join(f"\n  - `{file}`: {', '.join(f'`{n}`' for n in names)}" for file, names in self.jobs.items())
        return (
            "Port each job to a file of its own in the workspace. The files run in the order below, each in a new"
            f" session and for {JOB_SECONDS:.0f} seconds at most, and one that fails or is missing does not stop the"
            f" others. `{self.shared}`, if you write one, runs before them, for what they share. `claw run` runs them"
            " all, and `claw run FILE` one. Your score is the share of the jobs whose outputs are all exactly right."
            " Whatever is in the workspace when your time is up counts, so finish one job after another."
            f" Change none of the input tables. The files, with the outputs of each:{jobs}"
        )

    def parts(self, program: Program) -> list[Program]:
        """The files that exist, in the order in which they run."""
        return [replace(program, entry=name) for name in self.entries if name in program.files]

    def run(self, target: Target, program: Program, timeout: float) -> Result:
        deadline, lines, failed = time.monotonic() + timeout, [], False
        for part in self.parts(program):
            try:
                if (left := deadline - time.monotonic()) <= 0:
                    raise QueryError("the time of this run was up before it could start")
                self.single.run(target, part, min(JOB_SECONDS, left))
                lines.append(f"{part.entry}: ran")
            except QueryError as error:
                lines.append(f"{part.entry}: {error}")
                failed = True
                if not target.engine.healthy():
                    break
        if failed:
            raise QueryError("\n".join(lines))
        return Result(text="\n".join(lines))

    def parameter(self, entry: str, name: str) -> str:
        return self.single.parameter(entry, name)

    def at_another_time(self, entry: str, source: str) -> str:
        return self.single.at_another_time(entry, source)

    def sources(self, program: Program) -> Files:
        return {name: data for part in self.parts(program) for name, data in self.single.sources(part).items()}

    def actions(self, program: Program, tables: Collection[str], outputs: Collection[str]) -> list[Action]:
        return [action for part in self.parts(program) for action in self.single.actions(part, tables, outputs)]

    def tables_named(self, program: Program, tables: Collection[str]) -> list[str]:
        named = (name for part in self.parts(program) for name in self.single.tables_named(part, tables))
        return list(dict.fromkeys(named))
