"""Logins on phones, family tablets, office machines and kiosks, and payments that are mostly made near home."""

import numpy as np
import pandas as pd

FIRST_DAY = np.datetime64("2024-01-01")
DAYS = 180
ACCOUNTS = 60_000
LOGINS = 1_000_000
PAYMENTS = 200_000


def dates(days):
    return (FIRST_DAY + days).astype("datetime64[s]")


def logins(rng, city, cities):
    """Accounts are numbered city by city here, so that neighbours share tablets and offices."""
    household = np.cumsum(rng.random(ACCOUNTS) < 0.5)
    office = np.arange(ACCOUNTS) // 150
    activity = rng.lognormal(0, 0.6, ACCOUNTS)
    who = rng.choice(ACCOUNTS, LOGINS, p=activity / activity.sum())
    draw = rng.random(LOGINS)
    at_office = (who % 5 == 0) & (draw < 0.35)
    kinds = [at_office, draw < 0.28, draw < 0.78, draw < 0.785]
    second_hand = (who * 7919) % 9000
    kiosk = city[who] * 3 + rng.integers(3, size=LOGINS)
    number = np.select(kinds, [office[who], household[who], who, second_hand], kiosk)
    device = np.select(kinds, [0, 1, 2, 3], 4) * ACCOUNTS + number
    outcome = rng.choice(3, LOGINS, p=[0.95, 0.04, 0.01])
    # Somebody tries to get into another's account from a device of their own.
    intruder = (outcome > 0) & (rng.random(LOGINS) < 0.3)
    who[intruder] = rng.integers(ACCOUNTS, size=intruder.sum())
    fingerprints = rng.permutation(np.cumsum(rng.integers(1, 2**40, 4 * ACCOUNTS + 3 * cities)))
    moment = np.sort(rng.integers(DAYS * 86400, size=LOGINS))
    return who, {
        "day": dates(moment // 86400),
        "second_of_day": moment % 86400,
        "device_id": fingerprints[device],
        "outcome": pd.Categorical.from_codes(outcome, ["success", "bad_password", "blocked"]),
    }


def generate(rng, params):
    cities, per_city = int(rng.integers(15, 18)), 6
    city = np.sort(rng.integers(cities, size=ACCOUNTS))
    account_ids = rng.permutation(ACCOUNTS) + int(rng.integers(100_000, 900_000))
    merchant_ids = rng.permutation(cities * per_city) + 1
    who, columns = logins(rng, city, cities)

    payer = rng.integers(ACCOUNTS, size=PAYMENTS)
    favourite = rng.integers(per_city, size=ACCOUNTS)
    where = np.where(rng.random(PAYMENTS) < 0.93, city[payer], rng.integers(cities, size=PAYMENTS))
    shop = np.where(rng.random(PAYMENTS) < 0.5, favourite[payer], rng.integers(per_city, size=PAYMENTS))

    lengths = rng.permutation([rng.integers(low, high) for low, high in [(7, 14), (14, 24), (24, 35), (35, 46)]])
    starts = rng.integers(DAYS - lengths + 1)
    return {
        "risk.logins": pd.DataFrame({"account_id": account_ids[who], **columns}),
        "risk.payments": pd.DataFrame(
            {
                "day": dates(np.sort(rng.integers(DAYS, size=PAYMENTS))),
                "account_id": account_ids[payer],
                "merchant_id": merchant_ids[where * per_city + shop],
                "amount_cents": rng.lognormal(7.5, 0.9, PAYMENTS).astype(int) + 50,
                "status": pd.Categorical.from_codes((rng.random(PAYMENTS) < 0.07) * 1, ["captured", "declined"]),
            }
        ),
        "risk.accounts": pd.DataFrame(
            {"account_id": account_ids, "city_id": rng.permutation(cities)[city] + 1}
        ).sort_values("account_id"),
        "requests": pd.DataFrame(
            {
                "merchant_id": rng.choice(merchant_ids, len(lengths), replace=False),
                "from_day": (FIRST_DAY + starts).astype(str),
                "to_day": (FIRST_DAY + starts + lengths - 1).astype(str),
            }
        ),
    }
