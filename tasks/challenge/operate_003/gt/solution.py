"""Keeps running counts, and looks up only the users who have new events.

The table `u` holds small files, which are written elsewhere and then moved in together with the report's:

open     The first night, the last completed one, and the counts of the days that can still change.
hot      The users who came most often before the first night. It is read whole.
others   A hash table of all other users, with a file for each bucket. A night reads and replaces those that it needs.

A file of users is a string of bits: the night on which it was written, and then for each user the gap from the id
before (a Rice code) and a state (a Huffman code). Zeros at the end are left out.
"""

import argparse
import heapq
import os
import re
import shutil
import string
import tempfile
from datetime import date, timedelta
from pathlib import Path

from pyspark.sql import Observation, SparkSession
from pyspark.sql import functions as F

LATE_DAYS = 3
BUCKETS = 6656
DIGITS = string.digits + string.ascii_lowercase
VISITS = "SELECT CAST(user_id AS BIGINT) & 4294967295 AS uid, day FROM events WHERE kind <> 'push_received'"

parser = argparse.ArgumentParser()
parser.add_argument("--run_date", type=date.fromisoformat)
today = parser.parse_args().run_date

spark = SparkSession.builder.enableHiveSupport().getOrCreate()
spark.conf.set("spark.sql.parquet.filterPushdown", "false")
warehouse = Path(spark.conf.get("spark.sql.warehouse.dir").removeprefix("file:"))
store = warehouse / "u"


def huffman(states, weights):
    """A prefix code for all 64 states. Those that are not listed are rare."""
    weight = dict(zip(states, weights, strict=True))
    heap, codes = sorted((weight.get(state, 1), [state]) for state in range(64)), [""] * 64
    while len(heap) > 1:
        light, heavy = heapq.heappop(heap), heapq.heappop(heap)
        for bit, group in (("0", heavy[1]), ("1", light[1])):
            for state in group:
                codes[state] = bit + codes[state]
        heapq.heappush(heap, (light[0] + heavy[0], light[1] + heavy[1]))
    return codes


# For each kind of file: how many there are, the low bits of a gap, and the states' codes.
HOT = (
    1,
    19,
    huffman(
        (4, 2, 1, 0, 8, 6, 5, 3, 16, 7, 24, 32, 48, 40, 51, 54, 33, 41, 53, 49, 42, 63, 59),
        (360, 330, 330, 300, 190, 170, 170, 150, 120, 110, 70, 40, 20, 20, 20, 18, 18, 12, 10, 12, 8, 5, 8),
    ),
)
COLD = (
    BUCKETS,
    16,
    huffman(
        (48, 0, 8, 16, 24, 32, 40, 58, 57, 52, 60, 49, 50, 4, 2, 1, 59, 42, 62, 61, 41, 33, 54, 51),
        (19600, 700, 660, 640, 600, 550, 510, 280, 260, 250, 230, 230, 220, 160, 110, 80, 15, 20, 15, 15, 15, 10, 9, 9),
    ),
)


def name(bucket):
    """The files' names are read on every run too. With a check digit in the third place they compress best."""
    high, middle, low = bucket // 256, bucket // 16 % 16, bucket % 16
    return "".join(DIGITS[digit] for digit in (high, middle, (high + middle) % 16, low))


def array(codes):
    return f"array({','.join(map(repr, codes))})"


def stage_lines(lines, names):
    """A file for each line, in order, without the line's end."""
    folder = Path(tempfile.mkdtemp(dir=scratch)) / "lines"
    lines.write.option("maxRecordsPerFile", 1).text(str(folder))
    files = sorted(folder.glob("part-*"), key=lambda file: int(re.search(r"c(\d+)\.txt$", file.name)[1]))
    for file, target in zip(files, names, strict=True):
        os.truncate(file, file.stat().st_size - 1)
        file.rename(staged / "u" / target)


