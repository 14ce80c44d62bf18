"""A run root: PrepBench's folder of workspaces, for people who run their agent themselves."""

import csv
import json
import re
import sys
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, Literal

from filelock import FileLock
from pydantic import BaseModel, ValidationError

from pytest_dataclaw.errors import SetupError, TaskError
from pytest_dataclaw.kinds.prep.conversation import measure
from pytest_dataclaw.kinds.prep.simulator import open_conversation
from pytest_dataclaw.kinds.prep.task import PrepTask, read_task
from pytest_dataclaw.kinds.prep.workspace import starting_files
from pytest_dataclaw.settings import Settings, read_environ
from pytest_dataclaw.tables.prepbench import judge

_COLUMNS = ("case_name", "execution", "evaluation", "candidate_dir", "gt_dir", "error_type", "error_message")
_DCE = (sys.executable, "-c", "from pytest_dataclaw.cli import main; main()", "prep")


class Prepared(BaseModel):
    """What the tools need to know of a workspace. It is kept beside the workspace, not in it."""

    manifest: Path
    mode: Literal["clarified", "interactive", "workflow"]
    env_folder: Path
    rounds: list[list[dict[str, Any]]] = []

    @staticmethod
    def file(workspace: Path) -> Path:
        return workspace.parent / ".dce" / f"{workspace.name}.json"

    @classmethod
    def of(cls, workspace: Path) -> "Prepared":
        try:
            return cls.model_validate_json(cls.file(workspace).read_bytes())
        except (OSError, ValidationError):
            raise SetupError(
                f"{workspace} is no workspace from `dce prep prepare`: name one with --workspace"
            ) from None

    def save(self, workspace: Path) -> None:
        self.file(workspace).parent.mkdir(exist_ok=True)
        self.file(workspace).write_text(self.model_dump_json(), encoding="utf-8")

    def task(self) -> PrepTask:
        return read_task(self.manifest, Settings(mode=self.mode))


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


def write_files(workspace: Path, files: Mapping[str, bytes]) -> None:
    """PrepBench's own script links into the checkout, and writing through such a link would change the case."""
    for name, data in files.items():
        for part in reversed([Path(name), *Path(name).parents[:-1]]):
            if (workspace / part).is_symlink():
                (workspace / part).unlink()
        (workspace / name).parent.mkdir(parents=True, exist_ok=True)
        (workspace / name).write_bytes(data)


def ask(workspace: Path, questions: Sequence[str]) -> dict[str, Any]:
    if Prepared.of(workspace).mode == "clarified":
        raise SetupError(f"{workspace} is in clarified mode, which has no user to ask")
    with FileLock(Prepared.file(workspace).with_suffix(".lock")):
        prepared = Prepared.of(workspace)
        settings = Settings(environ=read_environ(prepared.env_folder))
        reply = open_conversation(prepared.task(), settings, prepared.rounds).ask(questions)
        if reply["answers"]:
            prepared.rounds.append(reply["answers"])
            prepared.save(workspace)
    return reply


def evaluate(task: PrepTask, root: Path) -> dict[str, Any]:
    """One of the summary's cases: PrepBench's fields, then ours."""
    workspace = root / task.id
    row: dict[str, Any] = dict(
        zip(_COLUMNS, (task.id, "fail", "false", str(workspace / "result"), str(task.gt), "", ""), strict=True)
    )
    try:
        verdicts = judge(task.gt, workspace / "result")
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


def summarise(rows: Sequence[Mapping[str, Any]], root: Path) -> dict[str, Any]:
    """Write `evaluation/summary.csv` and `summary.json`, and return the aggregate."""
    correct = sum(row["evaluation"] == "correct" for row in rows)
    aggregate = {
        "total": len(rows),
        "success": sum(row["execution"] == "success" for row in rows),
        "correct": correct,
        "missing": sum(row["error_type"] == "NOT_FOUND" for row in rows),
        "failed": len(rows) - correct,
        "accuracy": correct / len(rows),
        "passed": correct == len(rows),
    }
    table = root / "evaluation" / "summary.csv"
    table.parent.mkdir(exist_ok=True)
    with table.open("w", encoding="utf-8", errors="replace", newline="") as file:
        # The quote keeps a spreadsheet from reading a cell as a formula.
        cells = [[re.sub(r"^(?=[=+\-@])", "'", row[name]) for name in _COLUMNS] for row in rows]
        csv.writer(file).writerows([_COLUMNS, *cells])
    summary = {"aggregate": aggregate, "cases": rows, "summary_csv": str(table)}
    table.with_suffix(".json").write_text(json.dumps(summary, indent=2) + "\n", encoding="utf-8")
    return aggregate
