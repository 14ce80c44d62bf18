"""A production script, read the way Hive's client would: variables are filled in, and the cluster is left out."""

import re
from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass, field

from pytest_dataclaw.engines.builtin import SPARK_SQL
from pytest_dataclaw.engines.spark.definitions import LACKING_CODECS, portable, with_text_default
from pytest_dataclaw.engines.spark.load_data import STAGING_TABLE, Load
from pytest_dataclaw.engines.sql.script import fill, mask, split, strip_literals

_ASSIGNMENT = re.compile(r"SET\s+(hivevar:|hiveconf:)?([^\s=]+)\s*=(.*)", re.I | re.S)
_CLUSTER = re.compile(
    r"(?:hive|mapred|mapreduce|tez|yarn|dfs|io)\."
    r"|spark\.(?:executor|driver|yarn|dynamicAllocation|master|memory|shuffle|serializer|network|speculation)\b",
    re.I,
)
_HONOURED = re.compile(r"hive\.(?:exec\.(?:max\.)?dynamic\.partition|default\.fileformat$)")
_DEFINITION = re.compile(r"(?:CREATE|ALTER)\s+(?:EXTERNAL\s+)?(?:TABLE|DATABASE|SCHEMA)\b", re.I)
_LOCATION = re.compile(r"\b(SET\s+)?LOCATION\s*'[^']*'", re.I)
_EXTERNAL = re.compile(r"(CREATE\s+)EXTERNAL\b", re.I)
_QUERY = re.compile(r"[(\s]*(?:SELECT|WITH|FROM|VALUES|TABLE)\b", re.I)
_INSERT = re.compile(r"\bINSERT\s+(?:INTO|OVERWRITE)\b", re.I)
_OVERWRITTEN = re.compile(r"\binsert\s+overwrite\s+(?:table\s+)?(?:\w+\.)*(\w+)")
_SUBQUERY = re.compile(r"(\b\w+|[^\w\s])\s*\(\s*(?:select|with)\b")
_BEFORE_A_RELATION = ("from", "join", "as", "union", "all")
_USE = re.compile(r"USE\s+(?:(?:DATABASE|SCHEMA|NAMESPACE)\s+)?`?(\w+)`?", re.I)
_TEMPORARY = re.compile(r"CREATE\s+TEMPORARY\s+(?:EXTERNAL\s+)?TABLE\s+(?:IF\s+NOT\s+EXISTS\s+)?([\w.`]+)", re.I)
_DROP = re.compile(r"DROP\s+TABLE\s+(?:IF\s+EXISTS\s+)?([\w.`]+)", re.I)
_CREATE = re.compile(r"CREATE\s+(EXTERNAL\s+)?TABLE\s+(?:IF\s+NOT\s+EXISTS\s+)?([\w.`]+)", re.I)
_PARTITION = r"PARTITION\s*\((?:[^()]|\([^()]*\))*\)"
_ADD_PARTITION = re.compile(
    rf"ALTER\s+TABLE\s+([\w.`]+)\s+ADD\s+(?:IF\s+NOT\s+EXISTS\s+)?({_PARTITION})\s*LOCATION\s*'\s*'", re.I
)
_LOAD = re.compile(
    rf"LOAD\s+DATA\s+(LOCAL\s+)?INPATH\s*('\s*')\s*(OVERWRITE\s+)?INTO\s+TABLE\s+([\w.`]+)\s*({_PARTITION})?", re.I
)
_RESOURCE = re.compile(r"ADD\s+(JAR|FILE)\s+['\"]?([^\s'\"]+)['\"]?", re.I)
_SHELL_VARIABLE = re.compile(r"(?<!\\)\$([A-Za-z_]\w*)", re.A)
_DOTTED_NAME = re.compile(r"(?<![.`])`(\w+)\.(\w+)`(?!`)")
_DECLARES = re.compile(
    r"(?:(?:CREATE|DROP)\s+(?:(?:EXTERNAL\s+|TEMPORARY\s+)*TABLE|(?:OR\s+REPLACE\s+)?VIEW)(?:\s+IF(?:\s+NOT)?\s+EXISTS)?"
    r"|ALTER\s+\w+\s+\S+\s+RENAME\s+TO)\s*",
    re.I,
)


