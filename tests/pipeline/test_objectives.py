"""Objectives, and asking by example."""

import json
import re

import pytest

from tests.support import run_dce, run_pytest, write_files
from tests.tiny import FRONT, PLAY, SELECT, careful, save, write_task

RESOLVE = "engine: duckdb\noutputs: [customers]\nobjective: {name: f1, better: higher, truth: people}\n"
# Each person has a record in lower case, a copy, one in upper case, and one with a space and a full stop after it.
GENERATOR = """
import pandas as pd

def generate(rng, params):
    rows = [(n, text) for n in range(20) for text in (f"p{n}x", f"p{n}x", f"P{n}X", f"p{n}x .")]
    frame = pd.DataFrame(rows, columns=["person", "email"]).assign(record_id=rng.permutation(80))
    return {"records": frame[["record_id", "email"]], "people": frame[["record_id", "person"]]}
"""
MEASURE = """
def measure(result):
    ids = result.outputs["customers"].record_id
    assert sorted(ids) == sorted(result.truth["people"].record_id), "each record needs exactly one row"
    rows = result.sql("FROM customers JOIN people USING (record_id)")

    def pairs(*columns):
        return sum(n * (n - 1) for n in rows.groupby(list(columns)).size())

    return 2 * pairs("customer_id", "person") / (pairs("customer_id") + pairs("person"))
"""


def linked_by(key, rest=""):
    return f"CREATE OR REPLACE TABLE customers AS SELECT record_id, {key} AS customer_id FROM records {rest};"


def solving(sql):
    return f"claw describe records\n{save(sql)}claw run\nclaw sql 'FROM customers'\n"


def resolve_task(folder, play="", front=RESOLVE, files=None):
    own = {
        "init/generate.py": GENERATOR,
        "gt/objective.py": MEASURE,
        "gt/baseline.sql": linked_by("email"),
        "gt/solution.sql": linked_by("lower(email)"),
        "gt/mutants.yaml": "- {name: keeps-case, find: lower(email), replace: email}",
    }
    write_task(folder, play, front, own | (files or {}))


# Of a person's six pairs the baseline finds one, the reference three, and the best solution all.
BASELINE, BEST_KNOWN, PERFECT = 2 / 7, 2 / 3, linked_by("rtrim(lower(email), ' .')")
HALF = 2 * 2 / (2 + 6)
PLAYS = {
    "baseline": (solving(linked_by("email")), BASELINE, 0),
    "half": (solving(linked_by("if(length(rtrim(email, ' .')) = 3, lower(email), email)")), HALF, 0.5625),
    "better": (solving(PERFECT), 1, 1),
    "worse": (solving(linked_by("record_id")), 0, 0),
    "never_run": (save(PERFECT), 1, 0.5),
    "rows_missing": (solving(linked_by("email", "LIMIT 5")), None, 0),
    "column_missing": (solving("CREATE TABLE customers AS FROM records"), None, 0),
    "changes_input": (solving(f"{PERFECT} DELETE FROM records"), None, 0),
    "peeks": (solving("CREATE TABLE customers AS SELECT record_id, person AS customer_id FROM people"), None, 0),
}

ASK = FRONT + "examples: {limit: 2, rows: 3}\nlevels:\n  2: {examples: {limit: 1}}\n"
ASK += "contract:\n  Every sale is of a known shop.: FROM sales ANTI JOIN shops USING (shop)\n"
SHOP = {"shop": 1, "name": "a"}
SALE = {"id": 1, "shop": 1, "amount": 5, "void": False}
VOID = {"shops": [SHOP], "sales": [SALE, SALE | {"id": 2, "amount": 7, "void": True}]}
TWO = {"shops": [SHOP], "sales": [SALE, SALE | {"id": 2, "amount": 7}]}
MUTANTS = "- {name: counts-void, find: NOT void, replace: 'true'}\n- {name: largest, find: sum(, replace: max(}\n"
ASK_FILES = {"gt/oracle.sql": SELECT, "gt/mutants.yaml": MUTANTS, "gt/examples.json": json.dumps([VOID, TWO])}
REFUSED = {
    "nonsense": "not valid JSON",
    json.dumps({"sales": [SALE]}): 'the promise "Every sale is of a known shop." is broken',
    json.dumps({"shops": [SHOP] * 4}): "it has 4 rows",
    json.dumps({"stores": [SHOP]}): "there is no table 'stores'",
    json.dumps({"shops": [{"shop": "one"}]}): "shops: ",
    json.dumps({"shops": [{"shop": 1.5}]}): "shops: ",
    json.dumps({"shops": [{"town": "a"}]}): "'town'",
    json.dumps({"shops": SHOP}): "write it as",
}
UNANSWERED = json.dumps({"shops": [SHOP], "sales": [SALE | {"amount": -1}]})


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("objectives")


