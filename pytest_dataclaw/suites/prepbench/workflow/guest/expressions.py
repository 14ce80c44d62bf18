"""Evaluate a workflow's Python, and find the columns that it names.

The short lists of builtins and imports are part of the format. They protect nothing: the sandbox does.
"""

import builtins
import re
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from typing import Any, TypeAlias

import numpy as np
import pandas as pd

from .errors import WorkflowError

# The stubs describe the host's pandas, and this code runs on the sandbox's.
Frame: TypeAlias = Any
Column: TypeAlias = Any
Params: TypeAlias = Mapping[str, Any]

_IMPORTS = {
    *("calendar", "collections", "datetime", "decimal", "functools", "itertools", "json", "locale", "math"),
    *("numpy", "pandas", "re", "statistics", "string", "time", "typing", "_strptime"),
}
_BUILTINS = (
    *("abs", "all", "any", "bool", "dict", "enumerate", "filter", "float", "int", "isinstance", "issubclass", "iter"),
    *("len", "list", "map", "max", "min", "next", "range", "round", "set", "sorted", "str", "sum", "tuple", "zip"),
    *("AssertionError", "BaseException", "Exception", "NameError", "RuntimeError", "TypeError", "ValueError"),
)
_STRING_OR_BACKTICKS = re.compile(r"""('{3}|"{3}|'|")(?:\\.|(?!\1)[^\\])*\1|`([^`]*)`""", re.DOTALL)


def _import(name: str, *rest: Any, **more: Any) -> Any:
    if name.partition(".")[0] not in _IMPORTS:
        raise ImportError(f"{name} may not be imported: choose from {', '.join(sorted(_IMPORTS))}")
    return __import__(name, *rest, **more)


def _scope() -> dict[str, Any]:
    allowed = {name: getattr(builtins, name) for name in _BUILTINS}
    return {"pd": pd, "np": np, "re": re, "__builtins__": {**allowed, "__import__": _import}}


@contextmanager
def explained(code: str, field: str | None, table: Frame) -> Iterator[None]:
    """Turn what Python or pandas raises into an error that names the field."""
    try:
        yield
    except WorkflowError:
        raise
    except Exception as error:
        cure = "See workflow_prompt.md for this kind of node."
        if table is not None:
            cure = f"The columns are {list(table.columns)}. Write one that is no plain name as df['A b'] or `A b`."
        raise WorkflowError(code, f"{type(error).__name__}: {error}", cure, field) from None


def evaluate(expression: str, table: Frame) -> Any:
    columns = {name: table[name] for name in table.columns if isinstance(name, str) and name not in _BUILTINS}
    names = {**columns, **_scope(), "df": table, "__row_pos": pd.Series(range(len(table)), index=table.index)}
    source = _STRING_OR_BACKTICKS.sub(lambda found: found[0] if found[1] else f"df[{found[2]!r}]", expression)
    return eval(source, names)


def column_of(expression: str, table: Frame) -> Column:
    """One value a row, by position. A single value is repeated."""
    value = evaluate(expression, table)
    if isinstance(value, pd.Series | pd.Index):
        value = value.array
    holder = pd.DataFrame(index=table.index)
    if pd.api.types.is_list_like(value) and len(value) != len(table):
        raise ValueError(f"the expression gives {len(value)} values for {len(table)} rows")
    holder["value"] = value
    return holder["value"].set_axis(table.index)


def mask_of(expression: str, table: Frame, null: bool = False) -> Any:
    value = evaluate(expression, table)
    if (
        isinstance(value, pd.Series)
        and table.index.is_unique
        and value.index.sort_values().equals(table.index.sort_values())
    ):
        value = value.reindex(table.index)
    flags = pd.Series(list(value) if pd.api.types.is_list_like(value) else [value] * len(table), dtype=object)
    if len(flags) != len(table):
        raise ValueError(f"the condition gives {len(flags)} values for {len(table)} rows")
    return flags.where(flags.notna(), null).to_numpy(dtype=bool)


def labels(table: Frame, names: Iterable[str], field: str, code: str = "missing_columns") -> list[Any]:
    """The columns with these names. A file read without a header has numbers for labels; `*` is every column."""
    known = {str(label): label for label in table.columns}
    wanted = [each for name in names for each in (known if name == "*" and name not in known else [name])]
    if missing := [name for name in wanted if name not in known]:
        raise WorkflowError(code, f"no column {missing[0]!r}", f"The columns are {list(known)}.", field)
    return [known[name] for name in wanted]


def script(params: Params, table: Frame) -> Frame:
    with explained("script_error", "inline_code", table):
        names = _scope()
        exec(compile(params["inline_code"], "inline_code", "exec"), names)
        if not callable(names.get("transform")):
            raise TypeError("the code must define transform(df, pd, np)")
        result = names["transform"](table, pd, np)
        if not isinstance(result, pd.DataFrame):
            raise TypeError(f"transform must return a DataFrame, not {type(result).__name__}")
    return result
