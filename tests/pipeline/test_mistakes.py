import json

import pytest

from tests.support import run_dce, run_pytest
from tests.tiny import FRONT, PLAY, SELECT, SOLUTION, careful, save, write_task


def mutants(*edits):
    listed = [{"name": name, "why": f"Why {name}.", "find": find, "replace": new} for name, find, new in edits]
    return {"gt/mutants.yaml": json.dumps([{**listed[0], "class": "wrong-filter"}, *listed[1:]])}


def in_other_words(total="sum(amount)", where="void = false", write="CREATE OR REPLACE TABLE totals AS"):
    return (
        f"{write} SELECT {total} AS total, min(name) AS name, a.shop FROM shops a, sales b "
        f"WHERE a.shop = b.shop AND {where} GROUP BY a.shop;"
    )


VOID, LARGEST = ("counts-void", "NOT void", "true"), ("largest", "sum(", "max(")
BOTH = mutants(VOID, LARGEST)
WITH_VOID = in_other_words(where="id >= 0")
WIDE_TOTAL = {
    "gt/grade.py": "def rule_big(result):\n    assert 'HUGEINT' in result.layout['totals'], 'total can overflow'\n"
}
PARAMS = FRONT + "params: {least: 2}\nreplay_params: {least: 4}\n"
FROM_LEAST = {"gt/solution.sql": SOLUTION.replace("NOT void", "NOT void AND shop >= ${least}")}
TABLE = "CREATE TABLE IF NOT EXISTS totals (shop INT, name TEXT, total HUGEINT);"
REFILL = {"gt/solution.sql": f"{TABLE} DELETE FROM totals; INSERT INTO totals {SELECT};"}
RERUN = FRONT + "rerun: true\n"
APPEND = in_other_words(write=f"{TABLE} INSERT INTO totals BY NAME")

CASES = {
    "named": (careful(WITH_VOID), FRONT, BOTH),
    "never_run": (save(in_other_words("max(amount)")), FRONT, BOTH),
    "described": (careful(in_other_words("sum(amount) * 100")), FRONT, BOTH),
    "right": (careful(in_other_words()), FRONT, BOTH),
    "right_but_never_run": (save(in_other_words()), FRONT, BOTH),
    "replay_only": (
        careful(in_other_words(where="NOT void AND a.shop > 1")),
        PARAMS,
        FROM_LEAST | mutants(LARGEST, ("hard-coded", "${least}", "2")),
    ),
    "closest": (
        careful(in_other_words(where="NOT void AND a.shop > ${least}")),
        PARAMS,
        FROM_LEAST
        | mutants(
            ("same-when-hidden", "${least}", "5"), ("open-bound", ">=", ">"), ("same-when-seen", "${least}", "3")
        ),
    ),
    "second_run": (careful(APPEND), RERUN, REFILL | mutants(VOID, ("appends", "DELETE FROM totals;", ""))),
    "second_run_described": (careful(APPEND), RERUN, REFILL),
    "second_run_fails": (
        careful(in_other_words(write="CREATE TABLE totals AS")),
        RERUN,
        mutants(VOID, ("creates-only", " OR REPLACE", "")),
    ),
    "rule": (
        careful(in_other_words("sum(amount)::INT")),
        FRONT,
        WIDE_TOTAL | mutants(VOID, ("narrow", "sum(amount)", "sum(amount)::BIGINT")),
    ),
    "empty": (careful(in_other_words(where="false")), FRONT, mutants(("nothing", "NOT void", "false"))),
    "broken_mutants": (careful(in_other_words("-sum(amount)")), FRONT, {"gt/mutants.yaml": "- name: m"}),
    "failing_mutant": (
        careful(WITH_VOID),
        FRONT,
        mutants(("fails", "NOT void", "nope"), ("stale", "HAVING", ""), VOID),
    ),
    # Were the mutants read, these two would get a warning.
    "nothing": ("true", FRONT, {"gt/mutants.yaml": "- name: m"}),
    "starter": ("claw run", FRONT, {"gt/mutants.yaml": "- name: m", "init/workspace/solution.sql": WITH_VOID}),
}


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    folder = tmp_path_factory.mktemp("mistakes")
    for name, case in CASES.items():
        write_task(folder / "suite" / name, *case)
    return run_pytest(folder, f"--dce-suite={folder / 'suite'}", *PLAY, "--dce-threshold=solved")


@pytest.mark.parametrize(
    ("case", "name"),
    [
        ("named", "counts-void"),
        ("never_run", "largest"),
        ("replay_only", "hard-coded"),
        ("closest", "open-bound"),
        ("second_run", "appends"),
        ("second_run_fails", "creates-only"),
        ("rule", "narrow"),
        ("failing_mutant", "counts-void"),
    ],
)
def test_the_mutant_with_the_agents_output_is_named(run, case, name):
    record = run.of(case)
    assert (record.solved, record.mistake.name, record.mistake.why) == (False, name, f"Why {name}.")


def test_the_failure_gives_the_name_the_reason_and_the_class(run):
    assert run.of("named").mistake.category == "wrong-filter"
    assert "mistake: counts-void: Why counts-void. (wrong-filter)" in run.out


def test_an_output_that_no_mutant_gives_is_described(run):
    assert run.of("described").mistake.name is None
    assert run.of("described").mistake.why == "In totals, total is 100 times the expected value."
    assert run.of("second_run_described").mistake.why == (
        "In totals, as the second run left it, every row appears twice as often as it should."
    )


@pytest.mark.parametrize("case", ["right", "right_but_never_run", "empty", "nothing", "starter"])
def test_a_right_solution_or_no_work_gets_no_mistake(run, case):
    record = run.of(case)
    assert (record.status, record.solved, record.mistake, record.warnings) == ("scored", case == "right", None, [])


def test_a_failed_search_leaves_a_warning_and_the_same_score(run):
    record = run.of("broken_mutants")
    assert (record.status, record.overall_score) == ("scored", run.of("described").overall_score)
    assert record.mistake.why == "In totals, total has the wrong sign."
    assert "mutants.yaml: the key 0.find is missing" in record.warnings[0]


def test_try_prints_the_mistake_and_regrade_sets_and_clears_it(tmp_path):
    task = write_task(tmp_path / "tasks" / "one", files=mutants(LARGEST, VOID))
    tried = run_dce("try", task, "--runtime=local", f"--output={tmp_path / 'out'}", stdin=careful(WITH_VOID))
    assert "mistake: counts-void: Why counts-void." in tried.out

    def regraded(files):
        write_task(task, files=files)
        done = run_dce("regrade", tmp_path / "out", "--runtime=local", f"--suite={task.parent}")
        assert done.code == 0, done.out
        return json.loads(next((tmp_path / "out").rglob("score.json")).read_text())["mistake"]

    assert regraded(mutants(("renamed", "NOT void", "true")))["name"] == "renamed"
    assert regraded({"gt/solution.sql": WITH_VOID}) is None
