"""The plausible mistakes that one edit of a SQL text can make."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from pytest_dataclaw.engines import Dialect
from pytest_dataclaw.kinds.pipeline.derive.tokens import Token, closing, level, tokenize

_CLAUSE_ENDS = {
    *("WHERE", "GROUP BY", "HAVING", "QUALIFY", "WINDOW", "ORDER BY", "LIMIT", "UNION", "EXCEPT", "INTERSECT", ","),
    *("JOIN", "LEFT", "RIGHT", "FULL", "INNER", "CROSS", "ANTI", "SEMI", "ASOF", "NATURAL", "LATERAL", "ON", "SET"),
    *("WHEN", "THEN", "SELECT", "INSERT", "RETURNING", "DO", "DISTRIBUTE BY", "SORT BY", "CLUSTER BY"),
}
_OTHER_JOINS = {"LEFT", "RIGHT", "FULL", "OUTER", "CROSS", "ANTI", "SEMI", "ASOF", "NATURAL", "POSITIONAL"}
_BOUNDARIES = {"<": "<=", "<=": "<", ">": ">=", ">=": ">"}
_FUNCTIONS = {
    "SUM": ("MAX", "AVG"),
    "AVG": ("MAX",),
    "MIN": ("MAX",),
    "MAX": ("MIN",),
    "MIN_BY": ("MAX_BY",),
    "MAX_BY": ("MIN_BY",),
    "ARG_MIN": ("ARG_MAX",),
    "ARG_MAX": ("ARG_MIN",),
    "LAG": ("LEAD",),
    "LEAD": ("LAG",),
    "LEAST": ("GREATEST",),
    "GREATEST": ("LEAST",),
    "ROW_NUMBER": ("RANK",),
    "RANK": ("DENSE_RANK",),
    "DENSE_RANK": ("RANK",),
}
_ABOUT_TIME = re.compile(r"date|time|day|month|interval|valid_|_at\b|_on\b|\b(dt|ds|ts)\b|\d{4}-\d\d|日|时", re.I)


@dataclass(frozen=True)
class Edit:
    kind: str
    """The start of its mutant's name."""
    start: int
    end: int
    text: str
    """What stands between `start` and `end` afterwards."""
    category: str
    why: str
    case: str
    """What the data must hold for the mistake to show."""


def edits_of(text: str, dialect: Dialect) -> list[Edit]:
    sql = _Sql(text, tokenize(text, dialect))
    finders = (_joins, _conditions, _boundaries, _distinct, _functions, _orders, _defaults, _units)
    endless = list(_recursive_parts(sql))
    return [
        edit
        for at in range(len(sql.tokens))
        for finder in finders
        for edit in finder(sql, at)
        # An edit across a Jinja statement would unbalance it, and one in a recursion may keep it from ending.
        if "{%" not in text[edit.start : edit.end] and not any(start <= edit.start < end for start, end in endless)
    ]


@dataclass(frozen=True)
class _Sql:
    text: str
    tokens: list[Token]

    def word(self, at: int) -> str:
        return self.tokens[at].word if 0 <= at < len(self.tokens) else ";"

    def span(self, first: int, last: int) -> tuple[int, int]:
        return self.tokens[first].start, self.tokens[last].end

    def source(self, first: int, last: int) -> str:
        return self.text[slice(*self.span(first, last))]

    def shown(self, first: int, last: int) -> str:
        return _quoted(self.source(first, last))

    def line(self, at: int) -> str:
        start = self.text.rfind("\n", 0, self.tokens[at].start) + 1
        return self.text[start:].partition("\n")[0]

    def spelled(self, words: str, like: int) -> str:
        """Keywords in the case that the author writes them in."""
        return words.lower() if self.source(like, like).islower() else words


def _quoted(code: str) -> str:
    code = " ".join(code.split())
    return f"`{code if len(code) <= 70 else code[:67] + '...'}`"


def _joins(sql: _Sql, at: int) -> Iterator[Edit]:
    if sql.word(at) != "JOIN" or sql.word(at + 1) == ";":
        return
    first = at - 1 if sql.word(at - 1) in ("OUTER", "INNER") else at
    name = at + 3 if sql.word(at + 2) == "." and sql.word(at + 3) != ";" else at + 1
    table = "a subquery" if sql.word(at + 1) == "(" else sql.shown(at + 1, name)
    case = f"a row with no partner in the join with {table}"
    if sql.word(first - 1) in ("LEFT", "RIGHT", "FULL"):
        why = f"An inner join with {table} loses the rows that have no partner."
        yield Edit("inner-join", *sql.span(first - 1, at), sql.spelled("JOIN", at), "dropped-rows", why, case)
    elif sql.word(first - 1) not in _OTHER_JOINS:
        why = f"A left join keeps the rows that have no partner in {table}."
        yield Edit("left-join", *sql.span(first, at), sql.spelled("LEFT JOIN", at), "wrong-filter", why, case)


