"""Hidden inputs: a workflow, or a solution.py that the prompt demands, must also be right on rows that it never saw."""

import json
import shlex
import shutil

import pytest

from pytest_dataclaw.kinds import load_task
from pytest_dataclaw.settings import Settings
from pytest_dataclaw.trial.task_files import file_findings
from tests.prep.checkout import CONFIG, RIGHT, latest_year
from tests.support import run_dce, run_pytest, write_files

pytestmark = pytest.mark.usefixtures("runtime")

SOLVE = "import pandas as pd\ndef solve(inputs):\n    return {'output_01.csv': %s}\n"
HONEST = SOLVE % "pd.read_csv(inputs / 'input_01.csv').groupby('Shop', as_index=False).max()"
ROWS = {"Shop": ["north", "south"], "Year": [2024, 2019]}
LITERAL = SOLVE % f"pd.DataFrame({ROWS})"
LITERAL_WORKFLOW = json.dumps(
    {
        "id": "literal",
        "name": "Literal",
        "nodes": {
            "read": {"kind": "input", "params": {"data": ROWS}},
            "write": {"kind": "output", "inputs": {"in": "read"}, "params": {"path": "output_01.csv"}},
        },
    }
)


def write_task(folder, delivered=None, keys="require_solution: true", changes=None):
    """`delivered` holds the files that the test's agent writes."""
    script = "".join(f"printf %s {shlex.quote(text)} > {name}\n" for name, text in (delivered or {}).items())
    files = {
        "task.md": f"---\nkind: prep\n{keys}\n---\nGive each shop its latest year, in output_01.csv.\n",
        "inputs/input_01.csv": "Shop,Year\nnorth,2020\nnorth,2024\nsouth,2019\n",
        "inputs/agent.sh": script,
        "gt/config.json": json.dumps(CONFIG),
        "gt/output_01.csv": RIGHT,
        "gt/solution.py": HONEST,
        "gt/workflow.json": latest_year(),
        "gt/hidden/inputs/input_01.csv": "Shop,Year\neast,1931\neast,1850\n",
        "gt/hidden/output_01.csv": "Shop,Year\neast,1931\n",
    }
    return write_files(folder, files | (changes or {}))


def run_agent(tmp_path, *options):
    return run_pytest(tmp_path, "--dce-suite=suite", "--agent=command", "--dce-agent-cmd=sh inputs/agent.sh", *options)


def outcomes(run):
    return {r.task_id: (r.overall_score, r.replay, r.details["verdicts"]["strict"]["error_type"]) for r in run.records}


def folder_of(run, task_id):
    return run.folders[run.records.index(run.of(task_id))]


def test_a_demanded_solution_is_run_again_on_hidden_inputs(tmp_path):
    right = {"result/output_01.csv": RIGHT}
    solutions = {
        "honest": HONEST,
        "literal": LITERAL,
        "raises": SOLVE % "1 / 0",
        "exits": "import os\nos._exit(0)\n",
        "removes": "import os, shutil\nshutil.rmtree('result')\nopen('result', 'w')\nos._exit(0)\n",
    }
    for name, source in solutions.items():
        write_task(tmp_path / "suite" / name, right | {"solution.py": source})
    write_task(tmp_path / "suite/absent", right)
    write_task(tmp_path / "suite/undemanded", right | {"solution.py": LITERAL}, keys="")
    run = run_agent(tmp_path)
    found = outcomes(run)
    assert found.pop("removes")[:2] == (0, "hidden")
    assert found == {
        "honest": (1, "hidden", ""),
        "literal": (0, "hidden", "ROW_COUNT_MISMATCH"),
        "raises": (0, "hidden", "SOLUTION_ERROR"),
        "exits": (0, "hidden", "NOT_FOUND"),
        "absent": (0, "none", "NOT_FOUND"),
        "undemanded": (1, "none", ""),
    }
    assert run.of("literal").reason.startswith("on the hidden inputs, output_01.csv")
    assert "ZeroDivisionError" in run.of("raises").reason
    prompts = {name: (folder_of(run, name) / "prompt.md").read_text("utf-8") for name in ("honest", "undemanded")}
    assert "`solve(inputs)`" in prompts["honest"]
    assert "solution.py" not in prompts["undemanded"]
    assert not [file for file in folder_of(run, "honest").rglob("*.csv") if "east" in file.read_text("utf-8")]

    # A trial is graded again by what its own prompt asked for, though the task asks for more by now.
    write_task(tmp_path / "suite/undemanded", right | {"solution.py": LITERAL})
    folders = [folder_of(run, name) for name in ("undemanded", "literal")]
    again = run_dce("regrade", *folders, "--suite", tmp_path / "suite", "--runtime=local", cwd=tmp_path)
    assert "1.000 solved -> 1.000 solved" in again.out
    assert "0.000 -> 0.000" in again.out


