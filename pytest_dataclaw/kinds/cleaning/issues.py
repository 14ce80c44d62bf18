"""What an observation says of a column. It comes from the values alone, never from the clean table."""

import re
from collections import Counter
from collections.abc import Sequence
from functools import lru_cache

from pytest_dataclaw.kinds.cleaning.values import Value, as_date, as_number

_MAX_CATEGORIES = 60


def type_of(values: Sequence[Value]) -> str:
    kinds = set(map(type, values)) - {type(None)}
    return "int" if kinds == {int} else "str" if kinds == {str} else "mixed" if str in kinds else "float"


def issues_of(name: str, values: Sequence[Value]) -> list[str]:
    counts = Counter(values)
    missing = counts.pop(None, 0)
    texts = [value for value in counts if isinstance(value, str)]
    numbers = sorted(value for value in values if isinstance(value, int | float))
    issues = [f"{missing} missing"] if missing else []
    if name.endswith("_id"):
        if repeats := sum(counts.values()) - len(counts):
            issues.append(f"{repeats} repeated")
        return [f"{name}: {issue}" for issue in issues]
    looks = Counter(map(_looks_like, texts))
    if looks["number"]:
        issues.append("numbers stored as text")
    elif looks["date"]:
        issues.append("dates that are not YYYY-MM-DD")
    elif len({text.strip().casefold() for text in texts}) < len(texts) <= _MAX_CATEGORIES:
        issues.append(f"inconsistent spellings among {len(texts)} distinct values")
    if len(numbers) > 8:
        low, high = numbers[len(numbers) // 4], numbers[3 * len(numbers) // 4]
        if numbers[0] < min(0, low - 3 * (high - low)) or numbers[-1] > high + 3 * (high - low) or numbers[0] < 0 < low:
            issues.append(f"possible outliers, from {numbers[0]:g} to {numbers[-1]:g}")
    return [f"{name}: {issue}" for issue in issues]


@lru_cache(maxsize=16384)
def _looks_like(text: str) -> str:
    if as_number(text) is not None:
        return "number"
    return "date" if re.search(r"\d{4}", text) and as_date(text) not in (None, text) else "text"
