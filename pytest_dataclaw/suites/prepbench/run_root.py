"""A run root: PrepBench's folder of workspaces, for people who run their agent themselves."""

import csv
import json
import re
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, Literal

from pydantic import BaseModel, ValidationError

from pytest_dataclaw.errors import SetupError

COLUMNS = ("case_name", "execution", "evaluation", "candidate_dir", "gt_dir", "error_type", "error_message")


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


def write_files(workspace: Path, files: Mapping[str, bytes]) -> None:
    """PrepBench's own script links into the checkout, and writing through such a link would change the case."""
    for name, data in files.items():
        for part in reversed([Path(name), *Path(name).parents[:-1]]):
            if (workspace / part).is_symlink():
                (workspace / part).unlink()
        (workspace / name).parent.mkdir(parents=True, exist_ok=True)
        (workspace / name).write_bytes(data)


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
        cells = [[re.sub(r"^(?=[=+\-@])", "'", row[name]) for name in COLUMNS] for row in rows]
        csv.writer(file).writerows([COLUMNS, *cells])
    summary = {"aggregate": aggregate, "cases": rows, "summary_csv": str(table)}
    table.with_suffix(".json").write_text(json.dumps(summary, indent=2) + "\n", encoding="utf-8")
    return aggregate
