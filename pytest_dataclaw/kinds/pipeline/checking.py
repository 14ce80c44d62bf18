"""The rules of `--dce-check` that prove a pipeline task's grader."""

import random
from collections.abc import Sequence
from dataclasses import replace
from functools import partial

import pyarrow as pa

from pytest_dataclaw.engines import Program
from pytest_dataclaw.kinds.base import Finding
from pytest_dataclaw.kinds.context import TrialContext
from pytest_dataclaw.kinds.pipeline import clock
from pytest_dataclaw.kinds.pipeline.artifact import alike, compared
from pytest_dataclaw.kinds.pipeline.costs.checking import check_cost
from pytest_dataclaw.kinds.pipeline.data import same_data
from pytest_dataclaw.kinds.pipeline.data_files import GENERATOR, init_files
from pytest_dataclaw.kinds.pipeline.examples_checking import check_examples
from pytest_dataclaw.kinds.pipeline.legacy.checking import check_legacy
from pytest_dataclaw.kinds.pipeline.legacy.estate import check_estate
from pytest_dataclaw.kinds.pipeline.legacy.system import LegacySystem
from pytest_dataclaw.kinds.pipeline.mutation import check_mutants
from pytest_dataclaw.kinds.pipeline.objective_checking import check_objective, moved
from pytest_dataclaw.kinds.pipeline.oracle import independent_oracle
from pytest_dataclaw.kinds.pipeline.play import play_reference, without_reruns, without_stops
from pytest_dataclaw.kinds.pipeline.scenario import Scenario, visible_recipe
from pytest_dataclaw.kinds.pipeline.seeds import with_seed_rows
from pytest_dataclaw.kinds.pipeline.steps.checking import check_nights, nights_difference, reordered_nights, same_nights
from pytest_dataclaw.kinds.pipeline.task import PipelineTask
from pytest_dataclaw.kinds.pipeline.truth import Truth, Truths
from pytest_dataclaw.kinds.pipeline.warehouse import Tables
from pytest_dataclaw.results.record import Record
from pytest_dataclaw.text import decode

_ORDERS = (None, 0, 1, 2, 3)
"""The seeds of the shuffles. None stands for the rows reversed."""


def check(task: PipelineTask, context: TrialContext, reference: Record) -> list[Finding]:
    if task.keys.cost:
        return check_cost(task, context, reference)
    truths = Truths(task, context)
    visible, hidden = truths.visible(), truths.hidden() if task.keys.replay else []
    findings = [] if task.keys.objective else [_oracle_agrees(task, reference)]
    findings += [_not_empty(visible, hidden), _seeds_differ(truths, visible, hidden)]
    if starter := task.starter():
        problem = f"init/workspace/{starter.entry} fails or builds no output, and a pipeline to repair must run"
        findings.append(Finding.of("supplied-pipeline-runs", None if visible.first.starter_outputs else problem))
    if not reference.solved:  # The other rules start from a reference that is right.
        return findings
    findings.append(Finding.of("clock-independent", _clock_problem(truths, visible)))
    prove = check_estate if task.keys.jobs else check_objective if task.keys.objective else check_mutants
    findings += prove(truths, visible, hidden)
    if task.legacy:
        orders = [_reordered(visible.first.before, order) for order in _ORDERS[:2]]
        findings += check_legacy(LegacySystem(task, context), visible, orders, partial(_difference, task, visible))
    if task.keys.examples:
        findings.append(check_examples(truths, visible))
    if task.keys.steps:
        findings += check_nights(truths, hidden, reference.objective)
    if not task.engine.streaming:
        findings.append(_row_order(truths, visible))
    return findings


def _oracle_agrees(task: PipelineTask, reference: Record) -> Finding:
    if not (oracle := task.legacy.folder if task.legacy else task.oracle):
        return Finding("oracle-agrees", "unproven", "there is no gt/oracle.sql or gt/oracle.py")
    agrees = reference.details["right_outputs"] == sorted(task.keys.outputs)
    problem = f"{oracle} (expected) and {task.reference.name} (actual) differ, as shown under reference-solved"
    return Finding.of("oracle-agrees", None if agrees else problem)


def _not_empty(visible: Truth, hidden: Sequence[Truth]) -> Finding:
    """A further hidden scenario may be about an empty result, so only the first one counts."""
    empty = [
        name
        for truth in (visible, *hidden[:1])
        for name in truth.first.outputs
        if not any(name in step.outputs and step.outputs[name].num_rows for step in truth.steps)
    ]
    return Finding.of("expected-not-empty", f"{empty[0]} has no rows" if empty else None)


