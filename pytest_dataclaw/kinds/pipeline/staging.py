"""Set a pipeline task before an agent: the loaded engine, the prompt, the tools and the reference's script."""

import shlex

from pytest_dataclaw import progress
from pytest_dataclaw.agents import Script
from pytest_dataclaw.errors import TaskError
from pytest_dataclaw.kinds.base import Collected, Stage
from pytest_dataclaw.kinds.bench import Bench
from pytest_dataclaw.kinds.pipeline.data import fingerprint
from pytest_dataclaw.kinds.pipeline.process import needed_inputs
from pytest_dataclaw.kinds.pipeline.task import PipelineTask
from pytest_dataclaw.kinds.pipeline.tools import PipelineTools, require_alive
from pytest_dataclaw.kinds.pipeline.world import World, Worlds

_told: set[str] = set()


def stage(task: PipelineTask, bench: Bench) -> Stage:
    worlds = Worlds(task, bench)
    world = worlds.visible()
    worlds.hand_over(world)
    for notice in (f"{task.id}: {notice}" for notice in world.notices):
        if notice not in _told:
            _told.add(notice)
            progress.say(notice)

    def collect() -> Collected:
        if not bench.settings.direct:  # With its own connection, the agent may have ended the engine unseen.
            require_alive(worlds.engine)
        left = worlds.collect(world)
        facts = {"changed": left.changed, "layout": left.layout, "error": left.error, "direct": bench.settings.direct}
        return Collected(left.tables, {**facts, "data": fingerprint(task)})

    def direct() -> tuple[int, str]:
        if (address := worlds.engine.direct()) is None:
            raise TaskError(f"{task.manifest}: {task.engine.label} has no server to connect to: drop --dce-direct")
        return worlds.engine.sandbox.connect(address[0]), address[1]

    return Stage(
        prompt=_prompt(task, bench.settings.direct),
        tools=PipelineTools(worlds, world).all(),
        reference=lambda: _reference(task, world),
        files=task.workspace(),
        collect=collect,
        deliverables=("solution.sql", "solution.py"),
        direct=direct,
    )


def _prompt(task: PipelineTask, direct: bool) -> str:
    engine, keys = task.engine, task.keys
    solution = task.entry(task.workspace()) or engine.solution
    outputs = ", ".join(f"`{name}`" for name in keys.outputs)
    lines = [
        f"The engine is {engine.label} {engine.version}. {engine.guide}",
        f"Write your solution as `{solution}` in the workspace, and run it with `claw run` so that it builds {outputs}."
        " Both the file and the tables are graded. Change none of the input tables.",
    ]
    if keys.params:
        form = "`--{0} VALUE` on the command line" if solution.endswith(".py") else "`${{{0}}}`"
        given = "; ".join(f"{form.format(name)}, now `{value}`" for name, value in keys.params.items())
        lines.append(f"Parameters, which `claw run` supplies: {given}. In `claw sql`, write `${{name}}`.")
    if keys.replay:
        others = " and with other parameter values" if keys.params else ""
        lines.append(
            f"Your solution will be run again, as written, on other data in freshly loaded tables{others}."
            " Nothing else that you create in the engine will be there."
        )
    if keys.rerun:
        lines.append("It will be run twice in a row, and the second run must change nothing.")
    lines.append(
        "Reach the engine with `claw tables`, `claw describe TABLE`, `claw sql QUERY` and `claw run [FILE]`;"
        " `claw --help` says more. The workspace has Python with pandas, pyarrow and duckdb, and no network."
    )
    if direct:
        lines.append("`DCE_DATABASE_URL` holds the engine's address, for a driver of your own.")
    return "\n".join([task.request, "", "## How to deliver", "", *(f"- {line}" for line in lines), ""])


def _reference(task: PipelineTask, world: World) -> Script:
    """It works as a careful agent does: look, run, look again."""
    program = task.reference_program(task.keys.params)
    shadowed = [name for name in ("solution.py",) if name != program.entry and name in task.workspace()]
    commands = [
        *(["rm", name] for name in shadowed),
        *(["claw", "describe", name] for name in needed_inputs(task, world)),
        ["claw", "run"],
        *(["claw", "sql", f"SELECT * FROM {name} LIMIT 5"] for name in task.keys.outputs),
    ]
    return Script("\n".join(map(shlex.join, commands)), program.files, str(task.reference))