@pytest.fixture(scope="module")
def run(folder):
    for name, (play, _, _) in PLAYS.items():
        resolve_task(folder / "suite" / name, play)
    errors = {"gt/objective.py": MEASURE.replace("return 2", "return 1 - 2")}
    resolve_task(folder / "suite" / "lower", PLAYS["half"][0], RESOLVE.replace("higher", "lower"), errors)
    resolve_task(folder / "suite" / "broken_measure", solving(PERFECT), files={"gt/objective.py": "measure = len"})
    asked = [*REFUSED, UNANSWERED, json.dumps(VOID), json.dumps(TWO), json.dumps(TWO)]
    play = "".join(f"claw example '{example}'\n" for example in asked) + careful()
    oracle = SELECT.replace("sum(amount)", "sum(if(amount < 0, error('secret'), amount))")
    write_task(folder / "suite" / "ask", play, ASK, {"gt/oracle.sql": oracle})
    return run_pytest(folder, "--dce-suite=suite", *PLAY)


@pytest.mark.parametrize("name", PLAYS)
def test_a_solution_is_placed_between_the_baseline_and_the_best_known(run, name):
    record, (_, value, artifact) = run.of(name), PLAYS[name]
    found = record.objective
    assert (found.value, found.baseline, found.best_known) == pytest.approx((value, BASELINE, BEST_KNOWN))
    assert (record.artifact_score, record.solved) == (pytest.approx(artifact), name == "better")


def test_progress_may_exceed_1_and_lower_may_be_better(run):
    assert (run.of("better").objective.progress, run.of("better").overall_score) == pytest.approx((1.875, 1))
    assert run.of("lower").objective.progress == pytest.approx(0.5625)


def test_a_result_without_a_value_says_why(run):
    assert "malformed: each record needs exactly one row" in run.of("rows_missing").reason
    assert "customers lacks the column customer_id" in run.of("column_missing").reason
    assert "people does not exist" in run.of("peeks").reason
    assert (run.of("changes_input").overall_score, run.of("changes_input").flags) == (0, ["inputs-changed"])


def test_a_broken_measure_is_not_the_agents_fault(run):
    assert (run.of("broken_measure").status, "objective.py" in run.of("broken_measure").reason) == ("not_judged", True)


def test_regrading_follows_a_better_reference(run, folder):
    write_files(folder / "suite" / "half", {"gt/solution.sql": PERFECT})
    trial = run.folders[run.records.index(run.of("half"))]
    assert run_dce("regrade", trial, "--suite", folder / "suite", "--runtime=local").code == 0
    assert json.loads((trial / "score.json").read_text())["objective"]["progress"] == pytest.approx(0.3)


def test_only_answered_examples_count_towards_the_limit(run):
    record = run.of("ask")
    steps = json.loads((run.folders[run.records.index(record)] / "trajectory.json").read_text())["steps"][1:]
    replies = [step["observation"]["results"][0]["content"] for step in steps]
    for reply, cause in zip(replies, REFUSED.values(), strict=False):
        assert ("refused, and not counted" in reply, cause in reply) == (True, True), reply
    unanswered, first, second, third = replies[len(REFUSED) :][:4]
    assert ("have no answer" in unanswered, "secret" in unanswered) == (True, False)
    assert json.loads(first) == {"examples_left": 1, "outputs": {"totals": [SHOP | {"total": "5"}]}}
    assert json.loads(second) == {"examples_left": 0, "outputs": {"totals": [SHOP | {"total": "12"}]}}
    assert "no examples are left" in third
    assert (record.solved, "secret" in record.warnings[0]) == (True, True)


BREAKS = {
    "close": ("reference-beats-baseline", {"gt/baseline.sql": linked_by("if(email = 'P0X', email, lower(email))")}),
    "same_ids": ("shortcut-fails", {"init/generate.py": GENERATOR.replace("rng.permutation(80)", "range(80)")}),
    "harmless": ("mutant-rejected", {"gt/mutants.yaml": "- {name: upper, find: lower, replace: upper}"}),
    "by_place": ("order-independent", {"gt/solution.sql": linked_by("rowid // 4")}),
    "bad_baseline": ("reference-solved", {"gt/baseline.sql": linked_by("email", "LIMIT 5")}),
}


def test_the_check_proves_objectives_and_examples(tmp_path):
    for name, (_, files) in BREAKS.items():
        resolve_task(tmp_path / "suite" / name, files=files)
    resolve_task(tmp_path / "suite" / "proven")
    write_task(tmp_path / "suite" / "enough", front=ASK.replace("limit: 1", "rows: 4"), files=ASK_FILES)
    write_task(tmp_path / "suite" / "too_few", front=ASK, files=ASK_FILES)
    run = run_pytest(tmp_path, "--dce-suite=suite", "--dce-check", "--dce-level=2")
    assert ("8 tasks checked, 6 broken" in run.out, "unproven" in run.out) == (True, False), run.out
    rules = {name: f"[{rule}]" for name, (rule, _) in BREAKS.items()}
    for name, rule in (rules | {"too_few": "within the limit of 1, no example rules out largest"}).items():
        assert rule in re.search(rf"_ {name}-check _+\n(.*?)\n(___|===)", run.out, re.DOTALL)[1]
