import argparse
import re
from datetime import date

from pyspark.sql import SparkSession, Window
from pyspark.sql import functions as F

WEIGHTS = [7, 9, 10, 5, 8, 4, 2, 1, 6, 3, 7, 9, 10, 5, 8, 4, 2]

parser = argparse.ArgumentParser()
parser.add_argument("--bizdate", required=True)
today = date.fromisoformat(parser.parse_args().bizdate)
spark = SparkSession.builder.enableHiveSupport().getOrCreate()


@F.udf("int")
def age_of(card):
    """The holder's age, or null if the number is not valid."""
    if not re.fullmatch("[0-9]{17}[0-9X]", card or ""):
        return None
    if card[17] != "10X98765432"[sum(int(card[i]) * weight for i, weight in enumerate(WEIGHTS)) % 11]:
        return None
    try:
        born = date(int(card[6:10]), int(card[10:12]), int(card[12:14]))
    except ValueError:
        return None
    return today.year - born.year - ((today.month, today.day) < (born.month, born.day))


consenting = (
    spark.table("ods.consent_log")
    .where((F.col("purpose") == "第三方共享") & (F.to_date("decided_at") <= today))
    .groupBy("customer_id")
    .agg(F.max_by("decision", "decided_at").alias("decision"))
    .where("decision = '同意'")
)
mobiles = F.transform(
    F.filter("contacts", lambda contact: contact.kind == "手机"),
    lambda contact: F.regexp_replace(F.translate(contact.value, " -", ""), r"^\+86", ""),
)
checked = (
    spark.table("ods.customer")
    .join(consenting, "customer_id", "left_semi")
    .withColumn("card", F.upper(F.trim("id_card")))
    .withColumns({"age": age_of("card"), "phone": F.get(F.filter(mobiles, lambda n: n.rlike("^1[0-9]{10}$")), 0)})
    .withColumn(
        "reason",
        F.expr(
            "CASE WHEN age IS NULL THEN '证件无效' WHEN age < 18 THEN '未成年' WHEN phone IS NULL THEN '手机无效' END"
        ),
    )
    .localCheckpoint()
)
checked.where("reason IS NOT NULL").select("customer_id", "reason").write.saveAsTable(
    "share.customer_rejected", mode="overwrite"
)

band = F.expr("CASE WHEN age < 30 THEN '18-29' WHEN age < 45 THEN '30-44' WHEN age < 60 THEN '45-59' ELSE '60+' END")
(
    checked.where("reason IS NULL")
    .join(F.broadcast(spark.table("dim.province")), F.expr("left(card, 2) = left(code, 2)"), "left")
    .fillna({"province": "其他"})
    .select(
        "customer_id",
        F.expr("rpad(left(full_name, 1), char_length(full_name), '*')").alias("name_masked"),
        F.expr("concat(left(phone, 3), '****', right(phone, 4))").alias("phone_masked"),
        F.when(F.count("*").over(Window.partitionBy("province", band)) < 5, "保密").otherwise(band).alias("age_band"),
        "province",
    )
    .write.saveAsTable("share.customer_masked", mode="overwrite", partitionBy="province")
)
