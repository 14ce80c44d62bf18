"""A scenario is a data set and the steps that a solution is run through on it.

The agent sees the visible scenario. Its solution is then replayed on the hidden ones.
"""

import zlib
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path

import pyarrow as pa

from pytest_dataclaw.engines import Dataset
from pytest_dataclaw.errors import TaskError
from pytest_dataclaw.kinds.front_matter import load_yaml, validate
from pytest_dataclaw.kinds.pipeline.data import dataset_and_steps
from pytest_dataclaw.kinds.pipeline.data_files import GENERATOR, init_files
from pytest_dataclaw.kinds.pipeline.path_files import with_files
from pytest_dataclaw.kinds.pipeline.steps.night import Night
from pytest_dataclaw.kinds.pipeline.steps.reading import read_nights
from pytest_dataclaw.kinds.pipeline.task import PipelineTask, files_under
from pytest_dataclaw.sandbox import Files
from pytest_dataclaw.text import read_text

PARAMS = "params.yaml"


@dataclass(frozen=True)
class Step:
    """One run of the solution, on whatever the previous step left."""

    params: Mapping[str, str]
    rerun: bool = False
    """The step repeats the previous one, so it must change nothing."""
    night: Night | None = None
    """In a task with steps, what happens before the run. A rerun belongs to the night of the run that it repeats."""

    @property
    def skipped(self) -> bool:
        return self.night is not None and self.night.skip

    def inputs(self, loaded: Mapping[str, pa.Table], outputs: Mapping[str, pa.Table]) -> Mapping[str, pa.Table]:
        """Every table before the run, given the first night's tables and the outputs of the last completed run."""
        return {**loaded, **self.night.holds, **outputs} if self.night else loaded

    def named(self, problem: str) -> str:
        return f"on {self.night}: {problem}" if self.night else problem


@dataclass(frozen=True)
class Scenario:
    name: str
    data: Dataset
    steps: tuple[Step, ...]
    files: Files = field(default_factory=dict)
    """Files that replace those of the solution's workspace."""
    withheld: Mapping[str, pa.Table] = field(default_factory=dict)
    """An objective's truth, or a cost's requests. They are no part of `data`, so no sandbox ever holds them."""

    @property
    def nights(self) -> list[Night]:
        return [step.night for step in self.steps if step.night and not step.rerun]


@dataclass(frozen=True)
class Recipe:
    """What a scenario is made from. Listing recipes runs none of the task's code."""

    name: str
    params: Mapping[str, str]
    overlay: Path | None = None
    """A folder that mirrors `init/`, and inherits what it lacks."""
    stream: int = 0
    """With the run's seed, this number seeds the generator."""

    def make(self, task: PipelineTask, seed: int) -> Scenario:
        replaced = {name: path.read_bytes() for name, path in _workspace_files(self.overlay).items()}
        if entry := task.runner.find(replaced):
            raise TaskError(f"{self.overlay}/workspace/{entry}: it would replace the agent's solution: remove it")
        made = dataset_and_steps(task, [seed, self.stream], self.params, self.overlay)
        data, withheld = _split_truth(task, made.data)
        data, files = with_files(task, data, replaced)
        nights, steps = read_nights(task, self.params, self.overlay, made.steps, data.ddl), []
        for step in [Step(night.params, night=night) for night in nights] or [Step(self.params)]:
            steps += [step, replace(step, rerun=True)] if task.keys.rerun and not step.skipped else [step]
        return Scenario(self.name, data, tuple(steps), files, withheld)


def visible_recipe(task: PipelineTask) -> Recipe:
    return Recipe("visible", task.keys.params)


def hidden_recipes(task: PipelineTask) -> list[Recipe]:
    """The main hidden scenario with its further seeds, then those of `gt/scenarios/`. Empty without hidden data."""
    recipes, overlay = [], task.folder / "gt" / "hidden"
    generated = GENERATOR in init_files(task, overlay)
    if task.keys.hidden_seeds > 1 and not generated:
        raise TaskError(f"{task.manifest}: hidden_seeds needs a generator: add init/{GENERATOR}")
    if generated or init_files(task, overlay) != init_files(task) or _workspace_files(overlay):
        recipes.append(Recipe("hidden", task.replay_params, overlay, 1))
        recipes += [Recipe(f"seed {n}", task.replay_params, overlay, n) for n in range(2, task.keys.hidden_seeds + 1)]
    for name in sorted(
        {name.partition("/")[0] for name in files_under(task.folder / "gt" / "scenarios") if "/" in name}
    ):
        folder = task.folder / "gt" / "scenarios" / name
        # The stream follows from the name, so that adding a scenario leaves the data of the others as it is.
        recipes.append(
            Recipe(
                f"scenarios/{name}",
                _params(task, folder / PARAMS),
                folder,
                zlib.crc32(bytes(folder.relative_to(task.folder))),
            )
        )
    if (task.keys.objective or task.keys.cost) and not recipes:
        raise TaskError(f"{task.manifest}: an objective is measured on hidden data: add init/{GENERATOR} or gt/hidden/")
    return recipes


def _split_truth(task: PipelineTask, data: Dataset) -> tuple[Dataset, dict[str, pa.Table]]:
    names = task.keys.withheld
    if missing := [name for name in names if name not in data.tables]:
        role = "requests" if task.keys.cost else "truth"
        raise TaskError(f"{task.manifest}: neither the generator nor a data file gives the {role} table {missing[0]}")
    withheld = {name: data.typed(name) for name in names}
    tables = {name: rows for name, rows in data.tables.items() if name not in names}
    return replace(data, tables=tables, untyped=data.untyped.difference(names)), withheld


def _workspace_files(overlay: Path | None) -> dict[str, Path]:
    return files_under(overlay / "workspace") if overlay else {}


def _params(task: PipelineTask, file: Path) -> dict[str, str]:
    own = validate(dict[str, str], load_yaml(read_text(file), file) or {}, file) if file.is_file() else {}
    if unknown := sorted(own.keys() - task.keys.params.keys()):
        raise TaskError(f"{file}: it has {unknown[0]}, which the task's params lack")
    return task.replay_params | own
