"""What the agent is told of the legacy job, and `claw sql --on legacy`."""

from collections.abc import Sequence
from dataclasses import replace

from pytest_dataclaw.engines import Engine, QueryError
from pytest_dataclaw.engines.base import MAX_QUERY_ROWS
from pytest_dataclaw.kinds.context import TrialContext
from pytest_dataclaw.kinds.pipeline import actions
from pytest_dataclaw.kinds.pipeline.legacy.job import LEGACY_FOLDER, SCHEMA, LegacyJob
from pytest_dataclaw.kinds.pipeline.legacy.system import LegacySystem
from pytest_dataclaw.kinds.pipeline.task import PipelineTask
from pytest_dataclaw.kinds.pipeline.tools import CALL_SECONDS
from pytest_dataclaw.kinds.pipeline.truth import Truth
from pytest_dataclaw.toolbox import Param, Reply, Request, Tool


def legacy_lines(job: LegacyJob) -> list[str]:
    """For the prompt."""
    tables = f"the tables of `{SCHEMA}`" if SCHEMA in job.files else "its tables"
    order = ", ".join(f"`{name}`" for name in job.run)
    lines = [
        f"The legacy engine is {job.engine.label} {job.engine.version}. {job.engine.guide}",
        f"`{LEGACY_FOLDER}/` in the workspace is a copy of its code. The same rows as yours are loaded into {tables},"
        f" and then these files run in order, each in a new session: {order}. What they leave in the outputs is the"
        " right result. Rows compare in any order, and numbers by their value.",
    ]
    if not job.access:
        return [*lines, "You cannot reach the legacy engine."]
    return [
        *lines,
        "`claw sql --on legacy QUERY` reaches the legacy engine, where the code has run on the data that you see."
        " You may change anything there: nothing that you do on it is graded or kept.",
    ]


def with_legacy(tools: Sequence[Tool], task: PipelineTask, context: TrialContext, visible: Truth) -> Sequence[Tool]:
    """The tools, with the option `--on` added to `sql`."""
    if not task.legacy:
        return tools
    access = _Access(LegacySystem(task, context), visible) if task.legacy.access else None
    [sql] = (tool for tool in tools if tool.name == "sql")

    def call(request: Request) -> Reply:
        if "on" not in request.arguments:
            return sql.call(request)
        if request.arguments["on"] != "legacy":
            return Reply(f"write --on legacy, or leave --on out for {task.engine.label}", ok=False)
        return access.query(request) if access else Reply("this task gives no access to the legacy engine", ok=False)

    where = f"legacy, to run it on {task.legacy.engine.label} instead" if access else "not allowed in this task"
    both = replace(sql, params=(Param("on", where, required=False, positional=False), *sql.params), call=call)
    return [both if tool is sql else tool for tool in tools]


class _Access:
    def __init__(self, system: LegacySystem, visible: Truth) -> None:
        self._system, self._visible = system, visible
        self._inputs = [name for name in visible.first.before if name not in system.task.keys.outputs]
        self._engine = self._fresh()

    def query(self, request: Request) -> Reply:
        query, seconds = request.arguments["query"], min(CALL_SECONDS, request.seconds_left)
        # A look at an input counts as exploring it on either engine. Nothing here builds or verifies an output.
        done = actions.of_sql(query, self._system.job.engine.dialect, self._inputs, (), {})
        facts = {"actions": [(verb, table) for verb, table in done if verb != "write"]}
        before = self._revived()
        try:
            result = self._engine.query(query, self._visible.first.params, seconds)
        except QueryError as error:
            return Reply(f"{error}{before}{self._revived()}", ok=False, facts=facts)
        cut = f"\nThe result was cut to its first {MAX_QUERY_ROWS:,} rows." if result.truncated else ""
        text = f"{result.text}{cut}{before}".strip("\n")
        return Reply(text or ("ok" if result.rows is None else ""), result.rows, facts=facts)

    def _fresh(self) -> Engine:
        first = self._visible.first
        return self._system.after_run(self._visible.scenario.data, first.before, first.params)

    def _revived(self) -> str:
        if self._engine.sandbox.alive and self._engine.healthy():
            return ""
        self._engine = self._fresh()
        return f"\n{self._engine.label} had to be restarted. Every table there is as it was at the start."
