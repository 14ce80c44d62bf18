from datetime import datetime, timedelta

import pandas as pd

RULES = [("BUY", "购物返积分", 90), ("SIGN", "签到", 30), ("PROMO", "大促加赠", 7), ("CARE", "客服补偿", None)]
NOTICES = [
    ("2024-01-05", "积分商城上新：保温杯、视频月卡。"),
    ("2024-02-02", "春节期间礼品暂停发货，积分照常累计。"),
    ("2024-03-01", "会员卡遗失可到门店补办，补办后换用新会员号，原号收回号池，原有积分及其有效期不变。"),
    ("2024-03-18", "推荐好友入会可得优惠券，双方积分各自独立。"),
    ("2024-04-22", "客服热线服务时间延长至 22 点。"),
    (
        "2024-05-20",
        "自 2024 年 6 月 10 日起，购物返积分有效期由 180 天改为 90 天，签到积分由 60 天改为 30 天。"
        "此前发放的不受影响。",
    ),
    ("2024-06-03", "大促加赠积分有效期仍为 7 天，请及时使用。"),
    ("2024-06-06", "购物返积分的有效期调整推迟到 2024 年 6 月 24 日 0 点起执行，签到积分的调整如期执行。"),
]


def replace_cards(rng, txns, today):
    """补卡之后的流水记在新会员号下；有人补过两次，有人领到别人用过的号，还有人在业务日期之后才补。"""
    tickets = [(member, "修改手机号", None, today - timedelta(days=130 - member)) for member in range(1, 9)]
    numbers = iter(rng.permutation(200) + 100)

    def replace(card, new, days_ago):
        at = today - timedelta(days=days_ago, hours=-9)
        txns[:] = [(t[0], new, *t[2:]) if t[1] == card and t[6] > at else t for t in txns]
        tickets.append((card, "挂失补卡", new, at))
        return new

    for member in range(2, 65, 2):
        card = member
        for days in (int(rng.integers(45, 80)), 21)[: 1 + (member % 4 == 0)]:
            card = replace(card, int(next(numbers)), days)
        if member % 6 == 0:
            tickets.append((member - 1, "推荐好友", member, today - timedelta(days=121)))
    replace(61, 62, 12)
    replace(63, 28, 26)
    for card in (28, 35):
        replace(card, int(next(numbers)), -2)
    return txns, sorted(tickets, key=lambda ticket: ticket[3])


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
    txns, tickets = replace_cards(rng, txns, today)
    txns += txns[::23]

    columns = ["txn_id", "member_id", "txn_type", "points", "rule_code", "ref_txn_id", "occurred_at"]
    return {
        "ods.points_txn": pd.DataFrame(txns, columns=columns),
        "dim.points_rule": pd.DataFrame(RULES, columns=["rule_code", "rule_name", "valid_days"]),
        "ods.member_notice": pd.DataFrame(NOTICES, columns=["published_on", "content"]),
        "ods.service_ticket": pd.DataFrame(
            tickets, columns=["member_id", "subject", "related_member_id", "handled_at"]
        ),
        "dim.points_gift": pd.DataFrame({"gift_name": ["保温杯", "视频月卡"], "price_points": [400, 150]}),
    }
