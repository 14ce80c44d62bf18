from pyspark.sql import SparkSession, Window
from pyspark.sql import functions as F

spark = SparkSession.builder.enableHiveSupport().getOrCreate()


@F.udf("array<int>")
def session_numbers(events):
    """The session of each of a device's ordered events, or null for a discarded one."""
    numbers, number, first, last = [], 0, None, None
    for event in events:
        breaks = (
            first is None
            or event.second - last.second > 1800
            or event.second - first.second >= 4 * 3600
            or last.event_name == "logout"
            or (event.campaign is not None and event.campaign != first.campaign)
        )
        if breaks and event.event_name == "heartbeat":
            numbers.append(None)
            continue
        if breaks:
            number, first = number + 1, event
        last = event
        numbers.append(number)
    return numbers


raw = spark.table("ods.app_event")
previous = dict(raw.selectExpr("device_id", "properties['previous_device_id']").dropna().collect())


@F.udf("string")
def first_id(device):
    while device in previous:
        device = previous[device]
    return device


testers = spark.table("dim.test_device").select(first_id("device_id").alias("device_id"))
# From 5.2.0 a retry gets a new event id, and seq starts again when the app is reinstalled.
copies = Window.partitionBy("device_id", F.col("properties")["seq"], "clock.device_time")
# From 5.3.0 the campaign is inside the link.
tagged = "coalesce(properties['utm_campaign'], url_decode(parse_url(properties['link'], 'QUERY', 'utm_campaign')))"
events = (
    raw.withColumn("device_id", first_id("device_id"))
    .join(testers, "device_id", "left_anti")
    .withColumn("copy", F.row_number().over(copies.orderBy("received_at")))
    .where("copy = 1")
    .withColumn("second", F.expr("bigint(clock.device_time) + bigint(received_at) - bigint(clock.sent_at)"))
    .withColumn("campaign", F.expr(f"nullif(lower(trim({tagged})), '')"))
    .groupBy("device_id")
    .agg(
        F.sort_array(F.collect_list(F.struct("second", "event_id", "event_name", "campaign", "user_id"))).alias("event")
    )
    .withColumn("session_no", session_numbers("event"))
    .select("device_id", F.posexplode(F.arrays_zip("event", "session_no")))
    .select("device_id", "pos", "col.session_no", "col.event.*")
    .where("session_no IS NOT NULL")
)

so_far = Window.partitionBy("device_id").orderBy("session_no")
sessions = (
    events.groupBy("device_id", "session_no")
    .agg(
        F.min("second").alias("start"),
        F.max("second").alias("end"),
        F.expr("count_if(event_name = 'screen_view')").alias("screen_views"),
        F.min_by("campaign", "pos").alias("campaign"),
        F.expr("min_by(user_id, pos) FILTER (WHERE user_id IS NOT NULL)").alias("own_user"),
        F.expr(
            "max_by(struct(user_id, event_name), pos) FILTER (WHERE user_id IS NOT NULL OR event_name = 'logout')"
        ).alias("identity"),
    )
    .withColumn("before", F.last("identity", True).over(so_far.rowsBetween(Window.unboundedPreceding, -1)))
    .withColumn("user_id", F.expr("coalesce(own_user, IF(before.event_name = 'logout', NULL, before.user_id))"))
    .withColumn("source", F.last(F.expr("IF(campaign IS NULL, NULL, struct(campaign, start))"), True).over(so_far))
    .localCheckpoint()
)
sessions.select(
    "device_id",
    "session_no",
    F.timestamp_seconds("start"),
    F.timestamp_seconds("end"),
    "screen_views",
    "campaign",
    "user_id",
).write.insertInto("dwd.app_session", overwrite=True)
sessions.groupBy(F.expr("IF(start - source.start <= 86400, source.campaign, '(direct)')").alias("credited")).agg(
    F.count("*"), F.countDistinct("user_id"), F.expr("count_if(screen_views >= 2 OR `end` - start >= 600)")
).write.insertInto("dws.campaign_sessions", overwrite=True)
