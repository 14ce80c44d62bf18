"""What the inputs hold on each night, worked out by delivering the nights with no job in between."""

from dataclasses import replace

import pyarrow as pa

from pytest_dataclaw.engines import QueryError
from pytest_dataclaw.errors import HarnessError, TaskError
from pytest_dataclaw.kinds.pipeline.contract import broken_promise
from pytest_dataclaw.kinds.pipeline.scenario import Scenario
from pytest_dataclaw.kinds.pipeline.seeds import seed_tables
from pytest_dataclaw.kinds.pipeline.steps.delivery import expiring
from pytest_dataclaw.kinds.pipeline.steps.night import EVER, Night
from pytest_dataclaw.kinds.pipeline.warehouse import Warehouse


def with_inputs(scenario: Scenario, warehouse: Warehouse) -> Scenario:
    """The scenario with each night's `holds`. The contract is checked on every night, skipped ones too."""
    task, nights = warehouse.task, scenario.nights
    warehouse.hand_over(scenario.data, trusted=True, watch=False)
    expired: dict[str, list[pa.Table]] = {table: [] for night in nights for table in night.tables}
    seeds = seed_tables(task, scenario)
    filled: dict[int, Night] = {}
    for night in nights:
        where, before = f"in the data set {scenario.name}, on {night}", warehouse.loaded()
        try:
            warehouse.deliver(night)
        except QueryError as error:
            cls = TaskError if warehouse.engine.healthy() else HarnessError
            raise cls(f"{task.folder / 'init'}: {where}: {error}") from None
        for table, mask in expiring(night, before).items():
            expired[table].append(before[table].filter(mask))
        now = warehouse.loaded()
        holds = {table: now[table] for table in expired if table in now}
        holds |= {table + EVER: _together([*expired[table], rows]) for table, rows in holds.items()}
        # A table that a later night lacks is reported there, and not as a fault of the contract.
        if expired.keys() <= now.keys() and (broken := broken_promise(task, {**seeds, **now, **holds}, night.params)):
            raise TaskError(f"{task.manifest}: {where}, {broken}")
        filled[night.number] = replace(night, holds=holds)
    steps = [replace(step, night=step.night and filled[step.night.number]) for step in scenario.steps]
    return replace(scenario, steps=tuple(steps))


def _together(parts: list[pa.Table]) -> pa.Table:
    """An engine may choose a column's type by its values, so the parts can differ in it."""
    return pa.concat_tables([part for part in parts if part.num_rows] or parts[-1:], promote_options="permissive")
