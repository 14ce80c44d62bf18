"""Parse and build a project on the task's own engine and data, to learn what the task must say."""

import json
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

import pyarrow as pa
import yaml

from pytest_dataclaw import progress
from pytest_dataclaw.engines import Dataset, QueryError
from pytest_dataclaw.errors import SetupError
from pytest_dataclaw.kinds.context import TrialContext
from pytest_dataclaw.kinds.pipeline.data import dataset
from pytest_dataclaw.kinds.pipeline.dbt import project
from pytest_dataclaw.kinds.pipeline.dbt.artifacts import Artifacts
from pytest_dataclaw.kinds.pipeline.dbt.drafting.checkout import IGNORE_FILE
from pytest_dataclaw.kinds.pipeline.dbt.invocation import Invocation, invoke
from pytest_dataclaw.kinds.pipeline.task import PipelineTask
from pytest_dataclaw.kinds.pipeline.warehouse import RUN_SECONDS, Warehouse
from pytest_dataclaw.sandbox import Files

SELECTORS = "selectors.yml"
_ROUNDS = 5
"""A failed test keeps what follows it from running, so each build may show further tests that fail."""


@dataclass(frozen=True)
class Parsed:
    files: dict[str, bytes]
    """The project, without what its `.dbtignore` names."""
    artifacts: Artifacts
    selected: list[str]
    """Models and snapshots, by dbt's id."""


@dataclass(frozen=True)
class Build:
    files: dict[str, bytes]
    """The project as it was built, perhaps with a default selector of ours."""
    tables: dict[str, pa.Table]
    types: dict[str, dict[str, str]]
    """For each table, the engine's name for the type of each column."""
    notes: list[str]


class Builder:
    def __init__(self, task: PipelineTask, context: TrialContext) -> None:
        """`task` gives the engine, the parameters and the data."""
        self._task, self._context = task, context
        self._warehouse = Warehouse(task, context)

    def parse(self, folder: Path, files: Files, select: Sequence[str]) -> Parsed:
        progress.say(f"parsing {folder}")
        self._warehouse.hand_over(Dataset(in_file=True), watch=False)
        listing = ["--select", *select] if select else ["--select", "*"]
        done = self._dbt(files, "ls", *listing, "--output=json", "--output-keys=unique_id")
        if not done.ok:
            raise SetupError(f"dbt cannot parse {folder}: {done.failure}")
        listed = [json.loads(line)["unique_id"] for line in done.log.splitlines() if line.startswith('{"unique_id"')]
        if unmatched := [word for word in select if f"criterion '{word}' does not match" in done.log]:
            known = sorted(node.name for key, node in done.artifacts.nodes.items() if key.startswith("model."))
            raise SetupError(f"--select {unmatched[0]} matches nothing in {folder}. Its models: {', '.join(known)}")
        if IGNORE_FILE in files:
            manifest = done.target["manifest.json"].decode()
            own = project.files_in(files, project.folders(files), ".sql", ".py", ".yml", ".yaml", ".csv")
            ignored = {IGNORE_FILE, *(name for name in own if json.dumps(name)[1:] not in manifest)}
            files = {name: content for name, content in files.items() if name not in ignored}
        return Parsed(dict(files), done.artifacts, [key for key in listed if key.startswith(("model.", "snapshot."))])

    def build(self, folder: Path, files: Files, wanted: Mapping[str, str]) -> Build:
        """`wanted` has the model of each table. A build that fails is narrowed to these, and to tests that pass."""
        progress.say(f"building {folder}")
        notes: list[str] = []
        failing: list[str] = []
        for attempt in range(_ROUNDS):
            done = self._from_the_start(files)
            if done.ok and wanted.keys() <= set(self._warehouse.engine.tables()):
                return self._built(
                    files, wanted, notes + [f"the test {name} fails, and is left out" for name in failing]
                )
            failed = [done.artifacts.nodes[key] for key, s in done.artifacts.statuses.items() if s in ("fail", "error")]
            if attempt and {node.resource_type for node in failed} != {"test"}:
                break
            if attempt:
                failing += [node.name for node in failed]
            why = f"fails in {', '.join(node.name for node in failed[:5])}" if failed else "gives no outputs"
            notes = notes or [f"a plain dbt build {why}, so {SELECTORS} narrows it"]
            files = {**files, SELECTORS: _selectors(files, wanted.values(), failing)}
        cure = "If it is written for another engine, choose the nearest with --engine: duckdb, postgres or prestosql."
        if "Required var" in (done.failure or ""):
            cure = "Give each variable that has no default with --param NAME=VALUE."
        raise SetupError(f"dbt cannot build {folder} on {self._task.engine.label}: {done.failure}\n{cure}")

    def rebuild(self, files: Files, tables: Collection[str]) -> Build | str:
        """Build a project as it is. Returns dbt's own words if that fails."""
        done = self._from_the_start(files)
        return self._built(files, tables, []) if done.ok else done.failure

    def _from_the_start(self, files: Files) -> Invocation:
        self._warehouse.hand_over(dataset(self._task, [0, 0], self._task.keys.params))
        return self._dbt(files, "build")

    def _built(self, files: Files, names: Collection[str], notes: list[str]) -> Build:
        engine = self._warehouse.engine
        if changed := self._warehouse.changed():
            raise SetupError(f"the project changes its source table {changed[0]}, and a solution may change no input")
        try:
            tables = {name: rows for name in names if (rows := engine.read(name)) is not None}
            described = {name: engine.describe(name).rows for name in tables}
        except QueryError as error:
            raise SetupError(f"a table that dbt built cannot be read: {error}") from None
        types = {
            name: dict(zip(rows.column(0).to_pylist(), rows.column(1).to_pylist(), strict=True))
            for name, rows in described.items()
            if rows
        }
        return Build(dict(files), tables, types, notes)

    def _dbt(self, files: Files, *arguments: str) -> Invocation:
        engine, runtime = self._warehouse.engine, self._context.runtime
        try:
            return invoke(engine, runtime, files, arguments, self._task.keys.params, RUN_SECONDS)
        except QueryError as error:
            raise SetupError(f"dbt {arguments[0]}: {error}") from None


def _selectors(files: Files, models: Collection[str], without: Collection[str]) -> bytes:
    """The project's own selectors stay, but ours is the default."""
    own = project.entries(project.loaded(files.get(SELECTORS, b"")), "selectors")
    union: list[object] = [
        {"method": "fqn", "value": model, "parents": True, "indirect_selection": "cautious"} for model in models
    ]
    if without:
        union.append({"exclude": [{"method": "fqn", "value": test} for test in without]})
    ours = {"name": "task", "default": True, "definition": {"union": union}}
    others = [{**each, "default": False} for each in own if each.get("name") != ours["name"]]
    return yaml.safe_dump({"selectors": [*others, ours]}, sort_keys=False, allow_unicode=True).encode()
