"""What is particular to Flink: event time, changelogs, and the agent's own sources and sinks."""

from datetime import datetime, timedelta
from decimal import Decimal

import pyarrow as pa
import pytest

from pytest_dataclaw.engines import Dataset, Program, QueryError
from pytest_dataclaw.kinds.pipeline.runners import Target
from pytest_dataclaw.kinds.pipeline.task import read_task
from tests.support import write_files

NOON = datetime(2024, 3, 9, 12)
DDL = """
CREATE TABLE clicks (
  page STRING COMMENT '页面',
  ts TIMESTAMP(3),
  WATERMARK FOR ts AS ts - INTERVAL '5' SECOND
) COMMENT 'Clicks as they arrived';
CREATE TABLE per_minute (window_start TIMESTAMP(3), n BIGINT);
CREATE TABLE per_page (page STRING, n BIGINT, PRIMARY KEY (page) NOT ENFORCED);
"""
# The click at 20 arrives while its minute is open. The one at 30 arrives after 70 has closed it.
SECONDS = [10, 63, 20, 70, 30, 80]
CLICKS = pa.table({"page": list("aabbac"), "ts": [NOON + timedelta(seconds=s) for s in SECONDS]})
DATA = Dataset(DDL, {"clicks": CLICKS})
WINDOWS = """
SELECT window_start, COUNT(*) FROM TABLE(TUMBLE(TABLE {}, DESCRIPTOR(ts), INTERVAL '1' MINUTE))
GROUP BY window_start, window_end
"""
PAGES = "SELECT page, COUNT(*) FROM clicks GROUP BY page"


@pytest.fixture
def flink(pool):
    engine = pool.get("flinksql")
    engine.wipe()
    engine.load(DATA)
    return engine


def rows(table):
    return sorted(tuple(row.values()) for row in table.to_pylist())


def counts(table):
    return [row[-1] for row in rows(table)]


def sql(flink, text, timeout=300):
    return flink.query(text, {}, timeout)


def test_a_late_row_is_dropped_however_often_and_under_whatever_settings_the_job_runs(flink):
    job = "INSERT INTO per_minute " + WINDOWS.format("clicks")
    sql(flink, job)
    assert rows(flink.read("per_minute")) == [(NOON, 2), (NOON + timedelta(minutes=1), 3)]
    again = sql(flink, f"SET 'parallelism.default' = '4'; SET 'pipeline.auto-watermark-interval' = '1 s'; {job}")
    assert counts(flink.read("per_minute")) == [2, 3]
    assert "'parallelism.default' is ignored" in again.text


def test_batch_mode_sorts_and_keeps_late_rows_for_one_script(flink):
    script = f"""
        CREATE TABLE mine LIKE clicks;
        CREATE TEMPORARY VIEW recent AS SELECT * FROM mine WHERE YEAR(ts) > 2000;
        SET 'execution.runtime-mode' = 'batch';
        SELECT n, MINUTE(m) FROM ({WINDOWS.format("recent")}) AS t (m, n) ORDER BY m DESC"""
    assert [tuple(row.values()) for row in sql(flink, script).rows.to_pylist()] == [(3, 1), (3, 0)]
    with pytest.raises(QueryError, match="Sort on a non-time-attribute"):
        sql(flink, "SELECT * FROM clicks ORDER BY page")


def test_a_select_shows_the_folded_result(flink):
    assert rows(sql(flink, f"SELECT n, COUNT(*) FROM ({PAGES}) AS t (page, n) GROUP BY n").rows) == [
        (1, 1),
        (2, 1),
        (3, 1),
    ]


def test_a_select_may_show_two_event_times(flink):
    joined = """SELECT a.ts, b.ts FROM clicks a JOIN clicks b
        ON a.page = b.page AND b.ts BETWEEN a.ts + INTERVAL '51' SECOND AND a.ts + INTERVAL '1' HOUR"""
    assert rows(sql(flink, joined).rows) == [(NOON + timedelta(seconds=10), NOON + timedelta(seconds=63))]


def test_a_source_declared_from_the_described_ddl_has_its_own_watermark(flink):
    described = flink.describe("clicks")
    assert "Clicks as they arrived" in described.text
    assert "页面" in described.rows["comment"].to_pylist()
    patient = described.text.replace("'5' SECOND", "'50' SECOND")
    assert counts(sql(flink, f"{patient.replace('`clicks`', 'mine')}; {WINDOWS.format('mine')}").rows) == [3, 3]
    assert counts(sql(flink, f"{patient}; {WINDOWS.format('clicks')}").rows) == [3, 3]
    assert flink.describe("clicks") == described


