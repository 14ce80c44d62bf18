"""The tools of a pipeline task: `tables`, `describe`, `sql` and `run`."""

import hashlib
import re
from collections.abc import Callable, Mapping
from typing import Any

from pytest_dataclaw.engines import Engine, Program, QueryError, Result
from pytest_dataclaw.engines.base import MAX_QUERY_ROWS
from pytest_dataclaw.errors import HarnessError
from pytest_dataclaw.kinds.pipeline import actions
from pytest_dataclaw.kinds.pipeline.examples import Examples
from pytest_dataclaw.kinds.pipeline.path_files import hand_back
from pytest_dataclaw.kinds.pipeline.runners.base import Runner
from pytest_dataclaw.kinds.pipeline.runners.estate import Estate
from pytest_dataclaw.kinds.pipeline.size_limit import within_limit
from pytest_dataclaw.kinds.pipeline.truth import Truth
from pytest_dataclaw.kinds.pipeline.warehouse import Warehouse
from pytest_dataclaw.toolbox import Param, Reply, Request, Tool

CALL_SECONDS = 300.0


class PipelineTools:
    def __init__(self, warehouse: Warehouse, visible: Truth) -> None:
        self._warehouse = warehouse
        self._data = visible.scenario.data
        self._task = warehouse.task
        self._outputs = tuple(self._task.keys.outputs)
        self._copies: actions.Copies = {}
        self._tables = tuple(dict.fromkeys((*visible.first.before, *self._outputs)))
        self._optional = [Examples(self._task, visible).tool()] if self._task.keys.examples else []

    def all(self) -> list[Tool]:
        label, solution = self._task.engine.label, self._task.runner.solution
        file = Param("file", f"a file in the workspace; {solution} if left out", "file", required=False)
        return [
            Tool("tables", "List the tables.", (), self._list),
            Tool(
                "describe", "Show a table's columns, types and comments.", (Param("table", "its name"),), self._describe
            ),
            Tool(
                "sql",
                f"Run SQL on {label}, in a new session.",
                (Param("query", "one or more statements; the last result is shown"),),
                self._sql,
            ),
            Tool("run", f"Run a program on {label}, with the task's parameters.", (file,), self._run),
            *self._optional,
        ]

    def _list(self, request: Request) -> Reply:
        return self._execute(lambda engine: Result(text="\n".join(engine.tables())), {})

    def _describe(self, request: Request) -> Reply:
        table = re.sub(r"[`\";]", "", request.arguments["table"]).strip().lower()
        if not re.fullmatch(r"(\w+\.){0,2}\w+", table):
            return Reply("write a table's name as table or db.table; `claw tables` lists them", ok=False)
        facts = {"actions": [("schema", name) for name in actions.mentioned(table, self._tables)]}
        return self._execute(lambda engine: engine.describe(table), facts)

    def _sql(self, request: Request) -> Reply:
        query, seconds = request.arguments["query"], min(CALL_SECONDS, request.seconds_left)
        done = actions.of_sql(query, self._task.engine.dialect, self._tables, self._outputs, self._copies)
        facts = {"actions": done, "program": digest({"": query.encode()})}
        return self._execute(lambda engine: self._query(engine, query, seconds), facts)

    def _query(self, engine: Engine, query: str, seconds: float) -> Result:
        return engine.query(query, self._task.keys.params, seconds)

    def _runner(self, request: Request) -> Runner:
        """In an estate of jobs, a file that is named runs alone."""
        runner = self._task.runner
        return runner.single if request.arguments.get("file") and isinstance(runner, Estate) else runner

    def _run(self, request: Request) -> Reply:
        runner, named = self._runner(request), request.arguments.get("file")
        files = request.sandbox.get(request.sandbox.workspace, first=[named] if named else runner.deliverables)
        entry = named or runner.find(files) or runner.solution
        if entry not in files:
            return Reply(f"there is no file {entry} in the workspace, {request.sandbox.workspace}", ok=False)
        program = Program(entry, files, self._task.keys.params)
        done = runner.actions(program, self._tables, self._outputs)
        is_solution = entry == runner.find(files)
        if is_solution:  # It may reach its outputs through variables or other files.
            done = [("write", name) for name in self._outputs if ("write", name) not in done] + done
        facts = {"actions": done, "program": digest(runner.sources(program))}
        return self._execute(lambda engine: self._run_program(program, is_solution, request), facts)

    def _run_program(self, program: Program, is_solution: bool, request: Request) -> Result:
        allowed = within_limit(self._task, program) if is_solution else program
        result = self._runner(request).run(self._warehouse.target, allowed, min(CALL_SECONDS, request.seconds_left))
        hand_back(result, self._warehouse.target, program, request.sandbox)
        return result

    def _execute(self, act: Callable[[Engine], Result], facts: Mapping[str, Any]) -> Reply:
        engine = self._warehouse.engine
        require_alive(engine)
        try:
            result = act(engine)
        except QueryError as error:
            return Reply(f"{error}{self._revived(engine)}", ok=False, facts=facts)
        cut = f"\nThe result was cut to its first {MAX_QUERY_ROWS:,} rows." if result.truncated else ""
        text = f"{result.text}{cut}{self._revived(engine)}".strip("\n")
        return Reply(text or ("ok" if result.rows is None else ""), result.rows, facts=facts)

    def _revived(self, engine: Engine) -> str:
        """The agent's code may end the engine. That is its own doing, and it may go on from the start."""
        if engine.healthy():
            return ""
        self._warehouse.hand_over(self._data, watch=not self._task.keys.cost)
        return f"\n{engine.label} had to be restarted. Every table is as it was at the start."


def require_alive(engine: Engine) -> None:
    if not engine.sandbox.alive or not engine.healthy():
        raise HarnessError(f"{engine.label} stopped while none of the agent's code was running; run the trial again")


def digest(files: Mapping[str, bytes]) -> str:
    return hashlib.sha256(repr(sorted(files.items())).encode()).hexdigest()[:12]
