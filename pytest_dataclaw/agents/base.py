"""What every agent offers. An agent sees a prompt, a workspace and tools, and knows no kind of task."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, ClassVar

from pytest_dataclaw.results.record import Termination, Usage
from pytest_dataclaw.sandbox import Runtime, Sandbox, Spec
from pytest_dataclaw.settings import Settings

if TYPE_CHECKING:
    from pytest_dataclaw.toolbox import Toolbox
    from pytest_dataclaw.toolbox.shell import Script

AGENT_MEMORY_MB = 4096


@dataclass(frozen=True)
class Job:
    prompt: str
    sandbox: Sandbox
    """It is running, with the task's files and `TASK.md` in `sandbox.workspace`."""
    toolbox: Toolbox
    env: Mapping[str, str]
    """What a process in the sandbox needs to find claw and Python, with the variables that the user passed on."""
    timeout: float
    reference: Callable[[], Script]
    """The task's own solution. Only the `reference` control may call this."""


@dataclass(frozen=True)
class Fault:
    """A failure of the model's provider. It is never a score."""

    reason: str
    retry: bool = False
    """Start the trial again from clean state, after a pause."""
    stop_run: bool = False
    """It will meet every trial, so this agent's run stops."""
    cause: str = ""
    """The reason without what differs from trial to trial, such as a request's id. The reason stands in if empty."""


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
    warnings: Sequence[str] = ()
    """What a reader of the score should know, such as that the model's answers kept being cut off."""
    provider: str | None = None
    """The host that served the model."""
    waited: float = 0
    """The seconds spent on failed requests and the pauses after them, which the time limit did not count."""


class Agent(ABC):
    name: ClassVar[str]
    control: ClassVar[bool] = False
    """A control runs only the task's own code, so it needs no sandbox, and it has no model."""
    on_host: ClassVar[bool] = False
    """It runs in this process, so its workspace is a folder of the host and its isolation is `none`."""

    def __init__(self, settings: Settings, model: str | None = None) -> None:
        self.settings = settings
        self.model = model

    def prepare(self, runtime: Runtime) -> None:  # noqa: B027
        """Raise `SetupError`, with the cure, if a key or a program is missing. Called before any engine starts."""

    def preflight(self) -> None:  # noqa: B027
        """Send one cheap request, and raise `SetupError` if the key, the URL or the model's name is wrong."""

    def spec(self, runtime: Runtime) -> Spec:
        """The sandbox to work in."""
        return Spec("agent", memory_mb=AGENT_MEMORY_MB, mounts=self.settings.mounts, image=self.settings.agent_image)

    def secrets(self) -> Sequence[str]:
        """Values that must not appear in any record, report or terminal line."""
        return ()

    @abstractmethod
    def work(self, job: Job) -> Outcome:
        """Work until done or out of time. The trial then stops whatever still runs in the sandbox."""
