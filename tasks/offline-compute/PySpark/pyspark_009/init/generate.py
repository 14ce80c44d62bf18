import json

import pandas as pd

TEAMS = ["pay", "risk", "web"]
ACTIONS = {
    "bucket": ["store:GetObject", "store:DeleteBucket"],
    "db": ["db:Export", "db:DeleteTable"],
    "key": ["kms:Decrypt"],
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
        users.append((name, None if i % 9 == 8 else str(rng.choice(TEAMS)), i % 12 != 11, boundary))
        groups = {0: ["sre"], 1: ["sre"], 2: ["audit"], 5: [], 6: [], 8: ["analysts"]}.get(i)
        if groups is None:
            groups = rng.choice(
                ["sre", "infra", "engineering", "analysts", "audit"], int(rng.integers(1, 3)), replace=False
            )
        members += [(str(group), "USER", name) for group in groups]
        if i in (0, 1) or (i > 8 and rng.random() < 0.3):
            attached.append(("admin" if i < 2 else str(rng.choice(["admin", "team-data", "key-user"])), "USER", name))
    for name, statement in POLICIES.items():
        default = int(rng.integers(1, 3))  # a newer version may have been rolled back
        for version in (1, 2):
            document = {"Statement": statement if version == default else [allow(["db:*"])]}
            versions.append((name, version, version == default, json.dumps(document)))

    return {
        "ods.iam_user": pd.DataFrame(users, columns=["user_name", "team", "is_active", "boundary_policy"]),
        "ods.iam_group_member": pd.DataFrame(members, columns=["group_name", "member_type", "member_name"]),
        "ods.iam_attachment": pd.DataFrame(attached, columns=["policy_name", "holder_type", "holder_name"]),
        "ods.iam_policy_version": pd.DataFrame(versions, columns=["policy_name", "version", "is_default", "document"]),
        "dim.sensitive_action": pd.DataFrame(
            [(action, kind) for kind, actions in ACTIONS.items() for action in actions],
            columns=["action", "resource_type"],
        ),
        "dim.cloud_resource": pd.DataFrame(resources, columns=["resource", "resource_type", "tags"]),
        "ods.iam_access_key": pd.DataFrame(
            {"user_name": [u[0] for u in users], "age_days": rng.integers(700, size=36)}
        ),
    }
