"""What the server and a worker say to each other, and what of it a client may see.

The server sends pickles: an `Order`, and then any number of trials, each a `Start` with its `Action`s. The worker
answers each `Start` and `Action` with an OpenEnv result, as a line of JSON. `None` abandons a trial, and has no answer.
"""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

from pydantic import BaseModel, JsonValue

from pytest_dataclaw.results.record import Record
from pytest_dataclaw.results.wording import mistake_text
from pytest_dataclaw.settings import Settings

Json = dict[str, Any]

SEE_LOG = "the server's log says why"

_SHOWN = {"status", "termination", "solved", "overall_score", "artifact_score", "process_score", "run"}
"""The fields of a record that any client sees. No other is known to be free of the answers and the hidden data."""


@dataclass(frozen=True)
class Order:
    """What holds for all of a worker's trials."""

    settings: Settings
    agent: str
    model: str | None
    reveal: bool = False
    records: bool = True


@dataclass(frozen=True)
class Start:
    manifest: Path
    seed: int
    repeat: int = 1


class Action(BaseModel):
    """A call of one of the tools that `reset` lists: the task's own, `shell` or `finish`."""

    tool: str
    arguments: dict[str, JsonValue] = {}


def result(observation: Json, reward: float | None = 0.0, done: bool = False) -> Json:
    return {"observation": observation, "reward": reward, "done": done, "info": {}}


def not_judged(cause: str) -> Json:
    """A fault of ours or of the task. It has no reward, since 0 would blame the agent."""
    return result({"output": f"not judged: {cause}", "ok": False, "status": "not_judged"}, None, done=True)


def verdict(record: Record, reveal: bool) -> Json:
    shown = record.model_dump(include=_SHOWN)
    if record.status != "scored":
        ending = not_judged(record.reason if reveal and record.reason else SEE_LOG)
        return ending | {"observation": shown | ending["observation"]}
    reward = record.objective.progress if record.objective else record.artifact_score
    lines = [f"{'solved' if record.solved else 'not solved'}, reward {reward:.3f}"]
    if reveal:
        shown |= record.model_dump(include={"reason", "mistake", "warnings", "flags", "objective", "artifact_parts"})
        mistake = mistake_text(record.mistake) if record.mistake else None
        lines += filter(None, [mistake, record.reason, *record.warnings])
    return result({"output": "\n".join(lines), "ok": True, **shown}, reward, done=True)
