"""The process score: how the agent worked, from the tool log alone."""

from collections.abc import Collection, Sequence

from pytest_dataclaw.engines.script import bare
from pytest_dataclaw.kinds.pipeline.actions import mentioned
from pytest_dataclaw.kinds.pipeline.task import PipelineTask
from pytest_dataclaw.kinds.pipeline.world import World
from pytest_dataclaw.tables.text import read_text
from pytest_dataclaw.toolbox import Call


def needed_inputs(task: PipelineTask, world: World) -> list[str]:
    """The inputs that the reference names."""
    source = read_text(task.reference)
    code = bare(source, task.engine.dialect) if task.reference.suffix == ".sql" else source
    named = mentioned(code.replace("`", "").replace('"', " "), world.before)
    return [name for name in named if world.before[name].num_rows and name not in task.keys.outputs]


def process_parts(
    calls: Sequence[Call], needed: Collection[str], outputs: Collection[str], built: Collection[str], working: bool
) -> dict[str, float | None]:
    """`built` is the outputs that exist. `working` says that at least one row of them is right."""
    log = [(call.ok, verb, table) for call in calls for verb, table in call.facts.get("actions", ())]
    first_write = next((index for index, (_, verb, _) in enumerate(log) if verb == "write"), len(log))
    explored = {table for ok, _, table in log[:first_write] if ok}
    last = {table: verb for ok, verb, table in log if ok and verb != "schema"}
    written = {table for ok, verb, table in log if ok and verb == "write"}
    verified = [name for name in outputs if name in built and name in written and last[name] == "rows"]
    return {
        "exploration": len(explored & set(needed)) / len(needed) if needed else None,
        "efficiency": _efficiency(calls) if working else 0.0,
        "verification": len(verified) / len(outputs),
    }


def _efficiency(calls: Sequence[Call]) -> float:
    """One failed run is free, and so is one repeat, which is how a careful engineer tests a rerun."""
    runs = [call for call in calls if any(verb == "write" for verb, _ in call.facts.get("actions", ()))]
    good = [call.facts["program"] for call in runs if call.ok]
    failed, repeated = len(runs) - len(good), len(good) - len(set(good))
    return 1 / (1 + (max(0, failed - 1) + max(0, repeated - 1)) / 4) if good else 0.0
