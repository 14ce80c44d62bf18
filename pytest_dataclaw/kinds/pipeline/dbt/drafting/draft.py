"""Write the folder of a task that asks for some models of a project, or for the repair of one state into another."""

import re
import shutil
from collections.abc import Collection, Mapping, Sequence
from pathlib import Path

import pyarrow as pa
import yaml

from pytest_dataclaw.engines import Program, engine_spec
from pytest_dataclaw.errors import SetupError
from pytest_dataclaw.kinds.context import TrialContext
from pytest_dataclaw.kinds.pipeline.dbt import project
from pytest_dataclaw.kinds.pipeline.dbt.artifacts import Artifacts
from pytest_dataclaw.kinds.pipeline.dbt.drafting import request
from pytest_dataclaw.kinds.pipeline.dbt.drafting.building import SELECTORS, Build, Builder, Parsed
from pytest_dataclaw.kinds.pipeline.dbt.drafting.checkout import PACKAGE_LISTS, read_checkout
from pytest_dataclaw.kinds.pipeline.dbt.drafting.request import Output
from pytest_dataclaw.kinds.pipeline.dbt.drafting.sources import source_data
from pytest_dataclaw.kinds.pipeline.task import read_task
from pytest_dataclaw.sandbox import Files
from pytest_dataclaw.tables.compare import Rules, compare
from pytest_dataclaw.tables.formats import table_in
from pytest_dataclaw.text import decode

_SHORTEST_COPY = 80
"""A model with fewer characters than this may well occur in another file by chance."""


class Draft:
    def __init__(
        self, folder: Path, engine: str, params: Mapping[str, str], data: Path | None, context: TrialContext
    ) -> None:
        """`folder` is a new one, which is filled with the task."""
        self.notes: list[str] = []
        """For the task's author."""
        self._folder, self._data, self._dialect = folder, data, engine_spec(engine).dialect
        self._front = {"engine": engine, "runner": "dbt", **({"params": dict(params)} if params else {})}
        # The data is loaded as any task's is, so the folder must be a task before its outputs are known.
        self._write({"task.md": self._manifest({"outputs": ["unknown"]}, "A draft.\n")})
        self._write({f"init/workspace/{project.PROJECT_FILE}": b""})
        (folder / "gt" / "solution").mkdir(parents=True)
        task = read_task(folder / "task.md")
        self._runner, self._builder = task.runner, Builder(task, context)

    def from_models(self, checkout: Path, select: Sequence[str]) -> None:
        parsed = self._builder.parse(checkout, read_checkout(checkout), select)
        models, artifacts = _tables_of(parsed), parsed.artifacts
        removed = _files_of(parsed)
        names = {artifacts.nodes[key].name.lower() for key in parsed.selected}
        # Such a data file is what an external model wrote.
        exported = {name for name in parsed.files if table_in(Path(name)) in names}
        exported -= set(project.files_in(parsed.files, project.folders(parsed.files), ""))
        moved = self._write_sources(parsed)
        built = self._builder.build(checkout, _without(parsed.files, moved | exported), _names(artifacts, models))
        outputs, start = self._outputs(artifacts, models, built), _without(built.files, removed)
        for name in removed:
            if copy := _copy_of(built.files[name], start):
                raise SetupError(f"{checkout / copy} holds the code of {name}, which the agent must not see: remove it")
        others = [node for key, node in artifacts.nodes.items() if key not in parsed.selected]
        referred_to = any(n.resource_type != "test" and {*n.depends_on.nodes} & {*parsed.selected} for n in others)
        text = request.request_to_build(sorted(removed), outputs, referred_to)
        self._finish(f"Build {', '.join(output.node['name'] for output in outputs)}", outputs, text, start, built)

    def from_diff(self, old: Path, new: Path, select: Sequence[str]) -> None:
        start, parsed = read_checkout(old), self._builder.parse(new, read_checkout(new), select)
        if newer := [name for name, content in _given(parsed.files).items() if start.get(name) != content]:
            self.notes.append(f"the agent starts with the new seeds and packages, such as {newer[0]}")
        start = self._builder.parse(old, start | _given(parsed.files), []).files
        models, artifacts = _tables_of(parsed), parsed.artifacts
        moved = self._write_sources(parsed)
        solved = {name: start[name] for name in project.seeds(start).values()} | parsed.files
        built = self._builder.build(new, _without(solved, moved), _names(artifacts, models))
        start = _without(start, moved) | ({SELECTORS: built.files[SELECTORS]} if built.notes else {})
        if isinstance(before := self._builder.rebuild(start, models), str):
            raise SetupError(f"a project to repair must build and be wrong in silence, but {old} fails: {before}")
        outputs = self._outputs(artifacts, models, built)
        wrong = [each for each in outputs if not _same(each, built.tables[each.table], before.tables.get(each.table))]
        if not wrong:
            raise SetupError(f"{old} and {new} build the same tables: give data with the rows that the fix is about")
        if not select:  # To name a view on the way would give the place of the fault away.
            upstream = {key for each in wrong for key in artifacts.upstream(models[each.table])}
            views = upstream & {models[each.table] for each in wrong if each.node["config"]["materialized"] == "view"}
            outputs = wrong = [each for each in wrong if models[each.table] not in views]
        symptoms = [request.symptom(each, built.tables[each.table], before.tables.get(each.table)) for each in wrong]
        self.notes.append("task.md names only the tables that are wrong: add the report that led to the fix")
        title = f"Repair {', '.join(output.node['name'] for output in wrong)}"
        self._finish(title, outputs, request.request_to_repair(symptoms, outputs), start, built)

    def _write_sources(self, parsed: Parsed) -> set[str]:
        """Fill `init/`. Returns the seeds that have become source tables."""
        found = source_data(parsed.artifacts, self._data)
        found.require({source for model in parsed.selected for source in parsed.artifacts.upstream(model)})
        for name, path in found.files.items():
            (shutil.copytree if path.is_dir() else shutil.copyfile)(path, self._folder / "init" / name)
        self._write({f"init/{name}": parsed.files[seed] for name, seed in found.seeds.items()})
        self.notes += [
            f"the seed {seed} stands for a source, and is now init/{name}" for name, seed in found.seeds.items()
        ]
        self.notes += [f"{path} is no source table of the project, and is left out" for path in found.unused]
        return set(found.seeds.values())

    def _outputs(self, artifacts: Artifacts, models: Mapping[str, str], built: Build) -> list[Output]:
        """A second build, at another time, shows the columns that hold the time of a run or a random value."""
        sources = self._runner.sources(Program(project.PROJECT_FILE, built.files))
        shifted = {name: self._runner.at_another_time(name, decode(data)).encode() for name, data in sources.items()}
        again = self._builder.rebuild(built.files | shifted, models)
        outputs = []
        for table, model in models.items():
            rows = built.tables[table]
            later = None if isinstance(again, str) else again.tables.get(table)
            dated = later is None or later.num_rows != rows.num_rows
            tolerance = request.tolerance_of(artifacts, model, rows, self._dialect)
            ignore = [] if later is None or dated else request.differing_columns(rows, later, tolerance)
            key = request.key_of(artifacts, model, rows, [*ignore, *tolerance])
            node = artifacts.manifest["nodes"][model]
            outputs.append(Output(table, node, built.types[table], key, tolerance, ignore, dated))
        return outputs

    def _finish(self, title: str, outputs: Sequence[Output], text: str, start: Files, solved: Build) -> None:
        for output in outputs:
            if not solved.tables[output.table].num_rows:
                raise SetupError(f"{output.table} has no rows on this data, so it would prove nothing: give other data")
            if not re.fullmatch(r"(\w+\.)?\w+", output.table):
                raise SetupError(f"{output.table} cannot be an output: a name may have only letters, digits and _")
        self.notes += [*solved.notes, *(gap for output in outputs for gap in output.gaps())]
        changes = dict.fromkeys(start.keys() - solved.files.keys(), b"")
        # An empty file in the reference would remove its namesake.
        changes |= {name: data or b"\n" for name, data in solved.files.items() if start.get(name) != data}
        front = {"outputs": {output.table: output.rules for output in outputs}, "title": title}
        self._write({"task.md": self._manifest(front, text)})
        self._write({f"init/workspace/{name}": content for name, content in start.items()})
        self._write({f"gt/solution/{name}": content for name, content in changes.items()})

    def _manifest(self, front: Mapping[str, object], text: str) -> bytes:
        keys = yaml.safe_dump({**self._front, **front}, sort_keys=False, allow_unicode=True, default_flow_style=None)
        return f"---\n{keys}---\n{text}".encode()

    def _write(self, files: Files) -> None:
        for name, content in files.items():
            (self._folder / name).parent.mkdir(parents=True, exist_ok=True)
            (self._folder / name).write_bytes(content)


