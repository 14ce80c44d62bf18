"""跨境站点月收入，折人民币。"""

from pyspark.sql import SparkSession
from pyspark.sql import functions as F

spark = SparkSession.builder.enableHiveSupport().getOrCreate()

rates = (
    spark.table("ods.fx_rate")
    .groupBy("currency", F.to_date("published_at").alias("day"))
    .agg(F.max_by(F.col("cny") / F.col("quote_units"), "published_at").alias("rate"))
)
orders = spark.table("ods.overseas_order")
payments = orders.selectExpr("site", "currency", "amount_minor", "to_date(paid_at) AS day", "true AS paid")
refunds = (
    orders.select("site", "currency", F.inline("refunds"))
    .where("status = '成功'")
    .selectExpr("site", "currency", "amount_minor", "to_date(refunded_at) AS day", "false AS paid")
)
(
    payments.unionByName(refunds)
    .join(rates, ["currency", "day"])
    .withColumn("yuan", F.expr("round(amount_minor / 100 * rate, 2)"))
    .groupBy("site", F.date_format("day", "yyyy-MM").alias("biz_month"))
    .agg(F.count_if("paid"), F.expr("sum(IF(paid, yuan, 0))"), F.expr("sum(IF(paid, 0, yuan))"))
    .write.insertInto("dws.site_revenue_cny", overwrite=True)
)
