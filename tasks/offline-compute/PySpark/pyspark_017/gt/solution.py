from pyspark.sql import SparkSession
from pyspark.sql import functions as F

spark = SparkSession.builder.enableHiveSupport().getOrCreate()

(
    spark.table("ods.ci_job")
    .where("conclusion <> 'infra_failure'")
    .select("commit_sha", "platform", F.inline("report"))
    .select("commit_sha", "platform", "suite", F.inline("cases"))
    .where("outcome <> 'skipped'")
    .withColumn("test", F.substring_index("name", "[", 1))
    .groupBy("suite", "test", "commit_sha", "platform", "name")
    .agg(F.expr("any(outcome = 'passed') AND any(outcome IN ('failed', 'error'))").alias("flaked"))
    .groupBy("suite", "test")
    .agg(
        F.countDistinct("commit_sha").alias("commits_run"),
        F.countDistinct(F.when(F.col("flaked"), F.col("commit_sha"))).alias("commits_flaked"),
    )
    .where("commits_flaked > 0")
    .withColumn("flake_rate", F.round(F.col("commits_flaked") / F.col("commits_run"), 4))
    .write.insertInto("ads.flaky_test", overwrite=True)
)
