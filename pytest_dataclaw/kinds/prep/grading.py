"""Grade a prep submission by both sets of rules. The chosen set gives the score, and the strict one says `solved`."""

import re
import tempfile
from dataclasses import asdict
from pathlib import Path
from typing import Any

from pytest_dataclaw.kinds.base import Grade, Submission
from pytest_dataclaw.kinds.bench import Bench
from pytest_dataclaw.kinds.prep.conversation import measure
from pytest_dataclaw.kinds.prep.task import PrepTask
from pytest_dataclaw.kinds.prep.workflow import WORKFLOW, run_workflow
from pytest_dataclaw.sandbox import Files
from pytest_dataclaw.tables.prepbench import Verdict, Verdicts, judge


def grade(task: PrepTask, submission: Submission, bench: Bench) -> Grade:
    verdicts = _rerun(task, submission, bench) if task.mode == "workflow" else judge_files(task, submission.files)
    strict, upstream = verdicts.strict, verdicts.prepbench
    details: dict[str, Any] = {"verdicts": {"strict": asdict(strict), "prepbench": asdict(upstream)}}
    if task.mode != "clarified":
        rounds = [call.facts["answers"] for call in submission.calls if call.facts.get("answers")]
        details["clarification"] = measure(rounds, [each.id for each in task.ambiguities()])
    score = float((strict if task.rules == "strict" else upstream).passed)
    if strict.passed:
        reason = None if score else f"right, but PrepBench's rules reject it: {upstream.message}"
    else:
        reason = f"PrepBench's rules accept it, but {strict.message}" if score else strict.message
    return Grade(score, score, strict.passed, reason, details=details)


def judge_files(task: PrepTask, files: Files) -> Verdicts:
    """Judge the CSV files in a workspace's `result/`."""
    with tempfile.TemporaryDirectory(prefix="dce-result-") as folder:
        for name, data in files.items():
            if found := re.fullmatch(r"result/([^/\0]+\.(?i:csv))", name):
                Path(folder, found[1]).write_bytes(data)
        return judge(task.gt, Path(folder))


def _rerun(task: PrepTask, submission: Submission, bench: Bench) -> Verdicts:
    """The workflow is `workflow.json`, or else the one that the agent last ran without an error."""
    ran = [call.facts["file"] for call in reversed(submission.calls) if call.tool == "workflow" and call.ok]
    name = next((name for name in (WORKFLOW, *ran) if name in submission.files), None)
    if name is None:
        fault = Verdict(False, "NOT_FOUND", f"there is no {WORKFLOW}, and in workflow mode only its output is graded")
        return Verdicts(fault, fault)
    with bench.timed("replay"):
        done = run_workflow(submission.files[name], task.inputs(), bench.runtime)
    if done.error:
        fault = Verdict(False, "WORKFLOW_ERROR", f"{name} failed when it was run again: {done.text}")
        return Verdicts(fault, fault)
    return judge_files(task, done.files)
