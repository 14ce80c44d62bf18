"""PrepBench's own rules, kept to the letter so that scores compare with its paper.

They read only what pandas reads, and pair rows greedily in file order, which a query cannot reproduce.
"""

import math
import re
from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Callable, Hashable, Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime
from functools import cache, partial
from pathlib import Path

from pytest_dataclaw.errors import TaskError
from pytest_dataclaw.suites.prepbench.case import ExpectedFile

_TOLERANCE = 0.02
_NULLS = {"", "none", "nan", "null", "n/a", "na"}
_TRUTHS = dict.fromkeys(("true", "1", "yes", "y", "t", "是"), True) | dict.fromkeys(
    ("false", "0", "no", "n", "f", "否"), False
)
_DATES = ("%Y-%m-%d", "%Y/%m/%d", "%d/%m/%Y")
_DATETIMES = ("%Y-%m-%d %H:%M:%S", "%Y-%m-%d %H:%M", "%Y/%m/%d %H:%M:%S", "%d/%m/%Y %H:%M:%S")

Key = tuple[Hashable, ...]


@dataclass(frozen=True)
class Verdict:
    passed: bool
    error_type: str = ""
    """PrepBench's name for the first fault. The strict rules add EXTRA_COLUMNS."""
    message: str = ""


class _Rejected(Exception):
    """Its arguments are PrepBench's error type, and a message."""


def judge_officially(outputs: Sequence[ExpectedFile], result_dir: Path) -> Verdict:
    for output in outputs:
        try:
            _check(output.path, result_dir / output.path.name, output.key, output.types)
        except _Rejected as rejected:
            return Verdict(False, rejected.args[0], f"{output.path.name}: {rejected.args[1]}")
        except KeyError as error:
            raise TaskError(f"{output.path}: no column {error}, though config.json lists it") from None
    return Verdict(True)


def _check(expected: Path, actual: Path, key: Sequence[str], types: Mapping[str, str]) -> None:
    """Raises `_Rejected` for the first fault, in the order in which PrepBench looks for them."""
    wanted, given = _read(expected), _read(actual)
    if missing := sorted(set(types) - set(given)):
        raise _Rejected("MISSING_COLUMNS", f"the columns {missing} are missing")
    counts = len(wanted[key[0]]), len(given[key[0]])
    if counts[0] != counts[1]:
        raise _Rejected("ROW_COUNT_MISMATCH", f"expected {counts[0]} rows and got {counts[1]}")
    readers = {name: cache(_READERS.get(kind, str)) for name, kind in types.items()}
    try:
        keys = [list(zip(*(map(readers[name], table[name]) for name in key), strict=True)) for table in (wanted, given)]
    except ValueError as error:
        raise _Rejected("EXCEPTION", str(error)) from None
    for side, rows in zip(("the expected file", "the output"), keys, strict=True):
        if len(set(rows)) < len(rows):
            raise _Rejected("NON_UNIQUE_KEY", f"{side} repeats a value of the key {list(key)}")
    values = [name for name in types if name not in key]
    for row, partner in enumerate(_partners(keys[0], keys[1])):
        for name in values:
            one, other = wanted[name][row], given[name][partner]
            try:
                same = _close(readers[name](one), readers[name](other))
            except ValueError as error:
                raise _Rejected("ALIGNMENT_ERROR", str(error)) from None
            if not same:
                where = f"column {name!r} at key {_brief(keys[0][row])}"
                raise _Rejected("VALUE_MISMATCH", f"{where}: expected {one[:80]!r}, got {other[:80]!r}")


def _read(path: Path) -> dict[str, list[str]]:
    import pandas as pd

    for encoding in ("utf-8", "latin-1"):
        for engine in ("c", "python"):
            try:
                frame = pd.read_csv(path, dtype=str, na_filter=False, encoding=encoding, engine=engine)
            except (ValueError, OSError):
                continue
            return {str(name): column.fillna("").tolist() for name, column in frame.items()}
    raise _Rejected("READ_ERROR", "it cannot be read as CSV")


def _partners(expected: list[Key], actual: list[Key]) -> list[int]:
    """Each expected key takes its exact match, or else its only close one, among the rows not yet taken."""
    free = {key: row for row, key in enumerate(actual)}
    alike: dict[Key, list[tuple[float, int]]] = defaultdict(list)
    for key, row in free.items():
        alike[_without_numbers(key)].append((_first_number(key), row))
    for rows in alike.values():
        rows.sort()
    partners = []
    for key in expected:
        if key not in free:
            rows, number = alike[_without_numbers(key)], _first_number(key)
            reach = abs(number) * _TOLERANCE / (1 - _TOLERANCE) if number else _TOLERANCE
            near = rows[bisect_left(rows, (number - reach, -1)) : bisect_right(rows, (number + reach, len(actual)))]
            found = [actual[row] for _, row in near if actual[row] in free and _close_keys(key, actual[row])]
            if len(found) != 1:
                raise _Rejected("KEY_MISMATCH", f"{len(found) or 'no'} rows have the key {_brief(key)}")
            key = found[0]
        partners.append(free.pop(key))
    return partners


def _without_numbers(key: Key) -> Key:
    return tuple(float if isinstance(part, float) else part for part in key)


def _first_number(key: Key) -> float:
    return next((part for part in key if isinstance(part, float) and math.isfinite(part)), 0.0)


def _close_keys(expected: Key, actual: Key) -> bool:
    # In a key, unlike in a value, 0 does not stand for an expected number that is merely small.
    return all(_close(one, other) and not (other == 0 and one) for one, other in zip(expected, actual, strict=True))


def _close(one: Hashable, other: Hashable) -> bool:
    if not (isinstance(one, float) and isinstance(other, float)):
        return one == other
    return abs(one - other) / (max(abs(one), abs(other)) if one and other else 1) < _TOLERANCE


def _brief(key: Key) -> str:
    return repr(key)[:300]


def _number(text: str) -> float | None:
    try:
        return None if text.strip().lower() in _NULLS else float(re.sub(r"[,$%]\s*", "", text))
    except ValueError:
        return None


def _exact_text(text: str) -> str | None:
    text = text.strip()
    if len(text) > 1 and text[0] == text[-1] and text[0] in "'\"":
        text = text[1:-1]
    return None if text.strip().lower() in _NULLS else text


def _loose_text(text: str) -> str | None:
    exact = _exact_text(text)
    return exact and " ".join(exact.lower().split())


def _moment(formats: Sequence[str], text: str) -> Hashable:
    text = text.strip()
    if text.lower() in _NULLS - {"none", "nan"}:
        return None
    for form in formats:
        try:
            return datetime.strptime(re.sub(r"^([^/]*/[^/]*/)(\d{3})$", r"\g<1>0\2", text), form)
        except ValueError:
            continue
    return text


def _boolean(text: str) -> bool | None:
    word = text.strip().lower()
    if word not in _TRUTHS and word not in _NULLS:
        raise ValueError(f"{text[:80]!r} is not a boolean")
    return _TRUTHS.get(word)


_READERS: dict[str, Callable[[str], Hashable]] = {
    "number": _number,
    "text_exact": _exact_text,
    "text_norm": _loose_text,
    "date": partial(_moment, _DATES),
    "datetime": partial(_moment, _DATETIMES),
    "boolean": _boolean,
}
