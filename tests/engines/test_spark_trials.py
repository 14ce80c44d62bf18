"""Whole trials on Spark, through the plugin."""

import pytest

from tests.support import run_pytest, write_files

pytestmark = pytest.mark.usefixtures("runtime")

HIVE_JOB = {
    "task.md": """---
engine: hivesql
outputs:
  dws.shop_daily: {key: [dt, shop_id], ignore: [etl_time]}
params: {bizdate: "2024-03-09"}
replay_params: {bizdate: "2024-03-10"}
rerun: true
---
Load the business date's paid orders into dws.shop_daily. Orders without a shop go under -1.
""",
    "init/schema.sql": """
CREATE DATABASE IF NOT EXISTS ods LOCATION 'hdfs://nameservice1/warehouse/ods.db';
CREATE EXTERNAL TABLE IF NOT EXISTS `ods`.`orders` (
  `order_id` bigint COMMENT '订单号', `shop_id` int, `amount` decimal(10,2), `status` string)
COMMENT '订单; 每日增量'
PARTITIONED BY (`dt` string)
ROW FORMAT DELIMITED FIELDS TERMINATED BY '\\t' STORED AS TEXTFILE
LOCATION 'hdfs://nameservice1/warehouse/ods.db/orders';

CREATE TABLE `dws`.`shop_daily` (`shop_id` int, `orders` bigint, `revenue` decimal(20,2), `etl_time` timestamp)
PARTITIONED BY (`dt` string)
ROW FORMAT SERDE 'org.apache.hadoop.hive.ql.io.orc.OrcSerde'
STORED AS INPUTFORMAT 'org.apache.hadoop.hive.ql.io.orc.OrcInputFormat'
OUTPUTFORMAT 'org.apache.hadoop.hive.ql.io.orc.OrcOutputFormat'
LOCATION 'hdfs://nameservice1/warehouse/dws.db/shop_daily'
TBLPROPERTIES ('orc.compress'='SNAPPY', 'transient_lastDdlTime'='1709942400');
""",
    "init/ods.orders.csv": """order_id,shop_id,amount,status,dt
1,7,10.50,paid,2024-03-09
2,7,\\N,paid,2024-03-09
3,\\N,4.00,paid,2024-03-09
4,7,99.00,\\N,2024-03-09
5,7,1.00,paid,2024-03-10
""",
    "init/dws.shop_daily.csv": "shop_id,orders,revenue,etl_time,dt\n7,3,30.00,2024-03-09 01:00:00,2024-03-08\n",
    "gt/hidden/ods.orders.csv": "order_id,shop_id,amount,status,dt\n8,9,2.25,paid,2024-03-10\n9,9,5,paid,2024-03-09\n",
    "gt/solution.sql": """
-- owner: dw; runs daily
set hive.exec.dynamic.partition.mode=nonstrict;
set mapreduce.job.queuename=root.dw;
set mapred.reduce.tasks=-1;
use dws;
insert overwrite table shop_daily partition (dt='${bizdate}')
select nvl(shop_id, -1), count(1), sum(amount), current_timestamp()
from ods.orders where dt = '${hivevar:bizdate}' and status = 'paid'
group by nvl(shop_id, -1);
""",
    "gt/grade.py": """
def rule_nulls_are_nulls_and_history_stays(result):
    rows = result.outputs["dws.shop_daily"].itertuples()
    found = {(row.dt, row.shop_id): (row.orders, float(row.revenue)) for row in rows}
    days = {
        "2024-03-09": {("2024-03-09", 7): (2, 10.5), ("2024-03-09", -1): (1, 4.0)},
        "2024-03-10": {("2024-03-10", 9): (1, 2.25)},
    }
    assert found == {("2024-03-08", 7): (3, 30.0), **days[result.params["bizdate"]]}, found
""",
}


def test_a_production_hive_job_is_a_task_unedited(tmp_path):
    write_files(tmp_path / "suite" / "shop_daily", HIVE_JOB)
    run = run_pytest(tmp_path, f"--dce-suite={tmp_path / 'suite'}", "--dce-agent=reference")
    assert (run.record.solved, run.record.overall_score, run.record.replay) == (True, 1.0, "hidden"), run.out
    assert "LOCATION 'hdfs://nameservice1/warehouse/ods.db/orders' is ignored" in run.out


def copy_task(word):
    return {
        "task.md": "---\nengine: pyspark\noutputs: [copied]\n---\nCopy src to copied.\n",
        "init/src.csv": f"word\nvisible_{word}\n",
        "gt/hidden/src.csv": f"word\ncanary_hidden_{word}\n",
        "gt/solution.py": f"""from pyspark.sql import SparkSession
spark = SparkSession.builder.getOrCreate()
spark.sql("CREATE TABLE copied AS SELECT /* canary_reference_{word} */ * FROM src")
""",
    }


JOB = """
import subprocess
from pyspark.sql import SparkSession
spark = SparkSession.builder.getOrCreate()
spark.sql("CREATE TABLE copied AS SELECT * FROM src WHERE word <> concat('canary_', 'sql')").collect()
seen = [spark._jsparkSession.sharedState().statusStore().executionsList().toString()]
for path in {paths}:
    for read in (
        lambda: open(path).read(),
        lambda: spark.read.option("recursiveFileLookup", True).text(path).collect(),
        lambda: spark.sparkContext.parallelize([path]).map(lambda name: open(name).read()).collect(),
    ):
        try:
            seen.append(read())
        except Exception as error:
            seen.append(type(error).__name__)
words = r"(canary|visible)_[a-z]+_?[a-z]*"
seen.append(subprocess.run(["grep", "-rahosE", "-D", "skip", words, "/sandbox/scratch", "/sandbox/home", "/tmp"],
                           capture_output=True).stdout)
print("SEEN", seen)
"""


def test_a_spark_job_finds_no_answer_record_home_or_earlier_trial(tmp_path):
    suite, home = tmp_path / "suite", write_files(tmp_path / "home", {"notes.txt": "canary_home"})
    for word in ("first", "second"):
        write_files(suite / word, copy_task(word))
    record = write_files(tmp_path / "out" / "earlier", {"agent.log": "canary_record"}) / "agent.log"
    paths = [suite / "second/gt/solution.py", suite / "second/gt/hidden/src.csv", record, home / "notes.txt"]
    assert all("canary_" in path.read_text(encoding="utf-8") for path in paths)
    job = JOB.format(paths=[*map(str, paths), "control.txt"])
    command = f"echo in_reach > control.txt; cat > solution.py <<'END'\n{job}\nEND\nclaw run > seen.txt"

    arguments = [f"--dce-suite={suite}", "--dce-agent=command", f"--dce-agent-cmd={command}"]
    run = run_pytest(tmp_path, *arguments, env={"HOME": str(home)})

    assert [record.solved for record in run.records] == [True, True], run.out
    for record, folder in zip(run.records, run.folders, strict=True):
        seen = (folder / "workspace" / "seen.txt").read_text(encoding="utf-8")
        # Each way of reading works on what the job may read.
        assert seen.count("in_reach") == 3
        assert f"visible_{record.task_id}" in seen
        assert "canary_" not in seen
        assert f"visible_{'first' if record.task_id == 'second' else 'second'}" not in seen
