import json
from collections import Counter
from fnmatch import fnmatchcase

import pandas as pd


def many(value):
    return value if isinstance(value, list) else [value]


def applies(statement, request, team):
    patterns = many(statement.get("Action") or statement["NotAction"])
    if any(fnmatchcase(request.action.lower(), p.lower()) for p in patterns) != ("Action" in statement):
        return False
    patterns = [
        p.replace("{team}", str(team)) for p in many(statement["Resource"]) if pd.notna(team) or "{team}" not in p
    ]
    tags, condition = dict(request.tags or {}), statement.get("Condition", {})
    return (
        any(fnmatchcase(request.resource, p) for p in patterns)
        and all(tags.get(tag) in many(values) for tag, values in condition.get("TagEquals", {}).items())
        and not any(tags.get(tag) in many(values) for tag, values in condition.get("TagNotEquals", {}).items())
    )


def current_resources(inputs):
    rows, latest = inputs["dim.cloud_resource"], {}
    for scan in inputs["ods.inventory_scan"].sort_values("scanned_on").itertuples():
        if scan.status == "OK" and len(set(rows.resource[rows.scan_id == scan.scan_id])) == scan.resources_seen:
            latest[scan.resource_type] = scan.scan_id
    return rows[rows.scan_id.isin(latest.values())]


def current_attachments(inputs):
    rows = inputs["ods.iam_attachment"].copy()
    for entry in inputs["ods.directory_log"].query("operation == 'RENAME'").sort_values("logged_on").itertuples():
        named = (rows.holder_type == "GROUP") & (rows.holder_name == entry.group_name)
        rows.loc[named & (rows.attached_on < entry.logged_on), "holder_name"] = entry.detail
    for user in inputs["ods.iam_user"].itertuples():
        namesake = (rows.holder_type == "USER") & (rows.holder_name == user.user_name)
        rows = rows[~(namesake & (rows.attached_on < user.created_on))]
    return rows


def expected(inputs, params):
    versions = inputs["ods.iam_policy_version"].itertuples()
    policies = {v.policy_name: many(json.loads(v.document)["Statement"]) for v in versions if v.is_default}
    requests = list(inputs["dim.sensitive_action"].merge(current_resources(inputs)).itertuples())
    members = list(inputs["ods.iam_group_member"].itertuples())
    attachments = list(current_attachments(inputs).itertuples())
    access, review = [], []
    for user in inputs["ods.iam_user"].query("is_active").itertuples():
        holders = {("USER", user.user_name)}
        for _ in members:
            holders |= {("GROUP", m.group_name) for m in members if (m.member_type, m.member_name) in holders}
        own = sorted({a.policy_name for a in attachments if (a.holder_type, a.holder_name) in holders})
        boundary = [] if pd.isna(user.boundary_policy) else [user.boundary_policy]
        counts = Counter()
        for request in requests:
            effects = {p: {s["Effect"] for s in policies[p] if applies(s, request, user.team)} for p in own + boundary}
            granting = [p for p in own if "Allow" in effects[p]]
            if not granting:
                continue
            if any("Deny" in found for found in effects.values()):
                counts["denied"] += 1
            elif boundary and not effects[boundary[0]]:
                counts["out"] += 1
            else:
                counts["allowed"] += 1
                access.append((user.user_name, request.action, request.resource, ",".join(granting)))
        review.append((user.user_name, counts["allowed"], counts["denied"], counts["out"]))
    return {
        "ads.sensitive_access": pd.DataFrame(access, columns=["user_name", "action", "resource", "granted_by"]),
        "ads.user_access_review": pd.DataFrame(review, columns=["user_name", "allowed", "denied", "out_of_bounds"]),
    }
