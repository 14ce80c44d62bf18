"""The process score: how the agent worked, from the tool log alone."""

from collections import Counter
from collections.abc import Collection, Sequence

from pytest_dataclaw.kinds.pipeline.task import PipelineTask
from pytest_dataclaw.kinds.pipeline.warehouse import Tables
from pytest_dataclaw.toolbox import Call


def needed_inputs(task: PipelineTask, loaded: Tables) -> list[str]:
    """The inputs that the reference reads."""
    named = task.runner.inputs_read(task.reference_program(), loaded, task.keys.outputs)
    return [name for name in named if loaded[name].num_rows and name not in {*task.keys.outputs, *task.keys.inputs}]


def process_parts(
    task: PipelineTask, calls: Sequence[Call], needed: Collection[str], built: Collection[str], working: bool
) -> dict[str, float | None]:
    """`built` is the outputs that exist. `working` says that at least one row of them is right."""
    log = [(call.ok, verb, table) for call in calls for verb, table in call.facts.get("actions", ())]
    first_write = next((index for index, (_, verb, _) in enumerate(log) if verb == "write"), len(log))
    explored = {table for ok, _, table in log[:first_write] if ok}
    tables = set(task.keys.table_outputs)  # An agent reads a file in its own shell, of which there is no log.
    return {
        "exploration": len(explored & set(needed)) / len(needed) if needed else None,
        "efficiency": _efficiency(calls, task.keys.rerun or task.keys.steps is not None) if working else 0.0,
        "verification": len(_verified(calls) & set(built) & tables) / len(tables) if tables else None,
    }


def _verified(calls: Sequence[Call]) -> set[str]:
    """The outputs that were read after a run of the program that wrote them last. A rerun does not undo that."""
    writer: dict[str, str] = {}
    seen = set()
    for call in calls:
        for verb, table in call.facts.get("actions", ()) if call.ok else ():
            if verb == "write":
                writer[table] = call.facts["program"]
            elif verb == "rows":
                seen.add((table, writer.get(table)))
    return {table for table, program in writer.items() if (table, program) in seen}


def _efficiency(calls: Sequence[Call], rerun_asked: bool) -> float:
    """One failed run is free. So is a repeat that tests a rerun, even if it fails.

    A repeat is such a test if the task demands reruns, if it is the program's first, or if rows were read before it.
    """
    succeeded: Counter[tuple[str, ...]] = Counter()
    failed = idle = 0
    looked = False
    for call in calls:
        verbs = {verb for verb, _ in call.facts.get("actions", ())}
        if "write" in verbs:
            # dbt runs a project a few models at a time, and those runs are no repeats of each other.
            run = (call.facts["program"], *sorted(name for verb, name in call.facts["actions"] if verb == "write"))
            earlier = succeeded[run]
            failed += not call.ok and not earlier
            idle += earlier > 1 and not looked and not rerun_asked
            succeeded[run] += call.ok or bool(earlier)
        if verbs & {"write", "rows"}:
            looked = "rows" in verbs
    return 1 / (1 + (max(0, failed - 1) + idle) / 4) if succeeded.total() else 0.0
