"""The report as Markdown, sized for a CI job's summary. Names and an agent's words stay text in it."""

import re
from collections.abc import Sequence

from pytest_dataclaw.results import leaderboard
from pytest_dataclaw.results.entrants import Entrant
from pytest_dataclaw.results.record import Record
from pytest_dataclaw.results.summary import Figures, Standing
from pytest_dataclaw.results.wording import mistake_text, one_line, printable, score

MOST_TRIALS = 25
MOST_OBJECTIVES = 200
MOST_CHARACTERS = 1500


def markdown_report(entrants: Sequence[Entrant], standings: Sequence[Standing], title: str | None = None) -> str:
    def tables(heads: list[str], rows: list[tuple[list[str], Figures]]) -> list[str]:
        return [
            _table(
                [*heads, *(column.title for column in columns)],
                [[*names, *(column.text(figures) for column in columns)] for names, figures in rows],
                left=len(heads),
            )
            for columns in (leaderboard.columns(standings), leaderboard.repeat_columns(standings))
            if columns
        ]

    blocks = [
        f"# {_escaped(title or 'Experiment report')}",
        *tables(["Agent/Model"], [([one.name], one.total) for one in standings]),
        "\n".join(f"- {_escaped(note)}" for note in leaderboard.notes(entrants, standings)),
        "A score is the mean over tasks, and its interval treats the tasks as the sample. "
        "Tokens, cost, tool calls and time are means per judged trial.",
        *_mistakes(standings),
    ]
    for facet, parts in leaderboard.breakdowns(standings).items():
        rows = [([value, one.name], figures) for value, one, figures in parts]
        blocks.append(_folded(f"By {facet}", tables([facet.capitalize(), "Agent/Model"], rows)))
    if goals := leaderboard.objective_rows(entrants):
        table = _table(leaderboard.OBJECTIVE_TITLES, goals[:MOST_OBJECTIVES], left=2)
        blocks.append(_folded(f"Objectives ({len(goals)})", [table, *_rest(len(goals) - MOST_OBJECTIVES)]))

    # The noop control fails every task by design, and would crowd out the failures that matter.
    trials = [
        (label, r) for label, e, r in leaderboard.labelled_trials(entrants) if not (e.control and e.agent == "noop")
    ]
    blocks += [
        _trials("Not judged", [(label, r) for label, r in trials if r.status != "scored"]),
        _trials("Not solved", [(label, r) for label, r in trials if r.status == "scored" and not r.solved]),
        _trials("Solved, with a warning", [(label, r) for label, r in trials if r.solved and r.warnings]),
    ]
    return "\n\n".join(filter(None, blocks)) + "\n"


def _mistakes(standings: Sequence[Standing]) -> list[str]:
    rows = [
        [one.name, ", ".join(f"{name} ({number})" for name, number in one.total.mistakes.items())]
        for one in standings
        if one.total.mistakes
    ]
    return [_table(["Agent/Model", "Typical mistakes: trials by class (model-labelled)"], rows, left=2)] if rows else []


def _trials(title: str, trials: list[tuple[str, Record]]) -> str:
    blocks = []
    for label, record in sorted(trials, key=lambda trial: trial[1].overall_score or 0)[:MOST_TRIALS]:
        scored = [] if record.overall_score is None else [f"score {score(record.overall_score)}"]
        blocks.append(_escaped(", ".join([f"Task {label}", *scored, *record.flags])))
        if record.mistake:
            blocks.append(_escaped(f"Mistake: {mistake_text(record.mistake)}"[:MOST_CHARACTERS]))
        if record.reason:
            blocks.append(_fenced(record.reason))
        blocks += [_fenced(f"Warning: {warning}") for warning in record.warnings]
    return _folded(f"{title} ({len(trials)})", [*blocks, *_rest(len(trials) - MOST_TRIALS)]) if trials else ""


def _rest(number: int) -> list[str]:
    return [f"And {number} more. The HTML report has them all."] if number > 0 else []


def _folded(title: str, blocks: list[str]) -> str:
    return "\n\n".join([f"<details><summary>{title}</summary>", *blocks, "</details>"])


def _table(titles: list[str], rows: list[list[str]], left: int) -> str:
    """The first `left` columns are set left, the others right."""
    rule = ["---" if column < left else "--:" for column in range(len(titles))]
    lines = [titles, rule, *([*map(_escaped, row)] for row in rows)]
    return "\n".join(f"| {' | '.join(line)} |" for line in lines)


def _escaped(text: str) -> str:
    """Escape inline markup, and whatever would start a list."""
    text = re.sub(r"[\\`*_\[\]<>|&~!#$@]|:(?=\S)|(?<=www)\.|^[-+](?=.)", r"\\\g<0>", one_line(text).strip())
    return re.sub(r"^(\d+)([.)](?: |$))", r"\1\\\2", text)


def _fenced(text: str) -> str:
    text = printable(text)
    if len(text) > MOST_CHARACTERS:
        text = text[:MOST_CHARACTERS] + "\n..."
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall(r"`+", text))])
    return f"{fence}text\n{text}\n{fence}"
