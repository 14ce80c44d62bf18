"""Hive DDL, `LOAD DATA`, paths and command-line clients as a cluster has them."""

import gzip
import io
import zipfile
from decimal import Decimal

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from pytest_dataclaw.engines import Dataset, Program, QueryError, engine_spec
from pytest_dataclaw.engines.spark.statements import read_script
from pytest_dataclaw.kinds.pipeline.runners import Target, runner_for

PATIENCE = 300
LZO = """STORED AS INPUTFORMAT 'com.hadoop.mapred.DeprecatedLzoTextInputFormat'
    OUTPUTFORMAT 'org.apache.hadoop.hive.ql.io.HiveIgnoreKeyTextOutputFormat'"""
STORAGES = {
    "lzo": f"ROW FORMAT DELIMITED FIELDS TERMINATED BY '\\t' {LZO}",
    "openx": "ROW FORMAT SERDE 'org.openx.data.jsonserde.JsonSerDe' STORED AS TEXTFILE TBLPROPERTIES ('a'='b')",
    "jsonfile": "STORED AS JSONFILE",
    "regex": "ROW FORMAT SERDE 'org.apache.hadoop.hive.serde2.RegexSerDe' WITH SERDEPROPERTIES ('input.regex'='(.)')",
    "hbase": "STORED BY 'org.apache.hadoop.hive.hbase.HBaseStorageHandler' WITH SERDEPROPERTIES ('m'=':key,f:v')",
    "skewed": "SKEWED BY (id) ON (1, 2) STORED AS DIRECTORIES STORED AS ORCFILE",
}


def rows(table):
    return sorted((tuple(row.values()) for row in table.to_pylist()), key=repr)


@pytest.fixture
def engine(pool):
    engine = pool.get("hivesql")
    engine.wipe()
    return engine


def run(engine, script, files):
    return engine.run(Program("job.sql", {"job.sql": script.encode(), **files}), PATIENCE)


def test_only_a_declared_parameter_is_filled_in_without_braces():
    sql = r"SELECT '$day', t_$day, '$days', '\$day', '$.day', '$own'"
    filled = r"SELECT '7', t_7, '$days', '\$day', '$.day', '$own'"
    assert read_script(f"SET hivevar:own=1; {sql}", {"day": "7"}).statements == [filled]
    assert read_script(sql, {"day": "7"}, from_shell=True).statements == [sql]


def test_storage_that_the_engine_lacks_is_replaced_with_a_notice(engine):
    ddl = "ADD JAR /opt/hive/lib/json-serde.jar;" + "".join(
        f"CREATE EXTERNAL TABLE `ods.{name}` (id INT, note STRING, PRIMARY KEY (id) DISABLE NOVALIDATE) {storage};"
        for name, storage in STORAGES.items()
    )
    ddl += """CREATE TABLE ods.packed (id INT) STORED AS PARQUET TBLPROPERTIES ("parquet.compression"="lzo");
        LOAD DATA LOCAL INPATH '/home/etl/first_rows.txt' INTO TABLE ods.lzo"""
    given = pa.table({"id": [1], "note": ["a\tb\nc"]})
    notices = "\n".join(engine.load(Dataset(ddl, {f"ods.{name}": given for name in STORAGES})))
    for cause in (
        "json-serde.jar",
        "LzoText",
        "openx",
        "jsonfile",
        "RegexSerDe",
        "HBase",
        "SKEWED",
        "lzo is",
        "first_",
    ):
        assert cause in notices
    for name in STORAGES:
        assert rows(engine.read(f"ods.{name}")) == [(1, "a\tb\nc")]
    script = """INSERT INTO `ods.packed` SELECT a.id FROM `ods.lzo` a, `ODS.regex` b;
        SELECT `t.id` AS `ods.lzo` FROM (SELECT id AS `t.id` FROM `ods.packed`) t"""
    assert engine.query(script, {}, PATIENCE).rows.to_pylist() == [{"ods.lzo": 1}]


