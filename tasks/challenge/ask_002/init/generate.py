"""各种边界只出现在例子能问清楚的地方：节假日的费用到不了封顶，再进场的间隔不会恰好等于限度。"""

import random
from datetime import datetime, timedelta

import pandas as pd

START = datetime(2024, 9, 10)
COLUMNS = {
    "lots": "lot_id free_minutes unit_minutes day_fen night_fen night_from night_to daily_cap_fen reentry_minutes",
    "visits": "visit_id plate plate_color lot_id entered_at left_at coupon_minutes",
    "passes": "plate lot_id valid_from valid_to",
    "holidays": "holiday",
}


def day(n):
    return (START + timedelta(n)).date()


def generate(rng, params):
    r = random.Random(int(rng.integers(2**62)))
    rows = {name: [] for name in COLUMNS}
    rows["holidays"] = [(day(n),) for n in (5, 6, 7, *range(21, 28))]
    for lot in r.sample(range(101, 200), 6):
        unit, hourly = r.choice([15, 30, 60]), r.choice([600, 800, 1000, 1200])
        prices, night = (hourly * unit // 60, r.choice([100, 200]) * unit // 60), (r.randint(19, 22), r.randint(6, 8))
        cap, free = hourly * r.randint(6, 8), r.choice([15, 20, 30])
        rows["lots"].append((lot, free, unit, *prices, *night, cap, r.choice([10, 20, 30])))
    for number in r.sample(range(10000, 99999), 220):
        color, usual = r.choices("蓝绿黄", [6, 3, 1])[0], r.choice(rows["lots"])
        plate = f"{r.choice('京沪粤浙苏')}{r.choice('ABC')}{'D' if color == '绿' else ''}{number}"
        if r.random() < 0.25:
            first = r.randint(-20, 25)
            rows["passes"].append((plate, usual[0], day(first), day(first + 29)))
        minute = r.randrange(5 * 1440)
        while minute < 35 * 1440:
            lot = usual if r.random() < 0.75 else r.choice(rows["lots"])
            short, long = r.randint(2, 40), r.randint(600, 5000)
            stay = r.choices([lot[1], short, r.randint(40, 600), long], [5, 25, 50, 20])[0]
            times = START + timedelta(minutes=minute), START + timedelta(minutes=minute + stay)
            coupon = r.choice([60, 120, 180]) if r.random() < 0.2 else 0
            rows["visits"].append((len(rows["visits"]) + 1, plate, color, lot[0], *times, coupon))
            minute += stay + (r.choice([2, 5, 8, 14, 25]) if r.random() < 0.25 else r.randint(60, 9000))
    return {name: pd.DataFrame(rows[name], columns=columns.split()) for name, columns in COLUMNS.items()}
