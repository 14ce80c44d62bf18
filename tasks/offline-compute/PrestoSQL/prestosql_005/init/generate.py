from datetime import datetime, timedelta
from decimal import Decimal

import pandas as pd

TYPES = [(1, "日常价", True), (2, "活动价", True), (3, "企业采购价", False), (4, "员工内购价", False)]


def generate(rng, params):
    first, later = [], []
    for sku in range(1, 71):
        unit = int(rng.integers(20, 900))
        if sku % 7 == 0:  # two rounds that share a price, the first exactly on every limit
            steps = [(100, 24), (105, 24), (105, 24), (110, 24), (100, 168), (130, 24), (120, 24), (104, 24)]
        else:
            count = 6 + min(50, int(rng.exponential(14)))
            steps = [
                (int(rng.choice([90, 100, 100, 105, 110, 125, 140])), int(rng.choice([6, 30, 72, 168, 169])))
                for _ in range(count)
            ]
        at = datetime(2024, 1, 1) + timedelta(minutes=int(rng.integers(9000)))
        for k, (level, hours) in enumerate(steps):
            at += timedelta(hours=hours)
            price = Decimal(unit * level) / 100
            if k % 5 == 3:
                first.append((sku, 1, price * 10, at, "通过"))
                later.append((sku, 1, price, at, "通过"))
            else:
                first.append((sku, 1 + k % 2, price, at, "通过"))
            if k % 6 == 4:
                later.append((sku, 1, price + 50, at, "驳回" if sku % 2 else "待审核"))
            if k % 4 == 1:
                first.append((sku, 3 + sku % 2, Decimal(unit * 70) / 100, at + timedelta(hours=1), "通过"))
    rows = [first[i] for i in rng.permutation(len(first))] + later
    columns = ["log_id", "sku_id", "price_type", "price", "effective_at", "audit_status"]
    return {
        "ods.sku_price_log": pd.DataFrame([(i + 1, *r) for i, r in enumerate(rows)], columns=columns),
        "dim.price_type": pd.DataFrame(TYPES, columns=["price_type", "type_name", "is_public"]),
        "dim.sku": pd.DataFrame({"sku_id": range(1, 71), "category": rng.choice(["家电", "美妆", "食品"], 70)}),
    }
