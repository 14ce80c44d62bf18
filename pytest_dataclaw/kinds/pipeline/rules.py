"""Run the `rule_*` functions of a task's `gt/grade.py`."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from contextlib import suppress
from copy import deepcopy
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pyarrow as pa

from pytest_dataclaw.errors import TaskError
from pytest_dataclaw.interrupts import stop_if_interrupted
from pytest_dataclaw.kinds.code import blaming, load_module
from pytest_dataclaw.kinds.pipeline.frames import as_frame, as_frames, database
from pytest_dataclaw.kinds.pipeline.truth import Expected
from pytest_dataclaw.kinds.pipeline.warehouse import Snapshot, Tables
from pytest_dataclaw.tables.errors import TableError
from pytest_dataclaw.tables.names import align
from pytest_dataclaw.tables.types import conform

if TYPE_CHECKING:
    import pandas as pd

    from pytest_dataclaw.kinds.pipeline.dbt.lineage import Lineage


@dataclass
class RuleInput:
    """The `result` that a rule receives."""

    _right: Expected
    _outputs: Tables
    layout: Mapping[str, str]
    _manifest: Mapping[str, Any] | None = field(default=None, kw_only=True)

    @cached_property
    def manifest(self) -> dict[str, Any]:
        """The `nodes`, `sources` and `macros` of a dbt project. They are empty if it failed to build."""
        return deepcopy(dict(self._manifest or {"nodes": {}, "sources": {}, "macros": {}}))

    @cached_property
    def lineage(self) -> Lineage:
        from pytest_dataclaw.kinds.pipeline.dbt.lineage import Lineage

        return Lineage(self.manifest)

    @cached_property
    def inputs(self) -> dict[str, pd.DataFrame]:
        """Every table as it was loaded, so an output's history too."""
        return as_frames(self._right.before)

    @cached_property
    def outputs(self) -> dict[str, pd.DataFrame]:
        return as_frames(self._outputs)

    @cached_property
    def expected(self) -> dict[str, pd.DataFrame]:
        return as_frames(self._right.outputs)

    @property
    def params(self) -> dict[str, str]:
        return dict(self._right.params)

    def sql(self, query: str) -> pd.DataFrame:
        """DuckDB SQL over the inputs, and the outputs as they were left."""
        with database(self._queryable()) as db:
            return as_frame(db.sql(query).to_arrow_table())

    def _queryable(self) -> Tables:
        return {**self._right.before, **self._outputs}


def run_rules(file: Path, right: Expected, left: Snapshot, all_equal: bool) -> dict[str, str | None]:
    """Each rule's complaint, or None where it holds."""
    rules = {
        name: rule for name, rule in vars(load_module(file)).items() if name.startswith("rule_") and callable(rule)
    }
    if not rules:
        raise TaskError(f"{file}: it defines no function named rule_*")
    layout = {name: left.layout.get(name, "") for name in right.outputs}
    outputs = {name: like_expected(left.tables.get(name), expected) for name, expected in right.outputs.items()}
    complaints = {}
    for name, rule in rules.items():
        result = RuleInput(right, outputs, layout, _manifest=left.manifest)
        try:
            complaints[name] = _complaint(rule, result)
        except Exception as error:
            if "manifest" in vars(result):  # The rule has read the project, which may lack whatever it looked for.
                complaints[name] = f"it cannot be applied: {type(error).__name__}: {error}"
                continue
            # Either the rule is broken, or this output is too odd for it. The expected tables tell which.
            with blaming(file):
                on_expected = _complaint(rule, RuleInput(right, right.outputs, layout))
            complaints[name] = on_expected if all_equal else f"it cannot be applied: {type(error).__name__}: {error}"
    return complaints


def _complaint(rule: Callable[[RuleInput], object], result: RuleInput) -> str | None:
    stop_if_interrupted()
    try:
        returned = rule(result)
    except BaseException as error:
        if not isinstance(error, AssertionError) and type(error).__name__ != "Failed":  # As `pytest.fail` raises.
            raise
        return str(error) or "it does not hold"
    return None if returned is None or returned else "it returned false"


def like_expected(actual: pa.Table | None, expected: pa.Table) -> pa.Table:
    """The output under the expected names, with text read as the expected type: a rule need not allow for either."""
    if actual is None:
        return expected.slice(0, 0)
    for wanted, place in zip(expected.schema, align(expected.column_names, actual.column_names), strict=True):
        if place is not None:
            column = actual.column(place)
            if pa.types.is_string(column.type) and not pa.types.is_null(wanted.type):
                with suppress(TableError):
                    column = conform(pa.table({wanted.name: column}), pa.schema([wanted])).column(0)
            actual = actual.set_column(place, wanted.name, column)
    return actual
