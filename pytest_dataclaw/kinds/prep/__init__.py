"""The prep kind: the agent turns messy CSV files into `result/output_*.csv`, as in PrepBench."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING, cast

from pytest_dataclaw.kinds.base import Finding, Grade, Kind, Profile, Stage, Submission, Task
from pytest_dataclaw.kinds.prep.task import PrepTask, checkout_of, read_task

if TYPE_CHECKING:
    from pytest_dataclaw.kinds.bench import Bench
    from pytest_dataclaw.results.record import Record
    from pytest_dataclaw.settings import Settings


class Prep(Kind):
    name = "prep"

    def recognises(self, folder: Path) -> bool:
        return checkout_of(folder) is not None

    def load(self, manifest: Path, settings: Settings) -> Task:
        return read_task(manifest, settings)

    def profile(self, task: Task) -> Profile:
        assert isinstance(task, PrepTask)
        traps = [each.id.replace("_", " ").replace("-", " ") for each in task.ambiguities() if each.answer]
        return Profile(task.request(), task.technique, traps=traps)

    def stage(self, task: Task, bench: Bench) -> Stage:
        from pytest_dataclaw.kinds.prep.staging import stage

        return stage(cast(PrepTask, task), bench)

    def grade(self, task: Task, submission: Submission, bench: Bench) -> Grade:
        from pytest_dataclaw.kinds.prep.grading import grade

        return grade(cast(PrepTask, task), submission, bench)

    def check(self, task: Task, bench: Bench, reference: Record | None) -> list[Finding]:
        from pytest_dataclaw.kinds.prep.checking import check

        return check(cast(PrepTask, task), bench)
