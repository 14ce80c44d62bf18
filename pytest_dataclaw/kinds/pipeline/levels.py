"""A level is a task's front matter with some keys changed. Level 1 is the front matter as it stands."""

from pathlib import Path
from typing import Any

from pytest_dataclaw.errors import TaskError
from pytest_dataclaw.kinds import kind_options
from pytest_dataclaw.kinds.front_matter import Strict, validate

_CHANGEABLE = (
    "sizes",
    "params",
    "replay_params",
    "hidden_seeds",
    "timeout",
    "max_solution_bytes",
    "examples",
    "outputs",
    "legacy",
    "jobs",
    "steps",
)


class _Levels(Strict):
    levels: dict[str, dict[str, Any]] = {}


def front_matter_by_level(front: dict[str, Any], manifest: Path) -> list[dict[str, Any]]:
    """The front matter of each level, from 1. A level starts from the one below it."""
    found = [{key: value for key, value in front.items() if key != "levels"}]
    if "levels" not in front:
        return found
    levels, numbers = validate(_Levels, {"levels": front["levels"]}, manifest).levels, kind_options()["level"][1:]
    if sorted(levels) != numbers[: len(levels)]:
        raise TaskError(f"{manifest}: levels: number them from 2 up to {numbers[-1]} at most, with no gap")
    for number, changes in sorted(levels.items()):
        if fixed := [key for key in changes if key not in _CHANGEABLE]:
            raise TaskError(f"{manifest}: level {number} cannot change {fixed[0]}, only {', '.join(_CHANGEABLE)}")
        found.append(found[-1] | {key: _merged(found[-1].get(key), value) for key, value in changes.items()})
    return found


def _merged(old: Any, new: Any) -> Any:
    return old | new if isinstance(old, dict) and isinstance(new, dict) else new
