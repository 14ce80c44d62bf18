from pyspark.sql import SparkSession
from pyspark.sql import functions as F

spark = SparkSession.builder.enableHiveSupport().getOrCreate()


def tidy(value):
    return F.trim(F.regexp_replace(value, r"\s+", " "))


scans = (
    spark.table("ods.config_scan")
    .where("exit_code = 0")
    .groupBy("host")
    .agg(F.max_by("settings", "scanned_at").alias("found"))
)
baselines = spark.table("dim.config_baseline").select("layer", "target", F.explode("settings").alias("param", "value"))
applies = F.expr("layer = '全局' OR (layer = '角色' AND target = role) OR (layer = '主机' AND target = host)")
precedence = F.expr("array_position(array('全局', '角色', '主机'), layer)")
(
    spark.table("dim.cmdb_host")
    .where("status = '在线'")
    .join(F.broadcast(baselines), applies)
    .groupBy("host", "param")
    .agg(tidy(F.max_by("value", precedence)).alias("expected"))
    .join(scans, "host")
    .withColumn("actual", tidy(F.col("found")[F.col("param")]))
    .where("expected <> '*' AND expected IS DISTINCT FROM actual")
    .selectExpr("host", "param", "IF(actual IS NULL, '缺失', '不一致')", "expected", "actual")
    .write.insertInto("ads.config_drift", overwrite=True)
)
