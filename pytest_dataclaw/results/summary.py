"""The figures of a report. A trial that was not judged is counted and shown, and enters no score."""

import math
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from statistics import fmean

from pytest_dataclaw.results.entrants import Entrant, grouped, task_namer
from pytest_dataclaw.results.metrics import EFFORTS, SCORES, progress
from pytest_dataclaw.results.plan import Planned, category_of
from pytest_dataclaw.results.prices import Prices, cost
from pytest_dataclaw.results.record import Record
from pytest_dataclaw.results.statistics import Estimate, best_of, estimate_score, worst_of

FACETS = ("category", "kind", "family", "engine", "domain", "language", "difficulty")
PASS_MARK = 0.5
NO_CLASS = "no class"

_KINDS_WITHOUT_A_PROGRAM = ("question", "cleaning")
"""These deliver an answer or a table, so there is nothing to run again on hidden data."""


@dataclass(frozen=True)
class Spend:
    """Tokens, dollars, calls or seconds, over the trials in which the amount is known."""

    mean: float
    total: float
    known: int


@dataclass(frozen=True)
class Bounds:
    """The score if every trial that is missing or not judged got 0, and if each got 1."""

    lowest: float
    highest: float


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
    solved_without_hidden_data: int
    overall: Estimate | None
    bounds: Bounds
    artifact: Estimate | None
    solved_rate: Estimate | None
    progress: float | None
    """The mean over the tasks that have an objective."""
    mistakes: dict[str, int]
    """How many trials made a mistake of each class, the most frequent first."""
    of_k: list[OfK]
    tokens: Spend | None
    cost: Spend | None
    tool_calls: Spend | None
    agent_seconds: Spend | None
    total_seconds: Spend | None
    cost_per_solved: float | None
    """What the judged trials cost, failures included, divided by the number that were solved."""
    total_cost: Spend | None
    """The cost of every trial that left a record, judged or not."""


@dataclass(frozen=True)
class Standing:
    name: str
    agent: str
    model: str | None
    control: bool
    list_prices: bool
    """Whether any cost comes from a list price, and not from the user's own."""
    outdated: int
    total: Figures
    by: dict[str, dict[str, Figures]]
    """The figures by facet, such as engine, and then by its value."""


def passes(record: Record) -> bool:
    """Whether the score is 0.5 or more. `record.passed` follows the run's threshold, so it differs between runs."""
    return record.overall_score is not None and record.overall_score >= PASS_MARK


def lacks_hidden_data(record: Record) -> bool:
    """Whether a solved trial's program ran only on data that the agent saw."""
    return record.solved and record.replay != "hidden" and record.kind not in _KINDS_WITHOUT_A_PROGRAM


def at_list_price(record: Record, prices: Prices) -> bool:
    return record.model is not None and record.model not in prices and cost(record, prices) is not None


def judged_only(trials: Iterable[Record | Planned]) -> list[Record]:
    return [trial for trial in trials if isinstance(trial, Record) and trial.status == "scored"]


def facet_reader(entrants: Sequence[Entrant]) -> Callable[[Record | Planned, str], str]:
    """Read a trial's facet. What a plan does not say is taken from a record of the same task."""
    records = [record for entrant in entrants for record in entrant.records]
    seen = {(record.task_id, category): record for record in records for category in (category_of(record), None)}

    def facet(trial: Record | Planned, name: str) -> str:
        known = seen.get((trial.task_id, category_of(trial))) if isinstance(trial, Planned) else None
        return getattr(trial, name) or getattr(known, name, None) or "none"

    return facet


