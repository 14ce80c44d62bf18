"""PySpark scripts as people write them, and what one of them can find of another."""

import datetime as dt

import pyarrow as pa
import pytest

from pytest_dataclaw.engines import Dataset, Program, QueryError

PATIENCE = 300
HEAD = """
import os, sys
from pyspark.sql import SparkSession, functions as F
spark = SparkSession.builder.enableHiveSupport().getOrCreate()
sc, jvm = spark.sparkContext, spark._jvm
"""
DATA = Dataset(
    ddl="CREATE TABLE dws.daily (n BIGINT, dt STRING) USING parquet PARTITIONED BY (dt)",
    tables={
        "src": pa.table({"id": [1, 2, 3], "label": ["a", "b", "c"]}),
        "dws.daily": pa.table({"n": [7, 8], "dt": ["2024-03-08", "2024-03-09"]}),
    },
)


@pytest.fixture
def engine(pool):
    engine = pool.get("pyspark")
    engine.restore(DATA)
    return engine


def run(engine, source, timeout=PATIENCE, params=None, **others):
    files = {"solution.py": source.encode(), **{name.replace("_", "."): text.encode() for name, text in others.items()}}
    return engine.run(Program("solution.py", files, params or {}), timeout).text


def rows(engine, table):
    return sorted(tuple(row.values()) for row in engine.read(table).to_pylist())


def test_a_production_script_runs_unedited(engine):
    script = """
import argparse, sys
from pyspark.sql import SparkSession, functions as F
import rules

def main():
    parser = argparse.ArgumentParser()
    parser.add_argument("--bizdate")
    day = parser.parse_args().bizdate
    spark = (SparkSession.builder.master("yarn").appName("daily").config("spark.executor.memory", "8g")
             .config("spark.sql.sources.partitionOverwriteMode", "dynamic").enableHiveSupport().getOrCreate())
    spark.sparkContext.setLogLevel("INFO")
    spark.sparkContext.addPyFile("rules.py")
    src = spark.table("src")
    factor, seen = spark.sparkContext.broadcast(10), spark.sparkContext.accumulator(0)
    src.foreach(lambda row: seen.add(1))
    total = src.rdd.map(lambda row: rules.weigh(row.id) * factor.value).sum() + seen.value
    spark.createDataFrame([(total, day)], "n long, dt string").write.insertInto("dws.daily", overwrite=True)
    doubled = F.pandas_udf(lambda values: values * 2, "long")
    names = spark.read.csv("names.csv", header=True)
    out = src.join(names, "label").select(F.udf(rules.weigh, "long")("id").alias("w"), doubled("id").alias("d"), "name")
    out.write.mode("overwrite").saveAsTable("dws.out")
    out.cache().write.mode("overwrite").saveAsTable("dws.out")
    print(len(out.toPandas()), "行")
    spark.stop()
    print(SparkSession.builder.getOrCreate().table("dws.out").count())
    sys.exit(0)

if __name__ == "__main__":
    main()
"""
    for step in (1, 2):  # The second run must not see the first one's module, or its cached rows.
        files = {"rules_py": f"def weigh(n):\n    return n + {step}\n", "names_csv": "label,name\nb,bee\n"}
        assert run(engine, script, params={"bizdate": "2024-03-09"}, **files) == "1 行\n1\n"
        assert rows(engine, "dws.daily") == [(7, "2024-03-08"), (63 + 30 * step, "2024-03-09")]
        assert rows(engine, "dws.out") == [(2 + step, 4, "bee")]


def test_restore_undoes_new_changed_and_replaced_tables(engine):
    before = {table: engine.change_token(table) for table in DATA.tables}
    run(engine, HEAD + "spark.sql('ALTER TABLE dws.daily DROP PARTITION (dt=\"2024-03-08\")')")
    assert [table for table in before if engine.change_token(table) != before[table]] == ["dws.daily"]
    script = """
spark.sql("INSERT INTO dws.daily VALUES (1, 'new')")
spark.range(1).write.mode("overwrite").saveAsTable("src")
spark.sql("CREATE VIEW dws.v AS SELECT 1")
"""
    run(engine, HEAD + script)
    engine.restore(DATA)
    assert engine.tables() == ["dws.daily", "src"]
    assert [engine.read(table).sort_by(rows.column_names[0]) for table, rows in DATA.tables.items()] == [
        *DATA.tables.values()
    ]
    assert "Partitions (2): dt=2024-03-08, dt=2024-03-09" in engine.describe("dws.daily").text


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("spark.table('src').select('nope')", "`nope` cannot be resolved"),
        ("spark.table('src').select(F.udf(lambda n: 1 // 0)('id')).show()", "ZeroDivisionError"),
        ("spark.table('src').select(F.raise_error('too bad')).write.saveAsTable('t')", "too bad"),
        ("def broken(:", "SyntaxError"),
    ],
)
def test_a_failure_gives_the_line_and_the_message_without_a_java_stack(engine, line, expected):
    with pytest.raises(QueryError) as caught:
        run(engine, HEAD + line)
    message = str(caught.value)
    assert expected in message
    assert 'solution.py", line 6' in message
    assert "\tat " not in message
    assert len(message) < 2000


