"""Tasks with steps: nights, their faults, the rehearsal, and the check."""

import pytest

from pytest_dataclaw.engines import engine_spec
from pytest_dataclaw.kinds.pipeline.runners.dbt import DbtProject
from pytest_dataclaw.kinds.pipeline.runners.sql import SqlScript
from pytest_dataclaw.kinds.pipeline.steps.keys import StepKeys
from tests.support import run_dce, run_pytest
from tests.tiny import PLAY, save, write_task

FRONT = """\
engine: duckdb
outputs: {totals: {key: [shop]}}
params: {day: 1}
steps: {skips: true, stops: true}
"""
GENERATOR = """
import pandas as pd

def generate(rng, params):
    def sales(day):
        return pd.DataFrame({"id": range(day * 10, day * 10 + 4), "shop": [0, 1, 0, 1], "day": day,
                             "amount": rng.integers(1, 10**6, 4)})

    yield {"sales": sales(1)}
    for day, fault in {2: {}, 3: {"skip": True}, 4: {}, 5: {"stop_after": "each"}}.items():
        yield dict(params={"day": day}, arrive={"sales": sales(day)}, expire={"sales": "day < ${day} - 1"}, **fault)
"""
ORACLE = "SELECT shop, sum(amount) AS total FROM sales__ever GROUP BY shop"
TABLES = """\
CREATE TABLE IF NOT EXISTS seen (id INT);
CREATE TABLE IF NOT EXISTS totals (shop INT PRIMARY KEY, total BIGINT);
"""
ADD = """\
INSERT INTO totals SELECT shop, sum(amount) FROM sales ANTI JOIN seen USING (id) WHERE true GROUP BY shop
ON CONFLICT DO UPDATE SET total = total + excluded.total;
INSERT INTO seen SELECT id FROM sales ANTI JOIN seen USING (id);
"""
RIGHT = f"{TABLES}BEGIN;\n{ADD}COMMIT;\n"
FILES = {"init/generate.py": GENERATOR, "gt/solution.sql": RIGHT, "gt/oracle.sql": ORACLE}
WRONG = {
    "forgets": (
        "CREATE OR REPLACE TABLE totals AS SELECT shop, sum(amount) AS total FROM sales GROUP BY shop",
        "on night 4 (day=4): totals: ",
    ),
    "only_tonight": (RIGHT.replace("WHERE true", "WHERE day = ${day}"), "on night 4 (day=4): totals: "),
    "not_atomic": (
        TABLES + ADD,
        "on night 5 (day=5), when the job is stopped after each statement in turn, and started again: totals: ",
    ),
    "cannot_restart": (RIGHT.replace(" IF NOT EXISTS seen", " seen"), "on night 2 (day=2): Catalog Error"),
    "eats_its_input": (RIGHT + "DELETE FROM sales WHERE day = 4;", "inputs-changed: sales must not be changed"),
    "drops_its_input": (RIGHT + "DROP TABLE sales;", "on night 2 (day=2): the job left the inputs so that"),
}
REHEARSAL = """
claw run; claw advance; claw run --stop-after 4
claw sql "SELECT 'day \\${day}, seen ' || count(*) FROM seen"
claw run --stop-after 99; claw run --stop-after 0
claw advance; claw advance; claw advance; claw advance
claw reset; echo "tables: $(claw tables)."
claw sql 'DELETE FROM sales'; claw advance
cat TASK.md
"""

PLAIN_FRONT = "engine: duckdb\noutputs: [history]\nsteps: true\nrerun: true\n"
PLAIN = {
    "init/generate.py": None,
    "init/schema.sql": "CREATE TABLE history (id INT, city TEXT)",
    "init/people.csv": "id,city\n1,Oslo\n2,Lima\n",
    "init/steps/night_9/people.csv": "id,city\n1,Bern\n",
    "init/steps/night_9/step.yaml": "expire: {people: id IN (SELECT id FROM arriving)}",
    "init/steps/night_10/people.csv": "id,city\n3,Pune\n",
    "init/steps/night_10/step.yaml": "expire: {people: true}",
    "gt/hidden/steps/1/people.csv": "id,city\n4,Kobe\n",
    "gt/solution.sql": "INSERT INTO history FROM people EXCEPT FROM history",
    "gt/oracle.sql": "FROM history UNION FROM people",
}
PLAIN_PLAY = save(PLAIN["gt/solution.sql"]) + (
    """for night in 2 3; do claw advance; claw sql "SELECT string_agg(city, '+' ORDER BY id) FROM people"; done"""
)


def generated(old, new):
    assert old in GENERATOR
    return FRONT, FILES | {"init/generate.py": GENERATOR.replace(old, new)}