def test_load_data_reads_files_as_the_ddl_lays_them_out(engine):
    parquet = io.BytesIO()
    pq.write_table(pa.table({"id": pa.array([8], pa.int32()), "note": ["columnar"]}), parquet)
    script = f"""
        CREATE TABLE tabs (id INT, note STRING, tags ARRAY<STRING>) PARTITIONED BY (dt STRING)
        ROW FORMAT DELIMITED FIELDS TERMINATED BY '\\t' COLLECTION ITEMS TERMINATED BY '|' NULL DEFINED AS '' {LZO}
        TBLPROPERTIES ('skip.header.line.count'='1');
        LOAD DATA INPATH 'hdfs://nn:8020/origin/day' OVERWRITE INTO TABLE tabs PARTITION (dt='x');
        CREATE TABLE plain (id INT, note STRING);
        LOAD DATA LOCAL INPATH 'plain.txt' INTO TABLE plain;
        LOAD DATA LOCAL INPATH 'plain.parquet' INTO TABLE plain;
        CREATE TABLE events (who STRUCT<userid: STRING>, paid DECIMAL(30, 10))
        ROW FORMAT SERDE 'org.apache.hive.hcatalog.data.JsonSerDe';
        LOAD DATA LOCAL INPATH '/logs/*.gz' INTO TABLE events;
        CREATE EXTERNAL TABLE quoted (id STRING, note STRING)
        ROW FORMAT SERDE 'org.apache.hadoop.hive.serde2.OpenCSVSerde' LOCATION 's3a://bucket/quoted'
        TBLPROPERTIES ('skip.header.line.count'='1');
        CREATE TABLE wide (id INT, note STRING)
        ROW FORMAT SERDE 'org.apache.hadoop.hive.contrib.serde2.MultiDelimitSerDe'
        WITH SERDEPROPERTIES ('field.delim'='||');
        LOAD DATA LOCAL INPATH 'wide.txt' INTO TABLE wide;
        INSERT OVERWRITE DIRECTORY 'hdfs:///export' ROW FORMAT DELIMITED FIELDS TERMINATED BY ',' SELECT * FROM wide;
    """
    files = {
        "origin/day/a": b"id\tnote\ttags\r\n1\t\tx|y\r\n",
        "origin/day/b": "id\tnote\ttags\n2\t张三\tz\n".encode(),
        "origin/day/_SUCCESS": b"",
        "plain.txt": b"7\x01\\N\n",
        "plain.parquet": parquet.getvalue(),
        "logs/1.gz": gzip.compress(b'{"Who": {"userId": "u"}, "paid": 12345678901234567.0000000001}\n'),
        "quoted/q.csv": b'id,note\n1,"a,b"\n',
        "wide.txt": b"3||a|b\n",
    }
    run(engine, script, files)
    left = engine.sandbox.get(engine.sandbox.workspace)
    assert [content for name, content in left.items() if name.startswith("export/")] == [b"3,a|b\n"]
    assert {"origin/day/a", "plain.txt"} & left.keys() == {"plain.txt"}
    assert {name: rows(engine.read(name)) for name in engine.tables()} == {
        "tabs": [(1, None, ["x", "y"], "x"), (2, "张三", ["z"], "x")],
        "plain": [(7, None), (8, "columnar")],
        "events": [({"userid": "u"}, Decimal("12345678901234567.0000000001"))],
        "quoted": [("1", "a,b")],
        "wide": [(3, "a|b")],
    }
    with pytest.raises(QueryError, match=r"absent\.txt"):
        run(engine, "LOAD DATA LOCAL INPATH 'absent.txt' INTO TABLE plain", {})


def test_a_delimited_table_still_holds_any_value(engine):
    ddl = "CREATE TABLE t (a STRING, b STRING) ROW FORMAT DELIMITED FIELDS TERMINATED BY ',';"
    ddl += "LOAD DATA LOCAL INPATH 'seed.csv' INTO TABLE t"
    engine.load(Dataset(ddl, {"t": pa.table({"a": ["x,y\nz"], "b": ["\\N"]})}, files={"seed.csv": b"p,q\n"}))
    assert rows(engine.read("t")) == [("p", "q"), ("x,y\nz", "\\N")]


SALES = Dataset(tables={"ods.sales": pa.table({"shop": ["南", None], "amount": [15e6, 2.5], "ok": [True, False]})})


