"""The parts of `--dce-check` that are about a task's nights."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

from pytest_dataclaw.engines import Program
from pytest_dataclaw.kinds.base import Finding
from pytest_dataclaw.kinds.pipeline.artifact import assess, compared
from pytest_dataclaw.kinds.pipeline.costs.scoring import NOISE
from pytest_dataclaw.kinds.pipeline.play import play
from pytest_dataclaw.kinds.pipeline.scenario import Scenario, Step
from pytest_dataclaw.kinds.pipeline.steps.budget import overspent
from pytest_dataclaw.kinds.pipeline.steps.grading import night_hash, scale
from pytest_dataclaw.kinds.pipeline.task import PipelineTask
from pytest_dataclaw.kinds.pipeline.truth import Truth, Truths
from pytest_dataclaw.kinds.pipeline.warehouse import Snapshot, Tables, Warehouse
from pytest_dataclaw.results.record import Objective

_CLEAR_LEAD = 2
"""How many times the reference's work the baseline must take."""


def check_nights(truths: Truths, hidden: Sequence[Truth], objective: Objective | None) -> Iterator[Finding]:
    """`objective` is that of the reference's own trial, which is a second measurement of its work."""
    if objective is None or objective.value is None:
        return
    baseline, best_known = scale(truths, hidden)
    close = f"it takes {best_known:,.0f} and the baseline {baseline:,.0f}, which is under {_CLEAR_LEAD} times that"
    yield Finding.of("reference-beats-baseline", close if baseline < _CLEAR_LEAD * best_known else None)
    moved = (
        f"the reference takes {objective.value:,.0f} {objective.name} in one replay, and {best_known:,.0f} in another"
    )
    yield Finding.of("costs-repeat", moved if abs(objective.value - best_known) > NOISE * best_known else None)


def until_wrong(mutant: Program, truth: Truth, warehouse: Warehouse) -> list[Snapshot]:
    """Play a mutant up to the first night that rejects it. `truth` has no reruns."""
    task, scenario = warehouse.task, truth.scenario

    def rejected(results: list[Snapshot]) -> bool:
        step, right = scenario.steps[len(results) - 1], truth.steps[len(results) - 1]
        return not step.skipped and bool(
            overspent(task, scenario, results) or assess(task, right, results[-1]).problems
        )

    return play(scenario, mutant, warehouse, trusted=True, watch=False, until=rejected)


def nights_difference(task: PipelineTask, truth: Truth, results: Sequence[Tables]) -> str | None:
    """The first output that is not right, where `results` has the outputs of each night."""
    runs = truth.without_reruns()
    for step, right, tables in zip(runs.scenario.steps, runs.steps, results, strict=True):
        for name, expected in () if step.skipped else right.outputs.items():
            if not (comparison := compared(task, name, expected, tables[name])).equal:
                return step.named(f"{name}: {comparison.explain()}")
    return None


def reordered_nights(scenario: Scenario, reordered: Callable[[Tables], Tables]) -> Scenario:
    def changed(step: Step) -> Step:
        night = step.night
        return replace(
            step, night=night and replace(night, arrive=reordered(night.arrive), holds=reordered(night.holds))
        )

    return replace(scenario, steps=tuple(map(changed, scenario.steps)))


def same_nights(one: Scenario, other: Scenario) -> bool:
    return list(map(night_hash, one.nights)) == list(map(night_hash, other.nights))
