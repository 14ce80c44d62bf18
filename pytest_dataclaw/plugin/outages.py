"""Stop the run of an agent whose provider keeps failing, while the other agents go on.

The workers of one machine share a folder, which holds a file for each agent.
"""

import hashlib
import json
from contextlib import AbstractContextManager
from pathlib import Path

from pydantic import BaseModel

from pytest_dataclaw import progress
from pytest_dataclaw.agents import Agent, Fault
from pytest_dataclaw.agents.preflight import SKIP_VARIABLE
from pytest_dataclaw.errors import SetupError
from pytest_dataclaw.trial import recording

IN_A_ROW = 3


class _State(BaseModel):
    checked: bool = False
    """Whether the test request has been sent."""
    refusal: str | None = None
    """Why the test request failed."""
    cause: str = ""
    count: int = 0
    """How many trials in a row were not judged for `cause`."""
    stopped: str | None = None


class Outages:
    def __init__(self, folder: Path) -> None:
        self._folder = folder

    def stopped(self, agent: Agent) -> str | None:
        """Why this agent's run was stopped, if it was."""
        return self._read(agent).stopped

    def preflight(self, agent: Agent) -> str | None:
        """Why the agent's test request failed. Only the first worker to ask sends it."""
        with self._lock(agent):
            state = self._read(agent)
            if not state.checked and agent.settings.environ.get(SKIP_VARIABLE, "") in ("", "0"):
                state.checked = True
                try:
                    agent.preflight()
                except SetupError as error:
                    state.refusal = recording.blanked_text(str(error), agent)
                    progress.say(f"{label(agent)} cannot run: {state.refusal}")
                self._write(agent, state)
            return state.refusal

    def note_trial(self, agent: Agent, fault: Fault | None) -> None:
        """`fault` is the provider's fault for which a trial was not judged, or None for a trial that was scored."""
        with self._lock(agent):
            state = self._read(agent)
            cause = recording.blanked_text(fault.cause or fault.reason, agent) if fault else ""
            state.cause, state.count = cause, state.count + 1 if cause == state.cause else 1
            if fault and not state.stopped and (fault.stop_run or state.count >= IN_A_ROW):
                when = "" if fault.stop_run else f" after {IN_A_ROW} trials in a row that were not judged"
                reason = recording.blanked_text(fault.reason, agent).partition("\n")[0]
                resume = "" if "--dce-resume" in reason else " --dce-resume picks the run up."
                state.stopped = f"{label(agent)} was stopped{when}: {reason}{resume}"
            self._write(agent, state)

    def _file(self, agent: Agent) -> Path:
        return self._folder / hashlib.sha256(json.dumps([agent.name, agent.model]).encode()).hexdigest()

    def _lock(self, agent: Agent) -> AbstractContextManager[object]:
        from filelock import FileLock

        return FileLock(self._file(agent).with_suffix(".lock"))

    def _read(self, agent: Agent) -> _State:
        file = self._file(agent)
        return _State.model_validate_json(file.read_bytes()) if file.exists() else _State()

    def _write(self, agent: Agent, state: _State) -> None:
        part = self._file(agent).with_suffix(".part")
        part.write_text(state.model_dump_json(), encoding="utf-8")
        part.replace(self._file(agent))


def label(agent: Agent) -> str:
    return f"{agent.name} {agent.model or ''}".strip()
