"""The nodes that choose, order, stack and summarise rows."""

from collections.abc import Sequence

import pandas as pd

from .errors import WorkflowError
from .expressions import Frame, Params, column_of, explained, labels, mask_of

FUNCTIONS = {"avg": "mean", "count_distinct": "nunique"}
"""The aggregations for which pandas has another name."""


def keep(params: Params, table: Frame) -> Frame:
    with explained("filter_error", "predicate", table):
        return table[mask_of(params["predicate"], table, null=not params["null_as_false"])]


def union(params: Params, *tables: Frame) -> Frame:
    stacked: Frame = pd.concat(tables, ignore_index=True)
    if params["fill_missing"] == "error" and any(table.shape[1] != stacked.shape[1] for table in tables):
        found = f"the inputs have the columns {[list(table.columns) for table in tables]}"
        raise WorkflowError("union_columns", found, "Rename them alike, or fill with null.", "fill_missing")
    return stacked.drop_duplicates(ignore_index=True) if params["distinct"] else stacked


def aggregate(params: Params, table: Frame) -> Frame:
    keys = labels(table, params["group_keys"], "group_keys")
    if keys and not params["null_group"]:
        table = table.dropna(subset=keys)
    if keys:
        group = table.groupby(keys, sort=False, dropna=False, observed=True).ngroup().to_numpy()
        firsts = ~pd.Series(group).duplicated().to_numpy()
        result = table.loc[firsts, keys].set_axis(group[firsts])
    else:
        group, result = 0, pd.DataFrame(index=[0])
    for number, measure in enumerate(params["aggs"]):
        with explained("aggregate_expr_eval", f"aggs.{number}", table):
            pairs = pd.DataFrame({"value": column_of(measure["expr"] or "1", table).array}).assign(group=group)
            if measure["distinct"] and measure["expr"]:
                pairs = pairs.drop_duplicates()
            pairs = pairs.dropna(subset="value") if measure["func"] in ("min", "max") else pairs
            values = pairs.groupby("group")["value"] if keys else pairs["value"]
            result[measure["target"]] = values.agg(FUNCTIONS.get(measure["func"], measure["func"]))
    result = result.reset_index(drop=True)
    with explained("aggregate_having_eval", "having", result):
        return result[mask_of(params["having"], result)] if params["having"] else result


def dedup(params: Params, table: Frame) -> Frame:
    if params["keys"] is None:
        return table.drop_duplicates()
    keys = labels(table, params["keys"], "keys")
    if params["output"] == "keys_only":
        return table[keys].drop_duplicates()
    if params["keep"] == "none":
        return table.drop_duplicates(keys, keep=False)
    return _ordered(table, params["order_by"]).drop_duplicates(keys, keep=params["keep"])


def sort(params: Params, table: Frame) -> Frame:
    table = _ordered(table, params["order_by"])
    if (most := params["limit_per_group"]) is not None and params["partition_by"]:
        groups = labels(table, params["partition_by"], "partition_by")
        table = table.groupby(groups, sort=False, dropna=False, observed=True).head(most)
    return table.iloc[: params["limit"]]


def _ordered(table: Frame, order_by: Sequence[Params]) -> Frame:
    """Stable sorts from the last key to the first, since each key has its own place for nulls."""
    positions: Frame = pd.RangeIndex(len(table))
    for number, key in reversed(list(enumerate(order_by))):
        with explained("order_by_error", f"order_by.{number}", table):
            values = column_of(key["expr"], table).reset_index(drop=True).iloc[positions]
            positions = values.sort_values(ascending=key["asc"], na_position=key["nulls"], kind="stable").index
    return table.iloc[positions]
