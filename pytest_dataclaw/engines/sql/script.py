"""SQL files as people write them: cut into statements the way each engine's own command-line client would.

Nothing here parses SQL. It only knows where comments, strings and quoted names start and end, and it reads each
character a bounded number of times. What is left open runs to the end of the file, for the engine to report.
"""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Literal

_Kind = Literal["code", "comment", "string", "name", "rows", "end"]

_VARIABLE = re.compile(r"\$\{(?:hivevar:|hiveconf:)?([^${}\s]+)\}")
_DELIMITER = re.compile(r"""delimiter[ \t]+(['"`]?)(\S{1,16})\1(?!\S)[^\r\n]*""", re.I)
_COMMENT_MARK = re.compile(r"/\*|\*/")
_LINE = re.compile(r"[^\r\n]*")
_BLANK = re.compile(r"[\s\ufeff]+")
_OPENS_SET = re.compile(r"\bSTATEMENT\s+SET\s+BEGIN\b", re.I)
_COPY_IN = re.compile(r"COPY\s.*?\bFROM\s+STDIN\b", re.I | re.S)
_END_OF_ROWS = re.compile(r"^\\\.(?=\r?$)", re.M)
_RESTRICT = re.compile(r"\\(?:un)?restrict\b[^\r\n]*")
_PLAIN = {quote: re.compile(f"(?:[^{quote}]++|{quote}{quote})*+{quote}?") for quote in "'\"`"}
_ESCAPED = {quote: re.compile(rf"(?:[^{quote}\\]++|\\.?|{quote}{quote})*+{quote}?", re.S) for quote in "'\""}


@dataclass(frozen=True)
class Dialect:
    """How an engine departs from standard SQL's `'strings'`, `"names"`, `--` and `/* */`."""

    backslash_escapes: bool = False
    double_quoted_strings: bool = False
    """`"a"` is a string, not a name."""
    backticks: bool = False
    raw_strings: bool = False
    """In `r'a\\'` the backslash is a character."""
    dollar_quotes: bool = False
    """PostgreSQL's `$tag$a$tag$`, and its `E'a\\n'`."""
    hash_comments: bool = False
    spaced_dashes: bool = False
    """`--` starts a comment only before white space, so `1--1` is 2."""
    nested_comments: bool = False
    executable_comments: bool = False
    """`/*! a */` is code."""
    delimiter: bool = False
    """A line `DELIMITER //` changes what ends a statement."""
    statement_sets: bool = False
    """Flink's statement sets are one statement, always spelled `EXECUTE STATEMENT SET BEGIN ... END`."""
    parser: str = ""
    """The nearest of sqlglot's dialects, by which the process score reads statements. No SQL is rewritten."""
    psql: bool = False
    """The lines after `COPY ... FROM stdin;` are its rows, up to `\\.`, and a line `\\restrict` is passed over."""


def split(sql: str, dialect: Dialect) -> list[str]:
    """The statements, each without its terminator and the comments around it. Empty ones are dropped."""
    statements = []
    first = last = None
    for kind, start, end in _pieces(sql, dialect):
        if kind == "end":
            if first is not None:
                statements.append(sql[first:last].rstrip())
            first = None
        elif kind != "comment" and not sql[start:end].isspace():
            first, last = start if first is None else first, end
    if first is not None:
        statements.append(sql[first:last].rstrip())
    return list(_join_sets(statements, dialect)) if dialect.statement_sets else statements


def statement_ends(sql: str, dialect: Dialect) -> list[int]:
    """The place after each terminator."""
    return [end for kind, _, end in _pieces(sql, dialect) if kind == "end"]


def fill(sql: str, params: Mapping[str, str]) -> str:
    """Put values in for `${name}`, `${hivevar:name}` and `${hiveconf:name}`. An unknown name stays as written."""
    return _VARIABLE.sub(lambda found: params.get(found[1], found[0]), sql)


def strip_literals(statement: str, dialect: Dialect) -> str:
    """The statement with a space for each comment and `''` for each string, so that keywords can be searched."""
    blanks = {"comment": " ", "rows": " ", "string": "''"}
    return "".join(blanks.get(kind) or statement[start:end] for kind, start, end in _pieces(statement, dialect)).strip()


def mask(statement: str, dialect: Dialect) -> str:
    """Like `strip_literals`, but every character keeps its place, so that a match can be cut out of the statement."""
    parts = []
    for kind, start, end in _pieces(statement, dialect):
        if kind in ("comment", "rows"):
            parts.append(" " * (end - start))
        elif kind == "string" and end - start > 1:
            parts.append("'" + " " * (end - start - 2) + "'")
        else:
            parts.append(statement[start:end])
    return "".join(parts)


