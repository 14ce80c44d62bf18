from collections import Counter
from datetime import datetime, timedelta
from itertools import accumulate

import pandas as pd

CHANNELS = ["search", "social", "display", "affiliate", "video"]
START = datetime(2024, 9, 1)


def as_exported(order):
    """The marketplace lists the total refunded so far, not each refund's own amount."""
    *head, refunds = order
    if head[0] % 5 < 3 or head[0] < 8010:
        return *order, ["web", "app"][head[0] % 2]
    totals = accumulate(refund["cents"] for refund in refunds or [])
    return *head, refunds and [r | {"cents": c} for r, c in zip(refunds, totals, strict=True)], "marketplace"


def as_collected(touches, unseen):
    """The new collector stamps Pacific time. For two days both report every touch.

    `unseen` holds the (touch id, collector) of the copies that the traffic filter has not looked at.
    """
    old = [(*touch, "pixel") for touch in touches if touch[4] < START + timedelta(days=9)]
    new = [touch for touch in touches if touch[4] >= START + timedelta(days=7)]
    reports = old + [(*head, at - timedelta(hours=7), invalid, "edge") for *head, at, invalid in new]
    return [(*head, None if (head[0], by) in unseen else invalid, by) for *head, invalid, by in reports]


def generate(rng, params):
    orders, touches, logins = [], [], []

    def at(hour):
        return START + timedelta(hours=int(hour))

    def order(user, hour, status="PAID", cents=None, refunds=None):
        orders.append((8000 + len(orders), user, at(hour), status, cents or int(rng.integers(900, 30000)), refunds))

    def touch(cookie, campaign, hour, kind="click", invalid=False):
        touches.append((len(touches) + 1, f"ck{cookie}", campaign, kind, at(hour), invalid))

    for user in range(1, 91):
        logins.append((f"ck{user}", user, at(rng.integers(0, 200))))
        if user % 4 == 0:  # a computer shared with the previous user
            logins.append((f"ck{user}", user - 1, at(rng.integers(200, 300))))
            logins.append((f"ck{user}", user, at(rng.integers(300, 400))))
        for _ in range(int(3 + 50 * rng.random() ** 2)):
            campaign, kind = int(12 * rng.random() ** 1.7) + 1, "click" if rng.random() < 0.5 else "view"
            touch(user, campaign, rng.integers(480), kind, [True, None, False][min(int(rng.integers(12)), 2)])
        for hour in rng.choice(480, int(rng.integers(1, 5)), replace=False):
            refunds = [
                {"reason": "damaged", "cents": int(rng.integers(50, 300))}
                for _ in range(int(rng.choice([0, 0, 1, 2, 2, 3])))
            ]
            order(
                user,
                hour,
                str(rng.choice(["PAID", "SHIPPED", "SHIPPED", "SHIPPED", "CANCELLED"])),
                refunds=refunds or None,
            )
    for user in range(101, 105):
        logins.append((f"ck{user}", user, at(150)))
        for campaign, hour in ((9, 31), (3, 32), (3, 60), (5, 100), (3, 120), (7, 160), (2, 200)):
            touch(user, campaign, hour)
        order(user, 110, "CANCELLED")
        order(user, 200, cents=1001 + 15 * int(rng.integers(100)))
        touch(user, 4, 206, "view")
        touch(user, 6, 220, "view", None)
        order(user, 230, cents=2001)
        order(user, 240, cents=700, refunds=[{"reason": "lost", "cents": 700}])
        touch(900, 1, user)  # a cookie that never logs in
    unseen = set()
    for user in range(105, 109):
        logins.append((f"ck{user}", user, at(20)))
        touch(user, 2, 172)
        touch(user, 8, 180 + rng.integers(20), invalid=True)
        unseen.add((len(touches), ["pixel", "edge"][user % 2]))
        order(user, 215)
        touch(user, 10, 300 + rng.integers(20))
        order(user, 340)
        touch(user, 5, 410)
        order(user, 440)
    for user in range(105, 108):  # after a restart the new collector gave out some ids again
        (used,) = (t[0] for t in touches if t[1:3] == (f"ck{user + 1}", 10))
        touches.append((used, f"ck{user}", 11, "click", at(420), False))

    channels = [(c, CHANNELS[c % 5], "2024-01-01") for c in range(1, 13)]
    channels += [(c, CHANNELS[(c + 2) % 5], f"2024-09-{int(rng.integers(8, 14)):02}") for c in (1, 3, 4)]
    books = Counter()
    for _, _, ordered_at, status, cents, refunds in orders:
        if status != "CANCELLED":
            books[ordered_at.date()] += cents - sum(refund["cents"] for refund in refunds or [])
    return {
        "ods.finance_daily_revenue": pd.DataFrame(sorted(books.items()), columns=["order_date", "net_cents"]),
        "ods.shop_order": pd.DataFrame(
            map(as_exported, orders),
            columns=["order_id", "user_id", "ordered_at", "status", "amount_cents", "refunds", "storefront"],
        ),
        "ods.ad_touch": pd.DataFrame(
            as_collected(touches, unseen),
            columns=["touch_id", "cookie_id", "campaign_id", "touch_type", "touched_at", "is_invalid", "collector"],
        ),
        "ods.cookie_login": pd.DataFrame(logins, columns=["cookie_id", "user_id", "logged_in_at"]),
        "dim.campaign_channel": pd.DataFrame(channels, columns=["campaign_id", "channel", "effective_from"]),
        "dim.campaign_owner": pd.DataFrame(
            {"campaign_id": range(1, 13), "agency": rng.choice(["in-house", "Brightline"], 12)}
        ),
    }
