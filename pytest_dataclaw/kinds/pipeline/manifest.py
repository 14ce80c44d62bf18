"""The front matter of a pipeline task: its keys, and which of them go together."""

import re
from typing import Annotated, Any, Literal, Self

from pydantic import AfterValidator, BeforeValidator, Field, field_validator, model_validator

from pytest_dataclaw.kinds.front_matter import Family, FrontMatter, Strict
from pytest_dataclaw.kinds.pipeline.legacy.job import (
    JobOutputs,
    LegacyKeys,
    check_jobs,
    with_outputs_of_jobs,
)
from pytest_dataclaw.kinds.pipeline.path_keys import InputKeys, PathKeys, check_paths
from pytest_dataclaw.kinds.pipeline.steps.keys import Budget, StepsKey
from pytest_dataclaw.text import checked_encoding


def _listed(value: Any) -> Any:
    return [value] if isinstance(value, str) else value


def _table_name(name: str) -> str:
    if not re.fullmatch(r"(\w+\.)?\w+", name):
        raise ValueError(f"{name!r} is not a table name: write table or db.table")
    return name.lower()


_Names = Annotated[tuple[str, ...], BeforeValidator(_listed)]


class OutputRules(PathKeys):
    key: _Names = ()
    tolerance: dict[str, Annotated[float, Field(ge=0, allow_inf_nan=False)]] = {}
    ignore: _Names = ()


class ObjectiveKeys(Strict):
    name: Annotated[str, Field(min_length=1)]
    better: Literal["higher", "lower"]
    truth: Annotated[tuple[Annotated[str, AfterValidator(_table_name)], ...], BeforeValidator(_listed)] = ()
    """Tables of the task's data that only the measure sees. They are never loaded."""


class CostKeys(Strict):
    counter: str
    requests: Annotated[str, AfterValidator(_table_name)] | None = None
    """A table of the task's data, never loaded, with the parameters of one run of the workload in each row."""
    storage_bytes: Annotated[int, Field(ge=0)] = 0


class ExampleKeys(Strict):
    limit: Annotated[int, Field(gt=0)]
    rows: Annotated[int, Field(gt=0, le=1000)] = 12


