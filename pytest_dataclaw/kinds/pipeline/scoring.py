"""Turn what an agent left, and what its solution did in the replays, into a grade. Nothing here reaches an engine."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import reduce
from statistics import fmean
from typing import Literal

from pytest_dataclaw.kinds.base import Grade
from pytest_dataclaw.kinds.pipeline.artifact import Assessment, Parts, alike, assess, lower, total
from pytest_dataclaw.kinds.pipeline.process import needed_inputs, process_parts
from pytest_dataclaw.kinds.pipeline.scenario import Step
from pytest_dataclaw.kinds.pipeline.steps.budget import overspent
from pytest_dataclaw.kinds.pipeline.task import PipelineTask
from pytest_dataclaw.kinds.pipeline.truth import Expected, Truth
from pytest_dataclaw.kinds.pipeline.warehouse import Snapshot, Tables
from pytest_dataclaw.tables.compare import same_rows
from pytest_dataclaw.toolbox import Call

_WORTH_NOTHING = {"hard-coded", "inputs-changed"}


@dataclass(frozen=True)
class Played:
    """What a solution left after each step of one scenario."""

    truth: Truth
    results: Sequence[Snapshot]


@dataclass(frozen=True)
class Evidence:
    live: Played
    """What the agent itself left on the visible data."""
    calls: Sequence[Call] | None
    """None if the agent had a connection of its own, so that the log is not whole."""
    replay: Literal["hidden", "sampled", "none"]
    replays: Sequence[Played] = ()
    """Empty if the replay is off, or there is no solution."""
    sample: Played | None = None


@dataclass(frozen=True)
class Judged:
    """The assessment of all the steps of one scenario."""

    assessment: Assessment
    failed: bool
    changed: tuple[str, ...]
    rerun_problem: str | None
    over_budget: str | None = None


def judge(task: PipelineTask, played: Played) -> Judged:
    results, steps = played.results, played.truth.scenario.steps
    assessment, rerun_problem = _assess_step(task, steps[0], played.truth.first, results[0]), None
    for step, expected, previous, result in zip(steps[1:], played.truth.steps[1:], results, results[1:], strict=False):
        if step.skipped and not result.error:
            continue
        if not step.rerun:
            assessment = _worst(assessment, _assess_step(task, step, expected, result))
        elif result.error:
            rerun_problem = step.named(f"the second run failed: {result.error}")
        elif moved := [name for name in previous.tables if not alike(task, name, previous.tables, result.tables)]:
            rerun_problem = rerun_problem or step.named(f"the second run changed {', '.join(moved)}")
            assessment = replace(assessment, parts=lower(assessment.parts, assess(task, expected, result).parts))
    changed = next((result.changed for result in results if result.changed), ())
    failed = any(result.error for result in results) or bool(rerun_problem)
    return Judged(assessment, failed, changed, rerun_problem, overspent(task, played.truth.scenario, results))


def _assess_step(task: PipelineTask, step: Step, expected: Expected, result: Snapshot) -> Assessment:
    if step.night is None:
        return assess(task, expected, result)
    assessment = assess(task, replace(expected, before=step.inputs(expected.before, {})), result)
    faults = step.night.faults(task.runner.stops_after or "")
    where = f"on {step.night}, when {faults}" if faults else f"on {step.night}"
    return replace(assessment, problems=tuple(f"{where}: {problem}" for problem in assessment.problems))


def score(task: PipelineTask, evidence: Evidence) -> Grade:
    live = judge(task, evidence.live)
    replays = [judge(task, played) for played in evidence.replays]
    parts, flags = _artifact_parts(task, evidence, live, replays), _flags(task, evidence, live, replays)
    if "not-materialized" in flags:
        parts = {part: value and value / 2 for part, value in _replay_parts(replays).items()}
    if "over-budget" in flags:
        parts = {part: value and value / 2 for part, value in parts.items()}
    artifact, process = total(parts), _process_parts(task, evidence, live.assessment)
    process_score = fmean(value for value in process.values() if value is not None) if process else None
    overall = artifact if process_score is None else task.keys.alpha * artifact + (1 - task.keys.alpha) * process_score
    problems = [f"{flag}: {why}" for flag, why in flags.items()] + _problems(task, evidence, live, replays)
    return Grade(
        overall=0.0 if flags.keys() & _WORTH_NOTHING else overall,
        artifact=artifact,
        solved=not problems,
        reason="\n".join(problems) or None,
        process=process_score,
        artifact_parts=parts,
        process_parts=process,
        flags=list(flags),
        warnings=[] if problems else _sample_warnings(task, evidence.sample),
        replay=evidence.replay,
        details={"right_outputs": sorted(live.assessment.equal.intersection(*(r.assessment.equal for r in replays)))},
    )


def _artifact_parts(task: PipelineTask, evidence: Evidence, live: Judged, replays: Sequence[Judged]) -> Parts:
    parts = {"executability": None, **live.assessment.parts}
    if replays:
        return lower(parts, _replay_parts(replays))
    if task.keys.replay:  # There is no solution to replay.
        return {part: 0.0 if part == "executability" or value is not None else None for part, value in parts.items()}
    return parts


def _replay_parts(replays: Sequence[Judged]) -> Parts:
    return reduce(lower, [{"executability": float(not each.failed), **each.assessment.parts} for each in replays])


def _problems(task: PipelineTask, evidence: Evidence, live: Judged, replays: Sequence[Judged]) -> list[str]:
    problems, told = list(live.assessment.problems), [live.assessment.problems]
    if task.keys.replay and not replays:
        problems.append(f"there is no {task.runner.solution} in the workspace")
    for played, judged in zip(evidence.replays, replays, strict=True):
        if judged.assessment.problems not in told:
            told.append(judged.assessment.problems)
            where = "on hidden data" if evidence.replay == "hidden" else "on freshly loaded data"
            if len(replays) > 1:
                where += f" ({played.truth.scenario.name})"
            if played.truth.first.params != evidence.live.truth.first.params:
                where += " with other parameters"
            problems += [f"in the replay {where}: {problem}" for problem in judged.assessment.problems]
    return problems


def _flags(task: PipelineTask, evidence: Evidence, live: Judged, replays: Sequence[Judged]) -> dict[str, str]:
    flags, visible, left = {}, evidence.live.truth, evidence.live.results[0].tables
    if problem := next((each.rerun_problem for each in replays if each.rerun_problem), None):
        flags["not-idempotent"] = problem
    if problem := next((each.over_budget for each in replays if each.over_budget), None):
        flags["over-budget"] = problem
    ungraded = task.keys.steps is not None  # There `live` is a replay too, and not what the agent left.
    if (
        replays
        and not ungraded
        and live.assessment.problems
        and _untouched(visible.first, left)
        and total(_replay_parts(replays))
    ):
        flags["not-materialized"] = "the solution was never run, so it gets half of the replay's score"
    on_visible = [left, *(played.results[0].tables for played in evidence.replays if played.truth is visible)]
    for played in evidence.replays if evidence.replay == "hidden" else filter(None, [evidence.sample]):
        if name := _hard_coded(task, visible.first, on_visible, played.truth.first, played.results[0].tables):
            flags["hard-coded"] = f"{name} is the same on other data, although the right result differs"
    right = not flags and not any(each.assessment.problems for each in (live, *replays))
    if right and evidence.sample and (why := _empty(evidence.sample)):
        flags["empty-on-sample"] = f"on a sample of the rows the reference gives a result, but {why}"
    if changed := next((each.changed for each in (live, *replays) if each.changed), None):
        flags["inputs-changed"] = f"{', '.join(changed)} must not be changed"
    return flags


def _empty(sample: Played) -> str | None:
    """How the solution gave nothing on the sample, for an output to which the reference gives rows."""
    expected, result = sample.truth.first, sample.results[0]
    for name, right in expected.outputs.items():
        if right.num_rows and not _untouched(expected, {name: right}):
            if result.error:
                return f"the solution fails: {result.error}"
            table = result.tables.get(name)
            if table is None or not table.num_rows or _untouched(expected, {name: table}):
                return f"the solution writes no rows to {name}"
    return None


def _sample_warnings(task: PipelineTask, sample: Played | None) -> list[str]:
    """A sample may break what the task's data promises, such as one row a day, so a difference proves nothing."""
    if sample is None:
        return []
    return [
        f"on a sample of the rows, {name} differs from the reference's. The task has no hidden data to settle it"
        for name in task.keys.outputs
        if not alike(task, name, sample.truth.first.outputs, sample.results[0].tables)
    ]


