"""A contract is what a task promises of its inputs. Each promise has a query for the rows that break it."""

from collections.abc import Mapping

import duckdb

from pytest_dataclaw.engines.sql.script import fill
from pytest_dataclaw.errors import TaskError
from pytest_dataclaw.kinds.pipeline.frames import database
from pytest_dataclaw.kinds.pipeline.task import PipelineTask
from pytest_dataclaw.kinds.pipeline.warehouse import Tables


def broken_promise(task: PipelineTask, tables: Tables, params: Mapping[str, str]) -> str | None:
    """The first promise that these tables break, with a row that shows it."""
    if not task.keys.contract:
        return None
    with database(tables) as db:
        for promise, query in task.keys.contract.items():
            try:
                rows = db.sql(f"FROM (\n{fill(query, params).strip().rstrip(';')}\n) LIMIT 1").to_arrow_table()
            except duckdb.Error as error:
                raise TaskError(f'{task.manifest}: the query of the promise "{promise}" failed: {error}') from None
            if rows.num_rows:
                shown = ", ".join(f"{name}={value}" for name, value in rows.to_pylist()[0].items())
                return f'the promise "{promise}" is broken by {shown}'
    return None
