"""The node `pivot`, in its four modes."""

import pandas as pd

from .errors import WorkflowError
from .expressions import Frame, Params, labels
from .rows import FUNCTIONS


def pivot(params: Params, table: Frame) -> Frame:
    modes = {
        "pivot_longer": _longer,
        "pivot_wider": _wider,
        "pivot_longer_from_rows": _from_rows,
        "pivot_longer_paired": _paired,
    }
    return modes[params["mode"]](params, table)


def _longer(params: Params, table: Frame) -> Frame:
    ids, values = (labels(table, params[field], field) for field in ("id_cols", "value_vars"))
    return table.melt(ids, values, params["names_to"], params["values_to"])


def _wider(params: Params, table: Frame) -> Frame:
    axes = {field: labels(table, params[field], field) for field in ("index", "columns", "values")}
    wide = table.pivot_table(
        **axes, aggfunc=FUNCTIONS.get(params["agg"], params["agg"]), fill_value=params["fill_value"]
    )
    wide.columns = ["_".join(str(part) for part in parts if part != "") for parts in wide.columns]
    return wide.reset_index()


def _from_rows(params: Params, table: Frame) -> Frame:
    """A row that holds keys starts a block, and the fields of each key stand under it and to its right."""
    fields, markers = params["column_pattern"], set(params["row_key_pattern"])
    records = []
    keys: dict[int, str] = {}
    first = 0
    for number, row in enumerate(table.itertuples(index=False)):
        cells = ["" if pd.isna(cell) else str(cell).strip() for cell in row]
        if found := {at: cell for at, cell in enumerate(cells) if cell in markers}:
            keys, first = found, number + params["data_offset"]
        if number >= first and any(cells) and not any(text in " ".join(cells) for text in params["drop_contains"]):
            padded = [*cells, *[""] * len(fields)]
            records += [[key, *padded[at : at + len(fields)]] for at, key in keys.items()]
    long: Frame = pd.DataFrame(records, columns=[params["names_to"], *fields])
    for name in labels(long, params["numeric_fields"], "numeric_fields"):
        long = long[long[name].map(str.isdecimal).astype(bool)].astype({name: "int64"})
    return long


def _paired(params: Params, table: Frame) -> Frame:
    """One row names each group of `pair_size` columns, and the rows below it hold the values."""
    if params["key_row"] >= len(table):
        raise WorkflowError("invalid_param", f"there are {len(table)} rows", "Rows count from 0.", "key_row")
    ids, values = labels(table, params["id_cols"] or [], "id_cols"), params["value_cols"]
    heading, body = table.iloc[params["key_row"]], table.iloc[params["key_row"] + 1 :]
    parts = []
    for at in range(params["skip_cols"] + params["key_col_offset"], table.shape[1], params["pair_size"]):
        key = "" if pd.isna(heading.iloc[at]) else str(heading.iloc[at])
        if params["skip_empty_keys"] and not (key := key.strip()):
            continue
        block = body.iloc[:, at : at + len(values)]
        named = {name: block.iloc[:, place] for place, name in enumerate(values[: block.shape[1]])}
        parts.append(body[ids].assign(**{params["key_col"]: key, **named}))
    long = pd.concat(parts, ignore_index=True) if parts else pd.DataFrame()
    return long.reindex(columns=[*ids, params["key_col"], *values])
