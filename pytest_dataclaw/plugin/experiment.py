"""The options, checked once and turned into what a run needs."""

import os
import shlex
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Literal

import pytest
from pydantic import BaseModel, Field, ValidationError

from pytest_dataclaw.agents import agent_class
from pytest_dataclaw.errors import SetupError
from pytest_dataclaw.plugin.options import given
from pytest_dataclaw.settings import Settings, read_environ, suite_folder

_Count = Annotated[int, Field(gt=0)]


class _Options(BaseModel):
    agent: list[str] = ["reference"]
    model: list[str] = []
    base_url: Annotated[str, Field(pattern=r"^https?://\S+$")] | None = None
    agent_args: str = ""
    agent_cmd: str | None = None
    agent_image: str | None = None
    direct: bool = False
    mount: list[str] = []
    env: list[str] = []
    allow_host: list[str] = []
    suite: list[str] = []
    threshold: Annotated[float, Field(ge=0, le=1)] | Literal["solved"] | None = None
    report: str = ""
    output: str = "reports"
    prices: str | None = None
    repeats: _Count = 1
    seed: Annotated[int, Field(ge=0)] = 0
    timeout: Annotated[float, Field(gt=0, le=1e6)] | None = None
    max_turns: _Count | None = None
    resume: bool = False
    shard: str = "1/1"
    max_tokens: _Count | None = None
    check: bool = False
    runtime: Literal["auto", "local", "docker"] = "auto"
    no_sandbox: bool = False
    fresh_engine: bool = False
    mode: Literal["clarified", "interactive", "workflow"] = "clarified"
    rules: Literal["strict", "prepbench"] | None = None
    hints: bool = False


@dataclass(frozen=True)
class Experiment:
    settings: Settings
    entrants: tuple[tuple[str, str | None], ...]
    """Each agent with its model."""
    spare_models: tuple[str, ...]
    """The models named although every agent is a control. They are meant for a `dce_agent` fixture's callable."""
    repeats: int
    check: bool
    resume: bool
    shard: tuple[int, int]
    max_tokens: int | None
    formats: tuple[str, ...]
    prices: Path | None


def read_experiment(config: pytest.Config) -> Experiment:
    values = given(config)
    try:
        options = _Options.model_validate(values)
    except ValidationError as error:
        key = str(error.errors()[0]["loc"][0])
        causes = dict.fromkeys(problem["msg"] for problem in error.errors() if problem["loc"][0] == key)
        raise SetupError(f"--dce-{key.replace('_', '-')}={values[key]}: {', or '.join(causes)}") from None

    if config.getoption("dce_agent_cmd") and not config.getoption("dce_agent") and options.agent == ["reference"]:
        raise SetupError("--dce-agent-cmd needs --agent command, or the reference would run in its place")

    def base(key: str) -> Path:
        """Paths on the command line are relative to where pytest was started, the others to the root."""
        return config.invocation_params.dir if config.getoption(f"dce_{key}") else config.rootpath

    def path(key: str, value: str) -> Path:
        return Path(os.path.abspath(base(key) / Path(value).expanduser()))

    try:
        agent_args = tuple(shlex.split(options.agent_args))
    except ValueError as error:
        raise SetupError(f"--dce-agent-args: {error}") from None
    same = {"runtime", "no_sandbox", "fresh_engine", "seed", "threshold", "timeout", "max_turns", "base_url"}
    same |= {"agent_cmd", "agent_image", "direct", "mode", "rules", "hints"}
    settings = Settings(
        output=path("output", options.output),
        suites=tuple(suite_folder(suite, base("suite")) for suite in options.suite),
        agent_args=agent_args,
        mounts=tuple(path("mount", mount) for mount in options.mount),
        inherit=tuple(options.env),
        allow_hosts=tuple(options.allow_host),
        environ=read_environ(config.rootpath, config.invocation_params.dir),
        **options.model_dump(include=same),
    )
    entrants = _entrants(options)
    return Experiment(
        settings,
        entrants,
        tuple(dict.fromkeys(options.model)) if all(agent_class(name).control for name, _ in entrants) else (),
        options.repeats,
        options.check,
        options.resume,
        _shard(options.shard),
        options.max_tokens,
        (options.report,) if options.report else (),
        path("prices", options.prices) if options.prices else None,
    )


def _entrants(options: _Options) -> tuple[tuple[str, str | None], ...]:
    pairs: list[tuple[str, str | None]] = []
    for name, _, model in (agent.partition(":") for agent in options.agent):
        if agent_class(name).control:
            pairs.append((name, None))
        else:
            pairs += [(name, each) for each in ([model] if model else options.model)] or [(name, None)]
    return tuple(dict.fromkeys(pairs))


def _shard(text: str) -> tuple[int, int]:
    part, _, parts = text.partition("/")
    if not (part.isdecimal() and parts.isdecimal() and 1 <= int(part) <= int(parts)):
        raise SetupError(f"--dce-shard={text}: write I/N with I from 1 to N, such as 2/4")
    return int(part), int(parts)
