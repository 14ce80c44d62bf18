"""Walks forward from every view."""

from collections import defaultdict
from datetime import datetime, timedelta

import pandas as pd

STEPS = {"浏览": 1, "加购": 2, "下单": 3, "支付": 4}


def as_happened(events):
    """One build logs UTC, as its receipt times show. Two swap a pair of codes, as the release notes say."""
    events = events.copy()
    utc, swapped = events["client"] == "mini/3.5.0", events["client"].isin(["android/8.2.0", "android/8.2.1"])
    events.loc[utc, "event_time"] = [
        str(datetime.fromisoformat(t) + timedelta(hours=8)) for t in events["event_time"][utc]
    ]
    events.loc[swapped, "event_code"] = events["event_code"].replace({"cart_add": "item_fav", "item_fav": "cart_add"})
    return events


def expected(inputs, params):
    steps = {c.event_code: STEPS.get(c.step_name) for c in inputs["dim.event_code"].itertuples() if c.status != "停用"}
    binds = defaultdict(list)
    for bind in inputs["dim.device_bind"].fillna({"unbind_time": "9999"}).itertuples():
        binds[bind.device_id].append(bind)
    events = list(as_happened(inputs["dwd.mall_event_di"]).itertuples())
    items = {e.props["order_id"]: e.props["sku_ids"] for e in events if steps.get(e.event_code) == 3}
    trails = defaultdict(list)
    for event in events:
        users = [event.user_id]
        if pd.isna(event.user_id):
            begun = sorted(
                (b for b in binds[event.device_id] if b.bind_time <= event.event_time), key=lambda b: b.bind_time
            )
            users = [b.user_id for b in begun[-1:] if event.event_time < b.unbind_time]
        if users and steps.get(event.event_code):
            order = event.props.get("order_id")
            for sku in (items[order] if order else event.props["sku_id"]).split(","):
                when, channel = datetime.fromisoformat(event.event_time), event.props.get("channel") or "自然流量"
                trails[int(users[0]), int(sku)].append((when, steps[event.event_code], channel, order))
    attempts = defaultdict(list)
    for (user, sku), trail in trails.items():
        for start, first, channel, _ in trail:
            if first == 1 and str(start.date()) == params["bizdate"]:
                depth, ends = 0, [(start, None)]
                while ends:
                    depth += 1
                    ends = [
                        (when, order)
                        for when, step, _, order in trail
                        if step == depth + 1
                        and when <= start + timedelta(hours=2)
                        and any(last < when and placed in (None, order) for last, placed in ends)
                    ]
                attempts[user].append((user, sku, str(start), channel, depth))
    best = pd.DataFrame(
        [min(tried, key=lambda a: (-a[4], a[2], a[1])) for tried in attempts.values()],
        columns=["user_id", "sku_id", "view_time", "channel", "depth"],
    )
    funnel = []
    for channel, users in best.groupby("channel"):
        previous = 0
        for step in range(1, 5):
            count = int((users["depth"] >= step).sum())
            funnel.append((channel, step, count, round(count / previous, 4) if previous else None))
            previous = count
    return {
        "dws.user_funnel_best": best,
        "ads.channel_funnel": pd.DataFrame(funnel, columns=["channel", "step_no", "user_cnt", "step_rate"]),
    }
