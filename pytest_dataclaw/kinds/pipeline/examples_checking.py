"""The rule of `--dce-check` that proves that a task allows enough examples."""

import json
from dataclasses import replace

from pytest_dataclaw.kinds.base import Finding
from pytest_dataclaw.kinds.pipeline.artifact import compared
from pytest_dataclaw.kinds.pipeline.examples import Examples, RefusedError
from pytest_dataclaw.kinds.pipeline.play import play, without_reruns
from pytest_dataclaw.kinds.pipeline.task import PipelineTask
from pytest_dataclaw.kinds.pipeline.truth import Truth, Truths
from pytest_dataclaw.kinds.pipeline.warehouse import Snapshot, Tables
from pytest_dataclaw.text import read_text

_RULE = "examples-suffice"


def check_examples(truths: Truths, visible: Truth) -> Finding:
    """Within the limit, the author's own examples must tell every mutant from the reference."""
    task, file, scenario = truths.task, truths.task.examples_file, without_reruns(visible.scenario)
    assert task.keys.examples
    alive = [mutant for mutant in task.mutants() if task.occurrences(mutant) == 1 and not mutant.replay_only]
    if not file.is_file() or not alive:
        return Finding(_RULE, "unproven", "it needs gt/examples.json and gt/mutants.yaml")
    if any(rows.num_rows and name not in scenario.data.tables for name, rows in visible.first.before.items()):
        return Finding(_RULE, "unproven", "rows that are given as INSERTs cannot be replaced by an example's")
    try:
        given = json.loads(read_text(file))
    except ValueError as error:
        return Finding.of(_RULE, f"{file}: not valid JSON: {error}")
    if not isinstance(given, list):
        return Finding.of(_RULE, f"{file}: it must be a list of examples")
    examples, limit = Examples(task, visible), task.keys.examples.limit
    for number, example in enumerate(given[:limit], 1):
        try:
            tables = examples.tables(example)
        except RefusedError as refusal:
            return Finding.of(_RULE, f"{file}: example {number} is refused: {refusal}")
        answer = examples.answer(tables)
        small = replace(scenario, data=replace(scenario.data, tables=tables, untyped=frozenset()))
        programs = [task.reference_program(), *map(task.mutant_program, alive)]
        reference, *mutants = (play(small, each, truths.warehouse, trusted=True, watch=False)[0] for each in programs)
        if difference := _difference(task, answer, reference):
            return Finding.of(_RULE, f"on example {number} the reference differs from the oracle: {difference}")
        alive = [mutant for mutant, left in zip(alive, mutants, strict=True) if not _difference(task, answer, left)]
    names = ", ".join(mutant.name for mutant in alive)
    return Finding.of(_RULE, f"within the limit of {limit}, no example rules out {names}" if alive else None)


def _difference(task: PipelineTask, answer: Tables, left: Snapshot) -> str | None:
    for name, expected in answer.items():
        if name not in left.tables:
            return left.error or f"{name} does not exist"
        if not (comparison := compared(task, name, expected, left.tables[name])).equal:
            return f"{name}: {comparison.explain()}"
    return None
