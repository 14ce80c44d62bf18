import random
from datetime import datetime, timedelta
from decimal import Decimal

import pandas as pd

CHANNELS = ("search", "social", "email", "display", "affiliate", "direct")
ORDER = ("order_id", "customer_id", "ordered_at", "status", "goods", "discount", "shipping", "coupon_channel")


def generate(rng, params):
    r, touches, orders = random.Random(int(rng.integers(2**62))), [], []
    for customer in r.sample(range(10000, 99999), 500):
        at, channel = datetime(2024, 5, 1) + timedelta(minutes=r.randrange(30 * 1440)), r.choice(CHANNELS)
        hours_apart, views = r.choice([10, 40, 90]), r.choice([0.1, 0.3, 0.9])
        for _ in range(r.choice([1, 1, 2, 3, 4])):
            for _ in range(r.choice([0, 1, 1, 2, 2, 3, 4, 5, 7, 10])):
                at += timedelta(minutes=1 + int(r.expovariate(1 / hours_apart) * 60))
                channel = channel if r.random() < 0.25 else r.choices(CHANNELS, [5, 4, 3, 3, 2, 5])[0]
                touches.append(
                    (customer, at, channel, "view" if channel != "direct" and r.random() < views else "click")
                )
            at += timedelta(minutes=1 + int(r.expovariate(1 / hours_apart) * 60))
            status = r.choices(["completed", "cancelled", "refunded"], [80, 10, 10])[0]
            goods, coupon = r.randint(1500, 30000), r.choice(["social", "email", "affiliate", *[None] * 12])
            discount = goods // 10 if coupon or r.random() < 0.15 else 0
            amounts = (Decimal(cents).scaleb(-2) for cents in (goods, discount, r.choice([0, 499, 899])))
            orders.append((len(orders) + 1, customer, at, status, *amounts, coupon))
    return {
        "touches": pd.DataFrame(touches, columns=["customer_id", "touched_at", "channel", "kind"]),
        "orders": pd.DataFrame(orders, columns=ORDER),
    }
