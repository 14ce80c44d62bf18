"""Turn task folders into test items: one for each agent, model and repeat."""

import itertools
import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import get_args

import pytest

from pytest_dataclaw.engines import engine_names
from pytest_dataclaw.errors import DceError, TaskError
from pytest_dataclaw.kinds import kind_names, load_task, manifest_in
from pytest_dataclaw.kinds.base import Task
from pytest_dataclaw.kinds.front_matter import Difficulty, Domain, Family, Language
from pytest_dataclaw.plugin import fixtures
from pytest_dataclaw.plugin.worker import SLOT, WORKER, Slot, Worker
from pytest_dataclaw.results.plan import Planned
from pytest_dataclaw.text import read_text

_MARKERS = {
    "the engine": engine_names(),
    "the kind of task": kind_names(),
    "the workload": ("offline", "online"),
    "the prompt's language": get_args(Language),
    "the business domain": get_args(Domain),
    "the difficulty": get_args(Difficulty),
    "one of the 100 five-engine tasks": ("core",),
    "a task that needs no server": ("embedded",),
    "a task whose solution is a dbt project": ("dbt",),
    "a task that has a family": ("challenge",),
    "the family of a challenge task": get_args(Family),
}


class Collection:
    def __init__(self, config: pytest.Config, worker: Worker) -> None:
        self._worker = worker
        self._settings = worker.experiment.settings
        self._manifest_in = cache(manifest_in)
        for meaning, names in _MARKERS.items():
            for name in names:
                config.addinivalue_line("markers", f"{name}: {meaning} (dataclaw)")
        if self._settings.suites:
            named = config.args if config.args_source == config.ArgsSource.ARGS else []
            paths = [(config.invocation_params.dir / arg.partition("::")[0]).resolve() for arg in named]
            # A path inside a suite picks from that suite.
            whole = [suite for suite in self._settings.suites if not any(p.is_relative_to(suite) for p in paths)]
            config.args = [*named, *map(str, whole)]

    @pytest.hookimpl(tryfirst=True)
    def pytest_ignore_collect(self, collection_path: Path) -> bool | None:
        if manifest := self._manifest_in(collection_path.parent):
            return collection_path != manifest
        in_suite = any(collection_path.is_relative_to(suite) for suite in self._settings.suites)
        return (in_suite and collection_path.is_file()) or None

    def pytest_collect_directory(self, path: Path, parent: pytest.Collector) -> pytest.Collector | None:
        manifest = self._manifest_in(path)
        return _IncompleteTask.from_parent(parent, path=path) if manifest and not manifest.exists() else None

    def pytest_collect_file(self, file_path: Path, parent: pytest.Collector) -> pytest.Collector | None:
        return (
            TaskFile.from_parent(parent, path=file_path) if self._manifest_in(file_path.parent) == file_path else None
        )

    @pytest.hookimpl(trylast=True)
    def pytest_collection_modifyitems(self, config: pytest.Config, items: list[pytest.Item]) -> None:
        slots = {item: item.stash[SLOT] for item in items if SLOT in item.stash}
        part, parts = self._worker.experiment.shard
        tasks = sorted({(slot.task.category, slot.task.id) for slot in slots.values()})
        ours = {task_id for _, task_id in tasks[part - 1 :: parts]}
        if others := {item for item, slot in slots.items() if slot.task.id not in ours}:
            config.hook.pytest_deselected(items=list(others))
            items[:] = [item for item in items if item not in others]
        self._worker.pending_report.plan = {
            item.nodeid: {"ours": item not in others, **_planned(slot).model_dump()} for item, slot in slots.items()
        }


class _IncompleteTask(pytest.Directory):
    """Another suite's task whose manifest is missing. It still gets items, which say so."""

    def collect(self) -> Iterator[pytest.Collector]:
        yield TaskFile.from_parent(self, path=manifest_in(self.path))


class TaskFile(pytest.File):
    def collect(self) -> Iterator[pytest.Item]:
        worker = self.config.stash[WORKER]
        experiment, problem = worker.experiment, None
        try:
            task = load_task(self.path, experiment.settings)
            if (first := worker.manifests.setdefault(task.id, self.path)) != self.path:
                raise TaskError(f"{self.path}: {first} has the same id, {task.id}: rename one of the folders")
        except DceError as error:
            # Raising here would end the run. As items, a broken task is shown and the others still run.
            folder, problem = self.path.parent, str(error)
            task = Task(id=folder.name, kind="unknown", manifest=self.path, category="broken", sources=(folder,))
            task = replace(task, markers=_named_markers(self.path))
        worker.sources += task.sources
        if experiment.check:
            yield self._item(f"{task.id}-check", fixtures.check_item, Slot(task, "", None, 1, problem))
            return
        names: set[str] = set()
        for agent, model in experiment.entrants:
            for repeat in range(1, experiment.repeats + 1):
                words = [task.id, agent, model, f"r{repeat}" if experiment.repeats > 1 else None]
                name = re.sub(r"[^\w.-]+", "_", "-".join(filter(None, words)))
                while name in names:
                    name += "_"
                names.add(name)
                yield self._item(name, fixtures.trial_item, Slot(task, agent, model, repeat, problem))

    def _item(self, name: str, function: Callable[..., None], slot: Slot) -> pytest.Item:
        item = _TaskItem.from_parent(self, name=name, callobj=function)
        item.stash[SLOT] = slot
        for marker in slot.task.markers if slot.problem else slot.task.all_markers:
            item.add_marker(marker)
        return item


class _TaskItem(pytest.Function):
    def reportinfo(self) -> tuple[Path, int, str]:
        return self.path, 0, self.name


def _named_markers(manifest: Path) -> tuple[str, ...]:
    """What can still be made out of a broken task's front matter, so that `-m` does not hide its error."""
    with suppress(OSError):
        words = re.findall(
            r"^(?:kind|engine|language|domain|difficulty|family): *[\"']?(\w+)", read_text(manifest), re.M
        )
        if not set(words).isdisjoint(get_args(Family)):
            words.append("challenge")
        return tuple({*itertools.chain(*_MARKERS.values())}.intersection(map(str.lower, words)))
    return ()


def _planned(slot: Slot) -> Planned:
    task = slot.task
    return Planned(
        task_id=task.id,
        agent=slot.agent,
        model=slot.model,
        repeat=slot.repeat,
        category=task.category,
        engine="+".join(task.engines) or None,
        kind=None if slot.problem else task.kind,
        family=task.family,
        domain=task.domain,
        language=task.language,
        difficulty=task.difficulty,
    )
