from datetime import timedelta

import pandas as pd


def expected(inputs, params):
    clicks = pd.merge_asof(
        inputs["ods.ad_click"].sort_values(["clicked_at", "click_id"]),
        inputs["ods.plan_budget_log"].sort_values("set_at"),
        left_on="clicked_at",
        right_on="set_at",
        by="plan_id",
    ).fillna({"device_id": "", "budget_yuan": 0})
    seen, bills = {}, {}
    for click in clicks.itertuples():
        before = seen.get((click.plan_id, click.device_id))
        seen[click.plan_id, click.device_id] = click.clicked_at
        if click.device_id and before and click.clicked_at - before < timedelta(seconds=60):
            continue
        key = (click.plan_id, (click.clicked_at + timedelta(hours=8)).date())
        count, charged, waived = bills.get(key, (0, 0, 0))
        room = max(int(click.budget_yuan) * 100 - charged, 0) if click.budget_yuan else click.bid_fen
        fee = min(click.bid_fen, room)
        bills[key] = (count + 1, charged + fee, waived + click.bid_fen - fee)
    columns = ["plan_id", "charge_date", "valid_clicks", "charged_fen", "waived_fen"]
    return {"dws.plan_charge_daily": pd.DataFrame([(*key, *bill) for key, bill in bills.items()], columns=columns)}
