"""The legacy engine during a trial. It is wiped before every run, so no run sees anything of an earlier one."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass

import pyarrow as pa

from pytest_dataclaw.engines import Dataset, Engine, Program, QueryError
from pytest_dataclaw.engines.sql.dumps import script_text
from pytest_dataclaw.errors import DceError, HarnessError, TaskError
from pytest_dataclaw.kinds.context import TrialContext
from pytest_dataclaw.kinds.pipeline.legacy.job import SCHEMA, LegacyJob
from pytest_dataclaw.kinds.pipeline.runners import Target
from pytest_dataclaw.kinds.pipeline.scenario import Scenario
from pytest_dataclaw.kinds.pipeline.task import PipelineTask
from pytest_dataclaw.kinds.pipeline.warehouse import RUN_SECONDS, Tables, wiped
from pytest_dataclaw.tables.compare import Rules, compare
from pytest_dataclaw.tables.errors import TableError
from pytest_dataclaw.tables.names import align
from pytest_dataclaw.tables.types import conform


@dataclass(frozen=True)
class LegacySystem:
    """It is also an oracle: whatever the job leaves in the outputs is right."""

    task: PipelineTask
    context: TrialContext
    edit: Callable[[str, bytes], bytes] = lambda name, content: content
    """Changes a file of the job before it runs, for the check."""

    @property
    def job(self) -> LegacyJob:
        assert self.task.legacy
        return self.task.legacy

    def expected(self, scenario: Scenario, loaded: Tables) -> list[Tables]:
        engines = (self.after_run(scenario.data, loaded, step.params) for step in scenario.steps)
        return [{name: self._read(engine, name) for name in self.task.keys.outputs} for engine in engines]

    def after_run(self, data: Dataset, loaded: Tables, params: Mapping[str, str]) -> Engine:
        """The engine as the job leaves it. It gets the rows as the task's own engine holds them, which is `loaded`."""
        files = {name: self.edit(name, path.read_bytes()) for name, path in self.job.files.items()}
        # An empty output is declared for the port. The legacy job may create its own.
        tables = {name: rows for name, rows in loaded.items() if rows.num_rows or name not in self.task.keys.outputs}
        with self.context.timed("load"):
            engine = wiped(self.context, self.context.engine(self.job.engine.name))
            try:
                ddl = script_text(files.get(SCHEMA, b""))
                engine.load(Dataset(ddl, tables, databases=data.databases, params=params))
            except (QueryError, TableError) as error:
                raise self._failure(engine, SCHEMA, f"{engine.label} cannot load the task's tables: {error}") from None
            for name, rows in tables.items():
                if rows.num_rows and (difference := _difference(rows, self._read(engine, name))):
                    problem = f"{engine.label} holds other values in {name} than {self.task.engine.label} does"
                    raise self._failure(engine, SCHEMA, f"{problem}: declare types that keep them. {difference}")
            target = Target(engine, self.context.runtime, tuple(self.task.keys.outputs))
            for name in self.job.run:
                try:
                    self.job.runner.run(target, Program(name, files, params), RUN_SECONDS)
                except QueryError as error:
                    raise self._failure(engine, name, f"the legacy job failed: {error}") from None
        return engine

    def _read(self, engine: Engine, name: str) -> pa.Table:
        try:
            rows = engine.read(name)
        except QueryError as error:
            raise self._failure(engine, "", f"{name} cannot be read: {error}") from None
        if rows is None:
            raise self._failure(engine, "", f"the legacy job does not build the output {name}")
        return rows

    def _failure(self, engine: Engine, file: str, text: str) -> DceError:
        return (TaskError if engine.healthy() else HarnessError)(f"{self.job.folder / file}: {text}")


def _difference(given: pa.Table, held: pa.Table) -> str | None:
    """The legacy table may have further columns, and other types for the same values, as 1 for true."""
    held = held.select([place for place in align(given.column_names, held.column_names) if place is not None])
    if (comparison := compare(given, held, Rules())).equal:
        return None
    try:
        return None if compare(given, conform(held, given.schema), Rules()).equal else comparison.explain()
    except TableError:
        return comparison.explain()
