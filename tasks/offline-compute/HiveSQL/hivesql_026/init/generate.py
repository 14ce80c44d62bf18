"""Videos whose plays cross tiers, and a ledger that skips the months in which a creator was idle."""

import json
from datetime import date, timedelta

import pandas as pd

TIERS = [
    ("通用", 0, 120),
    ("通用", 50000, 85),
    ("通用", 300000, 40),
    ("知识", 0, 210),
    ("知识", 100000, 130),
    ("影视剪辑", 0, 0),
    ("影视剪辑", 20000, 55),
]
CATEGORIES = ["知识", "美食", "影视剪辑", "游戏"]


def as_logged(plays, day, rng):
    """Replacing a video's file gives it a new id. The third batch was written with its two counts swapped."""
    edits = [(n, day(-55), "改封面", json.dumps({"cover": f"{rng.integers(10**6)}.jpg"})) for n in range(1, 170, 5)]
    spare, former = iter(rng.permutation(800) + 1000), {}
    for n in range(6, 170, 3):
        if n % 5 and n % 14 != 1:
            dates = [day(-20), day(4)][: 1 + n % 2] if n not in (102, 132) else [day(4)]
            ids = [int(next(spare)) for _ in dates] + [n]
            former[n] = list(zip(dates, ids, strict=False))
            edits += [(ids[k], when, "换源", json.dumps({"new_id": ids[k + 1]})) for k, when in enumerate(dates)]
    for n, route in [
        (88, "ABAC"),
        (118, "ABCDC"),
        (142, "ABCDE"),
        (158, "ABA"),
    ]:  # A file can be put back, with its id.
        ids = {file: int(next(spare)) for file in route} | {route[-1]: n}
        dates = [day(offset) for offset in (-40, -20, -6, 4)[: len(route) - 1]]
        former[n] = [(when, ids[file]) for when, file in zip(dates, route, strict=False)]
        edits += [
            (ids[route[k]], when, "换源", json.dumps({"new_id": ids[route[k + 1]]})) for k, when in enumerate(dates)
        ]
    recounted = [row for row in plays if row[2] == 1 and row[0] > 5 and row[1] in (day(-1), day(8)) and row[0] % 4 < 3]
    swapped = [(n, when, 3, int(count * rng.uniform(0.05, 0.4)), count) for n, when, _, count, _ in recounted]
    rows = [
        (next((old for until, old in former.get(n, []) if when < until), n), when, *counts)
        for n, when, *counts in plays + swapped
    ]
    for n in (66, 102, 132):  # On the day of a replacement, both ids are played.
        morning, evening = (int(count) for count in rng.integers(4000, 30000, 2))
        when, old = former[n][0]
        rows += [(old, when, 1, morning, morning // 50), (n, when, 1, evening, evening // 50)]
        rows.append((n, when, 2, evening, evening // 3))
    rows.sort(key=lambda row: row[1])
    return rows, edits


def generate(rng, params):
    first = date.fromisoformat(params["month"] + "-01")
    length = ((first + timedelta(days=32)).replace(day=1) - first).days

    def day(offset):
        return str(first + timedelta(days=int(offset)))

    videos, plays, creators, ledger = [], [], [], []
    for n in range(170):
        author = n % 60 if n % 2 else int(rng.zipf(1.4)) % 60
        partners = {str(100 + (author + 7 * k) % 75): int(rng.choice([15, 25, 33])) for k in range(1, n % 3 + 1)}
        removal = {0: (9, "违规"), 1: (-12, "违规"), 2: (length + 1, "违规"), 3: (14, "作者删除")}.get(n % 14)
        removed = (day(removal[0]), removal[1]) if removal else (None, None)
        videos.append((n, 100 + author, CATEGORIES[n % 4], partners or None, *removed))
        reach = rng.lognormal(8.8, 1.3)
        for offset in [-50, -31, -13, -1, 0, 8, 13, length - 1, length][4 * (n % 5 == 0) :]:
            if not removal or offset < removal[0]:
                count = int(reach * rng.uniform(0.3, 2))
                plays.append((n, day(offset), 1, count, count // 50))
                if rng.random() < 0.12:
                    plays.append((n, day(offset), 2, count, int(count * rng.uniform(0.2, 0.9))))
    for n in range(96):
        verified = {0: None, 1: f"{day(length - 1)} 21:30:00", 2: f"{day(length)} 00:00:00"}
        creators.append((100 + n, f"创作者{n:02d}", verified.get(n % 7, f"{day(-300)} 12:00:00")))
        balance = 0
        for offset in [[-45, -15], [-45], [-15], []][n % 4]:
            earned = int(rng.integers(500, 16000)) + 10000 * (n % 7 == 1)
            clawback = int(rng.integers(9000, 30000)) if n % 10 == 5 else 0
            due = balance + earned - clawback
            paid = due // 100 * 100 if due >= 10000 and n % 7 > 2 else 0
            ledger.append((100 + n, balance, earned, clawback, paid, due - paid, day(offset)[:7]))
            balance = due - paid
    ledger += [(100 + n, 0, 700, 0, 0, 700, params["month"]) for n in (4, 5, 95)]  # Left by a trial run.
    columns = "creator_id opening_fen earned_fen clawback_fen paid_fen closing_fen month"
    plays, edits = as_logged(plays, day, rng)
    return {
        "ods.video_edit_log": pd.DataFrame(edits, columns=["video_id", "edit_date", "edit_type", "detail"]),
        "dws.video_play_1d": pd.DataFrame(
            plays, columns=["video_id", "play_date", "batch_no", "play_cnt", "cheat_cnt"]
        ),
        "dim.video": pd.DataFrame(
            videos, columns=["video_id", "author_id", "category", "partners", "removed_date", "removed_reason"]
        ),
        "dim.incentive_tier": pd.DataFrame(TIERS, columns=["category", "above_plays", "fen_per_1k"]),
        "dim.creator": pd.DataFrame(creators, columns=["creator_id", "nickname", "verified_time"]),
        "dws.creator_settlement_mi": pd.DataFrame(ledger, columns=columns.split()),
    }
