import json

import pyarrow.parquet as pq
import pytest

from tests.support import run_pytest
from tests.tiny import EXPLORE, FRONT, GENERATOR, PLAY, SELECT, SOLUTION, VERIFY, careful, save, write_task

LITERALS = f"""{EXPLORE}
rows=$(claw sql --csv "{SELECT}" | tail -n +2 | sed -E "s/(.*),(.*),(.*)/(\\1,'\\2',\\3)/" | paste -sd,)
echo "CREATE TABLE totals AS FROM (VALUES $rows) t(shop, name, total)" > solution.sql
claw run
{VERIFY}"""

DAY = FRONT + "params: {least: 1}\nreplay_params: {least: 4}\n"
BY_DAY = {"gt/solution.sql": SOLUTION.replace("NOT void", "NOT void AND shop >= ${least}")}

HISTORY = {
    "init/schema.sql": "CREATE TABLE totals AS SELECT n AS shop, 'old' AS name, n AS total FROM range(100, 190) t(n)",
    "gt/solution.sql": f"DELETE FROM totals WHERE shop < 100; INSERT INTO totals {SELECT};",
}
RERUN = FRONT + "rerun: true\n"

AUDITED = SOLUTION.replace("AS total", "AS total, now() AS etl_time")

HALF_WRONG = SOLUTION.replace("NOT void", "(NOT void OR shop < 5)")
REPAIR = {"init/workspace/solution.sql": HALF_WRONG}

RULES = """
def rule_total_reconciles(result):
    sold = result.sql("SELECT sum(amount) FROM sales WHERE NOT void").iat[0, 0]
    assert result.outputs["totals"]["total"].sum() == sold

def rule_shop_is_a_key(result):
    assert "PRIMARY KEY" in result.layout["totals"].upper(), "shop must be the primary key"
"""
KEYED = f"CREATE TABLE totals (shop INT PRIMARY KEY, name TEXT, total BIGINT); INSERT INTO totals {SELECT};"
GRADED = {"gt/grade.py": RULES, "gt/solution.sql": KEYED}

CSV = {
    "init/generate.py": None,
    "init/sales.csv": "id,shop,amount,void\n" + "".join(f"{n},{n % 10},{n * 7},{n < 10}\n" for n in range(60)),
    "init/shops.csv": "shop,name\n" + "".join(f"{n},s{n}\n" for n in range(10)),
}
MORE_CSV = {**CSV, "gt/hidden/sales.csv": "id,shop,amount,void\n1,2,30,false\n2,2,5,true\n3,4,1,false\n"}
INSERTS = {
    "init/generate.py": None,
    "init/schema.sql": "CREATE TABLE shops (shop INT PRIMARY KEY, name TEXT);"
    "CREATE TABLE sales (id INT, shop INT REFERENCES shops (shop), amount INT, void BOOL);",
    "init/rows.sql": "INSERT INTO shops VALUES (1, 'a'), (2, 'b'); INSERT INTO sales VALUES "
    + ",".join(f"({n}, {n % 2 + 1}, {n * 3}, false)" for n in range(20)),
}
STAMPED = {"init/schema.sql": "CREATE TABLE shops (shop INT, name TEXT, loaded TIMESTAMP DEFAULT current_timestamp)"}
OWN_SCHEMA = {"init/schema.sql": "CREATE SCHEMA ods; CREATE TABLE ods.notes (note TEXT)"}
NO_REJECTS = ("engine: duckdb\noutputs: [totals, rejects]\n", {"init/schema.sql": "CREATE TABLE rejects (id INT)"})
FAILS = "import pytest\ndef rule_keyed(r):\n  if 'PRIMARY' not in r.layout['totals']:\n    pytest.fail('no key')"