@dataclass(frozen=True)
class Surroundings:
    """What the engine has as a script starts. Without an engine: every class, and no table or file."""

    has_class: Callable[[str], bool] = lambda name: True
    has_table: Callable[[str], bool] = lambda name: False
    files_at: Callable[[str], list[str]] = lambda path: []
    """Where the files at a cluster's path are in the sandbox."""
    workspace: str = ""
    filled: Collection[str] = ()
    """The tables that are about to get a task's rows."""


@dataclass
class HiveScript:
    statements: list[str] = field(default_factory=list)
    notices: list[str] = field(default_factory=list)
    temporary: list[tuple[int, str, bool]] = field(default_factory=list)
    """Spark has no temporary tables, so they are ordinary ones: each statement that makes or drops one, by index."""
    loads: dict[int, Load] = field(default_factory=dict)
    """The `LOAD DATA` statements, by index."""

    def cleanup(self, done: int) -> list[str]:
        """What ends the session, after so many statements."""
        exists = {table: made for index, table, made in self.temporary if index < done}
        exists[STAGING_TABLE] = done in self.loads
        return [f"DROP TABLE IF EXISTS {table}" for table in exists if exists[table]]


def read_script(
    sql: str, params: Mapping[str, str], surroundings: Surroundings | None = None, from_shell: bool = False
) -> HiveScript:
    """SQL that was cut out of a shell script has its parameters as `$name`. `from_shell` says that a shell has run."""
    reader = _Reader(surroundings or Surroundings(), from_shell)
    variables = dict(params)
    for statement in split(sql, SPARK_SQL):
        if statement.lower() in ("exit", "quit"):
            break
        if not from_shell:
            statement = with_shell_parameters(statement, params)
        statement = fill(statement, variables)
        if assignment := _ASSIGNMENT.fullmatch(statement):
            namespace, key, value = (assignment[1] or "").lower(), assignment[2], assignment[3].strip()
            variables[key] = value
            if namespace != "hivevar:":
                reader.script.statements += _setting(key, value)
        else:
            reader.add(statement)
    return reader.script


class _Reader:
    """Rewrites each statement in the light of those before it."""

    def __init__(self, surroundings: Surroundings, from_shell: bool) -> None:
        self.script = HiveScript()
        self._around, self._from_shell = surroundings, from_shell
        self._database = "default"
        self._declared: set[str] = set()
        self._has_own_jar = False

    def add(self, statement: str) -> None:
        script, statement = self.script, self._with_split_names(statement)
        if used := _USE.fullmatch(statement):
            self._database = used[1].lower()
        elif named := _TEMPORARY.match(statement) or _DROP.match(statement):
            made = named.re is _TEMPORARY
            script.temporary.append((len(script.statements), self._qualified(named[1]), made))
            statement = f"CREATE TABLE {statement[named.start(1) :]}" if made else statement
        if _DEFINITION.match(statement):
            self._add_definition(statement)
        elif resource := _RESOURCE.fullmatch(statement):
            self._add_resource(resource)
        elif statement[:4].upper() == "LOAD" and (load := _LOAD.fullmatch(mask(statement, SPARK_SQL))):
            path, partition = (statement[slice(*load.span(part))] for part in (2, 5))
            self._add_load(
                statement, Load(path[1:-1], bool(load[1]), bool(load[3]), self._qualified(load[4]), partition)
            )
        else:
            script.statements.append(with_text_default(statement, always=self._from_shell))

    def _add_definition(self, statement: str) -> None:
        script, load = self.script, self._supplied_rows(statement)
        if created := _CREATE.match(statement):
            gets_rows = self._gets_rows(created[2])

            def usable(name: str) -> bool:
                if gets_rows and name.endswith(".RegexSerDe"):  # It can only read.
                    return False
                return self._has_own_jar or self._around.has_class(name)

            statement = portable(statement, usable, script.notices)
        script.statements += in_the_warehouse(statement, [] if load else script.notices)
        if load:
            self._add_load(load.statement(load.path), load)

    def _add_load(self, statement: str, load: Load) -> None:
        if self._gets_rows(load.table) and not self._around.files_at(load.path):
            self.script.notices.append(f"LOAD DATA from {load.path} is ignored: the task's data fills {load.table}")
        else:
            self.script.loads[len(self.script.statements)] = load
            self.script.statements.append(statement)

    def _supplied_rows(self, statement: str) -> Load | None:
        """What fills an external table or a new partition whose `LOCATION` has files in the workspace."""
        code = mask(statement, SPARK_SQL)
        created, location = _CREATE.match(code), _LOCATION.search(code)
        if added := _ADD_PARTITION.fullmatch(code):
            table, partition = added[1], statement[slice(*added.span(2))]
        elif created and created[1] and not re.search(r"\bPARTITIONED\s+BY\b|\bSELECT\b", code, re.I):
            table, partition = created[2], ""
        else:
            return None
        path = statement[code.index("'", location.start()) + 1 : location.end() - 1] if location else ""
        files = self._around.files_at(path) if path.strip("/.") else []
        if files and files[0].startswith(f"{self._around.workspace}/"):
            return Load(path, True, True, self._qualified(table), partition)
        return None

    def _add_resource(self, resource: re.Match[str]) -> None:
        kind, found = resource[1].upper(), self._around.files_at(resource[2])
        if kind == "JAR" and not found:
            self.script.notices.append(f"ADD JAR {resource[2]} is ignored: the workspace has no such file")
            return
        self._has_own_jar |= kind == "JAR"
        is_file = len(found) == 1 and found[0].rpartition("/")[2] == resource[2].rpartition("/")[2]
        self.script.statements.append(f"ADD {kind} '{found[0]}'" if is_file else resource[0])

    def _with_split_names(self, statement: str) -> str:
        """Hive 2 writes a table as `db.table` in one pair of quotes. A column's name can have a dot too."""
        if not _DOTTED_NAME.search(statement) and not _DECLARES.match(statement):
            return statement
        code = mask(statement, SPARK_SQL)
        declares = _DECLARES.match(code)
        if declares and (name := re.match(r"[\w.`]+", code[declares.end() :])):
            self._declared.add(self._qualified(name[0]))
        for found in reversed(list(_DOTTED_NAME.finditer(code))):
            table = self._qualified(found[0])
            is_alias = code[max(0, found.start() - 20) : found.start()].upper().split()[-1:] in (["AS"], ["BY"])
            if not is_alias and (table in self._declared or self._around.has_table(table)):
                statement = f"{statement[: found.start()]}`{found[1]}`.`{found[2]}`{statement[found.end() :]}"
        return statement

    def _gets_rows(self, table: str) -> bool:
        return self._qualified(table).removeprefix("default.") in self._around.filled

    def _qualified(self, written: str) -> str:
        table = written.replace("`", "").lower()
        return table if "." in table else f"{self._database}.{table}"


