"""Shell commands in an agent's sandbox: those of a driver or a model, and a task's own scripts."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from pytest_dataclaw.sandbox import Files, Finished, Sandbox


def run_shell(sandbox: Sandbox, command: str, env: Mapping[str, str], timeout: float) -> Finished:
    """An argument has a limit on its length, so the command comes on standard input, and is read whole first."""
    return sandbox.run(["bash", "-c", 'eval "$(cat)"'], command.encode(errors="replace"), env, timeout=timeout)


@dataclass(frozen=True)
class Script:
    """A task's reference, or a mutant of it: shell commands that use claw as any agent would, and their files."""

    commands: str
    files: Files = field(default_factory=dict)
    source: str = "the reference"
    """The file to blame if it fails."""

    def run(self, sandbox: Sandbox, env: Mapping[str, str], timeout: float) -> Finished:
        sandbox.put(sandbox.workspace, self.files)
        return sandbox.run(["/bin/sh", "-ec", self.commands], env=env, timeout=timeout)
