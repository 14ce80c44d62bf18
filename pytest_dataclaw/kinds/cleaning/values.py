"""A cell's value, and its conversions. What cannot be converted stays as it is: a conversion never blanks a cell."""

import re
from collections.abc import Iterable
from contextlib import suppress
from datetime import datetime, time
from functools import lru_cache

from pytest_dataclaw.tables.numbers import same_number

Value = str | int | float | None

LARGEST = 1e15
_NUMBER = re.compile(r"(?:[$€£¥]|USD|EUR|GBP)?\s*(-?(?:\d{1,3}(?:,\d{3}){1,4}|\d{1,15})(?:\.\d+)?)\s*(?:USD|EUR|GBP)?")
_SLASHED = re.compile(r"(\d\d?)/\d\d?/\d{4}")
_DATES = ("%Y/%m/%d", "%d.%m.%Y", "%b %d, %Y", "%B %d, %Y", "%d %b %Y", "%d %B %Y", "%d-%b-%Y")
_same_number = lru_cache(maxsize=16384, typed=True)(same_number)


@lru_cache(maxsize=16384)
def as_number(text: str) -> float | None:
    found = _NUMBER.fullmatch(text.strip())
    return float(found[1].replace(",", "")) if found else None


def is_day_first(values: Iterable[Value]) -> bool:
    """A column's dates with slashes are month-first, unless the first part of any of them is over 12."""
    return any((found := _SLASHED.fullmatch(v.strip())) and int(found[1]) > 12 for v in values if isinstance(v, str))


@lru_cache(maxsize=16384)
def as_date(text: str, day_first: bool = False) -> str | None:
    """Return the date in ISO form, without the time if that is midnight, or None if the text is no date."""
    for form in ("", "%d/%m/%Y" if day_first else "%m/%d/%Y", *_DATES):
        with suppress(ValueError):
            moment = datetime.strptime(text.strip(), form) if form else datetime.fromisoformat(text.strip())
            return moment.date().isoformat() if moment.time() == time() else moment.isoformat(" ")
    return None


def converted(value: Value, target: str, day_first: bool) -> Value:
    """Return the value in the target type, or None if it cannot be converted."""
    if value is None:
        return None
    if target == "str":
        return str(value)
    if target == "datetime":
        return as_date(value, day_first) if isinstance(value, str) else None
    if target == "int" and isinstance(value, int):  # A float could not hold all its digits.
        return value
    number = as_number(value) if isinstance(value, str) else float(value)
    if target == "float" or number is None:
        return number
    return int(number) if number.is_integer() else None


def same(actual: Value, expected: Value) -> bool:
    """Whether a cell holds the expected value. Text never equals a number, even if it spells that number."""
    if actual == expected:
        return True
    return isinstance(actual, int | float) and isinstance(expected, int | float) and _same_number(expected, actual)
