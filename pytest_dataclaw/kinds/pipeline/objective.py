"""An objective has no ceiling: a solution is measured, and placed between the baseline and the best known."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from statistics import fmean
from typing import TYPE_CHECKING, NamedTuple

from pytest_dataclaw.errors import TaskError
from pytest_dataclaw.kinds.base import Grade
from pytest_dataclaw.kinds.code import blaming, load_function
from pytest_dataclaw.kinds.pipeline.frames import as_frames
from pytest_dataclaw.kinds.pipeline.process import needed_inputs, process_parts
from pytest_dataclaw.kinds.pipeline.rules import RuleInput, like_expected
from pytest_dataclaw.kinds.pipeline.scoring import Evidence
from pytest_dataclaw.kinds.pipeline.task import PipelineTask
from pytest_dataclaw.kinds.pipeline.truth import Truth
from pytest_dataclaw.kinds.pipeline.warehouse import Snapshot, Tables
from pytest_dataclaw.results.record import Objective
from pytest_dataclaw.tables.names import align

if TYPE_CHECKING:
    import pandas as pd

SOLVED_FROM = 0.95


class Measured(NamedTuple):
    """A value, or else why the result has none."""

    value: float | None
    problem: str | None = None


@dataclass(frozen=True)
class Scale:
    """The values of the baseline and the reference. Their order says which way is better."""

    baseline: float
    best_known: float

    def progress(self, value: float | None) -> float:
        return 0.0 if value is None else max(0.0, (value - self.baseline) / (self.best_known - self.baseline))


@dataclass
class MeasureInput(RuleInput):
    """The `result` that `measure` receives."""

    _withheld: Tables

    @cached_property
    def truth(self) -> dict[str, pd.DataFrame]:
        return as_frames(self._withheld)

    def _queryable(self) -> Tables:
        return {**super()._queryable(), **self._withheld}


def measure(task: PipelineTask, truth: Truth, left: Snapshot) -> Measured:
    """Call `scale_of` first: it shows that the task's code works, so that a failure here is the result's fault."""
    if problem := left.error or _missing(truth, left.tables):
        return Measured(None, problem)
    try:
        return Measured(_value(task, truth, left.tables))
    except TaskError as error:
        cause = error.__cause__
        why = str(cause) if isinstance(cause, AssertionError) and cause.args else f"{type(cause).__name__}: {cause}"
        return Measured(None, f"the result is malformed: {why}")


def scale_of(task: PipelineTask, truths: Sequence[Truth]) -> Scale:
    """Both ends are means over these scenarios."""
    assert task.keys.objective
    for truth in truths:
        if problem := _missing(truth, truth.baseline):
            raise TaskError(f"{task.baseline}: {problem}")
    best_known = fmean(_value(task, truth, truth.first.outputs) for truth in truths)
    try:
        baseline = fmean(_value(task, truth, truth.baseline) for truth in truths)
    except TaskError as error:
        raise TaskError(f"{task.baseline}: its result cannot be measured: {error}") from None
    if not (best_known > baseline if task.keys.objective.better == "higher" else best_known < baseline):
        raise TaskError(f"{task.reference}: its {best_known:.4g} does not beat the baseline's {baseline:.4g}")
    return Scale(baseline, best_known)


def score_objective(task: PipelineTask, evidence: Evidence, hidden: Sequence[Truth]) -> Grade:
    """The value is the mean over the hidden scenarios. The tables that the agent left need only be well formed."""
    assert task.keys.objective
    name, scale, left = task.keys.objective.name, scale_of(task, hidden), evidence.live.results[0]
    scale_of(task, [evidence.live.truth])
    live = measure(task, evidence.live.truth, left)
    replays = {each.truth.scenario.name: measure(task, each.truth, each.results[0]) for each in evidence.replays}
    problems = [f"in the replay on hidden data ({where}): {m.problem}" for where, m in replays.items() if m.problem][:1]
    if not replays:
        problems.append(f"there is no {task.runner.solution} in the workspace")
    flags = {}
    if not problems and not left.tables and not left.error:
        flags["not-materialized"] = "the solution was never run, so it gets half of the replay's score"
    elif live.problem:
        problems.insert(0, live.problem)
    if changed := [table for each in (evidence.live, *evidence.replays) for table in each.results[0].changed]:
        flags["inputs-changed"] = f"{', '.join(dict.fromkeys(changed))} must not be changed"
    value = None if problems or changed else fmean(m.value for m in replays.values() if m.value is not None)
    progress = scale.progress(value)
    if value is not None and progress < SOLVED_FROM:
        ends = f"the baseline has {scale.baseline:.4g} and the best known {scale.best_known:.4g}"
        problems.append(f"{name} is {value:.4g}, where {ends}: a progress of {progress:.3f}, under {SOLVED_FROM}")
    artifact = min(progress, 1.0) / (2 if "not-materialized" in flags else 1)
    grade = Grade(
        overall=artifact,
        artifact=artifact,
        solved=not problems and not flags,
        reason="\n".join([*(f"{flag}: {why}" for flag, why in flags.items()), *problems]) or None,
        flags=list(flags),
        replay="hidden",
        objective=Objective(name=name, value=value, progress=progress, **vars(scale)),
    )
    return with_process(grade, task, evidence, working=live.problem is None)


def with_process(grade: Grade, task: PipelineTask, evidence: Evidence, working: bool) -> Grade:
    if evidence.calls is None:
        return grade
    built = [name for name, table in evidence.live.results[0].tables.items() if table.num_rows]
    parts = process_parts(task, evidence.calls, needed_inputs(task, evidence.live.truth.first.before), built, working)
    process = fmean(value for value in parts.values() if value is not None)
    overall = task.keys.alpha * grade.artifact + (1 - task.keys.alpha) * process
    overall = 0.0 if "inputs-changed" in grade.flags else overall
    return replace(grade, overall=overall, process=process, process_parts=parts)


def _missing(truth: Truth, tables: Tables) -> str | None:
    """A table or a column of the reference's that these tables lack."""
    for name, expected in truth.first.outputs.items():
        if name not in tables:
            return f"{name} does not exist"
        places = align(expected.column_names, tables[name].column_names)
        if None in places:
            return f"{name} lacks the column {expected.column_names[places.index(None)]}"
    return None


def _value(task: PipelineTask, truth: Truth, tables: Tables) -> float:
    outputs = {}
    for name, expected in truth.first.outputs.items():
        own = tables[name].select(align(expected.column_names, tables[name].column_names))
        outputs[name] = like_expected(own, expected)
    function = load_function(task.measure_file, "measure")
    with blaming(task.measure_file):
        value = float(function(MeasureInput(truth.first, outputs, {}, truth.scenario.withheld)))
        if not math.isfinite(value):
            raise ValueError(f"measure gives {value}")
    return value
