import argparse

from pyspark.sql import SparkSession, Window
from pyspark.sql import functions as F

parser = argparse.ArgumentParser()
parser.add_argument("--bizdate", required=True)
args = parser.parse_args()
spark = SparkSession.builder.enableHiveSupport().getOrCreate()

ranking = Window.partitionBy("board").orderBy(F.desc("authors"), F.desc("posts"), "topic")
(
    spark.table("ods.forum_post")
    .where((F.col("status") == "正常") & F.datediff(F.lit(args.bizdate), "published_at").between(0, 6))
    .withColumn("written", F.explode(F.regexp_extract_all("body", F.lit("#([^#]*)#"))))
    .withColumn("alias", F.lower(F.trim("written")))
    .where(F.col("alias") != "")
    .join(F.broadcast(spark.table("dim.topic_alias")), "alias", "left")
    .groupBy("board", F.coalesce("topic", "alias").alias("topic"))
    .agg(F.countDistinct("author_id").alias("authors"), F.countDistinct("post_id").alias("posts"))
    .select("board", F.row_number().over(ranking).alias("rank_no"), "topic", "authors", "posts")
    .where("rank_no <= 5")
    .write.insertInto("ads.board_hot_topic", overwrite=True)
)