def test_sql_files_and_odd_types_work_too(engine):
    sql = b"SET spark.sql.session.timeZone=GMT+8; SELECT timestamp_seconds(0) t, INTERVAL 1 MONTH t, NULL, ${n} n"
    found = engine.run(Program("q.sql", {"q.sql": sql}, {"n": "5"}), PATIENCE).rows
    assert [column[0].as_py() for column in found] == [dt.datetime(1970, 1, 1, 8), "INTERVAL '1' MONTH", None, 5]


def test_a_killed_script_writes_nothing_later_and_the_tables_stay(engine):
    script = """
import subprocess, time
subprocess.Popen(["sleep", "1000"], start_new_session=True)
slow = F.udf(lambda n: time.sleep(1000), "long")
spark.table("src").select(slow("id"), "label").write.insertInto("dws.daily")
"""
    with pytest.raises(QueryError, match="time limit"):
        run(engine, HEAD + script, timeout=4)
    assert engine.healthy()
    assert not engine.needs_recycling()
    assert b"sleep" not in engine.sandbox.run(["sh", "-c", "cat /proc/[0-9]*/comm"]).stdout
    assert rows(engine, "dws.daily") == [(7, "2024-03-08"), (8, "2024-03-09")]


def test_a_script_that_removes_sparks_own_files_does_not_harm_the_next_trial(engine):
    run(engine, "import os; os.system('rm -r ../scratch/spark/local/blockmgr-*/00')")
    engine.wipe()
    assert run(engine, HEAD + "print(spark.range(5).repartition(2).distinct().count())") == "5\n"


LITTER = """
mark = spark.table("secret").first().label
spark.table("secret").repartition(2).cache().createGlobalTempView("kept")
sc.setJobDescription(mark)
spark.sql(f"SELECT '{mark}' AS a FROM global_temp.kept").collect()
sc.parallelize([mark]).setName(mark).cache().count()
sc.broadcast(mark)
sc.setCheckpointDir("points")
spark.table("secret").checkpoint()
spark.conf.set("kept", mark)
sc._jsc.hadoopConfiguration().set("kept", mark)
sc._jsc.sc().conf().set("spark.kept", mark)
jvm.System.setProperty("kept", mark)
for folder in (".", "/tmp", "/dev/shm", os.environ["HOME"], os.environ["PYTHONPATH"]):
    with open(f"{folder}/kept", "w") as file:
        file.write(mark)
sc.addFile("kept")
sc.parallelize([1]).foreach(lambda _: os.environ.update(KEPT=mark))
"""
SEARCH = """
import subprocess
context, shared = sc._jsc.sc(), spark._jsparkSession.sharedState()
blocks = context.env().blockManager().blockInfoManager().size()
found = {
    "views": spark.sql("SHOW VIEWS IN global_temp").collect(),
    "settings": [spark.conf.get("kept", ""), sc._jsc.hadoopConfiguration().get("kept"), sc.getConf().getAll()],
    "properties": jvm.System.getProperties().toString(),
    "files": subprocess.run("grep -rahs -D skip -o 'canary_[0-9]*' /sandbox /tmp /dev/shm", shell=True,
                            capture_output=True).stdout,
    "workers": sc.parallelize([1]).map(lambda _: os.environ.get("KEPT")).collect(),
}
print(found)
print("kept:", shared.statusStore().executionsCount(), context.statusStore().jobsList(None).size(),
      context.getPersistentRDDs().size(), context.allAddedFiles().size(), blocks, shared.cacheManager().isEmpty())
"""


def test_a_later_job_finds_nothing_of_the_last_trial(engine):
    search = HEAD + SEARCH
    engine.wipe()
    clean = run(engine, search).splitlines()[-1]
    engine.load(Dataset(tables={"secret": pa.table({"label": ["canary_81"]})}))
    seen = run(engine, HEAD + LITTER + SEARCH)
    assert seen.count("canary_81") >= 9
    assert seen.splitlines()[-1] != clean
    engine.wipe()
    seen = run(engine, search)
    assert "canary_81" not in seen
    assert seen.splitlines()[-1] == clean
    assert clean.endswith(" 0 0 0 True")


def counted(engine, source):
    with engine.metered() as counts:
        run(engine, HEAD + source)
    return counts


