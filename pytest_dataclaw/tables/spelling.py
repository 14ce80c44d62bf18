"""How numbers, dates and truth values are spelled in text, as SQL. Each expression is null where it cannot read.

Whether `03/04/2024` is in March, and whether `1,234` is over a thousand, is settled by column, never by cell.
"""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Literal, TypeVar

from pytest_dataclaw.tables.database import Session

DateOrder = Literal["day-first", "month-first"]
K = TypeVar("K")

_EXPONENT = r"([eE][+-]?\d{1,3})?"
_CURRENCY = r"[$€£¥￥₹]"
_PADDING = r"[\s\p{Zs}]*"
_GAP = r"[ \x{a0}\x{202f}\x{2009}]"
_ISO = r"\d{4}-\d\d-\d\d([ T]\d\d:\d\d(:\d\d(\.\d+)?)?)?"
_ZONED = r"\d{4}-\d\d-\d\d[ T]\d\d:\d\d(:\d\d(\.\d+)?)? ?(Z|UTC|GMT|[+-]\d\d(:?\d\d)?)"
_CLOCK = r"(?:,? +|t)(\d{1,2}:\d\d(?::\d\d(?:\.\d+)?)? ?(?:[ap]m)?)$"
_WEEKDAY = r"^(mon|tue|wed|thu|fri|sat|sun)(?:s|r|rs|day|sday|nesday|rsday|urday)?\.?,? +"
_MONTH = r"(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)(?:uary|ruary|ch|il|e|y|ust|t|tember|ober|ember)?"
# 1.2.10 is more likely a version than a date, so dots need a full year or full padding.
_YEAR_LAST = r"(\d\d?[/-]\d\d?[/-](\d\d|\d{4})|\d\d?\.\d\d?\.\d{4}|\d\d\.\d\d\.\d\d)"
_YEAR_FIRST = r"(\d{4}[/.年-]\d\d?[/.月-]\d\d?日?)"
_TRUE = "'true', 't', 'yes', 'y', '1', '1.0', '是'"
_FALSE = "'false', 'f', 'no', 'n', '0', '0.0', '否'"


def _let(name: str, value: str, body: str) -> str:
    """SQL for `body` with `name` bound to `value`. DuckDB does not share repeated expressions inside a CASE."""
    return f"list_transform([{value}], lambda {name}: {body})[1]"


def _digits(comma: bool, zeros: bool) -> str:
    point, group = (",", r"\.") if comma else (r"\.", ",")
    whole = r"\d+" if zeros else r"0|[1-9]\d*"
    grouped = rf"[1-9]\d{{0,2}}(({group}|{_GAP}|\x27|’)\d{{3}})+|[1-9]\d?({group}\d\d)+{group}\d{{3}}"
    return rf"(({whole}|{grouped})({point}\d*)?|{point}\d+){_EXPONENT}"


def _formatted(comma: bool, zeros: bool = False) -> str:
    amount = f"({_CURRENCY}{_GAP}?)?{_digits(comma, zeros)}({_GAP}?{_CURRENCY})?"
    return rf"{_PADDING}([+−-]?{amount}|{_CURRENCY}{_GAP}?[−-]{_digits(comma, zeros)}|\({amount}\)|{amount}-){_PADDING}"


def number(text: str, comma: bool = False, zeros: bool = False) -> str:
    """The number as plain text, such as `-1234.5`. With a leading zero it is a code and no number, unless `zeros`."""
    whole = r"\d+" if zeros else r"(0|[1-9]\d*)"
    plain = f"-?{whole}" if comma else rf"-?{whole}(\.\d+)?{_EXPONENT}"
    bare = rf"regexp_replace({text}, '^[^\d.,]+|[^\d]+$|[^\deE+{',' if comma else '.'}-]', '', 'g')"
    sign = rf"CASE WHEN regexp_matches({text}, '^[^\d]*[(−-]|-{_PADDING}$') THEN '-' ELSE '' END"
    return (
        f"CASE WHEN regexp_full_match({text}, '{plain}') THEN {text} "
        f"WHEN regexp_full_match({text}, '{_formatted(comma, zeros)}') THEN {sign} || replace({bare}, ',', '.') END"
    )


def currency(text: str) -> str:
    """The currency sign in a number's text, or the empty string."""
    return f"replace(regexp_extract({text}, '{_CURRENCY}'), '￥', '¥')"


def plain_number(text: str) -> str:
    """The text, if it is a number as an engine prints one."""
    return rf"CASE WHEN regexp_full_match({text}, '-?(0|[1-9]\d*)(\.\d+)?{_EXPONENT}') THEN {text} END"


def plain_truth(text: str) -> str:
    return f"CASE WHEN lower({text}) IN ('true', '1') THEN true WHEN lower({text}) IN ('false', '0') THEN false END"


