"""One column of two tables: the form that both sides' values are brought to, and when two of them agree.

A cell of column 3 becomes `v3`, its value, and `t3`, its text where it has no value of the column's family. So a cell
that cannot be read is never null, and equals only the same text.
"""

from dataclasses import dataclass
from typing import Literal

from pytest_dataclaw.tables import spelling

Family = Literal["number", "time", "duration", "boolean", "nested", "text", "caseless"]

NOISE = 1e-9
FLOAT32_NOISE = 2.0**-23
# Past 2**53 a double no longer tells neighbouring whole numbers apart, so from here on their digits are kept in `w`.
_LARGE = 1e15


def family_of(kind: str | None) -> Family | None:
    """Of a DuckDB type."""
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


@dataclass(frozen=True)
class Column:
    name: str
    family: Family
    expected: Reading
    actual: Reading
    tolerance: float = 0.0
    zeros: bool = False
    """Whether `007` is a number here."""
    printed: bool = False
    """Whether the expected numbers were rounded to nine decimals when they were written."""
    inexact: bool = False
    """Whether two different values may agree."""
    floor: float = 0.0
    """The noise around zero."""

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
    def parts(self) -> list[str]:
        if self.family in ("text", "caseless", "nested"):
            return [self.t]
        return [self.v, self.t, self.w] if self.family == "number" else [self.v, self.t]

    @property
    def exact_parts(self) -> list[str]:
        """What two cells must share in order to agree."""
        return [f"{self.v} IS NULL", self.t] if self.inexact else self.parts

    def parsed(self, side: Reading) -> str:
        """The first of three steps from a side's raw cell to `parts`."""
        return f"{self._parse(side)} AS p{self.expected.place}"

    def valued(self) -> str:
        """The second, for numbers: a step of its own, since DuckDB would repeat the cast in each CASE."""
        return f"try_cast(p{self.expected.place} AS DOUBLE) AS d{self.expected.place}"

    def split(self, side: Reading) -> str:
        """The last step."""
        parsed = f"p{self.expected.place}"
        if len(self.parts) == 1:
            return f"{parsed} AS {self.t}"
        unread = f"nullif(trim({side.text}), '')" if side.written else side.text
        if self.family != "number":
            return f"{parsed} AS {self.v}, CASE WHEN {parsed} IS NULL THEN {unread} END AS {self.t}"
        value = f"d{self.expected.place}"
        digits = rf"try_cast(regexp_extract({parsed}::VARCHAR, '^(-?\d+)(\.0*)?$', 1) AS BIGNUM)::VARCHAR"
        whole = "NULL" if side.kind in ("DOUBLE", "FLOAT") else digits
        return (
            f"CASE WHEN isfinite({value}) THEN {value} + 0.0 END AS {self.v}, "
            f"CASE WHEN {value} IS NULL OR NOT isfinite({value}) THEN {_not_finite(unread)} END AS {self.t}, "
            f"CASE WHEN abs({value}) >= {_LARGE} THEN nullif({whole}, '0') END::VARCHAR AS {self.w}"
        )

    def slack(self, one: str, other: str) -> str:
        """How far apart two numbers may be, unless both are whole."""
        size = f"greatest(abs({one}), abs({other}))"
        noise = FLOAT32_NOISE if "FLOAT" in (self.expected.kind, self.actual.kind) else NOISE
        allowed = [f"{noise!r} * {size}", f"{self.floor!r}::DOUBLE", self._tolerated(size)]
        if self.printed:
            allowed.append(f"if({size} >= 1e-9, 5.001e-10, 0e0)")
        return f"greatest({', '.join(allowed)})"

    def agrees(self) -> str:
        """True or false, of the rows `e` and `a`."""
        if not self.inexact:
            return "(" + " AND ".join(f"e.{part} IS NOT DISTINCT FROM a.{part}" for part in self.parts) + ")"
        one, other, size = f"e.{self.v}", f"a.{self.v}", f"greatest(abs(e.{self.v}), abs(a.{self.v}))"

        def near(value: str) -> str:
            one, other = (f"try_cast({whole} AS DECIMAL(37, 0))::HUGEINT" for whole in (f"e.{self.w}", value))
            return f"abs({one} - {other}) <= {self.tolerance!r}::DOUBLE"

        # A float stands for the whole number that it holds, or for the one that it prints as.
        keeps_digits = near(f"printf('%.0f', {other})") + " OR " + near(f"{other}::VARCHAR")
        return f"""CASE
            WHEN {one} IS NULL OR {other} IS NULL
                THEN {one} IS NULL AND {other} IS NULL AND e.{self.t} IS NOT DISTINCT FROM a.{self.t}
            WHEN e.{self.w} IS NOT NULL AND a.{self.w} IS NOT NULL
                THEN e.{self.w} = a.{self.w} OR coalesce({near(f"a.{self.w}")}, false)
            WHEN length(e.{self.w}) <= 37 AND {other} = floor({other}) THEN coalesce({keeps_digits}, false)
            WHEN {one} = floor({one}) AND {other} = floor({other}) AND {size} <= {2**53}
                THEN abs({one} - {other}) <= {self.tolerance!r}::DOUBLE
            ELSE abs({one} - {other}) <= {self.slack(one, other)} END"""

    def _tolerated(self, size: str) -> str:
        # 1.005 - 1.0 is a little over 0.005 in binary, and must still pass a tolerance of 0.005.
        return f"{self.tolerance!r}::DOUBLE + 1e-15 * {size}" if self.tolerance else "0e0"

    def _parse(self, side: Reading) -> str:
        raw, own = side.raw, family_of(side.kind)
        text = side.text if own else "NULL::VARCHAR"
        spelled = own == "text"
        match self.family:
            case "number" if spelled:
                return spelling.number(text, side.comma, self.zeros)
            case "number" if own:
                # Through text, since a decimal's or a float's nearest double is the one that its digits name.
                return f"{raw}::INTEGER" if own == "boolean" else raw if side.kind == "DOUBLE" else text
            case "time" if own:
                return spelling.moment(text, side.order) if spelled else f"try_cast({raw} AS TIMESTAMP)"
            case "duration" if own:
                return f"try(epoch_us({text}::INTERVAL))" if spelled else f"try(epoch_us({raw}))"
            case "boolean" if own:
                return spelling.truth(text) if spelled else raw
            case "nested" if own:
                as_json = spelling.json_text(text) if spelled or side.kind == "JSON" else f"to_json({raw})"
                return self._leaves(as_json, text)
            case "caseless":
                return rf"nullif(lower(trim(regexp_replace({text}, '\s+', ' ', 'g'))), '')"
            case "text" if side.written:
                return f"CASE WHEN {text} < '!' AND trim({text}) = '' THEN NULL ELSE nfc_normalize({text}) END"
            case "time" | "duration" | "boolean":
                return "NULL"
            case _:
                return text

    def _leaves(self, json: str, text: str) -> str:
        """A nested value as its sorted paths and leaves, so that the order of a map's entries is lost."""
        kinds = f"{self.expected.kind} {self.actual.kind}"
        path = "lower(fullkey)" if "STRUCT" in kinds and "MAP" not in kinds else "fullkey"
        leaf = r"""CASE
            WHEN type = 'DOUBLE' THEN CASE WHEN atom::DOUBLE % 1 = 0 AND abs(atom::DOUBLE) < 1e18
                THEN atom::DOUBLE::BIGINT::VARCHAR ELSE printf('%.11g', atom::DOUBLE) END
            WHEN type = 'VARCHAR' THEN regexp_replace(atom::VARCHAR,
                '^"(\d{4}-\d\d-\d\d)(?:[ T]00:00:00|[ T](\d\d:\d\d:\d\d)(\.\d*[1-9])?)?\.?0*(?:Z|\+00(?::00)?)?"$',
                '"\1 \2\3"')
            WHEN type IN ('OBJECT', 'ARRAY', 'NULL') THEN type ELSE atom::VARCHAR END"""
        return f"coalesce((SELECT to_json(list_sort(list([{path}, {leaf}])))::VARCHAR FROM json_tree({json})), {text})"


def _not_finite(text: str) -> str:
    return rf"regexp_replace(regexp_replace({text}, '(?i)^-?nan$', 'nan'), '(?i)^\+?(-?)inf(inity)?$', '\1inf')"
