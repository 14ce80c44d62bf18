"""A streaming job that ends in a plain query, as those for Flink's SQL client do. Its result is the one output."""

import re
from collections.abc import Collection
from dataclasses import replace
from pathlib import Path

from pytest_dataclaw.engines import Dialect, EngineSpec, Program, Result, TableName
from pytest_dataclaw.engines.sql.script import split, strip_literals
from pytest_dataclaw.kinds.pipeline.runners.base import Target, source_of
from pytest_dataclaw.kinds.pipeline.runners.sql import SqlScript
from pytest_dataclaw.text import read_text

_QUERY = re.compile(r"[\s(]*(?:select|with)\b", re.I)


class FinalQuery(SqlScript):
    def __init__(self, engine: EngineSpec, output: str, provided: bool) -> None:
        """`provided` says that the task declares the output's table."""
        super().__init__(engine)
        self._output, self._provided = output, provided
        self.guide = f"If the solution ends in a plain `SELECT`, that query's result fills `{output}`."

    def run(self, target: Target, program: Program, timeout: float) -> Result:
        sql, dialect = source_of(program), self.engine.dialect
        if program.entry in self.entries and _leaves_to_query(sql, dialect, self._output):
            *others, query = split(sql, dialect)
            table = TableName.parse(self._output).quoted("`")
            declared = self._provided or _declares(others, dialect, self._output)
            filling = f"INSERT INTO {table} {query}" if declared else f"CREATE TABLE {table} AS {query}"
            program = replace(
                program, files={**program.files, program.entry: "\n;\n".join([*others, filling]).encode()}
            )
        return super().run(target, program, timeout)


def for_final_query(engine: EngineSpec, reference: Path, output: str) -> FinalQuery | None:
    """None unless the task's reference leaves its output to a query."""
    if not _leaves_to_query(read_text(reference), engine.dialect, output):
        return None
    scripts = (read_text(file) for file in reference.parent.parent.glob("init/*.sql"))
    return FinalQuery(
        engine, output, any(_declares(split(sql, engine.dialect), engine.dialect, output) for sql in scripts)
    )


def _leaves_to_query(sql: str, dialect: Dialect, output: str) -> bool:
    """Whether the script ends in a query, and does not build the output itself."""
    codes, name = [_code(statement, dialect) for statement in split(sql, dialect)], _name(output)
    builds = rf"\b(?:into|overwrite)\s+{name}|^(?:create|replace)\b[\w\s]*?\b(?:table|view|exists)\s+{name}"
    filled = (code for code in codes if re.search(builds, code, re.I) and re.search(r"\b(select|values)\b", code, re.I))
    return bool(codes and _QUERY.match(codes[-1])) and not any(filled)


def _declares(statements: Collection[str], dialect: Dialect, output: str) -> bool:
    creates = re.compile(rf"create\s+(?:temporary\s+)?table\s+(?:if\s+not\s+exists\s+)?{_name(output)}", re.I)
    return any(creates.match(_code(statement, dialect)) for statement in statements)


def _code(statement: str, dialect: Dialect) -> str:
    return strip_literals(statement, dialect).replace("`", "")


def _name(output: str) -> str:
    return rf"(?:\w+\.)*{re.escape(output.rpartition('.')[2])}\b"
