from datetime import datetime, timedelta
from decimal import Decimal

import pandas as pd

# 名称、小数位数、报价单位、汇率
CURRENCIES = {
    "USD": ("美元", 2, 1, 7.1),
    "EUR": ("欧元", 2, 1, 7.7),
    "JPY": ("日元", 0, 100, 4.7),
    "KWD": ("科威特第纳尔", 3, 1, 23.1),
}
SITES = {
    "美国站": ["USD"],
    "欧洲站": ["EUR", "USD"],
    "日本站": ["JPY"],
    "中东站": ["KWD", "USD"],
    "海淘站": ["CNY", "USD"],
}
START = datetime(2024, 3, 1)


def generate(rng, params):
    rates, orders = [], []
    for code, (_, _, units, level) in CURRENCIES.items():
        for day in range(-4, 125):
            at = START + timedelta(days=day, hours=9, minutes=15)
            if at.weekday() < 5 and not 61 <= day <= 65:
                level *= 1 + rng.normal(0, 0.004)
                rates.append((code, units, Decimal(f"{level:.4f}"), at, False))
                if day % 13 == 0:
                    rates.append((code, units, Decimal(f"{level * 1.1:.4f}"), at + timedelta(hours=2), True))

    def order(site, at, refund_days=()):
        code = str(rng.choice(SITES[site]))
        amount = int(rng.integers(900, 60000))
        refunds = [
            {
                "amount_minor": amount // len(refund_days),
                "status": "失败" if len(orders) % 5 == 0 else "成功",
                "refunded_at": at + timedelta(days=int(days)),
            }
            for days in refund_days
        ]
        orders.append((len(orders) + 1, site, code, amount, at, refunds or None))

    for _ in range(900):
        at = START + timedelta(minutes=int(rng.integers(91 * 1440)))
        order(list(SITES)[int(5 * rng.random() ** 1.4)], at, rng.integers(1, 25, int(rng.choice([0] * 6 + [1, 1, 2]))))
    for site in SITES:
        order(site, datetime(2024, 3, 31, 16))
        order(site, datetime(2024, 4, 9, 1, 15))
        order(site, datetime(2024, 5, 28, 3), [9])

    currencies = [(code, name, decimals) for code, (name, decimals, _, _) in CURRENCIES.items()] + [
        ("CNY", "人民币", 2)
    ]
    return {
        "ods.overseas_order": pd.DataFrame(
            orders, columns=["order_id", "site", "currency", "amount_minor", "paid_at", "refunds"]
        ),
        "ods.fx_rate": pd.DataFrame(rates, columns=["currency", "quote_units", "cny", "published_at", "is_void"]),
        "dim.currency": pd.DataFrame(currencies, columns=["currency", "currency_name", "decimals"]),
        "dim.site_manager": pd.DataFrame({"site": list(SITES), "manager": rng.choice(["周敏", "高远", "林可"], 5)}),
    }
