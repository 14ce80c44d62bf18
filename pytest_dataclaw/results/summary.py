"""The figures of a report. A trial that was not judged is counted and shown, and enters no score."""

import math
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from statistics import fmean

from pytest_dataclaw.results.entrants import CONTROLS, Entrant, grouped
from pytest_dataclaw.results.plan import Planned
from pytest_dataclaw.results.prices import Prices, cost
from pytest_dataclaw.results.record import Record
from pytest_dataclaw.results.statistics import Estimate, best_of, estimate_score, worst_of

FACETS = ("category", "engine", "domain", "language", "difficulty")
PASS_MARK = 0.5

METRICS: dict[str, Callable[[Record], float]] = {
    "overall": lambda record: record.overall_score or 0.0,
    "artifact": lambda record: record.artifact_score or 0.0,
    "solved": lambda record: float(record.solved),
}


@dataclass(frozen=True)
class Spend:
    """Tokens, dollars, calls or seconds, over the judged trials in which the amount is known."""

    mean: float
    total: float
    known: int


@dataclass(frozen=True)
class OfK:
    """What k tries would give, over the tasks that have k judged trials or more."""

    k: int
    tasks: int
    pass_at_k: float
    pass_hat_k: float
    solved_at_k: float
    solved_hat_k: float
    best: float
    worst: float


@dataclass(frozen=True)
class Figures:
    tasks: int
    planned: int
    judged: int
    not_judged: int
    missing: int
    passed: int
    solved: int
    passed_unsolved: int
    overall: Estimate | None
    artifact: Estimate | None
    solved_rate: Estimate | None
    of_k: list[OfK]
    tokens: Spend | None
    cost: Spend | None
    tool_calls: Spend | None
    agent_seconds: Spend | None
    total_seconds: Spend | None


@dataclass(frozen=True)
class Standing:
    name: str
    agent: str
    model: str | None
    control: bool
    outdated: int
    total: Figures
    by: dict[str, dict[str, Figures]]
    """By facet, then by its value."""


def passes(record: Record) -> bool:
    """Not `record.passed`: that follows the run's threshold, and the column must mean the same in every run."""
    return record.overall_score is not None and record.overall_score >= PASS_MARK


def judged_by_task(records: Iterable[Record]) -> dict[str, list[Record]]:
    return grouped((record for record in records if record.status == "scored"), lambda record: record.task_id)


def summarize(field: Sequence[Entrant], prices: Prices | None = None) -> list[Standing]:
    """The leaderboard, best first."""
    seen = {record.task_id: record for entrant in field for record in entrant.records}

    def split(entrant: Entrant, facet: str) -> dict[str, Figures]:
        ran = grouped(entrant.records, lambda record: getattr(record, facet) or "none")
        lost = grouped(entrant.missing, lambda trial: getattr(seen.get(trial.task_id, trial), facet) or "none")
        return {key: figures(ran.get(key, []), lost.get(key, []), prices) for key in sorted(ran | lost)}

    standings = [
        Standing(
            name=entrant.name,
            agent=entrant.agent,
            model=entrant.model,
            control=entrant.agent in CONTROLS,
            outdated=entrant.outdated,
            total=figures(entrant.records, entrant.missing, prices),
            by={facet: split(entrant, facet) for facet in FACETS},
        )
        for entrant in field
    ]
    return sorted(standings, key=lambda one: (-one.total.overall.mean if one.total.overall else 1, one.name))


def figures(records: Sequence[Record], missing: Sequence[Planned] = (), prices: Prices | None = None) -> Figures:
    tasks = list(judged_by_task(records).values())
    judged = [record for task in tasks for record in task]

    def estimate(metric: str) -> Estimate | None:
        return (
            estimate_score([fmean([METRICS[metric](record) for record in task]) for task in tasks]) if tasks else None
        )

    return Figures(
        tasks=len({record.task_id for record in records} | {trial.task_id for trial in missing}),
        planned=len(records) + len(missing),
        judged=len(judged),
        not_judged=len(records) - len(judged),
        missing=len(missing),
        passed=sum(map(passes, judged)),
        solved=sum(record.solved for record in judged),
        passed_unsolved=sum(passes(record) and not record.solved for record in judged),
        overall=estimate("overall"),
        artifact=estimate("artifact"),
        solved_rate=estimate("solved"),
        of_k=[_of_k(tasks, k) for k in range(1, max(map(len, tasks), default=0) + 1)],
        tokens=_spend(record.usage.total for record in judged),
        cost=_spend(cost(record, prices or {}) for record in judged),
        tool_calls=_spend(record.tool_calls for record in judged),
        agent_seconds=_spend(record.timings.agent for record in judged),
        total_seconds=_spend(record.timings.total for record in judged),
    )


def _of_k(tasks: list[list[Record]], k: int) -> OfK:
    enough = [task for task in tasks if len(task) >= k]

    def both(metric: Callable[[Record], float]) -> tuple[float, float]:
        scores = [[metric(record) for record in task] for task in enough]
        return fmean([best_of(task, k) for task in scores]), fmean([worst_of(task, k) for task in scores])

    return OfK(k, len(enough), *both(passes), *both(METRICS["solved"]), *both(METRICS["overall"]))


def _spend(amounts: Iterable[float | None]) -> Spend | None:
    known = [amount for amount in amounts if amount is not None]
    return Spend(fmean(known), math.fsum(known), len(known)) if known else None