def plain_duration(text: str) -> str:
    """An INTERVAL, if the text is `01:02:03` or an interval as DuckDB and PostgreSQL print one."""
    pattern = r"(-?\d+ (year|month|mon|day)s? ?)*(-?\d\d+:\d\d:\d\d(\.\d+)?)?"
    return f"(CASE WHEN regexp_full_match({text}, '{pattern}') THEN {text} END)::INTERVAL"


def iso_moment(text: str) -> str:
    """A TIMESTAMP in UTC, if the text is an ISO 8601 date, or a date and a time with its seconds."""
    return (
        rf"CASE WHEN regexp_full_match({text}, '\d{{4}}-\d\d-\d\d([ T]\d\d:\d\d:\d\d(\.\d+)?)?') "
        f"THEN try_cast({text} AS TIMESTAMP) WHEN regexp_full_match({text}, '{_ZONED}') THEN {_in_utc(text)} END"
    )


def truth(text: str) -> str:
    word = f"lower(trim({text}))"
    return (
        f"CASE WHEN {text} = 'true' THEN true WHEN {text} = 'false' THEN false "
        f"WHEN {word} IN ({_TRUE}) THEN true WHEN {word} IN ({_FALSE}) THEN false END"
    )


def moment(text: str, order: DateOrder | None) -> str:
    """A date or a time as a TIMESTAMP in UTC. With no `order`, `03/04/2024` is not read."""
    year_last = {
        "day-first": "try_strptime(parts, ['%d %m %y', '%d %m %Y'])",
        "month-first": "try_strptime(parts, ['%m %d %y', '%m %d %Y'])",
        None: "NULL",
    }[order]
    day = _let(
        "parts",
        rf"trim(regexp_replace(regexp_replace(regexp_replace(written, '{_MONTH}', ' \1 '), "
        r"'(\d)(st|nd|rd|th)\b', '\1'), '[ ,./年月日-]+', ' ', 'g'))",
        f"CASE WHEN regexp_full_match(written, '{_YEAR_LAST}') THEN {year_last} "
        f"WHEN regexp_full_match(written, '{_YEAR_FIRST}') THEN try_strptime(parts, '%Y %m %d') "
        r"WHEN regexp_full_match(written, '(19|20)\d{6}') THEN try_strptime(parts, '%Y%m%d') "
        r"WHEN regexp_matches(parts, '^\d{4} ') THEN try_strptime(parts, '%Y %b %d') "
        r"WHEN regexp_matches(parts, ' (\d\d|\d{4})$') "
        "THEN try_strptime(parts, ['%d %b %y', '%d %b %Y', '%b %d %y', '%b %d %Y']) END",
    )
    clock = (
        f"CASE WHEN contains(lowered, ':') THEN try_strptime(replace(regexp_extract(lowered, '{_CLOCK}', 1), ' ', ''), "
        "['%H:%M', '%H:%M:%S', '%H:%M:%S.%n', '%I:%M%p', '%I:%M:%S%p'])::TIMESTAMP - TIMESTAMP '1900-01-01' "
        "ELSE INTERVAL 0 DAY END"
    )
    dated = _let("written", f"regexp_replace(regexp_replace(lowered, '{_CLOCK}', ''), '{_WEEKDAY}', '')", day)
    weekday_fits = f"regexp_extract(lowered, '{_WEEKDAY}', 1) IN ('', lower(strftime(midnight, '%a')))"
    spelled = _let("midnight", dated, f"CASE WHEN {weekday_fits} THEN midnight + {clock} END")
    return (
        f"CASE WHEN regexp_full_match({text}, '{_ISO}') THEN try_cast({text} AS TIMESTAMP) "
        f"WHEN regexp_full_match({text}, '{_ZONED}') THEN {_in_utc(text)} "
        f"WHEN {text} IS NOT NULL THEN {_let('lowered', f'lower(trim({text}))', spelled)} END"
    )


def _in_utc(text: str) -> str:
    """DuckDB reads an offset only straight after the seconds, and Snowflake writes a space before it."""
    joined = rf"regexp_replace(regexp_replace({text}, ' ?(Z|UTC|GMT)$', '+00'), ' ([+-][\d:]+)$', '\1')"
    with_seconds = rf"regexp_replace({joined}, '([ T]\d\d:\d\d)([+-])', '\1:00\2')"
    return f"try_cast({with_seconds} AS TIMESTAMPTZ)::TIMESTAMP"


def json_text(text: str) -> str:
    """The text as valid JSON. Hive leaves a map's numeric keys unquoted, so these get their quotes."""
    quoted = rf"""regexp_replace({text}, '([{{,])(-?[\d.]+|true|false):', '\1"\2":', 'g')"""
    return f"CASE WHEN json_valid({text}) THEN {text} WHEN json_valid({quoted}) THEN {quoted} END"


@dataclass(frozen=True)
class ColumnFormat:
    """What a column's own values show of its spelling. A field is None where they do not settle it."""

    order: DateOrder | None = None
    comma: bool | None = None
    """Whether the decimal mark is a comma."""
    ambiguous_date: str | None = None
    """A value that is a date in either order."""
    has_comma: bool = False
    decimals: int = 0
    """The most digits after a point."""
    currencies: frozenset[str] = frozenset()


