"""What to compare by, and what a comparison found."""

import unicodedata
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

SHOWN_ROWS = 5
_SHOWN_COLUMNS = 12
_SHOWN_CHARACTERS = 60

Row = Mapping[str, str | None]


@dataclass(frozen=True)
class Rules:
    key: Sequence[str] = ()
    """Pairs rows for the tallies and the explanation. It never changes whether two tables are equal."""
    tolerance: Mapping[str, float] = field(default_factory=dict)
    """The absolute difference allowed in a column of numbers."""
    ignore: Sequence[str] = ()
    """The columns that must exist, and whose values are not compared."""


class Tally(NamedTuple):
    right: int = 0
    total: int = 0


@dataclass(frozen=True)
class Difference:
    """A row that is missing (no `actual`), surplus (no `expected`), or wrong in `columns`. Values are as written."""

    expected: Row | None
    actual: Row | None
    columns: tuple[str, ...] = ()


@dataclass(frozen=True)
class Comparison:
    expected_rows: int
    actual_rows: int
    right_rows: int
    """The rows that are wholly right, those that were right already among them."""
    rows: float
    """The F1 score of wholly right rows, without those that were right already."""
    schema: float = 1.0
    """Half for each column that is there, and half for its type's family. Extra columns dilute it."""
    missing_columns: tuple[str, ...] = ()
    extra_columns: tuple[str, ...] = ()
    numeric: Tally = field(default_factory=Tally)
    categorical: Tally = field(default_factory=Tally)
    key: tuple[str, ...] = ()
    wrong_values: Mapping[str, int] = field(default_factory=dict)
    """How many values of each column are wrong, in the rows that were matched by key."""
    differences: tuple[Difference, ...] = ()
    """The first few rows that differ."""
    read_as: Mapping[str, tuple[str, str]] = field(default_factory=dict)
    """How each side's values were read, by column. It explains a difference between two equal texts."""

    @property
    def equal(self) -> bool:
        same_columns = not self.missing_columns and not self.extra_columns
        return same_columns and self.right_rows == self.expected_rows == self.actual_rows

    def explain(self) -> str:
        if self.equal:
            return f"The tables are equal ({_rows(self.expected_rows)})."
        lines = [f"Expected {_rows(self.expected_rows)} and got {self.actual_rows:,}; {self.right_rows:,} right."]
        if self.missing_columns:
            lines.append(f"Missing columns: {_listed([_plain(name) for name in self.missing_columns])}")
        if self.extra_columns:
            lines.append(f"Extra columns: {_listed([_plain(name) for name in self.extra_columns])}")
        if self.wrong_values:
            counts = [f"{_plain(name)} ({count:,})" for name, count in self.wrong_values.items()]
            lines.append(f"Wrong values: {_listed(counts)}")
        for difference in self.differences:
            lines += self._describe(difference)
        return "\n".join(lines)

    def _describe(self, difference: Difference) -> list[str]:
        expected, actual = difference.expected, difference.actual
        if expected is None or actual is None:
            row = expected or actual or {}
            return [f"{'Surplus' if expected is None else 'Missing'} row: {_cells(row, [*self.key, *row])}"]
        same = [name for name in self.key or expected if name not in difference.columns]
        lines = [f"Wrong row: {_cells(expected, same)}".rstrip()]
        for name in difference.columns[:_SHOWN_COLUMNS]:
            one, other = _told_apart(expected[name], actual[name], self.read_as.get(name, ("", "")))
            lines.append(f"  {_plain(name)}: expected {one}, got {other}")
        return lines


def look_alike(one: Row, other: Row) -> bool:
    """Whether a reader could take the two rows for the same, if each were shown alone."""
    cells = [(one[name], other[name]) for name in list(one)[:_SHOWN_COLUMNS]]
    return all(_confusable(_value(left), _value(right)) for left, right in cells)


def _confusable(one: str, other: str) -> bool:
    """Whether the texts differ at most in how accents are composed, or in letters of another script."""
    one, other = (unicodedata.normalize("NFKC", text) for text in (one, other))

    def script(letter: str) -> str:
        return unicodedata.name(letter, "").partition(" ")[0]

    return len(one) == len(other) and all(
        a == b or ({script(a), script(b)} <= {"LATIN", "GREEK", "CYRILLIC"} and script(a) != script(b))
        for a, b in zip(one, other, strict=True)
    )


def _told_apart(one: str | None, other: str | None, read_as: tuple[str, str]) -> tuple[str, str]:
    """Two values that differ, as texts that show it."""
    if one == other:
        return f"{_value(one)} ({read_as[0]})", f"{_value(other)} ({read_as[1]})"
    start = _window(one or "", other or "")
    left, right = _value(one, start), _value(other, start)
    if _confusable(left, right):
        left, right = (text.encode("ascii", "backslashreplace").decode() for text in (left, right))
    return left, right


def _rows(count: int) -> str:
    return "1 row" if count == 1 else f"{count:,} rows"


def _listed(items: Sequence[str]) -> str:
    more = len(items) - _SHOWN_COLUMNS
    return ", ".join(items[:_SHOWN_COLUMNS]) + (f" and {more} more" if more > 0 else "")


def _cells(row: Row, names: Sequence[str]) -> str:
    return _listed([f"{_plain(name)}={_value(row[name])}" for name in dict.fromkeys(names) if name in row])


def _window(one: str, other: str) -> int:
    """Where to start showing two long values, so that their first difference is in view."""
    shared = next((at for at, (a, b) in enumerate(zip(one, other, strict=False)) if a != b), min(len(one), len(other)))
    return 0 if shared < _SHOWN_CHARACTERS else shared - _SHOWN_CHARACTERS // 3


def _value(text: str | None, start: int = 0) -> str:
    if text is None:
        return "NULL"
    end = start + _SHOWN_CHARACTERS
    return ("..." if start else "") + repr(text[start:end]) + ("..." if len(text) > end else "")


def _plain(name: str) -> str:
    return name if name.isprintable() and 0 < len(name) <= _SHOWN_CHARACTERS else _value(name)
