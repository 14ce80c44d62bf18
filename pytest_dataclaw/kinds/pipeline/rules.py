"""Run the `rule_*` functions of a task's `gt/grade.py`."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

import pyarrow as pa

from pytest_dataclaw.errors import TaskError
from pytest_dataclaw.kinds.code import blaming, load_module
from pytest_dataclaw.kinds.pipeline.frames import as_frame, as_frames, database
from pytest_dataclaw.kinds.pipeline.world import Left, Tables, World
from pytest_dataclaw.tables.names import align
from pytest_dataclaw.tables.text import TableError
from pytest_dataclaw.tables.types import conform

if TYPE_CHECKING:
    import pandas as pd


@dataclass
class RuleInput:
    """The `result` that a rule receives."""

    _world: World
    _outputs: Tables
    layout: Mapping[str, str]

    @cached_property
    def inputs(self) -> dict[str, pd.DataFrame]:
        """Every table as it was loaded, so an output's history too."""
        return as_frames(self._world.before)

    @cached_property
    def outputs(self) -> dict[str, pd.DataFrame]:
        return as_frames(self._outputs)

    @cached_property
    def expected(self) -> dict[str, pd.DataFrame]:
        return as_frames(self._world.expected)

    @property
    def params(self) -> dict[str, str]:
        return dict(self._world.data.params)

    def sql(self, query: str) -> pd.DataFrame:
        """DuckDB SQL over the inputs, and the outputs as they were left."""
        with database({**self._world.before, **self._outputs}) as db:
            return as_frame(db.sql(query).to_arrow_table())


def run_rules(file: Path, world: World, left: Left, all_equal: bool) -> dict[str, str | None]:
    """Each rule's complaint, or None where it holds."""
    rules = {
        name: rule for name, rule in vars(load_module(file)).items() if name.startswith("rule_") and callable(rule)
    }
    if not rules:
        raise TaskError(f"{file}: it defines no function named rule_*")
    layout = {name: left.layout.get(name, "") for name in world.expected}
    outputs = {name: _like(left.tables.get(name), expected) for name, expected in world.expected.items()}
    complaints = {}
    for name, rule in rules.items():
        try:
            complaints[name] = _complaint(rule, RuleInput(world, outputs, layout))
        except Exception as error:
            # Either the rule is broken, or this output is too odd for it. The expected tables tell which.
            with blaming(file):
                on_expected = _complaint(rule, RuleInput(world, world.expected, layout))
            complaints[name] = on_expected if all_equal else f"it cannot be applied: {type(error).__name__}: {error}"
    return complaints


def _complaint(rule: Callable[[RuleInput], object], result: RuleInput) -> str | None:
    try:
        returned = rule(result)
    except BaseException as error:
        if not isinstance(error, AssertionError) and type(error).__name__ != "Failed":  # As `pytest.fail` raises.
            raise
        return str(error) or "it does not hold"
    return None if returned is None or returned else "it returned false"


def _like(actual: pa.Table | None, expected: pa.Table) -> pa.Table:
    """The output under the expected names, with text read as the expected type: a rule need not allow for either."""
    if actual is None:
        return expected.slice(0, 0)
    for field, place in zip(expected.schema, align(expected.column_names, actual.column_names), strict=True):
        if place is not None:
            column = actual.column(place)
            if pa.types.is_string(column.type) and not pa.types.is_null(field.type):
                with suppress(TableError):
                    column = conform(pa.table({field.name: column}), pa.schema([field])).column(0)
            actual = actual.set_column(place, field.name, column)
    return actual
