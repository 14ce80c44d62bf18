"""The rules of `--dce-check` that prove a pipeline task's grader."""

import random
from collections.abc import Iterator
from dataclasses import replace

import pyarrow as pa

from pytest_dataclaw.engines import Dataset, Program
from pytest_dataclaw.kinds.base import Finding
from pytest_dataclaw.kinds.bench import Bench
from pytest_dataclaw.kinds.pipeline import clock
from pytest_dataclaw.kinds.pipeline.artifact import alike, assess, compared
from pytest_dataclaw.kinds.pipeline.data import GENERATOR, dataset, init_files
from pytest_dataclaw.kinds.pipeline.oracle import run_oracle
from pytest_dataclaw.kinds.pipeline.task import PipelineMutant, PipelineTask
from pytest_dataclaw.kinds.pipeline.world import Tables, World, Worlds
from pytest_dataclaw.results.record import Record
from pytest_dataclaw.tables.compare import same_rows
from pytest_dataclaw.tables.text import read_text


def check(task: PipelineTask, bench: Bench, reference: Record) -> list[Finding]:
    worlds = Worlds(task, bench)
    visible = worlds.visible()
    hidden = worlds.hidden() if worlds.replay == "hidden" else None
    findings = [
        _oracle_agrees(task, reference),
        _not_empty(visible, hidden),
        _seeds_differ(task, bench, visible, hidden),
    ]
    if entry := task.entry(task.workspace()):
        problem = f"init/workspace/{entry} fails or builds no output, and a pipeline to repair must run"
        findings.append(Finding.of("supplied-pipeline-runs", None if visible.supplied else problem))
    if not reference.solved:  # The other rules start from a reference that is right.
        return findings
    findings.append(_clock(worlds, bench, visible))
    findings += _mutants(worlds, visible, hidden)
    if not task.engine.streaming:
        findings.append(_row_order(worlds, visible))
    return findings


def _oracle_agrees(task: PipelineTask, reference: Record) -> Finding:
    if not task.oracle:
        return Finding("oracle-agrees", "unproven", "there is no gt/oracle.sql or gt/oracle.py")
    agrees = reference.details["right_outputs"] == sorted(task.keys.outputs)
    problem = f"{task.oracle} (expected) and {task.reference.name} (actual) differ, as shown under reference-solved"
    return Finding.of("oracle-agrees", None if agrees else problem)


def _not_empty(*worlds: World | None) -> Finding:
    empty = [name for world in worlds if world for name, table in world.expected.items() if not table.num_rows]
    return Finding.of("expected-not-empty", f"{empty[0]} has no rows" if empty else None)


def _seeds_differ(task: PipelineTask, bench: Bench, visible: World, hidden: World | None) -> Finding:
    if hidden is None:
        return Finding("seeds-differ", "unproven", "there is no hidden data: add init/generate.py or gt/hidden/")
    other_params = GENERATOR in init_files(task) and task.keys.replay_params  # These alone would make it differ.
    if other_params and _same_data(visible.data, dataset(task, bench.settings.seed + 1, task.keys.params)):
        return Finding.of("seeds-differ", f"{GENERATOR} gives the same data for another seed: use its rng")
    same = all(alike(task, name, visible.expected, hidden.expected) for name in task.keys.outputs)
    return Finding.of("seeds-differ", "the expected result is the same on the hidden data" if same else None)


def _clock(worlds: Worlds, bench: Bench, world: World) -> Finding:
    task, params, rule = worlds.task, world.data.params, "clock-independent"
    with clock.elsewhen():
        if not _same_data(world.data, dataset(task, bench.settings.seed, params)):
            return Finding.of(
                rule, f"{GENERATOR} gives other data for the same seed, under another clock and time zone"
            )
        later = (
            run_oracle(task.oracle, task.keys.outputs, world.before, params, clock.shift_sql)
            if task.oracle
            else world.expected
        )
    if difference := _difference(task, world, later):
        return Finding.of(rule, f"the oracle gives another result at another time: {difference}")
    source = read_text(task.reference)
    shifted = clock.shift_python(source) if task.reference.suffix == ".py" else clock.shift_sql(source)
    if shifted != source:
        left = worlds.run_reference(world, _with_source(task, world, shifted))
        if difference := _difference(task, world, left.tables):
            return Finding.of(rule, f"the reference gives another result at another time: {difference}")
    return Finding.of(rule, None)


