import argparse

from pyspark.sql import SparkSession, Window
from pyspark.sql import functions as F

TIERS = ["tier1_users", "tier2_users", "other_users"]

parser = argparse.ArgumentParser()
parser.add_argument("--survey_id", required=True)
args = parser.parse_args()
spark = SparkSession.builder.enableHiveSupport().getOrCreate()

this_survey = F.col("survey_id") == args.survey_id
newest = Window.partitionBy("user_id").orderBy(F.desc("saved_at"))
tier = F.when(F.col("city_tier").isin("一线", "新一线"), TIERS[0]).when(F.col("city_tier") == "二线", TIERS[1])
counts = (
    spark.table("ods.survey_response")
    .where(this_survey & (F.col("status") == "已提交"))
    .withColumn("position", F.row_number().over(newest))
    .where("position = 1")
    .join(spark.table("dim.member"), "user_id", "left")
    .where("is_staff IS NOT TRUE")
    .select(tier.otherwise(TIERS[2]).alias("tier"), F.explode("answers").alias("question_no", "codes"))
    .withColumn("option_code", F.explode(F.array_distinct("codes")))
    .groupBy("question_no", "option_code")
    .pivot("tier", TIERS)
    .count()
)
(
    spark.table("dim.survey_option")
    .where(this_survey & (F.col("question_title") == "不再续费的原因"))
    .join(counts, ["question_no", "option_code"], "left")
    .select("option_code", "option_name", *TIERS)
    .fillna(0)
    .write.insertInto("ads.churn_reason_by_tier", overwrite=True)
)
