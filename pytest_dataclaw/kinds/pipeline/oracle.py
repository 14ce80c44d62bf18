"""An oracle says what is right after each step of a scenario."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Protocol

import duckdb
import pyarrow as pa

from pytest_dataclaw.engines.sql.script import fill
from pytest_dataclaw.errors import TaskError
from pytest_dataclaw.kinds.code import blaming, load_function
from pytest_dataclaw.kinds.pipeline.data import as_tables
from pytest_dataclaw.kinds.pipeline.frames import as_frames, database, quoted
from pytest_dataclaw.kinds.pipeline.legacy.system import LegacySystem
from pytest_dataclaw.kinds.pipeline.manifest import OutputRules
from pytest_dataclaw.kinds.pipeline.play import play_reference, without_stops
from pytest_dataclaw.kinds.pipeline.scenario import Scenario
from pytest_dataclaw.kinds.pipeline.task import PipelineTask
from pytest_dataclaw.kinds.pipeline.warehouse import Tables, Warehouse
from pytest_dataclaw.tables.names import align
from pytest_dataclaw.text import read_text


class Oracle(Protocol):
    def expected(self, scenario: Scenario, loaded: Tables) -> list[Tables]:
        """The right outputs after each step. `loaded` is the scenario's tables as the engine holds them."""


@dataclass(frozen=True)
class ReferenceOracle:
    """Whatever the task's reference builds on the real engine is right."""

    warehouse: Warehouse

    def expected(self, scenario: Scenario, loaded: Tables) -> list[Tables]:
        reference, scenario = self.warehouse.task.reference_program(), without_stops(scenario)
        return [result.tables for result in play_reference(scenario, reference, self.warehouse, watch=True)]


@dataclass(frozen=True)
class HostOracle:
    """`gt/oracle.py` or `gt/oracle.sql`, which runs on the host and apart from the reference."""

    file: Path
    outputs: Mapping[str, OutputRules]
    edit_sql: Callable[[str], str]

    def expected(self, scenario: Scenario, loaded: Tables) -> list[Tables]:
        right: list[Tables] = []
        outputs: Tables = {}
        for step in scenario.steps:
            if not step.skipped:
                outputs = self._run(step.inputs(loaded, outputs), step.params)
            right.append(outputs)
        return right

    def _run(self, inputs: Tables, params: Mapping[str, str]) -> Tables:
        with blaming(self.file):
            if self.file.name == "oracle.py":
                tables = as_tables(load_function(self.file, "expected")(as_frames(inputs), dict(params)))
            else:
                tables = _from_sql(self.edit_sql(fill(read_text(self.file), params)), tuple(self.outputs), inputs)
        if missing := [name for name in self.outputs if name not in tables]:
            raise TaskError(f"{self.file}: it gives no table {missing[0]}, which is an output")
        return {name: _with_ignored(tables[name], output) for name, output in self.outputs.items()}


def independent_oracle(task: PipelineTask, edit_sql: Callable[[str], str] = str) -> Oracle | None:
    return HostOracle(task.oracle, task.keys.outputs, edit_sql) if task.oracle else None


def oracle_of(task: PipelineTask, warehouse: Warehouse) -> Oracle:
    if task.legacy:
        return LegacySystem(task, warehouse.context)
    return independent_oracle(task) or ReferenceOracle(warehouse)


def _with_ignored(table: pa.Table, output: OutputRules) -> pa.Table:
    """An oracle need not compute a column whose values are not compared."""
    for name, place in zip(output.ignore, align(output.ignore, table.column_names), strict=True):
        if place is None:
            table = table.append_column(name, pa.nulls(table.num_rows))
    return table


def _from_sql(sql: str, outputs: tuple[str, ...], inputs: Mapping[str, pa.Table]) -> dict[str, pa.Table]:
    with database(inputs, also=outputs) as db:
        last = db.sql(sql)
        if len(outputs) == 1 and db.extract_statements(sql)[-1].type == duckdb.StatementType.SELECT:
            return {outputs[0]: last.to_arrow_table()}
        return {name: db.sql(f"FROM {quoted(name)}").to_arrow_table() for name in outputs}
