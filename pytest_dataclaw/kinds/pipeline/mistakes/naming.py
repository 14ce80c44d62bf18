"""Add to an unsolved grade the mistake that explains it. Nothing here changes a verdict or a score."""

import heapq
from collections.abc import Iterator, Sequence
from functools import cache
from typing import NamedTuple

from pytest_dataclaw.kinds.base import Grade
from pytest_dataclaw.kinds.context import TrialContext
from pytest_dataclaw.kinds.mistakes import explained, named_after
from pytest_dataclaw.kinds.mutants import Mutant
from pytest_dataclaw.kinds.pipeline.mistakes.attempt import Attempt, alike_outputs, attempt_of
from pytest_dataclaw.kinds.pipeline.mistakes.difference import describe
from pytest_dataclaw.kinds.pipeline.mistakes.outputs import MutantOutputs
from pytest_dataclaw.kinds.pipeline.scoring import Evidence, Played
from pytest_dataclaw.kinds.pipeline.task import PipelineTask
from pytest_dataclaw.kinds.pipeline.warehouse import Warehouse
from pytest_dataclaw.results.record import Mistake
from pytest_dataclaw.sandbox import Files
from pytest_dataclaw.tables.compare import Rules


class _Candidate(NamedTuple):
    """A mutant, as far as it has been compared. The smallest is the most promising."""

    differences: int
    attempts_left: int
    place: int
    shares_a_fault: bool


def with_mistake(grade: Grade, task: PipelineTask, evidence: Evidence, files: Files, context: TrialContext) -> Grade:
    @cache
    def attempts() -> list[Attempt]:
        return _attempts(task, evidence, files)

    def by_mutant() -> Mistake | None:
        mutant = _closest_mutant(task, attempts(), MutantOutputs(Warehouse(task, context), context.settings.seed))
        return named_after(mutant) if mutant else None

    return explained(grade, by_mutant, lambda: next(_descriptions(task, attempts()), None))


def _attempts(task: PipelineTask, evidence: Evidence, files: Files) -> list[Attempt]:
    """The faulty ones first. There are none if the agent built nothing, or only what its starter builds."""
    if _left_the_starter(task, evidence.live, files):
        return []
    attempts = [
        attempt_of(task, evidence.live, False),
        *(attempt_of(task, played, True) for played in evidence.replays),
    ]
    # Where nothing was built, as by a solution that was never run, there is nothing to compare.
    if not attempts[0].has_built:
        del attempts[0]
    if not any(attempt.has_built for attempt in attempts):
        return []
    return sorted(attempts, key=lambda attempt: not attempt.is_faulty)


def _left_the_starter(task: PipelineTask, live: Played, files: Files) -> bool:
    """Whether the solution is the one that the agent was given, and no output was built in another way."""
    start, tables, first = task.workspace(), live.results[0].tables, live.truth.first
    entry = task.runner.find(start)
    if entry is None or entry != task.runner.find(files) or not start.items() <= files.items():
        return False
    given = alike_outputs(task, first.before, tables) | alike_outputs(task, first.starter_outputs, tables)
    return given == tables.keys()


def _closest_mutant(task: PipelineTask, attempts: Sequence[Attempt], outputs: MutantOutputs) -> Mutant | None:
    """Of the mutants that share a fault with the agent, one that differs from it in the fewest places.

    The search is best-first, so a mutant is played in a further scenario only while it can still be the closest.
    """
    faulty = sum(attempt.is_faulty for attempt in attempts)
    if not faulty:
        return None
    mutants = [mutant for mutant in task.mutants() if task.occurrences(mutant) == 1]
    queue = [_Candidate(0, len(attempts), place, False) for place in range(len(mutants))]
    while queue:
        differences, left, place, shares_a_fault = heapq.heappop(queue)
        if not left:
            return mutants[place]
        attempt = attempts[-left]
        found = attempt.agreement(outputs.of(mutants[place], attempt.scenario))
        compared = _Candidate(differences + found.differences, left - 1, place, shares_a_fault or found.shares_a_fault)
        # An output left empty or as it was is weak evidence, and counts only if everything else agrees too.
        if compared.shares_a_fault or not compared.differences or len(attempts) - compared.attempts_left < faulty:
            heapq.heappush(queue, compared)
    return None


def _descriptions(task: PipelineTask, attempts: Sequence[Attempt]) -> Iterator[Mistake]:
    for attempt in attempts:
        for outcome in attempt.outcomes:
            run = "second run" if outcome.step.rerun else "replay"
            when = f", as the {run} left it" if attempt.is_replay else ""
            for name in outcome.wrong:
                output = task.keys.outputs[name]
                rules = Rules(key=output.key, tolerance=output.tolerance, ignore=output.ignore)
                if sentence := describe(outcome.expected.outputs[name], outcome.result.tables[name], rules):
                    yield Mistake(why=f"In {name}{when}, {sentence}.")
