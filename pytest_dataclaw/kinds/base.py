"""What every kind of task offers: it finds, stages and grades its tasks.

Grading sees only the task and a `Submission`, which is saved whole with the record. That is what lets a saved trial
be graded again with no agent.
"""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any, ClassVar, Generic, Literal, TypeVar

from pytest_dataclaw.toolbox.shell import Script as Script

if TYPE_CHECKING:
    import pyarrow as pa

    from pytest_dataclaw.kinds.context import CheckContext, TrialContext
    from pytest_dataclaw.results.record import Mistake, Objective, Record
    from pytest_dataclaw.sandbox import Environment, Files
    from pytest_dataclaw.settings import Settings
    from pytest_dataclaw.toolbox import Call, Tool

DEFAULT_TIMEOUT = 900.0


@dataclass(frozen=True, kw_only=True)
class Task:
    """What all kinds know of a task. A kind subclasses it for the rest."""

    id: str
    kind: str
    manifest: Path
    category: str
    """The row of the score table, and folders of the record's path, such as `offline-compute/PySpark`."""
    sources: tuple[Path, ...]
    """The files and folders that make up the task. They give its hash, and are hidden from every sandbox."""
    engines: tuple[str, ...] = ()
    environments: tuple[Environment, ...] = ()
    """What it needs installed besides its engines, such as dbt."""
    markers: tuple[str, ...] = ()
    """Besides the kind, engines, language, domain and difficulty: `offline`, `online`, `core` and the like."""
    has_reference: bool = True
    title: str = ""
    language: str = "en"
    domain: str | None = None
    difficulty: str | None = None
    family: str | None = None
    timeout: float = DEFAULT_TIMEOUT
    threshold: float | Literal["solved"] = 0.5
    setup: Mapping[str, Any] = field(default_factory=dict)
    """The settings that change this task, as JSON values: suite, mode, rules, hints, simulator."""

    @property
    def all_markers(self) -> tuple[str, ...]:
        """Every name that `-m` selects it by."""
        names = (*self.markers, self.kind, *self.engines, self.language, self.domain, self.difficulty)
        return tuple(filter(None, names))


@dataclass(frozen=True)
class Collected:
    """What only the live engine or environment can say, once the agent has stopped."""

    tables: Mapping[str, pa.Table] = field(default_factory=dict)
    facts: Mapping[str, Any] = field(default_factory=dict)
    """JSON values."""


@dataclass(frozen=True)
class Stage:
    """A task that is loaded and waits for an agent."""

    prompt: str
    tools: Sequence[Tool]
    reference: Callable[[], Script]
    """Raises `TaskError` if the task has no reference solution."""
    files: Files = field(default_factory=dict)
    collect: Callable[[], Collected] = Collected
    deliverables: Sequence[str] = ()
    """Patterns of the workspace files that are the solution. They are kept first, and copied beside the record."""
    changes_only: bool = False
    """Of the deliverables, only those that the agent added or changed are copied beside the record."""
    discarded: Sequence[str] = ()
    """Folders of the workspace that the tools fill with copies of the data. They are not kept."""
    direct: Callable[[], tuple[int, str]] | None = None
    """For `--dce-direct`: a loopback port of the host that leads to the engine, and a URL with `{port}` in it."""


@dataclass(frozen=True)
class Briefing:
    """The parts of a `Stage` that an export writes down ahead of any trial."""

    prompt: str
    reference: Callable[[], Script]


@dataclass(frozen=True)
class Submission:
    """All that an agent left."""

    files: Files
    calls: Sequence[Call]
    tables: Mapping[str, pa.Table] = field(default_factory=dict)
    facts: Mapping[str, Any] = field(default_factory=dict)


@dataclass(frozen=True)
class Grade:
    overall: float
    artifact: float
    solved: bool
    reason: str | None = None
    """Why it is not solved, for a person: the differing rows."""
    process: float | None = None
    artifact_parts: Mapping[str, float | None] = field(default_factory=dict)
    process_parts: Mapping[str, float | None] = field(default_factory=dict)
    flags: Sequence[str] = ()
    replay: Literal["hidden", "sampled", "none"] = "none"
    details: Mapping[str, Any] = field(default_factory=dict)
    warnings: Sequence[str] = ()
    """What a person should know, although it does not change the verdict."""
    mistake: Mistake | None = None
    objective: Objective | None = None


@dataclass(frozen=True)
class Finding:
    """The outcome of one named rule of `--dce-check` on one task."""

    rule: str
    status: Literal["held", "broken", "unproven", "warning"]
    note: str = ""

    @classmethod
    def of(cls, rule: str, problem: str | None) -> Finding:
        return cls(rule, "broken", problem) if problem else cls(rule, "held")


@dataclass(frozen=True)
class FileUse:
    """Which files of a task its kind reads. Paths are absolute, or relative to the task's folder."""

    used: Collection[Path | str]
    """Files and whole folders. The manifest and notes such as a README need no mention."""
    names: Collection[Path | str] = ()
    """Files that would be read if they existed. The nearest is suggested for a file that is not read."""
    data: Collection[Path | str] = ()
    """Folders in which any unread file is data. Elsewhere, only a file with a data format's suffix is."""


@dataclass(frozen=True)
class Profile:
    """What `dce tasks` says of a task, beyond its front matter."""

    request: str
    technique: str = ""
    traits: Sequence[str] = ()
    traps: Sequence[str] = ()


T = TypeVar("T", bound=Task)


class Kind(ABC, Generic[T]):
    """Methods raise `TaskError` for a broken task and `HarnessError` for a fault of ours; neither becomes a score.

    A built-in kind declares its own options in an `options.json` beside it, in the form of `plugin/options.py`.
    """

    name: ClassVar[str]

    def manifest_in(self, folder: Path) -> Path | None:
        """The manifest of a folder with no `task.md`, if it is a task of another suite. The file may be missing."""
        return None

    def file_use(self, task: T) -> FileUse | None:
        """None leaves the task's files unexamined, as is right for another suite's task."""
        return None

    def data_hash(self, task: T, context: TrialContext) -> str | None:
        """A hash of the rows that the agent works on. Once it changes, a saved trial is not graded again."""
        return None

    def preparation(self, task: T, settings: Settings, runtime: str) -> Sequence[Callable[[], object]]:
        """Work that another process can do for a trial of this task, with no engine, and that is not yet done."""
        return ()

    def missing_solution(self, task: T, submission: Submission) -> str | None:
        """A sentence that says what the agent did not deliver. It leads the reason of a trial that is not solved."""
        return None

    def briefing(self, task: T, context: TrialContext) -> Briefing:
        """A kind whose `stage` starts an engine overrides this, so that an export starts none."""
        stage = self.stage(task, context)
        return Briefing(stage.prompt, stage.reference)

    @abstractmethod
    def load(self, manifest: Path, settings: Settings) -> T:
        """Read a task without running any of its code. It must be quick: every worker loads every task."""

    @abstractmethod
    def profile(self, task: T) -> Profile: ...

    @abstractmethod
    def stage(self, task: T, context: TrialContext) -> Stage:
        """Load the task's data from clean state."""

    @abstractmethod
    def grade(self, task: T, submission: Submission, context: TrialContext) -> Grade: ...

    @abstractmethod
    def check(self, task: T, context: CheckContext, reference: Record | None) -> list[Finding]:
        """The kind's own rules. That `reference` solves the task and `noop` scores 0 is checked for all kinds.

        `reference` is the record of that control's trial, or None if the task has no reference solution.
        """
