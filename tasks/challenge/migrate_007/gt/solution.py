"""The cold-chain report. Each function at the top gives Hive's answer where Spark's own function gives another."""

import argparse
from datetime import date
from functools import reduce

from pyspark.sql import SparkSession, Window
from pyspark.sql import functions as F


def hive_greatest(one, other):
    return F.when(one.isNotNull() & other.isNotNull(), F.greatest(one, other))


def hive_add_months(day, months):
    moved = F.add_months(day, months)
    return F.when(day == F.last_day(day), F.last_day(moved)).otherwise(moved)


def hive_boolean(text):
    return ~F.lower(text).isin("", "0", "false", "no", "off")


def hive_timestamp(text):
    """Of a time with a zone, Hive reads only the date."""
    return F.when(text.endswith("Z"), F.substring(text, 1, 10)).otherwise(text).cast("timestamp")


def hive_hash(number, text=None):
    """Java's hash codes of a long and of ASCII text. The cast to an int wraps around, as Java's arithmetic does."""
    code = number.bitwiseXOR(F.shiftrightunsigned(number, 32)).cast("int")
    if text is None:
        return code
    return (code.cast("long") * 31 + reduce(lambda h, byte: (h * 31 + byte) % 2**32, text.encode(), 0)).cast("int")


parser = argparse.ArgumentParser()
parser.add_argument("--month")
month = parser.parse_args().month
first_day = date.fromisoformat(f"{month}-01")

spark = SparkSession.builder.enableHiveSupport().getOrCreate()
spark.conf.set("spark.sql.mapKeyDedupPolicy", "LAST_WIN")
loggers = spark.table("logger")


def save(frame, table):
    frame.write.insertInto(table, overwrite=True)
    return spark.table(table)


# Hive 4 sorts nulls as the highest values, and compares text with a number as doubles.
best_first = Window.partitionBy("logger_id", "seq").orderBy(F.desc_nulls_first("rssi"), "reading_id")
fields, at = F.expr("str_to_map(payload, ';', '=')"), hive_timestamp(F.col("read_at"))
temperature = fields["t"].cast("double")
clean = save(
    spark.table("reading")
    .withColumn("rn", F.row_number().over(best_first))
    .where((F.col("rn") == 1) & (F.date_format(at, "yyyy-MM") == month))
    .join(loggers, "logger_id")
    .select(
        "logger_id",
        "seq",
        at,
        fields["t"].cast("decimal(4,1)"),
        F.when(temperature > F.col("max_c"), "warm")
        .when(temperature < F.col("min_c"), "cold")
        .when(fields["t"] == "ERR", "fault")
        .otherwise("ok"),
        hive_boolean(fields["door"]),
        fields["bat"].cast("double") <= 20,
        # In Hive 4 the pattern "u" is the year, so no reading is on a weekend.
        F.when(F.hour(at).between(6, 17), "day").otherwise("night"),
    ),
    "reading_clean",
)

run_no = F.col("seq") - F.row_number().over(Window.partitionBy("logger_id", "state").orderBy("seq"))
# Hive's concat_ws spells out a null that is in an array.
causes = [F.when(F.col(cause), cause).otherwise("null") for cause in ("door", "battery")]
excursions = save(
    clean.where(F.col("state").isin("warm", "cold"))
    .withColumn("run_no", run_no)
    .groupBy("logger_id", "state", "run_no")
    .agg(
        F.min("seq").alias("first_seq"),
        F.min("read_at").alias("started_at"),
        F.expr("(unix_timestamp(max(read_at)) - unix_timestamp(min(read_at))) DIV 60 + 15").alias("minutes"),
        F.count("*").alias("readings"),
        F.max("temp_c").alias("high"),
        F.min("temp_c").alias("low"),
        F.max("door_open").alias("door"),
        F.max("low_battery").alias("battery"),
        F.min("shift").alias("shift"),
    )
    .join(loggers, "logger_id")
    .select(
        *("logger_id", "first_seq", "state", "started_at", "minutes", "readings"),
        hive_greatest(F.col("high") - F.col("max_c"), F.col("min_c") - F.col("low")),
        F.concat_ws("+", *causes, "shift"),
    ),
    "excursion",
)

statistics = clean.groupBy("logger_id").agg(
    F.count("*").alias("readings"),
    F.round(F.avg("temp_c"), 2).alias("mean_c"),
    F.var_pop("temp_c").alias("temp_var"),
)
due = hive_add_months(hive_greatest(F.col("calibrated_on"), F.col("serviced_on")), F.col("valid_months"))
# Hive gives null for a group that took no part in a match, and an empty text if nothing matches.
is_plain = F.col("model").isNull() | F.col("model").rlike("^TL[0-9]+$")
months = save(
    loggers.join(statistics, "logger_id", "left")
    .join(excursions.groupBy("logger_id").agg(F.sum("minutes").alias("minutes_out")), "logger_id", "left")
    .select(
        "logger_id",
        "site_id",
        F.when(is_plain, "A").otherwise(F.regexp_extract("model", "^TL[0-9]+-([A-Z])$", 1)),
        F.coalesce("readings", F.lit(0)),
        *("mean_c", "temp_var", "minutes_out"),
        due.cast("string"),
        F.upper((due <= F.last_day(F.lit(first_day))).cast("string")),
        hive_hash(F.col("logger_id"), month) % 8,
        F.pmod(hive_hash(F.col("logger_id")), F.lit(8)) == first_day.month % 8,
    ),
    "logger_month",
)

save(
    months.join(spark.table("site"), "site_id", "left")
    .cube("region", "kind")
    .agg(
        F.grouping_id().alias("grain"),
        F.count("*").alias("loggers"),
        F.count_if("audited").alias("audited"),
        F.sum("minutes_out").alias("minutes_out"),
        F.stddev_pop("mean_c").alias("spread"),
        F.concat_ws("/", F.sort_array(F.collect_set("revision"))).alias("revisions"),
    )
    .select(
        *("grain", "region", "kind", "loggers", "audited", "minutes_out", "spread", "revisions"),
        F.rank().over(Window.partitionBy("grain").orderBy(F.desc_nulls_first("minutes_out"))),
    ),
    "site_summary",
)
