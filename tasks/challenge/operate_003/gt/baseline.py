"""Archive the landed events, and work the whole report out again each night."""

from pyspark.sql import SparkSession

spark = SparkSession.builder.enableHiveSupport().getOrCreate()
spark.conf.set("spark.sql.sources.partitionOverwriteMode", "dynamic")
events = spark.table("events").select("user_id", "kind", "day", "landed_on")
if spark.catalog.tableExists("archive"):
    events.write.insertInto("archive", overwrite=True)
else:
    events.write.partitionBy("landed_on").saveAsTable("archive")

spark.sql("""
    INSERT OVERWRITE daily_users
    WITH visits AS (SELECT DISTINCT user_id, day FROM archive WHERE kind <> 'push_received'),
    gaps AS (SELECT day, datediff(day, lag(day) OVER (PARTITION BY user_id ORDER BY day)) AS gap FROM visits),
    weeks AS (
        SELECT date_add(day, ahead) AS day, count(DISTINCT user_id) AS users
        FROM archive LATERAL VIEW explode(sequence(0, 6)) AS ahead WHERE kind <> 'push_received' GROUP BY 1)
    SELECT day, count(*), users, count_if(gap IS NULL), count_if(gap > 6)
    FROM gaps JOIN weeks USING (day) GROUP BY day, users
""")
