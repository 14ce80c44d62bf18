"""Bring a night's changes to the input tables."""

from collections.abc import Mapping

import duckdb
import pyarrow as pa
import pyarrow.compute as pc

from pytest_dataclaw.engines import Engine, QueryError
from pytest_dataclaw.engines.sql.script import fill
from pytest_dataclaw.kinds.pipeline.frames import database, quoted
from pytest_dataclaw.kinds.pipeline.steps.night import Night
from pytest_dataclaw.tables.errors import TableError
from pytest_dataclaw.tables.types import conform

_Tables = Mapping[str, pa.Table]


def deliver(engine: Engine, night: Night, held: _Tables) -> dict[str, pa.Table]:
    """Change the engine's tables, which have the rows of `held`. Returns those that changed, as it now holds them.

    Not every engine can delete single rows, so a table in which rows expire is emptied and gets the others back.
    """
    if unknown := [table for table in night.tables if table not in held]:
        raise QueryError(f"there is no table {unknown[0]}: load it on the first night, or declare it in schema.sql")
    going = expiring(night, held)
    for table, mask in going.items():
        if mask.true_count:
            engine.clear(table)
            if (kept := held[table].filter(pc.invert(mask))).num_rows:
                engine.append(table, kept)
    for table, rows in night.arrive.items():
        if rows.num_rows:
            engine.append(table, rows)
    return {table: _read(engine, table) for table in night.tables}


def expiring(night: Night, held: _Tables) -> dict[str, pa.BooleanArray]:
    """By table, whether each row goes. A condition may use the parameters, and `arriving`: the table's new rows."""
    masks = {}
    for table, condition in night.expire.items():
        try:
            if held[table].num_rows:
                masks[table] = _matching(table, held[table], fill(condition, night.params), night.arrive.get(table))
        except (duckdb.Error, TableError) as error:
            raise QueryError(f"the condition for the rows of {table} that expire failed: {error}") from None
    return masks


def _matching(table: str, rows: pa.Table, condition: str, arriving: pa.Table | None) -> pa.BooleanArray:
    tables = {table: rows.append_column("dce_place", pa.array(range(rows.num_rows), pa.int64()))}
    if "arriving" in condition.lower():
        typed = pa.schema([c.with_type(pa.string()) if pa.types.is_null(c.type) else c for c in rows.schema])
        tables = {"arriving": typed.empty_table() if arriving is None else conform(arriving, typed)} | tables
    with database(tables) as db:
        query = f"SELECT coalesce((\n{condition}\n)::BOOLEAN, false) FROM {quoted(table)} ORDER BY dce_place"
        return db.sql(query).to_arrow_table().column(0).combine_chunks()


def _read(engine: Engine, table: str) -> pa.Table:
    if (rows := engine.read(table)) is None:
        raise QueryError(f"there is no table {table}")
    return rows
