"""An entrant is one row of a leaderboard: an agent with a model, and its settings if a task ran under several."""

import json
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import dataclass
from typing import TypeVar

from pytest_dataclaw.results.plan import Plan, Planned, category_of, slot, tidy_plan, without_record
from pytest_dataclaw.results.record import Record
from pytest_dataclaw.results.store import graded_at, identity

_Item = TypeVar("_Item")
_Key = TypeVar("_Key", bound=Hashable)


@dataclass(frozen=True)
class Entrant:
    name: str
    agent: str
    model: str | None
    records: Sequence[Record]
    missing: Sequence[Planned]
    """The planned trials that left no record."""
    outdated: int
    """How many records were left out because their task has changed since, and was run again."""

    @property
    def control(self) -> bool:
        """Records say so. Plans and older records do not, and the built-in controls are then known by name."""
        return next((r.control for r in self.records if r.control is not None), self.agent in ("reference", "noop"))

    @property
    def trials(self) -> list[Record | Planned]:
        return [*self.records, *self.missing]


def grouped(items: Iterable[_Item], key: Callable[[_Item], _Key]) -> dict[_Key, list[_Item]]:
    groups = defaultdict(list)
    for item in items:
        groups[key(item)].append(item)
    return dict(groups)


def task_namer(*groups: Iterable[Record | Planned]) -> Callable[[Record | Planned], str]:
    """Name a trial's task by its id, or as category/id if any one group has that id in several categories."""
    shared = {
        task_id
        for group in groups
        for task_id, trials in grouped(group, lambda trial: trial.task_id).items()
        if len({category_of(trial) for trial in trials} - {None}) > 1
    }
    return lambda trial: f"{trial.category or 'none'}/{trial.task_id}" if trial.task_id in shared else trial.task_id


def entrants(records: Iterable[Record], planned: Plan | None = None) -> list[Entrant]:
    """Group the trials by entrant. The result is sorted by name, whatever the order of the records."""
    ordered = sorted(records, key=lambda record: (identity(record), record.run))
    by_pair = grouped(ordered, lambda record: (record.agent, record.model or None))
    plans = grouped(tidy_plan(planned), lambda trial: (trial.agent, trial.model or None))
    found = []
    for pair in by_pair.keys() | plans.keys():
        variants = _by_settings(by_pair.get(pair, []))
        current = {settings: _current(group) for settings, group in variants.items()}
        lost = without_record(plans.get(pair, []), (record for group in current.values() for record in group))
        # A plan names no settings, so a trial that never ran is missing from each variant.
        for settings, group in (current or {"": []}).items():
            outdated = len(variants.get(settings, [])) - len(group)
            found.append(Entrant("/".join(filter(None, pair)) + settings, *pair, group, lost, outdated))
    return sorted(found, key=lambda entrant: entrant.name)


def _by_settings(records: list[Record]) -> dict[str, list[Record]]:
    """Split by the settings that differ between trials of one task. Settings also differ by kind, which is no split."""
    differing = {
        key
        for group in grouped(records, lambda record: (record.category, record.task_id, record.task_hash)).values()
        for record in group
        for key in record.setup.keys() | group[0].setup.keys()
        if record.setup.get(key) != group[0].setup.get(key)
    }
    # A task's level may change its hash, and is still a setting and not a new version of the task.
    by_task = grouped(records, lambda record: (record.category, record.task_id)).values()
    if any(record.setup.get("level") != group[0].setup.get("level") for group in by_task for record in group):
        differing.add("level")

    return grouped(records, lambda record: settings_label(record, differing))


def settings_label(record: Record, keys: set[str]) -> str:
    values = {key: record.setup[key] for key in sorted(keys & record.setup.keys())}
    words = [
        f"{key}={value if isinstance(value, str) else json.dumps(value, ensure_ascii=False, sort_keys=True)}"
        for key, value in values.items()
    ]
    return f" [{', '.join(words)}]" if words else ""


def _current(records: list[Record]) -> list[Record]:
    """Scores of two versions of a task are not averaged: the version that was graded last counts."""
    latest = {(record.category, record.task_id): record.task_hash for record in sorted(records, key=graded_at)}
    # The record of a task that could not be loaded is outdated once that trial has run.
    ran = {slot(record) for record in records if category_of(record)}
    return [
        record
        for record in records
        if record.task_hash == latest[record.category, record.task_id]
        and (category_of(record) or record.status == "scored" or slot(record) not in ran)
    ]
