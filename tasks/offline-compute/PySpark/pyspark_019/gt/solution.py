import argparse

from pyspark.sql import SparkSession, Window
from pyspark.sql import functions as F

IDENTIFIER = ["id_type", "id_value"]

parser = argparse.ArgumentParser()
parser.add_argument("--bizdate", required=True)
bizdate = parser.parse_args().bizdate
spark = SparkSession.builder.enableHiveSupport().getOrCreate()
today = F.lit(bizdate).cast("date")
known, redirects = spark.table("dim.identity_map"), spark.table("dim.person_redirect")

emails_of_call = F.collect_set(F.expr("IF(id_type = 'email', id_value, NULL)")).over(Window.partitionBy("call_id"))
# One version of the TV app has account and device the wrong way round.
transposed = F.expr("client = 'tv' AND traits['app_version'] = '3.1'")
true_type = "IF(transposed, decode(id_type, 'account', 'device', 'device', 'account', id_type), id_type)"
reported = (
    spark.table("ods.identify_call")
    .where(F.col("dt") == bizdate)
    .select("call_id", transposed.alias("transposed"), F.explode("traits").alias(*IDENTIFIER))
    .withColumn("id_type", F.expr(true_type))
    .withColumn("id_value", F.expr("trim(IF(id_type = 'email', lower(id_value), id_value))"))
)
# The help desk sends the SHA-256 of an address, which may be new today or blocked.
blocklist = spark.table("dim.identifier_blocklist")
addresses = (
    known.select(IDENTIFIER)
    .union(reported.select(IDENTIFIER).union(blocklist.select(IDENTIFIER)))
    .where("id_type = 'email'")
    .selectExpr("sha2(id_value, 256) AS id_value", "id_value AS address")
    .distinct()
)
seen = (
    reported.join(addresses, "id_value", "left")
    .withColumn("id_value", F.coalesce("address", "id_value"))
    .where("id_type IN ('account', 'email', 'device') AND id_value <> ''")
    .join(blocklist, IDENTIFIER, "left_anti")
    .withColumn("emails", emails_of_call)
    .groupBy(IDENTIFIER)
    .agg(F.collect_set("call_id").alias("calls"), F.array_distinct(F.flatten(F.collect_list("emails"))).alias("emails"))
    .where("id_type <> 'device' OR size(emails) <= 3")
    .join(known, IDENTIFIER, "full")
    .localCheckpoint()
)

# Only the day's calls need connecting, and they fit on the driver. A cluster is named for its lowest call.
parent = {}


def find(call):
    while parent.setdefault(call, call) != call:
        parent[call] = parent[parent[call]]
        call = parent[call]
    return call


first_call = {}
for calls, person in seen.where("calls IS NOT NULL").select("calls", "person_id").collect():
    linked = calls if person is None else [*calls, first_call.setdefault(person, calls[0])]
    roots = {find(call) for call in linked}
    parent.update(dict.fromkeys(roots, min(roots)))
clusters = spark.createDataFrame([(call, find(call)) for call in parent], "call long, cluster long")

highest = known.select("person_id").union(redirects.select("retired_id")).agg(F.max("person_id")).first()[0] or 0
cluster = Window.partitionBy("cluster")
call_of_person = F.min(F.array_min("calls")).over(Window.partitionBy("person_id"))
moves = (
    seen.withColumn("call", F.when(F.col("person_id").isNull(), F.array_min("calls")).otherwise(call_of_person))
    .join(F.broadcast(clusters), "call")
    .withColumn("accounts", F.expr("count_if(id_type = 'account')").over(cluster))
    .withColumn("holder", F.max(F.expr("IF(id_type = 'account', person_id, NULL)")).over(cluster))
    .withColumn("heir", F.coalesce("holder", F.min("person_id").over(cluster)))
    .where("accounts <= 1")
    .withColumn("serial", F.dense_rank().over(Window.partitionBy(F.col("heir").isNull()).orderBy("cluster")))
    .withColumn("survivor", F.coalesce("heir", F.col("serial") + highest))
    .where("person_id IS DISTINCT FROM survivor")
    .localCheckpoint()
)
retired = moves.where("person_id IS NOT NULL").select("person_id", "survivor").distinct()

# Both tables are read here, so both results are materialised before either is overwritten.
new_map = (
    known.join(moves, IDENTIFIER, "left_anti").union(moves.select(*IDENTIFIER, "survivor", today)).localCheckpoint()
)
new_redirects = (
    redirects.join(retired, "person_id", "left")
    .select("retired_id", F.coalesce("survivor", "person_id"), "retired_on")
    .union(retired.withColumn("retired_on", today))
    .localCheckpoint()
)
new_redirects.write.insertInto("dim.person_redirect", overwrite=True)
new_map.write.insertInto("dim.identity_map", overwrite=True)
