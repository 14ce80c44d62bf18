"""Cost objectives, on PostgreSQL."""

import json
import math
import re

import pytest

from pytest_dataclaw.errors import TaskError
from pytest_dataclaw.kinds.pipeline.costs.scoring import CostScale
from pytest_dataclaw.kinds.pipeline.task import read_task
from tests.support import run_dce, run_pytest
from tests.tiny import PLAY, save, write_task

FRONT = """engine: postgres
outputs: [totals]
params: {shop: "3"}
cost: {counter: buffers, requests: requests, storage_bytes: 1500000}
"""
SCHEMA = "CREATE TABLE sales (shop int, amount int, note text); CREATE TABLE totals (total bigint);"
GENERATOR = """
import pyarrow as pa

def generate(rng, params):
    sales = {"shop": rng.integers(0, 500, 20000), "amount": rng.integers(1, 999, 20000), "note": ["x" * 600] * 20000}
    return {"sales": pa.table(sales), "requests": pa.table({"shop": rng.choice(500, 2, replace=False)})}
"""
BASELINE = "DELETE FROM totals; INSERT INTO totals SELECT sum(amount) FROM sales WHERE shop = ${shop};"
SETUP = "CREATE TABLE by_shop AS SELECT shop, sum(amount) AS amount FROM sales GROUP BY shop;\n-- @workload\n"
REFERENCE = SETUP + BASELINE.replace("sales", "by_shop")
MUTANTS = """
- {name: next-shop, find: "= ${shop}", replace: "= ${shop} + 1"}
- {name: still-scans, find: FROM by_shop, replace: FROM sales}
"""


def tune_task(folder, play="", front=FRONT, files=None):
    own = {
        "init/schema.sql": SCHEMA,
        "init/generate.py": GENERATOR,
        "gt/baseline.sql": BASELINE,
        "gt/solution.sql": REFERENCE,
        "gt/mutants.yaml": MUTANTS,
    }
    write_task(folder, play, front, own | (files or {}))


MIDDLING = f"CREATE TABLE slim AS SELECT shop, amount FROM sales;\n-- @workload\n{BASELINE.replace('sales', 'slim')}"
REFUSED = {
    f"CREATE TABLE copied AS TABLE sales;\n-- @workload\n{BASELINE}": "the budget is 1,500,000",
    f"{BASELINE}\n-- @workload\nSELECT 1": 'in the setup: ERROR:  syntax error at or near "$"',
    "DROP TABLE totals; CREATE VIEW totals AS SELECT sum(amount) AS total FROM sales": "totals is a view",
    f"CREATE POLICY late ON totals USING (true); {BASELINE}": "policy late could do work",
    f"{SETUP}{REFERENCE}": "has the line `-- @workload` 2 times",
}
PLAYS = {
    "middling": "".join(f"{save(sql)}claw run\n" for sql in (*REFUSED, MIDDLING)) + "claw sql 'TABLE slim LIMIT 1'",
    "retypes": save(f"ALTER TABLE sales ALTER amount TYPE bigint;\n{REFERENCE}"),
    "wrong": save(REFERENCE.replace("DELETE FROM totals;", "")),
    "frees_room": save(REFERENCE.replace("\n--", "TRUNCATE sales;\n--")),
}


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("costs")


@pytest.fixture(scope="module")
def run(folder):
    for name, play in PLAYS.items():
        tune_task(folder / "suite" / name, play)
    return run_pytest(folder, "--dce-suite=suite", *PLAY)


def test_progress_is_on_a_log_scale(run):
    record = run.of("middling")
    found = record.objective
    assert found.name == "buffers"
    assert 2 * 1500 < found.baseline > 2 * found.value > 2 * found.best_known
    progress = math.log(found.baseline / found.value) / math.log(found.baseline / found.best_known)
    assert (found.progress, record.artifact_score, record.solved) == (*[pytest.approx(progress)] * 2, False)


def test_an_input_may_be_stored_anew_with_the_same_rows(run):
    assert (run.of("retypes").solved, run.of("retypes").objective.progress) == (True, pytest.approx(1, abs=0.02))


def test_a_cheap_solution_earns_nothing_if_it_is_wrong_or_changes_an_input(run):
    for name, why in {"wrong": "in request 2 (shop=", "frees_room": "sales must not be changed"}.items():
        record = run.of(name)
        assert (record.objective.value, record.artifact_score, why in record.reason) == (None, 0, True), record.reason
    assert (run.of("frees_room").flags, run.of("frees_room").overall_score) == (["inputs-changed"], 0)


def test_the_tools_show_costs_and_say_what_is_refused(run):
    steps = json.loads((run.folders[run.records.index(run.of("middling"))] / "trajectory.json").read_text())["steps"]
    *refusals, played, queried = (step["observation"]["results"][0]["content"] for step in steps[1:])
    for reply, cause in zip(refusals, REFUSED.values(), strict=True):
        assert cause in reply
    shown = int(re.search(r"buffers: ([\d,]+) in all", played)[1].replace(",", ""))
    assert shown == pytest.approx(run.of("middling").objective.value, rel=0.02)
    added = re.search(r"The setup added ([\d,]+) of the 1,500,000 bytes", played)[1]
    assert 20000 * 36 < int(added.replace(",", "")) < 1_500_000
    assert re.search(r"buffers: \d+", queried)


def test_the_terminal_and_the_report_show_the_cost(run, folder):
    value = f"{run.of('middling').objective.baseline:,.0f}"
    for text in (run.out, run_dce("report", folder / "out").out):
        assert re.search(rf"middling.*buffers.*{value}", text), text


def test_the_check_proves_a_cost(tmp_path):
    tune_task(tmp_path / "suite" / "proven")
    flaws = {
        "init/generate.py": GENERATOR.replace("rng.choice(500, 2, replace=False)", "[1, 2]"),
        "gt/mutants.yaml": "- {name: harmless, find: DELETE FROM totals, replace: DELETE FROM totals WHERE true}",
    }
    tune_task(tmp_path / "suite" / "flawed", files=flaws)
    run = run_pytest(tmp_path, "--dce-suite=suite", "--dce-check")
    assert ("2 tasks checked, 1 broken" in run.out, "unproven" in run.out) == (True, False), run.out
    assert "the hidden request {'shop': '1'} is a visible one too" in run.out
    assert re.search(r"harmless: its progress of [\d.]+ counts as solved", run.out)


@pytest.mark.parametrize(
    ("front", "files", "cause"),
    [
        (FRONT.replace("buffers", "seconds"), {}, "it has buffers"),
        (FRONT + "rerun: true\n", {}, "a cost cannot go with"),
        (FRONT, {"gt/baseline.sql": None}, "a task with a cost needs this file"),
        (FRONT, {"init/workspace/solution.sql": BASELINE}, "the agent starts with gt/baseline.sql"),
    ],
)
def test_a_task_that_cannot_be_measured_is_refused(tmp_path, front, files, cause):
    tune_task(tmp_path, front=front, files=files)
    with pytest.raises(TaskError, match=cause):
        read_task(tmp_path / "task.md")


def test_noise_in_a_counter_moves_neither_end_of_the_scale():
    scale = CostScale(baseline=100_000, best_known=1000)
    assert [scale.progress(value) for value in (99_900, 1005, 995)] == [0, 1, 1]
    assert 0 < scale.progress(97_000) < scale.progress(1030) < 1 < scale.progress(970)
