"""The `steps` key of a task's front matter."""

from typing import Annotated, Any, Self

from pydantic import BeforeValidator, Field, model_validator

from pytest_dataclaw.engines import EngineSpec
from pytest_dataclaw.kinds.front_matter import Strict
from pytest_dataclaw.kinds.pipeline.runners import Runner
from pytest_dataclaw.kinds.pipeline.runners.sql import SqlScript

_Amount = Annotated[int, Field(gt=0)]


class Budget(Strict):
    """A limit on the job's work. The completed run of each night after the first counts."""

    counter: str
    per_run: _Amount | None = None
    total: _Amount | None = None
    objective: bool = False
    """The total is also the score, between that of `gt/baseline` and that of the reference."""

    @model_validator(mode="after")
    def _limits_something(self) -> Self:
        if not (self.per_run or self.total or self.objective):
            raise ValueError("give per_run, total or objective: true")
        return self


class StepKeys(Strict):
    """Faults are declared, so that the prompt tells of every kind that a hidden night can have."""

    skips: bool = False
    stops: bool = False
    budget: Budget | None = None

    def unsupported(self, engine: EngineSpec, runner: Runner) -> str | None:
        """What these keys ask that the engine or the runner cannot do."""
        if engine.streaming:
            return f"{engine.label} keeps no tables from one run to the next: remove steps"
        if self.stops and runner.stops_after is None:
            return "this runner cannot stop a job part of the way through: remove stops"
        if self.budget and self.budget.counter not in engine.counters:
            known = f"choose from {', '.join(engine.counters)}" if engine.counters else "it has none, so remove budget"
            return f"{engine.label} has no counter {self.budget.counter}: {known}"
        if self.budget and "bytes_read" in engine.counters and not isinstance(runner, SqlScript):
            return f"{engine.label} counts only the scripts that it runs itself: remove runner or budget"
        return None


def _switch(value: Any) -> Any:
    return {"true": {}, "false": None}.get(value.lower(), value) if isinstance(value, str) else value


StepsKey = Annotated[StepKeys | None, BeforeValidator(_switch)]
