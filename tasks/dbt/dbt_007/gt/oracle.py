from collections import Counter, defaultdict
from datetime import date, timedelta
from decimal import Decimal

import pandas as pd


def expected(inputs, params):
    today = date.fromisoformat(params["bizdate"])
    merged_to = inputs["ods.member"].dropna(subset="merged_to").set_index("member_id").merged_to.to_dict()
    test_stores = {row.store_id for row in inputs["ods.store"].itertuples() if row.store_type == "测试"}
    orders = {row.order_id: row for row in sorted(inputs["ods.order_log"].itertuples(), key=lambda r: int(r.version))}
    returned = inputs["ods.refund"].query("status == '退款成功'").groupby("item_id").qty.sum().to_dict()
    goods, kept = Counter(), set()
    for item in inputs["ods.order_item"].itertuples():
        goods[item.order_id] += item.amount_fen
        if returned.get(item.item_id, 0) < item.qty:
            kept.add(item.order_id)

    sales, days = defaultdict(list), defaultdict(set)
    for order in orders.values():
        if order.status in ("待支付", "已取消") or order.store_id in test_stores:
            continue
        day, person = (order.pay_time + timedelta(hours=8)).date(), order.member_id
        while person in merged_to:
            person = merged_to[person]
        paid = goods[order.order_id] + order.freight_fen - (0 if pd.isna(order.coupon_fen) else order.coupon_fen)
        sales[order.store_id, day].append((person, int(paid)))
        if person and order.order_id in kept:
            days[person].add(day)

    cohorts = defaultdict(list)
    for bought in days.values():
        first = min(bought)
        if (today - first).days >= 30:
            cohorts[first.replace(day=1)].append(any(1 <= (day - first).days <= 30 for day in bought))
    repurchase = [(month, len(b), sum(b), round(100 * sum(b) / len(b), 1)) for month, b in cohorts.items()]
    daily = [
        (*key, len(rows), len({person for person, _ in rows} - {0}), Decimal(sum(paid for _, paid in rows)) / 100)
        for key, rows in sales.items()
    ]
    return {
        "ads_member_repurchase": pd.DataFrame(
            repurchase, columns=["first_month", "new_cnt", "repurchase_cnt", "repurchase_pct"]
        ),
        "dws_store_day": pd.DataFrame(daily, columns=["store_id", "pay_date", "order_cnt", "buyer_cnt", "paid_yuan"]),
    }
