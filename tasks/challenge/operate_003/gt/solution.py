"""Keeps the recent users in one packed row, and looks the dormant ones up only when an unknown user appears.

du_hot   One row a night, with the users who were active in the last nine days and those who are not in du_cold.
du_cold  The users who were dormant on the first night, as a hash table with a small file for each bucket.
du_done  A night's commit record, written last. It has a bit for each stranger: was that user found in du_cold?

A stranger is a user with a new event and no place in du_hot. A run reads the state of the last committed night and
overwrites only its own partitions, so it can be stopped and repeated anywhere.
"""

import argparse
from datetime import date, timedelta

from pyspark.sql import Observation, SparkSession
from pyspark.sql import functions as F

LATE_DAYS = 3
BUCKETS = 2816
VISITS = "SELECT CAST(user_id AS BIGINT) & 4294967295 AS uid, day FROM events WHERE kind <> 'push_received'"

parser = argparse.ArgumentParser()
parser.add_argument("--run_date", type=date.fromisoformat)
today = parser.parse_args().run_date

spark = SparkSession.builder.enableHiveSupport().getOrCreate()
spark.conf.set("spark.sql.parquet.filterPushdown", "false")
spark.conf.set("spark.sql.files.openCostInBytes", "1024")
spark.conf.set("spark.sql.sources.partitionOverwriteMode", "dynamic")


def nights(table):
    return sorted(row[0].split("=")[1] for row in spark.sql(f"SHOW PARTITIONS {table}").collect())


def joined(value, digits):
    """SQL for one value of each user, in hexadecimal and end to end."""
    return f"array_join(transform(users, x -> lpad(hex({value}), {digits}, '0')), '')"


def pieces(binary, digits):
    return f"regexp_extract_all(hex({binary}), '.{{{digits}}}', 0)"


def number(digits):
    return f"CAST(conv({digits}, 16, 10) AS BIGINT)"


def write_hot(users):
    """Bit n of a user's `bits` is a visit n days ago, and `old` is a visit before all those.

    `place` is 0 for a user who is in du_cold, 1 for one who is not, and 2 for a stranger. Each user is stored as the
    gap from the id before, and a byte of state. Bytes of the same rank lie together, so that they compress well.
    """
    # `latest` has the three days that late events can still change. `earlier` is the last visit before them: 0 to 5
    # for 3 to 8 days ago, 6 for longer ago and 7 for never. It is stored as 0 where that changes no count.
    earlier = """CASE WHEN bits & 504 > 0 THEN bit_count((bits DIV 8 & -(bits DIV 8)) - 1)
                      WHEN bits > 7 OR old THEN 6 ELSE 7 END AS earlier"""
    state = """place * 64 + latest + 8 * IF(
        latest > 0 AND earlier <= CASE WHEN latest > 3 THEN 5 WHEN latest > 1 THEN 4 ELSE 3 END, 0, earlier) AS state"""
    (
        users.selectExpr("uid", "place", "bits & 7 AS latest", earlier)
        .where("latest > 0 OR earlier < 6 OR place > 0")
        .selectExpr("uid - lag(uid, 1, 0) OVER (ORDER BY uid) AS gap", "uid", state)
        .selectExpr("sort_array(collect_list(struct(uid, gap, state))) AS users")
        .selectExpr(
            f"unhex(concat({joined('x.gap % 65536', 4)}, {joined('x.gap DIV 16777216', 2)})) AS a",
            f"unhex({joined('x.gap DIV 65536 % 256', 2)}) AS b",
            f"unhex({joined('x.state', 2)}) AS c",
        )
        .createOrReplaceTempView("packed")
    )
    spark.sql(f"INSERT OVERWRITE du_hot SELECT *, '{today}' FROM packed")


def commit(flags):
    """Six flags make a character."""
    flags += "0" * (-len(flags) % 6)
    text = "".join(format(48 + int(flags[i : i + 6], 2), "02x") for i in range(0, len(flags), 6))
    spark.sql(f"INSERT OVERWRITE du_done PARTITION (n='{today}') SELECT CAST(unhex('{text}') AS STRING)")


