"""Casts, and the map operations of `project`."""

import re
from collections.abc import Callable
from contextlib import suppress
from datetime import datetime
from typing import Any

import pandas as pd

from .expressions import Column, Frame, Params, labels

_TRUTH = dict.fromkeys(("true", "t", "yes", "y", "1"), True) | dict.fromkeys(("false", "f", "no", "n", "0"), False)
_DATE_FORMATS = ("%d %B, %Y", "%B %d, %Y", "%d %B %Y", "%B %d %Y", "%d/%m/%Y", "%Y-%m-%d")
_FLAGS = {"I": re.I, "IGNORECASE": re.I, "M": re.M, "MULTILINE": re.M, "S": re.S, "DOTALL": re.S}


def lost(before: Column, after: Column) -> Any:
    """The rows that had a value and have none now."""
    return before.notna().to_numpy() & after.isna().to_numpy()


def _checked(before: Column, after: Column, errors: str) -> Column:
    if errors == "raise" and (bad := before[lost(before, after)].head(5).tolist()):
        raise ValueError(f"cannot read values such as {bad}")
    return after


def cast(column: Column, dtype: str, errors: str) -> Column:
    if dtype == "string":
        return column.astype("string")
    if dtype == "datetime64[ns]":
        return _checked(column, pd.to_datetime(column, errors="coerce"), errors)
    if dtype == "bool":
        truths = _text(column).strip().str.lower().str.removesuffix(".0").map(_TRUTH).astype("boolean")
        return _checked(column, truths, errors)
    numbers = _checked(column, pd.to_numeric(column, errors="coerce"), errors)
    if dtype == "int64" and errors == "null":
        return numbers.where(numbers % 1 == 0).astype("Int64")
    return numbers.astype(dtype)


def _text(column: Column) -> Any:
    return column.astype("string").str


def _each(column: Column, change: Callable[[str], Any], null: Any = pd.NA) -> Column:
    values = [null if pd.isna(text) else change(text) for text in column.astype("string")]
    return pd.Series(values, index=column.index, dtype=object)


def _split(column: Column, args: Params, table: Frame) -> Column:
    pattern = re.compile(args["pattern"] if args["regex"] else re.escape(args["pattern"]))
    return _each(column, lambda text: [part for part in pattern.split(text) if part or args["keep_empty"]])


def _tokenize(column: Column, args: Params, table: Frame) -> Column:
    def tokens(text: str) -> list[str]:
        found = re.finditer(args["pattern"], text.lower() if args["to_lower"] else text)
        words = [next(filter(None, match.groups() or [match[0]]), "") for match in found]
        words = ["".join(filter(str.isalnum, word)) for word in words] if args["keep_alnum"] else words
        return [word for word in words if len(word) >= args["min_len"]]

    return _each(column, tokens, [])


def _map_values(column: Column, args: Params, table: Frame) -> Column:
    """JSON's keys are text, so a number is looked up as it is written."""

    def mapped(value: Any) -> Any:
        key = str(int(value) if isinstance(value, float) and value.is_integer() else value)
        found = None if pd.isna(value) else args["mapping"].get(key)
        return args["default"] if found is None else found

    return pd.Series(list(map(mapped, column)), index=column.index)


def _range_start(text: str) -> str:
    found = re.fullmatch(r"(\d\d?)\s*-\s*\d\d?\s+([A-Za-z]+)\s*,\s*(\d{4})", text := text.strip())
    return f"{int(found[1])} {found[2]}, {found[3]}" if found else text


def _year_start(text: str) -> str:
    found = re.fullmatch(r"(\d{4})|(\d{1,4})\s*(?i:AD)", text := text.strip())
    return f"01/01/{(found[1] or found[2]).zfill(4)}" if found else text


def _parse_dates(column: Column, args: Params, table: Frame) -> Column:
    def parsed(text: str) -> Any:
        text = _year_start(_range_start(text))
        for form in args["formats"] or _DATE_FORMATS:
            with suppress(ValueError):
                return datetime.strptime(text, form).strftime(args["out_fmt"])
        guessed = pd.to_datetime(text, errors="coerce")
        return pd.NA if pd.isna(guessed) else guessed.strftime(args["out_fmt"])

    return _checked(column, _each(column, parsed), args["errors"])