def _conditions(sql: _Sql, at: int) -> Iterator[Edit]:
    clause = sql.word(at)
    if clause not in ("WHERE", "HAVING", "QUALIFY", "ON", "WHEN") or sql.word(at + 1) in (";", ")"):
        return
    if clause == "WHEN" and (sql.word(at + 1) == "MATCHED" or sql.word(at + 2) in ("THEN", "MATCHED")):
        return
    if clause == "ON" and (sql.word(at - 1) == "DISTINCT" or sql.word(at + 1) in ("DUPLICATE", "CONFLICT")):
        return
    parts = _conjuncts(sql, at + 1)
    for first, last in parts:
        shown, words = sql.shown(first, last), [sql.word(place) for place in range(first, last + 1)]
        yield from _between(sql, first, last)
        joins_columns = clause == "ON" and "=" in words and all(word and not word.isdigit() for word in words)
        # Without its only condition, a join multiplies its tables.
        if (clause == "ON" and len(parts) == 1) or words == ["1", "=", "1"] or words == ["TRUE"]:
            continue
        if len(parts) == 1:
            span, text = sql.span(first, last), "1 = 1"
        elif first == parts[0][0]:
            span, text = (sql.tokens[first].start, sql.tokens[last + 2].start), ""
        else:
            span, text = (sql.tokens[first - 2].end, sql.tokens[last].end), ""
        category = "join-fan-out" if joins_columns else "wrong-filter"
        why, case = f"The condition {shown} is left out.", f"a row that only {shown} keeps out"
        yield Edit("no-condition", *span, text, category, why, case)


def _conjuncts(sql: _Sql, first: int) -> list[tuple[int, int]]:
    """The first and last token of each part that `AND` joins. With an `OR` between them, the condition is one part."""
    places = []
    for at in level(sql.tokens, first):
        is_call = sql.word(at) in ("LEFT", "RIGHT") and sql.word(at + 1) == "("
        if sql.word(at) in _CLAUSE_ENDS and not is_call:
            break
        places.append(at)
    if not places:
        return []
    if any(sql.word(at) == "OR" for at in places):
        return [(first, places[-1])]
    parts, in_between = [], False
    for at in places:
        if sql.word(at) == "AND" and not in_between:
            parts.append((first, at - 1))
            first = at + 1
        elif sql.word(at) in ("AND", "BETWEEN"):
            in_between = sql.word(at) == "BETWEEN"
    return [*parts, (first, places[-1])] if first <= places[-1] else []


def _between(sql: _Sql, first: int, last: int) -> Iterator[Edit]:
    places = {sql.word(at): at for at in level(sql.tokens, first) if at <= last}
    if {"BETWEEN", "AND"} <= places.keys() and not places.keys() & {"NOT", "OR"} and places["AND"] < last:
        between, both = places["BETWEEN"], places["AND"]
        value, low, high = sql.source(first, between - 1), sql.source(between + 1, both - 1), sql.source(both + 1, last)
        text, shown = f"{value} >= {low} {sql.source(both, both)} {value} < {high}", sql.shown(first, last)
        why, case = f"{shown} loses its upper end.", f"a value exactly at the upper end of {shown}"
        yield Edit("boundary", *sql.span(first, last), text, _boundary_class(sql.source(first, last)), why, case)


def _boundaries(sql: _Sql, at: int) -> Iterator[Edit]:
    word = sql.word(at)
    if word not in _BOUNDARIES or {sql.word(at - 1), sql.word(at + 1)} & {"<", ">"}:
        return
    line = sql.line(at)
    if not re.search(r"\b(array|map|struct|row)\s*<", line, re.I):
        why = f"`{_BOUNDARIES[word]}` in place of `{word}` puts a value at the limit on the wrong side."
        case = f"a value exactly at the limit of `{word}` in {_quoted(line)}"
        yield Edit("boundary", *sql.span(at, at), _BOUNDARIES[word], _boundary_class(line), why, case)


def _boundary_class(code: str) -> str:
    return "time-boundary" if _ABOUT_TIME.search(code) else "wrong-filter"


