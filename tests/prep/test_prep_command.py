import csv
import json
import subprocess
import sys

from pytest_dataclaw.cli import prep as command
from tests.prep.checkout import NEARLY, RIGHT, latest_year, write_checkout
from tests.support import clean_env, run_dce, write_files


def prep(tmp_path, command, *args, suite="suite"):
    return run_dce("prep", command, "--suite", suite, "--run-root", "runs", *args, cwd=tmp_path)


def summary(tmp_path):
    return json.loads((tmp_path / "runs/evaluation/summary.json").read_bytes())


def test_evaluate_writes_prepbenchs_summary_and_exit_code(tmp_path):
    write_checkout(tmp_path / "suite", 1, 2, 3)
    assert prep(tmp_path, "prepare", "--mode=clarified", "--all").code == 0
    runs = tmp_path / "runs"
    assert sorted(path.name for path in (runs / "case_001").iterdir()) == ["inputs", "query.md", "result"]
    assert "LATEST" in (runs / "case_001/query.md").read_text(encoding="utf-8")
    write_files(runs, {"case_001/result/output_01.csv": RIGHT, "case_002/result/output_01.csv": NEARLY})

    assert prep(tmp_path, "evaluate", "--rules=strict").code == 1
    counts = {"total": 3, "success": 2, "correct": 1, "missing": 1, "failed": 2, "accuracy": 1 / 3, "passed": False}
    assert summary(tmp_path)["aggregate"] == counts
    with (runs / "evaluation/summary.csv").open(encoding="utf-8") as file:
        rows = [
            (row["case_name"], row["execution"], row["evaluation"], row["error_type"]) for row in csv.DictReader(file)
        ]
    assert rows == [
        ("case_001", "success", "correct", ""),
        ("case_002", "success", "false", "VALUE_MISMATCH"),
        ("case_003", "fail", "false", "NOT_FOUND"),
    ]
    assert prep(tmp_path, "evaluate", "--case=2").code == 0
    assert summary(tmp_path)["cases"][0]["verdicts"] == {"strict": False, "prepbench": True}

    unknown = prep(tmp_path, "evaluate", "--case=9")
    assert unknown.code == 2 and "case_001 to case_003" in unknown.out


def test_prepare_replaces_links_and_a_workflow_runs_in_the_workspace(tmp_path, runtime):
    case, workspace = write_checkout(tmp_path / "suite", 1) / "data/case_001", tmp_path / "runs/case_001"
    write_files(workspace, {"workflow.json": latest_year()})
    (workspace / "query.md").symlink_to(case / "query_full.md")
    (workspace / "inputs").symlink_to(case / "inputs")
    assert prep(tmp_path, "prepare", "--mode=workflow", "--case=case_001").code == 0
    assert not [path for path in workspace.rglob("*") if path.is_symlink()]
    assert "LATEST" in (case / "query_full.md").read_text(encoding="utf-8")
    assert (workspace / "query.md").read_text(encoding="utf-8") == "Give each shop a year.\n"
    assert "prep workflow" in (workspace / "workflow_prompt.md").read_text(encoding="utf-8")

    assert run_dce("prep", "workflow", "--runtime=local", cwd=workspace).code == 0
    assert (workspace / "result/output_01.csv").read_text(encoding="utf-8") == RIGHT
    no_model = run_dce("prep", "ask", "Which year?", cwd=workspace)
    assert no_model.code == 2 and "PREPBENCH_SIMULATOR_MODEL" in no_model.out


def test_a_workflow_gets_the_users_base_image(tmp_path, runtime, monkeypatch):
    workspace = tmp_path / "runs/case_001"
    write_checkout(tmp_path / "suite", 1)
    assert prep(tmp_path, "prepare", "--mode=workflow", "--case=1").code == 0
    write_files(workspace, {"workflow.json": latest_year()})
    opened = []
    monkeypatch.setenv("DCE_BASE_IMAGE", "mine:1")
    monkeypatch.setattr(command, "open_runtime", lambda settings: opened.append(settings) or runtime)
    assert command.app(["workflow", "--workspace", str(workspace)], standalone_mode=False) == 0
    assert [settings.environ.get("DCE_BASE_IMAGE") for settings in opened] == ["mine:1"]


def test_a_prepared_workspace_can_ask_the_user(tmp_path):
    assert prep(tmp_path, "prepare", "--mode=interactive", "--case=prep_001", suite="builtin").code == 0
    agent = "from simulator import *; print(LocalUserSimulatorAPI().ask('', ['Is a refund negative?'])['answers'])"
    said = subprocess.check_output([sys.executable, "-c", agent], cwd=tmp_path / "runs/prep_001", env=clean_env())
    assert b"subtract it" in said
    assert prep(tmp_path, "evaluate", "--case=prep_001", suite="builtin").code == 1
    assert summary(tmp_path)["cases"][0]["clarification"]["hit"] == ["returns"]
