"""A budget for the work of a job's nights, on PostgreSQL."""

import math

import pytest

from tests.support import run_pytest
from tests.tiny import PLAY, save, write_task

FRONT = (
    "engine: postgres\noutputs: [totals]\nparams: {day: 1}\nsteps: {stops: true, budget: {counter: buffers, LIMITS}}\n"
)
FILES = {
    "init/schema.sql": "CREATE TABLE sales (day int, amount int); CREATE TABLE totals (total bigint);",
    "init/generate.py": """
import pyarrow as pa

def generate(rng, params):
    def sales(day):
        return {"sales": pa.table({"day": [day] * 3, "amount": rng.integers(1, 10**6, 3)})}

    yield sales(1)
    yield {"params": {"day": 2}, "expire": {"sales": True}, "arrive": sales(2)}
    yield {"params": {"day": 3}, "expire": {"sales": True}, "arrive": sales(3), "stop_after": "each"}
""",
    "gt/oracle.sql": "SELECT sum(amount) AS total FROM sales__ever",
}
KEEP = """
CREATE TABLE IF NOT EXISTS days (day int PRIMARY KEY, amount bigint);
INSERT INTO days SELECT day, sum(amount) FROM sales GROUP BY day ON CONFLICT DO NOTHING;
"""
REFERENCE = KEEP + "DELETE FROM totals; INSERT INTO totals SELECT sum(amount) FROM days;\n"
# The semicolons of its body end no statement, so no run is stopped there.
FUNCTION = "CREATE OR REPLACE FUNCTION one() RETURNS int BEGIN ATOMIC SELECT 0; SELECT 1; END;\n"
TRIGGER = """
CREATE OR REPLACE FUNCTION keep() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN RETURN NULL; END';
CREATE OR REPLACE TRIGGER early AFTER INSERT ON sales EXECUTE FUNCTION keep();
"""
ONCE_ON_NIGHT_3 = """
CREATE TABLE IF NOT EXISTS junk (n int);
INSERT INTO junk SELECT generate_series(1, 6000) WHERE ${day} = 3 AND NOT EXISTS (TABLE junk);
"""


def wasteful(rows):
    """Each row that it inserts costs one buffer."""
    return f"{REFERENCE}CREATE TEMP TABLE junk (n int); INSERT INTO junk SELECT generate_series(1, {rows});"


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    folder = tmp_path_factory.mktemp("budgets")
    scored = "per_run: 30000, objective: true"
    for name, (limits, solution) in {
        "per_run": ("per_run: 5000", wasteful(6000)),
        "total": ("total: 12000", wasteful(6000)),
        "in_a_stopped_run": ("per_run: 5000", ONCE_ON_NIGHT_3 + REFERENCE),
        "middling": (scored, FUNCTION + wasteful(6000)),
        "wrong": (scored, REFERENCE.replace("DELETE FROM totals;", "")),
        "view": ("total: 9000", KEEP + "DROP TABLE totals; CREATE VIEW totals AS SELECT sum(amount) total FROM days"),
        "trigger": ("total: 9000", REFERENCE + TRIGGER),
    }.items():
        files = FILES | {"gt/solution.sql": REFERENCE, "gt/baseline.sql": wasteful(40000) if limits == scored else None}
        play = save(solution) + "claw run; claw advance; claw run"
        write_task(folder / "suite" / name, play, FRONT.replace("LIMITS", limits), files)
    return run_pytest(folder, "--dce-suite=suite", *PLAY)


@pytest.mark.parametrize(
    ("name", "said"),
    [
        ("per_run", "on night 2 (day=2) the run"),
        ("total", "by night 3 (day=3)"),
        ("in_a_stopped_run", "on night 3 (day=3) the run"),
    ],
)
def test_a_right_job_over_its_budget_gets_half(run, name, said):
    record = run.of(name)
    assert (record.solved, record.artifact_score, record.flags) == (False, 0.5, ["over-budget"]), record.reason
    assert said in record.reason


def test_a_run_shows_its_work(run):
    log = (run.folders[run.records.index(run.of("per_run"))] / "agent.log").read_text()
    assert "buffers. The first night does not count." in log
    assert "buffers. That is over the budget for a run." in log


def test_work_is_placed_between_the_baseline_and_the_reference_and_only_if_every_night_is_right(run):
    record = run.of("middling")
    scale = record.objective
    assert scale.best_known < 5000 < 12000 < scale.value < 30000 < 80000 < scale.baseline, record.reason
    expected = math.log(scale.baseline / scale.value) / math.log(scale.baseline / scale.best_known)
    assert (record.solved, record.artifact_score) == (False, pytest.approx(expected, abs=1e-3))
    assert (run.of("wrong").artifact_score, run.of("wrong").objective.value) == (0, None)


@pytest.mark.parametrize(("name", "said"), [("view", "totals is a view"), ("trigger", "drop the trigger early on")])
def test_work_cannot_move_to_where_it_is_not_counted(run, name, said):
    assert (run.of(name).artifact_score, said in run.of(name).reason) == (0, True), run.of(name).reason
