"""The trials that a run set out to do. Without it, a killed run or a lost shard would look complete."""

import hashlib
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

from pydantic import BaseModel, ConfigDict, ValidationError

from pytest_dataclaw.errors import SetupError
from pytest_dataclaw.results.disk import first_problem, json_bytes, write_whole, writing
from pytest_dataclaw.results.record import FORMAT, Record

PLAN_FILES = "experiment_plan_*.json"


class Planned(BaseModel):
    """The optional fields put a trial that never ran into the right row of each summary."""

    model_config = ConfigDict(frozen=True)

    task_id: str
    agent: str
    model: str | None
    repeat: int
    category: str | None = None
    engine: str | None = None
    domain: str | None = None
    language: str | None = None
    difficulty: str | None = None


Plan = Iterable[Planned | Mapping[str, Any]]


def slot(trial: Planned | Record) -> tuple[str, str, str, int]:
    return trial.agent, trial.model or "", trial.task_id, trial.repeat


def tidy_plan(planned: Plan | None) -> list[Planned]:
    """Each trial once, in a fixed order."""
    trials = {slot(trial): trial for trial in map(Planned.model_validate, planned or ())}
    return [trials[key] for key in sorted(trials)]


def dump_plan(planned: Plan | None) -> list[dict[str, Any]]:
    return [trial.model_dump(exclude_defaults=True) for trial in tidy_plan(planned)]


def parse_plan(document: Any, path: Path) -> list[Planned]:
    """The plan within a plan file or a report."""
    planned = document.get("planned") or [] if isinstance(document, dict) else None
    if not isinstance(planned, list):
        raise SetupError(f"{path}: holds no list of planned trials. Restore the file, or delete it.")
    try:
        return tidy_plan(planned)
    except ValidationError as error:
        raise SetupError(f"{path}: bad plan ({first_problem(error)}). Restore the file, or delete it.") from error


def write_plan(output: Path, planned: Plan) -> Path:
    """The file is named by its content, so resuming a run adds none."""
    content = json_bytes({"format": FORMAT, "planned": dump_plan(planned)})
    path = output / PLAN_FILES.replace("*", hashlib.sha256(content).hexdigest()[:12])
    with writing(output):
        output.mkdir(parents=True, exist_ok=True)
        write_whole(path, content)
    return path
