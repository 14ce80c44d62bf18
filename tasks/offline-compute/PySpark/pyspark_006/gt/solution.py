from pyspark.sql import SparkSession
from pyspark.sql import functions as F

spark = SparkSession.builder.enableHiveSupport().getOrCreate()


def number(address):
    return F.aggregate(
        F.split(address, r"\."), F.lit(0).cast("bigint"), lambda n, octet: n * 256 + octet.cast("bigint")
    )


def networks(table):
    return F.broadcast(
        spark.table(table)
        .withColumn("prefix", F.expr("coalesce(int(split(cidr, '/')[1]), 32)"))
        .withColumn("network", number(F.substring_index("cidr", "/", 1)))
    )


inside = F.expr("shiftright(ip, 32 - prefix) = shiftright(network, 32 - prefix)")
in_force = F.expr("valid_from <= attempted_at AND (valid_to IS NULL OR attempted_at < valid_to)")
attempt = ["attempt_id", "account", "attempted_at", "result"]
(
    spark.table("ods.login_attempt")
    .select(*attempt, F.posexplode(F.split(F.concat_ws(",", "forwarded_for", "peer_ip"), ",")).alias("hop", "address"))
    .withColumn("ip", number(F.trim("address")))
    .join(networks("dim.trusted_proxy"), inside, "left_anti")
    .groupBy(attempt)
    .agg(F.max_by("ip", "hop").alias("ip"))
    .join(networks("dim.threat_intel"), inside & in_force)
    .groupBy(*attempt, "ip")
    .agg(F.max_by("label", F.struct("prefix", "valid_from")).alias("label"))
    .where("label <> '误报豁免'")
    .groupBy("account", "label")
    .agg(F.count("*"), F.expr("count_if(result = '成功')"), F.countDistinct("ip"))
    .write.insertInto("ads.risky_login", overwrite=True)
)
