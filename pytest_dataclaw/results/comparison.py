"""Whether a candidate is better than a baseline: paired by task, so that the tasks' own difficulty cancels."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from statistics import fmean
from typing import Literal

from pytest_dataclaw.errors import SetupError
from pytest_dataclaw.results.entrants import Entrant
from pytest_dataclaw.results.record import Record
from pytest_dataclaw.results.statistics import NOISE, Estimate, estimate_difference
from pytest_dataclaw.results.summary import METRICS, judged_by_task
from pytest_dataclaw.results.table import counted

FEWEST_DIFFERING = 6
"""With five, equal agents would have all differences fall the same way one time in sixteen, which is over 5%."""

Verdict = Literal["better", "worse", "cannot tell"]

_CONDITIONS: dict[str, Callable[[Record], object]] = {
    "task hashes": lambda record: record.task_hash,
    "seeds": lambda record: record.seed,
    "isolation levels": lambda record: record.isolation,
    "modes, rules or hints": lambda record: repr([record.setup.get(key) for key in ("mode", "rules", "hints")]),
}


@dataclass(frozen=True)
class Side:
    """One entrant's judged trials of one task."""

    score: float
    solved: int
    trials: int

    @property
    def always(self) -> bool:
        return self.solved == self.trials


@dataclass(frozen=True)
class Pair:
    task_id: str
    baseline: Side
    candidate: Side

    @property
    def difference(self) -> float:
        difference = self.candidate.score - self.baseline.score
        return difference if abs(difference) > NOISE else 0.0

    @property
    def flipped(self) -> bool:
        """Solved at least once by one of the two, and never by the other."""
        return bool(self.baseline.solved) != bool(self.candidate.solved)

    @property
    def broken(self) -> bool:
        return self.baseline.always and not self.candidate.solved


@dataclass(frozen=True)
class Comparison:
    metric: str
    pairs: list[Pair]
    difference: Estimate | None
    """Candidate minus baseline. None when no task was judged on both sides."""
    verdict: Verdict
    warnings: list[str]
    regressions: list[str]
    """Why a gate should fail."""


def verdict_on(differences: Sequence[float]) -> Verdict:
    if sum(abs(difference) > NOISE for difference in differences) < FEWEST_DIFFERING:
        return "cannot tell"
    estimate = estimate_difference(differences)
    return "better" if estimate.low > 0 else "worse" if estimate.high < 0 else "cannot tell"


def compare(baseline: Entrant, candidate: Entrant, metric: str = "overall") -> Comparison:
    if metric not in METRICS:
        raise SetupError(f"There is no metric {metric!r}. Choose from {', '.join(METRICS)}.")

    def side(records: list[Record]) -> Side:
        return Side(fmean(map(METRICS[metric], records)), sum(record.solved for record in records), len(records))

    before, after = judged_by_task(baseline.records), judged_by_task(candidate.records)
    pairs = [Pair(task, side(before[task]), side(after[task])) for task in sorted(before.keys() & after.keys())]
    differences = [pair.difference for pair in pairs]
    verdict = verdict_on(differences)

    regressions = [*_gaps("baseline", baseline), *_gaps("candidate", candidate)]
    if absent := _tasks(baseline) - _tasks(candidate):
        regressions.append(f"{counted(len(absent), 'task')} of the baseline missing from the candidate: {_few(absent)}")
    warnings = [*_unlike(before, after), *regressions]
    if added := _tasks(candidate) - _tasks(baseline):
        warnings.append(f"{counted(len(added), 'task')} not in the baseline, so not compared: {_few(added)}")
    if broken := {pair.task_id for pair in pairs if pair.broken}:
        regressions.append(
            f"{counted(len(broken), 'task')} solved in every baseline repeat, now in none: {_few(broken)}"
        )
    if verdict == "worse":
        regressions.append(f"the candidate's {metric} score is worse")
    return Comparison(
        metric, pairs, estimate_difference(differences) if pairs else None, verdict, warnings, regressions
    )


def _tasks(entrant: Entrant) -> set[str]:
    return {record.task_id for record in entrant.records} | {trial.task_id for trial in entrant.missing}


def _gaps(role: str, entrant: Entrant) -> Iterator[str]:
    unjudged = [record.task_id for record in entrant.records if record.status != "scored"]
    for state, tasks in (("not judged", unjudged), ("missing", [trial.task_id for trial in entrant.missing])):
        if tasks:
            yield f"{counted(len(tasks), 'trial')} of the {role} {state} (--dce-resume runs them): {_few(set(tasks))}"


def _unlike(before: dict[str, list[Record]], after: dict[str, list[Record]]) -> Iterator[str]:
    shared = before.keys() & after.keys()
    for name, value in _CONDITIONS.items():
        if tasks := {task for task in shared if set(map(value, before[task])) != set(map(value, after[task]))}:
            yield f"{name} differ on {counted(len(tasks), 'task')}: {_few(tasks)}"

    def with_process(records: list[Record]) -> set[bool]:
        return {record.process_score is not None for record in records}

    if tasks := {task for task in shared if with_process(before[task]) != with_process(after[task])}:
        yield f"only one side has a process score on {counted(len(tasks), 'task')}; --metric artifact is the fair one"


def _few(tasks: set[str], most: int = 8) -> str:
    return ", ".join(sorted(tasks)[:most]) + (f" and {len(tasks) - most} more" if len(tasks) > most else "")
