"""Play one night: deliver its rows, stop the job where the night says so, and run it."""

import time
from dataclasses import replace

from pytest_dataclaw.engines import Program, QueryError, Result
from pytest_dataclaw.kinds.pipeline.steps.night import Night
from pytest_dataclaw.kinds.pipeline.warehouse import Snapshot, Warehouse

MOST_STOPS = 40
"""`each` stops a job so often at most, since the statements that it runs grow with the square of that."""


def play_night(night: Night, program: Program, warehouse: Warehouse) -> Snapshot:
    """The same rows were delivered without a job when the truth was worked out, so a failure here is the job's."""
    try:
        warehouse.deliver(night)
    except QueryError as error:
        return Snapshot({}, error=f"the job left the inputs so that they cannot take the night's rows: {error}")
    try:
        works = _stopped_runs(night, program, warehouse)
        result, work = (Result(), None) if night.skip else counted_run(program, warehouse, warehouse.run_seconds)
        require_all_counted(warehouse)
    except QueryError as error:
        return Snapshot({}, error=str(error))
    # A stopped run may have done the night's work, and left the completed one nothing to do.
    work = max((each for each in (*works, work) if each is not None), default=None)
    if night.skip:
        return Snapshot({}, warehouse.changed(), work=work)
    return replace(warehouse.left_by(result), work=work)


def counted_run(
    program: Program, warehouse: Warehouse, seconds: float, stop_after: int | None = None
) -> tuple[Result, int | None]:
    """With the work that it took, if the task has a budget."""
    runner, budget = warehouse.task.runner, warehouse.task.keys.budget

    def run() -> Result:
        if stop_after is None:
            return runner.run(warehouse.target, program, seconds)
        return runner.run_until(warehouse.target, program, seconds, stop_after)

    if budget is None:
        return run(), None
    with warehouse.engine.metered() as counts:
        result = run()
    return result, counts[budget.counter]


def require_all_counted(warehouse: Warehouse) -> None:
    """Work must not move to where it is not counted: into our reading of an output, or our delivery of rows."""
    engine, keys = warehouse.engine, warehouse.task.keys
    if keys.budget is None:
        return
    if views := sorted(keys.outputs.keys() & engine.views()):
        raise QueryError(f"{views[0]} is a view, and with a budget an output must be a table")
    if code := warehouse.added_code():
        raise QueryError(f"with a budget, no code may be attached to an input: drop the {code[0]}")
    if problem := engine.uncounted():
        raise QueryError(problem)


def _stopped_runs(night: Night, program: Program, warehouse: Warehouse) -> list[int | None]:
    """The work of each. A run with too few statements to be stopped is a run that completes, and is repeated."""
    each, seconds, works = night.stop_after == "each", warehouse.run_seconds, []
    deadline = time.monotonic() + seconds
    for count in range(1, MOST_STOPS + 1) if isinstance(night.stop_after, str) else night.stop_after:
        if time.monotonic() > deadline:  # A slow job is spared further stops, so that the night ends.
            break
        result, work = counted_run(program, warehouse, seconds, count)
        works.append(work)
        if each and not result.stopped:
            break
    return works
