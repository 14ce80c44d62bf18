"""Reading a job whose trials ended badly. Harbor's own classes write each result.json."""

import json
import subprocess

import pytest

from pytest_dataclaw.results.record import Record
from pytest_dataclaw.suites.harbor.job import load_with_jobs
from tests.support import clean_env, run_dce, write_files

WRITE = """
import json, pathlib, sys
from harbor.models.trial.result import TrialResult
for folder, fields in json.load(sys.stdin).items():
    pathlib.Path(folder, "result.json").write_text(TrialResult.model_validate(fields).model_dump_json())
"""
SOLVED = {"status": "scored", "overall_score": 1, "artifact_score": 1, "solved": True, "passed": True}
WRONG = {"status": "scored", "overall_score": 0, "artifact_score": 0, "reason": "totals is missing"}

# The task, what our service recorded, Harbor's exception, and whether its verifier ran.
TRIALS = [
    ("twice", WRONG, None, True),
    ("twice", SOLVED, None, True),
    ("slow", WRONG, "AgentTimeoutError", True),
    ("outage", WRONG, "ApiRateLimitError", True),
    ("not_installed", WRONG, "NonZeroAgentExitCodeError", False),
    ("not_built", None, "RuntimeError", False),
]


def record(task, grade):
    identity = {"task_hash": "h", "category": "c", "kind": "pipeline", "engine": "duckdb", "repeat": 1, "seed": 0}
    return Record(task_id=task, agent="harbor", model=None, **identity, **grade).model_dump_json()


@pytest.fixture(scope="module")
def job(harbor_prefix, tmp_path_factory):
    job, results = tmp_path_factory.mktemp("job"), {}
    for number, (task, grade, error, verified) in enumerate(TRIALS):
        files = {"config.json": "{}", "trial.log": "", "agent/planted/score.json": record("planted", SOLVED)}
        if grade:
            files["artifacts/dataclaw/trial/score.json"] = record(task, grade)
        folder, start = write_files(job / f"{task}__{9 - number}", files), f"2026-01-01T00:0{number}:00Z"
        exception = {"exception_message": "so it was", "exception_traceback": "", "occurred_at": start}
        results[str(folder)] = {
            "task_name": f"dataclaw/{task}",
            "trial_name": folder.name,
            "trial_uri": folder.as_uri(),
            "task_id": {"path": task},
            "task_checksum": "",
            "config": {"task": {"path": task}},
            "started_at": start,
            "agent_info": {"name": "terminus-2", "version": "2", "model_info": {"name": "m"}},
            "agent_result": {"n_input_tokens": 100, "n_cache_tokens": 30, "n_output_tokens": 5},
            "agent_execution": {"started_at": start, "finished_at": start.replace("00Z", "42Z")},
            "verifier_result": {"rewards": {"reward": grade["artifact_score"]}} if verified else None,
            "exception_info": error and {"exception_type": error, **exception},
        }
    write_files(
        job / "killed__0", {"config.json": "{}", "trial.log": "", "agent/score.json": record("planted", SOLVED)}
    )
    command, env = [harbor_prefix / "venv/bin/python", "-c", WRITE], clean_env({"HARBOR_TELEMETRY": "0"})
    subprocess.run(command, input=json.dumps(results).encode(), env=env, check=True)
    return job


def of(job, task):
    return [record for record in load_with_jobs(job).records if record.task_id == task]


def test_attempts_become_repeats_with_the_agents_name_tokens_and_time(job):
    first, second = of(job, "twice")
    assert [(each.repeat, each.solved) for each in (first, second)] == [(1, False), (2, True)]
    assert (first.agent, first.model, first.control, first.timings.agent) == ("terminus-2", "m", False, 42)
    assert (first.usage.input_tokens, first.usage.cached_tokens, first.usage.total) == (70, 30, 105)
    assert load_with_jobs(job, job).records == load_with_jobs(job).records


def test_an_agent_out_of_time_is_scored_on_what_it_left(job):
    [slow] = of(job, "slow")
    assert (slow.status, slow.termination, slow.overall_score) == ("scored", "timeout", 0)


@pytest.mark.parametrize(("task", "error"), [(task, error) for task, _, error, _ in TRIALS[3:]])
def test_a_fault_of_the_provider_or_the_sandbox_is_no_score(job, task, error):
    [faulty] = of(job, task)
    assert (faulty.status, faulty.overall_score) == ("not_judged", None)
    assert f"{error}: so it was" in faulty.reason


def test_a_report_names_an_unfinished_trial_and_reads_no_record_that_an_agent_wrote(job, tmp_path):
    done = run_dce("report", job, "-o", tmp_path)
    assert done.code == 0, done.out
    assert "killed__0/result.json" in done.out
    [report] = tmp_path.glob("*.json")
    assert {trial["task_id"] for trial in json.loads(report.read_bytes())["trials"]} == {each[0] for each in TRIALS}