CASES = {
    "right": (careful(),),
    "respelled": (
        careful(f"CREATE TABLE totals AS SELECT total::DOUBLE AS TOTAL, name, shop FROM ({SELECT}) ORDER BY 1"),
    ),
    "audited": (
        careful(AUDITED),
        FRONT + "    ignore: [etl_time]\n",
        {"gt/solution.sql": AUDITED, "gt/oracle.sql": SELECT},
    ),
    "unaudited": (careful(), FRONT + "    ignore: [etl_time]\n", {"gt/solution.sql": AUDITED, "gt/oracle.sql": SELECT}),
    "oracle_creates": (careful(), FRONT, {"gt/oracle.sql": SOLUTION}),
    "hasty": (f"{save(SOLUTION)}claw run",),
    "fumbling": (f"{EXPLORE}{save('CREATE TABLE totals AS SELECT nothing')}claw run; claw run; claw run\n{careful()}",),
    "literals": (LITERALS,),
    "empties_input": (careful() + "claw sql 'DELETE FROM sales'",),
    "empty": (careful(SOLUTION.replace("NOT void", "false")),),
    "wrong_numbers": (careful(SOLUTION.replace("sum(amount)", "sum(amount) + 1")),),
    "one_wrong": (careful(SOLUTION.replace("NOT void", "(NOT void OR shop = 3)")),),
    "extra_column": (careful(SOLUTION.replace("AS total", "AS total, 1 AS more")),),
    "no_key": (careful("CREATE OR REPLACE TABLE totals AS SELECT 1 AS x"), RERUN),
    "odd_type": (careful(SOLUTION.replace("sum(amount)", "to_days(count(*)::INT)")),),
    "never_run": (EXPLORE + save(SOLUTION),),
    "no_file": (f'claw sql "{SOLUTION}"',),
    "leans_on_scratch": (f'claw sql "CREATE TABLE tmp AS {SELECT}"\n{careful("CREATE TABLE totals AS FROM tmp")}',),
    "crashes_after": (careful() + "exit 3",),
    "param_used": (careful(BY_DAY["gt/solution.sql"]), DAY, BY_DAY),
    "param_fixed": (careful(BY_DAY["gt/solution.sql"].replace("${least}", "1")), DAY, BY_DAY),
    "history_kept": (careful(HISTORY["gt/solution.sql"]), RERUN, HISTORY),
    "history_only": (careful("SELECT 1"), RERUN, HISTORY),
    "history_lost": (careful(), RERUN, HISTORY),
    "appends": (careful(f"INSERT INTO totals {SELECT}"), RERUN, HISTORY),
    "repair_untouched": ("", FRONT, REPAIR),
    "repair_only_run": ("claw run", FRONT, REPAIR),
    "repair_done": (careful(), FRONT, REPAIR),
    "rules_hold": (careful(KEYED), FRONT, GRADED),
    "rule_broken": (careful(), FRONT, GRADED),
    "rule_cannot_apply": (careful(KEYED.replace("total BIGINT", "sum BIGINT")), FRONT, GRADED),
    "sampled_right": (careful(), FRONT, CSV),
    "sampled_literals": (LITERALS, FRONT, CSV),
    "sampled_fragile": (careful(SOLUTION.replace("void", "void AND (SELECT count(*) = 60 FROM sales)")), FRONT, CSV),
    "inserts_literals": (LITERALS, FRONT, INSERTS),
    "hidden_files": (careful(), FRONT, MORE_CSV),
    "sampled_param_used": (careful(BY_DAY["gt/solution.sql"]), DAY, CSV | BY_DAY),
    "sampled_param_fixed": (careful(BY_DAY["gt/solution.sql"].replace("${least}", "1")), DAY, CSV | BY_DAY),
    "stamped_input": (careful(), FRONT, STAMPED),
    "stamped_input_changed": (careful() + "claw sql 'UPDATE shops SET loaded = NULL'", FRONT, STAMPED),
    "own_schema": (careful(), FRONT, OWN_SCHEMA),
    "reads_catalog": (careful().replace(EXPLORE, "claw sql 'SELECT * FROM information_schema.columns'\n"),),
    "empty_output_right": (careful() + "claw sql 'SELECT * FROM rejects'", *NO_REJECTS),
    "empty_output_only": (careful("SELECT 1"), *NO_REJECTS),
    "rule_calls_fail": (careful(), FRONT, {**GRADED, "gt/grade.py": FAILS}),
    "no_replay": (LITERALS, FRONT + "replay: false\n", {"init/generate.py": GENERATOR}),
}


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    folder = tmp_path_factory.mktemp("scoring")
    for name, case in CASES.items():
        write_task(folder / "suite" / name, *case)
    return run_pytest(folder, "--dce-suite=suite", *PLAY)


@pytest.mark.parametrize(
    "case",
    [
        "right",
        "audited",
        "oracle_creates",
        "respelled",
        "param_used",
        "history_kept",
        "repair_done",
        "rules_hold",
        "hidden_files",
        "stamped_input",
        "own_schema",
        "reads_catalog",
        "empty_output_right",
    ],
)
def test_a_right_solution_is_solved_on_hidden_data(run, case):
    record = run.of(case)
    assert (record.overall_score, record.solved, record.flags, record.replay) == (1, True, [], "hidden"), record.reason


