"""What an agent's work gave in one scenario: where it is wrong, and how far a mutant's results agree with it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from pytest_dataclaw.kinds.pipeline.artifact import alike, assess
from pytest_dataclaw.kinds.pipeline.scenario import Scenario, Step
from pytest_dataclaw.kinds.pipeline.scoring import Played
from pytest_dataclaw.kinds.pipeline.task import PipelineTask
from pytest_dataclaw.kinds.pipeline.truth import Expected
from pytest_dataclaw.kinds.pipeline.warehouse import Snapshot, Tables


@dataclass(frozen=True)
class Outcome:
    """The agent's result after one step."""

    step: Step
    expected: Expected
    result: Snapshot
    wrong: tuple[str, ...]
    """The outputs that exist and are not right."""
    built: tuple[str, ...]
    """The outputs that have rows, and are not as they were loaded."""
    complaints: tuple[str, ...]
    """What is at fault other than a table: the rules of `grade.py`, or the error of a second run."""


class Agreement(NamedTuple):
    differences: int
    """The outputs and complaints, over all steps, in which the mutant and the agent differ."""
    shares_a_fault: bool
    """Both built the same wrong table, or drew the same complaint."""


@dataclass(frozen=True)
class Attempt:
    task: PipelineTask
    scenario: Scenario
    """Only the steps that mutants must be played through."""
    outcomes: Sequence[Outcome]
    is_replay: bool

    @property
    def is_faulty(self) -> bool:
        return any(outcome.wrong or outcome.complaints for outcome in self.outcomes)

    @property
    def has_built(self) -> bool:
        return any(outcome.built for outcome in self.outcomes)

    def agreement(self, results: Sequence[Snapshot]) -> Agreement:
        differences, shares_a_fault = 0, False
        for place, outcome in enumerate(self.outcomes):
            result = results[place] if place < len(results) else Snapshot({})
            same = alike_outputs(self.task, result.tables, outcome.result.tables)
            differences += len((outcome.result.tables.keys() | result.tables.keys()) - same)
            shares_a_fault |= bool(same.intersection(outcome.wrong, outcome.built))
            if outcome.complaints:
                same_complaints = _complaints(self.task, outcome.step, outcome.expected, result) == outcome.complaints
                differences += not same_complaints
                shares_a_fault |= same_complaints
        return Agreement(differences, shares_a_fault)


def attempt_of(task: PipelineTask, played: Played, is_replay: bool) -> Attempt:
    outcomes = list(_outcomes(task, played))
    scenario = replace(played.truth.scenario, steps=tuple(outcome.step for outcome in outcomes))
    return Attempt(task, scenario, outcomes, is_replay)


def alike_outputs(task: PipelineTask, one: Tables, other: Tables) -> set[str]:
    """The outputs that both have, with the same values."""
    same_size = [name for name in other if name in one and one[name].num_rows == other[name].num_rows]
    return {name for name in same_size if alike(task, name, one, other)}


def _outcomes(task: PipelineTask, played: Played) -> Iterator[Outcome]:
    """Without the reruns that changed nothing, which tell nothing."""
    previous = Snapshot({})
    for step, expected, result in zip(played.truth.scenario.steps, played.truth.steps, played.results, strict=False):
        tables = result.tables
        if step.rerun and not result.error and alike_outputs(task, previous.tables, tables) == tables.keys():
            continue
        right, as_loaded = alike_outputs(task, expected.outputs, tables), alike_outputs(task, expected.before, tables)
        wrong = tuple(name for name in tables if name not in right)
        built = tuple(name for name in tables if name not in as_loaded and tables[name].num_rows)
        yield Outcome(step, expected, result, wrong, built, () if wrong else _complaints(task, step, expected, result))
        previous = result


def _complaints(task: PipelineTask, step: Step, expected: Expected, result: Snapshot) -> tuple[str, ...]:
    if result.error:
        # Later lines quote the statement, which the agent words in its own way.
        return (result.error.partition("\n")[0],) if step.rerun else ()
    if task.grader and result.tables.keys() == expected.outputs.keys():
        return assess(task, expected, result).problems
    return ()
