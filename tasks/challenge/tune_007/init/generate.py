"""Order lines with seasons, best sellers, price rises and weekly offers. A basket often stays in one category."""

import numpy as np
import pandas as pd

FIRST_DAY = np.datetime64("2023-01-01")
DAYS = 720
LINES = 1_000_000
REGIONS = 8
CATEGORIES = 30


def shares(weights):
    return weights / weights.sum()


def requests(rng):
    lengths = rng.permutation([rng.integers(low, high) for low, high in [(10, 40), (40, 120), (120, 300), (300, 501)]])
    starts = FIRST_DAY + rng.integers(DAYS - lengths + 1)
    return pd.DataFrame(
        {
            "region_id": rng.permutation(REGIONS)[:4] + 1,
            "category_id": rng.permutation(CATEGORIES)[:4] + 1,
            "from_day": starts.astype(str),
            "to_day": (starts + lengths - 1).astype(str),
        }
    )


def generate(rng, params):
    stores, per_category = int(rng.integers(60, 68)), int(rng.integers(56, 64))
    products = CATEGORIES * per_category
    store_ids, product_ids = rng.permutation(stores) + 101, rng.permutation(products) + 10_001
    floor = rng.integers(400, 2400, stores)
    price = (rng.lognormal(3.9, 0.6, products).astype(int) + 5) * 10 - 1

    order = np.cumsum(rng.random(LINES) < 0.4)
    orders = order[-1] + 1
    days = np.arange(DAYS)
    busy = (1 + days / 1500) * (1 + 0.3 * (days % 7 == 6)) * (1 + 0.6 * np.exp(-(((days % 365 - 345) / 14) ** 2)))
    day = np.sort(rng.choice(DAYS, orders, p=shares(busy)))[order]
    appeal = shares(rng.uniform(1, 1.6, CATEGORIES))
    main = rng.choice(CATEGORIES, orders, p=appeal)[order]
    category = np.where(rng.random(LINES) < 0.5, main, rng.choice(CATEGORIES, LINES, p=appeal))
    rank = rng.choice(per_category, LINES, p=shares(1 / np.arange(1, per_category + 1)))
    # Some of the demand moves on to other products every quarter.
    product = category * per_category + (rank + (rng.random(LINES) < 0.3) * (day // 90) * 5) % per_category
    old_price = day < rng.integers(DAYS, size=products)[product]
    on_offer = (rng.random((products, DAYS // 7 + 1)) < 0.12)[product, day // 7]
    quantity = rng.geometric(0.7, LINES)
    unit = price[product] * np.where(old_price, 92, 100) * np.where(on_offer, 80, 100) // 10_000
    return {
        "shop.sales": pd.DataFrame(
            {
                "order_id": order + int(rng.integers(10**7, 10**8)),
                "line_no": np.arange(LINES) - np.searchsorted(order, order) + 1,
                "sold_on": (FIRST_DAY + day).astype("datetime64[s]"),
                "store_id": rng.choice(store_ids, orders, p=shares(floor))[order],
                "channel_id": rng.choice(4, orders, p=[0.5, 0.25, 0.15, 0.1])[order] + 1,
                "product_id": product_ids[product],
                "quantity": quantity,
                "net_cents": unit * quantity,
                "voided": rng.random(LINES) < 0.02,
            }
        ),
        "shop.stores": pd.DataFrame(
            {"store_id": store_ids, "region_id": np.arange(stores) % REGIONS + 1, "floor_m2": floor}
        ).sort_values("store_id"),
        "shop.products": pd.DataFrame(
            {"product_id": product_ids, "category_id": np.arange(products) // per_category + 1, "list_cents": price}
        ).sort_values("product_id"),
        "requests": requests(rng),
    }