BROKEN = {
    "undeclared_steps": ("engine: duckdb\noutputs: [totals]\n", FILES, "it yields steps: add steps: true"),
    "undeclared_skip": (FRONT.replace("skips: true, ", ""), FILES, "night 3 is skipped: write steps: {skips: true}"),
    "undeclared_stop": (FRONT.replace(", stops: true", ""), FILES, "night 5 stops the job"),
    "no_steps": (FRONT, {}, "there are no steps"),
    "cannot_stop": (FRONT + "runner: python\n", FILES, "this runner cannot stop a job"),
    "no_counter": (FRONT.replace("stops: true", "budget: {counter: joy, total: 5}"), FILES, "has no counter joy"),
    "late_promise": (
        FRONT + "contract:\n  No sale is of the third day.: FROM sales WHERE day = 3\n",
        FILES,
        'on night 3 (day=3), the promise "No sale is of the third day." is broken',
    ),
    "misspelt_key": (*generated('"skip"', '"skipp"'), "unknown key skipp (did you mean skip?)"),
    "unknown_table": (*generated('arrive={"sales"', 'arrive={"sails"'), "there is no table sails"),
    "writes_output": (*generated('arrive={"sales"', 'arrive={"totals"'), "totals, which is an output"),
    "bad_condition": (*generated('"day <', '"dya <'), "the condition for the rows of sales that expire failed"),
    "ends_skipped": (*generated('"stop_after": "each"', '"skip": True'), "the last night is skipped"),
}


def log_of(run, name):
    return (run.folders[run.records.index(run.of(name))] / "agent.log").read_text()


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("steps")


@pytest.fixture(scope="module")
def run(folder):
    suite = folder / "suite"
    write_task(suite / "right", save(RIGHT) + REHEARSAL, FRONT, FILES)
    for name, (solution, _) in WRONG.items():
        write_task(suite / name, save(solution), FRONT, FILES)
    write_task(suite / "no_oracle", save(WRONG["not_atomic"][0]), FRONT, FILES | {"gt/oracle.sql": None})
    write_task(suite / "plain", PLAIN_PLAY, PLAIN_FRONT, PLAIN)
    write_task(suite / "appends", save("INSERT INTO history FROM people"), PLAIN_FRONT, PLAIN)
    for name, (front, files, _) in BROKEN.items():
        write_task(suite / name, "", front, files)
    return run_pytest(folder, "--dce-suite=suite", *PLAY)


def test_a_right_job_is_solved_wherever_its_rehearsal_ended_and_again_in_a_regrade(run, folder):
    record = run.of("right")
    assert (record.solved, record.artifact_score) == (True, 1), record.reason
    trial = run.folders[run.records.index(record)]
    regraded = run_dce("regrade", trial, "--suite", folder / "suite", "--runtime=local").out
    assert f"solved -> {record.overall_score:.3f} solved" in regraded


@pytest.mark.parametrize("name", WRONG)
def test_a_failure_names_its_night(run, name):
    record = run.of(name)
    assert (record.solved, record.overall_score < 0.5) == (False, True)
    assert WRONG[name][1] in record.reason


def test_without_an_oracle_the_truth_is_the_reference_undisturbed(run):
    assert WRONG["not_atomic"][1] in run.of("no_oracle").reason


@pytest.mark.parametrize(
    "said",
    [
        "It is night 2 (day=2) of 5.\nsales: 0 rows expired and 4 arrived",
        "The run was stopped after statement 4.",
        "day 2, seen 4",
        "The run ended by itself.",
        "stop_after must be 1 or more",
        "sales: 4 rows expired and 4 arrived\nIn a replay of this night the job is skipped.",
        "night 5 (day=5) is the last that you can see",
        "tables: sales.",
        "sales must not be changed. `claw reset`",
        "a run may be stopped after any statement",
    ],
)
def test_the_agent_rehearses_the_visible_nights(run, said):
    assert said in log_of(run, "right")


def test_nights_come_from_plain_files_and_can_replace_rows(run):
    log = log_of(run, "plain")
    assert (run.of("plain").solved, "Bern+Lima" in log, "+Pune" in log, "Pune" in log) == (True, True, False, True)
    assert log.index("Bern") < log.index("Pune")
    assert "not-idempotent: on night 1: the second run changed history" in run.of("appends").reason


@pytest.mark.parametrize("name", BROKEN)
def test_a_broken_task_names_the_cause(run, name):
    assert BROKEN[name][2] in run.out
    assert not [record for record in run.records if record.task_id == name and record.status == "scored"]


def test_the_check_plays_mutants_through_the_nights_and_finds_what_is_not_read(tmp_path):
    mutant = "- name: only-tonight\n  find: WHERE true\n  replace: WHERE day = ${day}\n"
    write_task(tmp_path / "suite" / "sound", front=FRONT, files=FILES | {"gt/mutants.yaml": mutant})
    calm = FILES | {"gt/mutants.yaml": mutant, "init/generate.py": GENERATOR.replace('"skip": True', "")}
    write_task(tmp_path / "suite" / "calm", front=FRONT, files=calm)
    write_task(tmp_path / "suite" / "stray", front=PLAIN_FRONT, files=PLAIN | {"init/steps/people.csv": "id\n1\n"})
    out = run_pytest(tmp_path, "--dce-suite=suite", "--dce-check").out
    assert "2 failed, 1 passed" in out
    assert "only-tonight, on the visible data: its result is graded as right" in out
    assert "init/steps/people.csv is not read" in out


def test_a_budget_is_refused_for_a_runner_whose_work_the_engine_would_not_count():
    keys, trino = StepKeys(budget={"counter": "bytes_read", "total": 5}), engine_spec("prestosql")
    assert keys.unsupported(trino, SqlScript(trino)) is None
    assert "counts only the scripts that it runs itself" in keys.unsupported(trino, DbtProject(trino))
