from pyspark.sql import SparkSession, Window
from pyspark.sql import functions as F

spark = SparkSession.builder.enableHiveSupport().getOrCreate()

rates = (
    spark.table("ods.fx_rate")
    .where("NOT is_void")
    .select(
        "currency",
        F.to_utc_timestamp("published_at", "Asia/Shanghai").alias("at"),
        F.struct("cny", "quote_units").alias("quote"),
    )
)
# Rates and orders share one timeline, on which a rate comes before an order of the same instant.
timeline = Window.partitionBy("currency").orderBy("at", F.col("order_id").asc_nulls_first())
entries = F.expr("""concat(
    array(struct(true AS paid, amount_minor, paid_at AS booked_at)),
    transform(
        filter(coalesce(refunds, array()), r -> r.status = '成功'),
        r -> struct(false AS paid, r.amount_minor AS amount_minor, r.refunded_at AS booked_at)))""")
# Whole numbers throughout, so that an exact half of a fen rounds up.
(
    spark.table("ods.overseas_order")
    .withColumn("at", F.col("paid_at"))
    .unionByName(rates, allowMissingColumns=True)
    .withColumn("quote", F.last("quote", ignorenulls=True).over(timeline))
    .where("order_id IS NOT NULL")
    .join(F.broadcast(spark.table("dim.currency")), "currency")
    .select(
        "site",
        F.expr("IF(currency = 'CNY', 10000, bigint(quote.cny * 10000))").alias("rate"),
        F.expr("100 * IF(currency = 'CNY', 1, quote.quote_units) * bigint(pow(10, decimals))").alias("divisor"),
        F.inline(entries),
    )
    .withColumn("yuan", F.expr("((amount_minor * rate + divisor DIV 2) DIV divisor) * 0.01"))
    .groupBy("site", F.date_format(F.from_utc_timestamp("booked_at", "Asia/Shanghai"), "yyyy-MM").alias("biz_month"))
    .agg(F.count_if("paid"), F.expr("sum(IF(paid, yuan, 0))"), F.expr("sum(IF(paid, 0, yuan))"))
    .write.insertInto("dws.site_revenue_cny", overwrite=True)
)
