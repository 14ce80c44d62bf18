from collections import defaultdict
from datetime import date, timedelta

import pandas as pd


def expected(inputs, params):
    today = date.fromisoformat(params["stat_date"])
    days = defaultdict(set)
    for c in inputs["checkin_log"].itertuples():
        days[c.user_id].add((c.checked_at + timedelta(hours=8 - 4)).date())
    for m in inputs["makeup_order"].itertuples():
        if m.state == "成功":
            days[m.user_id].add(m.study_date)
    pauses = inputs["service_pause"].values.tolist()
    calendar = [
        d for d in pd.date_range(min(map(min, days.values())), today).date if not any(a <= d <= b for a, b, _ in pauses)
    ]
    rows = []
    for user, done in days.items():
        total = longest = run = 0
        for day in calendar:
            if day in done:
                total, run = total + 1, run + 1
                longest = max(longest, run)
            elif day != today:
                run = 0
        if total:
            rows.append((user, total, longest, run))
    return {"user_streak": pd.DataFrame(rows, columns=["user_id", "total_days", "longest_days", "current_days"])}
