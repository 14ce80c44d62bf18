"""A pipeline task as its folder describes it."""

import os
import re
from collections.abc import Mapping
from dataclasses import dataclass, replace
from pathlib import Path

from pytest_dataclaw.engines import EngineSpec, Program, engine_spec
from pytest_dataclaw.errors import TaskError
from pytest_dataclaw.kinds.base import Task
from pytest_dataclaw.kinds.front_matter import read_manifest, validate
from pytest_dataclaw.kinds.mutants import Mutant, read_mutants
from pytest_dataclaw.kinds.pipeline.legacy.job import (
    LEGACY_FOLDER,
    LegacyJob,
    legacy_job,
)
from pytest_dataclaw.kinds.pipeline.levels import front_matter_by_level
from pytest_dataclaw.kinds.pipeline.manifest import PipelineManifest
from pytest_dataclaw.kinds.pipeline.runners import Runner, runner_for
from pytest_dataclaw.kinds.pipeline.runners.estate import Estate
from pytest_dataclaw.kinds.pipeline.runners.query import for_final_query
from pytest_dataclaw.text import decode, read_text


class PipelineMutant(Mutant):
    replay_only: bool = False
    """It is right on the visible data, run once: only the replay can tell."""
    file: str | None = None
    """The file of the solved workspace that it edits. Without it, the text is looked for in the reference."""


@dataclass(frozen=True, kw_only=True)
class PipelineTask(Task):
    keys: PipelineManifest
    request: str
    engine: EngineSpec
    runner: Runner
    reference: Path
    level: int = 1
    legacy: LegacyJob | None = None
    ports: tuple[Path, ...] = ()
    """In an estate, the files of the reference, of every level."""

    @property
    def folder(self) -> Path:
        return self.manifest.parent

    @property
    def base(self) -> Path | None:
        return _base(self.manifest, self.keys)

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

    @property
    def baseline(self) -> Path:
        return self.reference.with_stem("baseline")

    @property
    def measure_file(self) -> Path:
        return self.folder / "gt" / "objective.py"

    @property
    def examples_file(self) -> Path:
        return self.folder / "gt" / "examples.json"

    def challenge_files(self) -> list[Path]:
        """The files of `gt/` that are read because the task has an objective or examples."""
        if self.keys.cost:
            return [self.baseline]
        files = [self.baseline, self.measure_file] if self.keys.objective else []
        if self.keys.scores_work:
            files.append(self.baseline)
        return [*files, self.examples_file] if self.keys.examples else files

    def mutants(self) -> list[PipelineMutant]:
        return read_mutants(self.mutants_file, list[PipelineMutant])

    def workspace(self) -> dict[str, bytes]:
        """The files that the agent starts with."""
        files = self._contents(self.folder / "init" / "workspace")
        if self.base:
            files = self._contents(self.base / "workspace") | files
        if self.keys.cost:
            files[self.reference.name] = self.baseline.read_bytes()
        return files | self.legacy.workspace() if self.legacy else files

    def _contents(self, folder: Path) -> dict[str, bytes]:
        generated = tuple(f"{name}/" for name in self.runner.discarded)
        return {name: path.read_bytes() for name, path in files_under(folder).items() if not name.startswith(generated)}

    def starter(self) -> Program | None:
        """The pipeline that the agent starts with, in a repair task."""
        start = self.solution_in(self.workspace())
        if start and self.runner.builds(start.files, self.reference_program().files, self.keys.outputs):
            return start
        return None

    def solution_in(self, files: Mapping[str, bytes]) -> Program | None:
        """The solution in a workspace, if there is one."""
        entry = self.runner.find(files)
        return Program(entry, files, self.keys.params) if entry else None

    def reference_program(self, source: str | None = None) -> Program:
        """The reference over the starting workspace, with what it imports from `gt/`. `source` replaces its text."""
        if self.runner.is_project:
            changes = self._contents(self.reference)
            files = {name: data for name, data in (self.workspace() | changes).items() if changes.get(name) != b""}
            return Program(self.runner.solution, files, self.keys.params)
        ours = re.compile(r"oracle\.(py|sql)|grade\.py|mutants\.yaml|(hidden|scenarios)/.*")
        own = {n: path.read_bytes() for n, path in files_under(self.folder / "gt").items() if not ours.fullmatch(n)}
        for file in self.challenge_files():
            own.pop(file.name, None)
        if source is not None:
            own[self.reference.name] = source.encode()
        start = {name: data for name, data in self.workspace().items() if name not in self.runner.entries}
        return Program(self.reference.name, start | own, self.keys.params)

    def baseline_program(self) -> Program:
        return self.reference_program(read_text(self.baseline))

    def reference_sources(self) -> dict[str, str]:
        """The text of the reference: of its one file, its ports, or each file that it adds or changes in a project."""
        if self.ports:
            return {file.name: read_text(file) for file in self.ports if file.is_file()}
        if not self.runner.is_project:
            return {self.reference.name: read_text(self.reference)}
        return {name: decode(data) for name, data in self._contents(self.reference).items() if data}

    def edited_reference(self, texts: Mapping[str, str]) -> Program:
        program = self.reference_program()
        return replace(program, files={**program.files, **{name: text.encode() for name, text in texts.items()}})

    def occurrences(self, mutant: PipelineMutant) -> int:
        """How often the mutant's text is found. It applies if that is once."""
        return sum(text.count(mutant.find) for text in self._editable(mutant).values())

    def mutant_program(self, mutant: PipelineMutant) -> Program:
        texts = {name: text for name, text in self._editable(mutant).items() if mutant.find in text}
        return self.edited_reference({name: text.replace(mutant.find, mutant.replace) for name, text in texts.items()})

    def _editable(self, mutant: PipelineMutant) -> dict[str, str]:
        if mutant.file is None:
            return self.reference_sources()
        if (content := self.reference_program().files.get(mutant.file)) is None:
            raise TaskError(f"{self.mutants_file}: {mutant.name} edits {mutant.file}, which the solution lacks")
        return {mutant.file: decode(content)}


