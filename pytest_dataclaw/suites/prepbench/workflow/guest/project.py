"""The node `project`. Its steps run in a fixed order, whatever the order of its parameters."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

import numpy as np
import pandas as pd

from . import maps
from .errors import WorkflowError
from .expressions import Column, Frame, Params, column_of, evaluate, explained, labels, mask_of

_MISSING = "project_missing_columns"


def project(params: Params, given: Frame) -> Frame:
    table = given.copy()
    if (row := params["promote_row_to_header"]) is not None:
        if row >= len(table):
            raise WorkflowError(
                "invalid_param", f"there are {len(table)} rows", "Rows count from 0.", "promote_row_to_header"
            )
        names = ["" if pd.isna(name) else str(name) for name in table.iloc[row]]
        table = table.reset_index(drop=True).drop(row).reset_index(drop=True).set_axis(names, axis=1)
    if params["select"] is not None:
        chosen = labels(table, params["select"], "select", _MISSING)
        if len(set(chosen)) < len(chosen):
            raise WorkflowError("invalid_param", "a column is selected twice", "* includes every column.", "select")
        table = table[chosen]
    steps = _Steps(params, table.rename(columns=lambda label: params["rename"].get(str(label), label)))
    for step in ("compute", "cast", "map"):
        for number, item in enumerate(params[step]):
            getattr(steps, step)(item, f"{step}.{number}")
    if params["expand"]:
        steps.expand(params["expand"], given)
    return steps.table


class _Steps:
    """The steps that `on_error` governs."""

    def __init__(self, params: Params, table: Frame) -> None:
        self.table = table
        self._on_error = params["on_error"]
        self._tags = params["error_cols"][0] if self._on_error == "tag" else None

    def compute(self, item: Params, field: str) -> None:
        with self._attempt(field, [item["target"]]):
            self.table[item["target"]] = column_of(item["expr"], self.table)

    def cast(self, item: Params, field: str) -> None:
        (name,) = labels(self.table, [item["col"]], field, _MISSING)
        with self._attempt(field, [name]):
            before = self.table[name]
            self.table[name] = maps.cast(before, item["dtype"], item["errors"])
            self._tag(maps.lost(before, self.table[name]), f"cast:{name}->{item['dtype']}")

    def map(self, item: Params, field: str) -> None:
        (name,) = labels(self.table, [item["col"]], field, _MISSING)
        op, args, before = item["op"], item["args"], self.table[name]
        if op in maps.OF_TABLES:
            with self._attempt(field, [name]):
                self.table = maps.OF_TABLES[op](self.table, name, args)
        elif op == "regex_extract":
            with self._attempt(field, args["target"] or [name]):
                found = maps.regex_extract(before, args)
                for target, values in found.items():
                    self.table[target] = values
                self._tag(np.any([maps.lost(before, values) for values in found.values()], 0), f"map:{name}:{op}")
        else:
            with explained("project_error", f"{field}.when", self.table):
                rows = mask_of(args["when"] or "True", self.table)
            target = args["target"] or name
            with self._attempt(field, [target]):
                after = self._mapped(op, args, name, rows)
                self.table[target] = after if rows.all() else _mixed(rows, after, self.table.get(target, before))
                self._tag(maps.lost(before, after) & rows, f"map:{name}:{op}")

    def _mapped(self, op: str, args: Params, name: Any, rows: Any) -> Column:
        """Values outside `when` are blanked first, so that they cannot fail."""
        column = self.table[name]
        return maps.OF_COLUMNS[op](column if rows.all() else column.astype(object).where(rows), args, self.table)

    def expand(self, item: Params, given: Frame) -> None:
        with self._attempt("expand", []):
            ends = [item["from_col"], *filter(None, [item["to_col"]])]
            keys, bounds = (labels(self.table, names, "expand", _MISSING) for names in (item["keys"], ends))
            fixed = item["to_value"]
            if item["to_value_expr"]:
                fixed = evaluate(item["to_value_expr"], given)
                fixed = next(iter(fixed), None) if isinstance(fixed, pd.Series) else fixed
            spans = self.table[list(dict.fromkeys(keys + bounds))].drop_duplicates()
            lasts = spans[bounds[1]] if item["to_col"] else [fixed] * len(spans)
            ranges = [
                range(0) if pd.isna(first) or pd.isna(last) else range(int(first), int(last) + 1)
                for first, last in zip(spans[bounds[0]], lasts, strict=True)
            ]
            table = spans[keys].iloc[np.repeat(np.arange(len(spans)), list(map(len, ranges)))].reset_index(drop=True)
            table[item["expand_col"]] = [value for each in ranges for value in each]
            if item["keep_from_col"] and item["from_col"] != item["expand_col"]:
                table[item["from_col"]] = [each.start for each in ranges for _ in each]
            self.table = table

    @contextmanager
    def _attempt(self, field: str, targets: Sequence[Any]) -> Iterator[None]:
        try:
            with explained("project_error", field, self.table):
                yield
        except WorkflowError as error:
            if self._on_error == "error":
                raise
            for target in targets if self._on_error != "keep" else ():
                self.table[target] = pd.NA
            self._tag(np.ones(len(self.table), bool), f"{field}: {error}")

    def _tag(self, rows: Any, message: str) -> None:
        if self._tags and rows.any():
            tags = self.table[self._tags].fillna("") if self._tags in self.table else [""] * len(self.table)
            self.table[self._tags] = [
                (f"{tag};{message}" if tag else message) if hit else tag for tag, hit in zip(tags, rows, strict=True)
            ]


def _mixed(rows: Any, chosen: Column, others: Column) -> Column:
    if chosen.dtype == others.dtype:
        return chosen.where(rows, others)
    return chosen.astype(object).where(rows, others.astype(object)).infer_objects()
