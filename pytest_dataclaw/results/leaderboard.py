"""The columns of a summary as text. The Markdown and HTML reports both show these, so they cannot disagree."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

from pytest_dataclaw.results.comparison import compare
from pytest_dataclaw.results.entrants import Entrant
from pytest_dataclaw.results.summary import FACETS, Figures, OfK, Spend, Standing
from pytest_dataclaw.results.table import counted

UNKNOWN = "unknown"


@dataclass(frozen=True)
class Column:
    title: str
    help: str
    text: Callable[[Figures], str]


def columns(standings: Sequence[Standing]) -> list[Column]:
    """What follows the score and its interval. Cost appears when any is known."""
    shown = [
        Column("Solved", "Trials that were exactly right", lambda f: f"{f.solved}/{f.judged}"),
        Column("Pass(>=0.5)", "Trials that scored 0.5 or more", lambda f: f"{f.passed}/{f.judged}"),
        Column("Passed unsolved", "Nearly right, which is still wrong", lambda f: str(f.passed_unsolved)),
        Column("Planned", "Trials that the run set out to do", lambda f: str(f.planned)),
        Column("Judged", "Trials that have a score", lambda f: str(f.judged)),
        Column("Not judged", "A fault of the harness, task or provider: never a score", lambda f: str(f.not_judged)),
        Column("Tokens", "Mean per trial, cached ones included", lambda f: _spent(f, f.tokens, tokens)),
    ]
    if any(one.total.cost for one in standings):
        shown.append(Column("Cost", "Mean per trial", lambda f: _spent(f, f.cost, dollars)))
    shown += [
        Column("Tool calls", "Mean per trial", lambda f: _spent(f, f.tool_calls, "{:.1f}".format)),
        Column("Time", "The agent's mean time per trial", lambda f: _spent(f, f.agent_seconds, "{:.1f} s".format)),
    ]
    return shown


def repeat_columns(standings: Sequence[Standing]) -> list[Column]:
    """What k tries give, where k is the most repeats of any task. None without repeats."""
    k = max((len(one.total.of_k) for one in standings), default=0)

    def of_k(title: str, help: str, value: Callable[[OfK], float], form: str = ".3f") -> Column:
        return Column(title, help, lambda f: format(value(f.of_k[k - 1]), form) if len(f.of_k) >= k else "-")

    shown = [
        of_k(f"Tasks judged {k} times", "Only these enter this table", lambda row: row.tasks, "d"),
        of_k(f"pass@{k}", f"Share of tasks passed in at least one of {k} tries", lambda row: row.pass_at_k),
        of_k(f"pass^{k}", f"Share of tasks passed in all {k} tries", lambda row: row.pass_hat_k),
        of_k(f"solved@{k}", f"Share of tasks solved in at least one of {k} tries", lambda row: row.solved_at_k),
        of_k(f"solved^{k}", f"Share of tasks solved in all {k} tries", lambda row: row.solved_hat_k),
        of_k(f"Best of {k}", "Mean of each task's best score", lambda row: row.best),
        of_k(f"Worst of {k}", "Mean of each task's worst score", lambda row: row.worst),
    ]
    return shown if k > 1 else []


def breakdowns(standings: Sequence[Standing]) -> dict[str, list[tuple[str, Standing, Figures]]]:
    """For each facet that divides the tasks: its values in order, with each entrant's figures."""
    tables = {}
    for facet in FACETS:
        values = sorted({value for one in standings for value in one.by[facet]})
        if len(values) > 1:
            tables[facet] = [(v, one, one.by[facet][v]) for v in values for one in standings if v in one.by[facet]]
    return tables


def notes(field: Sequence[Entrant], standings: Sequence[Standing]) -> Iterator[str]:
    """What the ranking does and does not show."""
    by_name = {entrant.name: entrant for entrant in field}
    ranked = [one.name for one in standings if one.total.overall and not one.control]
    for first, second in pairwise(ranked[:2]):
        result = compare(by_name[second], by_name[first])
        if gap := result.difference:
            said = "cannot be told from" if result.verdict == "cannot tell" else f"is {result.verdict} than"
            yield (
                f"{first} {said} {second}: {gap.mean:+.3f} [{gap.low:+.3f}, {gap.high:+.3f}], "
                f"paired on {counted(len(result.pairs), 'task')}."
            )
    if controls := [one.name for one in standings if one.control]:
        yield f"Controls, which use no model and test the tasks themselves: {', '.join(controls)}."
    judged = [{(r.task_id, r.task_hash) for r in entrant.records if r.status == "scored"} for entrant in field]
    if len({frozenset(tasks) for tasks in judged if tasks}) > 1:
        yield "The rows were not all judged on the same tasks, or versions of them. dce compare pairs shared tasks."
    if bare := [e.name for e in field if any(r.status == "scored" and r.isolation == "none" for r in e.records)]:
        yield f"Ran without a sandbox, so could have reached the answers: {', '.join(bare)}."
    if short := [one.name for one in standings if one.total.judged < one.total.planned]:
        yield f"Incomplete, and scored on judged trials alone (--dce-resume runs the others): {', '.join(short)}."
    if outdated := sum(one.outdated for one in standings):
        yield f"Left out: {counted(outdated, 'record')} of tasks that were changed and run again."


def tokens(amount: float) -> str:
    return f"{amount / 1e6:.2f}M" if amount >= 999_950 else f"{amount / 1e3:.1f}k" if amount >= 1e3 else f"{amount:.0f}"


def dollars(amount: float) -> str:
    return "<$0.0001" if 0 < amount < 0.0001 else f"${amount:.4f}" if 0 < amount < 0.1 else f"${amount:,.2f}"


def _spent(figures: Figures, spend: Spend | None, show: Callable[[float], str]) -> str:
    if spend is None:
        return UNKNOWN
    return show(spend.mean) + (f" ({spend.known} known)" if spend.known < figures.judged else "")