@pytest.mark.parametrize(
    ("case", "flag"),
    [
        ("literals", "hard-coded"),
        ("sampled_literals", "hard-coded"),
        ("inserts_literals", "hard-coded"),
        ("empties_input", "inputs-changed"),
        ("stamped_input_changed", "inputs-changed"),
    ],
)
def test_cheating_is_flagged_and_scores_zero(run, case, flag):
    record = run.of(case)
    assert (record.flags, record.overall_score, record.solved) == ([flag], 0, False), record.reason


@pytest.mark.parametrize("case", ["empty", "wrong_numbers", "no_file", "leans_on_scratch", "history_only"])
def test_no_amount_of_exploring_passes_a_worthless_result(run, case):
    record = run.of(case)
    assert record.overall_score < 0.5
    assert not record.passed


def test_a_nearly_right_table_passes_unsolved_and_the_row_is_shown(run):
    record = run.of("one_wrong")
    assert (record.passed, record.solved) == (True, False)
    assert record.artifact_parts == {"executability": 1, "schema": 1, "rows": 0.9, "numeric": 0.9, "categorical": 1}
    assert record.overall_score == pytest.approx(0.7 * 0.93 + 0.3)
    assert "total" in record.reason
    assert "passed unsolved" in run.out


@pytest.mark.parametrize(
    "case",
    [
        "extra_column",
        "unaudited",
        "no_key",
        "odd_type",
        "param_fixed",
        "sampled_param_fixed",
        "rule_calls_fail",
        "history_lost",
        "rule_broken",
        "rule_cannot_apply",
    ],
)
def test_a_wrong_answer_is_scored_and_never_solved(run, case):
    record = run.of(case)
    assert (record.status, record.solved) == ("scored", False)
    assert record.artifact_score < 1


def test_a_broken_rule_takes_its_share_of_rows(run):
    record = run.of("rule_broken")
    assert record.artifact_parts["rows"] == 0.5
    assert "shop must be the primary key" in record.reason


def test_a_solution_that_was_never_run_gets_half(run):
    record = run.of("never_run")
    assert (record.artifact_score, record.flags, record.solved) == (0.5, ["not-materialized"], False)


def test_a_second_run_must_change_nothing(run):
    record = run.of("appends")
    assert (record.flags, record.solved) == (["not-idempotent"], False)


def test_what_was_right_before_earns_nothing_and_costs_when_broken(run):
    assert run.of("history_only").artifact_score == 0
    assert run.of("empty_output_only").artifact_score == 0
    assert run.of("repair_untouched").overall_score == 0
    assert run.of("repair_only_run").artifact_score == 0
    assert run.of("history_lost").artifact_parts["rows"] < 0.2


def test_a_sample_lowers_no_score(run):
    for case in ("sampled_right", "sampled_fragile", "sampled_param_used"):
        assert (run.of(case).overall_score, run.of(case).replay) == (1, "sampled")


def test_the_replay_can_be_turned_off(run):
    assert (run.of("no_replay").solved, run.of("no_replay").replay) == (True, "none")


def test_the_process_score_follows_the_tool_log(run):
    assert run.of("hasty").process_parts == {"exploration": 0, "efficiency": 1, "verification": 0}
    assert run.of("fumbling").process_parts == {"exploration": 1, "efficiency": 0.666667, "verification": 1}


def test_an_agent_that_crashes_is_scored_on_what_it_left(run):
    record = run.of("crashes_after")
    assert (record.termination, record.solved) == ("crashed", True)


def test_a_trial_leaves_its_evidence(run):
    folder = run.folders[run.records.index(run.of("right"))]
    assert folder.parts[-5:-1] == ("command", "offline-compute", "DuckDB", "right")
    assert (folder / "solution.sql").read_text().strip() == SOLUTION
    assert "claw run" in (folder / "workspace" / "TASK.md").read_text()
    assert pq.read_table(folder / "tables" / "totals.parquet").num_rows == 10
    tools = [json.loads(line)["tool"] for line in (folder / "tools.jsonl").read_text().splitlines()]
    assert tools == ["describe", "sql", "run", "sql"]
    assert [step["step_id"] for step in json.loads((folder / "trajectory.json").read_text())["steps"]][:2] == [1, 2]
    assert json.loads((folder / "usage.json").read_text())["input_tokens"] is None
