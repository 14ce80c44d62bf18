"""Set a pipeline task before an agent: the loaded engine, the prompt, the tools and the reference's script."""

import shlex
from collections.abc import Iterable

from pytest_dataclaw import progress
from pytest_dataclaw.errors import TaskError
from pytest_dataclaw.kinds.base import Briefing, Collected, Script, Stage
from pytest_dataclaw.kinds.context import TrialContext
from pytest_dataclaw.kinds.pipeline.costs.tools import CostTools, cost_lines
from pytest_dataclaw.kinds.pipeline.dbt.tools import DbtRehearsalTools, DbtTools
from pytest_dataclaw.kinds.pipeline.legacy.access import legacy_lines, with_legacy
from pytest_dataclaw.kinds.pipeline.path_files import in_scenario, path_lines
from pytest_dataclaw.kinds.pipeline.process import needed_inputs
from pytest_dataclaw.kinds.pipeline.scenario import visible_recipe
from pytest_dataclaw.kinds.pipeline.steps.prompt import operating_rules
from pytest_dataclaw.kinds.pipeline.steps.rehearsal import RehearsalTools
from pytest_dataclaw.kinds.pipeline.task import PipelineTask
from pytest_dataclaw.kinds.pipeline.tools import PipelineTools, require_alive
from pytest_dataclaw.kinds.pipeline.truth import Truths
from pytest_dataclaw.kinds.pipeline.warehouse import Tables

_told: set[str] = set()


def briefing(task: PipelineTask, context: TrialContext) -> Briefing:
    """Without an engine, the reference does not look at the inputs that only a SQL script fills."""
    data = Truths(task, context).scenario(visible_recipe(task)).data
    return Briefing(_prompt(task, direct=False), lambda: _reference(task, dict(data.tables)))


def stage(task: PipelineTask, context: TrialContext) -> Stage:
    truths = Truths(task, context)
    warehouse, visible = truths.warehouse, truths.visible()
    warehouse.hand_over(visible.scenario.data, watch=not task.keys.cost)
    for notice in (f"{task.id}: {notice}" for notice in visible.notices):
        if notice not in _told:
            _told.add(notice)
            progress.say(notice)

    def collect() -> Collected:
        if not context.settings.direct:  # With its own connection, the agent may have ended the engine unseen.
            require_alive(warehouse.engine)
        left = warehouse.snapshot()
        facts = {"changed": left.changed, "layout": left.layout, "error": left.error, "direct": context.settings.direct}
        return Collected(left.tables, facts)

    def direct() -> tuple[int, str]:
        if (address := warehouse.engine.direct()) is None:
            raise TaskError(f"{task.manifest}: {task.engine.label} has no server to connect to: drop --dce-direct")
        return warehouse.engine.sandbox.connect(address[0]), address[1]

    tools: PipelineTools | None = CostTools(warehouse, visible, context.settings.direct) if task.keys.cost else None
    if task.runner.name == "dbt":
        tools = (DbtRehearsalTools if task.keys.steps else DbtTools)(warehouse, visible)
    elif task.keys.steps:
        tools = RehearsalTools(warehouse, visible)
    return Stage(
        prompt=_prompt(task, context.settings.direct),
        tools=with_legacy((tools or PipelineTools(warehouse, visible)).all(), task, context, visible),
        reference=lambda: _reference(task, visible.first.before),
        files=in_scenario(task, task.workspace(), visible.scenario.files),
        collect=collect,
        deliverables=task.runner.deliverables,
        changes_only=task.runner.is_project,
        discarded=task.runner.discarded,
        direct=direct,
    )


def _prompt(task: PipelineTask, direct: bool) -> str:
    engine, keys = task.engine, task.keys
    solution = task.runner.find(task.workspace()) or task.runner.solution
    outputs = ", ".join(f"`{name}`" for name in keys.outputs)
    lines = [
        f"The engine is {engine.label} {engine.version}. {engine.guide}",
        task.runner.delivery(solution, outputs, tables_graded=not keys.steps),
    ]
    if keys.cost:
        lines[1:] = cost_lines(task, solution, outputs)
    lines += path_lines(task)
    if task.runner.guide:
        lines.append(task.runner.guide)
    if keys.params:
        given = "; ".join(f"{task.runner.parameter(solution, name)}, now `{v}`" for name, v in keys.params.items())
        lines.append(f"Parameters, which `claw run` supplies: {given}. In `claw sql`, write `${{name}}`.")
    if keys.replay:
        others = " and with other parameter values" if keys.params else ""
        lines.append(
            f"Your solution will be run again, as written, on other data in freshly loaded tables{others}."
            " Nothing else that you create in the engine will be there."
        )
    if keys.steps:
        lines += operating_rules(task)
    if keys.objective:
        lines.append(
            f"Its score is its {keys.objective.name} on that other data, where {keys.objective.better} is better:"
            " 0 at a plain baseline or for a malformed result, and 1 at the best solution known."
        )
    if keys.examples:
        lines.append(
            """`claw example '{"table": [{"column": value}]}'` gives the right outputs for rows that you make up."""
            f" Examples allowed: {keys.examples.limit}, each of up to {keys.examples.rows} rows in all."
            " One that is refused is not counted."
        )
    if keys.max_solution_bytes:
        lines.append(
            f"The solution may have {keys.max_solution_bytes:,} bytes, with any modules of yours that it names."
            " It runs without the other files that you add to the workspace or change there."
        )
    if keys.rerun:
        lines.append("It will be run twice in a row, and the second run must change nothing.")
    lines.append(
        "Reach the engine with `claw tables`, `claw describe TABLE`, `claw sql QUERY` and `claw run [FILE]`;"
        " `claw --help` says more. The workspace has Python with pandas, pyarrow and duckdb, and no network."
    )
    if direct:
        lines.append("`DCE_DATABASE_URL` holds the engine's address, for a driver of your own.")
    promises = _section("What holds in all the data", keys.contract) if keys.contract else []
    legacy = _section("The legacy system", legacy_lines(task.legacy)) if task.legacy else []
    return "\n".join([task.request, "", *promises, *legacy, *_section("How to deliver", lines)])


def _section(title: str, lines: Iterable[str]) -> list[str]:
    return [f"## {title}", "", *(f"- {line}" for line in lines), ""]


def _reference(task: PipelineTask, loaded: Tables) -> Script:
    """It works as a careful agent does: look, run, look again."""
    program = task.reference_program()
    shadowed = [name for name in task.runner.entries if name != program.entry and name in task.workspace()]
    removed = [name for name in task.workspace() if name not in program.files and name not in shadowed]
    commands = [
        *(["rm", name] for name in (*shadowed, *removed)),
        *(["claw", "describe", name] for name in needed_inputs(task, loaded)),
        ["claw", "run"],
        *(["claw", "sql", f"SELECT * FROM {name} LIMIT 5"] for name in task.keys.table_outputs),
    ]
    return Script("\n".join(map(shlex.join, commands)), program.files, str(task.reference))
