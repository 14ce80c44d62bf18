from datetime import datetime, timedelta
from decimal import Decimal

import pandas as pd

START = datetime(2024, 3, 15, 14, 0)
CITIES = ["杭州", "苏州", "合肥", "南昌", "厦门"]


def in_arrival_order(rows):
    frame = pd.DataFrame(rows).sort_values("arrives", kind="stable", ignore_index=True)
    return frame.drop(columns="arrives").assign(seq=range(1, len(frame) + 1))


def generate(rng, params):
    limit = int(params["amount_limit"])
    rows = []

    def pay(card, second, yuan, city, delay=0, kind="消费", code="00"):
        rows.append(
            {
                "txn_id": f"T{len(rows):05d}",
                "card_no": f"6222{card:04d}",
                "txn_type": kind,
                "resp_code": code,
                "amount": Decimal(f"{yuan:.2f}"),
                "city": city,
                "txn_time": START + timedelta(seconds=second),
                "arrives": second + delay,
            }
        )

    for second in range(0, 7200, 10):
        card = int(rng.integers(100, 500))
        pay(card, second, rng.uniform(5, 600), CITIES[card % 5], kind="查询" if second % 70 == 0 else "消费")
    for card in range(1, 31):
        second = int(rng.integers(0, 5800))
        for k in range(int(rng.integers(8, 13))):
            second += 0 if k == 6 else int(rng.integers(20, 110))
            yuan = rng.uniform(0.15, 0.4) * limit if card % 3 == 0 else rng.uniform(10, 300)
            city = "" if k % 4 == 3 else CITIES[k % 5 if card % 2 == 0 else k % 2]
            delay = 85 if k == 4 and card % 4 < 2 else int(rng.integers(0, 45))
            pay(
                card,
                second,
                yuan,
                city,
                delay,
                "取现" if k == 9 else "消费",
                "51" if k == 2 and card % 5 == 0 else "00",
            )
    second = int(rng.integers(100, 6000))
    for card, gap, extra in [(41, 600, 1), (42, 601, 1), (43, 300, 0)]:
        pay(card, second, limit / 2, "杭州")
        pay(card, second + gap, limit / 2 + extra, "杭州")
    # 迟到，但比这张卡已有的交易都新。
    pay(44, second, limit + 1, "苏州", delay=200)
    exempt = [(6, "大额"), (12, "大额"), (12, "多地"), (7, "高频"), (9, "多地")]
    cards = sorted({row["card_no"] for row in rows})
    return {
        "dwd_card_txn": in_arrival_order(rows),
        "dim_card_whitelist": pd.DataFrame(
            [(f"6222{card:04d}", rule) for card, rule in exempt], columns=["card_no", "exempt_rule"]
        ),
        "dim_card": pd.DataFrame({"card_no": cards, "card_level": ["金卡" if c[-1] == "8" else "普卡" for c in cards]}),
    }
