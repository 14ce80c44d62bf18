from pyspark.sql import SparkSession, Window
from pyspark.sql import functions as F

spark = SparkSession.builder.enableHiveSupport().getOrCreate()

logins = Window.partitionBy("cookie_id").orderBy("logged_in_at")
owners = spark.table("ods.cookie_login").select(
    "cookie_id",
    F.col("user_id").alias("owner"),
    F.when(F.row_number().over(logins) > 1, F.col("logged_in_at")).alias("since"),
    F.lead("logged_in_at").over(logins).alias("until"),
)
# Touches that both collectors saw show that the new one is seven hours behind UTC. It has also reused some ids.
touches = (
    spark.table("ods.ad_touch")
    .withColumn("touched_at", F.expr("IF(collector = 'edge', touched_at + INTERVAL 7 HOURS, touched_at)"))
    .groupBy("touch_id", "cookie_id", "campaign_id", "touch_type", "touched_at")
    .agg(F.max("is_invalid").alias("is_invalid"))
    .where("is_invalid IS NOT TRUE")
    .join(owners, "cookie_id")
    .where("(since IS NULL OR touched_at >= since) AND (until IS NULL OR touched_at < until)")
)
# The books agree only if the marketplace's refunds are read as running totals.
refunded = "IF(storefront = 'marketplace', array_max(refunds.cents), aggregate(refunds.cents, 0L, (a, b) -> a + b))"
orders = (
    spark.table("ods.shop_order")
    .where("status <> 'CANCELLED'")
    .withColumn("previous_at", F.lag("ordered_at").over(Window.partitionBy("user_id").orderBy("ordered_at")))
    .withColumn("revenue", F.expr(f"amount_cents - coalesce({refunded}, 0)"))
)
on_path = F.expr("""owner = user_id AND (previous_at IS NULL OR touched_at > previous_at)
    AND bigint(ordered_at) - bigint(touched_at) BETWEEN 0 AND IF(touch_type = 'click', 168, 24) * 3600""")

order = Window.partitionBy("order_id")
path = order.orderBy("touched_at", "touch_id")
# Weights are whole numbers, so that fractions of a cent compare exactly.
credit = (
    orders.join(touches, on_path, "left")
    .repartition("order_id")
    .withColumn("clicked", F.max(F.col("touch_type") == "click").over(order))
    .where("touch_type = 'click' OR clicked IS NOT TRUE")
    .fillna({"campaign_id": 0})
    .withColumn("repeats", F.col("campaign_id").eqNullSafe(F.lag("campaign_id").over(path)))
    .where("NOT repeats")
    .withColumns({"step": F.row_number().over(path), "n": F.count("*").over(order)})
    .groupBy("order_id", "ordered_at", "revenue", "campaign_id")
    .agg(
        F.count("touch_id").alias("steps"), F.expr("sum(IF(n > 2 AND step IN (1, n), 2 * (n - 2), 1))").alias("weight")
    )
    .withColumn("total", F.sum("weight").over(order))
    .withColumns({"whole": F.expr("revenue * weight DIV total"), "lost": F.expr("revenue * weight % total")})
    .withColumn("spare", F.col("revenue") - F.sum("whole").over(order))
    .withColumn("place", F.row_number().over(order.orderBy(F.desc("lost"), "campaign_id")))
    .withColumn("credit_cents", F.expr("whole + IF(place <= spare, 1, 0)"))
    .localCheckpoint()
)
credit.select("order_id", "campaign_id", "steps", "credit_cents").write.insertInto(
    "dwd.order_attribution", overwrite=True
)
(
    credit.join(spark.table("dim.campaign_channel"), "campaign_id", "left")
    .where("campaign_id = 0 OR effective_from <= to_date(ordered_at)")
    .groupBy("order_id", "campaign_id", "credit_cents")
    .agg(F.coalesce(F.max_by("channel", "effective_from"), F.lit("organic")).alias("channel"))
    .groupBy("channel")
    .agg(F.countDistinct("order_id"), F.sum("credit_cents"))
    .write.insertInto("ads.channel_revenue", overwrite=True)
)
