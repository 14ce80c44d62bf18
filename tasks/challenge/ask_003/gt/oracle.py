"""The agency's calculator."""

from collections import defaultdict
from fractions import Fraction
from itertools import groupby

import pandas as pd


def journey(touches):
    clicks = [touch.channel for touch in touches if touch.kind == "click" and touch.channel != "direct"]
    views = [touch.channel for touch in touches if touch.kind == "view"]
    return [channel for channel, _ in groupby(clicks or views or ["direct" if touches else "unattributed"])]


def expected(inputs, params):
    unused, revenue = defaultdict(list), defaultdict(Fraction)
    for touch in inputs["touches"].sort_values("touched_at").itertuples():
        unused[touch.customer_id].append(touch)
    for order in inputs["orders"].sort_values("ordered_at").itertuples():
        if order.status == "cancelled":
            continue
        day, own = order.ordered_at.date(), unused[order.customer_id]
        earlier = [touch for touch in own if touch.touched_at < order.ordered_at]
        del own[: len(earlier)]
        if order.status == "refunded":
            continue
        value = Fraction(order.goods - order.discount)
        if pd.notna(order.coupon_channel):
            revenue[day, order.coupon_channel] += value / 4
            value -= value / 4
        path = journey([touch for touch in earlier if (day - touch.touched_at.date()).days <= 14])
        weights = [3, *(Fraction(2, len(path) - 2) for _ in path[1:-1]), 5][: len(path)]
        for channel, weight in zip(path, weights, strict=True):
            revenue[day, channel] += value * weight / sum(weights)
    rows = [(*key, float(round(value, 2))) for key, value in sorted(revenue.items())]
    return {"channel_revenue": pd.DataFrame(rows, columns=["order_date", "channel", "revenue"])}
