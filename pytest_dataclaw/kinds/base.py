"""What every kind of task offers: it finds, stages, equips and grades its tasks.

Grading sees only the task and a `Submission`, which is saved whole with the record. That is what lets a saved trial
be graded again with no agent.
"""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any, ClassVar, Literal

if TYPE_CHECKING:
    import pyarrow as pa

    from pytest_dataclaw.agents.base import Script
    from pytest_dataclaw.kinds.bench import Bench
    from pytest_dataclaw.results.record import Record
    from pytest_dataclaw.sandbox import Files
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
    markers: tuple[str, ...] = ()
    """Besides the kind, engines, language, domain and difficulty: `offline`, `online`, `core`, `embedded`."""
    has_reference: bool = True
    title: str = ""
    language: str = "en"
    domain: str | None = None
    difficulty: str | None = None
    timeout: float = DEFAULT_TIMEOUT
    threshold: float | Literal["solved"] = 0.5
    setup: Mapping[str, Any] = field(default_factory=dict)
    """The settings that change this task, as JSON values: suite, mode, rules, hints, simulator."""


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
    discarded: Sequence[str] = ()
    """Folders of the workspace that the tools fill with copies of the data. They are not kept."""
    direct: Callable[[], tuple[int, str]] | None = None
    """For `--dce-direct`: a loopback port of the host that leads to the engine, and a URL with `{port}` in it."""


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


@dataclass(frozen=True)
class Finding:
    """The outcome of one named rule of `--dce-check` on one task."""

    rule: str
    status: Literal["held", "broken", "unproven"]
    note: str = ""

    @classmethod
    def of(cls, rule: str, problem: str | None) -> Finding:
        return cls(rule, "broken", problem) if problem else cls(rule, "held")


@dataclass(frozen=True)
class Profile:
    """What `dce tasks` says of a task, beyond its front matter."""

    request: str
    technique: str = ""
    traits: Sequence[str] = ()
    traps: Sequence[str] = ()


class Kind(ABC):
    """Methods raise `TaskError` for a broken task and `HarnessError` for a fault of ours; neither becomes a score."""

    name: ClassVar[str]

    def recognises(self, folder: Path) -> bool:
        """Whether a folder with no `task.md` is a task of the outside suite that this kind reads, even a broken one."""
        return False

    @abstractmethod
    def load(self, manifest: Path, settings: Settings) -> Task:
        """Read a task without running any of its code. It must be quick: every worker loads every task."""

    @abstractmethod
    def profile(self, task: Task) -> Profile: ...

    @abstractmethod
    def stage(self, task: Task, bench: Bench) -> Stage:
        """Load the task's data from clean state."""

    @abstractmethod
    def grade(self, task: Task, submission: Submission, bench: Bench) -> Grade: ...

    @abstractmethod
    def check(self, task: Task, bench: Bench, reference: Record | None) -> list[Finding]:
        """The kind's own rules. That `reference` solves the task and `noop` scores 0 is checked for all kinds.

        `reference` is the record of that control's trial, or None if the task has no reference solution.
        """