class PipelineManifest(FrontMatter):
    engine: Annotated[str, AfterValidator(str.lower)]
    runner: str | None = None
    base: str | None = None
    """A folder that several tasks share, as a path from the task's own. `init/` is laid over it."""
    outputs: Annotated[dict[Annotated[str, AfterValidator(_table_name)], OutputRules], Field(min_length=1)]
    inputs: dict[Annotated[str, AfterValidator(_table_name)], InputKeys] = {}
    """Those that the job reads by path."""
    params: dict[str, str] = {}
    replay_params: dict[str, str] = {}
    replay: bool = True
    hidden_seeds: Annotated[int, Field(ge=1, le=20)] = 1
    rerun: bool = False
    null_values: _Names | None = None
    dates: Literal["day-first", "month-first"] | None = None
    encoding: Annotated[str, AfterValidator(checked_encoding)] | None = None
    alpha: Annotated[float, Field(gt=0, le=1)] = 0.7
    core: bool = False
    family: Family | None = None
    sizes: dict[str, str] = {}
    contract: dict[str, str] = {}
    max_solution_bytes: Annotated[int, Field(gt=0)] | None = None
    objective: ObjectiveKeys | None = None
    cost: CostKeys | None = None
    examples: ExampleKeys | None = None
    legacy: LegacyKeys | None = None
    jobs: dict[str, JobOutputs] = {}
    """An estate: the outputs of each file of `legacy/`."""
    steps: StepsKey = None

    @property
    def budget(self) -> Budget | None:
        return self.steps.budget if self.steps else None

    @property
    def scores_work(self) -> bool:
        """Whether the work of the job's nights is its score."""
        return bool(self.budget and self.budget.objective)

    @property
    def withheld(self) -> tuple[str, ...]:
        """The tables of the task's data that are never loaded."""
        if self.cost and self.cost.requests:
            return (self.cost.requests,)
        return self.objective.truth if self.objective else ()

    @property
    def file_outputs(self) -> dict[str, PathKeys]:
        return {name: rules for name, rules in self.outputs.items() if rules.path}

    @property
    def table_outputs(self) -> list[str]:
        return [name for name, rules in self.outputs.items() if not rules.path]

    @property
    def files(self) -> dict[str, PathKeys]:
        """The inputs and outputs that have a path."""
        return {**self.inputs, **self.file_outputs}

    @model_validator(mode="after")
    def _files_and_shell_go_with_the_rest(self) -> Self:
        if self.files and (self.steps or self.cost or self.objective or self.examples or self.legacy):
            raise ValueError("a path cannot go with steps, cost, objective, examples or legacy")
        if self.runner == "shell" and (self.budget or self.jobs):
            raise ValueError("runner: shell cannot go with a budget or jobs")
        if both := sorted(self.inputs.keys() & self.outputs.keys()):
            raise ValueError(f"{both[0]} is both an input and an output")
        check_paths((keys.path or "" for keys in self.files.values()), self.params)
        return self

    @field_validator("outputs", mode="before")
    @classmethod
    def _names_alone(cls, value: Any) -> Any:
        value = _listed(value)
        if isinstance(value, list) and all(isinstance(name, str) for name in value):
            return {name: {} for name in value}
        return {name: rules or {} for name, rules in value.items()} if isinstance(value, dict) else value

    @model_validator(mode="before")
    @classmethod
    def _outputs_of_jobs(cls, front: Any) -> Any:
        return with_outputs_of_jobs(front)

    @model_validator(mode="after")
    def _legacy_keys_go_together(self) -> Self:
        if self.legacy and self.legacy.engine == self.engine:
            raise ValueError("the legacy engine must be another than the task's: make such a job the reference instead")
        if self.legacy and (self.objective or self.examples):
            raise ValueError("legacy cannot go with an objective or examples")
        if self.jobs:
            if not self.legacy:
                raise ValueError("jobs are files of a legacy engine: add legacy: {engine: ...}")
            if self.rerun or self.max_solution_bytes or not self.replay:
                raise ValueError("jobs cannot go with rerun, max_solution_bytes or replay: false")
            check_jobs(self.jobs, self.outputs)
        return self

    def legacy_files(self) -> list[str]:
        """The files of `legacy/` that run, in order."""
        return [*self.legacy.run, *self.jobs] if self.legacy else []

    @model_validator(mode="after")
    def _replay_params_are_params(self) -> Self:
        if unknown := sorted(self.replay_params.keys() - self.params.keys()):
            raise ValueError(f"replay_params has {unknown[0]}, which params lacks")
        return self

    @model_validator(mode="after")
    def _keys_go_together(self) -> Self:
        if self.family and self.core:
            raise ValueError("a task with a family is a challenge task, and cannot be core")
        if both := sorted(self.sizes.keys() & self.params.keys()):
            raise ValueError(f"{both[0]} is in both sizes and params")
        if self.max_solution_bytes and not self.replay:
            raise ValueError("max_solution_bytes needs the replay: remove replay: false")
        if self.objective and (self.rerun or self.examples or not self.replay):
            raise ValueError("an objective cannot go with rerun, examples or replay: false")
        if self.cost and (
            self.objective or self.runner or self.legacy or self.rerun or self.examples or not self.replay
        ):
            raise ValueError("a cost cannot go with objective, runner, legacy, rerun, examples or replay: false")
        if self.steps and (self.objective or self.cost or self.examples or self.legacy or not self.replay):
            raise ValueError("steps cannot go with objective, cost, examples, legacy or replay: false")
        if self.objective and any(rules != OutputRules() for rules in self.outputs.values()):
            raise ValueError("the outputs of an objective are measured and not compared: list their names alone")
        if self.objective and (both := sorted(self.outputs.keys() & self.objective.truth)):
            raise ValueError(f"{both[0]} is both an output and the objective's truth")
        return self
