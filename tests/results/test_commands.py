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
from pytest_dataclaw.results.record import Mistake, Objective, Timings, Usage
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
        ({"setup": {"level": 2}}, "levels differ"),
        ({"isolation": "none"}, "isolation levels differ"),
        ({"setup": {"hints": True}}, "modes, rules or hints differ"),
        ({"process_score": 1.0}, "only one side has a process score"),
    ],
)
def test_unlike_runs_are_warned_of(gate, change, warning):
    output = gate(scores(1, 0), scores(1, 0, **change)).output
    assert f"Warning: {warning}" in output
    assert output.count("Warning") == 1


@pytest.mark.parametrize(
    ("before", "after", "options", "code"),
    [
        ([0.967, 0.934], [0, 0], [], 1),
        *[([0.95] * n, [0] * n, [], 1) for n in (2, 3, 4, 5)],
        ([0.95], [0], [], 0),
        ([0.95, 0.9, 0.8], [0.92, 0.869, 0.771], [], 0),
        ([0.95, 0.9, 0.8], [0.92, 0.869, 0.771], ["--margin=0.01"], 1),
        ([0.9, 0.9], [0.85, 0.85], [], 0),
        ([0.95, 0.9, 0.8], [0.7, 0.66, 0.54], ["--margin=0.3"], 0),
    ],
)
def test_a_fall_beyond_the_margin_fails_the_gate_from_two_tasks_on(gate, before, after, options, code):
    done = gate(scores(*before), scores(*after), *options)
    assert (done.exit_code, "(--margin)" in done.output) == (code, bool(code))


def spending(factor, tasks=8):
    def one(n):
        amount = (n + 1) * 1000 * factor
        usage = Usage(input_tokens=amount, output_tokens=0)
        return record(f"t{n}", usage=usage, tool_calls=amount, timings=Timings(agent=amount))

    return [one(n) for n in range(tasks)]


@pytest.mark.parametrize("metric", ["tokens", "cost", "tool_calls", "seconds"])
def test_effort_is_a_ratio_on_the_tasks_that_both_sides_solved(gate, tmp_path, metric):
    (tmp_path / "p.yaml").write_text("a: {input: 1, output: 1}", encoding="utf-8")
    gave_up = {"usage": Usage(input_tokens=1, output_tokens=0), "tool_calls": 1, "timings": Timings(agent=1)}
    baseline = [*spending(2), record("unsolved", 0.0, **gave_up)]
    candidate = [*spending(3), record("unsolved", 0.0), record("t0", 0.0, repeat=2, **gave_up)]
    done = gate(baseline, candidate, f"--metric={metric}", f"--prices={tmp_path / 'p.yaml'}")
    assert "on 8 tasks that both solved" in done.output
    assert "Ratio: 1.500" in done.output
    assert (done.exit_code, "the candidate is worse" in done.output) == (1, True)


@pytest.mark.parametrize(
    ("baseline", "candidate", "metric", "code", "text"),
    [
        (spending(3), spending(2), "tokens", 0, "the candidate is better. It spends less"),
        (spending(2, 3), spending(3, 3), "tokens", 1, "ratio is above 1.05"),
        (spending(100, 3), spending(104, 3), "tokens", 0, "Ratio: 1.040"),
        (spending(2, 1), spending(3, 1), "tokens", 0, "Ratio: 1.500, 95% interval [0.000, inf]"),
        (spending(2), spending(3), "cost", 1, "8 tasks left out, where the amount is unknown (--prices"),
        (spending(0), spending(3), "tool_calls", 1, "0 on only one side"),
        (spending(0), spending(0), "tool_calls", 0, "ties 8"),
        (scores(0.95, 0.95), scores(0, 0), "tokens", 1, "no task could be compared by tokens"),
        (scores(1, 1), scores(1, 1), "progress", 1, "No task has an objective"),
    ],
)
def test_the_gate_on_effort_that_is_lower_small_unknown_or_zero(gate, baseline, candidate, metric, code, text):
    done = gate(baseline, candidate, f"--metric={metric}")
    assert (done.exit_code, text in done.output) == (code, True), done.output


def test_progress_is_compared_beyond_1_and_only_where_there_is_an_objective(gate):
    def run(progress):
        goals = [Objective(name="f1", baseline=0, best_known=1, progress=progress + n / 100) for n in range(6)]
        return [record("plain"), *(record(f"t{n}", objective=goal) for n, goal in enumerate(goals))]

    output = gate(run(1), run(2.5), "--metric=progress").output
    assert "Progress on 6 shared tasks: 1.0250 -> 2.5250" in output
    assert "the candidate is better" in output


def test_the_sides_are_named_apart_and_a_flipped_task_has_its_reason(gate, tmp_path):
    old, new = ({"setup": {"agent_cmd": command, "suite": "mine"}} for command in ("v1.sh", "v2.sh"))
    mistake = Mistake(name="counts-refunds", why="Refunds are kept.")
    baseline = [record("t0", **old), record("t1", 0.0, reason="there is no solution.sql", **old)]
    output = gate(baseline, [record("t0", 0.9, reason="3 rows differ", mistake=mistake, **new), record(**new)]).output
    assert f"Baseline:  codex/a [agent_cmd=v1.sh] in {tmp_path}/experiment_report" in output
    assert f"Candidate: codex/a [agent_cmd=v2.sh] in {tmp_path}/new" in output
    assert "-0.1000\n    candidate: counts-refunds: Refunds are kept.\n    3 rows differ\nt1" in output
    assert "+1.0000\n    baseline: there is no solution.sql" in output


def test_one_id_in_two_categories_is_two_tasks_and_a_moved_task_is_still_one(gate):
    baseline = [record(category="x"), record(category="y"), record("moved", category="x")]
    done = gate(baseline, [record(category="x"), record(score=0.9, category="y"), record("moved", category="z")])
    assert "3 shared tasks" in done.output
    assert "now in none: y/t1" in done.output


def test_a_damaged_record_fails_the_gate_until_it_is_run_again_and_a_damaged_plan_fails_it(tmp_path):
    old, new = save(tmp_path / "old", *scores(1, 1)), save(tmp_path / "new", *scores(1, 1))
    plan = write_plan(new, planned(*scores(1, 1)))
    next(new.rglob("t1/*/score.json")).write_bytes(b"")
    assert "Gate failed: 1 trial of the candidate missing" in invoke(compare, old, new, "--fail-on-regression").output
    save(new, record("t1"))
    assert invoke(compare, old, new, "--fail-on-regression").exit_code == 0
    plan.write_bytes(b"")
    assert f"Gate failed: {plan} is damaged" in invoke(compare, old, new, "--fail-on-regression").output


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
        (compare, ["run", "run", "--margin=-0.05"], "0 or more"),
        (compare, ["run", "run", "--margin=nan"], "0 or more"),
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
        for group in ("usage", "timings"):
            assert old.pop(group).items() <= new[group].items()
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
