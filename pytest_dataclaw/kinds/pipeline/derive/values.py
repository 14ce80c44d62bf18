"""Other ids, dates and names. Each change maps values one to one, so nulls, repeats and joins stay as they were."""

import random
import re
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from datetime import date, timedelta
from decimal import Decimal
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc

from pytest_dataclaw.kinds.pipeline.derive.keys import FEW, Column, Keys, columns_of, distinct, is_time
from pytest_dataclaw.kinds.pipeline.derive.logic import Logic
from pytest_dataclaw.kinds.pipeline.warehouse import Tables
from pytest_dataclaw.tables.frames import is_text

_DAY = re.compile(r"(?<!\d)(?:19[89]\d|20\d\d)-\d\d-\d\d(?!\d)|\A20\d\d[01]\d[0-3]\d\Z")
"""Dates outside these years stand for "always" and "never", and stay."""
_OTHER_DATE = r"(^|\D)(20[0-3]\d([-/.年]\d\d?|-?[QW]\d|[01]\d([0-3]\d)?(\D|$))|\d\d?[-/.]\d\d?[-/.]20\d\d)"
_CALENDAR_PART = re.compile(r"(^|_)(year|quarter|month|week|day_of_\w+)$")
_NAME = re.compile(r"(^|_)(first|last|full|given|family|nick|sur)_?name$|^(customer_|user_)?name$|姓名|昵称")


class Unchanged(Exception):
    """A change would not be safe on this data. The text says why."""


def mapped(tables: Tables, columns: Iterable[Column], change: Callable[[Any], Any]) -> Tables:
    """The tables with `change` applied once to each different value of these columns."""
    tables = dict(tables)
    for column in columns:
        rows = tables[column.table]
        values, place = rows[column.name], rows.column_names.index(column.name)
        old = distinct(values)
        new = pa.array([change(value) for value in old.to_pylist()], values.type)
        tables[column.table] = rows.set_column(place, rows.field(place), new.take(pc.index_in(values, old)))
    return tables


def type_limit(kind: pa.DataType) -> Decimal:
    """The least size that a column of this type may be unable to hold."""
    if pa.types.is_decimal(kind):
        return Decimal(10) ** min(int(kind.precision - kind.scale), 18)
    if pa.types.is_integer(kind):
        return Decimal(2 ** (kind.bit_width - pa.types.is_signed_integer(kind)))
    return Decimal(10**18)


def other_ids(tables: Tables, keys: Keys, logic: Logic, rng: random.Random) -> Tables:
    """One number is added to every id above those that the job names, which keeps their order."""
    columns = columns_of(tables)
    ids = [column for column in sorted(keys.ids) if len(distinct(columns[column]))]
    names = {column.name.lower() for column in ids}
    names |= {other for one, other in logic.pairs if one in names}
    if computed := sorted(names & logic.computed):
        raise Unchanged(f"the job computes with {computed[0]}")
    for column, values in columns.items():
        if column not in keys.ids and _may_hold_ids(column, values, names):
            raise Unchanged(f"{column} may hold ids in another form")
    named = max([Decimal(0), *(number for name, number in logic.compared if name in names)])
    room = min((type_limit(columns[c].type) - 1 - pc.max(columns[c]).as_py() for c in ids), default=0)
    offset = min(rng.randrange(11, 98), max(int(room), 0))
    return mapped(tables, ids, lambda value: value + offset if value > named else value)


def _may_hold_ids(column: Column, values: pa.ChunkedArray, names: set[str]) -> bool:
    if pa.types.is_nested(values.type):
        return "int" in str(values.type)
    like_id = column.named_as_id or column.name.lower() in names or column.words.endswith("_ids")
    if is_text(values.type):
        pattern = r"^[\d\s,;|\[\]]+$" if like_id else r'(?i)(\b|_)ids?"?\s*[:=]\s*[\["]?\d'
        return bool(pc.any(pc.match_substring_regex(values, pattern)).as_py())
    return like_id and (pa.types.is_floating(values.type) or pa.types.is_decimal(values.type))


def days_between(params: Mapping[str, str], replay_params: Mapping[str, str]) -> int | None:
    """How far the replay's dates lie from the visible ones, or None if no parameter is a date."""
    days = set()
    for name, value in params.items():
        if (one := _DAY.search(value)) and (other := _DAY.search(replay_params[name])):
            with suppress(ValueError):
                days.add((date.fromisoformat(other[0]) - date.fromisoformat(one[0])).days)
                continue
        if re.search(_OTHER_DATE, value) or re.fullmatch(r"20[0-3]\d", value):
            raise Unchanged(f"the parameter {name} is a period")
    if len(days) > 1:
        raise Unchanged("the dates of params and replay_params lie different distances apart")
    return days.pop() if days else None


def other_dates(tables: Tables, logic: Logic, days: int) -> Tables:
    """Every date moves by the same number of days, in text too."""
    if named := _DAY.search(logic.text):
        raise Unchanged(f"the job names {named[0]}")
    moving = []
    for column, values in columns_of(tables).items():
        if _stays_in_time(column, values):
            raise Unchanged(f"{column} holds months, or dates in another form")
        if is_text(values.type) or pa.types.is_date(values.type) or pa.types.is_timestamp(values.type):
            moving.append(column)

    def moved_text(found: re.Match[str]) -> str:
        try:
            day = date.fromisoformat(found[0]) + timedelta(days)
        except ValueError:  # A date that does not exist is a case that the job has to handle.
            return found[0]
        return day.isoformat() if "-" in found[0] else day.strftime("%Y%m%d")

    def moved(value: Any) -> Any:
        if isinstance(value, str):
            return _DAY.sub(moved_text, value)
        return value + timedelta(days) if 1980 <= value.year < 2100 else value

    return mapped(tables, moving, moved)


def _stays_in_time(column: Column, values: pa.ChunkedArray) -> bool:
    if pa.types.is_nested(values.type):
        return bool(re.search("date|timestamp", str(values.type)))
    if pa.types.is_integer(values.type):
        return (is_time(values) and not column.named_as_measure) or bool(_CALENDAR_PART.search(column.words))
    if is_text(values.type):
        texts = distinct(values).to_pylist()
        if any(re.search(_OTHER_DATE, _DAY.sub("", text)) for text in texts):
            return True
        days = [text[-2:] for text in texts if _DAY.fullmatch(text)]
    else:
        days = [f"{day.day:02}" for day in distinct(values).to_pylist()] if pa.types.is_date(values.type) else []
    return len(days) > 2 and (set(days) == {"01"} or min(days) >= "28")


def other_names(tables: Tables, keys: Keys, logic: Logic, rng: random.Random) -> Tables:
    """People's names change places. One that also stands in another column may be a key, and stays."""
    texts = {c: distinct(values).to_pylist() for c, values in columns_of(tables).items() if is_text(values.type)}
    for column, values in texts.items():
        if _NAME.search(column.words) and len(values) > FEW and column not in keys.columns:
            elsewhere = {value for other in texts if other != column for value in texts[other]}
            free = [value for value in values if value.strip() and value not in elsewhere and value not in logic.text]
            new = dict(zip(values, values, strict=True)) | dict(zip(free, rng.sample(free, len(free)), strict=True))
            tables = mapped(tables, [column], new.get)
    return tables
