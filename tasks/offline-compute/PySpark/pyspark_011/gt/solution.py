from pyspark.sql import SparkSession, Window
from pyspark.sql import functions as F

spark = SparkSession.builder.enableHiveSupport().getOrCreate()

videos = spark.table("dim.video")
timeline = Window.partitionBy("video_id").orderBy("start_s")
chapters = (
    videos.withColumn("chapter", F.explode_outer("chapters"))
    .withColumn("start_s", F.coalesce("chapter.start_s", F.lit(0)))
    .select(
        F.col("video_id").alias("video"),
        F.row_number().over(timeline).alias("chapter_no"),
        F.coalesce("chapter.title", "title").alias("title"),
        "author_id",
        (F.col("start_s") * 1000).alias("opens"),
        (F.coalesce(F.lead("start_s").over(timeline), "duration_s") * 1000).alias("closes"),
    )
)

# Trim each stretch to what the ones that start before it have not reached, so that none overlap.
earlier = (
    Window.partitionBy("video_id", "user_id").orderBy("from_ms", "to_ms").rowsBetween(Window.unboundedPreceding, -1)
)
fresh = (
    spark.table("ods.player_beacon")
    .select("video_id", "user_id", F.inline("stretches"))
    .where("coalesce(speed, 1) <= 2 AND to_ms > from_ms")
    .withColumn("from_ms", F.greatest("from_ms", F.max("to_ms").over(earlier)))
)
overlap = F.least("to_ms", "closes") - F.greatest("from_ms", "opens")
(
    chapters.join(fresh, F.expr("video = video_id AND user_id <> author_id") & (overlap > 0), "left")
    .groupBy("video", "chapter_no", "title", (F.col("closes") - F.col("opens")).alias("length"), "user_id")
    .agg(F.sum(F.when(F.col("user_id").isNotNull(), overlap).otherwise(0)).alias("coverage"))
    .groupBy("video", "chapter_no", "title")
    .agg(F.count("user_id"), F.expr("count_if(10 * coverage >= 9 * length)"), F.sum("coverage"))
    .write.insertInto("dws.chapter_reach", overwrite=True)
)