def _row_order(worlds: Worlds, world: World) -> Finding:
    task, rule = worlds.task, "order-independent"
    if not world.data.tables:
        return Finding(rule, "unproven", "rows that are given as INSERTs are not shuffled")
    shuffled = replace(world, data=replace(world.data, tables=_shuffled(world.data.tables)))
    results = {"reference": worlds.run_reference(shuffled, task.reference_program(world.data.params)).tables}
    if task.oracle:
        results["oracle"] = run_oracle(task.oracle, task.keys.outputs, _shuffled(world.before), world.data.params)
    for who, tables in results.items():
        if difference := _difference(task, world, tables):
            return Finding.of(
                rule, f"on shuffled rows the {who} gives another result (is a tie left open?): {difference}"
            )
    return Finding.of(rule, None)


def _mutants(worlds: Worlds, visible: World, hidden: World | None) -> Iterator[Finding]:
    task = worlds.task
    mutants, source = task.mutants(), read_text(task.reference)
    if not mutants:
        yield Finding("mutant-rejected", "unproven", "there is no gt/mutants.yaml")
    failed = {
        index: Finding.of("mutant-applies", f"{mutant.name}: its find text occurs {count} times in the reference")
        for index, mutant in enumerate(mutants)
        if (count := source.count(mutant.find)) != 1
    }
    for world in filter(None, (visible, hidden)):  # One world after the other, so that each is loaded once.
        for index, mutant in enumerate(mutants):
            if index not in failed and (world is hidden or not _replay_only(task, mutant)):
                program = _with_source(task, world, source.replace(mutant.find, mutant.replace))
                if broken := _try_mutant(worlds, world, program, twice=world is hidden and task.keys.rerun):
                    where = "hidden" if world is hidden else "visible"
                    failed[index] = Finding.of(broken[0], f"{mutant.name}, on the {where} data: {broken[1]}")
    for index, mutant in enumerate(mutants):
        if index not in failed and hidden is None and _replay_only(task, mutant):
            yield Finding("mutant-rejected", "unproven", "a mutant that only the replay can catch needs hidden data")
        else:
            yield failed.get(index, Finding("mutant-rejected", "held", mutant.name))


def _try_mutant(worlds: Worlds, world: World, program: Program, twice: bool) -> tuple[str, str] | None:
    """The rule that a mutant breaks, and how."""
    left = worlds.run(world, program, trusted=True)
    if left.error:
        return "mutant-runs", left.error
    if empty := [name for name in world.expected if name not in left.tables or not left.tables[name].num_rows]:
        return "mutant-gives-rows", f"{empty[0]} has no rows"
    if left.changed or assess(worlds.task, world, left).problems:
        return None
    if twice and assess(worlds.task, world, worlds.run_again(world, program)).problems:
        return None
    return "mutant-rejected", "its result is graded as right, so the data lacks the trap that it stands for"


def _replay_only(task: PipelineTask, mutant: PipelineMutant) -> bool:
    values = [task.keys.params[name] for name in task.keys.replay_params]
    drops_parameter = mutant.replace.count("${") < mutant.find.count("${") or task.reference.suffix == ".py"
    return mutant.replay_only or (drops_parameter and any(v in mutant.replace and v not in mutant.find for v in values))


def _with_source(task: PipelineTask, world: World, source: str) -> Program:
    program = task.reference_program(world.data.params)
    return replace(program, files={**program.files, program.entry: source.encode()})


def _difference(task: PipelineTask, world: World, tables: Tables) -> str | None:
    for name, expected in world.expected.items():
        if not (comparison := compared(task, name, expected, tables[name])).equal:
            return f"{name}: {comparison.explain()}"
    return None


def _same_data(one: Dataset, other: Dataset) -> bool:
    return one.tables.keys() == other.tables.keys() and all(
        same_rows(t, other.tables[n]) for n, t in one.tables.items()
    )


def _shuffled(tables: Tables) -> Tables:
    rng = random.Random(0)
    return {
        name: table.take(pa.array(rng.sample(range(table.num_rows), table.num_rows), pa.int64()))
        for name, table in tables.items()
    }