def test_a_sink_under_an_outputs_name_is_that_output_whatever_its_connector(flink):
    sql(
        flink,
        f"""
        DROP TABLE per_minute;
        CREATE TABLE per_minute (m TIMESTAMP(3) METADATA FROM 'timestamp', n INT) WITH ('connector' = 'kafka');
        CREATE TABLE per_page (page STRING, n BIGINT) WITH ('connector' = 'print');
        CREATE TEMPORARY TABLE by_day (n BIGINT, dt STRING) PARTITIONED BY (dt)
          WITH ('connector' = 'filesystem', 'path' = '/nowhere', 'format' = 'parquet');
        BEGIN STATEMENT SET;
        INSERT INTO per_minute SELECT m, CAST(n AS INT) FROM ({WINDOWS.format("clicks")}) AS t (m, n);
        INSERT INTO per_page {PAGES};
        INSERT INTO by_day PARTITION (dt = 'x') SELECT COUNT(*) FROM clicks;
        END;
        """,
    )
    assert flink.read("per_minute").column_names == ["m", "n"]
    assert counts(flink.read("per_minute")) == [2, 3]
    assert rows(flink.read("per_page")) == [("a", 3), ("b", 2), ("c", 1)]
    assert rows(sql(flink, "SELECT * FROM by_day").rows) == [(6, "x")]


def test_inserts_add_up_within_a_script_on_top_of_the_loaded_rows(flink):
    data = Dataset(DDL, {"clicks": CLICKS, "per_page": pa.table({"page": ["a", "old"], "n": [9, 9]})})
    flink.wipe()
    flink.load(data)
    sql(flink, "INSERT INTO per_page VALUES ('first try', 1)")
    sql(flink, f"INSERT INTO per_page {PAGES}; INSERT INTO per_page (n, page) VALUES (7, 'c')")
    assert rows(flink.read("per_page")) == [("a", 3), ("b", 2), ("c", 7), ("old", 9)]
    flink.restore(data)
    assert rows(flink.read("per_page")) == [("a", 9), ("old", 9)]


def test_a_program_runs_twice_with_its_own_tables_views_and_files(flink):
    script = """
        CREATE DATABASE tmp;
        CREATE TABLE prices (page STRING, price DECIMAL(4, 2))
          WITH ('connector' = 'filesystem', 'path' = 'data/prices.csv', 'format' = 'csv');
        CREATE VIEW tmp.priced AS SELECT price FROM clicks JOIN prices USING (page);
        CREATE TABLE `_收入` AS SELECT SUM(price) AS total FROM tmp.priced;"""
    program = Program("solution.sql", {"solution.sql": script.encode(), "data/prices.csv": b"a,0.10\nc,2\n"})
    for _ in range(2):
        flink.run(program, 300)
        assert rows(flink.read("_收入")) == [(Decimal("2.30"),)]


def test_a_job_that_never_ends_is_cancelled_and_writes_nothing(flink):
    endless = """CREATE TABLE endless WITH ('connector' = 'datagen', 'rows-per-second' = '5') LIKE per_page
        (EXCLUDING ALL); INSERT INTO per_page SELECT * FROM endless"""
    with pytest.raises(QueryError, match="time limit"):
        sql(flink, endless, timeout=4)
    assert flink.healthy()
    assert flink.read("per_page").num_rows == 0


def test_an_updating_insert_can_be_explained_and_writes_nothing(flink):
    assert "GroupAggregate" in sql(flink, f"EXPLAIN INSERT INTO per_page {PAGES}").rows[0][0].as_py()
    assert flink.read("per_page").num_rows == 0


def test_a_failure_inside_a_job_gives_its_cause(flink):
    with pytest.raises(QueryError, match="For input string: 'a'") as caught:
        sql(flink, "SELECT CAST(page AS INT) FROM clicks")
    assert "\tat " not in str(caught.value)


def test_a_production_ddl_loads_with_a_notice(flink):
    ddl = """CREATE TABLE ods.clicks (page STRING, ts TIMESTAMP_LTZ(3) METADATA FROM 'timestamp')
        WITH ('connector' = 'kafka', 'topic' = 'clicks')"""
    flink.wipe()
    assert "connector options are ignored" in flink.load(Dataset(ddl, {"ods.clicks": CLICKS}))[0]
    assert sql(flink, "SELECT * FROM ods.clicks").rows.to_pylist() == CLICKS.to_pylist()
    with pytest.raises(QueryError, match="NOTATYPE"):
        flink.load(Dataset("CREATE TABLE t (a NOTATYPE)"))


@pytest.mark.parametrize("output", ["per_page", "counted"])
def test_a_reference_that_ends_in_a_query_fills_its_one_output(flink, pool, tmp_path, output):
    front = f"---\nengine: flinksql\noutputs: [{output}]\n---\nCount."
    job = "CREATE VIEW v AS SELECT page, COUNT(*) AS n FROM clicks GROUP BY page;\nSELECT * FROM v; -- the end"
    write_files(tmp_path, {"task.md": front, "init/schema.sql": DDL, "gt/solution.sql": job})
    task = read_task(tmp_path / "task.md")
    for _ in range(2):
        task.runner.run(Target(flink, pool.runtime, [output]), task.reference_program(), 120)
        assert sorted(tuple(row.values()) for row in flink.read(output).to_pylist()) == [("a", 3), ("b", 2), ("c", 1)]


def test_a_final_query_fills_nothing_if_the_reference_builds_the_output(tmp_path):
    front = "---\nengine: flinksql\noutputs: [per_page]\n---\nCount."
    write_files(tmp_path, {"task.md": front, "gt/solution.sql": f"INSERT INTO `per_page` {PAGES}; {PAGES}"})
    assert not read_task(tmp_path / "task.md").runner.guide
