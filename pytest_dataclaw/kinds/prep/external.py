"""Prepare, serve and evaluate the workspaces of a run root, whose agent runs outside pytest."""

import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from filelock import FileLock

from pytest_dataclaw.errors import SetupError, TaskError
from pytest_dataclaw.kinds.prep.conversation import measure
from pytest_dataclaw.kinds.prep.judging import judge_folder
from pytest_dataclaw.kinds.prep.simulator import open_conversation
from pytest_dataclaw.kinds.prep.task import PrepTask, read_task
from pytest_dataclaw.kinds.prep.workspace import starting_files
from pytest_dataclaw.settings import Settings, read_environ
from pytest_dataclaw.suites.prepbench.run_root import COLUMNS, Prepared, write_files

_DCE = (sys.executable, "-c", "from pytest_dataclaw.cli import main; main()", "prep")


def task_of(prepared: Prepared) -> PrepTask:
    return read_task(prepared.manifest, Settings(mode=prepared.mode))


def prepare(task: PrepTask, root: Path) -> Path:
    """Write the workspace. One that is there keeps the agent's own files, and what it has asked."""
    workspace = root / task.id
    prepared = Prepared.model_validate({"manifest": task.manifest, "mode": task.mode, "env_folder": Path.cwd()})
    if Prepared.file(workspace).exists():
        before = Prepared.of(workspace)
        if before.mode != task.mode:
            raise SetupError(f"{workspace} was prepared in {before.mode} mode: give each mode its own --run-root")
        prepared.rounds = before.rounds
    dce = Path(sys.executable).with_name("dce")
    command = (str(dce), "prep") if dce.is_file() else _DCE
    ask, workflow = ([*command, tool, "--workspace", str(workspace)] for tool in ("ask", "workflow"))
    write_files(workspace, starting_files(task, ask, workflow))
    (workspace / "result").mkdir(exist_ok=True)
    prepared.save(workspace)
    return workspace


def ask(workspace: Path, questions: Sequence[str]) -> dict[str, Any]:
    if Prepared.of(workspace).mode == "clarified":
        raise SetupError(f"{workspace} is in clarified mode, which has no user to ask")
    with FileLock(Prepared.file(workspace).with_suffix(".lock")):
        prepared = Prepared.of(workspace)
        settings = Settings(environ=read_environ(prepared.env_folder))
        reply = open_conversation(task_of(prepared), settings, prepared.rounds).ask(questions)
        if reply["answers"]:
            prepared.rounds.append(reply["answers"])
            prepared.save(workspace)
    return reply


def evaluate(task: PrepTask, root: Path) -> dict[str, Any]:
    """One of the summary's cases: PrepBench's fields, then ours."""
    workspace = root / task.id
    row: dict[str, Any] = dict(
        zip(COLUMNS, (task.id, "fail", "false", str(workspace / "result"), str(task.gt), "", ""), strict=True)
    )
    try:
        verdicts = judge_folder(task, workspace / "result")
    except TaskError as error:
        return row | {"error_type": "GT_ERROR" if task.gt.is_dir() else "GT_NOT_FOUND", "error_message": str(error)}
    verdict = verdicts.strict if task.rules == "strict" else verdicts.prepbench
    row |= {"error_type": verdict.error_type, "error_message": verdict.message}
    if verdict.passed or any((workspace / "result").glob("output_*.csv")):
        row |= {"execution": "success", "evaluation": "correct" if verdict.passed else "false"}
    else:
        row["error_type"] = "NOT_FOUND"
    row["verdicts"] = {"strict": verdicts.strict.passed, "prepbench": verdicts.prepbench.passed}
    if Prepared.file(workspace).exists() and (prepared := Prepared.of(workspace)).mode != "clarified":
        row["clarification"] = measure(prepared.rounds, [each.id for each in task.ambiguities()])
    return row