def _date_range(column: Column, args: Params, table: Frame) -> Column:
    def between(*ends: Any) -> list[Any]:
        first, last = (pd.to_datetime(end, errors="coerce") for end in ends)
        return [] if pd.isna(first) or pd.isna(last) else list(pd.date_range(first, last, freq=args["freq"]))

    ends = table[labels(table, [args["end_col"]], "end_col")[0]] if args["end_col"] else [args["end"]] * len(column)
    return pd.Series(list(map(between, column, ends)), index=column.index, dtype=object)


def _group_cumcount(column: Column, args: Params, table: Frame) -> Column:
    return (table.groupby(labels(table, args["by"], "by"), observed=True).cumcount() + args["start"]).astype("Int64")


def _format_number(column: Column, args: Params, table: Frame) -> Column:
    def formatted(text: str) -> str:
        try:
            digits = f"{float(text):.{9 if args['moving'] else 6}f}".rstrip("0").rstrip(".")
        except ValueError:
            return text
        return "0" if digits == "-0" else digits

    return _each(column, formatted, "")


def regex_extract(column: Column, args: Params) -> dict[str, Column]:
    flags = args["flags"]
    if isinstance(flags, str):
        flags = sum({_FLAGS[name.strip()] for name in flags.split("|") if name.strip()})
    pattern = re.compile(args["pattern"], flags)
    groups = list(pattern.groupindex) if args["group"] is None else args["group"]
    groups = groups if isinstance(groups, list) else [groups]
    if not groups:
        raise ValueError("name the pattern's groups, or give `group`")
    if unknown := [group for group in groups if group not in (*pattern.groupindex, *range(1, pattern.groups + 1))]:
        raise ValueError(f"the pattern has no group {unknown[0]!r}; groups count from 1")
    targets = args["target"] or list(map(str, groups))
    if len(targets) != len(groups):
        raise ValueError(f"`as` must name {len(groups)} columns, one for each group")
    found = _text(column).extract(args["pattern"], flags=flags)
    columns = {}
    for target, group in zip(targets, groups, strict=True):
        texts = _checked(column, found.iloc[:, pattern.groupindex.get(group, group) - 1], args["errors"])
        columns[target] = cast(texts, args["dtype"] or "string", args["errors"])
    return columns


def _explode(table: Frame, name: Any, args: Params) -> Frame:
    if single := [value for value in table[name].dropna() if not isinstance(value, list | tuple)]:
        raise ValueError(f"explode needs lists, as split gives, and found {single[0]!r}")
    table = table.reset_index(drop=True)
    filled = table[name].map(lambda value: isinstance(value, list | tuple) and len(value) > 0).astype(bool)
    long = table.explode(name)
    if args["pos_col"]:
        long[args["pos_col"]] = long.groupby(level=0).cumcount().astype("Int64").where(filled[long.index].to_numpy())
    return long.reset_index(drop=True)


def _complete_calendar(table: Frame, name: Any, args: Params) -> Frame:
    """The added dates are written in the column's own format, where it has one."""
    dates = pd.to_datetime(table[name], format=args["format"], errors="coerce").dropna()
    dates = dates.dt.normalize() if args["normalize"] else dates
    if dates.empty:
        return table
    absent: Any = pd.date_range(dates.min(), dates.max(), freq=args["freq"]).difference(pd.Index(dates))
    if not pd.api.types.is_datetime64_any_dtype(table[name]):
        absent = absent.strftime(args["format"]) if args["format"] else absent.astype(str)
    return pd.concat([table, pd.DataFrame({name: absent})], ignore_index=True) if len(absent) else table


OF_TABLES = {"explode": _explode, "complete_calendar": _complete_calendar}
OF_COLUMNS: dict[str, Callable[[Column, Params, Frame], Column]] = {
    "trim": lambda column, args, table: _text(column).strip(),
    "lower": lambda column, args, table: _text(column).lower(),
    "upper": lambda column, args, table: _text(column).upper(),
    "regex_replace": lambda column, args, table: _text(column).replace(args["pattern"], args["repl"], regex=True),
    "html_strip": lambda column, args, table: _text(column).replace("<[^>]+>", "", regex=True),
    "squeeze_whitespace": lambda column, args, table: _text(column).strip().str.replace(r"\s+", " ", regex=True),
    "fillna": lambda column, args, table: column.fillna(args["value"]),
    "date_range_to_start": lambda column, args, table: _each(column, _range_start),
    "date_year_only": lambda column, args, table: _each(column, _year_start),
    "split": _split,
    "tokenize": _tokenize,
    "map_values": _map_values,
    "parse_date_multi": _parse_dates,
    "date_range": _date_range,
    "group_cumcount": _group_cumcount,
    "format_number": _format_number,
}