def stage_users(users, kind, files, first):
    """Bit n of a user's `bits` is a visit n days ago. `files` has the name for each bucket that is written."""
    count, low, codes = kind
    nights = (today - first).days
    stamp = "1" + "".join("1" + bit for bit in bin(nights)[3:]) + "0" if nights else "0"
    # `latest` has the three days that late events can still change. `earlier` is the last visit before them: 0 to 5
    # for 3 to 8 days ago, 6 for longer ago and 7 for never. It is stored as 0 where that changes no count.
    earlier = """CASE WHEN bits & 504 > 0 THEN bit_count((bits DIV 8 & -(bits DIV 8)) - 1)
                      WHEN bits > 7 THEN 6 ELSE 7 END AS earlier"""
    state = """latest + 8 * IF(
        latest > 0 AND earlier <= CASE WHEN latest > 3 THEN 5 WHEN latest > 1 THEN 4 ELSE 3 END, 0, earlier) AS state"""
    gap = "q - lag(q, 1, -1) OVER (PARTITION BY bucket ORDER BY q) - 1 AS gap"
    code = f"""concat(repeat('0', CAST(gap DIV {1 << low} AS INT)), bin({1 << low} + gap % {1 << low}),
                      {array(codes)}[state]) AS code"""
    buckets = ",".join(map(str, files))
    empty = spark.sql(f"SELECT CAST(b AS BIGINT), -1L, '{stamp}' FROM explode(split('{buckets}', ',')) AS t (b)")
    lines = (
        users.selectExpr(f"uid % {count} AS bucket", f"uid DIV {count} AS q", "bits & 7 AS latest", earlier)
        .selectExpr("bucket", "q", gap, state)
        .selectExpr("bucket", "q", code)
        .union(empty)
        .groupBy("bucket")
        .agg(F.expr("rtrim('0', array_join(sort_array(collect_list(struct(q, code))).code, '')) AS bits"))
        .repartition(1)
        .sortWithinPartitions("bucket")
        .selectExpr("""CAST(unhex(array_join(transform(regexp_extract_all(bits || '0000000', '.{8}', 0),
                                                       x -> lpad(conv(x, 2, 16), 2, '0')), '')) AS STRING)""")
    )
    stage_lines(lines, files.values())


def stored_users(kind, files, first):
    """The users in those files, with their bits moved on to tonight."""
    count, low, codes = kind
    bucket = f"""(instr('{DIGITS}', left(f, 1)) - 1) * 256 + (instr('{DIGITS}', substr(f, 2, 1)) - 1) * 16
                 + instr('{DIGITS}', right(f, 1)) - 1"""
    bits = """array_join(transform(regexp_extract_all(hex(CAST(value AS BINARY)), '..', 0),
                                   x -> lpad(conv(x, 16, 2), 8, '0')), '') || repeat('0', 64) AS bits"""
    entries = f"regexp_extract_all(substr(bits, length(stamp) + 1), '0*1.{{{low}}}(?:{'|'.join(codes)})', 0)"
    night = "IF(stamp = '0', 0, CAST(conv('1' || regexp_replace(substr(stamp, 2), '1(.)|0', '$1'), 2, 10) AS INT))"
    return (
        spark.read.text([str(store / file) for file in files.values()], wholetext=True)
        .selectExpr("_metadata.file_name AS f", bits)
        .selectExpr(f"({bucket}) % {count} AS bucket", "bits", "regexp_extract(bits, '^(?:0|1(?:1.)*0)', 0) AS stamp")
        .selectExpr("bucket", f"least({(today - first).days} - {night}, 20) AS age", f"posexplode({entries}) AS (i, x)")
        .selectExpr("*", "instr(x, '1') AS one")
        .selectExpr(
            "*",
            f"(one - 1L) * {1 << low} + CAST(conv(substr(x, one + 1, {low}), 2, 10) AS BIGINT) + 1 AS step",
            f"CAST(array_position({array(codes)}, substr(x, one + {low + 1})) - 1 AS INT) AS state",
        )
        .selectExpr(
            f"(sum(step) OVER (PARTITION BY bucket ORDER BY i) - 1) * {count} + bucket AS uid",
            "shiftleft(state % 8 + IF(state < 56, shiftleft(8, CAST(state DIV 8 AS INT)), 0), age) AS old",
            "0 AS new",
        )
    )


def tests(bits, ago):
    """Whether a user counts towards each of the report's four columns on a day, which may be still to come."""
    in_week = f"{bits} & {(127 << (ago + 6)) >> 6} > 0"
    if ago < 0:
        return {1: in_week}
    active, before = f"{bits} & {1 << ago} > 0", f"{bits} >= {2 << ago}"
    rested = f"{bits} & {126 << ago} = 0"
    return {0: active, 1: in_week, 2: f"{active} AND NOT {before}", 3: f"{active} AND {before} AND {rested}"}


def update(kind, files, arrivals, first, done, counts):
    """Adds the visits to those files and to the counts. Returns those that `hot` has no user for, as text."""
    taken = "old > 0" if kind is HOT else "true"
    changes = {
        (ago, column): f"sum(IF({taken}, IF({test}, 1, 0) - IF({tests('old', ago)[column]}, 1, 0), 0))"
        for ago in range(-6, (today - done).days + LATE_DAYS)
        for column, test in tests("bits", ago).items()
    }
    # The changes and the other users are observed while the files are written, so that nothing is read twice.
    observation = Observation()
    users = (
        stored_users(kind, files, first)
        .union(arrivals)
        .groupBy("uid")
        .agg(F.expr("max(old) AS old"), F.expr("bit_or(old | new) AS bits"))
        .observe(
            observation,
            F.expr(f"concat_ws(',', collect_list(IF({taken}, NULL, conv(uid * 64 + bits, 10, 36)))) AS others"),
            *(F.expr(change).alias(str(key)) for key, change in changes.items()),
        )
    )
    stage_users(users.where(taken), kind, files, first)
    observed = observation.get
    for ago, column in changes:
        counts.setdefault(today - timedelta(ago), [0] * 4)[column] += observed[str((ago, column))] or 0
    return observed["others"]


