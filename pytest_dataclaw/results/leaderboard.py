"""The columns and notes of a summary, as text.

The HTML report computes them again for the trials that its filters keep, in `page/leaderboard.js`.
A browser test holds the two to the same text.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

from pytest_dataclaw.results import wording
from pytest_dataclaw.results.entrants import Entrant, task_namer
from pytest_dataclaw.results.paired import compare
from pytest_dataclaw.results.record import Record
from pytest_dataclaw.results.summary import FACETS, Figures, OfK, Spend, Standing, judged_only
from pytest_dataclaw.results.wording import counted, dollars, quantity, score

UNKNOWN = "unknown"
UNSANDBOXED = ("none", "external")
OBJECTIVE_TITLES = ["Trial", "Objective", "Value", "Baseline", "Best known", "Progress"]


@dataclass(frozen=True)
class Column:
    title: str
    text: Callable[[Figures], str]


def columns(standings: Sequence[Standing]) -> list[Column]:
    """The bounds appear when a run is incomplete, progress when a task has an objective, and cost when any is known."""
    totals = [one.total for one in standings]
    shown = [Column("Score", lambda f: score(f.overall.mean if f.overall else None))]
    if any(total.judged < total.planned for total in totals):
        shown += [
            Column("Lowest", lambda f: score(f.bounds.lowest)),
            Column("Highest", lambda f: score(f.bounds.highest)),
        ]
    shown += [
        Column("95% interval", lambda f: wording.interval(f.overall)),
        Column("Tasks", lambda f: str(f.tasks)),
        Column("Solved", lambda f: f"{f.solved}/{f.judged}"),
        Column("Pass(>=0.5)", lambda f: f"{f.passed}/{f.judged}"),
        Column("Passed unsolved", lambda f: str(f.passed_unsolved)),
        Column("Planned", lambda f: str(f.planned)),
        Column("Judged", lambda f: str(f.judged)),
        Column("Not judged", lambda f: str(f.not_judged)),
    ]
    if any(total.progress is not None for total in totals):
        shown.append(Column("Progress", lambda f: score(f.progress)))
    shown.append(Column("Tokens", lambda f: _mean(f, f.tokens, wording.tokens)))
    if any(total.total_cost for total in totals):
        shown += [
            Column("Cost", lambda f: _mean(f, f.cost, dollars)),
            Column("Cost per solved task", _cost_per_solved),
            Column("Total cost", _total_cost),
        ]
    return [
        *shown,
        Column("Tool calls", lambda f: _mean(f, f.tool_calls, "{:.1f}".format)),
        Column("Time", lambda f: _mean(f, f.agent_seconds, wording.seconds)),
    ]


def repeat_columns(standings: Sequence[Standing]) -> list[Column]:
    """What k tries give, where k is the most repeats of any task. There are no columns without repeats."""
    k = max((len(one.total.of_k) for one in standings), default=0)

    def of_k(title: str, text: Callable[[OfK], str]) -> Column:
        return Column(title, lambda f: text(f.of_k[k - 1]) if len(f.of_k) >= k else "-")

    shown = [
        of_k(f"Tasks judged {k} times", lambda row: str(row.tasks)),
        of_k(f"pass@{k}", lambda row: score(row.pass_at_k)),
        of_k(f"pass^{k}", lambda row: score(row.pass_hat_k)),
        of_k(f"solved@{k}", lambda row: score(row.solved_at_k)),
        of_k(f"solved^{k}", lambda row: score(row.solved_hat_k)),
        of_k(f"Best of {k}", lambda row: score(row.best)),
        of_k(f"Worst of {k}", lambda row: score(row.worst)),
    ]
    return shown if k > 1 else []


def breakdowns(standings: Sequence[Standing]) -> dict[str, list[tuple[str, Standing, Figures]]]:
    """For each facet that divides the tasks, list its values in order, with each entrant's figures."""
    tables = {}
    for facet in FACETS:
        values = sorted({value for one in standings for value in one.by[facet]})
        if len(values) > 1:
            tables[facet] = [(v, one, one.by[facet][v]) for v in values for one in standings if v in one.by[facet]]
    return tables


