"""dce doctor: what works on this machine, and how to mend the rest. It installs no engine, and calls no model."""

import shutil
import tempfile
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property
from importlib import metadata
from pathlib import Path
from typing import Literal

import typer

from pytest_dataclaw.agents import agent_class, agent_names
from pytest_dataclaw.agents.api import Api
from pytest_dataclaw.agents.program import Program
from pytest_dataclaw.engines import engine_names, engine_spec
from pytest_dataclaw.errors import DceError
from pytest_dataclaw.kinds.prep.model_user import find_model
from pytest_dataclaw.kinds.prep.task import MODEL_VARIABLE
from pytest_dataclaw.results.table import one_line
from pytest_dataclaw.sandbox import BASE, Runtime
from pytest_dataclaw.sandbox.egress.network import Address
from pytest_dataclaw.sandbox.install import cache_folder, is_installed, writing_cache
from pytest_dataclaw.sandbox.local import Local, find_bubblewrap
from pytest_dataclaw.sandbox.selection import DOCKER_CURE, find_docker
from pytest_dataclaw.sandbox.unsandboxed import Unsandboxed
from pytest_dataclaw.settings import Settings, read_environ
from pytest_dataclaw.trial.memory import AGENT_SHARE_MB

app = typer.Typer(add_completion=False, pretty_exceptions_enable=False)

_GB_FOR_AN_ENGINE = 2
_GB_FOR_ALL = 6


@dataclass(frozen=True)
class Finding:
    state: Literal["ok", "note", "FAIL"]
    """`FAIL` stops every real agent's trials. A `note` matters only to those who need that part."""
    subject: str
    text: str


class Machine:
    def __init__(self, settings: Settings) -> None:
        self.settings = settings
        self.docker, self.no_docker = find_docker(settings)
        try:
            self.bubblewrap, self.no_bubblewrap = find_bubblewrap()
        except DceError as error:
            self.bubblewrap, self.no_bubblewrap = None, str(error)

    @cached_property
    def runtime(self) -> Runtime:
        return self.docker or (Local(self.settings, self.bubblewrap) if self.bubblewrap else Unsandboxed(self.settings))


def _runtimes(machine: Machine) -> Iterator[Finding]:
    if docker := machine.docker:
        yield Finding("ok", "docker", f"version {docker.version}, {docker.platform}, base image {docker.images.base}")
    else:
        yield Finding("note", "docker", f"{machine.no_docker}. To use it: {DOCKER_CURE}")
    if machine.bubblewrap:
        yield Finding("ok", "local", machine.bubblewrap)
    else:
        yield Finding("note", "local", machine.no_bubblewrap)
    if machine.runtime.isolation == "none":
        yield Finding("FAIL", "runtime", "there is no sandbox, so only reference and noop run: mend one of the above")
    else:
        yield Finding("ok", "runtime", f"auto is {machine.runtime.name}")


def _cache(machine: Machine) -> Iterator[Finding]:
    try:
        with writing_cache():
            cache_folder().mkdir(parents=True, exist_ok=True)
            tempfile.TemporaryFile(dir=cache_folder()).close()
    except DceError as error:
        yield Finding("FAIL", "cache", str(error))
        return
    yield Finding("ok", "cache", str(cache_folder()))
    free = shutil.disk_usage(cache_folder()).free / (1 << 30)
    if free >= _GB_FOR_ALL:
        yield Finding("ok", "disk", f"{free:.0f} GB free")
    else:
        cure = "run `dce engines prune`, or point DCE_CACHE at another disk"
        needs = f"a first engine takes up to {_GB_FOR_AN_ENGINE} GB and all take up to {_GB_FOR_ALL}"
        yield Finding("note", "disk", f"{free:.1f} GB free, where {needs}: {cure}")


def _memory(machine: Machine) -> Iterator[Finding]:
    total = machine.runtime.memory_mb()
    share = AGENT_SHARE_MB + max(engine_spec(name).memory_mb for name in engine_names())
    if workers := int(total * 0.9) // share:
        yield Finding("ok", "memory", f"{total} MB: {workers} at once of the largest engine; further workers wait")
    else:
        cure = "give Docker more" if machine.docker else "select the smaller engines"
        yield Finding("note", "memory", f"{total} MB, and a trial on the largest engine takes {share} MB: {cure}")


def _engines(machine: Machine) -> Iterator[Finding]:
    for name in engine_names():
        spec = engine_spec(name)
        if all(is_installed(each, machine.runtime.platform) for each in (BASE, *spec.environments)):
            yield Finding("ok", name, f"{spec.version}, installed")
        else:
            yield Finding("note", name, f"{spec.version}, installed at first use, or by `dce engines install {name}`")


def _agents(machine: Machine) -> Iterator[Finding]:
    for name in agent_names():
        agent = agent_class(name)(machine.settings)
        if isinstance(agent, Program):
            yield _program(machine, agent)
        if isinstance(agent, Program | Api):
            try:
                variable = agent.endpoint.variable
            except DceError as error:
                yield Finding("note", f"{name} key", str(error))
            else:
                yield Finding("ok", f"{name} key", f"{variable} is set" if variable else "its server needs none")


def _program(machine: Machine, agent: Program) -> Finding:
    if machine.docker:
        return Finding("ok", agent.name, f"{agent.wheel.name} {agent.wheel.version} goes into its image at first use")
    if found := shutil.which(agent.command, path=machine.settings.environ.get("PATH", "")):
        return Finding("ok", agent.name, found)
    try:
        return Finding("ok", agent.name, f"{agent.wheel.name} {metadata.version(agent.wheel.name)}")
    except metadata.PackageNotFoundError:
        return Finding("note", agent.name, f"not installed: pip install 'pytest-dataclaw[{agent.name}]'")


def _simulator(machine: Machine) -> Iterator[Finding]:
    try:
        model = find_model(machine.settings)
    except DceError as error:
        yield Finding("note", "simulator", str(error))
    else:
        offline = f"written answers only; PrepBench's own cases need {MODEL_VARIABLE} to answer questions"
        found = model and f"{model.name} at {Address.of(model.endpoint.url)}, key: {model.endpoint.variable or 'none'}"
        yield Finding("ok" if found else "note", "simulator", found or offline)


CHECKS: list[Callable[[Machine], Iterator[Finding]]] = [_runtimes, _cache, _memory, _engines, _agents, _simulator]


@app.command()
def doctor() -> None:
    """Say what works on this machine, and how to mend the rest. Exits with 1 if no agent could run."""
    machine = Machine(Settings(environ=read_environ(Path())))
    findings = [finding for check in CHECKS for finding in check(machine)]
    width = max(len(finding.subject) for finding in findings)
    for finding in findings:
        print(f"{finding.state:<6}{finding.subject:<{width + 2}}{one_line(finding.text)}")
    raise typer.Exit(any(finding.state == "FAIL" for finding in findings))
