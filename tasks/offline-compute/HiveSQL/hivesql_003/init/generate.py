"""A zipper table spoilt by a first attempt, and a day of binlog with a failover and a seven-digit rotation."""

import json
from datetime import date, timedelta

import pandas as pd

OPEN = "9999-12-31"
TIERS = ["basic", "silver", "gold", "platinum"]
CITIES = ["Leeds", "Bristol", "Glasgow", "Cardiff", "York"]
ENUM = ["basic", "gold", "platinum", "silver"]
DICTIONARY = [
    ("coupon", "coupon_id", "bigint"),
    ("coupon", "member_id", "bigint"),
    ("coupon", "state", "enum('issued','used','expired')"),
    ("coupon", "expires_on", "date"),
    ("member", "member_id", "bigint"),
    ("member", "city", "varchar(64)"),
    ("member", "referrer", "varchar(32)"),
    ("member", "tier", "enum('" + "','".join(ENUM) + "')"),
    ("member", "points", "int"),
]


def stories(tier, city, rng):
    """What can happen to an existing member in one day."""
    other, third = (str(t) for t in rng.permutation([t for t in TIERS if t != tier])[:2])
    return [
        [],
        [("U", {"tier": other})],
        [("U", {"tier": other}), ("U", {"tier": third, "points": 40})],
        [("U", {"tier": other}), ("U", {"tier": tier})],
        [("U", {"points": int(rng.integers(900))})],
        [("U", {"city": None})],
        [("U", {"city": "Bath"}), ("U", {"referrer": "partner"})],
        [("U", {"tier": other}), ("D", None)],
        [("U", {"referrer": "staff"}), ("D", None), ("I", {"tier": tier, "points": 0})],
        [("U", {"city": city, "tier": tier})],
        [],
    ]


def late_stories(rng):
    """Events as (step, op, member, image): rows that change their id, and changes after the first server is back."""
    a, b, c, spare = (9500 + int(n) for n in rng.permutation(400)[:4])
    return [
        (0, "U", 5110, {"member_id": a}),
        (1, "U", a, {"city": "Truro"}),
        (2, "U", a, {"member_id": b, "points": 5}),
        (1, "U", 5132, {"city": "Wells"}),
        (1, "U", 5132, {"member_id": c}),
        (2, "I", 5132, {"tier": "silver", "points": 0}),
        (2, "U", 5165, {"member_id": spare}),
        (2, "U", 5186, {"member_id": 5165}),
        (2, "U", spare, {"member_id": 5186}),
        (2, "U", 5220, {"city": "Perth"}),
        (3, "U", 5220, {"city": "Ripon"}),
        (2, "D", 5242, None),
        (3, "I", 5242, {"tier": "gold", "city": "Ripon", "points": 0}),
        (3, "U", b, {"referrer": "staff"}),
    ]


def generate(rng, params):
    def day(offset):
        return str(date.fromisoformat(params["bizdate"]) + timedelta(days=offset))

    versions, changes = [], {}
    for n in range(330):
        member, since = 5000 + n, -int(rng.integers(3, 90))
        tier = str(rng.choice(TIERS, p=[0.55, 0.25, 0.15, 0.05]))
        city = None if n % 7 == 0 else str(rng.choice(CITIES))
        referrer = "friend" if n % 3 == 0 else None
        if n % 4 == 0:
            versions.append((member, "basic", "Derby", referrer, day(since - 60), day(since - 1)))
        if n % 29 == 28:  # Left before today; half of them come back.
            versions.append((member, tier, city, referrer, day(since), day(since + 1)))
            changes[member] = [("I", {"tier": tier, "city": "Hull"})] if n % 2 else []
            continue
        changes[member] = stories(tier, city, rng)[n % 11]
        attempted = n % 5 == 0 and bool(changes[member]) and n % 11 not in (4, 9)
        versions.append((member, tier, city, referrer, day(since), day(-1) if attempted else OPEN))
        if attempted:
            first = {"tier": tier, "city": city, "referrer": referrer} | changes[member][0][1]
            versions.append((member, first["tier"], first["city"], first["referrer"], day(0), OPEN))
    for n in range(45):
        joined = [("I", {"tier": "basic", "city": str(rng.choice(CITIES)), "points": 0})]
        changes[9000 + n] = joined + [[], [("U", {"tier": "silver"})], [("D", None)]][n % 3]
        if n % 4 == 0:
            versions.append((9000 + n, "basic", joined[0][1]["city"], None, day(0), OPEN))

    # The second server takes over for two steps. It has its own log, and gives an enum by its position.
    old, new = (f"loyalty-db{n}-bin" for n in rng.permutation(4)[:2] + 1)
    counter = int(rng.integers(1000100, 1000900))
    files = [f"{old}.{counter}", f"{new}.999999", f"{new}.1000000", f"{old}.{counter + 1}"]
    written = [(step, op, member, image) for member, story in changes.items() for step, (op, image) in enumerate(story)]
    events, positions = [], [4] * 4
    for step, op, member, image in sorted(written + late_stories(rng), key=lambda event: event[0]):
        positions[step] += int(rng.integers(90, 400))
        if step in (1, 2) and "tier" in (image or {}):
            image = image | {"tier": ENUM.index(image["tier"]) + 1}
        head = (files[step], positions[step], op, member, image and json.dumps(image))
        events.append((*head, f"{day(0)} {6 + 5 * step:02d}:{len(events) % 60:02d}:00", day(0)))
        if member % 6 == 0 and step == 0:
            events.append((*head, f"{day(0)} 23:40:00", day(0)))
    for n in range(0, 110, 11):
        events.append(
            (f"{old}.{counter + 2}", 4 + 90 * n, "U", 5000 + n, '{"city": "Ely"}', f"{day(1)} 01:00:00", day(1))
        )
    moves = [("basic", "silver", int(rng.integers(5, 30)), day(-1)), ("none", "gold", 2, day(0))]
    return {
        "ods.loyalty_column": pd.DataFrame(DICTIONARY, columns=["table_name", "column_name", "column_type"]),
        "ods.member_binlog_di": pd.DataFrame(
            events, columns=["binlog_file", "binlog_pos", "op", "member_id", "row_image", "received_at", "dt"]
        ),
        "dwd.member_zip": pd.DataFrame(
            versions, columns=["member_id", "tier", "city", "referrer", "start_date", "end_date"]
        ),
        "ads.tier_movement_1d": pd.DataFrame(moves, columns=["from_tier", "to_tier", "member_cnt", "dt"]),
    }
