"""Play a task's mutants, and check that the grader rejects each."""

from collections.abc import Iterator, Sequence

from pytest_dataclaw.kinds.base import Finding
from pytest_dataclaw.kinds.pipeline.mistakes.outputs import MutantOutputs
from pytest_dataclaw.kinds.pipeline.play import play, without_reruns
from pytest_dataclaw.kinds.pipeline.scoring import Played, judge
from pytest_dataclaw.kinds.pipeline.steps.checking import until_wrong
from pytest_dataclaw.kinds.pipeline.task import PipelineMutant, PipelineTask
from pytest_dataclaw.kinds.pipeline.truth import Truth, Truths

_ACCEPTED = "its result is graded as right, so the data lacks the trap that it stands for"


def check_mutants(
    truths: Truths, visible: Truth, hidden: Sequence[Truth], candidates: Sequence[PipelineMutant] = ()
) -> Iterator[Finding]:
    """A mutant must be wrong in a hidden scenario. Unless it is for the replay only, also on the visible data."""
    task, outputs = truths.task, MutantOutputs(truths.warehouse, truths.seed)
    mutants = candidates or task.mutants()
    if not mutants:
        yield Finding("mutant-rejected", "unproven", "there is no gt/mutants.yaml")
    settled = {
        index: Finding.of(
            "mutant-applies", f"{mutant.name}: its find text occurs {count} times in {mutant.file or 'the reference'}"
        )
        for index, mutant in enumerate(mutants)
        if (count := task.occurrences(mutant)) != 1
    }
    further_scenarios = any(truth.scenario.name != "hidden" for truth in hidden)
    for truth in (visible, *hidden):  # One scenario after the other, so that each is loaded once.
        for index, mutant in enumerate(mutants):
            if index in settled or (truth is visible and _replay_only(task, mutant)):
                continue
            rule, problem = _try(mutant, truth, outputs, reruns=truth is not visible)
            last = truth is (visible, *hidden)[-1]
            if problem == _ACCEPTED and further_scenarios and not last:
                continue
            if problem:
                where = "visible" if truth is visible else "hidden"
                settled[index] = Finding.of(rule, f"{mutant.name}, on the {where} data: {problem}")
            elif last or truth is not visible:
                settled[index] = Finding("mutant-rejected", "held", mutant.name)
    unproven = Finding("mutant-rejected", "unproven", "a mutant that only the replay can catch needs hidden data")
    yield from (settled.get(index, unproven) for index in range(len(mutants)))


def _try(mutant: PipelineMutant, truth: Truth, outputs: MutantOutputs, reruns: bool) -> tuple[str, str | None]:
    """A rule, and how the mutant breaks it in this scenario, if it does."""
    warehouse, task = outputs.warehouse, outputs.warehouse.task
    runs = truth.without_reruns()
    results = (
        until_wrong(task.mutant_program(mutant), runs, warehouse)
        if task.keys.steps
        else outputs.of(mutant, runs.scenario)
    )
    if error := results[-1].error:
        return "mutant-runs", runs.scenario.steps[len(results) - 1].named(error)
    tables = results[0].tables
    for name, expected in truth.first.outputs.items():
        if name not in tables or (expected.num_rows and not tables[name].num_rows):
            return "mutant-gives-rows", f"{name} has no rows"
    if (judged := judge(task, Played(runs, results))).assessment.problems or judged.over_budget:
        return "mutant-rejected", None
    # Few mutants get this far, so the others are spared the reruns and the reading of the inputs.
    scenario = truth.scenario if reruns else without_reruns(truth.scenario)
    judged = judge(task, Played(truth, play(scenario, task.mutant_program(mutant), warehouse, trusted=True)))
    return "mutant-rejected", None if judged.changed or judged.rerun_problem else _ACCEPTED


def _replay_only(task: PipelineTask, mutant: PipelineMutant) -> bool:
    values = [task.keys.params[name] for name in task.keys.replay_params]
    writes_value = any(value in mutant.replace and value not in mutant.find for value in values)
    drops_parameter = task.runner.may_drop_parameter(task.reference.name, mutant.find, mutant.replace)
    return mutant.replay_only or (writes_value and drops_parameter)
