"""A legacy job as the oracle, and an estate of them. SQLite is the legacy engine, since it starts at once."""

import re

import pytest

from tests.support import run_dce, run_pytest
from tests.tiny import EXPLORE, FRONT, PLAY, SOLUTION, VERIFY, careful, save, write_task

LEGACY = FRONT + "legacy: {engine: sqlite, run: job.sql, access: true}\n"
# SQLite's division of whole numbers drops the rest, and DuckDB's does not.
JOB = """CREATE TABLE totals AS SELECT shop, name, sum(amount) / 7 AS total FROM sales JOIN shops USING (shop)
WHERE NOT void GROUP BY shop, name;"""
PORT, LITERAL = (SOLUTION.replace("sum(amount)", f"sum(amount) {sign} 7") for sign in ("//", "/"))
MUTANT = "- {name: keeps-the-rest, find: //, replace: /}"
SUM = "--csv 'SELECT CAST(sum(amount) AS INT) AS n FROM sales'"
READ = f"claw sql --on legacy {SUM}; claw sql {SUM}\n"
VANDALISM = "claw sql --on legacy 'DELETE FROM sales; UPDATE totals SET total = 1; CREATE TABLE note (n INT)'\n"


def legacy_task(folder, play="", front=LEGACY, files=None):
    own = {"legacy/job.sql": JOB, "gt/solution.sql": PORT, "gt/mutants.yaml": MUTANT}
    write_task(folder, play, front, own | (files or {}))


ESTATE = """engine: duckdb
legacy: {engine: sqlite}
jobs: {job.sql: totals, count.sql: [counted, largest]}
levels:
  2: {jobs: {least.sql: least}}
"""
COUNT = """CREATE TABLE counted AS SELECT count(*) AS n FROM sales WHERE amount > 500000;
CREATE TABLE largest AS SELECT max(amount) AS n FROM sales;"""
LEAST = "CREATE TABLE least AS SELECT min(amount) AS n FROM sales;"
MACRO, USES_MACRO = (
    "CREATE OR REPLACE MACRO seventh(n) AS n // 7;",
    PORT.replace("sum(amount) // 7", "seventh(sum(amount))"),
)


def estate_task(folder, play="", files=None):
    own = {"legacy/count.sql": COUNT, "legacy/least.sql": LEAST, "gt/solution.sql": MACRO, "gt/job.sql": USES_MACRO}
    own |= {"gt/count.sql": COUNT, "gt/least.sql": LEAST}
    own["gt/mutants.yaml"] = f"{MUTANT}\n- {{name: largest, find: min(, replace: max(}}"
    legacy_task(folder, play, ESTATE, own | (files or {}))


def port(**files):
    return "".join(save(sql).replace("solution.sql", f"{name}.sql") for name, sql in files.items())


ESTATES = {
    "all": (port(solution=MACRO, job=USES_MACRO, count=COUNT) + "claw run", 1),
    "one_missing": (port(count=COUNT) + "claw run count.sql; ls legacy; cat TASK.md", 0.5),
    "first_fails": (port(job="CREATE TABLE totals AS SELEC", count=COUNT) + "claw run", 0.5),
    "fails_after_its_output": (port(job=f"{PORT} SELEC", count=COUNT), 0.5),
    "one_output_wrong": (port(job=PORT, count=COUNT.replace("max", "min")), 0.5),
    "hard_coded": (
        port(job=PORT, count=COUNT)
        + "n=$(claw sql --csv 'SELECT max(amount) FROM sales' | tail -1); sed -i \"s/max(amount)/max($n)/\" count.sql",
        0.5,
    ),
    "changes_input": (port(job=PORT, count=f"{COUNT} DELETE FROM sales"), 0),
    "nothing": ("", 0),
}


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("legacy")


@pytest.fixture(scope="module")
def run(folder, runtime):
    suite = folder / "suite"
    legacy_task(suite / "a_vandal", VANDALISM + careful(PORT))
    legacy_task(suite / "b_reader", f"{READ}claw sql --on legacy 'SELECT * FROM note'\nclaw sql --on old 'SELECT 1'")
    legacy_task(suite / "literal", careful(LITERAL))
    looks = EXPLORE.replace("describe sales", "sql 'SELECT * FROM sales'") + "\n{}claw run\n" + VERIFY
    legacy_task(suite / "looks_there", looks.replace("claw sql", "claw sql --on legacy").format(save(PORT)))
    legacy_task(suite / "piped", "echo 'SELECT count(*) AS n FROM totals' | claw sql --on legacy --csv -")
    legacy_task(suite / "no_access", "claw sql --on legacy 'SELECT 1'", LEGACY.replace("true", "false"))
    legacy_task(suite / "broken_job", files={"legacy/job.sql": "SELEC"})
    legacy_task(suite / "no_output", files={"legacy/job.sql": "SELECT 1"})
    halving = "CREATE TRIGGER half AFTER INSERT ON sales BEGIN UPDATE sales SET amount = amount / 2; END;"
    schema = f"CREATE TABLE sales (id INT, shop INT, amount INT, void INT);\n{halving}"
    legacy_task(suite / "other_rows", files={"legacy/schema.sql": schema})
    estate_task(suite / "runs_one", port(job=PORT, count=COUNT) + "claw run job.sql; claw tables")
    for name, (play, _) in ESTATES.items():
        estate_task(suite / name, play)
    return run_pytest(folder, *PLAY, "suite")


