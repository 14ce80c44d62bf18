"""The prep kind: the agent turns messy CSV files into `result/output_*.csv`, as in PrepBench."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING

from pytest_dataclaw.kinds.base import FileUse, Finding, Grade, Kind, Profile, Stage, Submission
from pytest_dataclaw.kinds.prep.task import PrepTask, read_task
from pytest_dataclaw.suites.prepbench.case import checkout_of

if TYPE_CHECKING:
    from pytest_dataclaw.kinds.context import TrialContext
    from pytest_dataclaw.results.record import Record
    from pytest_dataclaw.settings import Settings


class Prep(Kind[PrepTask]):
    name = "prep"

    def manifest_in(self, folder: Path) -> Path | None:
        return folder / "query.md" if checkout_of(folder) else None

    def load(self, manifest: Path, settings: Settings) -> PrepTask:
        return read_task(manifest, settings)

    def profile(self, task: PrepTask) -> Profile:
        traps = [each.id.replace("_", " ").replace("-", " ") for each in task.ambiguities() if each.answer]
        return Profile(task.request(), task.technique, traps=traps)

    def file_use(self, task: PrepTask) -> FileUse | None:
        from pytest_dataclaw.kinds.prep.files import file_use

        return file_use(task) if task.ours else None

    def data_hash(self, task: PrepTask, context: TrialContext) -> str:
        from pytest_dataclaw.kinds.prep.files import inputs_hash

        return inputs_hash(task)

    def stage(self, task: PrepTask, context: TrialContext) -> Stage:
        from pytest_dataclaw.kinds.prep.staging import stage

        return stage(task, context)

    def grade(self, task: PrepTask, submission: Submission, context: TrialContext) -> Grade:
        from pytest_dataclaw.kinds.prep.grading import grade

        return grade(task, submission, context)

    def missing_solution(self, task: PrepTask, submission: Submission) -> str | None:
        files = submission.files
        if task.mode == "workflow":
            ran = any(call.tool == "workflow" and call.ok for call in submission.calls)
            return None if ran or "workflow.json" in files else "The agent left no workflow.json."
        if not any(name.startswith("result/") and name.lower().endswith(".csv") for name in files):
            return "The agent left no CSV file in result/."
        wanted = submission.facts.get("hidden_replay_announced")
        return "The agent left no solution.py." if wanted and "solution.py" not in files else None

    def check(self, task: PrepTask, context: TrialContext, reference: Record | None) -> list[Finding]:
        from pytest_dataclaw.kinds.prep.checking import check

        return check(task, context)
