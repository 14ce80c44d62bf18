import argparse
from datetime import date, timedelta

from pyspark.sql import SparkSession, Window
from pyspark.sql import functions as F

TARGET = "dwd.subscriber_snapshot"
FIELDS = {"plan": "string", "seats": "int", "coupon": "string", "trial_ends": "date"}

parser = argparse.ArgumentParser()
parser.add_argument("--bizdate", required=True)
today = date.fromisoformat(parser.parse_args().bizdate)
spark = SparkSession.builder.enableHiveSupport().getOrCreate()
spark.conf.set("spark.sql.sources.partitionOverwriteMode", "dynamic")

# Yesterday's row is a creation at its own log position, so whatever is older falls away with the rows before it.
base = (
    spark.table(TARGET)
    .where(F.col("dt") == str(today - timedelta(days=1)))
    .select("subscriber_id", F.lit("c").alias("op"), "log_position", F.to_json(F.struct(*FIELDS)).alias("payload"))
)
changes = spark.table("ods.subscriber_change").where(F.col("dt") == str(today)).select(base.columns)
patch = F.from_json("payload", "map<string, string>")


def latest(name):
    return F.max_by(patch[name], F.when(F.map_contains_key(patch, name), F.col("log_position")))


(
    base.unionByName(changes)
    .withColumn(
        "reset", F.max(F.expr("IF(op = 'u', NULL, struct(log_position, op))")).over(Window.partitionBy("subscriber_id"))
    )
    .where("reset.op = 'c' AND log_position >= reset.log_position")
    .groupBy("subscriber_id")
    .agg(*[latest(name).cast(kind).alias(name) for name, kind in FIELDS.items()], F.max("log_position"))
    .withColumn("dt", F.lit(str(today)))
    .write.insertInto(TARGET, overwrite=True)
)