def log(folder, task):
    [file] = folder.rglob(f"out/**/{task}/**/agent.log")
    return file.read_text(encoding="utf-8")


def test_the_legacy_engines_result_is_the_truth(run):
    assert not run.of("literal").solved
    assert run.of("literal").mistake.name == "keeps-the-rest"
    assert run.of("literal").engine == "duckdb+sqlite"


def test_what_the_agent_does_on_the_legacy_engine_changes_no_truth_and_no_later_trial(run, folder):
    assert run.of("a_vandal").solved
    assert "no such table: note" in log(folder, "b_reader")


def test_the_legacy_engine_holds_the_visible_rows_and_the_jobs_result(run, folder):
    seen = log(folder, "b_reader")
    there, here = re.findall(r"^n\s+(\d+)$", seen, re.M)
    assert there == here
    assert log(folder, "piped").split() == ["n", "10"]
    assert "write --on legacy" in seen


def test_a_look_on_the_legacy_engine_explores_but_does_not_verify(run):
    assert run.of("looks_there").process_parts == {"exploration": 1, "efficiency": 1, "verification": 0}


def test_a_job_that_is_named_runs_alone(run, folder):
    assert log(folder, "runs_one").split()[-3:] == ["sales", "shops", "totals"]
    assert "counted" not in log(folder, "runs_one")


def test_without_access_the_legacy_engine_is_refused(run, folder):
    assert "no access to the legacy engine" in log(folder, "no_access")


@pytest.mark.parametrize(
    ("task", "cause"),
    [
        ("broken_job", "legacy/job.sql: the legacy job failed"),
        ("no_output", "does not build the output totals"),
        ("other_rows", "SQLite holds other values in sales than DuckDB does"),
    ],
)
def test_a_broken_legacy_job_is_no_score(run, task, cause):
    assert run.of(task).overall_score is None
    assert cause in run.of(task).reason


@pytest.mark.parametrize("task", ESTATES)
def test_an_estate_scores_the_share_of_its_jobs_that_are_exact(run, task):
    record, share = run.of(task), ESTATES[task][1]
    assert (record.artifact_score, record.objective.progress, record.solved) == (share, share, share == 1)


def test_a_level_shows_only_its_own_jobs(run, folder):
    assert "count.sql\njob.sql\n" in log(folder, "one_missing")
    assert "least" not in log(folder, "one_missing")


def test_what_was_ported_when_the_time_is_up_counts_and_is_graded_again_alike(tmp_path, runtime):
    estate_task(tmp_path / "suite/slow", port(job=PORT, least=LEAST) + "sleep 600\n" + port(count=COUNT))
    record = run_pytest(tmp_path, *PLAY, "--dce-level=2", "--dce-timeout=4", "suite").record
    assert (record.termination, record.details["ported"]) == ("timeout", ["job.sql", "least.sql"])
    assert record.artifact_score == pytest.approx(2 / 3)
    again = run_dce("regrade", "--suite=suite", "--runtime=local", "out", cwd=tmp_path)
    assert f"{record.overall_score:.3f} -> {record.overall_score:.3f}" in again.out


BROKEN = {
    "first_row": (
        {
            "legacy/job.sql": "CREATE TABLE totals AS SELECT 1 AS shop, amount FROM sales LIMIT 1",
            "gt/solution.sql": "CREATE TABLE totals AS SELECT 1 AS shop, amount FROM sales WHERE id = 0",
            "gt/mutants.yaml": None,
        },
        LEGACY,
        "on reordered rows the legacy job gives another result",
    ),
    "clock": (
        {
            "legacy/job.sql": PORT.replace("NOT void", "NOT void AND current_date <> DATE '2033-07-19'"),
            "gt/solution.sql": JOB,
            "gt/mutants.yaml": None,
        },
        FRONT.replace("duckdb", "sqlite") + "legacy: {engine: duckdb, run: job.sql}\n",
        "the legacy job gives another result at another time",
    ),
    "same_engine": ({}, LEGACY.replace("sqlite", "duckdb"), "the legacy engine must be another"),
    "no_file": ({"legacy/job.sql": None}, LEGACY, "legacy/job.sql: the task's front matter names this file"),
    "two_oracles": ({"gt/oracle.sql": "SELECT 1"}, LEGACY, "the legacy job is this task's oracle"),
    "jobs_alone": ({}, "engine: duckdb\njobs: {job.sql: totals}\n", "jobs are files of a legacy engine"),
    "built_twice": ({}, ESTATE.replace("largest", "totals"), "totals must be an output of exactly one job"),
}


def test_the_check_passes_sound_tasks_and_names_the_fault_of_others(tmp_path, runtime):
    legacy_task(tmp_path / "suite/sound")
    estate_task(tmp_path / "suite/estate")
    estate_task(tmp_path / "suite/harmless", files={"gt/mutants.yaml": "- {name: same, find: min(, replace: 0 + min(}"})
    for name, (files, front, _) in BROKEN.items():
        legacy_task(tmp_path / "suite" / name, front=front, files=files)
    output = run_pytest(tmp_path, "--dce-check", "--dce-level=2", "suite").out
    assert "2 passed" in output, output
    for cause in ("same: every job is graded as right", *(cause for _, _, cause in BROKEN.values())):
        assert cause in output
