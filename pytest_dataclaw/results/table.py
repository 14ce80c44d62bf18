"""Text for the terminal: the score table, and a way to show what an agent wrote."""

import re
from collections.abc import Iterable, Sequence

from pytest_dataclaw.results.entrants import entrants
from pytest_dataclaw.results.plan import Plan
from pytest_dataclaw.results.record import Record
from pytest_dataclaw.results.statistics import Estimate
from pytest_dataclaw.results.summary import Figures, Standing, summarize

# Control characters but tab and newline, the marks that reorder text, and surrogates, which cannot be encoded.
_UNPRINTABLE = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")


def printable(text: str) -> str:
    """Spell out what a terminal would obey, such as `\\x1b[2J`. Lines and tabs stay."""
    return _UNPRINTABLE.sub(lambda match: ascii(match[0])[1:-1], text.replace("\r\n", "\n"))


def one_line(text: str) -> str:
    return re.sub(r"[\n\t]+", " ", printable(text))


def counted(number: int, noun: str) -> str:
    return f"{number} {noun}{'' if number == 1 else 's'}"


def interval(estimate: Estimate | None) -> str:
    return f"[{estimate.low:.3f}, {estimate.high:.3f}]" if estimate else "-"


def aligned(rows: Sequence[Sequence[str]], left: int) -> list[str]:
    """Columns by their width on screen. The first `left` of them are set left, the others right."""
    from rich.cells import cell_len

    cells = [[one_line(cell) for cell in row] for row in rows]
    widths = [max(map(cell_len, column)) for column in zip(*cells, strict=True)]

    def pad(column: int, cell: str) -> str:
        space = " " * (widths[column] - cell_len(cell))
        return cell + space if column < left else space + cell

    return ["  ".join(pad(column, cell) for column, cell in enumerate(row)).rstrip() for row in cells]


def score_table(records: Iterable[Record], planned: Plan | None = None) -> list[str]:
    standings = summarize(entrants(records, planned))
    if not standings:
        return []
    parts = sorted(
        ((category, one.name, figures) for one in standings for category, figures in one.by["category"].items()),
        key=lambda part: part[:2],
    )
    header = ["Category", "Agent/Model", "Tasks", "Avg Score", "Pass(>=0.5)", "Solved", "Not judged", "95% interval"]
    rows = [[*_row(*part), ""] for part in parts]
    totals = [[*_row("Total", one.name, one.total), interval(one.total.overall)] for one in standings]
    lines = aligned([header, *rows, *totals], left=2)
    lines.insert(1 + len(rows), "-" * len(lines[0]))
    return lines + [one_line(f"{one.name}: {remark}") for one in standings if (remark := _remarks(one))]


def _remarks(standing: Standing) -> str:
    """What a reader of the score must know."""
    total, said = standing.total, []
    if total.passed_unsolved:
        said.append(f"{counted(total.passed_unsolved, 'trial')} passed unsolved (nearly right is still wrong)")
    if total.not_judged or total.missing:
        said.append(
            f"{total.planned} planned, {total.judged} judged, {total.not_judged} not judged, {total.missing} missing"
            " (only judged trials are scored; --dce-resume runs the others)"
        )
    if standing.outdated:
        said.append(f"{counted(standing.outdated, 'record')} of older task versions left out")
    return "; ".join(said)


def _row(category: str, name: str, figures: Figures) -> list[str]:
    return [
        category,
        name,
        str(figures.tasks),
        f"{figures.overall.mean:.4f}" if figures.overall else "-",
        f"{figures.passed}/{figures.judged}",
        f"{figures.solved}/{figures.judged}",
        str(figures.not_judged),
    ]
