"""推广计划日账单。"""

from pyspark.sql import SparkSession, Window
from pyspark.sql import functions as F

spark = SparkSession.builder.enableHiveSupport().getOrCreate()

# 一分钟内的连点只留一次
same_minute = Window.partitionBy("plan_id", "device_id", F.date_trunc("minute", "clicked_at")).orderBy("click_id")
clicks = spark.table("ods.ad_click").withColumn("n", F.row_number().over(same_minute)).where("n = 1")
budgets = spark.table("ods.plan_budget_log").groupBy("plan_id").agg(F.max_by("budget_yuan", "set_at").alias("budget"))
(
    clicks.join(budgets, "plan_id")
    .groupBy("plan_id", F.to_date(F.from_utc_timestamp("clicked_at", "Asia/Shanghai")).alias("charge_date"), "budget")
    .agg(F.count("*").alias("valid_clicks"), F.sum("bid_fen").alias("bids"))
    .withColumn("charged_fen", F.least("bids", F.col("budget") * 100))
    .selectExpr("plan_id", "charge_date", "valid_clicks", "charged_fen", "bids - charged_fen AS waived_fen")
    .write.insertInto("dws.plan_charge_daily", overwrite=True)
)
