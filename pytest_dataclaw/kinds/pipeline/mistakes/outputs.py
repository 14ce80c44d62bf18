"""What a task's mutants leave in each scenario. The process keeps it for later trials and for the check."""

from collections import OrderedDict
from collections.abc import Hashable, Sequence

from pytest_dataclaw.kinds import task_hash
from pytest_dataclaw.kinds.pipeline.play import play
from pytest_dataclaw.kinds.pipeline.scenario import Scenario
from pytest_dataclaw.kinds.pipeline.task import PipelineMutant
from pytest_dataclaw.kinds.pipeline.warehouse import Snapshot, Warehouse

MAX_CACHED_BYTES = 64 * 2**20
_BYTES_PER_COLUMN = 1024
"""An allowance for the objects around the data, without which the number of empty tables would have no bound."""

_cache: OrderedDict[Hashable, tuple[Sequence[Snapshot], int]] = OrderedDict()
"""Results and their size, the least recently used first."""


class MutantOutputs:
    def __init__(self, warehouse: Warehouse, seed: int) -> None:
        """No agent's code may have run on `warehouse`, since it is only restored, not wiped, before each mutant."""
        self.warehouse = warehouse
        task = warehouse.task
        self._task_key = (task.manifest, task_hash(task), task.level, task.engine.name, seed)

    def of(self, mutant: PipelineMutant, scenario: Scenario) -> Sequence[Snapshot]:
        """What each step left. The inputs are not watched."""
        reruns = tuple(step.rerun for step in scenario.steps)
        key = (*self._task_key, mutant.file, mutant.find, mutant.replace, scenario.name, reruns)
        if key in _cache:
            _cache.move_to_end(key)
            return _cache[key][0]
        results = play(scenario, self.warehouse.task.mutant_program(mutant), self.warehouse, trusted=True, watch=False)
        if not results[-1].error:  # The error may be the engine's, and not come again.
            _keep(key, results)
        return results


def _keep(key: Hashable, results: Sequence[Snapshot]) -> None:
    tables = [table for result in results for table in result.tables.values()]
    size = sum(table.get_total_buffer_size() + _BYTES_PER_COLUMN * table.num_columns for table in tables)
    if size <= MAX_CACHED_BYTES:
        _cache[key] = results, size
    while sum(size for _, size in _cache.values()) > MAX_CACHED_BYTES:
        _cache.popitem(last=False)
