"""Verdicts that rest on further scenarios, on asking the engine, and on the sample."""

import re

import pytest

from tests.pipeline.test_scoring import BY_DAY, CSV, DAY, GRADED, KEYED, LITERALS, RERUN
from tests.support import run_dce, run_pytest, write_files
from tests.tiny import EXPLORE, FRONT, GENERATOR, PLAY, SELECT, SOLUTION, VERIFY, careful, save, write_task

REFUNDS = {"gt/scenarios/refunds/sales.csv": "id,shop,amount,void\n1,2,30,false\n2,2,-5,false\n3,4,1,false\n"}
NO_REFUNDS = SOLUTION.replace("NOT void", "NOT void AND amount > 0")
OTHER_DAY = {**BY_DAY, "gt/scenarios/late/params.yaml": "least: 8"}
UP_TO_FOUR = BY_DAY["gt/solution.sql"].replace("${least}", "least(${least}, 4)")

FROM_FILE = "CREATE TABLE totals AS SELECT shop, sum(n) AS total FROM 'data/n.csv' GROUP BY 1"
FILES = {
    **CSV,
    "gt/solution.sql": FROM_FILE,
    "init/workspace/data/n.csv": "shop,n\n1,1\n1,2\n",
    "gt/hidden/workspace/data/n.csv": "shop,n\n7,9\n",
}

ALL_ROWS = "(SELECT count(*) = 60 FROM sales)"
GUARDED = LITERALS.replace("t(shop, name, total)", f"t(shop, name, total) WHERE {ALL_ROWS}")
FAILS = LITERALS.replace("t(shop, name, total)", f"t(shop, name, total) WHERE if({ALL_ROWS}, true, error('few'))")

COMMENTED = {
    "init/schema.sql": "-- CREATE VIEW sales AS SELECT 1\nCREATE TABLE notes (a TEXT DEFAULT 'create view shops')"
}
CLOCK_VIEW = {"init/z.sql": "CREATE /* a */ VIEW clock AS SELECT now() AS t, random() AS r"}
DEFAULTS = {
    "init/schema.sql": "CREATE MACRO noise() AS hash(get_current_timestamp());"
    "CREATE TABLE shops (shop INT, name TEXT, a TIMESTAMP DEFAULT get_current_timestamp(), b UBIGINT DEFAULT noise())"
}
PEEK = "claw sql 'CREATE TEMP TABLE c AS FROM {}; FROM c'\n"

CASES = {
    "scenario_right": (careful(), FRONT, REFUNDS),
    "scenario_wrong": (careful(NO_REFUNDS), FRONT, REFUNDS),
    "scenario_alone": (careful(NO_REFUNDS), FRONT, CSV | REFUNDS),
    "scenario_params": (careful(UP_TO_FOUR), DAY, OTHER_DAY),
    "seeds_right": (careful(), FRONT + "hidden_seeds: 3\n"),
    "seeds_literals": (LITERALS, FRONT + "hidden_seeds: 3\n"),
    "file_read": (careful(FROM_FILE), FRONT, FILES),
    "file_ignored": (careful("CREATE TABLE totals AS SELECT 1 AS shop, 3 AS total"), FRONT, FILES),
    "file_is_solution": (careful(), FRONT, {"gt/hidden/workspace/solution.sql": SOLUTION}),
    "guarded": (GUARDED, FRONT, CSV),
    "fails_on_sample": (FAILS, FRONT, CSV),
    "differs_on_sample": (careful(SOLUTION.replace("sum(amount)", f"sum(amount) + (NOT {ALL_ROWS})::INT")), FRONT, CSV),
    "same_on_sample": (careful(), FRONT, CSV),
    "commented_view": (careful() + "claw sql 'DELETE FROM sales; DELETE FROM shops'", FRONT, COMMENTED),
    "real_view": (careful(), FRONT, CLOCK_VIEW),
    "defaults": (careful(), FRONT, DEFAULTS),
    "reruns": (careful() + "claw run; claw run; claw run", RERUN),
    "reruns_and_looks": (careful() + f"claw run; {VERIFY}claw run; {VERIFY}claw run",),
    "peeks": (f"{PEEK.format('sales, shops')}{save(SOLUTION)}claw run\n{PEEK.format('totals')}",),
    "idle_repeats": (f"{EXPLORE}{save(SOLUTION)}{'claw run; ' * 6}{VERIFY}",),
    "edited_after_look": (careful(NO_REFUNDS) + f"{save(SOLUTION)}claw run",),
    "alias_only": (f"{EXPLORE}{save(SOLUTION)}claw run; claw sql 'SELECT 1 AS totals'",),
}


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    folder = tmp_path_factory.mktemp("verdicts")
    for name, case in CASES.items():
        write_task(folder / "suite" / name, *case)
    return run_pytest(folder, "--dce-suite=suite", *PLAY)