def summarize(entrants: Sequence[Entrant], prices: Prices | None = None) -> list[Standing]:
    """Rank by the lowest score that the planned trials allow, so that a trial which was not judged lifts nobody."""
    prices, facet_of = prices or {}, facet_reader(entrants)

    def split(entrant: Entrant, facet: str) -> dict[str, Figures]:
        groups = grouped(entrant.trials, lambda trial: facet_of(trial, facet))
        return {value: figures(groups[value], prices) for value in sorted(groups)}

    standings = [
        Standing(
            name=entrant.name,
            agent=entrant.agent,
            model=entrant.model,
            control=entrant.control,
            list_prices=any(at_list_price(record, prices) for record in entrant.records),
            outdated=entrant.outdated,
            total=figures(entrant.trials, prices),
            by={facet: split(entrant, facet) for facet in FACETS},
        )
        for entrant in entrants
    ]
    return sorted(standings, key=lambda one: (-round(one.total.bounds.lowest, 9), not one.total.judged, one.name))


def figures(trials: Sequence[Record | Planned], prices: Prices) -> Figures:
    planned_tasks = list(grouped(trials, task_namer(trials)).values())
    tasks = [task for task in map(judged_only, planned_tasks) if task]
    records, judged = [trial for trial in trials if isinstance(trial, Record)], judged_only(trials)

    def estimate(metric: str) -> Estimate | None:
        return estimate_score([fmean(map(SCORES[metric], task)) for task in tasks]) if tasks else None

    def effort(metric: str, among: Sequence[Record] = judged) -> Spend | None:
        return _spend(EFFORTS[metric](record, prices) for record in among)

    progress_by_task = [spend.mean for task in tasks if (spend := _spend(map(progress, task)))]
    classes = Counter(record.mistake.category or NO_CLASS for record in judged if record.mistake)
    spent, spent_on_solved = effort("cost"), effort("cost", [record for record in judged if record.solved])
    return Figures(
        tasks=len(planned_tasks),
        planned=len(trials),
        judged=len(judged),
        not_judged=len(records) - len(judged),
        missing=len(trials) - len(records),
        passed=sum(map(passes, judged)),
        solved=sum(record.solved for record in judged),
        passed_unsolved=sum(passes(record) and not record.solved for record in judged),
        solved_without_hidden_data=sum(map(lacks_hidden_data, judged)),
        overall=estimate("overall"),
        bounds=Bounds(_score_assuming(0.0, planned_tasks), _score_assuming(1.0, planned_tasks)),
        artifact=estimate("artifact"),
        solved_rate=estimate("solved"),
        progress=fmean(progress_by_task) if progress_by_task else None,
        mistakes=dict(sorted(classes.items(), key=lambda item: (-item[1], item[0]))),
        of_k=[_of_k(tasks, k) for k in range(1, max(map(len, tasks), default=0) + 1)],
        tokens=effort("tokens"),
        cost=spent,
        tool_calls=effort("tool_calls"),
        agent_seconds=effort("seconds"),
        total_seconds=_spend(record.timings.total for record in judged),
        cost_per_solved=spent.total / spent_on_solved.known if spent and spent_on_solved else None,
        total_cost=effort("cost", records),
    )


def _score_assuming(unknown: float, tasks: list[list[Record | Planned]]) -> float:
    def mean(task: list[Record | Planned]) -> float:
        scores = [SCORES["overall"](record) for record in judged_only(task)]
        return (math.fsum(scores) + unknown * (len(task) - len(scores))) / len(task)

    return fmean(map(mean, tasks))


def _of_k(tasks: list[list[Record]], k: int) -> OfK:
    enough = [task for task in tasks if len(task) >= k]

    def both(metric: Callable[[Record], float]) -> tuple[float, float]:
        scores = [[metric(record) for record in task] for task in enough]
        return fmean([best_of(task, k) for task in scores]), fmean([worst_of(task, k) for task in scores])

    return OfK(k, len(enough), *both(passes), *both(SCORES["solved"]), *both(SCORES["overall"]))


def _spend(amounts: Iterable[float | None]) -> Spend | None:
    known = [amount for amount in amounts if amount is not None]
    return Spend(fmean(known), math.fsum(known), len(known)) if known else None
