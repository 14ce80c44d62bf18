from collections import defaultdict
from datetime import timedelta
from decimal import ROUND_HALF_UP, Decimal

import pandas as pd

BEIJING = timedelta(hours=8)


def expected(inputs, params):
    decimals = {row.currency: int(row.decimals) for row in inputs["dim.currency"].itertuples()}
    rates = defaultdict(list)
    for rate in inputs["ods.fx_rate"].query("not is_void").sort_values("published_at", ascending=False).itertuples():
        rates[rate.currency].append((rate.published_at, rate.cny / int(rate.quote_units)))
    totals = defaultdict(lambda: {"orders": 0, "paid_cny": Decimal("0.00"), "refund_cny": Decimal("0.00")})
    for order in inputs["ods.overseas_order"].itertuples():
        paid = order.paid_at + BEIJING
        rate = 1 if order.currency == "CNY" else next(rate for at, rate in rates[order.currency] if at <= paid)
        totals[order.site, f"{paid:%Y-%m}"]["orders"] += 1
        refunds = [] if order.refunds is None else [r for r in order.refunds if r["status"] == "成功"]
        entries = [("refund_cny", r["refunded_at"] + BEIJING, r["amount_minor"]) for r in refunds]
        for column, at, minor in [("paid_cny", paid, order.amount_minor), *entries]:
            yuan = Decimal(int(minor)).scaleb(-decimals[order.currency]) * rate
            totals[order.site, f"{at:%Y-%m}"][column] += yuan.quantize(Decimal("0.01"), ROUND_HALF_UP)
    rows = [{"site": site, "biz_month": month, **total} for (site, month), total in totals.items()]
    return {"dws.site_revenue_cny": pd.DataFrame(rows)}
