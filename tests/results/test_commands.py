import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
import yaml
from typer.testing import CliRunner

from pytest_dataclaw.cli import compare, report
from pytest_dataclaw.errors import SetupError
from pytest_dataclaw.results.record import Usage
from pytest_dataclaw.results.report import write_plan, write_reports
from pytest_dataclaw.results.store import find_trials, load_records, read_trial
from tests.results.records import HOSTILE, experiment, planned, record, save
from tests.support import run_dce

FORMAT_1 = Path(__file__).with_name("format_1")
EXAMPLES = Path(__file__).parents[2] / "docs/examples"


def invoke(command, *args):
    return CliRunner().invoke(command.app, list(map(str, args)), catch_exceptions=False)


def scores(*values, **fields):
    return [record(f"t{n}", value, **fields) for n, value in enumerate(values)]


def merged(tmp_path, *runs):
    invoke(report, *runs, "--output", tmp_path / "merged", "--format=json")
    return json.loads(max((tmp_path / "merged").iterdir()).read_bytes())


@pytest.fixture
def gate(tmp_path):
    def run(baseline, candidate, *options, plan=()):
        [stored] = write_reports(baseline, tmp_path, ["json"])
        write_plan(save(tmp_path / "new", *candidate), planned(*plan))
        return invoke(compare, stored, tmp_path / "new", "--fail-on-regression", *options)

    return run


def test_noise_on_five_tasks_passes_the_gate_and_is_not_called_a_difference(gate):
    done = gate(scores(1, 1, 0.6, 0.4, 0.2), scores(1, 1, 0.5, 0.3, 1))
    assert done.exit_code == 0
    assert "0.6400 -> 0.7600" in done.output
    assert "Wins 1, losses 2, ties 2" in done.output
    assert "Verdict: cannot tell" in done.output
    assert ["t4", "solved", "0/1", "solved", "1/1", "+0.8000"] in [line.split() for line in done.output.splitlines()]


@pytest.mark.parametrize(
    ("candidate", "plan", "reason"),
    [
        (scores(1, 1, 0.99, 1, 1), [], "1 task solved in every baseline repeat, now in none: t2"),
        (scores(1, None, 1, 1, 1), [], "1 trial of the candidate not judged"),
        (scores(1, 1, 1, 1), [], "1 task of the baseline missing from the candidate: t4"),
        (scores(1, 1, 1, 1, 1), scores(1, 1, repeat=2), "2 trials of the candidate missing"),
        ([], scores(1, 1, 1, 1, 1), "5 trials of the candidate missing"),
    ],
)
def test_the_gate_fails_on_five_tasks_where_statistics_cannot_tell(gate, candidate, plan, reason):
    done = gate(scores(1, 1, 1, 1, 1), candidate, plan=plan)
    assert done.exit_code == 1
    assert "Verdict: cannot tell" in done.output
    assert f"Gate failed: {reason}" in done.output


def test_a_task_that_was_flaky_or_is_still_sometimes_solved_passes_the_gate(gate):
    baseline, candidate = scores(1, 1) + scores(0, 1, repeat=2), scores(0, 1) + scores(0, 0, repeat=2)
    assert gate(baseline, candidate).exit_code == 0


@pytest.mark.parametrize(("metric", "code"), [("overall", 1), ("artifact", 0), ("solved", 0)])
def test_a_steady_drop_fails_the_gate_on_the_metric_that_dropped(gate, metric, code):
    lower = scores(0.6, 0.7, 0.65, 0.6, 0.7, 0.75, 0.6, 0.7, artifact_score=0.9)
    done = gate(scores(*[0.9] * 8), lower, "--metric", metric)
    assert done.exit_code == code
    assert ("the candidate is worse" in done.output) == bool(code)


@pytest.mark.parametrize(
    ("change", "warning"),
    [
        ({"task_hash": "h2"}, "task hashes differ on 2 tasks"),
        ({"seed": 7}, "seeds differ"),
        ({"isolation": "none"}, "isolation levels differ"),
        ({"setup": {"hints": True}}, "modes, rules or hints differ"),
        ({"process_score": 1.0}, "only one side has a process score"),
    ],
)
def test_unlike_runs_are_warned_of(gate, change, warning):
    output = gate(scores(1, 0), scores(1, 0, **change)).output
    assert f"Warning: {warning}" in output
    assert output.count("Warning") == 1


def test_a_side_can_be_one_model_of_a_run(tmp_path):
    save(tmp_path, *scores(*[0.0] * 8, model="org/a:free"), *scores(*[1.0] * 8, model=HOSTILE))
    for name in ("org/a:free", "codex/org/a:free", "codex:org/a:free"):
        done = invoke(compare, f"{tmp_path}::{name}", f"{tmp_path}::{HOSTILE}")
        assert "the candidate is better" in done.output
        assert "\x1b" not in done.output
    assert invoke(compare, f"{tmp_path}::{HOSTILE}", f"{tmp_path}::org/a:free").exit_code == 0
    for unclear in (tmp_path, f"{tmp_path}::codex", f"{tmp_path}::typo"):
        with pytest.raises(SetupError, match=r"(?s)Choose one of:.*::codex/org/a:free"):
            invoke(compare, unclear, unclear)


