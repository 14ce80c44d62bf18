"""Describe a suite: as JSON entries, and as the Markdown page that shows each task's technique and traps."""

import itertools
from collections import Counter
from collections.abc import Sequence

from pytest_dataclaw.kinds import kind_named, task_hash
from pytest_dataclaw.kinds.base import Task


def entry(task: Task) -> dict[str, object]:
    names = ("id", "kind", "category", "engines", "title", "language", "domain", "difficulty", "timeout", "markers")
    profile = kind_named(task.kind).profile(task)
    return {**{name: getattr(task, name) for name in names}, "hash": task_hash(task), "prompt": profile.request}


def catalogue(tasks: Sequence[Task]) -> str:
    profiles = {task.id: kind_named(task.kind).profile(task) for task in tasks}
    lines = [
        "# Catalogue",
        "",
        "Written by `dce tasks --catalogue`. It names the traps: keep it from agents under test.",
    ]
    if core := [task for task in tasks if "core" in task.markers]:
        lines += ["", f"## The {len(core)} core tasks", "", "| By | Tasks |", "|---|---|"]
        for name, values in {
            "engine": [task.engines[0] for task in core],
            "language": [task.language for task in core],
            "domain": [str(task.domain) for task in core],
            "difficulty": [str(task.difficulty) for task in core],
            "trait": [trait for task in core for trait in profiles[task.id].traits],
        }.items():
            lines.append(f"| {name} | {', '.join(f'{v} {n}' for v, n in sorted(Counter(values).items()))} |")
    for category, group in itertools.groupby(sorted(tasks, key=lambda t: (t.category, t.id)), lambda t: t.category):
        lines += ["", f"## {category}", "", "| Task | About | Technique | Traps |", "|---|---|---|---|"]
        for task in group:
            profile = profiles[task.id]
            about = ", ".join(filter(None, [task.language, task.domain, task.difficulty, *profile.traits]))
            cells = [f"`{task.id}` {task.title}", about, profile.technique, "; ".join(profile.traps)]
            lines.append("| " + " | ".join(map(_cell, cells)) + " |")
    return "\n".join(lines) + "\n"


def _cell(text: str) -> str:
    return " ".join(text.split()).replace("|", "\\|").replace("<", "&lt;")
