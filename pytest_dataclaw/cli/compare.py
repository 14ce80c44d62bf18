"""dce compare: say whether a candidate is better than a baseline, and act as a gate in CI."""

import math
from collections.abc import Callable, Iterator
from pathlib import Path
from statistics import fmean
from typing import Annotated

import typer

from pytest_dataclaw.errors import SetupError
from pytest_dataclaw.results import gate, wording
from pytest_dataclaw.results.entrants import Entrant, entrants, settings_label
from pytest_dataclaw.results.metrics import EFFORTS, METRICS
from pytest_dataclaw.results.names import RECORD
from pytest_dataclaw.results.paired import FEWEST_DIFFERING, Comparison, Pair, Side, compare, geometric_mean
from pytest_dataclaw.results.prices import load_prices
from pytest_dataclaw.results.statistics import Estimate
from pytest_dataclaw.results.store import Run
from pytest_dataclaw.results.table import aligned
from pytest_dataclaw.results.wording import counted, one_line
from pytest_dataclaw.suites.harbor.job import load_with_jobs

app = typer.Typer(add_completion=False, pretty_exceptions_enable=False)

_SIDE = "a JSON report or an output folder. Write PATH::AGENT/MODEL if it holds several."
_REASON_LINES = 3
_REASON_WIDTH = 200
_UNITS: dict[str, Callable[[float], str]] = {
    "tokens": wording.tokens,
    "cost": wording.dollars,
    "tool_calls": "{:.1f}".format,
    "seconds": wording.seconds,
}


@app.command()
def main(
    baseline: Annotated[str, typer.Argument(help=f"What you have: {_SIDE}")],
    candidate: Annotated[str, typer.Argument(help="What may be better, in the same way.")],
    metric: Annotated[str, typer.Option(help=f"One of {', '.join(METRICS)}.")] = "overall",
    fail_on_regression: Annotated[
        bool,
        typer.Option(
            "--fail-on-regression",
            help="Exit with 1 if the candidate is worse or fell by more than the margin, "
            "a task that was always solved now never is, or trials are missing or not judged.",
        ),
    ] = False,
    margin: Annotated[
        float,
        typer.Option(
            help="The gate fails when the whole interval shows a fall of more than this. For effort, a share."
        ),
    ] = gate.MARGIN,
    prices: Annotated[Path | None, typer.Option(help="Dollars per million tokens by model, as YAML or JSON.")] = None,
) -> None:
    """Compare two runs task by task."""
    if not 0 <= margin < math.inf:
        raise SetupError(f"--margin is {margin}. Give a number that is 0 or more, such as {gate.MARGIN}.")
    (old_path, old_run, before), (new_path, new_run, after) = _chosen(baseline), _chosen(candidate)
    result = compare(before, after, metric, old_run.prices | new_run.prices | (load_prices(prices) if prices else {}))

    # A damaged record shows as a missing trial. A damaged plan or report may hide one.
    unread = {damage.file for damage in (*old_run.damaged, *new_run.damaged) if damage.file.name != RECORD}
    gaps = [*gate.gaps(before, after), *(f"{file} is damaged, so trials may be missing" for file in sorted(unread))]
    failures = [*gaps, *gate.regressions(result, margin)] if fail_on_regression else []

    lines = [
        f"Baseline:  {_title(before, after)} in {old_path}",
        f"Candidate: {_title(after, before)} in {new_path}",
        "",
    ]
    lines += [*_outcome(result), "", *_flipped(result)]
    lines += [f"Warning: {warning}" for warning in (*result.warnings, *gaps) if warning not in failures]
    if fail_on_regression:
        lines += [f"Gate failed: {reason}" for reason in failures] or ["Gate passed: no regression was found."]
    print(*map(one_line, lines), sep="\n")
    if failures:
        raise typer.Exit(1)


def _chosen(argument: str) -> tuple[str, Run, Entrant]:
    path, _, name = (argument, "", "") if Path(argument).exists() else argument.partition("::")
    run = load_with_jobs(Path(path))
    found = entrants(run.records, run.planned)
    if not found:
        raise SetupError(f"{path}: no trial is here. Name a JSON report, or the --dce-output folder of a run.")
    matches = [entrant for entrant in found if entrant.name == name] or [
        entrant for entrant in found if _answers_to(entrant, name)
    ]
    if len(matches) != 1:
        problem = "holds several agents, models or settings" if matches else f"holds no agent or model {name!r}"
        choices = [one_line(f"  {path}::{entrant.name}") for entrant in matches or found]
        raise SetupError("\n".join([f"{path}: {problem}. Choose one of:", *choices]))
    return path, run, matches[0]


