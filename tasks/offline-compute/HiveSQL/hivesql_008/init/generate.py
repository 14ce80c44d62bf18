"""Two days of impressions, with clicks and conversions that trail across midnight."""

from datetime import datetime, timedelta

import pandas as pd

GOODS = ["羽绒服", "扫地机", "坚果礼盒", "在线课程", "护肤套装"]


def generate(rng, params):
    day = datetime.fromisoformat(params["bizdate"])
    plans = [(p, 300 + p // 2, "CPC" if p % 3 else "CPM", f"{GOODS[p % 5]}-{p:02d}") for p in range(44)]
    shown, clicks, conversions = [], [], []
    for imp in range(1500):
        plan = imp % 44 if imp % 5 < 3 else int(rng.zipf(1.5)) % 40
        stopped = plan >= 40  # These two advertisers stopped on the day before.
        when = day + timedelta(seconds=int(rng.integers(-50000, -9000) if stopped else rng.integers(-20000, 86000)))
        if imp % 37 == 0 and not stopped:
            when = day - timedelta(seconds=100)
        price = rng.integers(40, 300) if plans[plan][2] == "CPC" else rng.integers(900, 6000)
        shown.append((imp, plan, int(price), str(when)))
        if stopped or imp % 37 == 0 or rng.random() < 0.25:
            for nth in range(1 + imp % 3):
                click, clicked = len(clicks), when + timedelta(seconds=20 + 300 * nth)
                clicks.append((click, imp, [0, 0, None, 0, 1, 0, None][click % 7], str(clicked)))
                if click % 4 == 0 and plan // 2 != 7:
                    first = clicked + timedelta(hours=int(rng.integers(14, 20) if stopped else rng.integers(1, 6)))
                    repeats = range(1 + click % 3)
                    conversions += [(f"cv{click}", click, str(first + timedelta(hours=4 * r))) for r in repeats]
    return {
        "dwd.ad_impression": pd.DataFrame(shown, columns=["imp_id", "plan_id", "price_fen", "imp_time"]),
        "dwd.ad_click": pd.DataFrame(clicks, columns=["click_id", "imp_id", "is_spam", "click_time"]),
        "ods.ad_conversion": pd.DataFrame(conversions, columns=["conv_id", "click_id", "report_time"]),
        "dim.ad_plan": pd.DataFrame(plans, columns=["plan_id", "advertiser_id", "bill_type", "plan_name"]),
    }
