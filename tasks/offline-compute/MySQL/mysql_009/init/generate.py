from datetime import date, timedelta

import pandas as pd


def generate(rng, params):
    months = [date(2022 + m // 12, m % 12 + 1, 1) for m in range(40)]
    plans = [("team-monthly", 1500, 1), ("team-annual", 14400, 12), ("pro-quarterly", 8100, 3)]
    accounts = [(a, a - 1 if a % 5 == 0 else None) for a in range(1, 161)]
    subscriptions = []
    for account, _ in accounts:
        month = 1 + account % 17
        start = months[month] + timedelta(days=int(rng.integers(27)))
        subscriptions.append(
            (len(subscriptions), account, "team-monthly", 5, "trial", start - timedelta(days=14), start)
        )
        for term in range(1 + account % 4):
            month += int(rng.integers(2, 5))
            end = months[month] + timedelta(days=int(rng.choice([-1, 0, 11])))
            open_ended = term == account % 4 and account % 3 == 0
            subscriptions.append(
                (
                    len(subscriptions),
                    account,
                    plans[rng.integers(3)][0],
                    int(rng.zipf(2) % 60 + 2),
                    "paid",
                    start,
                    None if open_ended else end,
                )
            )
            month += 2 * (term == 1)
            start = months[month] if term == 1 else end
    return {
        "crm_account": pd.DataFrame(accounts, columns=["account_id", "billing_parent_id"]),
        "bill_plan": pd.DataFrame(plans, columns=["plan", "seat_price_cents", "months_covered"]),
        "bill_subscription": pd.DataFrame(
            subscriptions, columns=["subscription_id", "account_id", "plan", "seats", "kind", "starts_on", "ends_on"]
        ),
        "bill_coupon": pd.DataFrame([("SPRING", 10)], columns=["code", "pct"]),
        "fin_month": pd.DataFrame(months[:26], columns=["month_start"]),
    }
