"""Run a task's oracle: the expected tables, computed on the host and apart from the reference."""

from collections.abc import Callable, Mapping
from pathlib import Path

import duckdb
import pyarrow as pa

from pytest_dataclaw.engines.script import fill
from pytest_dataclaw.errors import TaskError
from pytest_dataclaw.kinds.code import blaming, load_function
from pytest_dataclaw.kinds.pipeline.data import as_tables
from pytest_dataclaw.kinds.pipeline.frames import as_frames, database, quoted
from pytest_dataclaw.kinds.pipeline.task import Output
from pytest_dataclaw.tables.names import align
from pytest_dataclaw.tables.text import read_text


def run_oracle(
    file: Path,
    outputs: Mapping[str, Output],
    inputs: Mapping[str, pa.Table],
    params: Mapping[str, str],
    edit_sql: Callable[[str], str] = str,
) -> dict[str, pa.Table]:
    with blaming(file):
        if file.suffix == ".py":
            tables = as_tables(load_function(file, "expected")(as_frames(inputs), dict(params)))
        else:
            tables = _from_sql(edit_sql(fill(read_text(file), params)), tuple(outputs), inputs)
    if missing := [name for name in outputs if name not in tables]:
        raise TaskError(f"{file}: it gives no table {missing[0]}, which is an output")
    return {name: _with_ignored(tables[name], output) for name, output in outputs.items()}


def _with_ignored(table: pa.Table, output: Output) -> pa.Table:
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
