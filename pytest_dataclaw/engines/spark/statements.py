"""A production script, read the way Hive's client would: variables are filled in, and the cluster is left out."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field

from pytest_dataclaw.engines.script import Dialect, fill, mask, split

DIALECT = Dialect(
    backslash_escapes=True, double_quoted_strings=True, backticks=True, raw_strings=True, nested_comments=True
)

_ASSIGNMENT = re.compile(r"SET\s+(hivevar:|hiveconf:)?([^\s=]+)\s*=(.*)", re.I | re.S)
_CLUSTER = re.compile(r"(?:hive|mapred|mapreduce|tez|yarn|dfs|io)\.", re.I)
_HONOURED = re.compile(r"hive\.(?:exec\.(?:max\.)?dynamic\.partition|default\.fileformat$)")
_DEFINITION = re.compile(r"(?:CREATE|ALTER)\s+(?:EXTERNAL\s+|TEMPORARY\s+)*(?:TABLE|DATABASE|SCHEMA)\b", re.I)
_LOCATION = re.compile(r"\b(SET\s+)?LOCATION\s*'[^']*'", re.I)
_EXTERNAL = re.compile(r"(CREATE\s+(?:TEMPORARY\s+)?)EXTERNAL\b", re.I)


@dataclass
class Script:
    statements: list[str] = field(default_factory=list)
    notices: list[str] = field(default_factory=list)


def read_script(sql: str, params: Mapping[str, str]) -> Script:
    script = Script()
    variables = dict(params)
    for written in split(sql, DIALECT):
        statement = fill(written, variables)
        if assignment := _ASSIGNMENT.fullmatch(statement):
            namespace, key, value = (assignment[1] or "").lower(), assignment[2], assignment[3].strip()
            variables[key] = value
            if namespace != "hivevar:":
                script.statements += _setting(key, value)
        elif _DEFINITION.match(statement):
            script.statements += _in_the_warehouse(statement, script.notices)
        else:
            script.statements.append(statement)
    return script


def is_setting(statement: str) -> bool:
    """Spark answers these with a row, which is nobody's result."""
    return _ASSIGNMENT.fullmatch(statement) is not None


def _setting(key: str, value: str) -> list[str]:
    if key == "hive.support.quoted.identifiers":
        return [f"SET spark.sql.parser.quotedRegexColumnNames={value.lower() == 'none'}"]
    # The others tune a cluster. Spark refuses some (reducers = -1), and some name codecs that it lacks.
    return [] if _CLUSTER.match(key) and not _HONOURED.match(key) else [f"SET {key}={value}"]


def _in_the_warehouse(statement: str, notices: list[str]) -> list[str]:
    clauses = list(_LOCATION.finditer(mask(statement, DIALECT)))
    for clause in clauses:
        written = " ".join(statement[clause.start() : clause.end()].split())
        notices.append(f"{written} is ignored: every table is kept in the engine's own warehouse")
    if any(clause[1] for clause in clauses):
        return []
    for clause in reversed(clauses):
        statement = statement[: clause.start()] + statement[clause.end() :]
    external = _EXTERNAL.match(statement)
    return [external[1] + statement[external.end() :] if external else statement]
