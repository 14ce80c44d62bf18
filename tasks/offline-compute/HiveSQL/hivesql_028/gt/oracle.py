"""Set arithmetic on each week's users."""

from collections import defaultdict
from datetime import date, timedelta

import pandas as pd

WEEK = timedelta(days=7)


def monday(day):
    return day - timedelta(days=day.weekday())


def expected(inputs, params):
    merged = {m.old_user_id: m.new_user_id for m in inputs["dim.account_merge"].itertuples() if m.status != "已撤销"}
    users = defaultdict(set)
    for row in inputs["dws.user_product_active_1d"].itertuples():
        users[row.product, monday(date.fromisoformat(row.active_date))].add(merged.get(row.user_id, row.user_id))
    unfinished = monday(date.fromisoformat(params["bizdate"]) + timedelta(days=1))
    rows = []
    for product in inputs["dim.product"]["product"]:
        for week in (unfinished - back * WEEK for back in range(1, 7)):
            now, last = users[product, week], users[product, week - WEEK]
            ever = set().union(*(seen for (name, when), seen in users.items() if name == product and when < week))
            rows.append((str(week), product, *map(len, [now, now - ever, now & last, (now & ever) - last, last - now])))
    columns = ["week_start", "product", "active_cnt", "new_cnt", "retained_cnt", "resurrected_cnt", "churned_cnt"]
    return {"ads.weekly_growth_account": pd.DataFrame(rows, columns=columns)}