def test_merged_shards_equal_the_whole_run_and_a_lost_shard_shows(tmp_path):
    records = list(experiment(models=2, tasks=6, repeats=2))
    write_plan(save(tmp_path / "whole", *records), planned(*records))
    for n in range(3):
        shard = save(tmp_path / f"shards/{n}", *records[n::3])
        write_plan(shard, planned(*records))
        write_reports(records[n::3], tmp_path / f"only-reports/{n}", ["json"], planned(*records[n::3]))
    whole = merged(tmp_path, tmp_path / "whole")
    assert len(whole["trials"]) == 24
    assert merged(tmp_path, tmp_path / "shards") == whole
    assert merged(tmp_path, tmp_path / "only-reports", tmp_path / "shards/1") == whole
    shutil.rmtree(tmp_path / "shards/0")
    assert [row["total"]["missing"] for row in merged(tmp_path, tmp_path / "shards")["summary"]] == [4, 4]


def test_dce_report_writes_all_three_and_prints_the_table(tmp_path):
    done = run_dce("report", str(save(tmp_path / "run", *scores(1, 0.5))), f"--output={tmp_path / 'out'}")
    assert done.code == 0
    assert "0.7500" in done.out
    assert sorted(path.suffix for path in (tmp_path / "out").iterdir()) == [".html", ".json", ".md"]


@pytest.mark.parametrize(
    ("command", "args", "message"),
    [
        (report, ["nowhere"], "nowhere: there is no such file"),
        (report, ["empty"], "empty: no trial is here"),
        (report, ["other.json"], "other.json: is not a report"),
        (report, ["page.html"], "page.html: is not valid JSON"),
        (report, ["run", "--format=pdf"], "Choose from json, md, html"),
        (report, ["run", "--prices=p.yaml"], "p.yaml: the prices cannot be read"),
        (compare, ["run", "empty"], "empty: no trial is here"),
        (compare, ["run", "run", "--metric=speed"], "Choose from overall, artifact, solved"),
    ],
)
def test_a_mistake_is_explained(tmp_path, monkeypatch, command, args, message):
    monkeypatch.chdir(tmp_path)
    save(Path("run"), record())
    Path("empty").mkdir()
    Path("other.json").write_bytes(b"[1]")
    Path("page.html").write_bytes(b"<html>")
    with pytest.raises(SetupError, match=message):
        invoke(command, *args)


def test_records_of_format_1_are_still_read(tmp_path):
    """The files in format_1 are never written again: every later version must read them as they are."""
    stored = FORMAT_1 / "experiment_report_20260101_120000_000000.json"
    assert load_records(FORMAT_1) == load_records(stored)
    files = {name for folder, _ in find_trials(FORMAT_1) for name in read_trial(folder)[1]}
    assert {"solution.sql", "workspace/conftest.py"} <= files

    then, now = json.loads(stored.read_bytes()), merged(tmp_path, stored)
    for old, new in zip(then["trials"], now["trials"], strict=True):
        assert old.items() <= new.items()
    total = now["summary"][0]["total"]
    assert [total[name] for name in ("planned", "judged", "not_judged", "missing", "solved")] == [4, 2, 1, 1, 1]
    assert (total["overall"]["mean"], total["cost"]["total"]) == pytest.approx((0.8, 0.044))
    assert "Wins 0, losses 0, ties 2" in invoke(compare, stored, FORMAT_1).output


@pytest.mark.parametrize(("last", "code"), [(1, 0), (0.9, 1)])
def test_the_example_workflow_merges_shards_and_gates_on_a_stored_baseline(tmp_path, last, code):
    workflow = yaml.safe_load((EXAMPLES / "agent-gate.yml").read_bytes())
    steps = {step.get("name"): step.get("run") for step in workflow["jobs"]["gate"]["steps"]}
    [stored] = write_reports(scores(1, 1, 1), tmp_path / "benchmark", ["json"])
    stored.rename(stored.with_name("baseline.json"))
    for n, one in enumerate(scores(1, 1, last)):
        save(tmp_path / f"shards/shard-{n % 2 + 1}", one)

    env = {"PATH": f"{Path(sys.executable).parent}:{os.defpath}", "GITHUB_STEP_SUMMARY": "summary.md"}
    script = steps["Merge"] + steps["Compare"]
    done = subprocess.run(["bash", "-ec", script], cwd=tmp_path, env=env, capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (code, "")
    assert "| codex/a |" in (tmp_path / "summary.md").read_text(encoding="utf-8")


def test_prices_can_be_given_after_the_run_and_a_model_without_one_is_named(tmp_path):
    usage = Usage(input_tokens=1_000_000, cached_tokens=1_000_000, output_tokens=0)
    save(tmp_path, record(model="vendor/model-b", usage=usage), record(score=0, model="other", usage=usage))
    done = invoke(report, tmp_path, "--prices", EXAMPLES / "prices.yaml", "--output", tmp_path, "--format=md")
    assert "no price for other" in done.output
    assert "$1.00" in next(tmp_path.glob("*.md")).read_text(encoding="utf-8")
