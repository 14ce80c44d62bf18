"""The cleaning kind: the agent mends a messy table through a fixed set of actions."""

import json
from dataclasses import asdict
from pathlib import Path
from typing import Any

from pytest_dataclaw.errors import TaskError
from pytest_dataclaw.kinds.base import Collected, FileUse, Finding, Grade, Kind, Profile, Script, Stage, Submission
from pytest_dataclaw.kinds.cleaning.actions import GUIDE, Action
from pytest_dataclaw.kinds.cleaning.episode import Episode
from pytest_dataclaw.kinds.cleaning.task import CleaningTask, generate, read_task
from pytest_dataclaw.kinds.context import TrialContext
from pytest_dataclaw.results.record import Record
from pytest_dataclaw.settings import Settings
from pytest_dataclaw.text import read_text
from pytest_dataclaw.toolbox import Param, Reply, Request, Tool

_HOW = """
## How to work

- `claw observe` shows the table a page at a time (`--offset N --limit N`), and `claw observe COLUMN` a column's
  distinct values. Looking is free.
- `claw step JSON` takes one action, such as `claw step '{{"type": "remove_duplicates"}}'`. You have {steps} steps.
- The table is graded as you leave it: faults mended, less good data damaged.

{guide}
"""


class Cleaning(Kind[CleaningTask]):
    name = "cleaning"

    def load(self, manifest: Path, settings: Settings) -> CleaningTask:
        return read_task(manifest)

    def profile(self, task: CleaningTask) -> Profile:
        return Profile(task.request, task.keys.technique)

    def file_use(self, task: CleaningTask) -> FileUse:
        init = task.manifest.parent / "init"
        generator = read_text(init / "generate.py")
        named = [f"init/{path.name}" for path in init.iterdir() if path.name in generator]
        return FileUse(used=["init/generate.py", "gt/solution.py", *named])

    def data_hash(self, task: CleaningTask, context: TrialContext) -> str:
        return generate(task, context.settings.seed).fingerprint

    def stage(self, task: CleaningTask, context: TrialContext) -> Stage:
        episode = Episode(task, context.settings.seed)

        def reference() -> Script:
            files = {"solution.py": task.reference.read_bytes()}
            return Script("python solution.py", files, str(task.reference))

        def collect() -> Collected:
            import pyarrow as pa

            rows = [
                {name: None if value is None else str(value) for name, value in row.items()} for row in episode.rows()
            ]
            return Collected({"cleaned": pa.Table.from_pylist(rows)} if rows else {}, {"actions": episode.history})

        prompt = task.request + "\n" + _HOW.format(steps=task.keys.max_steps, guide=GUIDE)
        return Stage(prompt, _tools(episode), reference, collect=collect)

    def grade(self, task: CleaningTask, submission: Submission, context: TrialContext) -> Grade:
        # A record without `data_hash` may hold the same hash among its facts.
        if submission.facts.get("data") not in (None, self.data_hash(task, context)):
            raise TaskError(f"{task.manifest.parent / 'init'}: the agent worked on other data: run the trial again")
        episode = Episode(task, context.settings.seed)
        for action in submission.facts["actions"]:
            episode.step(action)
        repairs = episode.repairs
        details = asdict(repairs) | {"steps": episode.steps}
        return Grade(repairs.score, repairs.score, repairs.score == 1, episode.explain() or None, details=details)

    def missing_solution(self, task: CleaningTask, submission: Submission) -> str | None:
        return None if submission.facts["actions"] else "The agent took no step."

    def check(self, task: CleaningTask, context: TrialContext, reference: Record | None) -> list[Finding]:
        one, other = (generate(task, context.settings.seed + offset) for offset in (0, 1))
        return [Finding.of("seeds-differ", "another seed gives the same table" if one.messy == other.messy else None)]


def _tools(episode: Episode) -> list[Tool]:
    def shown(value: Any) -> str:
        return json.dumps(value, ensure_ascii=False)

    def observe(request: Request) -> Reply:
        try:
            return Reply(shown(episode.observe(**request.arguments)))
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
    action = Param("action", f"a JSON object with `type`.\n{GUIDE}", "object", schema=Action.model_json_schema())
    return [
        Tool("observe", "Look at the table. It takes no step.", looking, observe),
        Tool("step", "Take one action.", (action,), step),
    ]
