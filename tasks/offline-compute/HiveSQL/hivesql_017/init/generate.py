"""Overlapping experiments, some named like others, and users who change device or variant."""

from datetime import datetime, timedelta

import pandas as pd

VARIANTS = {
    "mini_checkout_v2": ["control", "one_page"],
    "checkout_v2": ["control", "one_page", "express"],
    "eu_free_shipping": ["over_50", "over_30"],
    "free_shipping": ["over_50", "over_30", "always"],
}
PLATFORMS = ["android", "ios", "web"]


def generate(rng, params):
    start = datetime(2024, 4, 8)
    exposures, orders = [], []
    for user in range(620):
        assigned = {name: str(rng.choice(variants)) for name, variants in VARIANTS.items() if rng.random() < 0.75}
        platform, when = (
            int(rng.choice(3, p=[0.45, 0.35, 0.2])),
            start + timedelta(minutes=int(rng.integers(-3000, 21000))),
        )
        for _ in range(int(rng.choice(4, p=[0.35, 0.35, 0.2, 0.1]))):
            hours = 72 if user % 17 == 0 else int(rng.integers(-30, 110))
            status = "cancelled" if len(orders) % 7 == 0 else "paid"
            amount = rng.choice(["19.99", "49.00", f"{rng.lognormal(3.8, 0.7):.2f}"])
            orders.append((len(orders), user, status, str(amount), str(when + timedelta(hours=hours))))
        for nth in range(1 + user % 4):
            if nth == 1 and user % 10 == 1:
                assigned = {name: VARIANTS[name][VARIANTS[name].index(old) - 1] for name, old in assigned.items()}
            text = ";".join(f"{name}:{variant}" for name, variant in assigned.items())
            exposures.append((user, PLATFORMS[(platform + nth * (user % 3 == 0)) % 3], text or None, str(when)))
            when += timedelta(minutes=int(rng.integers(5, 2500)))
    experiments = [(name, variants[0], "2024-04-08", "2024-04-21") for name, variants in VARIANTS.items()]
    return {
        "ods.page_exposure": pd.DataFrame(exposures, columns=["user_id", "platform", "assignments", "exposed_at"]),
        "dim.experiment": pd.DataFrame(experiments, columns=["experiment", "control_variant", "first_day", "last_day"]),
        "dwd.store_order": pd.DataFrame(orders, columns=["order_id", "user_id", "status", "amount", "ordered_at"]),
    }
