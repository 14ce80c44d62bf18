"""What a query or a program does to a task's tables, as far as its text says. It feeds the process score alone."""

import re
from collections.abc import Collection, Iterator

from pytest_dataclaw.engines.script import Dialect, bare, split

Action = tuple[str, str]
"""`rows`, `schema` or `write`, and a table."""

_SCHEMA = re.compile(r"\s*(desc|describe|show|pragma)\b|.*\binformation_schema\b", re.I | re.S)
_ALL_COLUMNS = re.compile(r"\binformation_schema\.columns\b|\bshow\s+all\s+tables\b", re.I)
_QUERY = re.compile(r"[\s(]*(select|with|from|table|summarize|pivot|unpivot|values|checksum)\b", re.I)
_CHANGES = re.compile(
    r"(?<!show )\b(create|update|delete|merge|alter|drop|truncate|copy)\s|\b(insert|replace)\s+\w", re.I
)
_TARGET = r"\b(?:into|overwrite|table|view|exists|update|delete\s+from|truncate|copy)\s+(?:\w+\.)*"
_PYTHON_WRITES = re.compile(
    r"\.(saveAsTable|insertInto|writeTo)\b|\binsert\s+(into|overwrite)\b|\bcreate\s+table\b", re.I
)


def of_sql(sql: str, dialect: Dialect, tables: Collection[str], outputs: Collection[str]) -> list[Action]:
    actions: list[Action] = []
    for statement in split(sql, dialect):
        code = re.sub(r"[`\"]", "", bare(statement, dialect))
        written = list(_named(code, outputs, _TARGET)) if _CHANGES.search(code) else []
        if written:
            actions += [("write", name) for name in written]
        elif _SCHEMA.match(code):
            named = list(_named(statement, tables)) or (tables if _ALL_COLUMNS.search(code) else ())
            actions += [("schema", name) for name in named]
        elif _QUERY.match(code):
            actions += [("rows", name) for name in _named(code, tables)]
    return actions


def of_python(source: str, tables: Collection[str], outputs: Collection[str]) -> list[Action]:
    written = list(_named(source, outputs)) if _PYTHON_WRITES.search(source) else []
    return [("write", name) for name in written] or [("rows", name) for name in _named(source, tables)]


def mentioned(text: str, tables: Collection[str]) -> list[str]:
    return list(_named(text, tables))


def _named(text: str, tables: Collection[str], before: str = r"(?<!\w)") -> Iterator[str]:
    """A table is named by its last part, unless that comes after another of the task's databases."""
    databases = {name.partition(".")[0] for name in tables if "." in name}
    for name in tables:
        database, _, short = name.rpartition(".")
        others = "".join(rf"(?<!\b{re.escape(other)}\.)" for other in databases - {database})
        if re.search(rf"{before}{others}{re.escape(short)}(?!\w)", text, re.I):
            yield name