def _seeds_differ(truths: Truths, visible: Truth, hidden: Sequence[Truth]) -> Finding:
    task = truths.task
    if not hidden:
        return Finding("seeds-differ", "unproven", "there is no hidden data: add init/generate.py or gt/hidden/")
    other_params = GENERATOR in init_files(task) and task.keys.replay_params  # These alone would make it differ.
    if other_params and _same_data(visible.scenario, visible_recipe(task).make(task, truths.seed + 1)):
        return Finding.of("seeds-differ", f"{GENERATOR} gives the same data for another seed: use its rng")
    ends = [(visible.steps[at].outputs, truth.steps[at].outputs) for truth in hidden for at in (0, -1)]
    same = all(alike(task, name, *pair) for pair in ends for name in task.keys.outputs)
    return Finding.of("seeds-differ", "the expected result is the same on the hidden data" if same else None)


def _clock_problem(truths: Truths, visible: Truth) -> str | None:
    task, scenario = truths.task, without_stops(without_reruns(visible.scenario))
    with clock.shifted_clock():
        if not _same_data(visible.scenario, visible_recipe(task).make(task, truths.seed)):
            return f"{GENERATOR} gives other data for the same seed, under another clock and time zone"
        oracle = independent_oracle(task, clock.shift_sql)
        later = oracle.expected(scenario, visible.first.before) if oracle else []
    if later and (difference := _difference(task, visible, later)):
        return f"the oracle gives another result at another time: {difference}"
    if shifted := reference_at_another_time(task):
        later = [left.tables for left in play_reference(scenario, shifted, truths.warehouse)]
        if difference := _difference(task, visible, later):
            return f"the reference gives another result at another time: {difference}"
    return None


def reference_at_another_time(task: PipelineTask) -> Program | None:
    """None if it never asks for the time."""
    texts = task.reference_sources()
    if task.runner.is_project or task.keys.runner == "shell":
        texts = {name: decode(data) for name, data in task.runner.sources(task.reference_program()).items()}
    shifted = {name: task.runner.at_another_time(name, text) for name, text in texts.items()}
    return task.edited_reference(shifted) if shifted != texts else None


def _row_order(truths: Truths, visible: Truth) -> Finding:
    task, scenario, rule = truths.task, without_stops(without_reruns(visible.scenario)), "order-independent"
    if not scenario.data.tables and not task.runner.seeds(task.workspace()):
        return Finding(rule, "unproven", "rows in INSERTs or in files read by path are not shuffled")
    oracle = independent_oracle(task)
    # Loading a server or building a project takes seconds, so that gets fewer shuffles than a script or an oracle.
    on_engine = len(_ORDERS) if task.engine.embedded and not task.runner.is_project else 3
    orders: Sequence[int | None] = _ORDERS
    if task.keys.steps and on_engine < len(_ORDERS):  # Each order takes all the nights.
        orders, on_engine = _ORDERS[:2], 1
    for number, order in enumerate(orders):
        results, shuffled = {}, reordered_nights(scenario, partial(_reordered, seed=order))
        if number < on_engine:
            data = replace(scenario.data, tables=_reordered(scenario.data.tables, order))
            loaded = with_seed_rows(task, replace(shuffled, data=data), partial(_places, random.Random(order), order))
            played = play_reference(loaded, task.reference_program(), truths.warehouse)
            results["reference"] = [left.tables for left in played]
        if oracle:
            results["oracle"] = oracle.expected(shuffled, _reordered(visible.first.before, order))
        for who, tables in results.items():
            if difference := _difference(task, visible, tables):
                rows = "reversed" if order is None else "shuffled"
                problem = f"on {rows} rows the {who} gives another result (is a tie left open?): {difference}"
                return Finding.of(rule, problem)
    return Finding.of(rule, None)


def _difference(task: PipelineTask, truth: Truth, results: Sequence[Tables]) -> str | None:
    """`results` has the outputs of each step that is not a rerun."""
    if task.keys.steps:
        return nights_difference(task, truth, results)
    tables = results[0]
    if task.keys.objective:
        return moved(task, truth, tables)
    for name, expected in truth.first.outputs.items():
        if not (comparison := compared(task, name, expected, tables[name])).equal:
            return f"{name}: {comparison.explain()}"
    return None


def _same_data(one: Scenario, other: Scenario) -> bool:
    return same_data(one.data, other.data) and same_nights(one, other) and one.files == other.files


def _reordered(tables: Tables, seed: int | None) -> Tables:
    rng = random.Random(seed)
    return {name: rows.take(pa.array(_places(rng, seed, rows.num_rows), pa.int64())) for name, rows in tables.items()}


def _places(rng: random.Random, seed: int | None, count: int) -> Sequence[int]:
    return range(count)[::-1] if seed is None else rng.sample(range(count), count)
