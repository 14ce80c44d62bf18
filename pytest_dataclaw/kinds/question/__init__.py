"""The question kind: the agent draws one answer from several databases, which it can only read."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING

from pytest_dataclaw.kinds.base import Briefing, FileUse, Finding, Grade, Kind, Profile, Stage, Submission
from pytest_dataclaw.kinds.question.task import QuestionTask, read_task
from pytest_dataclaw.suites.dab.checkout import is_query

if TYPE_CHECKING:
    from pytest_dataclaw.kinds.context import CheckContext, TrialContext
    from pytest_dataclaw.results.record import Record
    from pytest_dataclaw.settings import Settings


class Question(Kind[QuestionTask]):
    name = "question"

    def manifest_in(self, folder: Path) -> Path | None:
        return folder / "query.json" if folder.match("query_*/query*") and is_query(folder) else None

    def load(self, manifest: Path, settings: Settings) -> QuestionTask:
        return read_task(manifest, settings.hints)

    def profile(self, task: QuestionTask) -> Profile:
        traps = [mutant.name.replace("-", " ") for mutant in task.mutants()]
        return Profile(task.question, task.technique, task.engines, traps)

    def file_use(self, task: QuestionTask) -> FileUse | None:
        from pytest_dataclaw.kinds.question.files import file_use

        return None if task.dab else file_use(task)

    def data_hash(self, task: QuestionTask, context: TrialContext) -> str | None:
        from pytest_dataclaw.kinds.question.files import databases_hash

        return databases_hash(task, context.settings.seed)

    def briefing(self, task: QuestionTask, context: TrialContext) -> Briefing:
        from pytest_dataclaw.kinds.question.staging import briefing

        return briefing(task)

    def stage(self, task: QuestionTask, context: TrialContext) -> Stage:
        from pytest_dataclaw.kinds.question.staging import stage

        return stage(task, context)

    def grade(self, task: QuestionTask, submission: Submission, context: TrialContext) -> Grade:
        from pytest_dataclaw.kinds.question.grading import grade

        return grade(task, submission, context)

    def missing_solution(self, task: QuestionTask, submission: Submission) -> str | None:
        answered = any(call.tool == "answer" and call.ok for call in submission.calls)
        return None if answered else "No answer was given: `answer` was never called."

    def check(self, task: QuestionTask, context: CheckContext, reference: Record | None) -> list[Finding]:
        from pytest_dataclaw.kinds.question.checking import check

        return check(task, context, reference)
