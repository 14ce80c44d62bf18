"""What a query or a program does to a task's tables, as far as its text says. It feeds the process score alone."""

import re
from collections.abc import Collection, Iterable

from pytest_dataclaw.engines import Dialect
from pytest_dataclaw.engines.sql.script import split, strip_literals
from pytest_dataclaw.kinds.pipeline.statements import analyse, words

Action = tuple[str, str]
"""`rows`, `schema` or `write`, and a table."""

Copies = dict[str, set[str]]
"""For each table or view that the agent made for itself, the task's tables that it was filled from."""

_MOST_STATEMENTS = 500
"""A longer script is a load of rows, and reading all of it would use up the agent's time."""

_ALL_COLUMNS = (
    r"information_schema\.columns|duckdb_columns|duckdb_tables|pg_attribute|sqlite_(master|schema)|pragma_table_x?info"
    r"|jdbc\.columns|show\s+all\s+tables"
)
_SCHEMA = re.compile(rf"^(desc|describe|show|pragma)\b|\b(information_schema|pg_catalog|{_ALL_COLUMNS})\b", re.I)
_PYTHON_WRITES = re.compile(
    r"\.(saveAsTable|insertInto|writeTo)\b|\binsert\s+(into|overwrite)\b|\bcreate\s+table\b", re.I
)
_PYTHON_READS = re.compile(r"(?:\.table\(\s*f?[\"']|\bfrom\s+)([\w.`]+)", re.I)


def of_sql(
    sql: str, dialect: Dialect, tables: Collection[str], outputs: Collection[str], copies: Copies | None = None
) -> list[Action]:
    """Reading a copy counts as reading what it was filled from. `copies` is updated, for the next call."""
    actions: list[Action] = []
    copies = {} if copies is None else copies
    for text in split(sql, dialect)[:_MOST_STATEMENTS]:
        statement, code = analyse(text, dialect), strip_literals(text, dialect).replace('"', "").replace("`", "")
        read = set(resolved(statement.reads, tables))
        read = read.union(*(copies.get(_short(name), ()) for name in statement.reads))
        if written := resolved(statement.writes, outputs):
            actions += [("write", name) for name in written]
        elif statement.writes:
            for name in statement.writes:
                copies.setdefault(_short(name), set()).update(read)
        elif _SCHEMA.search(code):
            named = mentioned(text, tables) or (tables if re.search(_ALL_COLUMNS, code, re.I) else ())
            actions += [("schema", name) for name in named]
        elif statement.shows_rows:
            actions += [("rows", name) for name in tables if name in read]
    return actions


def of_python(source: str, tables: Collection[str], outputs: Collection[str]) -> list[Action]:
    writes = list(_PYTHON_WRITES.finditer(source))
    if not writes or not (written := mentioned(source, outputs)):
        return [("rows", name) for name in mentioned(source, tables)]
    rest = source[writes[-1].end() :]
    shown = mentioned(" ".join(_PYTHON_READS.findall(rest)), outputs) if re.search(r"\.show\(|print\(", rest) else []
    return [("write", name) for name in written] + [("rows", name) for name in shown]


def named_in_sql(sql: str, dialect: Dialect, tables: Collection[str]) -> list[str]:
    return resolved({name for text in split(sql, dialect) for name in analyse(text, dialect).reads}, tables)


def mentioned(text: str, tables: Collection[str]) -> list[str]:
    return resolved(words(text), tables)


def resolved(names: Iterable[str], tables: Collection[str]) -> list[str]:
    """A name means each table with its last part, unless it begins with another of the task's databases."""
    databases = {name.partition(".")[0] for name in tables if "." in name}
    exact, loose = set(), set()
    for name in names:
        *qualifiers, short = name.split(".")
        if qualifiers and qualifiers[-1] in databases:
            exact.add(f"{qualifiers[-1]}.{short}")
        else:
            loose.add(short)
    return [name for name in tables if name in exact or _short(name) in loose]


def _short(name: str) -> str:
    return name.rpartition(".")[2]
