"""What every agent offers. An agent sees a prompt, a workspace and tools, and knows no kind of task."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, ClassVar

from pytest_dataclaw.results.record import Termination, Usage
from pytest_dataclaw.sandbox import Files, Runtime, Sandbox, Spec
from pytest_dataclaw.settings import Settings

if TYPE_CHECKING:
    from pytest_dataclaw.toolbox import Toolbox

AGENT_MEMORY_MB = 4096


@dataclass(frozen=True)
class Script:
    """A task's reference: shell commands that use claw as any agent would, and the files that they need."""

    commands: str
    files: Files = field(default_factory=dict)
    source: str = "the reference"
    """The file to blame if it fails."""


@dataclass(frozen=True)
class Job:
    prompt: str
    sandbox: Sandbox
    """Started, with the task's files and `TASK.md` in `sandbox.workspace`."""
    toolbox: Toolbox
    env: Mapping[str, str]
    """What a process in the sandbox needs to find claw and Python, with the variables that the user passed on."""
    timeout: float
    reference: Callable[[], Script]
    """For the `reference` control alone."""


@dataclass(frozen=True)
class Fault:
    """A failure of the model's provider. It is never a score."""

    reason: str
    retry: bool = False
    """Start the trial again from clean state, after a pause."""
    stop_run: bool = False


@dataclass(frozen=True)
class Outcome:
    termination: Termination
    usage: Usage = field(default_factory=Usage)
    steps: Sequence[Mapping[str, Any]] = ()
    """ATIF steps after the prompt, without `step_id`. If there are none, the tool log stands in."""
    log: bytes = b""
    version: str | None = None
    fault: Fault | None = None
    refused_hosts: Sequence[str] = ()


class Agent(ABC):
    name: ClassVar[str]
    control: ClassVar[bool] = False
    """A control runs none but the task's own code, so it needs no sandbox, and it has no model."""
    on_host: ClassVar[bool] = False
    """It runs in this process, so its workspace is a folder of the host and its isolation is `none`."""

    def __init__(self, settings: Settings, model: str | None = None) -> None:
        self.settings = settings
        self.model = model

    def prepare(self, runtime: Runtime) -> None:  # noqa: B027
        """Raise `SetupError`, with the cure, if a key or a program is missing. Called before any engine starts."""

    def spec(self, runtime: Runtime) -> Spec:
        """The sandbox to work in."""
        return Spec("agent", memory_mb=AGENT_MEMORY_MB, mounts=self.settings.mounts, image=self.settings.agent_image)

    def secrets(self) -> Sequence[str]:
        """Values that must stand in no record, report or terminal line."""
        return ()

    @abstractmethod
    def work(self, job: Job) -> Outcome:
        """Work until done or out of time. The trial then stops whatever still runs in the sandbox."""
