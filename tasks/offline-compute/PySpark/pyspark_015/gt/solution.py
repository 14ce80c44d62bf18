from collections import Counter, defaultdict
from types import SimpleNamespace

from pyspark.sql import SparkSession
from pyspark.sql import functions as F

spark = SparkSession.builder.enableHiveSupport().getOrCreate()


def build(span, start, end, below):
    children = []
    for child in below[int(span.span_id, 16)]:
        opens, closes = max(child.start_us, start), min(child.end_us, end)
        if closes > opens and child.kind != "CONSUMER":
            children.append(build(child, opens, closes, below))
    return SimpleNamespace(span=span, start=start, end=end, children=children)


def critical_time(node):
    time, cursor = Counter(), node.end
    while ready := [child for child in node.children if child.end <= cursor]:
        child = min(ready, key=lambda child: (-child.end, child.start, child.span.span_id))
        time[node.span.service] += cursor - child.end
        time.update(critical_time(child))
        cursor = child.start
    time[node.span.service] += cursor - node.start
    return time


def failures(node, depth):
    if node.span.status != "ERROR":
        return
    yield -depth, node.end, node.span.span_id, node.span.service
    for child in node.children:
        yield from failures(child, depth + 1)


def analyse(trace):
    below = defaultdict(list)
    for span in trace.spans:
        below[int(span.parent_id, 16) if span.parent_id else None].append(span)
    if len(below[None]) == 1:
        root = below[None][0]
        tree = build(root, root.start_us, root.end_us, below)
        cause = min(failures(tree, 0), default=None)
        attributes = root.attributes or {}
        weight = round(float(attributes.get("sample.weight", 1)) / float(attributes.get("sampler.probability", 1)))
        yield root.trace_id, root.name, weight, dict(critical_time(tree)), cause and (cause[2], cause[3], -cause[0])


traces = (
    spark.table("ods.otel_batch")
    .select("batch_id", F.col("resource")["service.name"].alias("service"), F.inline("spans"))
    # A few spans are timed in milliseconds.
    .withColumns({name: F.expr(f"IF({name} < 1e14, {name} * 1000, {name})") for name in ("start_us", "end_us")})
    # Some services report only the low half of the id, padded with zeros.
    .withColumn("request", F.substring("trace_id", 17, 16))
    .groupBy("request", "span_id")
    .agg(F.max_by(F.struct("*"), "batch_id").alias("span"))
    .groupBy("request")
    .agg(F.collect_list("span").alias("spans"))
    .rdd.flatMap(analyse)
    .toDF("""trace_id string, endpoint string, weight long, time map<string, long>,
        cause struct<span_id: string, service: string, depth: int>""")
    .localCheckpoint()
)
(
    traces.select("endpoint", "weight", F.explode("time").alias("service", "us"))
    .where("us > 0")
    .groupBy("endpoint", "service")
    .agg(F.sum("weight"), F.expr("sum(weight * us)"))
    .write.insertInto("dws.endpoint_critical_path", overwrite=True)
)
traces.where("cause IS NOT NULL").select("trace_id", "cause.*").write.insertInto("dwd.trace_root_cause", overwrite=True)
