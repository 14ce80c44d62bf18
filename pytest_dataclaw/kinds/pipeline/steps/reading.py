"""Read a scenario's nights from its generator, or from the folders of `init/steps/`."""

import re
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import BeforeValidator, Field

from pytest_dataclaw.errors import TaskError
from pytest_dataclaw.kinds.front_matter import Strict, load_yaml, validate
from pytest_dataclaw.kinds.pipeline.data import read_data_file
from pytest_dataclaw.kinds.pipeline.data_files import GENERATOR, STEPS, files_in, init_files, table_named
from pytest_dataclaw.kinds.pipeline.steps.night import Night
from pytest_dataclaw.kinds.pipeline.task import PipelineTask
from pytest_dataclaw.tables.errors import TableError
from pytest_dataclaw.text import read_text

STEP_FILE = "step.yaml"

_Text = Annotated[str, BeforeValidator(lambda value: value if isinstance(value, list | dict | None) else str(value))]


def _counts(value: Any) -> Any:
    return value if isinstance(value, list | tuple) or value == "each" else [value]


class _NightKeys(Strict):
    params: dict[str, _Text] = {}
    expire: dict[str, _Text] = {}
    arrive: Any = {}
    skip: bool = False
    stop_after: Annotated[tuple[Annotated[int, Field(gt=0)], ...] | Literal["each"], BeforeValidator(_counts)] = ()


def read_nights(
    task: PipelineTask, params: Mapping[str, str], overlay: Path | None, generated: Sequence[Any], ddl: str
) -> list[Night]:
    """`generated` is what the generator yielded after its tables. It is empty if the task has no steps."""
    files = init_files(task, overlay)
    if task.keys.steps is None:
        if generated:
            raise TaskError(f"{files[GENERATOR]}: it yields steps: add steps: true to {task.manifest.name}")
        return []
    if generated and STEPS in files and files[STEPS].parent == files[GENERATOR].parent:
        raise TaskError(f"{files[STEPS]}: {GENERATOR} also gives steps. Keep one of the two")
    if generated and not (STEPS in files and files[STEPS].parent == overlay):
        given = [(files[GENERATOR], keys) for keys in generated]
    else:
        given = list(_from_folders(task, files[STEPS], ddl)) if STEPS in files else []
    if not given:
        raise TaskError(f"{task.manifest}: there are no steps: add init/{STEPS}/<name>/, or yield them in {GENERATOR}")
    nights = [Night(1, params)]
    for source, keys in given:
        nights.append(_following(task, nights[-1], validate(_NightKeys, keys, source), source))
    if nights[-1].skip:
        raise TaskError(f"{given[-1][0]}: the last night is skipped, so nothing would grade it: remove it")
    return nights


def step_files(folder: Path) -> list[Path]:
    """What is read of a `steps/` folder."""
    return [path for night in _nights_in(folder) for path in (night / STEP_FILE, *_tables_in(night).values())]


def _nights_in(folder: Path) -> list[Path]:
    """In order of name, where the numbers in a name count by their value: `night_9` comes before `night_10`."""

    def place(path: Path) -> list[int | str]:
        return [int(part) if n % 2 else part for n, part in enumerate(re.split(r"(\d+)", path.name))]

    return sorted((path for path in folder.iterdir() if path.is_dir() and path.name[0] not in "._"), key=place)


def _tables_in(night: Path) -> dict[str, Path]:
    return {table: path for key, path in files_in(night).items() if (table := table_named(key))}


def _from_folders(task: PipelineTask, folder: Path, ddl: str) -> Iterator[tuple[Path, Any]]:
    for night in _nights_in(folder):
        file = night / STEP_FILE
        keys = (load_yaml(read_text(file), file) or {}) if file.is_file() else {}
        if not isinstance(keys, dict) or "arrive" in keys:
            raise TaskError(f"{file}: write lines of key: value, and put arriving rows beside it as <table>.csv")
        try:
            arrive = {table: read_data_file(path, table, task, ddl) for table, path in _tables_in(night).items()}
        except TableError as error:
            raise TaskError(str(error)) from None
        yield (file if file.is_file() else night), keys | {"arrive": arrive}


def _following(task: PipelineTask, last: Night, keys: _NightKeys, source: Path) -> Night:
    """A night keeps the parameters of the one before, unless it gives its own."""
    assert task.keys.steps
    expire = {table.lower(): condition for table, condition in keys.expire.items()}
    night = Night(last.number + 1, {**last.params, **keys.params}, expire, keys.arrive, keys.stop_after, keys.skip)
    where = f"{source}: night {night.number}"
    if unknown := sorted(keys.params.keys() - task.keys.params.keys()):
        raise TaskError(f"{where} has the parameter {unknown[0]}, which the task's params lack")
    if outputs := [table for table in night.tables if table in task.keys.outputs]:
        raise TaskError(f"{where} changes {outputs[0]}, which is an output: only the job may write it")
    if night.skip and not task.keys.steps.skips:
        raise TaskError(f"{where} is skipped: write steps: {{skips: true}}, so that the agent is told")
    if night.stop_after and not task.keys.steps.stops:
        raise TaskError(f"{where} stops the job: write steps: {{stops: true}}, so that the agent is told")
    return night
