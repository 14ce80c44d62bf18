"""Twelve weeks of activity across a new year, with one product that shuts down on the way."""

from datetime import date, timedelta

import pandas as pd

PRODUCTS = [("笔记", "林岚"), ("网盘", "高远"), ("日历", "何静"), ("白板", "罗川")]


def generate(rng, params):
    today = date.fromisoformat(params["bizdate"])
    monday = today - timedelta(days=today.weekday())
    active = []
    for user in range(330):
        for product, _ in PRODUCTS[: 1 + user % 4]:
            zeal, joined = rng.beta(2, 2.5), int(rng.integers(-11, 1))
            for week in range(joined, -4 if product == "白板" else 1):
                if week == joined or rng.random() < zeal:
                    days = [monday + timedelta(days=7 * week + int(d)) for d in rng.permutation(7)[: 1 + user % 2]]
                    active += [(user, product, str(day)) for day in days if day <= today]
    merges = [(user, int(rng.integers(200)), "已撤销" if user % 4 == 0 else "生效") for user in range(270, 330)]
    merges += [(user, int(rng.integers(200)), "生效") for user in range(272, 330, 8)]
    return {
        "dws.user_product_active_1d": pd.DataFrame(active, columns=["user_id", "product", "active_date"]),
        "dim.account_merge": pd.DataFrame(merges, columns=["old_user_id", "new_user_id", "status"]),
        "dim.product": pd.DataFrame(PRODUCTS, columns=["product", "owner"]),
    }
