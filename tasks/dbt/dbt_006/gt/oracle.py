from collections import Counter, defaultdict
from datetime import date, timedelta
from decimal import Decimal

import pandas as pd


def expected(inputs, params):
    week = {date.fromisoformat(params["bizdate"]) - timedelta(n) for n in range(7)}
    categories = {row.category_id: row for row in inputs["ods.category"].itertuples()}
    top = {}
    for sku in inputs["ods.sku"].itertuples():
        category = categories[sku.category_id]
        while not pd.isna(category.parent_id):
            category = categories[category.parent_id]
        top[sku.sku_id] = category.category_name
    costs = list(inputs["ods.sku_cost"].sort_values(["effective_date", "entered_time"]).itertuples())
    orders = {row.order_id: row for row in sorted(inputs["ods.order_log"].itertuples(), key=lambda r: int(r.version))}
    test_stores = {row.store_id for row in inputs["ods.store"].itertuples() if row.store_type == "测试"}
    lines, refunds = defaultdict(list), defaultdict(list)
    for item in inputs["ods.order_item"].itertuples():
        lines[item.order_id].append(item)
    for refund in inputs["ods.refund"].itertuples():
        if refund.status == "退款成功" and (refund.finish_time + timedelta(hours=8)).date() in week:
            refunds[refund.item_id].append(refund)

    fen = defaultdict(Counter)
    for order in orders.values():
        if order.status in ("待支付", "已取消") or order.store_id in test_stores:
            continue
        day, items = (order.pay_time + timedelta(hours=8)).date(), lines[order.order_id]
        coupon = 0 if pd.isna(order.coupon_fen) else int(order.coupon_fen)
        shares = {item.item_id: coupon * item.amount_fen // sum(i.amount_fen for i in items) for item in items}
        shares[min(items, key=lambda item: (-item.amount_fen, item.item_id)).item_id] += coupon - sum(shares.values())
        for item in items:
            key = order.store_id, top[item.sku_id]
            cost = [c.cost_fen for c in costs if c.sku_id == item.sku_id and c.effective_date <= day][-1]
            if day in week:
                fen[key].update(sales=item.amount_fen - shares[item.item_id], cost=cost * item.qty)
            for refund in refunds[item.item_id]:
                fen[key].update(
                    refund=refund.amount_fen, cost=0 if refund.refund_type == "仅退款" else -cost * refund.qty
                )
    rows = []
    for (store, category), total in fen.items():
        net = total["sales"] - total["refund"]
        total["margin"] = net - total["cost"]
        yuan = {f"{name}_yuan": Decimal(int(total[name])) / 100 for name in ("sales", "refund", "cost", "margin")}
        percent = round(100 * total["margin"] / net, 1) if net > 0 else None
        rows.append({"store_id": store, "top_category": category, **yuan, "margin_pct": percent})
    return {"ads_category_margin": pd.DataFrame(rows)}
