"""The reasons for which `dce compare --fail-on-regression` fails a candidate."""

import math
from collections.abc import Iterator
from itertools import product
from statistics import fmean

from pytest_dataclaw.results.entrants import Entrant, task_namer
from pytest_dataclaw.results.metrics import EFFORTS
from pytest_dataclaw.results.paired import Comparison, gain_of
from pytest_dataclaw.results.statistics import NOISE, student_half_width
from pytest_dataclaw.results.wording import counted, listed

MARGIN = 0.05


def gaps(baseline: Entrant, candidate: Entrant) -> Iterator[str]:
    """Name the trials that should have been compared, and could not be."""
    name = task_namer(baseline.trials, candidate.trials)
    for role, entrant in (("baseline", baseline), ("candidate", candidate)):
        unjudged = [name(record) for record in entrant.records if record.status != "scored"]
        for state, tasks in (("not judged", unjudged), ("missing", [name(trial) for trial in entrant.missing])):
            if tasks:
                yield f"{counted(len(tasks), 'trial')} of the {role} {state} (--dce-resume runs them): {listed(tasks)}"
    if absent := set(map(name, baseline.trials)) - set(map(name, candidate.trials)):
        yield f"{counted(len(absent), 'task')} of the baseline missing from the candidate: {listed(absent)}"


def regressions(result: Comparison, margin: float = MARGIN) -> Iterator[str]:
    always_solved = [pair for pair in result.pairs if pair.baseline.solved == len(pair.baseline.records)]
    if broken := [pair.task for pair in always_solved if not pair.candidate.solved]:
        yield f"{counted(len(broken), 'task')} solved in every baseline repeat, now in none: {listed(broken)}"
    if not result.gains:
        yield f"no task could be compared by {result.metric}"
    elif fall := measured_fall(result, margin):
        yield fall


def measured_fall(result: Comparison, margin: float = MARGIN) -> str | None:
    """The two rules that rest on statistics: the verdict, and the margin, which needs only two tasks."""
    metric, gains, effort = result.metric, result.gains, result.metric in EFFORTS
    if result.verdict == "worse":
        return f"the candidate is worse by {metric}" if effort else f"the candidate's {metric} score is worse"
    if len(gains) < 2:
        return None
    limit = -(math.log1p(margin) if effort else margin) - NOISE
    measure, beyond = ("ratio", f"above {1 + margin:g}") if effort else ("difference", f"below -{margin:g}")
    if (half := student_half_width(gains)) >= NOISE:
        fell = fmean(gains) + half < limit
        return f"the interval of the {measure} lies wholly {beyond} (--margin)" if fell else None
    # Equal gains have no spread to measure, and their wide interval would pass a few tasks that all fell to 0.
    # Repeats can also tie by chance, so every trial must show the fall.
    by_trial = (
        gain_of(before, after, metric)
        for pair in result.pairs
        for before, after in product(pair.baseline.values, pair.candidate.values)
    )
    fell = all(gain < limit for gain in by_trial if gain is not None)
    return f"the {measure} is {beyond} in every trial of all {len(gains)} tasks (--margin)" if fell else None
