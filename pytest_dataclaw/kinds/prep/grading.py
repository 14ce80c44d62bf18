"""Grade a prep submission by both sets of rules. The chosen set gives the score, and the strict one says `solved`."""

import re
import tempfile
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any, Literal

from pytest_dataclaw.errors import TaskError
from pytest_dataclaw.kinds.base import Grade, Submission
from pytest_dataclaw.kinds.context import TrialContext
from pytest_dataclaw.kinds.prep.conversation import measure
from pytest_dataclaw.kinds.prep.judging import Verdicts, judge_folder
from pytest_dataclaw.kinds.prep.solution import SOLUTION, run_solution
from pytest_dataclaw.kinds.prep.task import PrepTask
from pytest_dataclaw.sandbox import Files
from pytest_dataclaw.suites.prepbench.rules import Verdict
from pytest_dataclaw.suites.prepbench.workflow import WORKFLOW, Execution, run_workflow


def grade(task: PrepTask, submission: Submission, context: TrialContext) -> Grade:
    verdicts, replay = _judge(task, submission, context)
    strict, official = verdicts.strict, verdicts.prepbench
    details: dict[str, Any] = {"verdicts": {"strict": asdict(strict), "prepbench": asdict(official)}}
    if task.mode != "clarified":
        rounds = [call.facts["answers"] for call in submission.calls if call.facts.get("answers")]
        details["clarification"] = measure(rounds, [each.id for each in task.ambiguities()])
    score = float((strict if task.rules == "strict" else official).passed)
    if strict.passed:
        reason = None if score else f"right, but PrepBench's rules reject it: {official.message}"
    else:
        reason = f"PrepBench's rules accept it, but {strict.message}" if score else strict.message
    return Grade(score, score, strict.passed, reason, replay=replay, details=details)


def judge_files(task: PrepTask, files: Files, hidden: bool = False) -> Verdicts:
    """Judge the CSV files in a workspace's `result/`."""
    with tempfile.TemporaryDirectory(prefix="dce-result-") as folder:
        for name, data in files.items():
            if found := re.fullmatch(r"result/([^/\0]+\.(?i:csv))", name):
                Path(folder, found[1]).write_bytes(data)
        return judge_folder(task, Path(folder), hidden)


def judge_execution(task: PrepTask, name: str, done: Execution, hidden: bool = False) -> Verdicts:
    """Judge what the program in the file `name` wrote."""
    if done.error:
        error_type = "SOLUTION_ERROR" if name == SOLUTION else "WORKFLOW_ERROR"
        return Verdicts.failed(error_type, f"{name} failed when it was run again: {done.text}")
    return judge_files(task, done.files, hidden)


def _judge(task: PrepTask, submission: Submission, context: TrialContext) -> tuple[Verdicts, Literal["hidden", "none"]]:
    """The verdicts, and the record's `replay`. A trial is held to hidden inputs only if its prompt announced them."""
    files, announced = submission.files, submission.facts.get("hidden_replay_announced")
    if announced and not task.hidden:
        raise TaskError(f"{task.gt / 'hidden/inputs'}: missing, though this trial's prompt announced hidden inputs")
    if task.mode == "workflow":
        ran = [call.facts["file"] for call in reversed(submission.calls) if call.tool == "workflow" and call.ok]
        name, run = next((name for name in (WORKFLOW, *ran) if name in files), WORKFLOW), run_workflow
    else:
        name, run = SOLUTION, run_solution
    if name not in files and (announced or task.mode == "workflow"):
        return Verdicts.failed("NOT_FOUND", f"there is no {name}, which the prompt asks for"), "none"

    def replay(hidden: bool) -> Verdicts:
        with context.timed("replay"):
            done = run(files[name], task.hidden_inputs() if hidden else task.inputs(), context.runtime)
        return judge_execution(task, name, done, hidden)

    visible = replay(hidden=False) if task.mode == "workflow" else judge_files(task, files)
    if not announced:
        return visible, "none"
    unseen = replay(hidden=True)
    return Verdicts(_both(visible.prepbench, unseen.prepbench), _both(visible.strict, unseen.strict)), "hidden"


def _both(visible: Verdict, hidden: Verdict) -> Verdict:
    if not visible.passed or hidden.passed:
        return visible
    return replace(hidden, message=f"on the hidden inputs, {hidden.message}")