def _tables_of(parsed: Parsed) -> dict[str, str]:
    """The selected models that have a table or view, by its name."""
    if tables := {parsed.artifacts.tables[key]: key for key in parsed.selected if key in parsed.artifacts.tables}:
        return tables
    raise SetupError("nothing that is selected builds a table or a view: also select a model that uses it")


def _names(artifacts: Artifacts, models: Mapping[str, str]) -> dict[str, str]:
    return {table: artifacts.nodes[key].name for table, key in models.items()}


def _files_of(parsed: Parsed) -> set[str]:
    """The files that define the selected models, and nothing else."""
    nodes, own = parsed.artifacts.nodes, project.loaded(parsed.files[project.PROJECT_FILE]).get("name")
    if foreign := [nodes[key] for key in parsed.selected if nodes[key].package_name != own]:
        raise SetupError(
            f"{foreign[0].name} belongs to the package {foreign[0].package_name}: select the project's own"
        )
    files = {nodes[key].original_file_path for key in parsed.selected}
    for key, node in nodes.items():
        other = key not in parsed.selected and node.package_name == own and node.resource_type != "test"
        if other and node.original_file_path in files:
            raise SetupError(f"{node.original_file_path} also defines {node.name}: select it too, or move it")
    return files


def _given(files: Files) -> dict[str, bytes]:
    """What an agent can neither change nor fetch: the seeds and the packages."""
    names = (*project.seeds(files).values(), *project.files_in(files, [project.packages_folder(files)], ""))
    return {name: files[name] for name in (*names, *(name for name in PACKAGE_LISTS if name in files))}


def _without(files: Files, names: Collection[str]) -> dict[str, bytes]:
    return {name: content for name, content in files.items() if name not in names}


def _copy_of(code: bytes, files: Files) -> str | None:
    text = b"".join(code.split())
    return next(
        (n for n, data in files.items() if len(text) >= _SHORTEST_COPY and text in b"".join(data.split())), None
    )


def _same(output: Output, right: pa.Table, other: pa.Table | None) -> bool:
    return (
        other is not None
        and compare(right, other, Rules(tolerance=output.tolerance, ignore=tuple(output.ignore))).equal
    )