def read_task(manifest: Path, level: int = 1, swaps: Mapping[str, str] | None = None) -> PipelineTask:
    """A task that lacks this level is read at its highest. `swaps` maps an engine to the one that replaces it."""
    front, request = read_manifest(manifest)
    levels = [validate(PipelineManifest, each, manifest) for each in front_matter_by_level(front, manifest)]
    level = min(level, len(levels))
    keys = levels[level - 1]
    written, engine = engine_spec(keys.engine), engine_spec((swaps or {}).get(keys.engine, keys.engine))
    if not engine.runs_pipelines:
        raise TaskError(f"{manifest}: {engine.label} serves question tasks only: choose another engine")
    if (base := _base(manifest, keys)) and (not base.is_dir() or manifest.resolve().is_relative_to(base.resolve())):
        raise TaskError(f"{manifest}: base must be a folder that mirrors init/ and does not hold the task: {base}")
    runner, legacy, ports = runner_for(engine, keys.runner), None, []
    refused = [key for key in ("core", "objective", "max_solution_bytes", "jobs", "budget") if getattr(keys, key)]
    if refused and runner.is_project:
        raise TaskError(f"{manifest}: {refused[0]} cannot go with runner: {keys.runner}. Remove it")
    if keys.legacy:
        at_any_level = [name for each in levels for name in each.legacy_files()]
        files = files_under(manifest.parent / LEGACY_FOLDER)
        legacy = legacy_job(manifest, keys.legacy, keys.legacy_files(), at_any_level, files)
    if keys.jobs:
        runner = Estate(runner, keys.jobs)
        ports = [runner.shared, *(runner.port_of(name) for each in levels for name in each.jobs)]
    if keys.steps and (unsupported := keys.steps.unsupported(engine, runner)):
        raise TaskError(f"{manifest}: steps: {unsupported}")
    reference = (
        _project(manifest, runner, base) if runner.is_project else _first(manifest.parent / "gt", *runner.entries)
    )
    if reference is None:
        raise TaskError(f"{manifest.parent / 'gt' / runner.solution}: the reference solution is missing")
    if keys.file_outputs and not runner.writes_files:
        raise TaskError(f"{manifest}: such a solution leaves no files on {engine.label}: remove path, and use a table")
    if engine.streaming and keys.runner in (None, "sql") and len(keys.outputs) == 1 and not keys.jobs:
        runner = for_final_query(engine, reference, next(iter(keys.outputs))) or runner
    workload = "online" if engine.streaming else "offline"
    sets = [name for name, has in {"core": keys.core, "embedded": engine.embedded}.items() if has]
    own = (runner.name,) if runner.name else ()
    fields = keys.task_fields(manifest)
    fields["sources"] += (base,) if base else ()
    task = PipelineTask(
        **fields,
        category=f"{workload}-compute/{written.label}",
        engines=(engine.name, legacy.engine.name) if legacy else (engine.name,),
        markers=(workload, "challenge", keys.family, *own) if keys.family else (workload, *(own or sets)),
        environments=runner.environments,
        family=keys.family,
        setup={"level": level} if len(levels) > 1 else {},
        level=level,
        keys=keys,
        request=request,
        engine=engine,
        runner=runner,
        reference=reference,
        legacy=legacy,
        ports=tuple(manifest.parent / "gt" / name for name in dict.fromkeys(ports)),
    )
    if engine.name != written.name:
        setup = {**task.setup, "engine": f"{written.name}={engine.name}"}
        task = replace(task, setup=setup, markers=(*task.markers, written.name))
    _require_challenge_files(task)
    return task


