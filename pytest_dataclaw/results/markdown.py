"""The report as Markdown, sized for a CI job's summary. Names and an agent's words stay text in it."""

import re
from collections.abc import Sequence

from pytest_dataclaw.results.entrants import Entrant
from pytest_dataclaw.results.leaderboard import Column, breakdowns, columns, notes, repeat_columns
from pytest_dataclaw.results.record import Record
from pytest_dataclaw.results.summary import Figures, Standing
from pytest_dataclaw.results.table import interval, one_line, printable

MOST_TRIALS = 25
MOST_CHARACTERS = 1500

_SCORE = [
    Column("Score", "", lambda figures: f"{figures.overall.mean:.3f}" if figures.overall else "-"),
    Column("95% interval", "", lambda figures: interval(figures.overall)),
    Column("Tasks", "", lambda figures: str(figures.tasks)),
]


def markdown_report(field: Sequence[Entrant], standings: Sequence[Standing], title: str | None = None) -> str:
    def tables(heads: list[str], rows: list[tuple[list[str], Figures]]) -> list[str]:
        groups = filter(None, [[*_SCORE, *columns(standings)], repeat_columns(standings)])
        return [_table(heads, group, rows) for group in groups]

    blocks = [
        f"# {_escaped(title or 'Experiment report')}",
        *tables(["Agent/Model"], [([one.name], one.total) for one in standings]),
        "\n".join(f"- {_escaped(note)}" for note in notes(field, standings)),
        "A score is the mean over tasks, and its interval treats the tasks as the sample. "
        "Tokens, cost, tool calls and time are means per judged trial.",
    ]
    for facet, parts in breakdowns(standings).items():
        rows = [([value, one.name], figures) for value, one, figures in parts]
        blocks.append(_folded(f"By {facet}", tables([facet.capitalize(), "Agent/Model"], rows)))

    trials = [(entrant.name, record) for entrant in field if entrant.agent != "noop" for record in entrant.records]
    blocks.append(_trials("Not judged", [(name, r) for name, r in trials if r.status != "scored"]))
    blocks.append(_trials("Not solved", [(name, r) for name, r in trials if r.status == "scored" and not r.solved]))
    return "\n\n".join(filter(None, blocks)) + "\n"


def _trials(title: str, trials: list[tuple[str, Record]]) -> str:
    blocks = []
    for name, record in sorted(trials, key=lambda trial: trial[1].overall_score or 0)[:MOST_TRIALS]:
        score = [] if record.overall_score is None else [f"score {record.overall_score:.3f}"]
        blocks.append(
            _escaped(", ".join([f"Task {record.task_id}", name, f"repeat {record.repeat}", *score, *record.flags]))
        )
        if record.reason:
            blocks.append(_fenced(record.reason))
    if len(trials) > MOST_TRIALS:
        blocks.append(f"And {len(trials) - MOST_TRIALS} more. The HTML report has them all.")
    return _folded(f"{title} ({len(trials)})", blocks) if trials else ""


def _folded(title: str, blocks: list[str]) -> str:
    return "\n\n".join([f"<details><summary>{title}</summary>", *blocks, "</details>"])


def _table(heads: list[str], shown: list[Column], rows: list[tuple[list[str], Figures]]) -> str:
    lines = [[*heads, *(column.title for column in shown)], ["---"] * len(heads) + ["--:"] * len(shown)]
    lines += [[*map(_escaped, [*names, *(column.text(figures) for column in shown)])] for names, figures in rows]
    return "\n".join(f"| {' | '.join(line)} |" for line in lines)


def _escaped(text: str) -> str:
    """Inline markup, and whatever would start a list."""
    text = re.sub(r"[\\`*_\[\]<>|&~!#$@]|:(?=\S)|(?<=www)\.|^[-+](?=.)", r"\\\g<0>", one_line(text).strip())
    return re.sub(r"^(\d+)([.)](?: |$))", r"\1\\\2", text)


def _fenced(text: str) -> str:
    text = printable(text)
    if len(text) > MOST_CHARACTERS:
        text = text[:MOST_CHARACTERS] + "\n..."
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall(r"`+", text))])
    return f"{fence}text\n{text}\n{fence}"
