"""Replay a solution on the hidden data, and place its cost between the baseline's and the reference's."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial
from statistics import fmean

from pytest_dataclaw.engines import Program
from pytest_dataclaw.errors import HarnessError, TaskError
from pytest_dataclaw.kinds.base import Grade, Submission
from pytest_dataclaw.kinds.context import TrialContext
from pytest_dataclaw.kinds.pipeline.artifact import assess
from pytest_dataclaw.kinds.pipeline.costs.playing import Metered, Player
from pytest_dataclaw.kinds.pipeline.costs.workload import requests_of
from pytest_dataclaw.kinds.pipeline.objective import SOLVED_FROM
from pytest_dataclaw.kinds.pipeline.oracle import independent_oracle
from pytest_dataclaw.kinds.pipeline.process import needed_inputs, process_parts
from pytest_dataclaw.kinds.pipeline.scenario import Recipe, Scenario, Step, hidden_recipes
from pytest_dataclaw.kinds.pipeline.task import PipelineTask
from pytest_dataclaw.kinds.pipeline.truth import Expected, Truth, Truths, check_columns
from pytest_dataclaw.kinds.pipeline.warehouse import Snapshot, Warehouse
from pytest_dataclaw.results.record import Objective

NOISE = 0.02
"""How far the cost of one solution may move between two runs."""


@dataclass(frozen=True)
class CostScale:
    """Halving a cost is the same progress wherever it starts."""

    baseline: float
    best_known: float

    def progress(self, value: float | None) -> float:
        if value is None:
            return 0.0
        # Spark's counters vary a little, and another run of the baseline or the reference is no better or worse.
        for cost, progress in ((self.best_known, 1.0), (self.baseline, 0.0)):
            if abs(value - cost) <= NOISE * cost:
                return progress
        start, end, here = (math.log(max(cost, 1)) for cost in (self.baseline, self.best_known, value))
        return max(0.0, (start - here) / (start - end))


@dataclass(frozen=True)
class Answers:
    """What is right for each request of a hidden scenario, and what the task's own solutions cost there."""

    scenario: Scenario
    expected: Sequence[Expected]
    scale: CostScale

    def player(self, warehouse: Warehouse) -> Player:
        return _judging(warehouse, self.scenario, self.expected)


def hidden_answers(truths: Truths) -> list[Answers]:
    def answers(recipe: Recipe) -> Answers:
        return _work_out(truths.of(recipe), truths.warehouse)

    return [truths.cache.get(f"answers {each.name}", partial(answers, each)) for each in hidden_recipes(truths.task)]


def mean_scale(hidden: Sequence[Answers]) -> CostScale:
    return CostScale(fmean(each.scale.baseline for each in hidden), fmean(each.scale.best_known for each in hidden))


def grade_cost(task: PipelineTask, submission: Submission, context: TrialContext) -> Grade:
    """Only the file counts: `claw run` loads the data anew, so what the agent leaves in the engine is scratch work."""
    assert task.keys.cost
    truths, name = Truths(task, context), task.keys.cost.counter
    with context.timed("replay"):
        hidden, solution = hidden_answers(truths), task.solution_in(submission.files)
        replays = [_replay(each, solution, truths.warehouse) for each in hidden] if solution else []
    scale = mean_scale(hidden)
    problems = [f"in the replay on hidden data, {each.problem}" for each in replays if each.problem][:1]
    if not solution:
        problems.append(f"there is no {task.runner.solution} in the workspace")
    value = None if problems else fmean(each.cost for each in replays)
    progress = scale.progress(value)
    if value is not None and progress < SOLVED_FROM:
        ends = f"the baseline has {scale.baseline:,.0f} and the best known {scale.best_known:,.0f}"
        problems.append(f"{name} is {value:,.0f}, where {ends}: a progress of {progress:.3f}, under {SOLVED_FROM}")
    artifact, changed = min(progress, 1.0), any(each.changed for each in replays)
    grade = Grade(
        overall=artifact,
        artifact=artifact,
        solved=not problems,
        reason="\n".join(problems) or None,
        flags=["inputs-changed"] if changed else [],
        replay="hidden",
        objective=Objective(name=name, value=value, progress=progress, **vars(scale)),
    )
    if submission.facts["direct"]:
        return grade
    needed = needed_inputs(task, truths.visible().scenario.data.tables)
    parts = process_parts(task, submission.calls, needed, submission.tables, working=value is not None)
    process = fmean(part for part in parts.values() if part is not None)
    overall = 0.0 if changed else task.keys.alpha * artifact + (1 - task.keys.alpha) * process
    return replace(grade, overall=overall, process=process, process_parts=parts)


def _replay(answers: Answers, solution: Program, warehouse: Warehouse) -> Metered:
    done = answers.player(warehouse).play(solution)
    if done.error and not warehouse.engine.healthy():
        # If the engine died of something other than this program, it will not die twice.
        return answers.player(warehouse).play(solution)
    return done


def _judging(warehouse: Warehouse, scenario: Scenario, expected: Sequence[Expected]) -> Player:
    def judge(index: int, left: Snapshot) -> str | None:
        return "\n".join(assess(warehouse.task, expected[index], left).problems) or None

    return Player(warehouse, scenario, judge)


def _work_out(truth: Truth, warehouse: Warehouse) -> Answers:
    """The oracle says what is right, or else the baseline does."""
    task, scenario, before = warehouse.task, truth.scenario, truth.first.before
    runs = [{**truth.first.params, **request} for request in requests_of(task, scenario)]
    baseline = _own(Player(warehouse, scenario), task.baseline_program(), "baseline")
    right = [left.tables for left in baseline.results]
    if oracle := independent_oracle(task):
        right = oracle.expected(replace(scenario, steps=tuple(map(Step, runs))), before)
    check_columns(task, right[0])
    expected = [Expected(params, before, outputs, {}) for params, outputs in zip(runs, right, strict=True)]
    if oracle or task.grader:
        for params, each, left in zip(runs, expected, baseline.results, strict=True):
            if problems := assess(task, each, left).problems:
                raise TaskError(f"{task.baseline}: the baseline is wrong for {params}: {problems[0]}")
    best = _own(_judging(warehouse, scenario, expected), task.reference_program(), "reference")
    if max(best.cost, 1) >= baseline.cost:
        raise TaskError(f"{task.reference}: its cost of {best.cost:,} does not beat the baseline's {baseline.cost:,}")
    return Answers(scenario, expected, CostScale(baseline.cost, best.cost))


def _own(player: Player, program: Program, role: str) -> Metered:
    task, done = player.warehouse.task, player.play(program, trusted=True)
    file = task.baseline if role == "baseline" else task.reference
    if done.problem:
        cls = TaskError if player.warehouse.engine.healthy() else HarnessError
        raise cls(f"{file}: the {role} failed on the data set {player.scenario.name}, {done.problem}")
    if missing := [name for left in done.results for name in task.keys.outputs if name not in left.tables]:
        raise TaskError(f"{file}: it does not build the output {missing[0]}")
    return done
