from pyspark.sql import SparkSession, Window
from pyspark.sql import functions as F

spark = SparkSession.builder.enableHiveSupport().getOrCreate()

budgets = spark.table("ods.plan_budget_log").select(
    F.col("plan_id").alias("budget_plan"),
    F.expr("nullif(budget_yuan, 0) * 100").alias("cap"),
    "set_at",
    F.lead("set_at").over(Window.partitionBy("plan_id").orderBy("set_at")).alias("until"),
)
in_force = F.expr("plan_id = budget_plan AND clicked_at >= set_at AND (until IS NULL OR clicked_at < until)")
device = Window.partitionBy("plan_id", "device_id").orderBy("clicked_at", "click_id")


def charge(spent, click):
    # least() skips a null cap, which is no budget at all.
    return F.greatest(spent, F.least(spent + click.bid_fen, click.cap))


(
    spark.table("ods.ad_click")
    .withColumn("gap", F.col("clicked_at").cast("long") - F.lag("clicked_at").over(device).cast("long"))
    .where("coalesce(device_id, '') = '' OR gap IS NULL OR gap >= 60")
    .join(F.broadcast(budgets), in_force, "left")
    .groupBy("plan_id", F.to_date(F.from_utc_timestamp("clicked_at", "Asia/Shanghai")).alias("charge_date"))
    .agg(
        F.sort_array(F.collect_list(F.struct("clicked_at", "click_id", "bid_fen", "cap"))).alias("clicks"),
        F.sum("bid_fen").alias("bids"),
    )
    .withColumn("charged_fen", F.aggregate("clicks", F.lit(0).cast("long"), charge))
    .selectExpr("plan_id", "charge_date", "size(clicks)", "charged_fen", "bids - charged_fen")
    .write.insertInto("dws.plan_charge_daily", overwrite=True)
)
