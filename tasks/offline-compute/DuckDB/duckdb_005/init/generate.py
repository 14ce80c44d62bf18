import pandas as pd

PLANS = [
    ("trial", 1500, 1, True),
    ("team", 1500, 1, False),
    ("team-year", 14400, 12, False),
    ("pro-quarter", 9000, 3, False),
]


def generate(rng, params):
    last = pd.Timestamp(params["last_month"])
    rows = []
    for account in range(300):
        day = last - pd.Timedelta(days=int(rng.integers(-20, 500)))
        plans = ["trial"] * (account % 3 == 0) + [PLANS[rng.integers(1, 4)][0] for _ in range(rng.integers(1, 5))]
        for turn, plan in enumerate(plans, 1):
            end = day + pd.Timedelta(days=30 if plan == "trial" else int(rng.integers(20, 160)))
            if account % 4 == 1:
                end += pd.offsets.MonthEnd(0)
            runs = turn == len(plans) and account % 2 == 0
            rows.append((account, plan, int(rng.pareto(1.5) * 4) + 1, day.date(), None if runs else end.date()))
            day = end + pd.Timedelta(days=int(rng.choice([0, 0, -25, 100])))
    # Each of these leaves long before the six months, and returns within them.
    for account in range(300, 306):
        for start, end in ((-600, -400), (-int(rng.integers(10, 120)), 90)):
            rows.append((account, "team", 3, *((last + pd.Timedelta(days=days)).date() for days in (start, end))))
    subscriptions = pd.DataFrame(rows, columns=["account_id", "plan_id", "seats", "starts_on", "ends_on"])
    kinds = [{7: "staff", 8: "partner"}.get(account % 15) for account in range(306)]
    return {
        "dim_account": pd.DataFrame({"account_id": range(306), "account_type": kinds}),
        "dim_plan": pd.DataFrame(PLANS, columns=["plan_id", "seat_price_cents", "billing_months", "is_trial"]),
        "ods_subscription": subscriptions.assign(subscription_id=range(len(rows))),
        "ods_invoice": pd.DataFrame(
            {"invoice_id": range(200), "account_id": rng.integers(306, size=200), "amount_cents": 1500}
        ),
    }
