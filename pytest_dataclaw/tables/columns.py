"""One column of two tables: the form that both sides' values are brought to, and when two of them agree.

A cell of column 3 becomes `v3`, its value, and `t3`, its text where it has no value of the column's family. So a cell
that cannot be read is never null, and equals only the same text. A large number also keeps its digits, in `w3`. For a
nested value, `t3` is its shape, and `v3`, `w3` and `o3` list the values, digits and origins of the numbers in it.
"""

from dataclasses import dataclass, field
from typing import Literal

from pytest_dataclaw.tables import nested, number_sql, spelling
from pytest_dataclaw.tables.number_sql import Allowance, Operand

Family = Literal["number", "time", "duration", "boolean", "nested", "text", "caseless"]

JSON_OF_FLOATS = "JSON OF FLOATS"
"""The type given to JSON that was made from Python's values, whose fractions were 64-bit floats."""
_SORTED_NUMBERS = 4
"""How many of a nested value's numbers help to tell rows apart, before they are compared pair by pair."""


def family_of(kind: str | None) -> Family | None:
    """The family of a DuckDB type, given by its name."""
    if kind is None:
        return None
    if kind.endswith("]") or kind.startswith(("STRUCT", "MAP", "JSON", "TUPLE")):
        return "nested"
    if kind.startswith(("TIMESTAMP", "DATE")):
        return "time"
    if kind.startswith(("TIME", "INTERVAL")):
        return "duration"
    if kind.startswith(("DECIMAL", "DOUBLE", "FLOAT")) or kind.endswith(("INT", "INTEGER")):
        return "number"
    return "boolean" if kind == "BOOLEAN" else "text"


@dataclass(frozen=True)
class Reading:
    """How one side holds the column."""

    place: int
    kind: str | None
    written: bool = False
    blank_is_null: bool = False
    comma: bool = False
    order: spelling.DateOrder | None = None

    @property
    def raw(self) -> str:
        return f"c{self.place}"

    @property
    def text(self) -> str:
        if self.kind == "BLOB":
            return f"coalesce(try(decode({self.raw})), {self.raw}::VARCHAR)"
        return f"{self.raw}::VARCHAR"

    @property
    def shown(self) -> str:
        """The text for a message. A large 32-bit float shows what it holds, since its usual text hides the cents."""
        if self.kind == "FLOAT":
            return f"if(abs({self.raw}) >= 8192, {self.raw}::DOUBLE::VARCHAR, {self.text})"
        typed = family_of(self.kind) == "nested" and not self.is_json
        return f"to_json({self.raw})::VARCHAR" if typed else self.text

    @property
    def is_json(self) -> bool:
        return self.kind in ("JSON", JSON_OF_FLOATS)

    @property
    def origin(self) -> str:
        if self.written or self.kind == JSON_OF_FLOATS:
            return number_sql.TEXT_FILE
        return {"FLOAT": number_sql.FLOAT32, "DOUBLE": number_sql.FLOAT64}.get(self.kind or "", number_sql.EXACT)

    def describe(self, family: Family) -> str:
        """How its values were read, for a message that would otherwise show the same text on both sides."""
        if not self.written:
            return "text" if self.kind == "VARCHAR" else "JSON" if self.is_json else self.kind or "NULL"
        if family == "number":
            return "with a decimal comma" if self.comma else "with a decimal point"
        return self.order or "text"


