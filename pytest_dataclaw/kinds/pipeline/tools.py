"""The tools of a pipeline task: `tables`, `describe`, `sql` and `run`."""

import hashlib
import re
from collections.abc import Callable, Mapping
from typing import Any

from pytest_dataclaw.engines import Engine, Program, QueryError, Result
from pytest_dataclaw.engines.base import MAX_QUERY_ROWS
from pytest_dataclaw.errors import HarnessError
from pytest_dataclaw.kinds.pipeline import actions
from pytest_dataclaw.kinds.pipeline.world import World, Worlds
from pytest_dataclaw.tables.text import decode
from pytest_dataclaw.toolbox import Param, Reply, Request, Tool

CALL_SECONDS = 300.0


class PipelineTools:
    def __init__(self, worlds: Worlds, world: World) -> None:
        self._worlds = worlds
        self._world = world
        self._task = worlds.task
        self._outputs = tuple(self._task.keys.outputs)
        self._tables = tuple(dict.fromkeys((*world.before, *self._outputs)))

    def all(self) -> list[Tool]:
        label, solution = self._task.engine.label, self._task.engine.solution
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
        done = actions.of_sql(query, self._task.engine.dialect, self._tables, self._outputs)
        facts = {"actions": done, "program": _digest({"": query.encode()})}
        return self._execute(lambda engine: engine.query(query, self._task.keys.params, seconds), facts)

    def _run(self, request: Request) -> Reply:
        named = request.arguments.get("file")
        files = request.sandbox.get(request.sandbox.workspace, first=[named or "solution.*"])
        entry = named or self._task.entry(files) or self._task.engine.solution
        if entry not in files:
            return Reply(f"there is no file {entry} in the workspace, {request.sandbox.workspace}", ok=False)
        source = decode(files[entry])
        if entry.endswith(".py"):
            done = actions.of_python(source, self._tables, self._outputs)
        else:
            done = actions.of_sql(source, self._task.engine.dialect, self._tables, self._outputs)
        if entry == self._task.entry(files):  # It may reach its outputs through variables or other files.
            done = [("write", name) for name in self._outputs if ("write", name) not in done] + done
        code = {name: data for name, data in files.items() if name == entry or name.endswith(".py")}
        program, seconds = Program(entry, files, self._task.keys.params), min(CALL_SECONDS, request.seconds_left)
        return self._execute(lambda engine: engine.run(program, seconds), {"actions": done, "program": _digest(code)})

    def _execute(self, act: Callable[[Engine], Result], facts: Mapping[str, Any]) -> Reply:
        engine = self._worlds.engine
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
        self._worlds.hand_over(self._world)
        return f"\n{engine.label} had to be restarted. Every table is as it was at the start."


def require_alive(engine: Engine) -> None:
    if not engine.sandbox.alive or not engine.healthy():
        raise HarnessError(f"{engine.label} stopped while none of the agent's code was running; run the trial again")


def _digest(files: Mapping[str, bytes]) -> str:
    return hashlib.sha256(repr(sorted(files.items())).encode()).hexdigest()[:12]
