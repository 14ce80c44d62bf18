"""The two parts of a solution, and the requests that its workload answers."""

import re
from collections.abc import Mapping
from dataclasses import replace

import pyarrow as pa

from pytest_dataclaw.engines import Program, QueryError
from pytest_dataclaw.errors import TaskError
from pytest_dataclaw.kinds.pipeline.runners.base import source_of
from pytest_dataclaw.kinds.pipeline.scenario import Scenario
from pytest_dataclaw.kinds.pipeline.task import PipelineTask

MAX_REQUESTS = 100

_DIVIDER = re.compile(r"^[ \t]*(?:--|#)[ \t]*@workload[ \t\r]*$", re.M | re.I)


def divider(entry: str) -> str:
    return "-- @workload" if entry.endswith(".sql") else "# @workload"


def parts(solution: Program) -> tuple[Program | None, Program]:
    """The setup, if there is one, and the workload. Each line keeps its number."""
    *above, below = _DIVIDER.split(source_of(solution))
    if len(above) > 1:
        raise QueryError(f"{solution.entry} has the line `{divider(solution.entry)}` {len(above)} times: keep one")

    def program(source: str) -> Program:
        return replace(solution, files={**solution.files, solution.entry: source.encode()})

    setup = "".join(above)
    return program(setup) if setup.strip() else None, program("\n" * setup.count("\n") + below)


def requests_of(task: PipelineTask, scenario: Scenario) -> list[Mapping[str, str]]:
    """The parameters that differ from run to run. A task without requests has one run."""
    assert task.keys.cost
    if (name := task.keys.cost.requests) is None:
        return [{}]
    rows = scenario.withheld[name]
    if unknown := [column for column in rows.column_names if column not in task.keys.params]:
        raise TaskError(
            f"{task.manifest}: the requests have the column {unknown[0]}: add it to params, with an example"
        )
    if not 0 < rows.num_rows <= MAX_REQUESTS:
        raise TaskError(f"{task.manifest}: {name} has {rows.num_rows} requests: give from 1 to {MAX_REQUESTS}")
    for field, column in zip(rows.schema, rows.columns, strict=True):
        if column.null_count or pa.types.is_nested(field.type):
            raise TaskError(f"{task.manifest}: {name}.{field.name} is a parameter, so each request needs a plain value")
    return [{column: str(value) for column, value in row.items()} for row in rows.to_pylist()]
