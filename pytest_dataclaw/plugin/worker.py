"""What a process that runs trials keeps between them: its engines, its agents, and its report to the controller."""

import base64
import tempfile
from collections.abc import Generator, Mapping
from contextlib import nullcontext
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Any

import pytest
from pydantic import BaseModel

from pytest_dataclaw.agents import Agent, Fault, agent_class
from pytest_dataclaw.errors import DceError, HarnessError
from pytest_dataclaw.interrupts import remembering_interrupts
from pytest_dataclaw.kinds.base import Finding, Task
from pytest_dataclaw.plugin.experiment import Experiment
from pytest_dataclaw.plugin.outages import Outages
from pytest_dataclaw.results.record import Record
from pytest_dataclaw.results.store import identity, write_trial
from pytest_dataclaw.sandbox import open_runtime
from pytest_dataclaw.trial import recording
from pytest_dataclaw.trial.agent_hash import agent_hash
from pytest_dataclaw.trial.pool import EnginePool
from pytest_dataclaw.trial.run import prepare_agent, run_trial
from pytest_dataclaw.trial.session import EngineOverride, Trial


@dataclass(frozen=True)
class Slot:
    """One item's place in the experiment."""

    task: Task
    agent: str
    model: str | None
    repeat: int
    problem: str | None
    """Why the task could not be read."""


SLOT = pytest.StashKey[Slot]()


class WorkerReport(BaseModel):
    """What travels to the controller on a test report."""

    plan: dict[str, dict[str, Any]] = {}
    findings: dict[str, list[Finding]] = {}
    record: Record | None = None
    resumed: bool = False
    files: dict[str, str] | None = None
    """In base64, from a worker on another machine, for the controller to save."""
    save_error: str | None = None
    stopped: str | None = None
    """Why the run of this item's agent was stopped."""


class Worker:
    def __init__(self, experiment: Experiment, worker_input: Mapping[str, Any]) -> None:
        """`worker_input` comes from the controller, which may be on another machine."""
        self.experiment = experiment
        self.manifests: dict[str, Path] = {}
        self.sources: list[Path] = []
        self.pending_report = WorkerReport()
        self._worker_input = worker_input
        self._agents: dict[tuple[str, str | None], Agent] = {}
        self._prepared: set[Agent] = set()
        self._next_task: Task | None = None
        self._own_folder = None if worker_input["outages"] else tempfile.TemporaryDirectory(prefix="dce-outages-")
        self._outages = Outages(Path(self._own_folder.name if self._own_folder else worker_input["outages"]))

    @cached_property
    def pool(self) -> EnginePool:
        runtime = open_runtime(self.experiment.settings)
        runtime.hidden.add(self.sources)
        return EnginePool(runtime)

    def close(self) -> None:
        if self._own_folder:
            self._own_folder.cleanup()
        if "pool" in vars(self):
            self.pool.close()

    def agent(self, name: str, model: str | None) -> Agent:
        if (name, model) not in self._agents:
            self._agents[name, model] = agent_class(name)(self.experiment.settings, model)
        return self._agents[name, model]

    def run(self, item: pytest.Item, task: Task, agent: Agent, engine_override: EngineOverride) -> Record:
        slot = item.stash[SLOT]
        blank = recording.blank_record(task, agent, slot.repeat)
        kept = self._worker_input["finished"].get(identity(blank))
        # A record without a hash says nothing of a change, and is kept.
        if kept and (not kept.get("agent_hash") or kept["agent_hash"] == self._hash(agent)):
            record = recording.held_to(Record.model_validate(kept), blank.threshold)
            self.pending_report.record, self.pending_report.resumed = record, True
            return record
        if self._over_budget():
            item.session.shouldstop = "the token budget is spent; --dce-resume finishes the run"
            pytest.skip(item.session.shouldstop)
        if stopped := self._outages.stopped(agent):
            pytest.skip(stopped)

        trial = Trial(blank)
        if slot.problem:
            trial.note(reason=slot.problem)
        else:
            try:
                trial = self._run_checked(trial, task, agent, engine_override)
            except DceError as error:
                trial.note(reason=str(error))
                trial.stops_run = True
        self._keep(trial)
        if trial.fault or trial.record.status == "scored":
            self._outages.note_trial(agent, trial.fault)
        if trial.stops_run:
            item.session.shouldstop = str(trial.record.reason).splitlines()[0]
        elif stopped := self._outages.stopped(agent):
            self.pending_report.stopped = stopped
            if all(map(self._outages.stopped, self._entrants())):
                item.session.shouldstop = "no agent can reach its model"
        return trial.record

    def _run_checked(self, blank: Trial, task: Task, agent: Agent, engine_override: EngineOverride) -> Trial:
        """Each agent that the options name sends its test request before the first engine starts."""
        if agent not in self._prepared:
            prepare_agent(agent, self.pool.runtime)
            self._prepared.add(agent)
            for other in self._entrants() if agent in self._agents.values() else ():
                self._outages.preflight(other)
        if refusal := self._outages.preflight(agent):
            blank.note(reason=refusal)
            return replace(blank, fault=Fault(refusal, stop_run=True))
        source = self._hash(agent)
        trial = run_trial(task, agent, blank.record.repeat, self.pool, engine_override, self._next_task)
        trial.note(agent_hash=source)
        return trial

    def _entrants(self) -> list[Agent]:
        return [self.agent(name, model) for name, model in self.experiment.entrants]

    def _hash(self, agent: Agent) -> str | None:
        return agent_hash(agent, self.pool.runtime.hidden)

    @pytest.hookimpl(wrapper=True)
    def pytest_runtest_protocol(
        self, item: pytest.Item, nextitem: pytest.Item | None
    ) -> Generator[None, object, object]:
        following = nextitem.stash.get(SLOT, None) if nextitem else None
        self._next_task = following.task if following and not following.problem else None
        with remembering_interrupts() if SLOT in item.stash else nullcontext():
            return (yield)

    @pytest.hookimpl(wrapper=True)
    def pytest_runtest_makereport(self) -> Generator[None, pytest.TestReport, pytest.TestReport]:
        report = yield
        if self.pending_report.model_fields_set:
            vars(report)["dataclaw"], self.pending_report = self.pending_report.model_dump(), WorkerReport()
        return report

    def _keep(self, trial: Trial) -> None:
        self.pending_report.record = trial.record
        if self._worker_input.get("remote"):
            self.pending_report.files = {name: base64.b64encode(data).decode() for name, data in trial.files.items()}
            return
        try:
            write_trial(self.experiment.settings.output, trial.record, trial.files)
        except HarnessError as error:
            # The score still reaches the table. More trials would only spend tokens on records that cannot be kept.
            self.pending_report.save_error = str(error)
        if ledger := self._worker_input["ledger"]:
            with open(ledger, "ab") as file:
                file.write(b"%d\n" % (trial.record.usage.total or 0))

    def _over_budget(self) -> bool:
        """The workers of one machine share a ledger, so none starts a trial that is already in its queue."""
        ledger, budget = self._worker_input["ledger"], self.experiment.max_tokens
        return bool(ledger and budget and sum(map(int, Path(ledger).read_bytes().split())) >= budget)


WORKER = pytest.StashKey[Worker]()
