"""Apache Hive itself, and how it differs from `hivesql`."""

import re

import pyarrow as pa
import pytest

from pytest_dataclaw.engines import Dataset, QueryError
from pytest_dataclaw.engines.hive.script import leaves_traces
from pytest_dataclaw.sandbox import jars
from tests.support import ROOT, run_dce, run_pytest
from tests.tiny import FRONT, write_task

PATIENCE = 300
DATA = Dataset(tables={"t": pa.table({"x": [1, 3]})})
DISAGREEMENTS = re.findall(r"^\| `(.+)` \| (.+) \| (.+) \|$", (ROOT / "docs/engines/hive.md").read_text(), re.M)


@pytest.mark.parametrize(("name", "column"), [("hivesql", 2), ("hive", 1)])
def test_the_table_of_disagreements_is_true(pool, name, column):
    pool.recycle([name])
    engine = pool.get(name)
    engine.restore(DATA)
    assert len(DISAGREEMENTS) > 8
    assert all(row[1].lower() != row[2].lower() for row in DISAGREEMENTS)
    values = {row[0]: row[column] for row in DISAGREEMENTS if row[column] != "an error"}
    select = ", ".join(f"CAST({expression} AS STRING) AS c{place}" for place, expression in enumerate(values))
    found = engine.query(f"SELECT {select}, count(*) FROM t", {}, PATIENCE).rows.to_pylist()[0].values()
    assert dict(zip(values, ("null" if text is None else f"`{text}`" for text in found), strict=False)) == values
    for expression in (row[0] for row in DISAGREEMENTS if row[0] not in values):
        with pytest.raises(QueryError):
            engine.query(f"SELECT {expression} FROM t", {}, PATIENCE)
    assert engine.query("SELECT map('k', 1, 'k', 2)['k']", {}, PATIENCE).rows[0][0].as_py() == 2


def test_it_names_apache_hives_version(pool):
    engine = pool.get("hive")
    version = engine.query("SELECT version()", {}, PATIENCE).rows[0][0].as_py().split()[0]
    assert engine.version.startswith(f"{version},")


def test_a_production_script_runs_without_its_cluster(pool):
    engine = pool.get("hive")
    engine.restore(DATA)
    script = """
        SET hive.execution.engine=spark; SET hive.setting.of.long.ago=1;
        CREATE EXTERNAL TABLE raw (m MAP<INT, STRUCT<a: STRING, b: DATE>>) PARTITIONED BY (dt STRING)
        STORED AS INPUTFORMAT 'com.hadoop.mapred.DeprecatedLzoTextInputFormat'
        OUTPUTFORMAT 'org.apache.hadoop.hive.ql.io.HiveIgnoreKeyTextOutputFormat' LOCATION 'hdfs://nn/raw';
        INSERT OVERWRITE TABLE raw PARTITION (dt = '$day') SELECT map(1, named_struct('a', '7:"', 'b', DATE '$day'))
    """
    assert "is ignored" in engine.query(script, {"day": "2024-03-09"}, PATIENCE).text
    [row] = engine.read("raw").to_pylist()
    assert (row["dt"], row["m"][0][0], row["m"][0][1]["a"], row["m"][0][1]["b"].day) == ("2024-03-09", 1, '7:"', 9)
    assert not engine.needs_recycling()


def test_a_filter_over_lateral_views_is_not_lost(pool):
    engine = pool.get("hive")
    engine.restore(DATA)
    spread = """
        SELECT count(*) FROM (
          SELECT x + a + b AS total FROM t
          LATERAL VIEW explode(array(0, 10)) p AS a LATERAL VIEW explode(array(0, 100)) q AS b
        ) s WHERE total > 110
    """
    assert engine.query(spread, {}, PATIENCE).rows[0][0].as_py() == 2


def test_restore_undoes_writes_to_rows_and_partitions(pool):
    engine, days = pool.get("hive"), pa.table({"x": [1, 2], "dt": ["a", "b"]})
    data = Dataset("CREATE TABLE days (x BIGINT) PARTITIONED BY (dt STRING)", {"days": days, **DATA.tables})
    engine.restore(data)
    for write in ("OVERWRITE TABLE days PARTITION (dt) SELECT x, if(x = 1, 'a', 'c') FROM t", "INTO t VALUES (5)"):
        engine.query(f"INSERT {write}", {}, PATIENCE)
        engine.restore(data)
        assert engine.read("days").sort_by("x").to_pydict() == days.to_pydict()
        assert engine.query("SHOW PARTITIONS days", {}, PATIENCE).rows[0].to_pylist() == ["dt=a", "dt=b"]
        assert engine.read("t").num_rows == 2


def test_only_what_a_wipe_cannot_drop_costs_a_new_server():
    lasting = ["SELECT `Reflect` ('a', 'b')", "CREATE FUNCTION f AS 'a.B'", "dfs -ls", "SET system:a=1", "${hivevar:s}"]
    passing = ["CREATE TEMPORARY TABLE transform_log (a INT)", "CREATE OR REPLACE VIEW v AS SELECT 1", "SET a=1"]
    passing.append("CREATE TABLE dim.`transform` (a INT)")
    assert [statement for statement in lasting + passing if leaves_traces(statement)] == lasting


def test_every_jar_is_pinned_by_its_hash():
    pinned = jars.pinned_jars("hive")
    assert len({jar.file for jar in pinned}) == len(pinned) > 100
    assert all(re.fullmatch(r"[0-9a-f]{64}", jar.sha256) for jar in pinned)


def test_a_task_runs_on_another_engine_and_its_record_names_both(tmp_path):
    solution = "CREATE TABLE totals AS SELECT shop, count(*) AS n FROM sales GROUP BY shop"
    write_task(tmp_path / "tasks/t", front=FRONT.replace("duckdb", "hivesql"), files={"gt/solution.sql": solution})
    run = run_pytest(tmp_path, "tasks", "-m", "hivesql", "--dce-engine=hivesql=sqlite")
    record = run.record
    assert (record.solved, record.engine, record.setup["engine"]) == (True, "sqlite", "hivesql=sqlite")
    assert "SQLite runs the SQL" in (run.folders[0] / "prompt.md").read_text()
    assert "1 trial graded again" in run_dce("regrade", "out", "--runtime=local", cwd=tmp_path).out
    assert run_pytest(tmp_path, "tasks", "-m", "none").record.engine == "sqlite"


@pytest.mark.parametrize(
    ("swap", "message"), [("hive", "is not FROM=TO"), ("pyspark=hive", "does not run the solutions")]
)
def test_an_impossible_swap_is_refused_before_anything_runs(tmp_path, swap, message):
    run = run_pytest(tmp_path, f"--dce-engine={swap}")
    assert (run.code, message in run.out) == (4, True), run.out
