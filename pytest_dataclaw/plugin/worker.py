"""What a process that runs trials keeps between them: its engines, its agents, and news for the controller."""

import base64
from collections.abc import Callable, Generator, Mapping
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import pytest

from pytest_dataclaw import recording
from pytest_dataclaw.agents import Agent, agent_class
from pytest_dataclaw.engines import Engine
from pytest_dataclaw.engines.pool import EnginePool
from pytest_dataclaw.errors import DceError, HarnessError
from pytest_dataclaw.kinds.base import Task
from pytest_dataclaw.plugin.experiment import Experiment
from pytest_dataclaw.results.record import Record
from pytest_dataclaw.results.store import identity, write_trial
from pytest_dataclaw.sandbox import open_runtime
from pytest_dataclaw.trial import Trial, prepare_agent, run_trial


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


class Worker:
    def __init__(self, experiment: Experiment, handed: Mapping[str, Any]) -> None:
        """`handed` comes from the controller, which may be on another machine."""
        self.experiment = experiment
        self.manifests: dict[str, Path] = {}
        self.sources: list[Path] = []
        self.plan: dict[str, dict[str, Any]] = {}
        self.news: dict[str, Any] = {}
        """JSON values that travel to the controller on the next report."""
        self._handed = handed
        self._agents: dict[tuple[str, str | None], Agent] = {}
        self._prepared: set[Agent] = set()

    @cached_property
    def pool(self) -> EnginePool:
        runtime = open_runtime(self.experiment.settings)
        runtime.hidden.add(self.sources)
        return EnginePool(runtime)

    def close(self) -> None:
        if "pool" in vars(self):
            self.pool.close()

    def agent(self, name: str, model: str | None) -> Agent:
        if (name, model) not in self._agents:
            self._agents[name, model] = agent_class(name)(self.experiment.settings, model)
        return self._agents[name, model]

    def run(self, item: pytest.Item, task: Task, agent: Agent, equip: Callable[[], Engine | None]) -> Record:
        slot = item.stash[SLOT]
        blank = recording.blank_record(task, agent, slot.repeat)
        if kept := self._handed["finished"].get(identity(blank)):
            record = recording.held_to(Record.model_validate(kept), blank.threshold)
            self.news |= {"record": record.model_dump(), "resumed": True}
            return record
        if self._over_budget():
            item.session.shouldstop = "the token budget is spent; --dce-resume finishes the run"
            pytest.skip(item.session.shouldstop)

        trial = Trial(blank)
        if slot.problem:
            trial.note(reason=slot.problem)
        else:
            try:
                if agent not in self._prepared:
                    prepare_agent(agent, self.pool.runtime)
                    self._prepared.add(agent)
                trial = run_trial(task, agent, slot.repeat, self.pool, equip)
            except DceError as error:
                trial.note(reason=str(error))
                trial.stops_run = True
        self._keep(trial)
        if trial.stops_run:
            item.session.shouldstop = str(trial.record.reason).splitlines()[0]
        return trial.record

    @pytest.hookimpl(wrapper=True)
    def pytest_runtest_makereport(self) -> Generator[None, pytest.TestReport, pytest.TestReport]:
        report = yield
        if self.plan:
            self.news["plan"], self.plan = self.plan, {}
        if self.news:
            vars(report)["dataclaw"], self.news = self.news, {}
        return report

    def _keep(self, trial: Trial) -> None:
        self.news["record"] = trial.record.model_dump()
        if self._handed.get("remote"):
            self.news["files"] = {name: base64.b64encode(data).decode() for name, data in trial.files.items()}
            return
        try:
            write_trial(self.experiment.settings.output, trial.record, trial.files)
        except HarnessError as error:
            # The score still reaches the table. More trials would only spend tokens on records that cannot be kept.
            self.news["unsaved"] = str(error)
        if ledger := self._handed["ledger"]:
            with open(ledger, "ab") as file:
                file.write(b"%d\n" % (trial.record.usage.total or 0))

    def _over_budget(self) -> bool:
        """The workers of one machine share a ledger, so none starts a trial that is already in its queue."""
        ledger, budget = self._handed["ledger"], self.experiment.max_tokens
        return bool(ledger and budget and sum(map(int, Path(ledger).read_bytes().split())) >= budget)


WORKER = pytest.StashKey[Worker]()
