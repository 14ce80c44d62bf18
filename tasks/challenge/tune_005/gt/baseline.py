# @workload
import argparse

from pyspark.sql import SparkSession
from pyspark.sql import functions as F

parser = argparse.ArgumentParser()
for name in ("merchant_id", "from_day", "to_day"):
    parser.add_argument(f"--{name}")
request = parser.parse_args()

spark = SparkSession.builder.enableHiveSupport().getOrCreate()
spark.conf.set("spark.sql.codegen.wholeStage", "true")
spark.conf.set("spark.sql.codegen.factoryMode", "FALLBACK")
in_period = F.col("day").between(request.from_day, request.to_day)

customers = (
    spark.table("risk.payments")
    .where(in_period & (F.col("merchant_id") == int(request.merchant_id)) & (F.col("status") == "captured"))
    .select("account_id")
    .distinct()
)
used = (
    spark.table("risk.logins")
    .where(in_period & (F.col("outcome") == "success"))
    .select("device_id", "account_id")
    .distinct()
)
private = used.groupBy("device_id").count().where("count <= 12").select("device_id")
of_customers = used.join(customers, "account_id").join(private, "device_id").withColumnRenamed("account_id", "customer")
(
    used.join(of_customers, "device_id")
    .join(customers, "account_id", "left_anti")
    .groupBy("account_id")
    .agg(F.countDistinct("device_id").alias("devices"), F.countDistinct("customer").alias("customers"))
    .write.insertInto("risk.linked_accounts", overwrite=True)
)
