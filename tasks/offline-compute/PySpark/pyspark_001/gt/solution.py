import argparse

from pyspark.sql import SparkSession, Window
from pyspark.sql import functions as F

UNITS = {"m": 0.001, "k": 1e3, "M": 1e6, "G": 1e9, "Ki": 2.0**10, "Mi": 2.0**20, "Gi": 2.0**30}

parser = argparse.ArgumentParser()
parser.add_argument("--bizdate", required=True)
args = parser.parse_args()
spark = SparkSession.builder.enableHiveSupport().getOrCreate()


def request(container, resource):
    text = F.coalesce(container["requests"][resource], F.col("default_requests")[resource], F.lit("0"))
    scales = F.create_map(*[F.lit(item) for pair in UNITS.items() for item in pair])
    scale = F.coalesce(scales[F.regexp_extract(text, "[A-Za-z]*$", 0)], F.lit(1.0))
    return F.regexp_extract(text, "^[0-9.]+", 0).cast("double") * scale


def reserved(resource):
    main = F.aggregate("containers", F.lit(0.0), lambda total, container: total + request(container, resource))
    init = F.array_max(F.transform("init_containers", lambda container: request(container, resource)))
    return F.greatest(main, init)


newest = Window.partitionBy("pod_uid").orderBy(F.col("resource_version").cast("bigint").desc())
(
    spark.table("ods.k8s_pod_snapshot")
    .where(F.col("dt") == args.bizdate)
    .withColumn("position", F.row_number().over(newest))
    .where("position = 1 AND phase IN ('Running', 'Pending')")
    .join(F.broadcast(spark.table("dim.k8s_namespace")), "namespace", "left")
    .groupBy(F.coalesce("team", F.lit("unowned")).alias("team"))
    .agg(
        F.count("*").alias("pods"),
        F.sum(F.round(reserved("cpu") * 1000).cast("bigint")).alias("cpu_millicores"),
        F.sum(F.round(reserved("memory")).cast("bigint")).alias("memory_bytes"),
    )
    .write.insertInto("ads.team_reservation", overwrite=True)
)
