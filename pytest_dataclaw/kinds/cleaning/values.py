"""A cell's value, and its conversions. What cannot be converted stays as it is: a conversion never blanks a cell."""

import re
from collections.abc import Iterable
from contextlib import suppress
from datetime import datetime, time
from functools import lru_cache

Value = str | int | float | None

LARGEST = 1e15
_NUMBER = re.compile(r"(?:[$€£¥]|USD|EUR|GBP)?\s*(-?(?:\d{1,3}(?:,\d{3}){1,4}|\d{1,15})(?:\.\d+)?)\s*(?:USD|EUR|GBP)?")
_SLASHED = re.compile(r"(\d\d?)/\d\d?/\d{4}")
_DATES = ("%Y/%m/%d", "%d.%m.%Y", "%b %d, %Y", "%B %d, %Y", "%d %b %Y", "%d %B %Y", "%d-%b-%Y")


@lru_cache(maxsize=16384)
def as_number(text: str) -> float | None:
    found = _NUMBER.fullmatch(text.strip())
    return float(found[1].replace(",", "")) if found else None


def is_day_first(values: Iterable[Value]) -> bool:
    """For dates with slashes, it is settled once for the column: month-first, unless some first part is over 12."""
    return any((found := _SLASHED.fullmatch(v.strip())) and int(found[1]) > 12 for v in values if isinstance(v, str))


@lru_cache(maxsize=16384)
def as_date(text: str, day_first: bool = False) -> str | None:
    """In ISO form, and without the time if that is midnight."""
    for form in ("", "%d/%m/%Y" if day_first else "%m/%d/%Y", *_DATES):
        with suppress(ValueError):
            moment = datetime.strptime(text.strip(), form) if form else datetime.fromisoformat(text.strip())
            return moment.date().isoformat() if moment.time() == time() else moment.isoformat(" ")
    return None


def converted(value: Value, target: str, day_first: bool) -> Value:
    """None if it cannot be converted."""
    if value is None:
        return None
    if target == "str":
        return str(value)
    if target == "datetime":
        return as_date(value, day_first) if isinstance(value, str) else None
    number = as_number(value) if isinstance(value, str) else float(value)
    if target == "float" or number is None:
        return number
    return int(number) if number.is_integer() else None


def same(one: Value, other: Value) -> bool:
    """Text is not a number, however it reads."""
    if one == other:
        return True
    return isinstance(one, int | float) and isinstance(other, int | float) and abs(one - other) <= 1e-9 * abs(other)
