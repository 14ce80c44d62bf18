"""Each run adds one partition to `seen`, with a row for each user in the events that it read.

Bit n of `days` says that the user was active n days before `through`. The last bit stands for all earlier days: a
late event changes no day whose week reaches back that far. Reading an event twice changes nothing, so a run can be
repeated. The report is written last, and its last day tells the next run where to start.
"""

import argparse
from datetime import date, timedelta

from pyspark.sql import SparkSession

LATE_DAYS = 3
LAST_BIT = LATE_DAYS + 6

parser = argparse.ArgumentParser()
parser.add_argument("--run_date", type=date.fromisoformat)
today = parser.parse_args().run_date

spark = SparkSession.builder.enableHiveSupport().getOrCreate()
spark.conf.set("spark.sql.codegen.wholeStage", "true")

report = spark.table("daily_users").collect()
done = max((row.day for row in report), default=None)
if done == today:
    raise SystemExit

visits = "(SELECT user_id, day FROM events WHERE kind <> 'push_received')"
if done is None:
    # Sorted ids take few bits each in Parquet's second format, which stores their differences.
    spark.sql("""
        CREATE TABLE IF NOT EXISTS seen (user_id INT, days INT, through DATE) USING parquet PARTITIONED BY (through)
        OPTIONS (compression 'zstd', 'parquet.writer.version' 'v2', 'parquet.enable.dictionary#user_id' 'false',
                 'parquet.page.row.count.limit' '10000000')""")
    unread, open_from = "true", date(2000, 1, 1)
else:
    unread, open_from = f"landed_on > DATE '{done}'", done + timedelta(1 - LATE_DAYS)
    visits = f"""(
        SELECT user_id, date_sub(through, bit) AS day
        FROM seen LATERAL VIEW explode(sequence(0, {LAST_BIT})) AS bit WHERE bit_get(days, bit) = 1)"""

spark.sql(f"""
    INSERT OVERWRITE seen PARTITION (through = '{today}')
    SELECT user_id, bit_or(shiftleft(1, least(datediff(DATE '{today}', day), {LAST_BIT})))
    FROM events WHERE kind <> 'push_received' AND {unread}
    GROUP BY user_id SORT BY user_id""")

# A visit counts its user towards the week of each day from its own up to the user's next visit, seven at most.
counts = spark.sql(f"""
    SELECT date_add(day, ahead) AS day, count_if(ahead = 0) AS active, count(*),
           count_if(ahead = 0 AND gap IS NULL), count_if(ahead = 0 AND gap > 6)
    FROM (
        SELECT day, datediff(day, lag(day) OVER by_day) AS gap, datediff(lead(day) OVER by_day, day) AS pause
        FROM (SELECT DISTINCT * FROM {visits}) WINDOW by_day AS (PARTITION BY user_id ORDER BY day))
    LATERAL VIEW explode(sequence(0, least(pause, 7) - 1)) AS ahead
    GROUP BY 1""").where(f"day >= DATE '{open_from}' AND active > 0")
if settled := [f"(DATE '{day}', {', '.join(map(str, values))})" for day, *values in report if day < open_from]:
    counts = counts.union(spark.sql(f"VALUES {', '.join(settled)}"))
counts.repartition(1).write.insertInto("daily_users", overwrite=True)
