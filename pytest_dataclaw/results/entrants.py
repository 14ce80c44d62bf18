"""Who is ranked. An entrant is an agent with a model, and with its settings where one task ran under several."""

import json
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import dataclass
from typing import TypeVar

from pytest_dataclaw.results.plan import Plan, Planned, slot, tidy_plan
from pytest_dataclaw.results.record import Record
from pytest_dataclaw.results.store import graded_at, identity

CONTROLS = ("reference", "noop")

_Item = TypeVar("_Item")
_Key = TypeVar("_Key", bound=Hashable)


@dataclass(frozen=True)
class Entrant:
    name: str
    agent: str
    model: str | None
    records: Sequence[Record]
    missing: Sequence[Planned]
    """Planned, and without a record."""
    outdated: int
    """How many records were left out because their task has changed since, and was run again."""


def grouped(items: Iterable[_Item], key: Callable[[_Item], _Key]) -> dict[_Key, list[_Item]]:
    groups = defaultdict(list)
    for item in items:
        groups[key(item)].append(item)
    return dict(groups)


def entrants(records: Iterable[Record], planned: Plan | None = None) -> list[Entrant]:
    """In the order of their names, whatever the order of the records."""
    ordered = sorted(records, key=lambda record: (identity(record), record.run))
    by_pair = grouped(ordered, lambda record: (record.agent, record.model or None))
    plans = grouped(tidy_plan(planned), lambda trial: (trial.agent, trial.model or None))
    found = []
    for pair in by_pair.keys() | plans.keys():
        variants = _by_settings(by_pair.get(pair, []))
        current = {settings: _current(group) for settings, group in variants.items()}
        done = {slot(record) for group in current.values() for record in group}
        lost = [trial for trial in plans.get(pair, []) if slot(trial) not in done]
        # A plan names no settings, so a trial that never ran is missing from each variant.
        for settings, group in (current or {"": []}).items():
            outdated = len(variants.get(settings, [])) - len(group)
            found.append(Entrant("/".join(filter(None, pair)) + settings, *pair, group, lost, outdated))
    return sorted(found, key=lambda entrant: entrant.name)


def _by_settings(records: list[Record]) -> dict[str, list[Record]]:
    """Kinds of task have different settings, so only those that differ on one and the same task set trials apart."""
    differing = {
        key
        for group in grouped(records, lambda record: (record.task_id, record.task_hash)).values()
        for record in group
        for key in record.setup.keys() | group[0].setup.keys()
        if record.setup.get(key) != group[0].setup.get(key)
    }

    def label(record: Record) -> str:
        values = {key: record.setup[key] for key in sorted(differing & record.setup.keys())}
        words = [
            f"{key}={value if isinstance(value, str) else json.dumps(value, ensure_ascii=False, sort_keys=True)}"
            for key, value in values.items()
        ]
        return f" [{', '.join(words)}]" if words else ""

    return grouped(records, label)


def _current(records: list[Record]) -> list[Record]:
    """Scores of two versions of a task are not averaged: the version that was graded last counts."""
    latest = {(record.category, record.task_id): record.task_hash for record in sorted(records, key=graded_at)}
    return [record for record in records if record.task_hash == latest[record.category, record.task_id]]