def run_shell(engine, pool, script, files, seconds=PATIENCE):
    program = Program("solution.sh", {"solution.sh": script.encode(), **files}, {"day": "03-09"})
    return runner_for(engine_spec("hivesql"), "shell").run(Target(engine, pool.runtime, (), ["out"]), program, seconds)


def test_the_sql_clients_take_their_usual_options(engine, pool):
    engine.load(SALES)
    script = r"""set -e
        hive=/opt/module/hive/bin/hive
        $hive -S -e "set spark.executor.memory=4g; select * from ods.sales order by amount; show tables in ods"
        cd sql
        hive --database ods -hivevar day=$1 --hiveconf least=3 -i init.hql -f /sql/count.hql
        beeline -u 'jdbc:hive2:///ods;auth=noSasl' -n etl -p --silent=true \
            --outputformat=csv2 --hivevar n=7 -e 'select ${n} as n, "${env:day}" as d, "$n" as bare from sales limit 1'
        echo 'select 1 as a;' | spark-sql --conf spark.executor.cores=2 --hiveconf hive.cli.print.header=true
        hive -e "insert overwrite local directory '../out' select shop, ok from ods.sales where ok" &
        wait
        hive -e "select nothing from ods.sales" 2>/dev/null || echo failed
    """
    count = "-- 大额销售的笔数\nselect '${day}', '${label}', count(*) from sales where amount > ${hiveconf:least};"
    files = {
        "sql/init.hql": b"source more.hql;",
        "sql/more.hql": b"set hivevar:label=big",
        "sql/count.hql": f"{count}\nquit;\nselect 2".encode("gbk"),
    }
    result = run_shell(engine, pool, script, files)
    assert result.text.splitlines() == [
        *("NULL\t2.5\tfalse", "南\t1.5E7\ttrue", "sales"),
        "03-09\tbig\t1",
        *("n,d,bare", "7,03-09,$n"),
        *("a", "1"),
        "failed",
    ]
    assert list(result.files.values()) == ["南\x01true\n".encode()]


JOB = b"""
import sys
from pyspark import SparkFiles
from pyspark.sql import SparkSession
from packed import twice

spark = SparkSession.builder.getOrCreate()
print(open(SparkFiles.get("a.conf")).read(), open("b").read(), spark.conf.get("spark.job.day"))
print(spark.table("ods.sales").count(), spark.read.csv("/data/in/local.txt").count())
spark.sparkContext.textFile(sys.argv[1]).map(twice).saveAsTextFile("s3a://bucket/staged")
spark.range(1).write.csv("/counted")
"""


def test_spark_submit_ships_files_and_shares_them_with_the_script(engine, pool):
    engine.load(SALES)
    with zipfile.ZipFile(packed := io.BytesIO(), "w") as archive:
        archive.writestr("packed.py", "def twice(text): return text * 2")
    script = r"""set -e
        echo x > local.txt; hdfs dfs -mkdir -p /data/in; hdfs dfs -put local.txt /data/in
        hadoop fs -test -e /staged || echo new
        $SPARK_HOME/bin/spark-submit --master yarn --verbose --py-files lib/deps.zip --files conf/a.conf,conf/b.conf#b \
            --conf spark.job.day=$day jobs/job.py hdfs:///data/in
        hadoop fs -test -e /staged/_SUCCESS; hadoop fs -test -e /counted/_SUCCESS; hadoop fs -rm -r /counted
        hadoop fs -getmerge /staged out; hadoop fs -rm -r /staged; hadoop fs -ls /data/in | awk 'NR > 1 {print $8}'
    """
    files = {"jobs/job.py": JOB, "lib/deps.zip": packed.getvalue(), "conf/a.conf": b"A", "conf/b.conf": b"B"}
    result = run_shell(engine, pool, script, files)
    assert (result.text, result.files) == ("new\nA B 03-09\n2 1\n/data/in/local.txt\n", {"out": b"xx\n"})


def test_a_shell_job_ends_at_its_time_limit_and_the_engine_goes_on(engine, pool):
    with pytest.raises(QueryError, match="time limit of 3 s"):
        run_shell(engine, pool, 'sleep 600 & hive -e "select max(id % 7) from range(1000000000000)"', {}, seconds=3)
    assert run_shell(engine, pool, "grep -slx sleep /proc/*/comm; hive -e 'select 1'", {}).text == "1\n"
