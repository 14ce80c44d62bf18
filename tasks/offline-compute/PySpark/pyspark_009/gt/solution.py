import json
import re
from collections import defaultdict

from pyspark.sql import SparkSession
from pyspark.sql import functions as F

spark = SparkSession.builder.enableHiveSupport().getOrCreate()


def listed(value):
    return value if isinstance(value, list) else [value]


# The directory and the policies are small; users times requests is what grows.
parents, attached = defaultdict(list), defaultdict(list)
for group, kind, member in spark.table("ods.iam_group_member").collect():
    parents[kind, member].append(("GROUP", group))
renames = sorted(spark.table("ods.directory_log").where("operation = 'RENAME'").collect())
created = dict(spark.table("ods.iam_user").select("user_name", "created_on").collect())
for policy, kind, recorded, attached_on in spark.table("ods.iam_attachment").collect():
    if kind == "USER" and attached_on < created.get(recorded, attached_on):
        continue  # it was attached to an earlier user of that name
    holder = recorded
    for renamed_on, _, old, new in renames:
        if (kind, holder) == ("GROUP", old) and renamed_on > attached_on:
            holder = new
    attached[kind, holder].append(policy)
statements = {
    row.policy_name: listed(json.loads(row.document)["Statement"])
    for row in spark.table("ods.iam_policy_version").where("is_default").collect()
}


def policies_of(user):
    holders = [("USER", user)]
    for holder in holders:
        holders += [parent for parent in parents[holder] if parent not in holders]
    return sorted({policy for holder in holders for policy in attached[holder]})


def matches(patterns, name, flags=0):
    regexes = (re.escape(pattern).replace(r"\*", ".*").replace(r"\?", ".") for pattern in patterns)
    return any(re.fullmatch(regex, name, flags) for regex in regexes)


def applies(statement, request):
    if "NotAction" in statement:
        action = not matches(listed(statement["NotAction"]), request.action, re.IGNORECASE)
    else:
        action = matches(listed(statement["Action"]), request.action, re.IGNORECASE)
    patterns = listed(statement["Resource"])
    resources = [p.replace("{team}", request.team or "") for p in patterns if request.team or "{team}" not in p]
    conditions = all(
        ((request.tags or {}).get(tag) in listed(values)) == (operator == "TagEquals")
        for operator, tags in statement.get("Condition", {}).items()
        for tag, values in tags.items()
    )
    return action and conditions and matches(resources, request.resource)


@F.udf("struct<decision: string, granted_by: string>")
def decide(request):
    def has(policy, effect):
        return any(s["Effect"] == effect and applies(s, request) for s in statements.get(policy, []))

    own, boundary = policies_of(request.user_name), request.boundary_policy
    granting = ",".join(policy for policy in own if has(policy, "Allow"))
    if not granting:
        return None, None
    if any(has(policy, "Deny") for policy in [*own, boundary]):
        return "denied", granting
    return "out_of_bounds" if boundary and not has(boundary, "Allow") else "allowed", granting


inventory = spark.table("dim.cloud_resource").dropDuplicates(["scan_id", "resource"])
scans = (
    spark.table("ods.inventory_scan")
    .join(inventory.groupBy("scan_id").agg(F.count("*").alias("loaded")), "scan_id", "left")
    .where("status = 'OK' AND coalesce(loaded, 0) = resources_seen")
    .groupBy("resource_type")
    .agg(F.max_by("scan_id", "scanned_on").alias("scan_id"))
)
resources = inventory.join(scans, ["resource_type", "scan_id"])
requests = spark.table("dim.sensitive_action").join(resources, "resource_type")
decisions = (
    spark.table("ods.iam_user")
    .where("is_active")
    .join(F.broadcast(requests), F.lit(True), "left")
    .select("user_name", "action", "resource", decide(F.struct("*")).alias("verdict"))
    .localCheckpoint()
)
decisions.where("verdict.decision = 'allowed'").select(
    "user_name", "action", "resource", "verdict.granted_by"
).write.insertInto("ads.sensitive_access", overwrite=True)
decisions.groupBy("user_name").agg(
    *[F.count_if(F.col("verdict.decision") == name) for name in ("allowed", "denied", "out_of_bounds")]
).write.insertInto("ads.user_access_review", overwrite=True)
