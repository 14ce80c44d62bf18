from datetime import date, datetime, timedelta

import pandas as pd

PRODUCTS = 30


def generate(rng, params):
    until = datetime.fromisoformat(params["until"])
    friend = rng.permutation(PRODUCTS)
    orders, lines, returns = [], [], []
    for order_id in range(1200):
        orders.append((order_id, until - timedelta(minutes=int(rng.integers(-3 * 1440, 70 * 1440)))))
        first = int(PRODUCTS * rng.random() ** 1.6)
        products = [first, *[int(friend[first])] * (order_id % 2), *rng.integers(PRODUCTS, size=rng.integers(3))]
        for product in products + [first] * (order_id % 5 == 0):
            quantity = int(rng.integers(1, 3))
            price = 0 if len(lines) % 19 == 0 else 900 + 50 * int(product)
            lines.append((len(lines), order_id, int(product) * 3 + int(rng.integers(3)), quantity, price))
            returns += [(len(lines) - 1, 1)] * {3: 1, 7: quantity}.get(len(lines) % 12, 0)
    gone = [date(2023, 5, 1) if product in friend[:3] else None for product in range(PRODUCTS)]
    return {
        "ods_order": pd.DataFrame(orders, columns=["order_id", "placed_at"]),
        "ods_order_line": pd.DataFrame(lines, columns=["line_id", "order_id", "sku", "quantity", "unit_price_cents"]),
        "ods_return": pd.DataFrame(returns, columns=["line_id", "quantity"]),
        "dim_sku": pd.DataFrame(
            [(s, s // 3, "SML"[s % 3]) for s in range(PRODUCTS * 3)], columns=["sku", "product_id", "variant"]
        ),
        "dim_product": pd.DataFrame({"product_id": range(PRODUCTS), "discontinued_on": gone}),
        "dim_store": pd.DataFrame({"store_id": [1, 2], "city": ["Leeds", "Lyon"]}),
    }
