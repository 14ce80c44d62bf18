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
    kind: str | None = None
    family: str | None = None
    engine: str | None = None
    domain: str | None = None
    language: str | None = None
    difficulty: str | None = None


Plan = Iterable[Planned | Mapping[str, Any]]


def slot(trial: Planned | Record) -> tuple[str, str, str, int]:
    return trial.agent, trial.model or "", trial.task_id, trial.repeat


def category_of(trial: Planned | Record) -> str | None:
    """None if it is unknown: a plan need not name it, and a task that could not be loaded has only a placeholder."""
    return None if trial.category == "broken" else trial.category


def tidy_plan(planned: Plan | None) -> list[Planned]:
    """Return each planned trial once, in a fixed order. An entry with a category replaces one without."""
    trials = {(slot(trial), category_of(trial) or ""): trial for trial in map(Planned.model_validate, planned or ())}
    placed = {place for place, category in trials if category}
    return [trials[place, category] for place, category in sorted(trials) if category or place not in placed]


def without_record(planned: Iterable[Planned], records: Iterable[Record]) -> list[Planned]:
    done = {(slot(record), category) for record in records for category in (category_of(record), None)}
    return [trial for trial in planned if (slot(trial), category_of(trial)) not in done]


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
