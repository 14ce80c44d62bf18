"""The rules of `--dce-check` that prove an objective."""

from collections.abc import Iterator, Sequence
from statistics import fmean

from pytest_dataclaw.kinds.base import Finding
from pytest_dataclaw.kinds.pipeline.mistakes.outputs import MutantOutputs
from pytest_dataclaw.kinds.pipeline.objective import SOLVED_FROM, measure, scale_of
from pytest_dataclaw.kinds.pipeline.play import play
from pytest_dataclaw.kinds.pipeline.task import PipelineTask
from pytest_dataclaw.kinds.pipeline.truth import Truth, Truths
from pytest_dataclaw.kinds.pipeline.warehouse import Snapshot, Tables
from pytest_dataclaw.text import read_text

_CLEAR_LEAD = 0.05
"""As a share of the baseline's value."""
_NOISE = 0.02
"""How far the progress of one solution may move between two runs."""
_SHORTCUT = 0.05


def check_objective(truths: Truths, visible: Truth, hidden: Sequence[Truth]) -> Iterator[Finding]:
    task = truths.task
    scales = {truth.scenario.name: scale_of(task, [truth]) for truth in (visible, *hidden)}
    close = [
        f"on the data set {name} it has {scale.best_known:.4g}, within {_CLEAR_LEAD:.0%} of {scale.baseline:.4g}"
        for name, scale in scales.items()
        if abs(scale.best_known - scale.baseline) < _CLEAR_LEAD * abs(scale.baseline)
    ]
    yield Finding.of("reference-beats-baseline", next(iter(close), None))

    replayed = [play(truth.scenario, task.baseline_program(), truths.warehouse)[0] for truth in hidden]
    yield Finding.of("baseline-has-no-progress", _baseline_problem(task, hidden, replayed))

    progress = _progress(task, hidden, [Snapshot(visible.first.outputs)] * len(hidden))
    problem = f"the result for the visible data has a progress of {progress:.3f} on the hidden data: vary that more"
    yield Finding.of("shortcut-fails", problem if progress > _SHORTCUT else None)
    yield from _mutants(truths, hidden)


def moved(task: PipelineTask, truth: Truth, tables: Tables) -> str | None:
    """How another run of the reference differs in its value. Its rows may differ, as the names of clusters do."""
    scale, found = scale_of(task, [truth]), measure(task, truth, Snapshot(tables))
    if abs(scale.progress(found.value) - 1) <= _NOISE:
        return None
    return found.problem or f"its value is {found.value:.4g}, and was {scale.best_known:.4g}"


def _baseline_problem(task: PipelineTask, hidden: Sequence[Truth], results: Sequence[Snapshot]) -> str | None:
    """The baseline is replayed as an agent's solution is, and must come out where the scale begins."""
    scale, measured = scale_of(task, hidden), [measure(task, *pair) for pair in zip(hidden, results, strict=True)]
    if problem := next((each.problem for each in measured if each.problem), None):
        return problem
    value = fmean(each.value for each in measured if each.value is not None)
    steady = abs(value - scale.baseline) <= _NOISE * abs(scale.best_known - scale.baseline)
    return None if steady else f"its value is {value:.4g} in one run and {scale.baseline:.4g} in another"


def _mutants(truths: Truths, hidden: Sequence[Truth]) -> Iterator[Finding]:
    task, outputs = truths.task, MutantOutputs(truths.warehouse, truths.seed)
    source = read_text(task.reference)
    if not task.mutants():
        yield Finding("mutant-rejected", "unproven", "there is no gt/mutants.yaml")
    for mutant in task.mutants():
        if (count := source.count(mutant.find)) != 1:
            yield Finding.of("mutant-applies", f"{mutant.name}: its find text occurs {count} times in the reference")
            continue
        results = [outputs.of(mutant, truth.scenario)[0] for truth in hidden]
        if error := next((result.error for result in results if result.error), None):
            yield Finding.of("mutant-runs", f"{mutant.name}, on the hidden data: {error}")
        elif (progress := _progress(task, hidden, results)) >= SOLVED_FROM:
            yield Finding.of("mutant-rejected", f"{mutant.name}: its progress of {progress:.3f} counts as solved")
        else:
            yield Finding("mutant-rejected", "held", mutant.name)


def _progress(task: PipelineTask, hidden: Sequence[Truth], results: Sequence[Snapshot]) -> float:
    measured = [measure(task, truth, result) for truth, result in zip(hidden, results, strict=True)]
    values = [each.value for each in measured if each.value is not None]
    return scale_of(task, hidden).progress(fmean(values) if len(values) == len(hidden) else None)
