from collections import defaultdict

import pandas as pd


def expected(inputs, params):
    paid = inputs["bill_subscription"].query("kind == 'paid'").merge(inputs["bill_plan"]).merge(inputs["crm_account"])
    before, ever, rows = {}, set(), []
    for month in sorted(inputs["fin_month"].month_start):
        last = (pd.Timestamp(month) + pd.offsets.MonthEnd()).date()
        now, moves = defaultdict(int), defaultdict(int)
        for s in paid.itertuples():
            if s.starts_on <= last and (pd.isna(s.ends_on) or last < s.ends_on):
                now[s.account_id if pd.isna(s.billing_parent_id) else s.billing_parent_id] += (
                    s.seats * s.seat_price_cents // s.months_covered
                )
        for customer in before.keys() | now.keys():
            a, b = before.get(customer, 0), now.get(customer, 0)
            kind = ("back" if customer in ever else "new") if not a else "lost" if not b else "up" if b > a else "down"
            moves[kind] += b - a
        rows.append(
            (month, sum(before.values()), *(moves[k] for k in ("new", "back", "up", "down", "lost")), sum(now.values()))
        )
        before, ever = now, ever | now.keys()
    return {
        "mrr_bridge": pd.DataFrame(
            rows,
            columns=[
                "month_start",
                "opening_mrr",
                "new_mrr",
                "reactivated_mrr",
                "expansion_mrr",
                "contraction_mrr",
                "churned_mrr",
                "closing_mrr",
            ],
        )
    }
