"""Run a solution through the steps of a scenario."""

from collections.abc import Callable
from dataclasses import replace

from pytest_dataclaw.engines import Program, QueryError
from pytest_dataclaw.errors import HarnessError, TaskError
from pytest_dataclaw.kinds.pipeline.path_files import in_scenario
from pytest_dataclaw.kinds.pipeline.scenario import Scenario
from pytest_dataclaw.kinds.pipeline.seeds import edited_seeds
from pytest_dataclaw.kinds.pipeline.size_limit import within_limit
from pytest_dataclaw.kinds.pipeline.steps.running import play_night
from pytest_dataclaw.kinds.pipeline.warehouse import Snapshot, Warehouse


def play(
    scenario: Scenario,
    solution: Program,
    warehouse: Warehouse,
    trusted: bool = False,
    watch: bool = True,
    until: Callable[[list[Snapshot]], bool] = lambda results: False,
) -> list[Snapshot]:
    """What each step left, up to the first that fails, or after which `until` holds of the results so far.

    `trusted` and `watch` are as in `Warehouse.hand_over`.
    """

    def from_the_start() -> list[Snapshot]:
        warehouse.hand_over(scenario.data, trusted, watch)
        try:
            files = in_scenario(warehouse.task, within_limit(warehouse.task, solution).files, scenario.files)
        except QueryError as error:
            return [Snapshot({}, error=str(error))]
        results = []
        for step in scenario.steps:
            program = Program(solution.entry, files, step.params)
            night = None if step.rerun else step.night
            results.append(play_night(night, program, warehouse) if night else warehouse.run(program))
            if results[-1].error or until(results):
                break
        if watch and (edited := edited_seeds(warehouse.task, solution.files)):
            results[0] = replace(results[0], changed=(*results[0].changed, *edited))
        return results

    results = from_the_start()
    if results[-1].error and not trusted and not warehouse.engine.healthy():
        # If the engine died of something other than this program, it will not die twice.
        return from_the_start()
    return results


def without_reruns(scenario: Scenario) -> Scenario:
    return replace(scenario, steps=tuple(step for step in scenario.steps if not step.rerun))


def without_stops(scenario: Scenario) -> Scenario:
    steps = [replace(step, night=step.night and replace(step.night, stop_after=())) for step in scenario.steps]
    return replace(scenario, steps=tuple(steps))


def play_reference(
    scenario: Scenario, reference: Program, warehouse: Warehouse, watch: bool = False, baseline: bool = False
) -> list[Snapshot]:
    """Play the task's own solution, without reruns. If it fails, the task is broken."""
    task, results = warehouse.task, play(without_reruns(scenario), reference, warehouse, trusted=True, watch=watch)
    file, role = (task.baseline, "baseline") if baseline else (task.reference, "reference")
    for step, result in zip(without_reruns(scenario).steps, results, strict=False):
        if result.error:
            cls = TaskError if warehouse.engine.healthy() else HarnessError
            raise cls(f"{file}: the {role} failed: {step.named(result.error)}")
        if not step.skipped and (missing := [name for name in task.keys.outputs if name not in result.tables]):
            path = task.keys.outputs[missing[0]].path
            cure = f"write it to {path}" if path else "write CREATE TABLE ... AS or INSERT, as the agent must"
            if task.runner.is_project:
                cure = f"name one of {', '.join(warehouse.engine.tables())}"
            elif result.printed:
                cure += f". It printed:\n{result.printed}"
            raise TaskError(f"{file}: it does not build the output {missing[0]}: {cure}")
        if result.changed:
            cure = "list it under outputs, or load it empty if it is a staging table"
            raise TaskError(f"{file}: it changes the input {result.changed[0]}: {cure}")
    return results
