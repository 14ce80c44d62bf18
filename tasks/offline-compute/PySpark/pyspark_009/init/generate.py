import json

import pandas as pd

TEAMS = ["pay", "risk", "web"]
ACTIONS = {
    "bucket": ["store:GetObject", "store:DeleteBucket"],
    "db": ["db:Export", "db:DeleteTable"],
    "key": ["kms:Decrypt"],
    "queue": ["mq:Purge"],
}


def allow(action, resource="*", **condition):
    return {"Effect": "Allow", "Action": action, "Resource": resource} | ({"Condition": condition} if condition else {})


def deny(*args, **condition):
    return allow(*args, **condition) | {"Effect": "Deny"}


POLICIES = {
    "admin": allow("*"),
    "team-data": [allow(["store:Get*", "DB:export"], ["bucket/{team}*", "db/{team}_?"])],
    "log-reader": allow("store:getobject", "bucket/*.logs"),
    "power-user": [{"Effect": "Allow", "NotAction": ["kms:*", "*:Delete*"], "Resource": "*"}],
    "dev-cleanup": [allow("*:Delete*", TagEquals={"env": ["dev", "test"], "managed": "true"})],
    "key-user": [allow("kms:Decrypt", "key/{team}"), allow("kms:*", "key/*", TagEquals={"env": "dev"})],
    "prod-guard": [deny("*:delete*", TagNotEquals={"env": ["dev", "test"]})],
    "contractor-boundary": [allow(["store:*", "db:Export"]), deny("*", ["db/pay_*", "bucket/Risk-*"])],
}
# The groups form a chain, and the directory has let it close into a loop.
NESTING = [
    ("oncall", "sre"),
    ("platform", "oncall"),
    ("infra", "platform"),
    ("engineering", "infra"),
    ("oncall", "infra"),
]
HOLDERS = {
    "sre": ["key-user"],
    "platform": ["power-user", "dev-cleanup"],
    "engineering": ["prod-guard", "team-data"],
    "analysts": ["team-data"],
    "audit": ["log-reader"],
}


# An attachment keeps the name that its group had on the day. Two of the names have since gone to other groups.
DIRECTORY_LOG = [
    ("2024-01-08", "SET_OWNER", "sre", "user00"),
    ("2024-01-22", "SET_DESCRIPTION", "audit", "Internal audit"),
    ("2024-02-05", "SET_OWNER", "infra", "user03"),
    ("2024-02-12", "SET_DESCRIPTION", "oncall", "Paged out of hours"),
    ("2024-02-19", "SET_OWNER", "audit", "user02"),
    ("2024-03-04", "RENAME", "infra", "core-services"),
    ("2024-03-11", "RENAME", "analysts", "engineering"),
    ("2024-04-08", "CREATE", "infra", "Networks and data centres"),
    ("2024-04-15", "CREATE", "analysts", "Business intelligence"),
    ("2024-05-06", "RENAME", "core-services", "platform"),
]
RECORDED = {
    ("power-user", "platform"): ("infra", "2023-11-14"),
    ("dev-cleanup", "platform"): ("core-services", "2024-04-02"),
    ("prod-guard", "engineering"): ("analysts", "2023-12-05"),
}
# Policies of people who have left, and whose user names were given out again.
LEAVERS = {"user22": ("admin", "2023-08-21"), "user30": ("prod-guard", "2023-10-09")}


def nightly_scans(rng, resources):
    """The last scan of keys failed, and by the last scan of queues there were none left.

    The last two scans of one other type were only partly loaded, the earlier of them with some rows twice.
    """
    scans, rows, cut_short = [], [], str(rng.choice(["bucket", "db"]))
    for night in range(5):
        for kind in ACTIONS:
            seen = [resource for resource in resources if resource[1] == kind]
            if night < 2:  # since then tags have changed, and a resource was deleted
                seen = [(name, kind, {"env": "test"}) for name, _, _ in seen] + [(f"{kind}/scratch", kind, None)]
            if night == 3 and kind not in ("key", cut_short):
                seen.append((f"{kind}/scratch", kind, None))
            failed = night == 4 and kind == "key"
            seen = seen[:1] if failed else [] if (night, kind) == (4, "queue") else seen
            scans.append((len(scans) + 1, kind, f"2024-07-0{night + 1}", "FAILED" if failed else "OK", len(seen)))
            if kind == cut_short:
                seen = {3: seen[:-2] + seen[1:3], 4: seen[:-3]}.get(night, seen)
            rows += [(*resource, len(scans)) for resource in seen]
    return scans, rows


