"""The cleaning kind: the agent mends a messy table through a fixed set of actions."""

import json
import shlex
from pathlib import Path
from typing import Any

from pytest_dataclaw.agents import Script
from pytest_dataclaw.errors import TaskError
from pytest_dataclaw.kinds.base import Collected, Finding, Grade, Kind, Profile, Stage, Submission, Task
from pytest_dataclaw.kinds.bench import Bench
from pytest_dataclaw.kinds.cleaning.actions import GUIDE
from pytest_dataclaw.kinds.cleaning.episode import Episode
from pytest_dataclaw.kinds.cleaning.task import CleaningTask, generate, read_task
from pytest_dataclaw.results.record import Record
from pytest_dataclaw.settings import Settings
from pytest_dataclaw.toolbox import Param, Reply, Request, Tool

_HOW = """
## How to work

- `claw observe` shows the table a page at a time (`--offset N --limit N`), and `claw observe COLUMN` a column's
  distinct values. Looking is free.
- `claw step JSON` takes one action, such as `claw step '{{"type": "remove_duplicates"}}'`. You have {steps} steps.
- The table is graded as you leave it: faults mended, less good data damaged.

{guide}
"""


class Cleaning(Kind):
    name = "cleaning"

    def load(self, manifest: Path, settings: Settings) -> Task:
        return read_task(manifest)

    def profile(self, task: Task) -> Profile:
        assert isinstance(task, CleaningTask)
        return Profile(task.request, task.keys.technique)

    def stage(self, task: Task, bench: Bench) -> Stage:
        assert isinstance(task, CleaningTask)
        episode = Episode(task, bench.settings.seed)

        def reference() -> Script:
            files = {"solution.py": task.reference.read_bytes()}
            return Script(shlex.join(["python", "solution.py"]), files, str(task.reference))

        def collect() -> Collected:
            import pyarrow as pa

            rows = [
                {name: None if value is None else str(value) for name, value in row.items()} for row in episode.rows()
            ]
            facts = {"actions": episode.history, "data": generate(task, bench.settings.seed).fingerprint}
            return Collected({"cleaned": pa.Table.from_pylist(rows)} if rows else {}, facts)

        prompt = task.request + "\n" + _HOW.format(steps=task.keys.max_steps, guide=GUIDE)
        return Stage(prompt, _tools(episode), reference, collect=collect)

    def grade(self, task: Task, submission: Submission, bench: Bench) -> Grade:
        assert isinstance(task, CleaningTask)
        if submission.facts.get("data") not in (None, generate(task, bench.settings.seed).fingerprint):
            raise TaskError(f"{task.manifest.parent / 'init'}: the agent worked on other data: run the trial again")
        episode = Episode(task, bench.settings.seed)
        for action in submission.facts["actions"]:
            episode.step(action)
        tally = episode.tally
        details = {"faults": tally.faults, "mended": tally.mended, "damaged": tally.damaged, "steps": episode.steps}
        return Grade(tally.score, tally.score, tally.score == 1, episode.explain() or None, details=details)

    def check(self, task: Task, bench: Bench, reference: Record | None) -> list[Finding]:
        assert isinstance(task, CleaningTask)
        one, other = (generate(task, bench.settings.seed + offset) for offset in (0, 1))
        return [Finding.of("seeds-differ", "another seed gives the same table" if one.messy == other.messy else None)]


def _tools(episode: Episode) -> list[Tool]:
    def shown(value: Any) -> str:
        return json.dumps(value, ensure_ascii=False)

    def observe(request: Request) -> Reply:
        try:
            return Reply(shown(episode.look(**request.arguments)))
        except ValueError as error:
            return Reply(str(error), ok=False)

    def step(request: Request) -> Reply:
        result = episode.step(request.arguments["action"])
        del result["observation"]["task_description"]  # The prompt has it.
        return Reply(shown(result), ok=result["info"]["error"] is None)

    looking = (
        Param("column", "show this column's distinct values, with their counts", required=False),
        Param("offset", "the first row or value to show", "integer", required=False),
        Param("limit", "how many to show", "integer", required=False),
    )
    return [
        Tool("observe", "Look at the table. It takes no step.", looking, observe),
        Tool("step", "Take one action.", (Param("action", f"a JSON object with `type`.\n{GUIDE}", "object"),), step),
    ]
