"""The question kind: the agent draws one answer from several databases, which it can only read."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING, cast

from pytest_dataclaw.kinds.base import Finding, Grade, Kind, Profile, Stage, Submission, Task
from pytest_dataclaw.kinds.question.task import QuestionTask, is_dab_query, read_task

if TYPE_CHECKING:
    from pytest_dataclaw.kinds.bench import Bench
    from pytest_dataclaw.results.record import Record
    from pytest_dataclaw.settings import Settings


class Question(Kind):
    name = "question"

    def recognises(self, folder: Path) -> bool:
        return is_dab_query(folder)

    def load(self, manifest: Path, settings: Settings) -> Task:
        return read_task(manifest, settings.hints)

    def profile(self, task: Task) -> Profile:
        assert isinstance(task, QuestionTask)
        traps = [mutant.name.replace("-", " ") for mutant in task.mutants()]
        return Profile(task.question, task.technique, task.engines, traps)

    def stage(self, task: Task, bench: Bench) -> Stage:
        from pytest_dataclaw.kinds.question.staging import stage

        return stage(cast(QuestionTask, task), bench)

    def grade(self, task: Task, submission: Submission, bench: Bench) -> Grade:
        from pytest_dataclaw.kinds.question.grading import grade

        return grade(cast(QuestionTask, task), submission, bench)

    def check(self, task: Task, bench: Bench, reference: Record | None) -> list[Finding]:
        from pytest_dataclaw.kinds.question.checking import check

        return check(cast(QuestionTask, task), bench, reference)