def generate(rng, params):
    resources, users, versions = [], [], []
    for team in TEAMS:
        for name in ["bucket/{}.logs", "bucket/{}-logs", "db/{}_1", "db/{}_12", "db/{}s1", "key/{}"]:
            tags = {
                "env": str(rng.choice(["prod", "dev", "test", "Dev"])),
                "managed": str(rng.choice(["true", "false"])),
            }
            resources.append((name.format(team), name.split("/")[0], tags))
    resources += [("bucket/Risk-archive", "bucket", {"managed": "true"}), ("db/legacy", "db", None)]
    members = [(group, "GROUP", member) for group, member in NESTING]
    attached = [(policy, "GROUP", group) for group, policies in HOLDERS.items() for policy in policies]
    for i in range(36):
        name = "audit" if i == 5 else f"user{i:02}"  # a service user with the name of a group
        boundary = "contractor-boundary" if i % 4 == 1 else None
        created = f"2024-0{rng.integers(1, 6)}-15" if name in LEAVERS or i % 5 == 4 else f"2022-0{1 + i % 9}-10"
        users.append((name, None if i % 9 == 8 else str(rng.choice(TEAMS)), i % 12 != 11, boundary, created))
        groups = {0: ["sre"], 1: ["sre"], 2: ["audit"], 5: [], 6: [], 8: ["analysts"], 22: ["audit"], 30: []}.get(i)
        if groups is None:
            groups = rng.choice(
                ["sre", "infra", "engineering", "analysts", "audit"], int(rng.integers(1, 3)), replace=False
            )
        members += [(str(group), "USER", name) for group in groups]
        if i in (0, 1) or (i > 8 and name not in LEAVERS and rng.random() < 0.3):
            attached.append(("admin" if i < 2 else str(rng.choice(["admin", "team-data", "key-user"])), "USER", name))
    for name, statement in POLICIES.items():
        default = int(rng.integers(1, 3))  # a newer version may have been rolled back
        for version in (1, 2):
            document = {"Statement": statement if version == default else [allow(["db:*"])]}
            versions.append((name, version, version == default, json.dumps(document)))
    scans, resources = nightly_scans(rng, resources)
    attached = [(p, kind, *RECORDED.get((p, name), (name, "2024-06-03"))) for p, kind, name in reversed(attached)]
    attached += [(policy, "USER", name, day) for name, (policy, day) in LEAVERS.items()]
    attached += [("admin", "USER", "user30", "2024-06-10"), ("key-user", "USER", "user12", "2023-09-18")]

    return {
        "ods.directory_log": pd.DataFrame(DIRECTORY_LOG, columns=["logged_on", "operation", "group_name", "detail"]),
        "ods.inventory_scan": pd.DataFrame(
            scans, columns=["scan_id", "resource_type", "scanned_on", "status", "resources_seen"]
        ),
        "ods.iam_user": pd.DataFrame(
            users, columns=["user_name", "team", "is_active", "boundary_policy", "created_on"]
        ),
        "ods.iam_group_member": pd.DataFrame(members, columns=["group_name", "member_type", "member_name"]),
        "ods.iam_attachment": pd.DataFrame(
            attached, columns=["policy_name", "holder_type", "holder_name", "attached_on"]
        ),
        "ods.iam_policy_version": pd.DataFrame(versions, columns=["policy_name", "version", "is_default", "document"]),
        "dim.sensitive_action": pd.DataFrame(
            [(action, kind) for kind, actions in ACTIONS.items() for action in actions],
            columns=["action", "resource_type"],
        ),
        "dim.cloud_resource": pd.DataFrame(resources, columns=["resource", "resource_type", "tags", "scan_id"]),
        "ods.iam_access_key": pd.DataFrame(
            {"user_name": [u[0] for u in users], "age_days": rng.integers(700, size=36)}
        ),
    }
