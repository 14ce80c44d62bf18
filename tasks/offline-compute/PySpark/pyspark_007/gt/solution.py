from pyspark.sql import SparkSession, Window
from pyspark.sql import functions as F

spark = SparkSession.builder.enableHiveSupport().getOrCreate()

counter = Window.partitionBy("host", "device").orderBy("ts_ms")
(
    spark.table("ods.metric_sample")
    .where("metric = 'node_network_transmit_bytes_total' AND labels['device'] <> 'lo' AND NOT isnan(value)")
    .selectExpr("substring_index(labels['instance'], ':', 1) AS host", "labels['device'] AS device", "ts_ms", "value")
    .distinct()
    .withColumn("hour_start", F.date_trunc("hour", F.timestamp_millis(F.col("ts_ms") - 1)))
    .withColumn("delta", F.col("value") - F.lag("value").over(counter))
    .withColumn("gap_ms", F.col("ts_ms") - F.lag("ts_ms").over(counter))
    .where("gap_ms <= 30 * 60 * 1000")
    .groupBy("host", "hour_start")
    .agg(F.expr("sum(bigint(IF(delta < 0, value, delta)))"), F.expr("count_if(delta < 0)"))
    .write.insertInto("dws.host_egress_hourly", overwrite=True)
)