def first_night():
    for table in ("daily_users", "du_hot", "du_cold", "du_done"):
        spark.sql(f"DROP TABLE IF EXISTS {table}")
    # With a partition for each day, later nights need not read the report.
    spark.sql("""
        CREATE TABLE daily_users (day DATE, active BIGINT, active_7d BIGINT, new_users BIGINT, back_from_break BIGINT)
        USING parquet PARTITIONED BY (day)""")
    spark.sql("""
        CREATE TABLE du_hot (a BINARY, b BINARY, c BINARY, n STRING) USING parquet
        OPTIONS (compression 'zstd', 'parquet.compression.codec.zstd.level' '19') PARTITIONED BY (n)""")
    spark.sql("CREATE TABLE du_cold (value STRING) USING text OPTIONS (wholetext true)")
    spark.sql("CREATE TABLE du_done (value STRING, n STRING) USING text PARTITIONED BY (n)")

    # A visit counts its user towards the week of each day from its own up to the user's next visit, seven at most.
    spark.sql(f"SELECT DISTINCT * FROM ({VISITS})").createOrReplaceTempView("visits")
    spark.sql("""
        INSERT OVERWRITE daily_users
        SELECT count_if(ahead = 0), count(*), count_if(ahead = 0 AND last_visit IS NULL),
               count_if(ahead = 0 AND datediff(day, last_visit) > 6), date_add(day, ahead)
        FROM (
            SELECT day, lag(day) OVER w AS last_visit, lead(day) OVER w AS next_visit
            FROM visits WINDOW w AS (PARTITION BY uid ORDER BY day))
        LATERAL VIEW explode(sequence(0, least(6, datediff(next_visit, day) - 1))) AS ahead
        GROUP BY date_add(day, ahead) HAVING count_if(ahead = 0) > 0""")
    spark.sql(f"""
        SELECT uid, bit_or(shiftleft(1, least(datediff('{today}', day), 20))) AS bits, false AS old,
               IF(datediff('{today}', max(day)) >= 6 AND uid DIV {BUCKETS} < 1048576, 0, 1) AS place
        FROM visits GROUP BY uid""").createOrReplaceTempView("seen")
    write_hot(spark.table("seen"))

    # File number n has the users whose id leaves the remainder n. It keeps their quotients, in 20 bits each.
    spark.conf.set("spark.sql.files.maxRecordsPerFile", "1")
    buckets = spark.sql(f"""
        SELECT id, CAST(unhex(concat(concat_ws('', collect_list(c)), repeat('0', count(c) % 2))) AS STRING) AS value
        FROM range({BUCKETS}) LEFT JOIN (
            SELECT uid % {BUCKETS} AS id, lpad(hex(uid DIV {BUCKETS}), 5, '0') AS c FROM seen WHERE place = 0
        ) USING (id) GROUP BY id""")
    buckets.repartition(1).sortWithinPartitions("id").select("value").write.insertInto("du_cold")
    spark.conf.set("spark.sql.files.maxRecordsPerFile", "0")
    commit("")


