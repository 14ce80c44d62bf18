"""Hold the work of a job's runs to the task's budget."""

from collections.abc import Sequence

from pytest_dataclaw.kinds.pipeline.scenario import Scenario
from pytest_dataclaw.kinds.pipeline.steps.night import Night
from pytest_dataclaw.kinds.pipeline.task import PipelineTask
from pytest_dataclaw.kinds.pipeline.warehouse import Snapshot


def counted(scenario: Scenario, results: Sequence[Snapshot]) -> list[tuple[Night, int]]:
    """The work of each run that counts. The first night's does not: it builds everything."""
    return [
        (step.night, result.work)
        for step, result in zip(scenario.steps[1:], results[1:], strict=False)
        if step.night and not step.rerun and result.work is not None
    ]


def overspent(task: PipelineTask, scenario: Scenario, results: Sequence[Snapshot]) -> str | None:
    if (budget := task.keys.budget) is None:
        return None
    total = 0
    for night, work in counted(scenario, results):
        total += work
        if budget.per_run and work > budget.per_run:
            return f"on {night} the run took {work:,} {budget.counter}, and the budget is {budget.per_run:,} a run"
        if budget.total and total > budget.total:
            return f"by {night} the runs took {total:,} {budget.counter}, and the budget is {budget.total:,} in all"
    return None