def _base(manifest: Path, keys: PipelineManifest) -> Path | None:
    return Path(os.path.normpath(manifest.parent / keys.base)) if keys.base else None


def _project(manifest: Path, runner: Runner, base: Path | None) -> Path:
    """The reference of a task whose solution is a project."""
    start, reference = manifest.parent / "init" / "workspace", manifest.parent / "gt" / "solution"
    if not reference.is_dir():
        raise TaskError(f"{reference}: the reference is missing: put the files that it adds or changes in this folder")
    if not any(
        _first(folder, *runner.entries) for folder in (start, reference, *([base / "workspace"] if base else []))
    ):
        raise TaskError(f"{start / runner.solution}: it is missing: put the project in {start}")
    return reference


def _require_challenge_files(task: PipelineTask) -> None:
    if task.legacy and task.oracle:
        raise TaskError(f"{task.oracle}: the legacy job is this task's oracle: remove this file")
    if task.keys.jobs and task.grader:
        raise TaskError(f"{task.grader}: the jobs of an estate are judged by their tables alone: remove this file")
    if task.keys.examples and not task.oracle:
        raise TaskError(f"{task.manifest}: an oracle answers the examples: add gt/oracle.sql or gt/oracle.py")
    if task.keys.cost:
        if task.keys.cost.counter not in task.engine.counters:
            known = ", ".join(task.engine.counters) or "none"
            raise TaskError(f"{task.manifest}: cost.counter is not one that {task.engine.label} has: it has {known}")
        if not task.baseline.is_file():
            raise TaskError(f"{task.baseline}: a task with a cost needs this file")
        if own := _first(task.folder / "init" / "workspace", *task.runner.entries):
            raise TaskError(f"{own}: the agent starts with gt/{task.baseline.name}: remove this file")
    if task.keys.scores_work and not task.baseline.is_file():
        raise TaskError(f"{task.baseline}: a budget that is an objective needs this file")
    if task.keys.objective:
        if missing := [file for file in task.challenge_files() if not file.is_file()]:
            raise TaskError(f"{missing[0]}: a task with an objective needs this file")
        if unused := task.oracle or task.grader:
            raise TaskError(f"{unused}: gt/objective.py alone judges a task with an objective: remove this file")


def files_under(folder: Path) -> dict[str, Path]:
    """By relative name, without what editors, Python and the operating system leave."""
    found = {path.relative_to(folder).as_posix(): path for path in sorted(folder.rglob("*")) if path.is_file()}
    return {name: path for name, path in found.items() if not re.search(r"(^|/)(\.|~\$|__pycache__)", name)}


def _first(folder: Path, *names: str) -> Path | None:
    return next((folder / name for name in names if (folder / name).is_file()), None)