def _distinct(sql: _Sql, at: int) -> Iterator[Edit]:
    word, following = sql.word(at), sql.word(at + 1)
    if following == ";":
        return
    if word == "DISTINCT" and sql.word(at - 1) in ("SELECT", "(") and following != "ON":
        span, why = (sql.tokens[at].start, sql.tokens[at + 1].start), "Without DISTINCT, repeats are counted or kept."
        yield Edit("no-distinct", *span, "", "duplicate-records", why, f"a repeat in {_quoted(sql.line(at))}")
    elif word == "UNION" and following not in ("ALL", "DISTINCT"):
        why, case = "UNION ALL keeps repeated rows.", "a repeated row in the UNION"
        yield Edit("union-all", *sql.span(at, at), sql.spelled("UNION ALL", at), "duplicate-records", why, case)
    elif word == "UNION" and following == "ALL":
        why, case = "UNION merges rows that only look alike.", "two equal rows in the UNION ALL"
        yield Edit("union", *sql.span(at, at + 1), sql.source(at, at), "wrong-key", why, case)
    elif word in ("SUM", "COUNT") and following == "(" and sql.word(at + 2) not in ("DISTINCT", "*", "1"):
        last = closing(sql.tokens, at + 1)
        call = sql.shown(at, last)
        if sql.word(last + 1) != "OVER":
            why, case = f"With DISTINCT, {call} takes equal values once.", f"two equal values in one group of {call}"
            yield Edit("distinct", *sql.span(at + 1, at + 1), sql.spelled("(DISTINCT ", at), "wrong-key", why, case)
        if word == "COUNT":
            why, case = f"COUNT(*) also counts the nulls that {call} leaves out.", f"a null in {call}"
            yield Edit("counts-nulls", *sql.span(at + 1, last), "(*)", "null-handling", why, case)


def _functions(sql: _Sql, at: int) -> Iterator[Edit]:
    word = sql.word(at)
    for other in _FUNCTIONS.get(word, ()) if sql.word(at + 1) == "(" else ():
        call = sql.shown(at, closing(sql.tokens, at + 1))
        case = f"a tie in the order of {call}" if "RANK" in other else f"several different values for {call}"
        kind, why = f"{other}-for-{word}".lower().replace("_", "-"), f"{other} stands in place of {call}."
        yield Edit(kind, *sql.span(at, at), sql.spelled(other, at), "wrong-calculation", why, case)


def _orders(sql: _Sql, at: int) -> Iterator[Edit]:
    """The first key of a window's order, of an aggregate's, or of a query with a limit."""
    if sql.word(at) != "ORDER BY":
        return
    places = list(level(sql.tokens, at))[1:]
    if not places or not (sql.tokens[at].depth or any(sql.word(place) == "LIMIT" for place in places)):
        return
    ends = (",", "ASC", "DESC", "NULLS", "ROWS", "RANGE", "GROUPS", "LIMIT", "SEPARATOR")
    end = next((place for place in places[1:] if sql.word(place) in ends), places[-1] + 1)
    key, last = sql.shown(at + 1, end - 1), end if sql.word(end) in ("ASC", "DESC") else end - 1
    text = "" if sql.word(end) == "DESC" else sql.spelled(" DESC", at)
    why, case = f"The order by {key} is reversed.", f"rows of one group that differ in {key}"
    yield Edit("reversed-order", sql.tokens[end - 1].end, sql.tokens[last].end, text, "wrong-calculation", why, case)


def _defaults(sql: _Sql, at: int) -> Iterator[Edit]:
    if sql.word(at) in ("COALESCE", "IFNULL", "NVL") and sql.word(at + 1) == "(":
        last = closing(sql.tokens, at + 1)
        if comma := next((place for place in level(sql.tokens, at + 2) if sql.word(place) == ","), None):
            value = sql.source(at + 2, comma - 1)
            why, case = f"A null in {_quoted(value)} gets no default.", f"a null in {_quoted(value)}"
            yield Edit("no-default", *sql.span(at, last), f"({value})", "null-handling", why, case)


def _units(sql: _Sql, at: int) -> Iterator[Edit]:
    if at and sql.word(at) in ("/", "*") and re.fullmatch(r"(100|1000|1024|60|3600|86400)(\.0*)?", sql.word(at + 1)):
        shown, span = sql.shown(at, at + 1), (sql.tokens[at - 1].end, sql.tokens[at + 1].end)
        why, case = f"Without {shown} the value is in another unit.", f"a value that {shown} changes"
        yield Edit("wrong-unit", *span, "", "unit-or-format", why, case)


def _recursive_parts(sql: _Sql) -> Iterator[tuple[int, int]]:
    """The body of each common table expression that reads itself, from its `UNION` on."""
    for at, token in enumerate(sql.tokens):
        if token.word != "AS" or sql.word(at + 1) != "(" or not at:
            continue
        name = at - 1
        if sql.word(name) == ")":  # Its columns are listed.
            name = max((n for n in range(name) if sql.tokens[n].depth <= token.depth), default=1) - 1
        last = closing(sql.tokens, at + 1)
        union = next((n for n in range(at, last) if sql.word(n) == "UNION"), last)
        if any(sql.word(n) == sql.word(name) for n in range(union, last)):
            yield sql.span(union, last)
