"""老机器的算法。"""

from collections import Counter
from datetime import timedelta

import pandas as pd

MINUTE = timedelta(minutes=1)
PERCENT = {"蓝": 100, "绿": 80, "黄": 150}


def charge(visit, lot, passes, holidays):
    daytime, night, start = Counter(), 0, visit.entered_at
    while (visit.left_at - start) / MINUTE > visit.coupon_minutes:
        day = start.date()
        if not any(each.valid_from <= day <= each.valid_to for each in passes):
            if lot.night_to <= start.hour < lot.night_from:
                daytime[day] += lot.night_fen if day in holidays else lot.day_fen
            else:
                night += lot.night_fen
        start += lot.unit_minutes * MINUTE
    fee = night + sum(min(each, lot.daily_cap_fen) for each in daytime.values())
    return fee * PERCENT[visit.plate_color] // 10000 * 100


def expected(inputs, params):
    lots, holidays = {lot.lot_id: lot for lot in inputs["lots"].itertuples()}, set(inputs["holidays"].holiday)
    passes, last_left, rows = list(inputs["passes"].itertuples()), {}, []
    for visit in inputs["visits"].sort_values("entered_at").itertuples():
        lot, car = lots[visit.lot_id], (visit.plate, visit.lot_id)
        returned = car in last_left and (visit.entered_at - last_left[car]) / MINUTE <= lot.reentry_minutes
        last_left[car] = visit.left_at
        free = not returned and (visit.left_at - visit.entered_at) / MINUTE <= lot.free_minutes
        own = [each for each in passes if (each.plate, each.lot_id) == car]
        rows.append((visit.visit_id, 0 if free else charge(visit, lot, own, holidays)))
    return {"parking_fee": pd.DataFrame(rows, columns=["visit_id", "fee_fen"])}
