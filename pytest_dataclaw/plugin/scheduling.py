"""Under `-n`, a trial is given to a worker only when that worker is idle.

pytest-xdist starts an item only once it knows the next, so each worker holds one item back, which no other worker can
take. Here every trial is followed by a placeholder, which plays the part of that next item and is never run.
"""

import json
import os
import statistics
from collections import defaultdict
from collections.abc import Generator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import pytest
from xdist.scheduler import LoadScheduling

from pytest_dataclaw.plugin.worker import SLOT
from pytest_dataclaw.results.record import Record

_EFFORT = {"easy": 1, "hard": 3}


@dataclass(frozen=True)
class Waiting:
    engines: str
    seconds: float
    """How long the trial is expected to take."""


class _Placeholder(pytest.Item):
    def runtest(self) -> None:
        raise AssertionError("a placeholder is never run")


class Describer:
    """A worker's part. The controller collects nothing, so the workers on its machine describe the trials to it."""

    def __init__(self, folder: str | None) -> None:
        self._folder = folder

    @pytest.hookimpl(tryfirst=True)
    def pytest_collection_finish(self, session: pytest.Session) -> None:
        if self._folder and all(SLOT in item.stash for item in session.items):
            tasks = [item.stash[SLOT].task for item in session.items]
            described = [
                (task.id, "+".join(task.engines), task.timeout * _EFFORT.get(task.difficulty or "", 2))
                for task in tasks
            ]
            Path(self._folder, f"{os.getpid()}.json").write_text(json.dumps(described))

    @pytest.hookimpl(wrapper=True)
    def pytest_runtestloop(self, session: pytest.Session) -> Generator[None, object, object]:
        # The collection has been reported by now, so the placeholder is counted nowhere.
        session.items.append(_Placeholder.from_parent(session, name="placeholder"))
        try:
            return (yield)
        finally:
            session.items.pop()

    @pytest.hookimpl(tryfirst=True)
    def pytest_runtest_protocol(self, item: pytest.Item) -> bool | None:
        return isinstance(item, _Placeholder) or None


class TrialScheduling(LoadScheduling):  # type: ignore[misc]
    """It schedules as xdist does if the run has other tests too, or if every worker is on another machine."""

    collection: Any

    def __init__(self, config: pytest.Config, log: Any, folder: Path, earlier: Sequence[Record]) -> None:
        super().__init__(config, log)
        self._folder, self._earlier = folder, earlier
        self._trials: list[Waiting] = []
        self._warm: dict[object, str] = {}

    def schedule(self) -> None:
        if self.collection is None and (described := next(self._folder.glob("*.json"), None)):
            if not self._check_nodes_have_same_collection():
                return
            self.collection = next(iter(self.node2collection.values()))
            self._trials = estimate(json.loads(described.read_text()), self._earlier)
            self.pending[:] = range(len(self._trials))
        super().schedule()

    def check_schedule(self, node: Any, duration: float = 0) -> None:
        if not self._trials:
            super().check_schedule(node, duration)
        elif node in self.node2collection and not (node.shutting_down or self.node2pending[node]):
            if not self.pending:
                node.shutdown()
                return
            others = [self._warm.get(other) for other in self.nodes if other is not node]
            index = choose({index: self._trials[index] for index in self.pending}, self._warm.get(node), others)
            self._warm[node] = self._trials[index].engines
            self.pending.remove(index)
            self.node2pending[node].append(index)
            node.send_runtest_some([index, len(self._trials)])

    def mark_test_complete(self, node: Any, item_index: int, duration: float = 0) -> None:
        if item_index < len(self.collection):
            super().mark_test_complete(node, item_index, duration)


def estimate(described: Sequence[tuple[str, str, float]], earlier: Sequence[Record]) -> list[Waiting]:
    """A task takes as long as it did before. Else its time limit and difficulty place it among the others."""
    took = defaultdict(list)
    for record in earlier:
        took[record.task_id].append(record.timings.total)
    known = {task: statistics.fmean(seconds) for task, seconds in took.items()}
    scale = statistics.median([known[task] / size for task, _, size in described if task in known] or [1])
    return [Waiting(engines, known.get(task, size * scale)) for task, engines, size in described]


def choose(waiting: Mapping[int, Waiting], warm: str | None, others: Sequence[str | None]) -> int:
    """The longest trial on the worker's warm engines, or else on those whose trials would be finished last."""
    seconds = defaultdict(list)
    for trial in waiting.values():
        seconds[trial.engines].append(trial.seconds)

    def remaining(engines: str) -> float:
        return max(*seconds[engines], sum(seconds[engines]) / (1 + others.count(engines)))

    engines = warm if warm in seconds else max(seconds, key=remaining)
    return max((index for index in waiting if waiting[index].engines == engines), key=lambda at: waiting[at].seconds)
