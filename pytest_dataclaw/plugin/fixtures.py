"""The fixtures that a conftest may use or override, and the two test functions that every item is one of."""

from collections.abc import Callable
from typing import Any, NoReturn

import pytest

from pytest_dataclaw.agents import Agent
from pytest_dataclaw.engines import Engine
from pytest_dataclaw.errors import DceError
from pytest_dataclaw.kinds.base import Task
from pytest_dataclaw.plugin.worker import SLOT, WORKER, Slot
from pytest_dataclaw.results.record import Record
from pytest_dataclaw.results.table import printable
from pytest_dataclaw.results.wording import mistake_text


@pytest.fixture
def dce_task(request: pytest.FixtureRequest) -> Task:
    """The task of this item."""
    return _slot(request).task


@pytest.fixture
def _dce_room(request: pytest.FixtureRequest, dce_task: Task) -> None:
    """Room for the task's engines. As a fixture it is made once, by the trial or by whatever asks for one sooner."""
    request.config.stash[WORKER].pool.make_room(dce_task.engines)


@pytest.fixture
def dce_engine(request: pytest.FixtureRequest, dce_task: Task) -> Engine | None:
    """The task's engine, started. None for a task with no engine, or with several."""
    if len(dce_task.engines) != 1:
        return None
    request.getfixturevalue("_dce_room")
    return request.config.stash[WORKER].pool.get(dce_task.engines[0])


@pytest.fixture
def dce_agent(request: pytest.FixtureRequest) -> Agent | Callable[..., object]:
    """The agent of this item. Override it with a callable `(prompt, workspace, tools)` to test your own."""
    slot = _slot(request)
    return request.config.stash[WORKER].agent(slot.agent, slot.model)


@pytest.fixture
def dce_trial(request: pytest.FixtureRequest, dce_task: Task, dce_agent: Agent | Callable[..., object]) -> Record:
    """The record of this item's trial, which has run and been judged."""
    worker = request.config.stash[WORKER]
    if not isinstance(dce_agent, Agent):
        from pytest_dataclaw.agents.callable import CallableAgent

        if not callable(dce_agent):
            _fail(f"the dce_agent fixture must return a callable (prompt, workspace, tools), not {dce_agent!r}")
        model, *others = worker.experiment.spare_models or [_slot(request).model]
        if others:
            _fail("the dce_agent fixture's callable is not told its model: name one --model for each run")
        dce_agent = CallableAgent(worker.experiment.settings, model, dce_agent)

    def engine_override() -> Engine | None:
        request.getfixturevalue("_dce_room")
        engine: Engine | None = request.getfixturevalue("dce_engine")
        return engine

    record = worker.run(request.node, dce_task, dce_agent, engine_override)
    if record.status != "scored":
        _fail(f"not judged: {record.reason}")  # A failure in a fixture is what pytest shows as an error.
    shown: dict[str, Any] = record.model_dump(include={"overall_score", "artifact_score", "process_score", "solved"})
    request.node.user_properties += shown.items()
    return record


def trial_item(dce_trial: Record) -> None:
    record = dce_trial
    if record.passed:
        return
    wanted = "solved" if record.threshold == "solved" else f"{record.threshold:g}"
    process = "" if record.process_score is None else f", process {record.process_score:.3f}"
    lines = [f"score {record.overall_score:.3f} (artifact {record.artifact_score:.3f}{process}); wanted {wanted}"]
    if record.flags:
        lines.append(f"flags: {', '.join(record.flags)}")
    if record.refused_hosts:
        lines.append(f"refused hosts (see --dce-allow-host): {', '.join(record.refused_hosts)}")
    if record.mistake:
        lines.append(f"mistake: {mistake_text(record.mistake)}")
    _fail("\n".join([*lines, record.reason or ""]).rstrip())


def check_item(request: pytest.FixtureRequest, dce_task: Task) -> None:
    from pytest_dataclaw.trial.check import check_task

    worker = request.config.stash[WORKER]
    problem = _slot(request).problem
    try:
        findings = [] if problem else check_task(dce_task, worker.experiment.settings, worker.pool)
    except DceError as error:
        problem = str(error)
    if problem:
        _fail(f"[task-loads] {problem}")
    worker.pending_report.findings = {dce_task.id: findings}
    if broken := [f"[{finding.rule}] {finding.note}" for finding in findings if finding.status == "broken"]:
        _fail("\n".join(broken))


def _slot(request: pytest.FixtureRequest) -> Slot:
    if SLOT not in request.node.stash:
        _fail(f"{request.fixturename} serves the items of task folders, and {request.node.name} is not one")
    slot: Slot = request.node.stash[SLOT]
    return slot


def _fail(message: str) -> NoReturn:
    pytest.fail(printable(message), pytrace=False)
