"""积分表在事故前、事故后和现在的三个状态。`history.sql` 把后两个依次写成快照。"""

import hashlib
import random
from datetime import datetime, timedelta

import pyarrow as pa

TIERS = ["普通", "银卡", "金卡", "钻石"]
FIRST_NEW_MEMBER = 90_000_000
KINDS = {
    "获取": "余额加上 points",
    "兑换": "余额减去 points",
    "清零": "余额置为 0；points 是上游当时看到的余额，仅供参考",
    "降级": "等级置为普通；正常的批次里没有",
    "销户": "删除该会员",
}


def before_the_accident(member_id):
    """oracle 读不到旧快照，所以事故前的值由会员号决定。`gt/oracle.py` 里有同一个函数。"""
    n = int(hashlib.sha256(f"积分{member_id}".encode()).hexdigest(), 16)
    return {"mobile": f"139{n % 10**8:08}", "tier": TIERS[n // 10**8 % 4], "balance": 50 + n // 10**9 % 9000}


def generate(rng, params):
    r = random.Random(int(rng.integers(2**62)))
    bad, members = int(params["batch"]), r.sample(range(10_000_000, FIRST_NEW_MEMBER), 500)
    table = {member: before_the_accident(member) for member in members}
    newcomers = r.sample(range(FIRST_NEW_MEMBER, 99_999_999), 20)
    serials, journal, posted = r.sample(range(10**7), 4000), [], set()
    closed, zeroed = members[:30], members[30:130]
    demoted = [member for member in members[100:220] if table[member]["tier"] != "普通"]

    def txn(member, kind):
        points = None if kind in ("降级", "销户") else r.randint(1, 60) * 10
        return {"txn_id": f"T{serials.pop():07}", "member_id": member, "kind": kind, "points": points}

    def trade(among, count):
        return [txn(among[int(len(among) * r.random() ** 2)], r.choice(["获取", "获取", "兑换"])) for _ in range(count)]

    def deliver(batch, lines, post=True):
        for line_no, line in enumerate(r.sample(lines, len(lines)), 1):
            journal.append({"batch_id": batch, "line_no": line_no, **line})
            row, kind = table.get(line["member_id"]), line["kind"]
            if not post or line["txn_id"] in posted:
                continue
            posted.add(line["txn_id"])
            if row and kind == "销户":
                del table[line["member_id"]]
            elif row and kind == "降级":
                row["tier"] = "普通"
            elif row:
                row["balance"] += {"获取": line["points"], "兑换": -line["points"], "清零": -row["balance"]}[kind]

    def state(**columns):
        return [{**columns, "member_id": member, **row} for member, row in sorted(table.items())]

    earlier, genuine = trade(members, 150), trade(members[30:], 30)
    deliver(bad - 2, earlier, post=False)  # 它已经算在事故前的余额里。
    posted |= {line["txn_id"] for line in earlier}
    before = state()
    harm = [txn(m, kind) for kind, some in (("销户", closed), ("清零", zeroed), ("降级", demoted)) for m in some]
    deliver(bad, harm + genuine)
    after = state(step=1)

    table |= {member: {**before_the_accident(member), "tier": "普通", "balance": 0} for member in newcomers}
    everyone, expiring = members + newcomers, closed[:3] + zeroed[:5] + members[300:305] + newcomers[:2]
    first = trade(everyone, 220) + [txn(member, "获取") for member in newcomers]
    deliver(bad + 1, first + r.sample(earlier, 12) + genuine[:15] + first[:4] + [txn(m, "清零") for m in expiring])
    deliver(bad - 1, trade(everyone, 120) + [txn(m, "获取") for m in expiring])  # 失败过，重试时已排在后面。
    deliver(bad + 2, trade(everyone, 80), post=False)
    leaving = closed[5:9] + zeroed[10:13] + members[400:404] + newcomers[-2:]
    deliver(bad + 3, trade(everyone, 160) + r.sample(first, 12) + [txn(m, "销户") for m in leaving])
    deliver(bad + 4, trade(everyone, 60), post=False)
    for member in demoted[:12] + members[440:452]:
        table[member]["tier"] = r.choice([tier for tier in TIERS if tier != table[member]["tier"]])
    for place, member in enumerate(zeroed[20:26] + members[448:460]):
        table[member]["mobile"] = f"186{r.randrange(10**8):08}" if place % 3 else None

    attempts = [
        (-2, "成功"),
        (-1, "失败"),
        (0, "成功"),
        (1, "成功"),
        (-1, "成功"),
        (2, "失败"),
        (3, "失败"),
        (3, "成功"),
    ]
    start = datetime(2024, 11, 4, 2) + timedelta(r.randint(0, 90))
    tables = {
        "dws.member_points": before,
        "dws.later_states": after + state(step=2),
        "ods.point_journal": journal,
        "ods.load_log": [
            {"batch_id": bad + offset, "status": status, "finished_at": start + timedelta(hours=6 * n)}
            for n, (offset, status) in enumerate(attempts)
        ],
        "dim.txn_kind": [{"kind": kind, "effect": effect} for kind, effect in KINDS.items()],
        "dim.tier": [{"tier": tier, "discount_pct": 3 * n} for n, tier in enumerate(TIERS)],
    }
    return {name: pa.Table.from_pylist(rows) for name, rows in tables.items()}
