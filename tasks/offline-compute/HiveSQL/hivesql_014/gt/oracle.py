"""Turns each bitmap into dates, adds the new ones, and encodes it again."""

from collections import defaultdict
from datetime import date, timedelta

import pandas as pd


def expected(inputs, params):
    today = params["bizdate"]
    table = inputs["dws.user_active_bitmap_df"]
    base = table.loc[table["dt"] < today, "dt"].max()
    known = {row.user_id: row for row in table[table["dt"] == base].itertuples()}
    fresh = defaultdict(list)
    for (user, day), stay in inputs["dwd.user_visit_di"].groupby(["user_id", "dt"])["stay_ms"].sum().items():
        if user != 0 and base < day <= today and stay >= 10000:
            fresh[user].append(day)
    rows = []
    for user in sorted({*known, *fresh}):
        days, ends, total = list(fresh[user]), list(fresh[user]), len(fresh[user])
        if old := known.get(user):
            days += [str(date.fromisoformat(base) - timedelta(days=b)) for b in range(30) if old.bitmap_30d >> b & 1]
            ends += [old.first_date, old.last_date]
            total += old.total_days
        ages = [(date.fromisoformat(today) - date.fromisoformat(day)).days for day in days]
        bitmap = sum(2**age for age in ages if age < 30)
        rows.append((user, min(ends), max(ends), total, bitmap, sum(age < 7 for age in ages), today))
    columns = ["user_id", "first_date", "last_date", "total_days", "bitmap_30d", "days_7d", "dt"]
    return {"dws.user_active_bitmap_df": pd.concat([table[table["dt"] != today], pd.DataFrame(rows, columns=columns)])}
