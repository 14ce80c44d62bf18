from collections import Counter
from fractions import Fraction
from itertools import permutations

import pandas as pd


def expected(inputs, params):
    until = pd.Timestamp(params["until"])
    lines = inputs["ods_order_line"].merge(inputs["ods_order"]).merge(inputs["dim_sku"])
    returned = lines.line_id.map(inputs["ods_return"].groupby("line_id").quantity.sum()).fillna(0)
    recent = lines.placed_at.between(until - pd.Timedelta(days=60), until, inclusive="left")
    kept = lines[recent & (lines.quantity > returned) & (lines.unit_price_cents > 0)]
    baskets = [set(products) for _, products in kept.groupby("order_id").product_id]
    alone = Counter(product for basket in baskets for product in basket)
    both = Counter(pair for basket in baskets for pair in permutations(basket, 2))
    on_sale = inputs["dim_product"][inputs["dim_product"].discontinued_on.isna()].product_id.tolist()
    rows = []
    for product in alone:
        lifts = {
            p: Fraction(both[product, p] * len(baskets), alone[product] * alone[p])
            for p in on_sale
            if both[product, p] >= 5
        }
        shelf = sorted((p for p in lifts if lifts[p] > 1), key=lambda p, lifts=lifts: (-lifts[p], p))[:3]
        rows += [(product, n, p, both[product, p], round(float(lifts[p]), 3)) for n, p in enumerate(shelf, 1)]
    return {"bought_together": pd.DataFrame(rows, columns=["product_id", "position", "partner_id", "baskets", "lift"])}
