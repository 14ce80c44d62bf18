"""What the prompt says of a task's nights."""

from collections.abc import Iterator

from pytest_dataclaw.kinds.pipeline.steps.keys import Budget
from pytest_dataclaw.kinds.pipeline.task import PipelineTask


def operating_rules(task: PipelineTask) -> Iterator[str]:
    steps, unit = task.keys.steps, task.runner.stops_after
    assert steps
    yield (
        "The first night starts from freshly loaded tables. Before each later night, rows of the inputs expire and"
        " arrive. Your solution runs with that night's parameters, and the outputs must be right after every night's"
        " run. Tables that it makes for itself stay from one night to the next."
    )
    if steps.skips:
        yield "A night after the first may pass without a completed run. Its rows arrive and expire all the same."
    if steps.stops:
        yield (
            f"On a night after the first, a run may be stopped after any {unit}, and its session ends. The job is then"
            " started again from the top, and may be stopped again. A run that completed may be repeated too."
            " `claw run --stop-after N` does that to one run."
        )
    yield (
        "`claw advance` brings the next night's rows and parameters, and runs nothing. `claw reset` goes back to the"
        " first night, and drops all that you made in the engine."
    )
    if steps.budget:
        yield from _budget(task, steps.budget)


def _budget(task: PipelineTask, budget: Budget) -> Iterator[str]:
    yield (
        f"The job's work is counted in {budget.counter}, which `claw run` shows: {task.engine.counters[budget.counter]}"
    )
    yield (
        "Those rules hold on every night, but only the costliest run of each night after the first is counted. The"
        " outputs must be tables and not views, and no trigger or function of yours may be attached to an input."
    )
    limits = [f"{n:,} {what}" for n, what in ((budget.per_run, "for each run"), (budget.total, "in all")) if n]
    if limits:
        yield f"The budget is {' and '.join(limits)}. A job that exceeds it is not solved, and its score is halved."
    if budget.objective:
        yield (
            f"Less work is better. The score is the total of {budget.counter}, on a log scale: 0 at a plain baseline"
            " or if any night is wrong, and 1 at the best solution known."
        )