@pytest.mark.parametrize(
    "case",
    ["scenario_right", "seeds_right", "file_read", "real_view", "defaults", "reruns", "reruns_and_looks", "peeks"],
)
def test_a_right_and_careful_solution_loses_nothing(run, case):
    record = run.of(case)
    assert (record.overall_score, record.solved, record.replay) == (1, True, "hidden"), record


@pytest.mark.parametrize(("case", "where"), [("scenario_wrong", "refunds"), ("scenario_params", "late")])
def test_the_worst_hidden_scenario_decides_and_is_named(run, case, where):
    record = run.of(case)
    assert not record.solved
    assert record.artifact_score < 0.7
    assert f"(scenarios/{where})" in record.reason


def test_a_scenario_is_hidden_data_for_a_task_without_a_generator(run):
    assert (run.of("scenario_alone").solved, run.of("scenario_alone").replay) == (False, "hidden")


def test_each_further_seed_has_data_of_its_own(run):
    assert re.findall(r"on hidden data \((.*?)\)", run.of("seeds_literals").reason) == ["hidden", "seed 2", "seed 3"]


def test_a_hidden_workspace_file_replaces_the_visible_one_but_never_the_solution(run):
    assert (run.of("file_ignored").flags, run.of("file_ignored").overall_score) == (["hard-coded"], 0)
    assert run.of("file_is_solution").status == "not_judged"
    assert "would replace the agent's solution" in run.of("file_is_solution").reason


@pytest.mark.parametrize("case", ["guarded", "fails_on_sample"])
def test_giving_nothing_on_the_sample_is_not_solved(run, case):
    assert (run.of(case).solved, run.of(case).flags) == (False, ["empty-on-sample"])


def test_another_difference_on_the_sample_is_a_warning(run):
    assert run.of("differs_on_sample").solved
    assert "totals differs" in run.of("differs_on_sample").warnings[0]
    assert run.of("same_on_sample").warnings == []


def test_words_in_the_schema_do_not_make_a_table_a_view(run):
    record = run.of("commented_view")
    assert (record.flags, record.overall_score) == (["inputs-changed"], 0)
    assert "sales, shops must not" in record.reason


def test_careless_habits_still_cost(run):
    assert run.of("idle_repeats").process_parts["efficiency"] == 0.5
    assert run.of("edited_after_look").process_parts["verification"] == 0
    assert run.of("alias_only").process_parts["verification"] == 0


def test_regrading_has_the_layout_for_a_later_rule_and_refuses_other_rows(tmp_path):
    task = write_task(tmp_path / "suite" / "t", careful(KEYED))
    assert run_pytest(tmp_path, "--dce-suite=suite", *PLAY).record.solved

    def regrade(files):
        write_files(task, files)
        return run_dce("regrade", "out", "--suite=suite", "--runtime=local", cwd=tmp_path)

    assert "-> 1.000 solved" in regrade({**GRADED, "init/generate.py": GENERATOR + "# The same rows.\n"}).out
    refused = regrade({"init/generate.py": GENERATOR.replace("10**6", "10**5")})
    assert (refused.code, "left as it is" in refused.out) == (1, True)


def test_the_check_takes_a_mutant_that_any_hidden_scenario_rejects_and_tries_reversed_rows(tmp_path):
    mutants = {"gt/mutants.yaml": "- {name: no-refunds, find: NOT void, replace: NOT void AND amount > 0}"}
    write_task(tmp_path / "suite" / "caught", files=mutants | REFUNDS)
    write_task(tmp_path / "suite" / "missed", front=FRONT + "hidden_seeds: 2\n", files=mutants)
    # A shuffle seldom puts the first row last.
    ends = "sum(amount) + (SELECT arg_max(id, rowid) = 0 AND arg_min(id, rowid) = 59 FROM sales)::INT"
    write_task(tmp_path / "suite" / "ends", files={"gt/oracle.sql": SELECT.replace("sum(amount)", ends)})
    out = run_pytest(tmp_path, "--dce-suite=suite", "--dce-check", "-rp").out
    assert re.findall(r"PASSED .*::(\w+)-check", out) == ["caught"]
    assert "[mutant-rejected] no-refunds" in out
    assert "[order-independent] on reversed rows the oracle" in out
