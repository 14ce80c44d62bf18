"""Two old snapshots, a gap of one or two days after them, and the visits that are still kept."""

from datetime import date, timedelta

import pandas as pd


def generate(rng, params):
    today = date.fromisoformat(params["bizdate"])
    gap = 2 + today.day % 2

    def day(age):
        return str(today - timedelta(days=age))

    snapshots, visits = [], []
    for n in range(300):
        user, zeal = 1000 + n, float(rng.beta(0.8, 2))
        youngest, oldest = (35, 60) if n % 10 == 0 else (0, gap - 1) if n % 10 == 1 else (0, 60)
        ages = [age for age in range(youngest, oldest + 1) if rng.random() < zeal]
        for taken in (gap, gap + 1):
            if known := [age for age in ages if age >= taken]:
                bitmap = sum(1 << (age - taken) for age in known if age - taken < 30)
                week = sum(age - taken < 7 for age in known)
                snapshots.append((user, day(max(known)), day(min(known)), len(known), bitmap, week, day(taken)))
        for age in range(gap + 1):
            if age in ages:
                stays = [4000, 6000] if n % 4 == 0 else rng.integers(10000, 900000, 1 + n % 3)
            else:
                stays = [int(rng.integers(300, 9999))] if (n + age) % 6 == 0 else []
            visits += [(user, ["安卓", "小程序", "网页"][k], int(stay), day(age)) for k, stay in enumerate(stays)]
    visits += [(0, "网页", int(rng.integers(10000, 90000)), day(n % gap)) for n in range(60)]
    columns = "user_id first_date last_date total_days bitmap_30d days_7d dt"
    return {
        "dwd.user_visit_di": pd.DataFrame(visits, columns=["user_id", "platform", "stay_ms", "dt"]),
        "dws.user_active_bitmap_df": pd.DataFrame(snapshots, columns=columns.split()),
    }
