from collections import Counter, defaultdict
from datetime import timedelta
from fractions import Fraction
from itertools import groupby

import pandas as pd

MAX_AGE = {"click": timedelta(hours=168), "view": timedelta(hours=24)}


def allocate(revenue, path):
    n = len(path)
    shares = [Fraction(1, n)] * n if n < 3 else [Fraction(2, 5), *[Fraction(1, 5 * (n - 2))] * (n - 2), Fraction(2, 5)]
    exact = Counter()
    for campaign, share in zip(path, shares, strict=True):
        exact[campaign] += share * revenue
    cents = {campaign: int(value) for campaign, value in exact.items()}
    for campaign in sorted(exact, key=lambda c: (cents[c] - exact[c], c))[: revenue - sum(cents.values())]:
        cents[campaign] += 1
    return cents


def valid_touches(reports):
    touch = ["touch_id", "cookie_id", "campaign_id", "touch_type"]
    times = reports.pivot(index=touch, columns="collector", values="touched_at")
    (behind,) = (times.pixel - times.edge).dropna().unique()
    flagged = reports[reports.is_invalid.isin([True])].set_index(touch).index
    return times.pixel.fillna(times.edge + behind)[~times.index.isin(flagged)].reset_index(name="touched_at")


def expected(inputs, params):
    logins, touches, previous, rows = defaultdict(list), defaultdict(list), {}, []
    for login in inputs["ods.cookie_login"].sort_values("logged_in_at").itertuples():
        logins[login.cookie_id].append(login)
    for touch in valid_touches(inputs["ods.ad_touch"]).sort_values(["touched_at", "touch_id"]).itertuples():
        known = logins[touch.cookie_id]
        if known:
            owner = next((login for login in reversed(known) if login.logged_in_at <= touch.touched_at), known[0])
            touches[owner.user_id].append(touch)
    versions = list(inputs["dim.campaign_channel"].sort_values("effective_from").itertuples())
    for order in inputs["ods.shop_order"].sort_values("ordered_at").itertuples():
        if order.status == "CANCELLED":
            continue
        since, now = previous.get(order.user_id, pd.Timestamp.min), order.ordered_at
        previous[order.user_id] = now
        fresh = [
            t for t in touches[order.user_id] if since < t.touched_at <= now <= t.touched_at + MAX_AGE[t.touch_type]
        ]
        chosen = [t for t in fresh if t.touch_type == "click"] or fresh
        path = [campaign for campaign, _ in groupby(t.campaign_id for t in chosen)]
        refunds = [r["cents"] for r in ([] if order.refunds is None else order.refunds)]
        revenue = int(order.amount_cents) - sum(refunds[-1:] if order.storefront == "marketplace" else refunds)
        channels = {0: "organic"} | {v.campaign_id: v.channel for v in versions if v.effective_from <= now.date()}
        for campaign, cents in allocate(revenue, path or [0]).items():
            rows.append((order.order_id, campaign, path.count(campaign), cents, channels[campaign]))
    credit = pd.DataFrame(rows, columns=["order_id", "campaign_id", "steps", "credit_cents", "channel"])
    return {
        "dwd.order_attribution": credit.drop(columns="channel"),
        "ads.channel_revenue": credit.groupby("channel", as_index=False).agg(
            orders=("order_id", "nunique"), credit_cents=("credit_cents", "sum")
        ),
    }