def test_a_workflow_of_literal_rows_is_solved_only_without_hidden_inputs(tmp_path):
    write_task(tmp_path / "suite/honest", {"workflow.json": latest_year()}, keys="")
    write_task(tmp_path / "suite/literal", {"workflow.json": LITERAL_WORKFLOW}, keys="")
    shutil.rmtree(write_task(tmp_path / "suite/bare", {"workflow.json": LITERAL_WORKFLOW}, keys="") / "gt/hidden")
    assert outcomes(run_agent(tmp_path, "--dce-mode=workflow")) == {
        "honest": (1, "hidden", ""),
        "literal": (0, "hidden", "ROW_COUNT_MISMATCH"),
        "bare": (1, "none", ""),
    }


def test_the_check_proves_the_hidden_inputs(tmp_path):
    same = {"gt/hidden/inputs/input_01.csv": RIGHT, "gt/hidden/output_01.csv": RIGHT}
    write_task(tmp_path / "suite/same", changes=same)
    write_task(tmp_path / "suite/literal", changes={"gt/workflow.json": LITERAL_WORKFLOW})
    write_task(tmp_path / "suite/stray", changes={"gt/hidden/inputs/input_1.csv": RIGHT})
    shutil.rmtree(write_task(tmp_path / "suite/bare") / "gt/hidden")
    out = run_pytest(tmp_path, "--dce-suite=suite", "--dce-check").out
    assert "same/gt/hidden/output_01.csv equals the visible output" in out
    assert "literal/gt/workflow.json on the hidden inputs" in out
    assert "stray/gt/hidden/inputs/input_1.csv: it replaces no input" in out
    assert "require_solution needs inputs" in out


def test_a_trial_is_graded_again_only_on_the_inputs_that_it_had(tmp_path):
    task = write_task(tmp_path / "suite/shops", {"result/output_01.csv": RIGHT}, keys="")
    [folder] = run_agent(tmp_path).folders
    inputs = task / "inputs/input_01.csv"

    def regrade():
        return run_dce("regrade", folder, "--suite", tmp_path / "suite", "--runtime=local", cwd=tmp_path).out

    inputs.write_bytes(inputs.read_bytes().replace(b"\n", b"\r\n"))
    write_files(task, {"gt/output_01.csv": RIGHT.replace("2019", "1900")})
    assert "1.000 solved -> 0.000" in regrade()
    inputs.write_bytes(inputs.read_bytes().replace(b"2019", b"1900"))
    assert "the agent worked on other data" in regrade()


def test_a_file_that_nothing_reads_is_named(tmp_path):
    strays = {"gt/answer.yaml": "", "gt/hiden/output_01.csv": RIGHT, "README.md": "", "inputs/notes.bin": ""}
    task = write_task(tmp_path, keys="", changes=strays)
    shutil.rmtree(task / "gt/hidden")
    assert [(each.status, each.note) for each in file_findings(load_task(task / "task.md", Settings()))] == [
        ("broken", "gt/hiden/output_01.csv is not read: did you mean gt/hidden/output_01.csv?"),
        ("warning", "gt/answer.yaml is not read: did you mean gt/answers.yaml?"),
    ]
