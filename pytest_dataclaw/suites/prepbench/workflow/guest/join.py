"""The node `join`."""

from typing import Any

import numpy as np
import pandas as pd

from .errors import WorkflowError
from .expressions import Frame, Params, labels

_APART, _REPEATED = "\0apart", "\0repeated"
"""Working columns, with names that no CSV file has."""


def join(params: Params, left: Frame, right: Frame) -> Frame:
    left_keys = labels(left, params["on"] or params["left_on"], "on" if params["on"] else "left_on")
    right_keys = labels(right, params["on"] or params["right_on"], "on" if params["on"] else "right_on")
    sides = ((left, left_keys), (right, right_keys))
    repeated = _repeated(params["cardinality"], sides)
    if params["how"] in ("semi", "anti"):
        probe, known = (_apart(table[keys], keys, side, params) for side, (table, keys) in enumerate(sides))
        known = known.set_axis(probe.columns, axis=1).drop_duplicates()
        found = probe.merge(known, how="left", indicator=_REPEATED)[_REPEATED].eq("both").to_numpy()
        return left[found if params["how"] == "semi" else ~found]

    left_columns, right_columns = (
        labels(table, ["*"] if params[field] is None else params[field], field)
        for table, field in ((left, "select_left"), (right, "select_right"))
    )
    if params["fuzzy_match"]:
        joined = _fuzzy(left, right, left_keys[0], right_keys[0], params["how"])
        return joined[list(dict.fromkeys(left_columns + right_columns))]

    shared = {a for a, b in zip(left_keys, right_keys, strict=True) if a == b}
    clashing = set(left.columns) & set(right.columns) - shared
    chosen = [
        f"{label}{suffix}" if label in clashing else label
        for columns, suffix in zip((left_columns, right_columns), params["suffixes"], strict=True)
        for label in columns
    ]
    left, right = (
        _apart(table, keys, side, params).assign(**{f"{_REPEATED}{side}": repeated[side]})
        for side, (table, keys) in enumerate(sides)
    )
    how = "outer" if params["how"] == "full" else params["how"]
    joined = left.merge(
        right, how, left_on=[*left_keys, _APART], right_on=[*right_keys, _APART], suffixes=params["suffixes"]
    )
    result = joined[list(dict.fromkeys(chosen))].copy()
    if (rule := params["cardinality"]) and rule["on_fail"] == "tag":
        broken = joined[f"{_REPEATED}0"].eq(True) | joined[f"{_REPEATED}1"].eq(True)
        result[rule["error_col"]] = broken.map({True: f"join_validate_failed:{rule['mode']}"})
    return result


def _apart(table: Frame, keys: list[Any], side: int, params: Params) -> Frame:
    """pandas matches null with null. One more key, which differs by side where a key is null, keeps them apart."""
    has_null = table[keys].isna().any(axis=1).to_numpy() & (not params["null_equal"])
    return table.assign(**{_APART: has_null * (side + 1)})


def _repeated(rule: Params | None, sides: tuple[tuple[Frame, list[Any]], ...]) -> list[Any]:
    """For each side, the rows whose key repeats where the rule allows only one."""
    if rule is None:
        return [False, False]
    found = []
    for name, allowed, (table, keys) in zip(("left", "right"), rule["mode"].split(":"), sides, strict=True):
        rows = (table.duplicated(keys, keep=False) & table[keys].notna().all(axis=1) & (allowed == "1")).to_numpy()
        if rows.any() and rule["on_fail"] == "error":
            message = f"not {rule['mode']}: the {name} side repeats {table.loc[rows, keys].iloc[0].tolist()}"
            raise WorkflowError("join_validate_failed", message, "Dedup that side first.", "validate")
        found.append(rows)
    return found


def _fuzzy(left: Frame, right: Frame, left_key: Any, right_key: Any, how: str) -> Frame:
    """Each left row takes the shortest right key that contains its own. Right values replace left ones of that name."""
    needles, texts = (
        table[key].astype("string").str.strip().str.lower().fillna("")
        for table, key in ((left, left_key), (right, right_key))
    )
    shortest = sorted(enumerate(texts), key=lambda pair: len(pair[1]))
    best = {needle: next((at for at, text in shortest if needle and needle in text), -1) for needle in set(needles)}
    positions = np.array([best[needle] for needle in needles], dtype=int)
    matched = pd.Series(positions >= 0)
    joined, partners = (
        left.reset_index(drop=True),
        right.reset_index(drop=True).reindex(positions).reset_index(drop=True),
    )
    for label in right.columns:
        joined[label] = partners[label].where(matched, joined[label]) if label in left else partners[label]
    return joined[matched] if how == "inner" else joined
