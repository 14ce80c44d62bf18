from datetime import datetime, timedelta

import pandas as pd

RULES = [("BUY", "购物返积分", 90), ("SIGN", "签到", 30), ("PROMO", "大促加赠", 7), ("CARE", "客服补偿", None)]


def generate(rng, params):
    today = datetime.fromisoformat(params["bizdate"])
    txns = []

    def txn(member, day, kind, points, rule=None, ref=None, hour=12):
        signed = int(points) if kind in ("发放", "退还") else -int(points)
        txns.append((30000 + len(txns), member, kind, signed, rule, ref, today + timedelta(days=int(day), hours=hour)))
        return txns[-1][0]

    for member in range(1, 61):
        lots, spends = [], []
        for day in sorted(rng.integers(-120, 6, int(5 + 50 * rng.random() ** 2))):
            roll = rng.random()
            if roll < 0.5 or not lots:
                rule = str(rng.choice(["BUY", "BUY", "SIGN", "SIGN", "PROMO", "CARE"]))
                lots.append(txn(member, day, "发放", rng.integers(10, 300), rule))
            elif roll < 0.8 or not spends:
                spends.append(txn(member, day, "消费", rng.integers(20, 450)))
            elif roll < 0.93:
                txn(member, day, "退还", rng.integers(10, 250), ref=int(rng.choice(spends[-3:])))
            else:
                txn(member, day, "追回", rng.integers(10, 200), ref=int(rng.choice(lots[-4:])))
    for member in range(61, 65):
        extra = int(rng.integers(30))
        txn(member, -50, "发放", 200 + extra, "CARE")
        long_lived = txn(member, -40, "发放", 100, "BUY")
        txn(member, -30, "发放", 80, "PROMO")
        spend = txn(member, -23, "消费", 150, hour=23)  # 加赠积分的最后一天
        txn(member, -20, "退还", 40, ref=spend)
        txn(member, -19, "追回", 100, ref=long_lived)
        refused = txn(member, -18, "消费", 500)
        txn(member, -17, "退还", 500, ref=refused)
        txn(member, -16, "退还", 60 + 30 * (member % 3), ref=spend)
        txn(member, -7, "发放", 50 + extra, "PROMO")
        txn(member, 0, "消费", 10, hour=22)
    txns += txns[::23]

    columns = ["txn_id", "member_id", "txn_type", "points", "rule_code", "ref_txn_id", "occurred_at"]
    return {
        "ods.points_txn": pd.DataFrame(txns, columns=columns),
        "dim.points_rule": pd.DataFrame(RULES, columns=["rule_code", "rule_name", "valid_days"]),
        "dim.points_gift": pd.DataFrame({"gift_name": ["保温杯", "视频月卡"], "price_points": [400, 150]}),
    }
