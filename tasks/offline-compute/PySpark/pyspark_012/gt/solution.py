import argparse

from pyspark.sql import SparkSession, Window
from pyspark.sql import functions as F

parser = argparse.ArgumentParser()
parser.add_argument("--bizdate", required=True)
bizdate = parser.parse_args().bizdate
spark = SparkSession.builder.enableHiveSupport().getOrCreate()
spark.conf.set("spark.sql.sources.partitionOverwriteMode", "dynamic")


def minute(column):
    """The minute of the business day; anything earlier is its start, and anything later or null its end."""
    offset = (F.col(column).cast("long") - F.lit(bizdate).cast("timestamp").cast("long")) / 60
    return F.greatest(F.least(offset.cast("int"), F.lit(1440)), F.lit(0))


def edges(start, end, size):
    return F.inline(
        F.array(
            F.struct(minute(start).alias("t"), size.alias("step")),
            F.struct(minute(end).alias("t"), (-size).alias("step")),
        )
    )


# Each scheduler numbers its own jobs, and may use a number again once its job has ended.
number = Window.partitionBy("scheduler", "job_id").orderBy("event_time", "seq")
job = Window.partitionBy("scheduler", "job_id", "use").orderBy("event_time", "seq")
# The hardware samples show that the new scheduler reports changes in size.
size = F.when(F.col("scheduler") == "kestrel", F.sum("alloc.gpus").over(job)).otherwise(F.col("gpus"))
usage = (
    spark.table("ods.gpu_job_event")
    .dropDuplicates()
    .withColumn("use", F.count_if(F.col("seq") == 1).over(number))
    .withColumns({name: F.last(f"alloc.{name}", True).over(job) for name in ("pool", "gpus")})
    .withColumn("gpus", size)
    .withColumn("until", F.lead("event_time").over(job))
    .join(spark.table("dim.gpu_job_state").where("holds_gpu"), "state", "left_semi")
    .join(spark.table("dim.gpu_project"), "project", "left")
    .fillna({"team": "未归属"})
    .select("team", "pool", edges("event_time", "until", F.col("gpus")))
    .localCheckpoint()
)
outages = (
    spark.table("ods.gpu_outage")
    .select("pool", edges("started_at", "ended_at", F.lit(1)))
    .withColumnRenamed("step", "down")
)
prices = spark.table("dim.gpu_price").withColumn("t", minute("effective_at"))
quotas = spark.table("dim.gpu_quota").withColumn("t", minute("effective_at"))
pool_changes = usage.select("team", "pool").distinct().join(outages.unionByName(prices, True), "pool")

# Between two consecutive changes of any kind, everything that the bill depends on is constant.
sweep = Window.partitionBy("team", "pool").orderBy("t")
(
    usage.unionByName(pool_changes, True)
    .unionByName(quotas, True)
    .groupBy("team", "pool", "t")
    .agg(
        *[F.sum(name).alias(name) for name in ("step", "down")],
        *[
            F.max_by(name, F.when(F.col(name).isNotNull(), F.col("effective_at"))).alias(name)
            for name in ("price", "quota")
        ],
    )
    .select(
        "team",
        "pool",
        (F.lead("t").over(sweep) - F.col("t")).alias("minutes"),
        F.sum("step").over(sweep).alias("gpus"),
        F.sum("down").over(sweep).alias("outages"),
        F.last("price", True).over(sweep).alias("price"),
        F.last("quota", True).over(sweep).alias("quota"),
    )
    .where("gpus > 0 AND minutes > 0")
    .withColumn("charged", F.expr("IF(outages > 0, 0, minutes)"))
    .withColumn("burst", F.expr("greatest(gpus - coalesce(quota, 0), 0)"))
    .groupBy("team", "pool")
    .agg(
        F.expr("sum(gpus * minutes)"),
        F.expr("sum(burst * charged)"),
        F.max("gpus"),
        F.expr("round(sum((gpus + 0.5 * burst) * charged * price) / 6000, 2)"),
    )
    .withColumn("dt", F.lit(bizdate))
    .write.insertInto("dws.gpu_bill_daily", overwrite=True)
)
