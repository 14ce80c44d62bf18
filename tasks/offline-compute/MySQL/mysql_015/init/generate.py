from datetime import date, datetime, time, timedelta

import pandas as pd


def generate(rng, params):
    today = date.fromisoformat(params["run_date"])

    def day(offset):
        return today + timedelta(days=int(offset))

    brands = [(b, f"Company {b // 2}", ["cars", "banks", None][b // 2 % 3]) for b in range(18)]
    placements = [("homepage", 4), ("newsletter", 3), ("podcast", 5), ("app-splash", 3)]
    requests, decisions, cancelled, overrides = [], [], [], []
    ids = iter((rng.permutation(900) + 1).tolist())

    def ask(brand, placement, first, last, slots, received=0, hour=None):
        at = datetime.combine(day(received), time(hour or int(rng.integers(8, 24))))
        requests.append((next(ids), int(brand), placement, day(first), day(last), int(slots), at))
        return requests[-1][0]

    for placement, capacity in placements:
        for n in range(9):
            old = ask(rng.integers(18), placement, 5 * n + 1, 5 * n + 3, 2, received=-4)
            decisions.append((old, "BOOKED", day(-4)))
            if n % 3 == 0:
                cancelled.append((old, "budget cut"))
        for n in range(40):
            first = rng.integers(45)
            ask(
                rng.integers(18),
                placement,
                first,
                first + rng.integers(-1, 6),
                rng.integers(1, 3),
                received=[0, 0, 0, 0, -1, 1][n % 6],
            )
        overrides += [(placement, day(d), c) for d, c in [(12, 0), (20, 8), (60, 0)]]
        # A closed day, two brands of one company, and room freed by a cancellation.
        ask(4, placement, 59, 61, 1)
        ask(0, placement, 65, 66, 1, hour=9)
        ask(1, placement, 66, 67, 1, hour=10)
        old = ask(4, placement, 70, 71, capacity, received=-4)
        decisions.append((old, "BOOKED", day(-4)))
        cancelled.append((old, "campaign moved"))
        ask(5, placement, 70, 70, 1)
    ask(3, "print", 5, 6, 1)
    return {
        "ad_brand": pd.DataFrame(brands, columns=["brand_id", "company", "category"]),
        "ad_placement": pd.DataFrame(placements, columns=["placement", "capacity"]),
        "ad_capacity_override": pd.DataFrame(overrides, columns=["placement", "day", "capacity"]),
        "ad_request": pd.DataFrame(
            requests, columns=["request_id", "brand_id", "placement", "first_day", "last_day", "slots", "received_at"]
        ),
        "ad_cancellation": pd.DataFrame(cancelled, columns=["request_id", "reason"]),
        "ad_rate_card": pd.DataFrame([(p, 900) for p, _ in placements], columns=["placement", "usd_per_slot"]),
        "ad_decision": pd.DataFrame(decisions, columns=["request_id", "decision", "decided_on"]),
    }
