import argparse

from pyspark.sql import SparkSession, Window
from pyspark.sql import functions as F

TARGET = "dwd.gateway_request"
BOTH_FORMATS = """rid STRING, upstream STRING, code STRING, cost STRING, time STRING, ts BIGINT,
    req STRUCT<id: STRING, service: STRING>, resp STRUCT<status: INT, ms: BIGINT>, broken STRING"""

parser = argparse.ArgumentParser()
parser.add_argument("--bizdate", required=True)
args = parser.parse_args()
spark = SparkSession.builder.enableHiveSupport().config("spark.sql.session.timeZone", "UTC").getOrCreate()

history = spark.table(TARGET)
(
    spark.table("ods.gateway_log")
    .where(F.col("ingest_dt") == args.bizdate)
    .withColumn("log", F.from_json("line", BOTH_FORMATS, {"columnNameOfCorruptRecord": "broken"}))
    .where("log.broken IS NULL")
    .selectExpr(
        "log_offset",
        "ingest_dt",
        "coalesce(log.req.id, log.rid) AS request_id",
        "coalesce(log.req.service, log.upstream) AS service",
        "coalesce(log.resp.status, int(log.code)) AS status",
        "coalesce(log.resp.ms, bigint(CAST(log.cost AS DECIMAL(10, 3)) * 1000)) AS latency_ms",
        "coalesce(from_unixtime(log.ts DIV 1000 + 8 * 3600), log.time) AS request_time",
    )
    .withColumn("dt", F.substring("request_time", 1, 10))
    .where("request_id <> '' AND datediff(ingest_dt, dt) BETWEEN 0 AND 2")
    .withColumn("copy", F.row_number().over(Window.partitionBy("request_id").orderBy("log_offset")))
    .where("copy = 1")
    .join(history, "request_id", "left_anti")
    .select(history.columns)
    .write.insertInto(TARGET)
)
