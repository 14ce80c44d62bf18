"""The pipeline kind: the agent writes a program that builds tables, and it is run again on data that it never saw."""

from __future__ import annotations

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING

from pytest_dataclaw.engines.swaps import read_swaps
from pytest_dataclaw.kinds.base import Briefing, FileUse, Finding, Grade, Kind, Profile, Stage, Submission
from pytest_dataclaw.kinds.pipeline.task import PipelineTask, read_task

if TYPE_CHECKING:
    from pytest_dataclaw.kinds.context import TrialContext
    from pytest_dataclaw.results.record import Record
    from pytest_dataclaw.settings import Settings


class Pipeline(Kind[PipelineTask]):
    name = "pipeline"

    def load(self, manifest: Path, settings: Settings) -> PipelineTask:
        options = settings.kind_options
        return read_task(manifest, int(options.get("level", 1)), read_swaps(options.get("engine", ())))

    def profile(self, task: PipelineTask) -> Profile:
        traits = {
            "repair": not task.keys.cost and task.starter(),
            "incremental": task.keys.rerun,
            "parameter": task.keys.replay_params,
            "rules": task.grader,
        }
        traps = [mutant.name.replace("_", " ").replace("-", " ") for mutant in task.mutants()]
        return Profile(task.request, task.keys.technique, [name for name, has in traits.items() if has], traps)

    def file_use(self, task: PipelineTask) -> FileUse | None:
        from pytest_dataclaw.kinds.pipeline.file_use import file_use

        return file_use(task)

    def data_hash(self, task: PipelineTask, context: TrialContext) -> str:
        from pytest_dataclaw.kinds.pipeline.grading import data_hash

        return data_hash(task, context)

    def preparation(self, task: PipelineTask, settings: Settings, runtime: str) -> list[Callable[[], object]]:
        from pytest_dataclaw.kinds.pipeline.truth import preparation

        return preparation(task, settings, runtime)

    def missing_solution(self, task: PipelineTask, submission: Submission) -> str | None:
        missing = task.keys.replay and not task.runner.find(submission.files)
        return f"there is no {task.runner.solution} in the workspace" if missing else None

    def briefing(self, task: PipelineTask, context: TrialContext) -> Briefing:
        from pytest_dataclaw.kinds.pipeline.staging import briefing

        return briefing(task, context)

    def stage(self, task: PipelineTask, context: TrialContext) -> Stage:
        from pytest_dataclaw.kinds.pipeline.staging import stage

        return stage(task, context)

    def grade(self, task: PipelineTask, submission: Submission, context: TrialContext) -> Grade:
        from pytest_dataclaw.kinds.pipeline.grading import grade

        return grade(task, submission, context)

    def check(self, task: PipelineTask, context: TrialContext, reference: Record | None) -> list[Finding]:
        from pytest_dataclaw.kinds.pipeline.checking import check

        assert reference
        return check(task, context, reference)