@dataclass(frozen=True)
class Column:
    name: str
    family: Family
    expected: Reading
    actual: Reading
    allowance: Allowance = field(default_factory=Allowance)
    zeros: bool = False
    """Whether `007` is a number here."""
    currencies: bool = False
    """Whether the column holds several currency signs, so that a number's sign is part of its value."""
    inexact: bool = False
    """Whether two different values may agree."""

    @property
    def v(self) -> str:
        return f"v{self.expected.place}"

    @property
    def t(self) -> str:
        return f"t{self.expected.place}"

    @property
    def w(self) -> str:
        return f"w{self.expected.place}"

    @property
    def has_numbers(self) -> bool:
        return self.family in ("number", "nested")

    @property
    def parts(self) -> list[str]:
        if self.family in ("text", "caseless"):
            return [self.t]
        return [self.v, self.t, self.w] if self.has_numbers else [self.v, self.t]

    @property
    def exact_parts(self) -> list[str]:
        """What two cells must share in order to agree."""
        return [f"{self.v} IS NULL", self.t] if self.inexact else self.parts

    def parsed(self, side: Reading) -> str:
        """SQL for the first of three steps from a side's raw cell to `parts`."""
        return f"{self._parse(side)} AS p{self.expected.place}"

    def valued(self) -> str:
        """SQL for the second step, which only numbers take. Without it, DuckDB would repeat the cast in each CASE."""
        return f"try_cast(p{self.expected.place} AS DOUBLE) AS d{self.expected.place}"

    def split(self, side: Reading) -> str:
        """SQL for the last step."""
        place = self.expected.place
        parsed, value = f"p{place}", f"d{place}"
        if len(self.parts) == 1:
            return f"{parsed} AS {self.t}"
        if self.family == "nested":
            values, digits, origins = nested.numbers(parsed, side.origin)
            shape = f"coalesce({nested.shape(parsed)}, {side.text})"
            return f"{values} AS {self.v}, {shape} AS {self.t}, {digits} AS {self.w}, {origins} AS o{place}"
        unread = f"nullif(trim({side.text}), '')" if side.written else side.text
        if self.family != "number":
            return f"{parsed} AS {self.v}, CASE WHEN {parsed} IS NULL THEN {unread} END AS {self.t}"
        fractions = self.expected.origin == number_sql.EXACT
        digits = (
            "NULL" if side.kind in ("DOUBLE", "FLOAT") else number_sql.digits(f"{parsed}::VARCHAR", value, fractions)
        )
        sign = spelling.currency(side.text) if self.currencies else "NULL"
        return (
            f"CASE WHEN isfinite({value}) THEN {value} + 0.0 END AS {self.v}, "
            f"CASE WHEN isfinite({value}) THEN {sign} ELSE {_not_finite(unread)} END AS {self.t}, "
            f"({digits})::VARCHAR AS {self.w}"
        )

    def measures(self) -> list[str]:
        """Aggregates over both sides: is a number inexact, has one digits, the least size, the largest expected."""
        nested = self.family == "nested"
        number = self._operand("", self.expected, "place" if nested else None)
        values = [
            ("bool_or", number_sql.is_inexact(number)),
            ("bool_or", f"{number.digits} IS NOT NULL"),
            ("min", f"abs({number.value})"),
            ("max", f"if(side = 0, abs({number.value}), NULL)"),
        ]
        return [f"{name}(list_{name}({self._each('', sql)}))" if nested else f"{name}({sql})" for name, sql in values]

    def gaps(self) -> list[tuple[str, str]]:
        """Numbers to sort cells by, each with a test that it is too far above the number `before` to agree with it."""
        found = []
        for place in range(1, _SORTED_NUMBERS + 1) if self.family == "nested" else [None]:
            value = f"{self.v}[{place}]" if place else self.v
            # The origins inside a nested value vary by row, so the widest allowance of all is assumed.
            origins = (number_sql.FLOAT32,) * 2 if place else (self.expected.origin, self.actual.origin)
            slack = self.allowance.slack(Operand(value, "NULL", origins[0]), Operand("before", "NULL", origins[1]))
            found.append((value, f"{value} - before > 1.001 * {slack} + 1e-15 * abs(before)"))
        return found

    def agrees(self) -> str:
        """SQL that is true or false, for the rows `e` and `a`."""
        if not self.inexact:
            return "(" + " AND ".join(f"e.{part} IS NOT DISTINCT FROM a.{part}" for part in self.parts) + ")"
        place = "place" if self.family == "nested" else None
        close = self.allowance.agrees(
            self._operand("e.", self.expected, place), self._operand("a.", self.actual, place)
        )
        if place:
            close = f"NOT list_contains({self._each('e.', close)}, false)"
        return f"""CASE WHEN e.{self.t} IS DISTINCT FROM a.{self.t} THEN false
            WHEN e.{self.v} IS NULL OR a.{self.v} IS NULL THEN e.{self.v} IS NULL AND a.{self.v} IS NULL
            ELSE {close} END"""

    def _operand(self, row: str, side: Reading, place: str | None) -> Operand:
        if place is None:
            return Operand(row + self.v, row + self.w, side.origin)
        return Operand(*(f"{row}{part}[{place}]" for part in (self.v, self.w, f"o{self.expected.place}")))

    def _each(self, row: str, value: str) -> str:
        return f"list_transform(range(1, len({row}{self.v}) + 1), lambda place: {value})"

    def _parse(self, side: Reading) -> str:
        """Text that people saved in a file is read leniently, and an engine's text only in canonical spelling."""
        raw, own = side.raw, family_of(side.kind)
        text = side.text if own else "NULL::VARCHAR"
        spelled = own == "text"
        match self.family:
            case "number" if spelled:
                return spelling.number(text, side.comma, self.zeros) if side.written else spelling.plain_number(text)
            case "number" if own == "boolean":
                return f"{raw}::INTEGER"
            case "number" if own:
                # A decimal goes through its text, since that gives the nearest double and keeps the digits.
                return raw if side.kind in ("DOUBLE", "FLOAT") else text
            case "time" if spelled:
                return spelling.moment(text, side.order) if side.written else spelling.iso_moment(text)
            case "time" if own:
                return f"try_cast({raw} AS TIMESTAMP)"
            case "duration" if spelled:
                return _duration(f"{text}::INTERVAL" if side.written else spelling.plain_duration(text))
            case "duration" if own:
                return _duration(raw) if side.kind == "INTERVAL" else f"try(epoch_us({raw}))::HUGEINT"
            case "boolean" if spelled:
                return spelling.truth(text) if side.written else spelling.plain_truth(text)
            case "boolean" if own:
                return raw
            case "nested":
                kinds = f"{self.expected.kind} {self.actual.kind}"
                if own == "nested" and not side.is_json:
                    tagged = nested.tagged_value(raw, side.kind or "")
                else:
                    tagged = nested.tagged_json(spelling.json_text(text))
                return nested.leaves(tagged, fold_keys="STRUCT" in kinds and "MAP" not in kinds)
            case "caseless":
                return rf"nullif(lower(trim(regexp_replace({text}, '\s+', ' ', 'g'))), '')"
            case "text" if side.blank_is_null:
                return f"CASE WHEN {text} < '!' AND trim({text}) = '' THEN NULL ELSE {_composed(text)} END"
            case "text" if self.expected.written or self.actual.written:
                return _composed(text)
            case "time" | "duration" | "boolean":
                return "NULL"
            case _:
                return text


def _composed(text: str) -> str:
    """The text with its accents composed. DuckDB would cut it off at a NUL, so such a text stays as it is."""
    return f"if(contains({text}, chr(0)), {text}, nfc_normalize({text}))"


def _duration(interval: str) -> str:
    """One whole number for the months and the microseconds. A day is 24 hours, but a month is no number of days."""
    months = f"(12 * year({interval}) + month({interval}))::INTEGER"
    return f"try({months}::HUGEINT * {2**64} + epoch_us({interval} - to_months({months})))"


def _not_finite(text: str) -> str:
    return rf"regexp_replace(regexp_replace({text}, '(?i)^-?nan$', 'nan'), '(?i)^\+?(-?)inf(inity)?$', '\1inf')"
