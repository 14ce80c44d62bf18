"""The pipeline kind: the agent writes a program that builds tables, and it is run again on data that it never saw."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING, cast

from pytest_dataclaw.kinds.base import Finding, Grade, Kind, Profile, Stage, Submission, Task
from pytest_dataclaw.kinds.pipeline.task import PipelineTask, read_task

if TYPE_CHECKING:
    from pytest_dataclaw.kinds.bench import Bench
    from pytest_dataclaw.results.record import Record
    from pytest_dataclaw.settings import Settings


class Pipeline(Kind):
    name = "pipeline"

    def load(self, manifest: Path, settings: Settings) -> Task:
        return read_task(manifest)

    def profile(self, task: Task) -> Profile:
        assert isinstance(task, PipelineTask)
        traits = {
            "repair": task.entry(task.workspace()),
            "incremental": task.keys.rerun,
            "parameter": task.keys.replay_params,
            "rules": task.grader,
        }
        traps = [mutant.name.replace("_", " ").replace("-", " ") for mutant in task.mutants()]
        return Profile(task.request, task.keys.technique, [name for name, has in traits.items() if has], traps)

    def stage(self, task: Task, bench: Bench) -> Stage:
        from pytest_dataclaw.kinds.pipeline.staging import stage

        return stage(cast(PipelineTask, task), bench)

    def grade(self, task: Task, submission: Submission, bench: Bench) -> Grade:
        from pytest_dataclaw.kinds.pipeline.grading import grade

        return grade(cast(PipelineTask, task), submission, bench)

    def check(self, task: Task, bench: Bench, reference: Record | None) -> list[Finding]:
        from pytest_dataclaw.kinds.pipeline.checking import check

        assert reference
        return check(cast(PipelineTask, task), bench, reference)