def with_shell_parameters(sql: str, params: Mapping[str, str]) -> str:
    """Fill in `$name`, where that is a declared parameter."""
    return _SHELL_VARIABLE.sub(lambda found: params.get(found[1], found[0]), sql)


def is_setting(statement: str) -> bool:
    """Spark answers these with a row, which must not replace the result of an earlier query."""
    return _ASSIGNMENT.fullmatch(statement) is not None


def is_query(statement: str) -> bool:
    code = strip_literals(statement, SPARK_SQL)
    return bool(_QUERY.match(code)) and not _INSERT.search(code)


def may_overwrite_its_input(statement: str) -> bool:
    """Spark refuses most such statements before it touches a file, but does not look into subqueries of expressions."""
    code = strip_literals(statement, SPARK_SQL).replace("`", "").lower()
    targets = _OVERWRITTEN.findall(code)
    if any(len(re.findall(rf"\b{target}\b", code)) > 1 for target in targets):
        return True
    return bool(targets) and any(word not in _BEFORE_A_RELATION for word in _SUBQUERY.findall(code))


def _setting(key: str, value: str) -> list[str]:
    if key == "hive.support.quoted.identifiers":
        return [f"SET spark.sql.parser.quotedRegexColumnNames={value.lower() == 'none'}"]
    if "compress" in key and value.lower() in LACKING_CODECS:
        return []
    # The others tune a cluster. Spark refuses some (reducers = -1), and some name codecs that it lacks.
    return [] if _CLUSTER.match(key) and not _HONOURED.match(key) else [f"SET {key}={value}"]


def in_the_warehouse(statement: str, notices: list[str]) -> list[str]:
    clauses = list(_LOCATION.finditer(mask(statement, SPARK_SQL)))
    for clause in clauses:
        written = " ".join(statement[clause.start() : clause.end()].split())
        notices.append(f"{written} is ignored: every table is kept in the engine's own warehouse")
    if any(clause[1] for clause in clauses):
        return []
    for clause in reversed(clauses):
        statement = statement[: clause.start()] + statement[clause.end() :]
    external = _EXTERNAL.match(statement)
    return [external[1] + statement[external.end() :] if external else statement]