def first_night():
    spark.sql("CREATE TABLE IF NOT EXISTS u (value STRING) USING text")
    spark.sql(f"SELECT DISTINCT * FROM ({VISITS})").createOrReplaceTempView("visits")
    # A hot user has a high rate of visits since joining, apart from the first, and has not been away for long.
    seen = spark.sql(f"""
        SELECT uid, bit_or(shiftleft(1, least(ago, 20))) AS bits,
               (sum(floor(1000 * pow(0.94, ago))) - 800 * pow(0.94, max(ago))) * pow(0.85, min(ago))
                   > 2350 * (1 - pow(0.94, max(ago) + 2)) AS hot
        FROM (SELECT uid, datediff('{today}', day) AS ago FROM visits) GROUP BY uid""")
    stage_users(seen.where("hot"), HOT, {0: "hot"}, today)
    stage_users(seen.where("NOT hot"), COLD, {bucket: name(bucket) for bucket in range(BUCKETS)}, today)
    # A visit counts its user towards the week of each day from its own up to the user's next visit, seven at most.
    rows = spark.sql("""
        SELECT date_add(day, ahead), count_if(ahead = 0), count(*), count_if(ahead = 0 AND last_visit IS NULL),
               count_if(ahead = 0 AND datediff(day, last_visit) > 6)
        FROM (
            SELECT day, lag(day) OVER w AS last_visit, lead(day) OVER w AS next_visit
            FROM visits WINDOW w AS (PARTITION BY uid ORDER BY day))
        LATERAL VIEW explode(sequence(0, least(6, datediff(next_visit, day) - 1))) AS ahead
        GROUP BY 1""")
    return {row[0]: list(row[1:]) for row in rows.collect()}


def later_night(first, done, counts):
    arrivals = spark.sql(f"""
        SELECT uid, 0, shiftleft(1, datediff('{today}', day))
        FROM ({VISITS} AND landed_on > DATE '{done}' AND landed_on <= DATE '{today}')""")
    if others := update(HOT, {0: "hot"}, arrivals, first, done, counts):
        buckets = sorted({int(text, 36) // 64 % BUCKETS for text in others.split(",")})
        arrivals = spark.sql(f"""
            SELECT x DIV 64, 0, CAST(x % 64 AS INT)
            FROM (SELECT CAST(conv(text, 36, 10) AS BIGINT) AS x FROM explode(split('{others}', ',')) AS t (text))""")
        update(COLD, {bucket: name(bucket) for bucket in buckets}, arrivals, first, done, counts)
    return counts


def stage_counts(first, counts):
    """The days that closed tonight get a file of the report for good, and the open ones a file that is replaced."""
    days = [today + timedelta(ahead) for ahead in range(1 - LATE_DAYS, 7)]
    for target, is_open in ((str(today), False), ("open", True)):
        rows = [
            f"(DATE '{day}', {','.join(f'{n}L' for n in row)})"
            for day, row in sorted(counts.items())
            if row[0] > 0 and (day >= days[0]) == is_open
        ]
        if rows:
            report = spark.sql(f"VALUES {','.join(rows)}").toDF(*spark.table("daily_users").columns)
            report.coalesce(1).write.parquet(str(scratch / target))
            next((scratch / target).glob("part-*")).rename(staged / "daily_users" / f"{target}.parquet")
    numbers = [n for day in days for n in counts.get(day, [0] * 4)]
    stage_lines(spark.sql(f"SELECT '{' '.join(map(str, [first, today, *numbers]))}'"), ["open"])


def move_in():
    """A night is committed once its files are in `_next`. If moving them on is cut short, the next run finishes it."""
    for file in list(store.glob("_next/*/*")):
        file.replace(warehouse / file.parent.name / file.name)
    shutil.rmtree(store / "_next", ignore_errors=True)


move_in()
first, done, counts = today, None, {}
if (store / "open").exists():
    words = spark.read.text(str(store / "open"), wholetext=True).collect()[0][0].split()
    first, done = map(date.fromisoformat, words[:2])
    counts = {done + timedelta(n + 1 - LATE_DAYS): list(map(int, words[2 + 4 * n : 6 + 4 * n])) for n in range(9)}
if done != today:
    scratch = Path(tempfile.mkdtemp(dir=warehouse.parent))
    staged = scratch / "next"
    for table in ("u", "daily_users"):
        (staged / table).mkdir(parents=True)
    stage_counts(first, later_night(first, done, counts) if done else first_night())
    (warehouse / "daily_users").mkdir(exist_ok=True)
    staged.rename(store / "_next")
    move_in()
    shutil.rmtree(scratch)