def notes(entrants: Sequence[Entrant], standings: Sequence[Standing]) -> Iterator[str]:
    """What the ranking does and does not show."""
    by_name = {entrant.name: entrant for entrant in entrants}
    ranked = [one.name for one in standings if one.total.overall and not one.control]
    for first, second in pairwise(ranked[:2]):
        result = compare(by_name[second], by_name[first])
        if gap := result.gain:
            said = "cannot be told from" if result.verdict == "cannot tell" else f"is {result.verdict} than"
            yield (
                f"{first} {said} {second}: {gap.mean:+.3f} [{gap.low:+.3f}, {gap.high:+.3f}], "
                f"paired on {counted(len(result.pairs), 'task')}."
            )

    def naming(text: str, applies: Callable[[Standing], object]) -> Iterator[str]:
        if names := [one.name for one in standings if applies(one)]:
            yield f"{text}: {', '.join(names)}."

    judged = {name: judged_only(entrant.records) for name, entrant in by_name.items()}
    yield from naming("Controls, which use no model and test the tasks themselves", lambda one: one.control)
    if len({frozenset((r.task_id, r.task_hash) for r in records) for records in judged.values() if records}) > 1:
        yield "The rows were not all judged on the same tasks, or versions of them. dce compare pairs shared tasks."
    yield from naming(
        "Ran without a sandbox, so could have reached the answers",
        lambda one: any(record.isolation in UNSANDBOXED for record in judged[one.name]),
    )
    yield from naming(
        "Incomplete, so ranked by the lowest score that the planned trials allow (--dce-resume runs the others)",
        lambda one: one.total.judged < one.total.planned,
    )
    counts = [(one.name, one.total.solved_without_hidden_data, one.total.solved) for one in standings]
    if unproven := [f"{name} {number} of {solved}" for name, number, solved in counts if number]:
        yield f"Solved trials that had no hidden data: {', '.join(unproven)}."
    yield from naming("Cost is at list prices, and your bill may differ", lambda one: one.list_prices)
    if outdated := sum(one.outdated for one in standings):
        yield f"Left out: {counted(outdated, 'record')} of tasks that were changed and run again."


def labelled_trials(entrants: Sequence[Entrant]) -> Iterator[tuple[str, Entrant, Record]]:
    """Give each record a label that tells it from the others."""
    records = [record for entrant in entrants for record in entrant.records]
    name, several_seeds = task_namer(records), len({record.seed for record in records}) > 1
    for entrant in entrants:
        for record in entrant.records:
            label = f"{name(record)}, {entrant.name}, repeat {record.repeat}"
            yield f"{label}, seed {record.seed}" if several_seeds else label, entrant, record


def objective_rows(entrants: Sequence[Entrant]) -> list[list[str]]:
    return sorted(
        [label, goal.name, *map(quantity, (goal.value, goal.baseline, goal.best_known)), score(goal.progress)]
        for label, _, record in labelled_trials(entrants)
        if (goal := record.objective)
    )


def _mean(figures: Figures, spend: Spend | None, show: Callable[[float], str]) -> str:
    return show(spend.mean) + _known(spend, figures.judged) if spend else UNKNOWN


def _cost_per_solved(figures: Figures) -> str:
    if figures.cost is None or figures.cost_per_solved is None:
        return UNKNOWN if figures.solved else "-"
    return dollars(figures.cost_per_solved) + _known(figures.cost, figures.judged)


def _total_cost(figures: Figures) -> str:
    spend = figures.total_cost
    return dollars(spend.total) + _known(spend, figures.judged + figures.not_judged) if spend else UNKNOWN


def _known(spend: Spend, trials: int) -> str:
    return f" ({spend.known} known)" if spend.known < trials else ""
