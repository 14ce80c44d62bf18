"""The legacy job as a task describes it: the keys `legacy` and `jobs`, and the folder `legacy/`."""

from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path, PurePosixPath
from typing import Annotated, Any

from pydantic import AfterValidator, BeforeValidator, Field

from pytest_dataclaw.engines import EngineSpec, engine_spec
from pytest_dataclaw.errors import TaskError
from pytest_dataclaw.kinds.front_matter import Strict
from pytest_dataclaw.kinds.pipeline.runners import Runner, runner_for

LEGACY_FOLDER = "legacy"
SCHEMA = "schema.sql"

_LISTED = BeforeValidator(lambda value: [value] if isinstance(value, str) else value)
JobOutputs = Annotated[tuple[Annotated[str, AfterValidator(str.lower)], ...], _LISTED, Field(min_length=1)]


class LegacyKeys(Strict):
    engine: Annotated[str, AfterValidator(str.lower)]
    runner: str | None = None
    run: Annotated[tuple[str, ...], _LISTED] = ()
    """Files of `legacy/`, in the order in which they run. An estate's jobs run after them."""
    access: bool = False
    """Whether the agent may use the legacy engine."""


@dataclass(frozen=True)
class LegacyJob:
    folder: Path
    engine: EngineSpec
    runner: Runner
    run: tuple[str, ...]
    access: bool
    files: Mapping[str, Path]
    """By their names within the folder. Those that only another level runs are left out."""

    def workspace(self) -> dict[str, bytes]:
        """The agent's copy."""
        return {f"{LEGACY_FOLDER}/{name}": path.read_bytes() for name, path in self.files.items()}


def with_outputs_of_jobs(front: Any) -> Any:
    """An estate's front matter need not list its outputs again. `outputs` may give the rules of some."""
    if not (isinstance(front, dict) and isinstance(jobs := front.get("jobs"), dict)):
        return front
    names = [name for each in jobs.values() for name in (each if isinstance(each, list) else [each])]
    given = front.get("outputs", {})
    if not isinstance(given, dict) or not all(isinstance(name, str) for name in names):
        return front
    return front | {"outputs": {name: {} for name in names} | given}


def check_jobs(jobs: Mapping[str, Sequence[str]], outputs: Collection[str]) -> None:
    built = Counter(name for names in jobs.values() for name in names)
    if odd := [name for name in (*outputs, *built) if built[name] != 1 or name not in outputs]:
        raise ValueError(f"{odd[0]} must be an output of exactly one job")
    stems = Counter(["solution", *(PurePosixPath(file).stem for file in jobs)])
    if twice := [stem for stem, count in stems.items() if count > 1]:
        raise ValueError(f"jobs: two ports would both be named {twice[0]}: rename a file")


def legacy_job(
    manifest: Path, keys: LegacyKeys, run: Sequence[str], run_at_any_level: Sequence[str], files: Mapping[str, Path]
) -> LegacyJob:
    folder, engine = manifest.parent / LEGACY_FOLDER, engine_spec(keys.engine)
    if not engine.runs_pipelines:
        raise TaskError(f"{manifest}: {engine.label} serves question tasks only: choose another legacy engine")
    if not run:
        raise TaskError(f"{manifest}: legacy: name the job's files in {LEGACY_FOLDER}/, as in run: [job.sql]")
    if SCHEMA in run:
        raise TaskError(f"{manifest}: legacy: {SCHEMA} runs before the rows are loaded: do not list it")
    if missing := [name for name in run_at_any_level if name not in files]:
        raise TaskError(f"{folder / missing[0]}: the task's front matter names this file, which is missing")
    own = {name: path for name, path in files.items() if name in run or name not in run_at_any_level}
    return LegacyJob(folder, engine, runner_for(engine, keys.runner), tuple(run), keys.access, own)
