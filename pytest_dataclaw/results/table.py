"""The summary for the terminal."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence

from pytest_dataclaw.results import wording
from pytest_dataclaw.results.entrants import Entrant, entrants
from pytest_dataclaw.results.leaderboard import OBJECTIVE_TITLES, labelled_trials, objective_rows
from pytest_dataclaw.results.plan import Plan
from pytest_dataclaw.results.prices import Prices
from pytest_dataclaw.results.record import Record
from pytest_dataclaw.results.summary import Figures, Standing, summarize
from pytest_dataclaw.results.wording import counted, one_line, printable

__all__ = ["aligned", "counted", "one_line", "printable", "score_table"]

MOST_OBJECTIVES = 30
MOST_WARNINGS = 10


def aligned(rows: Sequence[Sequence[str]], left: int) -> list[str]:
    """Columns by their width on screen. The first `left` of them are set left, the others right."""
    from rich.cells import cell_len

    cells = [[one_line(cell) for cell in row] for row in rows]
    widths = [max(map(cell_len, column)) for column in zip(*cells, strict=True)]

    def pad(column: int, cell: str) -> str:
        space = " " * (widths[column] - cell_len(cell))
        return cell + space if column < left else space + cell

    return ["  ".join(pad(column, cell) for column, cell in enumerate(row)).rstrip() for row in cells]


def score_table(records: Iterable[Record], planned: Plan | None = None, prices: Prices | None = None) -> list[str]:
    found = entrants(records, planned)
    standings = summarize(found, prices)
    if not standings:
        return []
    parts = sorted(
        ((category, one.name, figures) for one in standings for category, figures in one.by["category"].items()),
        key=lambda part: part[:2],
    )
    header = ["Category", "Agent/Model", "Tasks", "Avg Score", "Pass(>=0.5)", "Solved", "Not judged", "95% interval"]
    rows = [[*_row(*part), ""] for part in parts]
    totals = [[*_row("Total", one.name, one.total), wording.interval(one.total.overall)] for one in standings]
    lines = aligned([header, *rows, *totals], left=2)
    lines.insert(1 + len(rows), "-" * len(lines[0]))
    for one in standings:
        remarks = ["; ".join(_caveats(one)), *_findings(one)]
        lines += [one_line(f"{one.name}: {remark}") for remark in remarks if remark]
    return [*lines, *_warnings(found), *_objectives(found)]


def _caveats(standing: Standing) -> Iterator[str]:
    """What a reader of the score must know."""
    total = standing.total
    if total.passed_unsolved:
        yield f"{counted(total.passed_unsolved, 'trial')} passed unsolved (nearly right is still wrong)"
    if total.judged < total.planned:
        yield (
            f"{total.planned} planned, {total.judged} judged, {total.not_judged} not judged, {total.missing} missing, "
            f"so the score lies between {wording.score(total.bounds.lowest, 4)} and "
            f"{wording.score(total.bounds.highest, 4)} (ranked by the lowest; --dce-resume runs the others)"
        )
    if total.solved_without_hidden_data:
        yield f"{counted(total.solved_without_hidden_data, 'solved trial')} had no hidden data"
    if standing.outdated:
        yield f"{counted(standing.outdated, 'record')} of older task versions left out"


def _findings(standing: Standing) -> Iterator[str]:
    total = standing.total
    if spent := total.total_cost:
        text = f"cost {wording.dollars(spent.total)}"
        if spent.known < total.judged + total.not_judged:
            text += f" on the {counted(spent.known, 'trial')} where it is known"
        if total.cost_per_solved is not None:
            text += f", {wording.dollars(total.cost_per_solved)} per solved task"
        yield f"{text} (at list prices)" if standing.list_prices else text
    if total.progress is not None:
        yield f"mean progress {wording.score(total.progress)} (0 is the baseline, and 1 the best known)"
    if total.mistakes:
        classes = ", ".join(f"{name} ({number})" for name, number in total.mistakes.items())
        yield f"mistakes by class (model-labelled): {classes}"


def _warnings(found: Sequence[Entrant]) -> list[str]:
    """A warning about a task's folder is on every trial of that task, and is shown once."""
    labels = defaultdict(list)
    for label, _, record in labelled_trials(found):
        for warning in record.warnings:
            labels[record.task_id, warning.strip().partition("\n")[0]].append(label)
    lines = []
    for (_, warning), (first, *others) in labels.items():
        where = f"{first} and {counted(len(others), 'more trial')}" if others else first
        lines.append(one_line(f"warning: {where}: {warning}"))
    return _at_most(MOST_WARNINGS, lines)


def _objectives(found: Sequence[Entrant]) -> list[str]:
    if not (rows := objective_rows(found)):
        return []
    header, *lines = aligned([OBJECTIVE_TITLES, *rows], left=2)
    return ["", header, *_at_most(MOST_OBJECTIVES, lines)]


def _at_most(most: int, lines: list[str]) -> list[str]:
    return lines if len(lines) <= most else [*lines[:most], f"and {len(lines) - most} more, in the HTML report"]


def _row(category: str, name: str, figures: Figures) -> list[str]:
    return [
        category,
        name,
        str(figures.tasks),
        wording.score(figures.overall.mean, 4) if figures.overall else "-",
        f"{figures.passed}/{figures.judged}",
        f"{figures.solved}/{figures.judged}",
        str(figures.not_judged),
    ]
