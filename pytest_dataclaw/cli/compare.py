"""dce compare: say whether a candidate is better than a baseline, and act as a gate in CI."""

from collections.abc import Iterator
from pathlib import Path
from statistics import fmean
from typing import Annotated

import typer

from pytest_dataclaw.errors import SetupError
from pytest_dataclaw.results.comparison import FEWEST_DIFFERING, Comparison, Side, compare
from pytest_dataclaw.results.entrants import Entrant, entrants
from pytest_dataclaw.results.store import load_run
from pytest_dataclaw.results.table import aligned, counted, one_line

app = typer.Typer(add_completion=False, pretty_exceptions_enable=False)

_SIDE = "a JSON report or an output folder. Write PATH::AGENT/MODEL if it holds several."


@app.command()
def main(
    baseline: Annotated[str, typer.Argument(help=f"What you have: {_SIDE}")],
    candidate: Annotated[str, typer.Argument(help="What may be better, in the same way.")],
    metric: Annotated[str, typer.Option(help="overall, artifact or solved.")] = "overall",
    fail_on_regression: Annotated[
        bool,
        typer.Option(
            "--fail-on-regression",
            help="Exit with 1 if the candidate is worse, a task that was always solved now never is, "
            "or trials are missing or not judged.",
        ),
    ] = False,
) -> None:
    """Compare two runs task by task."""
    before, after = _chosen(baseline), _chosen(candidate)
    result = compare(before, after, metric)
    lines = [f"Baseline:  {before.name}", f"Candidate: {after.name}", "", *_account(result)]
    gate = result.regressions if fail_on_regression else []
    lines += [f"Warning: {warning}" for warning in result.warnings if warning not in gate]
    if fail_on_regression:
        lines += [f"Gate failed: {reason}" for reason in gate] or ["Gate passed: no regression was found."]
    print(*map(one_line, lines), sep="\n")
    if gate:
        raise typer.Exit(1)


def _chosen(argument: str) -> Entrant:
    path, _, name = (argument, "", "") if Path(argument).exists() else argument.partition("::")
    run = load_run(Path(path))
    field = entrants(run.records, run.planned)
    if not field:
        raise SetupError(f"{path}: no trial is here. Name a JSON report, or the --dce-output folder of a run.")
    matches = [entrant for entrant in field if entrant.name == name] or [
        entrant for entrant in field if _answers_to(entrant, name)
    ]
    if len(matches) != 1:
        problem = "holds several agents, models or settings" if matches else f"holds no agent or model {name!r}"
        choices = [one_line(f"  {path}::{entrant.name}") for entrant in matches or field]
        raise SetupError("\n".join([f"{path}: {problem}. Choose one of:", *choices]))
    return matches[0]


def _answers_to(entrant: Entrant, name: str) -> bool:
    agent, model = entrant.agent, entrant.model
    return name in ("", agent, model, f"{agent}:{model}", f"{agent}/{model}")


def _account(result: Comparison) -> Iterator[str]:
    pairs, gap = result.pairs, result.difference
    if gap is None:
        yield "Verdict: cannot tell. No task was judged on both sides."
        return
    wins, losses = sum(pair.difference > 0 for pair in pairs), sum(pair.difference < 0 for pair in pairs)
    before, after = fmean(pair.baseline.score for pair in pairs), fmean(pair.candidate.score for pair in pairs)
    yield f"{result.metric.capitalize()} on {counted(len(pairs), 'shared task')}: {before:.4f} -> {after:.4f}"
    yield f"Difference: {gap.mean:+.4f}, 95% interval [{gap.low:+.4f}, {gap.high:+.4f}]"
    yield f"Wins {wins}, losses {losses}, ties {len(pairs) - wins - losses}"
    if result.verdict != "cannot tell":
        yield f"Verdict: the candidate is {result.verdict}."
    elif wins + losses < FEWEST_DIFFERING:
        yield (
            f"Verdict: cannot tell. The scores differ on {counted(wins + losses, 'task')}, "
            f"and it takes {FEWEST_DIFFERING} to rule out chance."
        )
    else:
        yield "Verdict: cannot tell. The interval holds 0; more tasks or repeats would narrow it."
    yield ""

    def shown(side: Side) -> str:
        return f"solved {side.solved}/{side.trials}"

    if flipped := sorted((pair for pair in pairs if pair.flipped), key=lambda pair: pair.candidate.solved > 0):
        rows = [[p.task_id, shown(p.baseline), shown(p.candidate), f"{p.difference:+.4f}"] for p in flipped]
        yield from aligned([["Flipped", "Baseline", "Candidate", "Difference"], *rows], left=3)
        yield ""