def users_tonight(done, elapsed):
    """The users of the night `done`, unpacked and moved on to tonight, with the events that have landed since."""
    record = spark.sql(f"SELECT value FROM du_done WHERE n = '{done}'").collect()
    flags = "".join(format(ord(character) - 48, "06b") for row in record for character in row[0])
    return spark.sql(f"""
        WITH zipped AS (
            SELECT posexplode(arrays_zip(low, middle, high, state)) AS (i, x) FROM (
                SELECT {pieces("substring(a, 1, 2 * length(b))", 4)} AS low, {pieces("b", 2)} AS middle,
                       {pieces("substring(a, 2 * length(b) + 1)", 2)} AS high, {pieces("c", 2)} AS state
                FROM du_hot WHERE n = '{done}')),
        gaps AS (
            SELECT i, {number("concat(x.high, x.middle, x.low)")} AS gap, CAST({number("x.state")} AS INT) AS state
            FROM zipped),
        hot AS (
            SELECT sum(gap) OVER w AS uid, state % 8 AS latest, CAST(state DIV 8 % 8 AS INT) AS earlier,
                   state DIV 64 AS place,
                   state >= 128 AND substring('{flags}', CAST(count_if(state >= 128) OVER w AS INT), 1) = '1' AS found
            FROM gaps WINDOW w AS (ORDER BY i ROWS UNBOUNDED PRECEDING))
        SELECT uid, bit_or(bits) AS bits, max(old) AS old, min(place) AS place FROM (
            SELECT uid, shiftleft(latest + IF(earlier < 6, shiftleft(8, earlier), 0), {elapsed}) AS bits,
                   earlier = 6 OR found AS old, IF(found, 0, least(place, 1)) AS place
            FROM hot
            UNION ALL
            SELECT uid, shiftleft(1, datediff('{today}', day)), false, 2
            FROM ({VISITS} AND landed_on > DATE '{done}' AND landed_on <= DATE '{today}'))
        GROUP BY uid""")


def dormant(users):
    """Those of the users who are in du_cold. Only their buckets' files are read."""
    if not users:
        return set()
    bucket = "CAST(regexp_extract(_metadata.file_name, 'c([0-9]+)[.]txt$', 1) AS INT)"
    found = spark.sql(f"""
        SELECT uid FROM (
            SELECT {number("c")} * {BUCKETS} + b AS uid FROM (
                SELECT {bucket} AS b, explode({pieces("CAST(value AS BINARY)", 5)}) AS c FROM du_cold
                WHERE {bucket} IN ({",".join(map(str, {user % BUCKETS for user in users}))})))
        WHERE uid IN ({",".join(f"{user}L" for user in users)})""")
    return {row[0] for row in found.collect()}


def later_night(done):
    elapsed = (today - date.fromisoformat(done)).days
    open_days = range(elapsed + LATE_DAYS)

    # The counts and the strangers are observed while the state is written, so that nothing is read twice.
    measures = ["concat_ws(',', collect_list(IF(place = 2, CAST(uid * 64 + bits AS STRING), NULL))) AS strangers"]
    for ago in open_days:
        active, before = f"bits & {1 << ago} > 0", f"(old OR bits >= {2 << ago})"
        in_week, rested = f"bits & {127 << ago} > 0", f"bits & {126 << ago} = 0"
        conditions = (active, in_week, f"{active} AND NOT {before}", f"{active} AND {before} AND {rested}")
        measures += [f"sum(IF({condition}, 1, 0)) AS c{ago}_{n}" for n, condition in enumerate(conditions)]
    observation = Observation()
    write_hot(users_tonight(done, elapsed).observe(observation, *map(F.expr, measures)))
    observed = observation.get
    counts = [[observed[f"c{ago}_{n}"] or 0 for n in range(4)] for ago in open_days]

    strangers = sorted(divmod(int(text), 64) for text in observed["strangers"].split(",") if text)
    found = dormant([user for user, _ in strangers])
    for user, bits in strangers:
        if user in found:  # Counted as new above, but back from a break.
            counts[bits.bit_length() - 1][2] -= 1
            counts[bits.bit_length() - 1][3] += 1
    rows = [
        f"({','.join(map(str, row))}, DATE '{today - timedelta(ago)}')" for ago, row in enumerate(counts) if row[0] > 0
    ]
    spark.sql(f"INSERT OVERWRITE daily_users VALUES {','.join(rows)}")
    commit("".join("01"[user in found] for user, _ in strangers))
    for table in ("du_done", "du_hot"):
        for night in nights(table):
            if night < str(today):
                spark.sql(f"ALTER TABLE {table} DROP IF EXISTS PARTITION (n='{night}')")


committed = nights("du_done") if spark.catalog.tableExists("du_done") else []
if not committed:
    first_night()
elif committed[-1] < str(today):
    later_night(committed[-1])