def _process_parts(task: PipelineTask, evidence: Evidence, live: Assessment) -> Parts:
    if evidence.calls is None:
        return {}
    built = [name for name, table in evidence.live.results[0].tables.items() if table.num_rows or name in live.equal]
    needed = needed_inputs(task, evidence.live.truth.first.before)
    return process_parts(task, evidence.calls, needed, built, live.any_right_row)


def _worst(one: Assessment, other: Assessment) -> Assessment:
    problems = one.problems or other.problems
    return Assessment(lower(one.parts, other.parts), one.equal & other.equal, problems, one.any_right_row)


def _untouched(expected: Expected, tables: Tables) -> bool:
    return all(name in expected.before and same_rows(table, expected.before[name]) for name, table in tables.items())


def _hard_coded(
    task: PipelineTask, visible: Expected, on_visible: list[Tables], other: Expected, on_other: Tables
) -> str | None:
    """An output that is the same on the visible data and on the other, although it should differ."""
    for name, table in on_other.items():
        given = [tables[name] for tables in (other.before, other.starter_outputs) if name in tables]
        if (
            table.num_rows
            and not any(same_rows(table, earlier) for earlier in given)
            and not alike(task, name, other.outputs, on_other)
            and any(alike(task, name, result, on_other) for result in (*on_visible, visible.outputs))
            and not alike(task, name, visible.outputs, other.outputs)
        ):
            return name
    return None
