"""What is right in each of a task's scenarios."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from functools import partial

from pytest_dataclaw.errors import HarnessError, TaskError
from pytest_dataclaw.kinds.context import TrialContext
from pytest_dataclaw.kinds.pipeline.caching import TaskCache
from pytest_dataclaw.kinds.pipeline.contract import broken_promise
from pytest_dataclaw.kinds.pipeline.costs.inputs import as_given
from pytest_dataclaw.kinds.pipeline.oracle import oracle_of
from pytest_dataclaw.kinds.pipeline.path_files import starting_tables
from pytest_dataclaw.kinds.pipeline.play import play, play_reference, without_reruns
from pytest_dataclaw.kinds.pipeline.sampling import sampled
from pytest_dataclaw.kinds.pipeline.scenario import Recipe, Scenario, Step, hidden_recipes, visible_recipe
from pytest_dataclaw.kinds.pipeline.seeds import sampled_seeds, seed_tables
from pytest_dataclaw.kinds.pipeline.steps.inputs import with_inputs
from pytest_dataclaw.kinds.pipeline.task import PipelineTask
from pytest_dataclaw.kinds.pipeline.warehouse import Tables, Warehouse
from pytest_dataclaw.settings import Settings
from pytest_dataclaw.tables.names import align


@dataclass(frozen=True)
class Expected:
    """What is right after one step."""

    params: Mapping[str, str]
    before: Tables
    """Every table as it was loaded, outputs included."""
    outputs: Tables
    starter_outputs: Tables
    """What the pipeline that the agent starts with makes, in a repair task."""


@dataclass(frozen=True)
class Truth:
    scenario: Scenario
    steps: tuple[Expected, ...]
    """One for each of the scenario's steps."""
    notices: tuple[str, ...]
    baseline: Tables
    """What the baseline makes, in a task with an objective."""
    work: dict[str, int] = field(default_factory=dict)
    """The total work of the baseline and of the reference, where that is the score. It is measured when needed."""

    @property
    def first(self) -> Expected:
        return self.steps[0]

    def without_reruns(self) -> "Truth":
        steps = tuple(right for step, right in zip(self.scenario.steps, self.steps, strict=True) if not step.rerun)
        return replace(self, scenario=without_reruns(self.scenario), steps=steps)


class Truths:
    """Works out the truth of a task's scenarios when asked, on `warehouse`."""

    def __init__(self, task: PipelineTask, context: TrialContext) -> None:
        self.task = task
        self.warehouse = Warehouse(task, context)
        self.seed = context.settings.seed
        self.cache = TaskCache(task, context.settings, context.runtime.name)

    def scenario(self, recipe: Recipe) -> Scenario:
        """This needs no engine. It is not stored by itself, since its truth holds it."""
        make = partial(recipe.make, self.task, self.seed)
        return self.cache.get(f"scenario {recipe.name}", make, keep=lambda scenario: False)

    def visible(self) -> Truth:
        return self.of(visible_recipe(self.task))

    def hidden(self) -> list[Truth]:
        return [self.of(recipe) for recipe in hidden_recipes(self.task)]

    def of(self, recipe: Recipe) -> Truth:
        return self._cached(recipe.name, lambda: self.scenario(recipe))

    def sample(self) -> Truth | None:
        """The truth of a sample of the visible rows, or None if the task's own code fails on it."""
        visible, params = self.visible(), self.task.replay_params
        if self.task.keys.inputs and visible.first.before.keys() <= self.task.keys.files.keys():
            return None  # Files are not sampled.

        def scenario() -> Scenario:
            data = sampled(visible.scenario.data, visible.first.before, self.task.engine.dialect, self.seed)
            # Beside other tables, seeds are code lists, which must stay whole.
            files = {**visible.scenario.files, **({} if data.tables else sampled_seeds(self.task, self.seed))}
            return Scenario("sample", replace(data, params=params), (Step(params),), files)

        try:
            return self._cached("sample", scenario)
        except TaskError:
            return None

    def _cached(self, name: str, scenario: Callable[[], Scenario]) -> Truth:
        def is_whole(truth: Truth) -> bool:
            """A starter that failed may have met a passing fault."""
            return bool(self.task.keys.cost or not self.task.starter() or truth.steps[-1].starter_outputs)

        return self.cache.get(f"truth {name}", lambda: _work_out(scenario(), self.warehouse), is_whole)


def preparation(task: PipelineTask, settings: Settings, runtime: str) -> list[Callable[[], object]]:
    """For each scenario that is not yet known, what makes and stores it."""
    cache = TaskCache(task, settings, runtime)
    return [
        partial(cache.get, f"scenario {recipe.name}", partial(recipe.make, task, settings.seed))
        for recipe in (visible_recipe(task), *hidden_recipes(task))
        if cache.wants(f"truth {recipe.name}") and cache.wants(f"scenario {recipe.name}")
    ]


def _work_out(scenario: Scenario, warehouse: Warehouse) -> Truth:
    task = warehouse.task
    warehouse.reset(scenario.data)
    loaded = as_given(warehouse, scenario.data) if task.keys.cost else warehouse.loaded()
    in_files = starting_tables(task, scenario.files, scenario.data.params)
    before, notices = {**seed_tables(task, scenario), **loaded, **in_files}, warehouse.notices
    if scenario.nights:
        scenario = with_inputs(scenario, warehouse)
    elif broken := broken_promise(task, before, scenario.data.params):
        raise TaskError(f"{task.manifest}: in the data set {scenario.name}, {broken}")
    if task.keys.cost:  # Its outputs are worked out request by request, and only for the hidden scenarios.
        return Truth(scenario, (Expected(scenario.steps[0].params, before, {}, {}),), notices, {})
    runs = without_reruns(scenario)
    right = oracle_of(task, warehouse).expected(runs, before)
    check_columns(task, right[0])
    starter = task.starter()
    started = [result.tables for result in play(runs, starter, warehouse, trusted=True, watch=False)] if starter else []
    if started and not started[-1] and not warehouse.engine.healthy():
        raise HarnessError(f"{task.engine.label} failed while it ran the pipeline that {task.id} starts with")
    outputs, starter_outputs, steps = iter(right), iter(started), list[Expected]()
    last: Tables = {}
    for step in scenario.steps:
        if step.rerun:
            steps.append(steps[-1])
            continue
        expected = Expected(step.params, step.inputs(before, last), next(outputs), next(starter_outputs, {}))
        # The tools and the prompt take the first step's tables for those that the engine has.
        steps.append(expected if steps else replace(expected, before=before))
        last = last if step.skipped else expected.outputs
    baseline: Tables = {}
    if task.keys.objective:
        baseline = play_reference(runs, task.baseline_program(), warehouse, watch=True, baseline=True)[0].tables
    return Truth(scenario, tuple(steps), notices, baseline)


def check_columns(task: PipelineTask, expected: Tables) -> None:
    for name, output in task.keys.outputs.items():
        named, columns = [*output.key, *output.tolerance, *output.ignore], expected[name].column_names
        for column in named:
            if align([column], columns) == [None]:
                raise TaskError(f"{task.manifest}: {name} has no column {column}; it has {', '.join(columns)}")
