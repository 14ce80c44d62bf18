from datetime import date, timedelta

import pandas as pd

DSPS = [("星河", "CNY", 1), ("云帆", "CNY", 1), ("青禾", "CNY", 1), ("北美通", "USD", 7), ("樱桥", "JPY", 5)]
CATEGORIES = ["游戏", "电商", "教育", "医美", "借贷", "汽车"]
CITIES = ["北京", "上海", "成都", "洛阳", None]


def generate(rng, params):
    days = [date(2024, 6, 3) + timedelta(days=d) for d in range(14)]
    rates = [
        (currency, day, units, base + int(rng.integers(-base // 40, base // 40)))
        for day in days
        for currency, units, base in [("USD", 10_000, 71_000), ("JPY", 10_000, 46_000)]
        if day.weekday() < 5 and day != date(2024, 6, 10)
    ]
    slots = [
        (
            s,
            100 + 20 * (s % 2),
            100 + 20 * s,
            {"北京": 400, "上海": 340, "洛阳": 60} if s % 3 else None,
            [["医美", "借贷"], None, []][s % 3],
        )
        for s in range(1, 8)
    ]

    def bid(dsp, advertiser, fen, latency, categories):
        name, currency, worth = DSPS[dsp]
        return {
            "dsp": name,
            "advertiser_id": advertiser,
            "price": fen // worth,
            "currency": currency,
            "latency_ms": latency,
            "categories": categories,
        }

    auctions = []
    for auction in range(900):
        bids = []
        for _ in range(int(rng.integers(6))):
            categories = [CATEGORIES[c] for c in rng.integers(6, size=int(rng.integers(3)))] or None
            dsp, advertiser, fen, latency = (int(v) for v in rng.integers([0, 1, 2, 2], [5, 6, 40, 8]))
            bids.append(bid(dsp, advertiser, fen * 20, latency * 20, categories))
        if auction % 30 == 0:
            bids += [bid(0, 1, 900, 60, ["电商"]), bid(1, 2, 900, 60, ["教育"])]
        if auction % 30 == 1:
            bids += [bid(2, 3, 950, 80, None), bid(0, 3, 940, 40, ["汽车"])]
        slot = 1 + min(6, int(rng.exponential(3)))
        auctions.append((auction, slot, CITIES[int(rng.integers(5))], days[auction % 14], bids))
    return {
        "ods.auction": pd.DataFrame(auctions, columns=["auction_id", "slot_id", "city", "auction_date", "bids"]),
        "dim.ad_slot": pd.DataFrame(slots, columns=["slot_id", "timeout_ms", "floor_fen", "city_floor_fen", "blocked"]),
        "dim.fx_rate": pd.DataFrame(rates, columns=["currency", "rate_date", "minor_units", "cny_fen"]),
        "dim.dsp": pd.DataFrame({"dsp": [d[0] for d in DSPS], "contact": ["小周", "小吴", "小郑", "小王", "小冯"]}),
    }
