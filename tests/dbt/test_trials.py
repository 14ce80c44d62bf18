"""Agents at work on a dbt project, and the verdicts that they get."""

import json
import shutil

import pytest

from pytest_dataclaw.errors import DceError
from pytest_dataclaw.kinds.pipeline.task import read_task
from tests.dbt.shop import FRONT, TOTALS, save, write_task
from tests.support import run_dce, run_pytest
from tests.tiny import PLAY

MODEL = save("models/totals.sql", TOTALS)
CAREFUL = f"""
claw dbt run --select stg_sales
claw sql 'SELECT * FROM stg_sales'
{MODEL}
sed -i 's/$/\\r/' seeds/shops.csv
claw dbt build --select +totals --vars '{{unused: 1}}'
cat target/compiled/shop/models/totals.sql TASK.md
"""
LEAVES_FILES = (
    """{{ config(post_hook="copy (select 1) to '/tmp/left.csv'; copy (select 1) to '/dev/shm/left.csv'") }}"""
)
LOOKS_FOR_FILES = "select 'left: ' || count(*) from glob(['/tmp/*.csv', '/dev/shm/*.csv'])"
PYTHON = """
import os

def model(dbt, session):
    sales, shops = dbt.ref("stg_sales").df(), dbt.ref("shops").df()
    counted = sales[~sales["void"] & (sales["sale_day"] >= int(os.environ["since"]))].merge(shops)
    return counted.assign(total=counted["amount"] * 100).groupby(["shop", "name"], as_index=False)["total"].sum()
"""
RULE = """
def rule_is_a_table(result):
    assert result.manifest["nodes"]["model.shop.totals"]["config"]["materialized"] == "table"
"""
CASES = {
    "careful": CAREFUL,
    "fixed_day": MODEL + """sed -i "s/{{ var('since') }}/2/" models/int_sales.sql; claw run""",
    "edits_seed": MODEL + "echo 9,x >> seeds/shops.csv",
    "blocks_seeds": MODEL + "rm -r seeds; touch seeds; claw dbt ls --vars '!!bool maybe'",
    "edits_source": save("models/totals.sql", "{{ config(post_hook='delete from raw.visits') }}" + TOTALS),
    "fails_test": MODEL + "mkdir tests\n" + save("tests/few.sql", "select * from {{ ref('totals') }}"),
    "other_name": save("models/mine.sql", "{{ config(alias='totals') }}" + TOTALS),
    "leaves_files": save("models/totals.sql", LEAVES_FILES + TOTALS)
    + f'claw run; claw dbt show --inline "{LOOKS_FOR_FILES}"; rm dbt_project.yml',
    "python": save("models/totals.py", PYTHON),
}


@pytest.fixture(scope="module")
def run(runtime, tmp_path_factory):
    root = tmp_path_factory.mktemp("dbt")
    for name, play in CASES.items():
        write_task(
            root / "suite" / name, play, files={"gt/grade.py": RULE if name in ("careful", "other_name") else None}
        )
    return run_pytest(root, root / "suite", *PLAY, "-m", "dbt and not embedded and not core")


def folder_of(run, name):
    return run.folders[run.records.index(run.of(name))]


def test_a_careful_agent_scores_one(run):
    record = run.of("careful")
    assert (record.solved, record.overall_score, record.replay) == (True, 1, "hidden"), record.reason
    assert record.process_parts == {"exploration": 1, "efficiency": 1, "verification": 1}
    assert record.versions["builds.dbt"].startswith("pinned")


def test_the_agent_sees_what_dbt_compiled_and_is_told_of_its_vars(run):
    log = (folder_of(run, "careful") / "agent.log").read_text()
    assert "where not void and sale_day >= 2" in log
    assert "the text `var('since')`, now `2`" in log
    assert "UserWarning" not in log


def test_the_record_keeps_the_project_and_can_be_graded_again(run, tmp_path):
    folder = folder_of(run, "careful")
    assert (folder / "workspace/dbt_packages/money/macros/cents.sql").is_file()
    assert not (folder / "workspace/target").exists()
    assert [path.name for path in (folder / "models").iterdir()] == ["totals.sql"]
    calls = [json.loads(line) for line in (folder / "tools.jsonl").read_text().splitlines()]
    assert calls[-1]["facts"]["results"]["model.shop.totals"] == "success"
    copy = shutil.copytree(folder, tmp_path / "out" / folder.name)
    (copy / "workspace/macros/counts.sql").write_text("{% macro counts() %}true{% endmacro %}")
    suite = next(parent / "suite" for parent in folder.parents if (parent / "suite").is_dir())
    again = run_dce("regrade", tmp_path / "out", f"--suite={suite}", "--runtime=local", cwd=tmp_path)
    assert again.code == 0, again.out
    assert "in the replay on hidden data" in json.loads((copy / "score.json").read_text())["reason"], again.out


@pytest.mark.parametrize(
    ("name", "reason"),
    [
        ("fixed_day", "in the replay on hidden data with other parameters: totals: "),
        ("edits_seed", "inputs-changed: seeds/shops.csv must not be changed"),
        ("blocks_seeds", "inputs-changed: seeds/shops.csv must not be changed"),
        ("edits_source", "inputs-changed: raw.visits must not be changed"),
        ("fails_test", "Failure in test few (tests/few.sql)"),
        ("other_name", "rule_is_a_table: it cannot be applied: KeyError"),
        ("leaves_files", "there is no dbt_project.yml in the workspace"),
    ],
)
def test_a_wrong_project_is_judged_and_not_solved(run, name, reason):
    record = run.of(name)
    assert (record.status, record.solved) == ("scored", False), record.reason
    assert reason in record.reason


def test_a_run_leaves_no_file_for_the_next(run):
    log = (folder_of(run, "leaves_files") / "agent.log").read_text()
    assert "Completed successfully" in log and "left: 0" in log


def test_a_python_model_is_right_in_the_replay(run):
    record = run.of("python")
    assert (record.flags, record.artifact_score) == (["not-materialized"], 0.5), record.reason


@pytest.mark.parametrize(
    ("engine", "front", "files", "problem"),
    [
        ("mysql", FRONT, {}, "dbt does not run on MySQL"),
        ("duckdb", FRONT + "core: true\n", {}, "core cannot go with runner: dbt"),
        ("duckdb", FRONT, {"gt/solution/models/totals.sql": None}, "gt/solution: the reference is missing"),
        ("duckdb", FRONT, {"init/workspace/dbt_project.yml": None}, "dbt_project.yml: it is missing"),
    ],
)
def test_a_task_that_cannot_work_is_refused(tmp_path, engine, front, files, problem):
    folder = write_task(tmp_path / "task", engine=engine, front=front, files=files)
    with pytest.raises(DceError, match=problem):
        read_task(folder / "task.md")
