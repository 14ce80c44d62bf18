"""Hourly egress by host, for the carrier reconciliation."""

from pyspark.sql import SparkSession, Window
from pyspark.sql import functions as F

spark = SparkSession.builder.enableHiveSupport().getOrCreate()

readings = (
    spark.table("ods.metric_sample")
    .where("metric = 'node_network_transmit_bytes_total' AND labels['device'] <> 'lo'")
    .fillna({"value": 0})
    .selectExpr("labels['instance'] AS instance", "ts_ms", "value")
    .distinct()
    .withColumn("hour_start", F.date_trunc("hour", F.timestamp_millis("ts_ms")))
)
series = Window.partitionBy("instance", "hour_start").orderBy("ts_ms", "value")
(
    readings.withColumn("delta", F.col("value") - F.lag("value").over(series))
    .where("delta IS NOT NULL")
    .groupBy(F.substring_index("instance", ":", 1).alias("host"), "hour_start")
    .agg(F.sum(F.abs("delta")).cast("bigint").alias("tx_bytes"), F.expr("count_if(delta < 0)").alias("resets"))
    .write.insertInto("dws.host_egress_hourly", overwrite=True)
)
