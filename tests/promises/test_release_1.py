"""What was written for release 1, or by it, works unchanged.

`package/` and `tasks/` run on release 1 (commit 6f0f5f5), which wrote `records/` with `--agent=mine:m --agent=noop`.
None of the three may be edited to make these tests pass.
"""

import json
import shutil
from pathlib import Path

import pytest

from pytest_dataclaw.results.store import find_trials
from tests.support import run_dce, run_pytest

HERE = Path(__file__).parent
IDS = {"totals", "totals_lite", "takings", "doubled", "names"}
KEY = "a-key-that-stays-secret"


@pytest.fixture
def env(tmp_path):
    shutil.copytree(HERE / "tasks", tmp_path / "tasks")
    paths = {"PYTHONPATH": str(HERE / "package"), "THIRD_PARTY_LOG": str(tmp_path / "log")}
    return paths | {"MY_KEY": KEY, "PYTHONDONTWRITEBYTECODE": "1"}


def test_a_third_party_agent_and_engine_solve_a_task_of_each_kind(tmp_path, env):
    options = ["--agent=mine:m", "--dce-mode=interactive", "--dce-rules=prepbench", "--dce-hints", "--strict-markers"]
    run = run_pytest(tmp_path, "tasks", *options, env=env)
    assert run.code == 0, run.out
    assert {record.task_id for record in run.records if record.solved and record.overall_score == 1} == IDS
    assert sorted(record.attempts for record in run.records) == [1, 1, 1, 1, 2]
    lite = run.of("totals_lite")
    assert lite.category.endswith("/LiteDB") and lite.replay == "hidden"
    assert (lite.versions["litedb"], lite.versions["agent"], lite.usage.total) == ("0.1", "7", 7)
    assert lite.memory_limits_mb == {"agent": 1234, "litedb": 256}
    assert all(KEY not in (folder / "agent.log").read_text(encoding="utf-8") for folder in run.folders)
    events = (tmp_path / "log").read_text(encoding="utf-8").splitlines()
    assert {"mode=interactive rules=prepbench hints=True", "run", "stamp"} <= set(events)


def test_an_engine_that_says_it_is_worn_is_replaced_before_the_next_trial(tmp_path, env):
    run = run_pytest(tmp_path, "tasks", "-m", "litedb", "--dce-repeats=2", env=env)
    assert run.code == 0, run.out
    events = (tmp_path / "log").read_text(encoding="utf-8").split()
    assert [event for event in events if event in ("start", "close")] == ["start", "close"] * 2


def test_its_records_are_regraded_to_the_same_scores_and_reported(tmp_path, env):
    def verdicts():
        fields = {"task_id", "agent", "solved", "passed", "overall_score", "artifact_score", "process_score", "usage"}
        return [record.model_dump(include=fields) for _, record in find_trials(tmp_path / "out")]

    shutil.copytree(HERE / "records", tmp_path / "out")
    before = verdicts()
    assert {(one["task_id"], one["agent"], one["solved"]) for one in before} == {
        (task, agent, agent == "mine") for task in IDS for agent in ("mine", "noop")
    }
    done = run_dce("regrade", "out", "--runtime=local", cwd=tmp_path, env=env)
    assert done.code == 0 and "10 trials graded again" in done.out, done.out
    assert verdicts() == before
    done = run_dce("report", "out", "--format=json,md,html", cwd=tmp_path, env=env)
    assert done.code == 0, done.out
    [report] = tmp_path.rglob("experiment_report_*.json")
    assert len(json.loads(report.read_bytes())["trials"]) == 10


def test_a_run_of_release_1_is_resumed_without_running_a_trial_again(tmp_path, env):
    shutil.copytree(HERE / "records", tmp_path / "out")
    run = run_pytest(tmp_path, "tasks", "--agent=mine:m", "--agent=noop", "--dce-resume", env=env)
    assert "10 trials kept from earlier runs" in run.out, run.out
    assert len(run.records) == 10
