"""Hive scripts as production has them."""

import datetime as dt
from decimal import Decimal

import pyarrow as pa
import pytest
from pyhive import hive

from pytest_dataclaw.engines import Dataset, Program, QueryError
from pytest_dataclaw.engines.spark.statements import read_script

PATIENCE = 300
DATA = Dataset(
    ddl="CREATE TABLE dws.daily (n BIGINT) PARTITIONED BY (dt STRING, shop INT) STORED AS ORC",
    tables={
        "src": pa.table({"id": [1, 2, 3]}),
        "dws.daily": pa.table({"n": [7, 8, 9], "dt": ["03-08", "03-09", "03-09"], "shop": [1, 1, 2]}),
    },
)


@pytest.fixture
def engine(pool):
    engine = pool.get("hivesql")
    engine.restore(DATA)
    return engine


def rows(table):
    return sorted(tuple(row.values()) for row in table.to_pylist())


def test_only_a_location_clause_is_ignored():
    script = read_script(
        "CREATE EXTERNAL TABLE t (location STRING COMMENT 'LOCATION \\'x\\'') LOCATION 'hdfs://a;b';"
        "ALTER TABLE t SET LOCATION 's3://c'; SELECT 'LOCATION', '${unknown}'",
        {},
    )
    assert [" ".join(statement.split()) for statement in script.statements] == [
        "CREATE TABLE t (location STRING COMMENT 'LOCATION \\'x\\'')",
        "SELECT 'LOCATION', '${unknown}'",
    ]
    assert [notice.partition(" is ignored")[0] for notice in script.notices] == [
        "LOCATION 'hdfs://a;b'",
        "SET LOCATION 's3://c'",
    ]


def test_a_production_script_runs_unedited(engine):
    script = """
        SET hive.exec.dynamic.partition.mode=nonstrict;
        SET mapreduce.job.reduces=-1;
        set mapreduce.output.fileoutputformat.compress.codec = com.hadoop.compression.lzo.LzopCodec;
        SET hivevar:day=${bizdate};
        SET least=2;
        USE dws;
        CREATE TEMPORARY TABLE picked AS SELECT id FROM default.src WHERE id >= ${hiveconf:least};
        INSERT OVERWRITE TABLE daily PARTITION (dt='${hivevar:day}', shop)
        SELECT cast(id AS STRING) AS n, id FROM picked DISTRIBUTE BY id;
        SELECT '${unknown}', to_date('2024-3-9 10:00:00'), 1.50, from_unixtime(0, 'YYYY-MM-dd');
        SET spark.sql.shuffle.partitions=1;
    """
    result = engine.query(script, {"bizdate": "03-09"}, PATIENCE)
    assert rows(result.rows) == [("${unknown}", dt.date(2024, 3, 9), Decimal("1.50"), "1970-01-01")]
    assert rows(engine.read("dws.daily")) == [(2, "03-09", 2), (3, "03-09", 3), (7, "03-08", 1), (8, "03-09", 1)]
    assert engine.tables() == ["dws.daily", "src"]


def test_a_statement_may_overwrite_what_it_reads(engine):
    script = """
        INSERT OVERWRITE TABLE src SELECT id + 1 FROM src;
        CREATE TEMPORARY VIEW same AS SELECT * FROM src;
        INSERT OVERWRITE TABLE src SELECT id * 2 FROM same;
        INSERT OVERWRITE TABLE src SELECT id FROM range(7) WHERE id IN (SELECT id FROM same);
        INSERT OVERWRITE TABLE dws.daily PARTITION (dt='03-09', shop=1) SELECT sum(n) FROM dws.daily;
    """
    assert engine.query(script, {}, PATIENCE).rows is None
    assert rows(engine.read("src")) == [(4,), (6,)]
    assert rows(engine.read("dws.daily")) == [(7, "03-08", 1), (9, "03-09", 2), (24, "03-09", 1)]


