"""The options, checked once and turned into what a run needs."""

import os
import shlex
from dataclasses import dataclass, fields
from pathlib import Path
from typing import Annotated, Any, Literal

import pytest
from pydantic import Field, TypeAdapter, ValidationError

from pytest_dataclaw.agents import agent_class
from pytest_dataclaw.engines.swaps import read_swaps
from pytest_dataclaw.errors import SetupError
from pytest_dataclaw.kinds import kind_options
from pytest_dataclaw.plugin.options import given
from pytest_dataclaw.settings import Settings, read_environ, suite_folder

_FIELD_NAMES = {"mount": "mounts", "env": "inherit", "allow_host": "allow_hosts", "suite": "suites"}


@dataclass(frozen=True)
class Experiment:
    settings: Settings
    entrants: tuple[tuple[str, str | None], ...]
    """Each agent with its model."""
    spare_models: tuple[str, ...]
    """The models named although every agent is a control. They are meant for a `dce_agent` fixture's callable."""
    repeats: Annotated[int, Field(gt=0)] = 1
    check: bool = False
    resume: bool = False
    shard: tuple[int, int] = (1, 1)
    max_tokens: Annotated[int, Field(gt=0)] | None = None
    report: str = ""
    prices: Path | None = None


def read_experiment(config: pytest.Config) -> Experiment:
    values: dict[str, Any] = {"output": "reports", **given(config)}
    agents, models = values.pop("agent", ["reference"]), values.pop("model", [])
    if config.getoption("dce_agent_cmd") and not config.getoption("dce_agent") and agents == ["reference"]:
        raise SetupError("--dce-agent-cmd needs --agent command, or the reference would run in its place")

    def base(key: str) -> Path:
        """Paths on the command line are relative to where pytest was started, the others to the root."""
        return config.invocation_params.dir if config.getoption(f"dce_{key}") else config.rootpath

    def path(key: str, value: str) -> Path:
        return Path(os.path.abspath(base(key) / Path(value).expanduser()))

    readers: dict[str, Any] = {
        "output": lambda value: path("output", value),
        "prices": lambda value: path("prices", value) if value else None,
        "mount": lambda mounts: [path("mount", mount) for mount in mounts],
        "suite": lambda suites: [suite_folder(suite, base("suite")) for suite in suites],
        "agent_args": shlex.split,
        "shard": _shard,
        "engine": lambda swaps: [f"{written}={used}" for written, used in read_swaps(swaps).items()],
    }
    shapes: dict[type | None, dict[str, Any]] = {
        None: {name: _shape(choices) for name, choices in kind_options().items()},
        **{owner: {each.name: each.type for each in fields(owner)} for owner in (Settings, Experiment)},
    }
    chosen: dict[type | None, dict[str, Any]] = {owner: {} for owner in shapes}
    for key, value in values.items():
        name = _FIELD_NAMES.get(key, key)
        owner = next(owner for owner in shapes if name in shapes[owner])
        try:
            read = readers[key](value) if key in readers else value
            chosen[owner][name] = TypeAdapter(shapes[owner][name]).validate_python(read)
        except ValidationError as error:
            causes = dict.fromkeys(problem["msg"] for problem in error.errors())
            raise SetupError(f"--dce-{key.replace('_', '-')}={value}: {', or '.join(causes)}") from None
        except ValueError as error:
            raise SetupError(f"--dce-{key.replace('_', '-')}: {error}") from None
    settings = Settings(environ=read_environ(config.rootpath, config.invocation_params.dir), **chosen[Settings])
    entrants = _entrants(agents, models)
    spare_models = tuple(dict.fromkeys(models)) if all(agent_class(name).control for name, _ in entrants) else ()
    return Experiment(settings.with_kind_options(chosen[None]), entrants, spare_models, **chosen[Experiment])


def _shape(choices: list[str]) -> Any:
    if not choices:
        return bool
    return list[str] if choices[0].endswith("...") else Literal[*choices]


def _entrants(agents: list[str], models: list[str]) -> tuple[tuple[str, str | None], ...]:
    pairs: list[tuple[str, str | None]] = []
    for name, _, model in (agent.partition(":") for agent in agents):
        if agent_class(name).control:
            pairs.append((name, None))
        else:
            pairs += [(name, each) for each in ([model] if model else models)] or [(name, None)]
    return tuple(dict.fromkeys(pairs))


def _shard(text: str) -> tuple[int, int]:
    part, _, parts = text.partition("/")
    if not (part.isdecimal() and parts.isdecimal() and 1 <= int(part) <= int(parts)):
        raise SetupError(f"--dce-shard={text}: write I/N with I from 1 to N, such as 2/4")
    return int(part), int(parts)