def copied_rows(statement: str) -> tuple[str, str | None]:
    """A `COPY ... FROM stdin` of `split` as the command and its rows. Any other statement has none."""
    if _COPY_IN.match(statement):
        for kind, start, end in _pieces(statement, Dialect(dollar_quotes=True, nested_comments=True, psql=True)):
            if kind == "rows":
                return statement[:start], statement[start:end].partition("\n")[2].removesuffix("\\.")
    return statement, None


def _pieces(sql: str, dialect: Dialect) -> Iterator[tuple[_Kind, int, int]]:
    """Spans that cover the text. White space before a statement counts as a comment."""
    marks = _marks(dialect, ";")
    at, first, between = 0, 0, True
    while at < len(sql):
        first = at if between else first
        if between and (blank := _BLANK.match(sql, at) or (dialect.psql and _RESTRICT.match(sql, at))):
            yield "comment", at, blank.end()
            at = blank.end()
        elif between and dialect.delimiter and (command := _DELIMITER.match(sql, at)):
            marks = _marks(dialect, command[2])
            yield "comment", at, command.end()
            at = command.end()
        elif mark := marks.search(sql, at):
            if mark.start() > at:
                yield "code", at, mark.start()
                between = False
            kind, at = _close(sql, mark, dialect)
            if kind == "end" and dialect.psql and _COPY_IN.match(sql, first, at):
                at = last.end() if (last := _END_OF_ROWS.search(sql, at)) else len(sql)
                yield "rows", mark.start(), at
                yield "end", at, at
            else:
                yield kind, mark.start(), at
            between = kind == "end" or (between and kind == "comment")
        else:
            yield "code", at, len(sql)
            return


def _marks(dialect: Dialect, terminator: str) -> re.Pattern[str]:
    """Whatever ends a run of plain code."""
    dashes = r"--(?!\S)" if dialect.spaced_dashes else "--"
    options = [
        f"(?P<end>{re.escape(terminator)})",
        f"(?P<line>{dashes}|#)" if dialect.hash_comments else f"(?P<line>{dashes})",
        r"(?P<block>/\*)",
        "(?P<quote>['\"`])" if dialect.backticks else "(?P<quote>['\"])",
    ]
    if dialect.raw_strings:
        options.append(r"""(?P<raw>\b[rR]['"])""")
    if dialect.dollar_quotes:
        options += [r"(?P<dollar>(?<![\w$])\$(?:[^\W\d]\w*+)?\$)", r"(?P<escaped>\b[eE]')"]
    return re.compile("|".join(options))


def _close(sql: str, mark: re.Match[str], dialect: Dialect) -> tuple[_Kind, int]:
    """What the mark opens, and where that ends."""
    at, quote = mark.end(), mark[0][-1]
    match mark.lastgroup:
        case "end":
            return "end", at
        case "line":
            return "comment", _past(_LINE, sql, at)
        case "block":
            end = _comment_end(sql, at, dialect.nested_comments)
            # An open comment is passed on as code: dropping it would silently drop the rest of the file.
            if end is None or (dialect.executable_comments and sql.startswith("!", at)):
                return "code", end or len(sql)
            return "comment", end
        case "dollar" | "raw":
            closer = quote if mark.lastgroup == "raw" else mark[0]
            found = sql.find(closer, at)
            return "string", len(sql) if found < 0 else found + len(closer)
        case "escaped":
            return "string", _past(_ESCAPED[quote], sql, at)
    if quote == "`" or (quote == '"' and not dialect.double_quoted_strings):
        return "name", _past(_PLAIN[quote], sql, at)
    return "string", _past((_ESCAPED if dialect.backslash_escapes else _PLAIN)[quote], sql, at)


def _past(pattern: re.Pattern[str], sql: str, at: int) -> int:
    found = pattern.match(sql, at)
    return found.end() if found else at


def _comment_end(sql: str, at: int, nested: bool) -> int | None:
    if not nested:
        found = sql.find("*/", at)
        return None if found < 0 else found + 2
    depth = 1
    for mark in _COMMENT_MARK.finditer(sql, at):
        depth += 1 if mark[0] == "/*" else -1
        if depth == 0:
            return mark.end()
    return None


def _join_sets(statements: list[str], dialect: Dialect) -> Iterator[str]:
    members: list[str] = []
    for statement in statements:
        code = " ".join(strip_literals(statement, dialect).upper().split())
        if members and code == "END":
            yield "\n".join([*members, "END"])
            members = []
        elif not members and code == "BEGIN STATEMENT SET":
            members = ["EXECUTE STATEMENT SET BEGIN"]
        elif members or _OPENS_SET.search(code):
            members.append(statement + ";")
        else:
            yield statement
    if members:
        yield "\n".join(members)