def _answers_to(entrant: Entrant, name: str) -> bool:
    agent, model = entrant.agent, entrant.model
    return name in ("", agent, model, f"{agent}:{model}", f"{agent}/{model}")


def _title(entrant: Entrant, other: Entrant) -> str:
    """Where both sides have one name, add the settings that all of this side's trials have and the other's lack."""
    if entrant.name != other.name or not entrant.records:
        return entrant.name
    first = entrant.records[0]
    keys = {
        key
        for key, value in first.setup.items()
        if all(record.setup.get(key) == value for record in entrant.records)
        and all(record.setup.get(key) != value for record in other.records)
    }
    return entrant.name + settings_label(first, keys)


def _outcome(result: Comparison) -> Iterator[str]:
    gain, gains = result.gain, result.gains
    if gain is None:
        if not result.pairs:
            yield "Verdict: cannot tell. No task was judged on both sides."
        elif result.metric in EFFORTS:
            yield "Verdict: cannot tell. No task was solved on both sides with amounts that give a ratio."
        else:
            yield "Verdict: cannot tell. No task has an objective on both sides."
        return
    effort = result.metric in EFFORTS
    pairs = [pair for pair in result.pairs if pair.gain is not None]
    before, after = [p.baseline.mean or 0.0 for p in pairs], [p.candidate.mean or 0.0 for p in pairs]
    yield from _ratio(result.metric, before, after, gain) if effort else _difference(result.metric, before, after, gain)

    wins, losses = sum(one > 0 for one in gains), sum(one < 0 for one in gains)
    yield f"Wins {wins}, losses {losses}, ties {len(gains) - wins - losses}"
    if result.verdict != "cannot tell":
        more = "less" if result.verdict == "better" else "more"
        yield f"Verdict: the candidate is {result.verdict}." + (
            f" It spends {more} on the same tasks." if effort else ""
        )
    elif wins + losses < FEWEST_DIFFERING:
        differ = f"The {'amounts' if effort else 'scores'} differ on {counted(wins + losses, 'task')}"
        yield f"Verdict: cannot tell. {differ}, and it takes {FEWEST_DIFFERING} to rule out chance."
    else:
        yield f"Verdict: cannot tell. The interval holds {1 if effort else 0}; more tasks or repeats would narrow it."


def _difference(metric: str, before: list[float], after: list[float], gain: Estimate) -> Iterator[str]:
    means = " -> ".join(wording.score(fmean(values), 4) for values in (before, after))
    yield f"{metric.capitalize()} on {counted(len(before), 'shared task')}: {means}"
    yield f"Difference: {gain.mean:+.4f}, 95% interval [{gain.low:+.4f}, {gain.high:+.4f}]"


def _ratio(metric: str, before: list[float], after: list[float], gain: Estimate) -> Iterator[str]:
    means = " -> ".join(_UNITS[metric](geometric_mean(values)) for values in (before, after))
    name = metric.replace("_", " ").capitalize()
    yield f"{name} on {counted(len(before), 'task')} that both solved (geometric mean): {means}"
    ratio, low, high = (math.exp(-value) for value in (gain.mean, gain.high, gain.low))
    yield f"Ratio: {ratio:.3f}, 95% interval [{low:.3f}, {high:.3f}]"


def _flipped(result: Comparison) -> Iterator[str]:
    def solved(side: Side) -> str:
        return f"solved {side.solved}/{len(side.records)}"

    pairs = sorted((pair for pair in result.pairs if pair.flipped), key=lambda pair: pair.candidate.solved > 0)
    if not pairs:
        return
    rows = [
        [p.task, solved(p.baseline), solved(p.candidate), "-" if p.gain is None else f"{p.gain:+.4f}"] for p in pairs
    ]
    header, *lines = aligned([["Flipped", "Baseline", "Candidate", "Difference"], *rows], left=3)
    yield header
    for pair, line in zip(pairs, lines, strict=True):
        yield line
        yield from (f"    {text[:_REASON_WIDTH]}" for text in _reason(pair))
    yield ""


def _reason(pair: Pair) -> list[str]:
    """Why the side that never solved the task failed. A trial whose mistake is known is preferred."""
    role, side = ("candidate", pair.candidate) if pair.baseline.solved else ("baseline", pair.baseline)
    record = min(side.records, key=lambda record: (record.mistake is None, record.reason is None))
    lines = [line for line in (record.reason or "").splitlines() if line.strip()][:_REASON_LINES]
    if record.mistake and not any(record.mistake.why in line for line in lines):
        lines.insert(0, wording.mistake_text(record.mistake))
    first, *rest = lines or [", ".join(record.flags) or "no reason was recorded"]
    return [f"{role}: {first}", *rest]