@pytest.mark.parametrize("stored", ["ORC", "PARQUET"])
def test_placed_files_read_the_same_through_hives_readers_and_sparks(engine, stored):
    at = dt.datetime(2024, 3, 10, 2, 30, 0, 123456)
    row = (1, Decimal("-12.34"), 0.5, dt.date(9999, 12, 31), at, "订单\n😀", ["a"], [("k", 2)], {"at": at, "n": 3})
    kinds = "TINYINT;DECIMAL(9,2);FLOAT;DATE;TIMESTAMP;STRING;ARRAY<STRING>;MAP<STRING,INT>;STRUCT<at:TIMESTAMP,n:INT>"
    columns = ", ".join(f"C{n} {kind}" for n, kind in enumerate(kinds.split(";")))
    given = {
        f"c{n}": pa.array([value], pa.map_(pa.string(), pa.int64()) if n == 7 else None) for n, value in enumerate(row)
    }
    engine.restore(Dataset(f"CREATE TABLE t ({columns}) STORED AS {stored}", {"t": pa.table(given)}))
    files = engine.query("SELECT input_file_name() FROM t", {}, PATIENCE).rows
    assert files[0][0].as_py().endswith(f"loaded.{stored.lower()}")
    assert rows(engine.read("t")) == [row]
    engine.query("INSERT OVERWRITE TABLE t SELECT * FROM t", {}, PATIENCE)
    assert rows(engine.read("t")) == [row]


def test_a_syntax_error_quotes_the_statement_as_written(engine):
    with pytest.raises(QueryError, match=r"(?s)PARSE_SYNTAX_ERROR.*\nSELECT id FROM src ORDER BY\n-+\^+$"):
        engine.query("SELECT id FROM src ORDER BY", {}, PATIENCE)
    ordered = engine.query("WITH s AS (TABLE src) SELECT id, id FROM s ORDER BY 1 DESC LIMIT 2", {}, PATIENCE).rows
    assert [column.to_pylist() for column in ordered] == [[3, 2], [3, 2]]


def test_a_value_that_would_break_a_text_table_is_refused(engine):
    ddl = "CREATE TABLE t (a STRING, b STRING) ROW FORMAT DELIMITED FIELDS TERMINATED BY ',' STORED AS TEXTFILE"
    with pytest.raises(QueryError, match=r"t\.a has a value with ',' in it"):
        engine.restore(Dataset(ddl, {"t": pa.table({"a": ["x, y"], "b": ["z"]})}))


def test_transform_runs_a_script_of_the_workspace(engine):
    files = {
        "job.hql": b"ADD FILE twice.py; SELECT TRANSFORM (id) USING 'python twice.py' AS n FROM src",
        "twice.py": b"import sys\nfor line in sys.stdin:\n    print(int(line) * 2)\n",
    }
    assert rows(engine.run(Program("job.hql", files), PATIENCE).rows) == [("2",), ("4",), ("6",)]


def test_a_drivers_changes_are_seen_and_its_session_ends_with_the_trial(engine):
    port, _ = engine.direct()
    cursor = hive.connect("127.0.0.1", engine.sandbox.connect(port), username="agent").cursor()
    before = engine.change_token("dws.daily")
    cursor.execute("ALTER TABLE dws.daily ADD COLUMNS (extra INT)")
    assert engine.change_token("dws.daily") != before
    cursor.execute("INSERT OVERWRITE TABLE src SELECT max(id) FROM src")
    assert rows(engine.read("src")) == [(3,)]
    engine.wipe()
    with pytest.raises(hive.OperationalError, match="Invalid"):
        cursor.execute("SELECT 1")


def test_an_added_jar_does_not_outlive_a_wipe(engine):
    engine.run(Program("job.sql", {"job.sql": b"ADD JAR kept.jar", "kept.jar": b"PK\5\6" + bytes(18)}), PATIENCE)
    assert engine.query("LIST JARS", {}, PATIENCE).rows.num_rows == 1
    engine.wipe()
    assert engine.query("LIST JARS", {}, PATIENCE).rows.num_rows == 0


def test_hives_own_readers_and_writers_are_counted(engine):
    with engine.metered() as counts:
        engine.query(
            "INSERT OVERWRITE TABLE dws.daily PARTITION (dt, shop) SELECT n + 1, dt, shop FROM dws.daily", {}, 60
        )
    with engine.metered() as idle:
        engine.query("SET a=1", {}, PATIENCE)
    assert counts["bytes_read"] - idle["bytes_read"] > 500
    assert [n for n, _, _ in rows(engine.read("dws.daily"))] == [8, 9, 10]
