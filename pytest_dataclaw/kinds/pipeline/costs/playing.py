"""Run a solution's setup and then its workload, request by request, under the engine's counters."""

import math
import time
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace

from pytest_dataclaw.engines import Program, QueryError
from pytest_dataclaw.kinds.pipeline.costs.inputs import Watch
from pytest_dataclaw.kinds.pipeline.costs.workload import parts, requests_of
from pytest_dataclaw.kinds.pipeline.scenario import Scenario
from pytest_dataclaw.kinds.pipeline.size_limit import within_limit
from pytest_dataclaw.kinds.pipeline.warehouse import RUN_SECONDS, Snapshot, Warehouse

Judge = Callable[[int, Snapshot], str | None]
"""What is wrong with the outputs of the request that has this index."""


@dataclass
class Metered:
    """What a solution did in one scenario, up to its first problem."""

    stored: int = 0
    """The bytes that the setup added."""
    costs: list[int] = field(default_factory=list)
    results: list[Snapshot] = field(default_factory=list)
    error: str | None = None
    """Why it failed or was refused."""
    wrong: str | None = None
    changed: str | None = None
    """An input that it changed."""

    @property
    def problem(self) -> str | None:
        return self.error or self.wrong or (self.changed and f"{self.changed} must not be changed")

    @property
    def cost(self) -> int:
        return sum(self.costs)


@dataclass(frozen=True)
class Player:
    warehouse: Warehouse
    scenario: Scenario
    judge: Judge | None = None
    run_seconds: float = RUN_SECONDS
    deadline: float = math.inf
    """By `time.monotonic`."""

    def play(self, solution: Program, trusted: bool = False, loaded: bool = False) -> Metered:
        """The task's own code is `trusted`, and its inputs are not watched. `loaded`: the data is there, untouched."""
        if not loaded:
            self.warehouse.hand_over(self.scenario.data, trusted, watch=False)
        done, watch = Metered(), None if trusted else Watch(self.warehouse, self.scenario.data)
        try:
            setup, workload = self._parts(solution)
            if setup:
                self._set_up(setup, done)
            self._answer(workload, done)
            if watch and not done.problem:
                done.changed = watch.changed()
        except QueryError as error:
            done.error = str(error)
        return done

    def play_workload(self, solution: Program) -> Metered:
        """On what the engine holds, which must be this scenario after the same setup."""
        done = Metered()
        try:
            self._answer(self._parts(solution)[1], done)
        except QueryError as error:
            done.error = str(error)
        return done

    def _parts(self, solution: Program) -> tuple[Program | None, Program]:
        files = {**within_limit(self.warehouse.task, solution).files, **self.scenario.files}
        return parts(Program(solution.entry, files, self.scenario.steps[0].params))

    def _set_up(self, setup: Program, done: Metered) -> None:
        task, engine = self.warehouse.task, self.warehouse.engine
        assert task.keys.cost
        withheld, budget = requests_of(task, self.scenario)[0], task.keys.cost.storage_bytes
        before = engine.stored_bytes()
        try:
            self._run(replace(setup, params={n: value for n, value in setup.params.items() if n not in withheld}))
            done.stored = engine.stored_bytes() - before
            if done.stored > budget:
                raise QueryError(f"it adds {done.stored:,} bytes to the storage, and the budget is {budget:,}")
            self._require_counted()
        except QueryError as error:
            raise QueryError(f"in the setup: {error}") from None

    def _answer(self, workload: Program, done: Metered) -> None:
        task, engine = self.warehouse.task, self.warehouse.engine
        assert task.keys.cost
        for index, request in enumerate(requests_of(task, self.scenario)):
            try:
                with engine.metered() as counts:
                    self._run(replace(workload, params={**workload.params, **request}))
                self._require_counted()
                if views := sorted(task.keys.outputs.keys() & engine.views()):
                    raise QueryError(f"{views[0]} is a view, whose work would not be counted: make it a table")
                if (left := self.warehouse.snapshot(with_layout=task.grader is not None)).error:
                    raise QueryError(left.error)
            except QueryError as error:
                raise QueryError(f"{_where(index, request)}: {error}") from None
            done.costs.append(counts[task.keys.cost.counter])
            done.results.append(left)
            if self.judge and (wrong := self.judge(index, left)):
                done.wrong = f"{_where(index, request)}: {wrong}"
                return

    def _run(self, program: Program) -> None:
        seconds = max(1.0, min(self.run_seconds, self.deadline - time.monotonic()))
        self.warehouse.task.runner.run(self.warehouse.target, program, seconds)

    def _require_counted(self) -> None:
        if problem := self.warehouse.engine.uncounted():
            raise QueryError(problem)


def _where(index: int, request: Mapping[str, str]) -> str:
    values = ", ".join(f"{name}={value}" for name, value in request.items())
    return f"in request {index + 1} ({values})" if request else "in the workload"