def column_formats(db: Session, columns: Mapping[K, str]) -> dict[K, ColumnFormat]:
    """How each column spells its values. `columns` are queries that each give one text column, `v`."""
    return stacked_formats(db, list(columns), _stacked(columns.values()))


def stacked_formats(db: Session, keys: Sequence[K], stacked: str) -> dict[K, ColumnFormat]:
    """`stacked` is a query that gives all the values as `v`, each with its key's index as `i`."""
    found = dict.fromkeys(keys, ColumnFormat())
    if not keys:
        return found
    lead = r"try_cast(regexp_extract(v, '(\d+)\D(\d+)', {}) AS INTEGER)"
    rows = db.execute(
        rf"""SELECT i, count_if(one > 12 AND two <= 12), count_if(two > 12 AND one <= 12),
                    min(v) FILTER (one <= 12 AND two <= 12), count_if(comma AND NOT point),
                    count_if(point AND NOT comma), bool_or(comma AND contains(v, ',')),
                    max(length(regexp_extract(v, '\.(\d+)$', 1))),
                    list(DISTINCT {currency("v")}) FILTER (comma OR point)
             FROM (SELECT i, v, CASE WHEN dated THEN {lead.format(1)} END AS one,
                          CASE WHEN dated THEN {lead.format(2)} END AS two,
                          regexp_full_match(v, '{_formatted(True)}') AS comma,
                          regexp_full_match(v, '{_formatted(False)}') AS point
                   FROM (SELECT *, regexp_matches(trim(v), '^([A-Za-z]+\.?,? +)?{_YEAR_LAST}($|[ ,T])') AS dated
                         FROM ({stacked})))
             GROUP BY i"""
    ).fetchall()
    for index, days, months, ambiguous_date, commas, points, has_comma, decimals, signs in rows:
        order: DateOrder | None = None if not (days or months) else "day-first" if days >= months else "month-first"
        comma = commas > points if commas or points else None
        currencies = frozenset(signs or ()) - {""}
        found[keys[index]] = ColumnFormat(order, comma, ambiguous_date, bool(has_comma), decimals or 0, currencies)
    return found


def shared_order(columns: Iterable[ColumnFormat]) -> DateOrder | None:
    """The order of a file's dates, if all the columns that show one agree."""
    orders = {column.order for column in columns} - {None}
    return orders.pop() if len(orders) == 1 else None


def decimal_comma(column: ColumnFormat, siblings: Iterable[ColumnFormat], semicolons: bool) -> bool:
    """The column's own values decide, then the file's other columns, then its delimiter."""
    if column.comma is not None:
        return column.comma
    marks = {sibling.comma for sibling in siblings} - {None}
    return marks == {True} or (not marks and semicolons and column.has_comma)


@dataclass(frozen=True)
class TypeCounts:
    """How many of a column's distinct values read as each type."""

    values: int = 0
    numbers: int = 0
    moments: int = 0
    nested: int = 0
    truths: int = 0
    worded: bool = False
    """Whether the truth values are plainly such: whole words, or both letters of a pair. A lone F may be a grade."""


def type_counts(db: Session, columns: Mapping[K, str]) -> dict[K, TypeCounts]:
    return stacked_type_counts(db, list(columns), _stacked(columns.values()))


def stacked_type_counts(db: Session, keys: Sequence[K], stacked: str) -> dict[K, TypeCounts]:
    found = dict.fromkeys(keys, TypeCounts())
    if not keys:
        return found
    rows = db.execute(
        rf"""SELECT i, count(*), count_if(regexp_full_match(v, '{_formatted(False)}|{_formatted(True)}')),
                    count_if(CASE WHEN NOT regexp_matches(v, '\d\d') THEN false
                                  WHEN regexp_matches(trim(v), '^{_YEAR_LAST}($|[ ,T]+\d\d?:)') THEN true
                                  ELSE {moment("v", "day-first")} IS NOT NULL END),
                    count_if(CASE WHEN v[1] IN ('[', '{{') THEN json_valid(v) ELSE false END), count({truth("v")}),
                    bool_or(lower(trim(v)) IN ('true', 'false', 'yes', 'no', '是', '否'))
                    OR bool_or(lower(v) = 'y') AND bool_or(lower(v) = 'n')
                    OR bool_or(lower(v) = 't') AND bool_or(lower(v) = 'f')
             FROM (SELECT DISTINCT i, v FROM ({stacked}) WHERE trim(v) <> '') GROUP BY i"""
    ).fetchall()
    return found | {keys[index]: TypeCounts(*counts) for index, *counts in rows}


def _stacked(queries: Iterable[str]) -> str:
    """All columns as one, so that the long expressions above are planned once."""
    return " UNION ALL ".join(f"SELECT {index} AS i, v FROM ({query})" for index, query in enumerate(queries))
