from collections import defaultdict

import pandas as pd


def expected(inputs, params):
    subscriptions = inputs["ods_subscription"].merge(inputs["dim_plan"]).merge(inputs["dim_account"])
    paying = [row for row in subscriptions.itertuples() if not row.is_trial and row.account_type != "staff"]
    months = pd.period_range(min(row.starts_on for row in paying), params["last_month"], freq="M")
    changes, before, ever = defaultdict(list), {}, set()
    for month in months:
        day, now = month.end_time.date(), defaultdict(float)
        for row in paying:
            if row.starts_on <= day and (row.ends_on is None or day < row.ends_on):
                now[row.account_id] += row.seats * row.seat_price_cents / row.billing_months
        for account in now.keys() | before.keys():
            change = now.get(account, 0) - before.get(account, 0)
            if account not in before:
                movement = "reactivation" if account in ever else "new"
            else:
                movement = "churn" if account not in now else "expansion" if change > 0 else "contraction"
            if change and month in months[-6:]:
                changes[month.start_time.date(), movement].append(change)
        before, ever = now, ever | now.keys()
    rows = [(*key, len(cents), round(sum(cents) / 100, 2)) for key, cents in changes.items()]
    return {"mrr_bridge": pd.DataFrame(rows, columns=["month_start", "movement", "accounts", "mrr_change"])}
