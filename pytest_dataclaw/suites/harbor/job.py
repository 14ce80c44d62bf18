"""Read the folder of a Harbor job. The scores come from our record, and what is known of the agent from Harbor's."""

import hashlib
import json
import os
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from datetime import datetime
from pathlib import Path
from typing import Any

from pydantic import BaseModel, ValidationError

from pytest_dataclaw.errors import SetupError
from pytest_dataclaw.results.disk import first_problem, read_json
from pytest_dataclaw.results.record import Record, Usage
from pytest_dataclaw.results.store import Damage, Run, is_harbor_trial, load_run, read_record, skipping_damage
from pytest_dataclaw.suites.harbor import layout

_CURE = "If the job is still running, wait for it. If it was stopped, `harbor job resume` runs the trial again."
_CONTROLS = ("oracle", "nop")
_KEPT_UNJUDGED = {
    *("task_id", "task_hash", "category", "kind", "engine", "repeat", "seed", "data_hash", "threshold"),
    *("family", "language", "domain", "difficulty", "isolation", "split", "tool_calls"),
}


class _Model(BaseModel):
    name: str


class _Agent(BaseModel):
    name: str
    version: str
    model_info: _Model | None = None


class _AgentConfig(BaseModel):
    kwargs: dict[str, Any] = {}


class _Config(BaseModel):
    agent: _AgentConfig = _AgentConfig()


class _Tokens(BaseModel):
    n_input_tokens: int | None = None
    """It includes the cached tokens."""
    n_cache_tokens: int | None = None
    n_output_tokens: int | None = None


class _Error(BaseModel):
    exception_type: str
    exception_message: str


class _Span(BaseModel):
    started_at: datetime | None = None
    finished_at: datetime | None = None


class _Result(BaseModel):
    """The parts of a trial's result.json that are read."""

    task_name: str
    trial_name: str
    started_at: datetime
    config: _Config
    agent_info: _Agent
    agent_result: _Tokens | None = None
    agent_execution: _Span | None = None
    exception_info: _Error | None = None
    reward_valid: bool
    """False after a fault of the sandbox, the model's provider or the grader."""


def load_with_jobs(*paths: Path) -> Run:
    """As `load_run`, with the trials of every Harbor job at or below the paths."""
    damaged: list[Damage] = []
    trials = []
    for folder in dict.fromkeys(folder.resolve() for path in paths for folder in _trial_folders(path)):
        with skipping_damage(folder / "result.json", damaged):
            if (result := _read_result(folder / "result.json")).task_name.startswith(f"{layout.ORGANIZATION}/"):
                trials.append((folder, _record(result, folder / layout.COLLECTED / layout.RECORD)))

    # Harbor does not number a task's attempts, so they are numbered in each job in the order of their starts.
    attempts: Counter[object] = Counter()
    numbered = []
    for folder, record in sorted(trials, key=lambda trial: (trial[1].started_at, trial[1].run)):
        key = (folder.parent, record.agent, record.model, record.setup.get("agent_kwargs"), record.task_id)
        attempts[key] += 1
        numbered.append(
            (folder / layout.COLLECTED / layout.RECORD, record.model_copy(update={"repeat": attempts[key]}))
        )
    run = load_run(*paths, imported=numbered)
    return replace(run, damaged=[*damaged, *run.damaged])


def _trial_folders(path: Path) -> Iterator[Path]:
    for parent, folders, names in os.walk(path):
        if is_harbor_trial(names):
            folders.clear()
            yield Path(parent)
        elif "score.json" in names:  # A trial of ours, whose workspace may hold anything.
            folders.clear()


def _read_result(file: Path) -> _Result:
    try:
        return _Result.model_validate(read_json(file, _CURE))
    except ValidationError as error:
        raise SetupError(f"{file}: is not a result of Harbor 0.26 or later ({first_problem(error)})") from None


def _record(result: _Result, folder: Path) -> Record:
    record = read_record(folder) if folder.is_dir() else _placeholder(result)
    agent, error, tokens = result.agent_info, result.exception_info, result.agent_result or _Tokens()
    setup = dict(record.setup)
    if options := result.config.agent.kwargs:  # They may hold a key, so only a hash tells two settings apart.
        setup["agent_kwargs"] = hashlib.sha256(json.dumps(options, sort_keys=True).encode()).hexdigest()[:8]
    uncached = tokens.n_input_tokens and max(0, tokens.n_input_tokens - (tokens.n_cache_tokens or 0))
    span = result.agent_execution or _Span()
    seconds = (span.finished_at - span.started_at).total_seconds() if span.started_at and span.finished_at else 0
    fields: dict[str, Any] = {
        "agent": agent.name,
        "model": agent.model_info and agent.model_info.name,
        "control": agent.name in _CONTROLS,
        "setup": setup,
        "versions": {**record.versions, "agent": agent.version},
        "usage": Usage(
            input_tokens=uncached, cached_tokens=tokens.n_cache_tokens, output_tokens=tokens.n_output_tokens
        ),
        "timings": record.timings.model_copy(update={"agent": round(seconds, 3)}),
        "run": result.trial_name,
        "started_at": result.started_at.astimezone().isoformat(),
    }
    cause = f"Harbor reports {error.exception_type}: {error.exception_message[-2000:]}" if error else None
    if record.status != "scored":
        return record.model_copy(update=fields | {"reason": "\n".join(filter(None, [record.reason, cause]))})
    if not result.reward_valid:
        kept = record.model_dump(include=_KEPT_UNJUDGED)
        return Record(**kept | fields, status="not_judged", reason=cause or "Harbor ran no verifier")
    if error:
        fields["termination"] = "timeout" if error.exception_type == "AgentTimeoutError" else "crashed"
        if not record.solved:
            fields["reason"] = "\n".join(filter(None, [cause, record.reason]))
    return record.model_copy(update=fields)


def _placeholder(result: _Result) -> Record:
    """For a trial whose service left no record, as when its image could not be built."""
    return Record(
        task_id=result.task_name.partition("/")[2],
        task_hash="",
        category="broken",
        kind="unknown",
        engine=None,
        agent="",
        model=None,
        repeat=1,
        seed=0,
        setup={"driver": "harbor"},
        status="not_judged",
        reason=f"The {layout.SERVICE} service left no record.",
        isolation="harbor",
    )