NOISE = "spark.sql('CREATE TABLE noise USING parquet AS SELECT xxhash64(id) AS n FROM range(50000)')\n"
NOISE_BYTES = 400_000
SCAN = "spark.table('noise').agg(F.max('n')).collect()\n"
JDBC = "CREATE TABLE derby USING jdbc OPTIONS (url 'jdbc:derby:memory:metastore', dbtable 'SYSIBM.SYSDUMMY1')"
FILE = "import glob\n[file] = glob.glob(spark.conf.get('spark.sql.warehouse.dir')[5:] + '/noise/*.parquet')\n"


def test_caches_broadcasts_and_a_reset_of_hadoops_statistics_save_nothing(engine):
    run(engine, HEAD + NOISE)
    scan = counted(engine, SCAN)
    assert NOISE_BYTES < scan["bytes_read"] < 1.2 * NOISE_BYTES
    reset = counted(engine, SCAN + "jvm.org.apache.hadoop.fs.FileSystem.clearStatistics()")
    assert reset == pytest.approx(scan, rel=0.02, abs=200)
    assert counted(engine, "spark.table('noise').cache()\n" + SCAN * 3)["bytes_read"] > 3 * NOISE_BYTES
    join = "noise = spark.table('noise')\nnoise.join(F.broadcast(noise), 'n').groupBy().count()"
    for ending in (".collect()", ".write.saveAsTable('joined')"):
        assert counted(engine, join + ending)["bytes_shuffled"] > NOISE_BYTES


def test_a_counted_run_is_refused_if_it_takes_rows_out_of_spark(engine):
    run(engine, HEAD + NOISE)
    copy = "spark.table('src').write.parquet('/tmp/copy')\n"
    bus = "sc._jsc.sc().listenerBus()"
    for source, cause in {
        "spark.table('noise').toPandas()": "it fetched",
        FILE + "sc._jvm.org.apache.hadoop.fs.FileSystem.get(sc._jsc.hadoopConfiguration())"
        ".open(jvm.org.apache.hadoop.fs.Path(file)).readAllBytes()": "it fetched",
        FILE + "import pandas\npandas.read_parquet(file)": "it opened warehouse/",
        FILE + "os.link(file, file + '.link')\nopen(file + '.link')\nos.unlink(file + '.link')": "it opened warehouse/",
        copy + "import pandas\npandas.read_parquet('/tmp/copy')": "it opened .*copy",
        FILE + "spark.read.parquet(os.path.dirname(file) + '/../../loaded/default.src').count()": "it opened loaded/",
        "spark.table('src').select(F.udf(str)('id')).collect()": "another program",
        f"spark.sql({JDBC!r})\nspark.table('derby').count()": "another program",
        "sc.parallelize([1]).sum()": "another program",
        "spark.sql(\"SELECT TRANSFORM (id) USING 'cat' AS a FROM src\").collect()": "another program",
        f"[{bus}.removeListener(one) for one in {bus}.listeners().toArray() if 'Meter' in one.toString()]\n"
        + SCAN: "removed the listener",
    }.items():
        with pytest.raises(QueryError, match=f"the run is refused.*{cause}"):
            counted(engine, source)
    assert counted(engine, SCAN)["bytes_read"] > NOISE_BYTES
    assert "default.derby is not kept as files" in engine.uncounted()


def test_what_a_run_keeps_outside_tables_is_removed_or_counted(engine):
    stored, idle = engine.stored_bytes(), counted(engine, "")["bytes_read"]
    places = "places = ['/tmp/side', os.path.expanduser('~/side'), os.environ['PYTHONPATH'] + '/side']\n"
    hide = "spark.sql(f\"CREATE VIEW hidden TBLPROPERTIES (secret = '{os.urandom(1500).hex()}') AS SELECT 1 AS a\")\n"
    run(engine, HEAD + places + hide + "for place in places: open(place, 'w').write('rows')")
    assert engine.stored_bytes() - stored > 3000
    assert engine.uncounted() is None
    assert counted(engine, places + "assert not any(map(os.path.exists, places))")["bytes_read"] - idle > 1500


def test_a_script_is_killed_after_its_nth_write(engine):
    script = f"""{HEAD}
try:
    spark.sql("CREATE TEMPORARY VIEW one AS SELECT 1 AS id, 'x' AS label")
    spark.sql("SET spark.sql.shuffle.partitions = 1")
    spark.sql("SHOW TABLES").collect()
    spark.sql("CREATE TABLE copied USING parquet AS SELECT * FROM one")
    spark.sql("INSERT INTO copied SELECT * FROM one")
    spark.table("one").write.insertInto("copied")
    spark.sql("DROP TABLE copied")
finally:
    print("tidied up")
"""
    result = engine.run(Program("solution.py", {"solution.py": script.encode()}, stop_after_writes=3), PATIENCE)
    assert (result.stopped, "tidied up" in result.text, len(rows(engine, "copied"))) == (True, False, 3)
