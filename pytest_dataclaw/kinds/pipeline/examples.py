"""`claw example`: the oracle answers a few made-up rows, a limited number of times."""

import json
from collections.abc import Mapping, Sequence
from typing import Any

import pyarrow as pa

from pytest_dataclaw.errors import TaskError
from pytest_dataclaw.kinds.pipeline.contract import broken_promise
from pytest_dataclaw.kinds.pipeline.oracle import independent_oracle
from pytest_dataclaw.kinds.pipeline.play import without_reruns
from pytest_dataclaw.kinds.pipeline.task import PipelineTask
from pytest_dataclaw.kinds.pipeline.truth import Truth
from pytest_dataclaw.kinds.pipeline.warehouse import Tables
from pytest_dataclaw.tables.errors import TableError
from pytest_dataclaw.tables.types import conform
from pytest_dataclaw.toolbox import Call, Param, Reply, Request, Tool

_MOST_CHARACTERS = 100_000
_FORM = '{"table": [{"column": value, ...}, ...], ...}'


class RefusedError(Exception):
    """An example is not one that the task allows. The text says why."""


class Examples:
    def __init__(self, task: PipelineTask, visible: Truth) -> None:
        assert task.keys.examples
        self._task, self._visible, self._rules = task, visible, task.keys.examples
        self._left = self._rules.limit

    def tool(self) -> Tool:
        rows = Param("tables", f"JSON, as {_FORM}. A table left out is empty, and a column left out is null")
        return Tool("example", "Get the right outputs for a few made-up input rows.", (rows,), self._call)

    def tables(self, example: Any) -> Tables:
        """Every table of the task, with the example's rows in the types of the visible data."""
        loaded = self._visible.first.before
        if not isinstance(example, dict) or not all(map(_is_rows, example.values())):
            raise RefusedError(f"write it as {_FORM}")
        if unknown := [name for name in example if name not in loaded]:
            raise RefusedError(f"there is no table {unknown[0][:80]!r}: choose from {', '.join(loaded)}")
        if not 0 < (count := sum(map(len, example.values()))) <= self._rules.rows:
            raise RefusedError(f"it has {count} rows, and may have from 1 to {self._rules.rows} in all")
        tables = {name: _typed(name, example.get(name, []), table.schema) for name, table in loaded.items()}
        if broken := broken_promise(self._task, tables, self._task.keys.params):
            raise RefusedError(broken)
        return tables

    def answer(self, tables: Tables) -> Tables:
        oracle = independent_oracle(self._task)
        assert oracle
        return oracle.expected(without_reruns(self._visible.scenario), tables)[0]

    def _call(self, request: Request) -> Reply:
        if not self._left:
            return Reply(f"no examples are left: the limit is {self._rules.limit}", ok=False)
        try:
            outputs = self.answer(self.tables(_parsed(request.arguments["tables"])))
        except RefusedError as refusal:
            return Reply(f"the example is refused, and not counted: {refusal}", ok=False)
        except TaskError as error:  # Its text may quote the oracle, so it goes to the record and not to the agent.
            text = "these rows have no answer, and are not counted: make them more like the real data"
            return Reply(text, ok=False, facts={"unanswered": str(error)})
        self._left -= 1
        answer = {"examples_left": self._left, "outputs": {name: rows.to_pylist() for name, rows in outputs.items()}}
        return Reply(json.dumps(answer, ensure_ascii=False, default=str))


def unanswered(calls: Sequence[Call]) -> list[str]:
    """A warning for the task's author, whose contract allowed rows on which the task's own code fails."""
    errors = [call.facts["unanswered"] for call in calls if "unanswered" in call.facts]
    return [f"an example that keeps the contract got no answer: {error}" for error in errors[:1]]


def _parsed(text: str) -> Any:
    if len(text) > _MOST_CHARACTERS:
        raise RefusedError(f"it may have {_MOST_CHARACTERS:,} characters at most")
    try:
        return json.loads(text)
    except (ValueError, RecursionError) as error:
        raise RefusedError(f"it is not valid JSON: {error}") from None


def _is_rows(value: Any) -> bool:
    return isinstance(value, list) and all(isinstance(row, dict) and row for row in value)


def _typed(name: str, rows: Sequence[Mapping[str, Any]], schema: pa.Schema) -> pa.Table:
    """Values are read as the cells of a data file are, so a date or an exact decimal can be given as text."""
    if not rows:
        return schema.empty_table()

    def text(value: Any) -> str | None:
        return value if value is None or isinstance(value, str) else json.dumps(value, ensure_ascii=False)

    columns = dict.fromkeys(column for row in rows for column in row)
    try:
        texts = pa.table({column: pa.array([text(row.get(column)) for row in rows], pa.string()) for column in columns})
        return conform(texts, schema)
    except (TableError, pa.ArrowException, ValueError) as error:
        raise RefusedError(f"{name}: {error}") from None
