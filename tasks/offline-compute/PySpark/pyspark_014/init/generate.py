from datetime import datetime, timedelta

import pandas as pd

START = datetime(2024, 11, 8, 16)  # 北京时间 11 月 9 日 0 点
DAY = 86400


def generate(rng, params):
    clicks, budgets = [], []

    def click(plan, device, second):
        clicks.append(
            (len(clicks) + 1, plan, device, int(rng.integers(80, 420)), START + timedelta(seconds=int(second)))
        )

    def budget(plan, yuan, second):
        budgets.append((plan, int(yuan), START + timedelta(seconds=int(second))))

    for plan in range(1, 15):
        daily = 20 + 90 // plan
        for _ in range(3 * daily):
            click(plan, f"d{rng.integers(400):03}", rng.integers(3 * DAY))
        if plan % 7:
            budget(plan, daily // 2, -5 * DAY)
        for day in range(3):
            noon = day * DAY + DAY // 2 + int(rng.integers(7200))
            if plan < 14 and (plan + day) % 3:
                budget(plan, [daily * 2, daily // 3, 0, daily][(plan + day) % 4], noon)
            for gap in (0, 40, 80, 140):
                click(plan, "d777", noon + gap)
            for gap, device in enumerate([None, None, "", ""]):
                click(plan, device, noon - 600 + gap)
        click(plan, "d888", DAY - 10)
        click(plan, "d888", DAY + 10)

    return {
        "ods.ad_click": pd.DataFrame(clicks, columns=["click_id", "plan_id", "device_id", "bid_fen", "clicked_at"]),
        "ods.plan_budget_log": pd.DataFrame(budgets, columns=["plan_id", "budget_yuan", "set_at"]),
        "dim.ad_plan": pd.DataFrame(
            {"plan_id": range(1, 15), "advertiser": rng.choice(["青禾食品", "远山户外", "拾光教育"], 14)}
        ),
    }
