"""Whether a candidate is better than a baseline. They are paired by task, so that the tasks' own difficulty cancels."""

import math
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from statistics import fmean
from typing import Literal

from pytest_dataclaw.errors import SetupError
from pytest_dataclaw.results.entrants import Entrant, grouped, task_namer
from pytest_dataclaw.results.metrics import EFFORTS, METRICS, SCORES, progress
from pytest_dataclaw.results.prices import Prices
from pytest_dataclaw.results.record import Record
from pytest_dataclaw.results.statistics import NOISE, Estimate, estimate_difference
from pytest_dataclaw.results.summary import judged_only
from pytest_dataclaw.results.wording import counted, listed

FEWEST_DIFFERING = 6
"""A verdict needs this many tasks to differ. Five would all fall the same way by chance one time in sixteen."""

Verdict = Literal["better", "worse", "cannot tell"]

_CONDITIONS: dict[str, Callable[[Record], object]] = {
    "task hashes": lambda record: record.task_hash,
    "seeds": lambda record: record.seed,
    "levels": lambda record: repr(record.setup.get("level", 1)),
    "engines": lambda record: record.engine,
    "isolation levels": lambda record: record.isolation,
    "modes, rules or hints": lambda record: repr([record.setup.get(key) for key in ("mode", "rules", "hints")]),
}


@dataclass(frozen=True)
class Side:
    """One entrant's judged trials of one task."""

    records: Sequence[Record]
    values: Sequence[float]
    """The metric of each trial that has it. For effort, only solved trials count."""
    mean: float | None
    """The mean of the values, which for effort is geometric."""

    @property
    def solved(self) -> int:
        return sum(record.solved for record in self.records)


@dataclass(frozen=True)
class Pair:
    task: str
    baseline: Side
    candidate: Side
    gain: float | None
    """How much better the candidate is: the difference, or for effort log(baseline / candidate). None if unknown."""

    @property
    def flipped(self) -> bool:
        """Whether one side solved the task at least once, and the other never did."""
        return bool(self.baseline.solved) != bool(self.candidate.solved)


@dataclass(frozen=True)
class Comparison:
    metric: str
    pairs: list[Pair]
    """The tasks that were judged on both sides."""
    warnings: list[str]

    @property
    def gains(self) -> list[float]:
        return [pair.gain for pair in self.pairs if pair.gain is not None]

    @property
    def gain(self) -> Estimate | None:
        limit = 1.0 if self.metric in SCORES else math.inf
        return estimate_difference(self.gains, limit) if self.gains else None

    @property
    def verdict(self) -> Verdict:
        return verdict_on(self.gains)


def verdict_on(gains: Sequence[float]) -> Verdict:
    if sum(abs(gain) > NOISE for gain in gains) < FEWEST_DIFFERING:
        return "cannot tell"
    estimate = estimate_difference(gains, math.inf)
    return "better" if estimate.low > 0 else "worse" if estimate.high < 0 else "cannot tell"


def compare(baseline: Entrant, candidate: Entrant, metric: str = "overall", prices: Prices | None = None) -> Comparison:
    if metric not in METRICS:
        raise SetupError(f"There is no metric {metric!r}. Choose from {', '.join(METRICS)}.")

    def side(records: list[Record]) -> Side:
        if metric in EFFORTS:
            measured = [EFFORTS[metric](record, prices or {}) for record in records if record.solved]
        else:
            measured = list(map(SCORES.get(metric, progress), records))
        values = [value for value in measured if value is not None]
        mean = geometric_mean if metric in EFFORTS else fmean
        return Side(records, values, mean(values) if values else None)

    name = task_namer(baseline.trials, candidate.trials)
    before, after = (grouped(judged_only(entrant.records), name) for entrant in (baseline, candidate))
    pairs = []
    for task in sorted(before.keys() & after.keys()):
        old, new = side(before[task]), side(after[task])
        pairs.append(Pair(task, old, new, gain_of(old.mean, new.mean, metric)))

    warnings = list(_differing_conditions(pairs))
    if added := set(map(name, candidate.trials)) - set(map(name, baseline.trials)):
        warnings.append(f"{counted(len(added), 'task')} not in the baseline, so not compared: {listed(added)}")
    no_ratio = {pair.task for pair in pairs if pair.gain is None and pair.baseline.solved and pair.candidate.solved}
    if no_ratio and metric in EFFORTS:
        cure = " (--prices gives prices)" if metric == "cost" else ""
        warnings.append(
            f"{counted(len(no_ratio), 'task')} left out, where the amount is unknown{cure} or 0 on only one side: "
            + listed(no_ratio)
        )
    return Comparison(metric, pairs, warnings)


def geometric_mean(amounts: Iterable[float]) -> float:
    """An amount of 0 has no logarithm, so it counts only if all are 0."""
    logarithms = [math.log(amount) for amount in amounts if amount > 0]
    return math.exp(fmean(logarithms)) if logarithms else 0.0


def gain_of(before: float | None, after: float | None, metric: str) -> float | None:
    if before is None or after is None:
        return None
    if abs(after - before) <= NOISE:
        return 0.0
    if metric in EFFORTS:
        return math.log(before / after) if before and after else None
    return after - before


def _differing_conditions(pairs: list[Pair]) -> Iterator[str]:
    def differing(value: Callable[[Record], object]) -> set[str]:
        return {p.task for p in pairs if set(map(value, p.baseline.records)) != set(map(value, p.candidate.records))}

    for name, value in _CONDITIONS.items():
        if tasks := differing(value):
            yield f"{name} differ on {counted(len(tasks), 'task')}: {listed(tasks)}"
    if tasks := differing(lambda record: record.process_score is None):
        yield f"only one side has a process score on {counted(len(tasks), 'task')}; --metric artifact is the fair one"
