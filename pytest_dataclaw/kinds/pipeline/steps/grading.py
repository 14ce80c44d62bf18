"""What grading does otherwise for a task with steps."""

from collections.abc import Sequence
from dataclasses import replace
from statistics import fmean

from pytest_dataclaw.engines import Program
from pytest_dataclaw.errors import TaskError
from pytest_dataclaw.kinds.base import Grade
from pytest_dataclaw.kinds.pipeline.costs.scoring import CostScale
from pytest_dataclaw.kinds.pipeline.objective import SOLVED_FROM
from pytest_dataclaw.kinds.pipeline.play import play, play_reference
from pytest_dataclaw.kinds.pipeline.scoring import Evidence, Played, judge
from pytest_dataclaw.kinds.pipeline.steps.budget import counted
from pytest_dataclaw.kinds.pipeline.steps.night import Night
from pytest_dataclaw.kinds.pipeline.truth import Truth, Truths
from pytest_dataclaw.kinds.pipeline.warehouse import Snapshot
from pytest_dataclaw.results.record import Objective
from pytest_dataclaw.tables.hashing import rows_hash


def first_night(solution: Program | None, truths: Truths) -> Snapshot:
    """What the solution builds on the first visible night. It stands for the tables that the agent left.

    Those depend on where the agent's rehearsal happened to end, and so say nothing of its solution.
    """
    scenario = truths.visible().scenario
    return (
        play(replace(scenario, steps=scenario.steps[:1]), solution, truths.warehouse)[0] if solution else Snapshot({})
    )


def night_hash(night: Night) -> str:
    """Text that is equal for nights with the same rows, parameters and faults."""
    settings = [sorted(night.params.items()), sorted(night.expire.items()), night.stop_after, night.skip]
    return ascii([rows_hash(night.arrive), *settings])


def with_progress(grade: Grade, evidence: Evidence, truths: Truths) -> Grade:
    """Score a solution that is right on every night by its work, on a log scale."""
    task, budget = truths.task, truths.task.keys.budget
    assert budget
    if not (hidden := truths.hidden()):
        raise TaskError(f"{task.manifest}: an objective is measured on hidden data: add init/generate.py or gt/hidden/")
    baseline, best_known = scale(truths, hidden)
    judged = [judge(task, played) for played in (evidence.live, *evidence.replays)] if not grade.solved else []
    right = set(grade.flags) <= {"over-budget"} and not any(each.assessment.problems for each in judged)
    value = fmean(map(total_work, evidence.replays)) if right else None
    progress, reason = CostScale(baseline, best_known).progress(value), grade.reason
    if value is not None and progress < SOLVED_FROM:
        ends = f"the baseline has {baseline:,.0f} and the best known {best_known:,.0f}"
        short = f"{budget.counter} is {value:,.0f}, where {ends}: a progress of {progress:.3f}, under {SOLVED_FROM}"
        reason = "\n".join(filter(None, [reason, short]))
    artifact = min(progress, 1.0) / (2 if "over-budget" in grade.flags else 1)
    alpha, worthless = task.keys.alpha, grade.overall == 0
    overall = artifact if grade.process is None else alpha * artifact + (1 - alpha) * grade.process
    return replace(
        grade,
        overall=0.0 if worthless else overall,
        artifact=artifact,
        artifact_parts={},
        solved=reason is None,
        reason=reason,
        objective=Objective(
            name=budget.counter, value=value, baseline=baseline, best_known=best_known, progress=progress
        ),
    )


def scale(truths: Truths, hidden: Sequence[Truth]) -> tuple[float, float]:
    """The work of the baseline and of the reference, each as a mean over these scenarios."""
    task = truths.task
    for truth in hidden:
        for role, program in (("baseline", task.baseline_program()), ("reference", task.reference_program())):
            if role not in truth.work:
                truth.work[role] = _own_work(truths, truth, program, baseline=role == "baseline")
    baseline, best_known = (fmean(truth.work[role] for truth in hidden) for role in ("baseline", "reference"))
    if best_known >= baseline:
        raise TaskError(f"{task.reference}: its work of {best_known:,.0f} does not beat the baseline's {baseline:,.0f}")
    return baseline, best_known


def total_work(played: Played) -> int:
    """It is at least 1, so that it has a logarithm."""
    return max(1, sum(work for _, work in counted(played.truth.scenario, played.results)))


def _own_work(truths: Truths, truth: Truth, program: Program, baseline: bool) -> int:
    results = play_reference(truth.scenario, program, truths.warehouse, baseline=baseline)
    played = Played(truth.without_reruns(), results)
    if baseline and (problems := judge(truths.task, played).assessment.problems):
        raise TaskError(f"{truths.task.baseline}: the baseline is wrong {problems[0]}")
    return total_work(played)
