"""A pipeline task as its folder describes it."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any, Literal, Self

from pydantic import AfterValidator, BeforeValidator, Field, field_validator, model_validator

from pytest_dataclaw.engines import Engine, Program, engine_class
from pytest_dataclaw.errors import TaskError
from pytest_dataclaw.kinds.base import Task
from pytest_dataclaw.kinds.front_matter import FrontMatter, Strict, read_manifest, validate
from pytest_dataclaw.kinds.mutants import Mutant, read_mutants


def _listed(value: Any) -> Any:
    return [value] if isinstance(value, str) else value


def _table_name(name: str) -> str:
    if not re.fullmatch(r"(\w+\.)?\w+", name):
        raise ValueError(f"{name!r} is not a table name: write table or db.table")
    return name.lower()


_Names = Annotated[tuple[str, ...], BeforeValidator(_listed)]


class Output(Strict):
    key: _Names = ()
    tolerance: dict[str, Annotated[float, Field(ge=0, allow_inf_nan=False)]] = {}
    ignore: _Names = ()


class Keys(FrontMatter):
    engine: Annotated[str, AfterValidator(str.lower)]
    outputs: Annotated[dict[Annotated[str, AfterValidator(_table_name)], Output], Field(min_length=1)]
    params: dict[str, str] = {}
    replay_params: dict[str, str] = {}
    replay: bool = True
    rerun: bool = False
    null_values: _Names | None = None
    dates: Literal["day-first", "month-first"] | None = None
    alpha: Annotated[float, Field(gt=0, le=1)] = 0.7
    core: bool = False

    @field_validator("outputs", mode="before")
    @classmethod
    def _names_alone(cls, value: Any) -> Any:
        value = _listed(value)
        if isinstance(value, list) and all(isinstance(name, str) for name in value):
            return {name: {} for name in value}
        return {name: rules or {} for name, rules in value.items()} if isinstance(value, dict) else value

    @model_validator(mode="after")
    def _replay_params_are_params(self) -> Self:
        if unknown := sorted(self.replay_params.keys() - self.params.keys()):
            raise ValueError(f"replay_params has {unknown[0]}, which params lacks")
        return self


class PipelineMutant(Mutant):
    replay_only: bool = False
    """It is right on the visible data, run once: only the replay can tell."""


@dataclass(frozen=True, kw_only=True)
class PipelineTask(Task):
    keys: Keys
    request: str
    engine: type[Engine]
    reference: Path

    @property
    def folder(self) -> Path:
        return self.manifest.parent

    @property
    def replay_params(self) -> dict[str, str]:
        return self.keys.params | self.keys.replay_params

    @property
    def oracle(self) -> Path | None:
        return _first(self.folder / "gt", "oracle.sql", "oracle.py")

    @property
    def grader(self) -> Path | None:
        return _first(self.folder / "gt", "grade.py")

    @property
    def mutants_file(self) -> Path:
        return self.folder / "gt" / "mutants.yaml"

    def mutants(self) -> list[PipelineMutant]:
        return read_mutants(self.mutants_file, list[PipelineMutant])

    def workspace(self) -> dict[str, bytes]:
        """The files that the agent starts with."""
        return {name: path.read_bytes() for name, path in files_under(self.folder / "init" / "workspace").items()}

    def entry(self, files: Mapping[str, bytes]) -> str | None:
        """Which of a workspace's files is the solution."""
        return next((name for name in (self.engine.solution, "solution.sql") if name in files), None)

    def reference_program(self, params: Mapping[str, str]) -> Program:
        """The reference, over the starting workspace, with whatever it imports from `gt/`."""
        ours = re.compile(r"oracle\.(py|sql)|grade\.py|mutants\.yaml|hidden/.*")
        own = {n: path.read_bytes() for n, path in files_under(self.folder / "gt").items() if not ours.fullmatch(n)}
        start = {name: data for name, data in self.workspace().items() if name not in ("solution.py", "solution.sql")}
        return Program(self.reference.name, start | own, params)


def read_task(manifest: Path) -> PipelineTask:
    front, request = read_manifest(manifest)
    keys = validate(Keys, front, manifest)
    engine = engine_class(keys.engine)
    reference = _first(manifest.parent / "gt", engine.solution, "solution.sql")
    if reference is None:
        raise TaskError(f"{manifest.parent / 'gt' / engine.solution}: the reference solution is missing")
    workload = "online" if engine.streaming else "offline"
    return PipelineTask(
        **keys.task_fields(manifest),
        category=f"{workload}-compute/{engine.label}",
        engines=(engine.name,),
        markers=(workload, *["core"] * keys.core, *["embedded"] * engine.embedded),
        keys=keys,
        request=request,
        engine=engine,
        reference=reference,
    )


def files_under(folder: Path) -> dict[str, Path]:
    """By relative name, without what editors, Python and the operating system leave."""
    found = {path.relative_to(folder).as_posix(): path for path in sorted(folder.rglob("*")) if path.is_file()}
    return {name: path for name, path in found.items() if not re.search(r"(^|/)(\.|~\$|__pycache__)", name)}


def _first(folder: Path, *names: str) -> Path | None:
    return next((folder / name for name in names if (folder / name).is_file()), None)
