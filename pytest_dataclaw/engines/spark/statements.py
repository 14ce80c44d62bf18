"""A production script, read the way Hive's client would: variables are filled in, and the cluster is left out."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field

from pytest_dataclaw.engines.script import Dialect, bare, fill, mask, split

DIALECT = Dialect(
    backslash_escapes=True, double_quoted_strings=True, backticks=True, raw_strings=True, nested_comments=True
)

_ASSIGNMENT = re.compile(r"SET\s+(hivevar:|hiveconf:)?([^\s=]+)\s*=(.*)", re.I | re.S)
_CLUSTER = re.compile(r"(?:hive|mapred|mapreduce|tez|yarn|dfs|io)\.", re.I)
_HONOURED = re.compile(r"hive\.(?:exec\.(?:max\.)?dynamic\.partition|default\.fileformat$)")
_DEFINITION = re.compile(r"(?:CREATE|ALTER)\s+(?:EXTERNAL\s+)?(?:TABLE|DATABASE|SCHEMA)\b", re.I)
_LOCATION = re.compile(r"\b(SET\s+)?LOCATION\s*'[^']*'", re.I)
_EXTERNAL = re.compile(r"(CREATE\s+)EXTERNAL\b", re.I)
_QUERY = re.compile(r"[(\s]*(?:SELECT|WITH|FROM|VALUES|TABLE)\b", re.I)
_INSERT = re.compile(r"\bINSERT\s+(?:INTO|OVERWRITE)\b", re.I)
_OVERWRITTEN = re.compile(r"\binsert\s+overwrite\s+(?:table\s+)?(?:\w+\.)*(\w+)")
_SUBQUERY = re.compile(r"(\b\w+|[^\w\s])\s*\(\s*(?:select|with)\b")
_BEFORE_A_RELATION = ("from", "join", "as", "union", "all")
_USE = re.compile(r"USE\s+`?(\w+)`?", re.I)
_TEMPORARY = re.compile(r"CREATE\s+TEMPORARY\s+(?:EXTERNAL\s+)?TABLE\s+(?:IF\s+NOT\s+EXISTS\s+)?([\w.`]+)", re.I)
_DROP = re.compile(r"DROP\s+TABLE\s+(?:IF\s+EXISTS\s+)?([\w.`]+)", re.I)


@dataclass
class Script:
    statements: list[str] = field(default_factory=list)
    notices: list[str] = field(default_factory=list)
    temporary: list[tuple[int, str, bool]] = field(default_factory=list)
    """Spark has no temporary tables, so they are ordinary ones: each statement that makes or drops one, by index."""

    def cleanup(self, done: int) -> list[str]:
        """What ends the session, after so many statements."""
        exists = {table: made for index, table, made in self.temporary if index < done}
        return [f"DROP TABLE IF EXISTS {table}" for table in exists if exists[table]]


def read_script(sql: str, params: Mapping[str, str]) -> Script:
    script = Script()
    variables = dict(params)
    database = "default"
    for written in split(sql, DIALECT):
        statement = fill(written, variables)
        if assignment := _ASSIGNMENT.fullmatch(statement):
            namespace, key, value = (assignment[1] or "").lower(), assignment[2], assignment[3].strip()
            variables[key] = value
            if namespace != "hivevar:":
                script.statements += _setting(key, value)
            continue
        if used := _USE.fullmatch(statement):
            database = used[1].lower()
        elif named := _TEMPORARY.match(statement) or _DROP.match(statement):
            table, made = named[1].replace("`", "").lower(), named.re is _TEMPORARY
            script.temporary.append((len(script.statements), table if "." in table else f"{database}.{table}", made))
            statement = f"CREATE TABLE {statement[named.start(1) :]}" if made else statement
        script.statements += (
            _in_the_warehouse(statement, script.notices) if _DEFINITION.match(statement) else [statement]
        )
    return script


def is_setting(statement: str) -> bool:
    """Spark answers these with a row, which is nobody's result."""
    return _ASSIGNMENT.fullmatch(statement) is not None


def is_query(statement: str) -> bool:
    code = bare(statement, DIALECT)
    return bool(_QUERY.match(code)) and not _INSERT.search(code)


def may_overwrite_its_input(statement: str) -> bool:
    """Spark refuses most such statements before it touches a file, but does not look into subqueries of expressions."""
    code = bare(statement, DIALECT).replace("`", "").lower()
    targets = _OVERWRITTEN.findall(code)
    if any(len(re.findall(rf"\b{target}\b", code)) > 1 for target in targets):
        return True
    return bool(targets) and any(word not in _BEFORE_A_RELATION for word in _SUBQUERY.findall(code))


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
