"""A runner says what a solution is and how it runs. No other code looks at a solution's file names or syntax."""

from abc import ABC, abstractmethod
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from pytest_dataclaw.engines import Engine, EngineSpec, Program, Result
from pytest_dataclaw.kinds.pipeline.actions import Action, mentioned
from pytest_dataclaw.kinds.pipeline.path_keys import PARAMETER, under
from pytest_dataclaw.sandbox import Environment, Files, Runtime, Sandbox
from pytest_dataclaw.text import decode


@dataclass(frozen=True)
class Target:
    """What a solution runs against."""

    engine: Engine
    runtime: Runtime
    """For a runner that starts a sandbox of its own."""
    outputs: Sequence[str]
    """Those that are tables."""
    paths: Sequence[str] = ()
    """Those of the outputs that are files. They may hold `${name}`."""

    def files_in(self, sandbox: Sandbox) -> Files:
        """What a sandbox's workspace has at these paths."""
        first = [f"{PARAMETER.sub('*', path)}*" for path in self.paths]
        return under(sandbox.get(sandbox.workspace, first), self.paths) if first else {}


@dataclass(frozen=True)
class Built(Result):
    """The result of a run whose tool also describes the solution, as dbt does."""

    manifest: Mapping[str, Any] | None = None
    """For the task's rules."""


class Runner(ABC):
    """A subclass gives `entries` and `run`. The other methods have defaults that suit a solution of one text file."""

    entries: Sequence[str]
    """The names that a solution's main file may have, in the workspace and in `gt/`. The first one found counts."""
    guide = ""
    """What the prompt says of a solution's form, beyond the engine's own guide."""
    writes_files = False
    """Whether an output can be a file. If it runs in a sandbox of its own, it gives `Result.files`."""
    stops_after: str | None = None
    """What `run_until` counts, such as `statement`. None if a run cannot be stopped part of the way through."""
    name = ""
    """If set, its tasks have this marker, and are neither `core` nor `embedded`."""
    is_project = False
    """A solution is the whole workspace, and the reference is the folder `gt/solution/`, laid over the starting one."""
    environments: tuple[Environment, ...] = ()
    """What its own sandbox holds besides the base Python."""
    discarded: Sequence[str] = ()
    """Folders that a run fills in the workspace. They are no part of a solution or of a task."""
    opens_database = False
    """It opens an embedded engine's database itself."""

    def __init__(self, engine: EngineSpec) -> None:
        """Raise `SetupError` if this runner cannot work with the engine. This is called at collection."""
        self.engine = engine

    @abstractmethod
    def run(self, target: Target, program: Program, timeout: float) -> Result:
        """Run an agent's code, which must happen in a sandbox. Raise `QueryError` if the code fails."""

    def run_until(self, target: Target, program: Program, timeout: float, count: int) -> Result:
        """Run the program, and end it as a kill would after `count` of `stops_after`. One with fewer ends by itself."""
        raise NotImplementedError

    @property
    def solution(self) -> str:
        """The file that the agent is asked to write."""
        return self.entries[0]

    @property
    def deliverables(self) -> Sequence[str]:
        """Patterns of the workspace's files that are copied beside the record."""
        return self.entries

    def find(self, files: Collection[str]) -> str | None:
        """Which of these files is the solution's main file."""
        return next((name for name in self.entries if name in files), None)

    def delivery(self, entry: str, outputs: str, tables_graded: bool) -> str:
        """What the prompt asks the agent to write and run."""
        graded = "Both the file and the tables are graded." if tables_graded else "Only the solution is graded."
        return (
            f"Write your solution as `{entry}` in the workspace, and run it with `claw run` so that it builds"
            f" {outputs}. {graded} Change none of the input tables."
        )

    def seeds(self, files: Files) -> dict[str, str]:
        """The CSV files of a project that are inputs, by the name of the table that the solution makes of each."""
        return {}

    def builds(self, start: Files, solved: Files, outputs: Collection[str]) -> bool:
        """Whether the solution that the agent starts with is meant to build outputs: whether it is one to repair."""
        return True

    def parameter(self, entry: str, name: str) -> str:
        """How a solution receives a parameter, in words for the prompt."""
        return f"`${{{name}}}`"

    def sources(self, program: Program) -> Files:
        """The files that are the program's code. Two runs with equal sources count as a repeat."""
        return {program.entry: program.files[program.entry]}

    def actions(self, program: Program, tables: Collection[str], outputs: Collection[str]) -> list[Action]:
        """What the program does to these tables, for the process score. Its writes to the outputs are assumed."""
        return []

    def tables_named(self, program: Program, tables: Collection[str]) -> list[str]:
        """Those of these tables that the program refers to."""
        return mentioned(source_of(program), tables)

    def inputs_read(self, program: Program, tables: Collection[str], outputs: Collection[str]) -> list[str]:
        """Those of these tables that the program needs for these outputs."""
        return self.tables_named(program, tables)

    def at_another_time(self, entry: str, source: str) -> str:
        """The source with its calls for the present time replaced by another time, for the check."""
        return source

    def may_drop_parameter(self, entry: str, find: str, replace: str) -> bool:
        """Whether this edit of a solution can have removed a use of a parameter."""
        return True


def source_of(program: Program) -> str:
    return decode(program.files[program.entry])
