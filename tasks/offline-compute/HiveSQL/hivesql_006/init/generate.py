"""Shopping journeys, as (step, minutes after the first event), on devices that change hands."""

from datetime import datetime, timedelta

import pandas as pd

CODES = [
    ("item_view", "浏览", "启用"),
    ("live_item_view", "浏览", "启用"),
    ("cart_add", "加购", "启用"),
    ("cart_click", "加购", "停用"),
    ("order_submit", "下单", "启用"),
    ("pay_success", "支付", "启用"),
    ("item_fav", "收藏", "启用"),
]
V, L, C, OLD, ORDER, P, F = (code for code, _, _ in CODES)
RELEASES = [
    ("ios/8.1.0", "大促会场上线"),
    ("ios/8.2.0", "商品详情页改版"),
    ("ios/8.2.1", "修复直播间偶发闪退"),
    ("mini/3.4.0", "支持分享到群"),
    ("mini/3.5.0", "更换埋点 SDK，缩小包体积"),
    ("android/8.1.0", "大促会场上线"),
    ("android/8.2.0", "商品详情页改版"),
    ("android/8.2.1", "修复直播间偶发闪退"),
    ("android/8.2.2", "优化启动速度；修复本端详情页改版以来，收藏和加购两个按钮的埋点码接反的问题"),
]
CLIENTS = [RELEASES[k][0] for k in (0, 1, 8, 5, 4, 6, 7, 4, 2, 6, 3, 7, 4)]
JOURNEYS = [
    [(V, 0)],
    [(L, 0), (F, 2), (C, 5)],
    [(V, 0), (C, 3), (ORDER, 20), (P, 21)],
    [(V, 0), (L, 200), (C, 205), (ORDER, 230), (P, 240)],
    [(C, 0), (V, 4), (ORDER, 9), (P, 10)],
    [(V, 0), (C, 70), (ORDER, 120), (P, 150)],
    [(V, 0), (OLD, 2), (ORDER, 8)],
    [(V, 0), (C, 0), (ORDER, 5)],
    [(V, 0), (ORDER, 3), (C, 6), (P, 8), (ORDER, 30), (C, 40)],
    [(V, 0), (V, 10), (C, 15), (ORDER, 25), (P, 125)],
    [(V, 0), (C, 10), (ORDER, 50), (P, 70)],
]
# Journeys with several orders, as (step, minutes, order). The last is paid at the cashier, which knows no items.
REORDERS = [
    [(V, 0, 0), (C, 2, 0), (ORDER, 5, 1), (ORDER, 9, 2), (P, 12, 2)],
    [(ORDER, 0, 1), (V, 3, 0), (C, 6, 0), (ORDER, 9, 2), (P, 12, 1)],
    [(V, 0, 0), (C, 2, 0), (ORDER, 5, 1), (P, 8, 1)],
]


def generate(rng, params):
    day = datetime.fromisoformat(params["bizdate"])
    events, binds = [], []

    def emit(user, device, code, when, props):
        client = CLIENTS[int(device[1:]) % 13]
        if client in ("android/8.2.0", "android/8.2.1"):
            code = {C: F, F: C}.get(code, code)
        logged = when - timedelta(hours=8 * (client == "mini/3.5.0"))
        received = when + timedelta(seconds=int(rng.integers(600, 9000) if rng.random() < 0.1 else rng.integers(1, 6)))
        events.append((user, device, code, str(logged), props, client, str(received), str(when.date())))

    for n in range(264):
        user, device = 70000 + n, f"d{n:04d}"
        minute = int(rng.integers(1400, 1430) if n % 11 == 10 else rng.integers(60, 1150))
        start = day + timedelta(minutes=minute, seconds=int(rng.integers(60)))
        handover = str(start + timedelta(minutes=1) if n % 12 == 0 else day - timedelta(days=9))
        if n % 28:
            binds.append((device, user, handover, None))
        if n % 6 == 0:
            binds.append((device, 90000 + n, str(day - timedelta(days=200)), handover))
        skus = [int(sku) for sku in rng.choice([98, 99, 101, 205, 980, 1010, 2051], 3, replace=False)]
        journeys = [JOURNEYS[n % 11]] + ([JOURNEYS[int(rng.integers(10))]] if n % 5 == 0 else [])
        for sku, journey in zip(skus, journeys, strict=False):
            placed = 0
            for code, offset in journey:
                props = {"sku_id": str(sku)}
                if code in (ORDER, P):
                    placed += code == ORDER
                    props = {
                        "sku_ids": f"{skus[2]},{sku}" if n % 3 else str(sku),
                        "order_id": f"{user}{sku:04d}{placed}",
                    }
                elif code in (V, L) and n % 13:
                    props["channel"] = str(rng.choice(["搜索", "推荐", "直播", ""], p=[0.45, 0.3, 0.2, 0.05]))
                anonymous = n % 4 == 0 and code in (V, L, C)
                emit(None if anonymous else user, device, code, start + timedelta(minutes=offset), props)
    for n in range(264, 273):
        user, start = 70000 + n, day + timedelta(minutes=int(rng.integers(60, 1150)))
        for code, offset, order in REORDERS[n % 3]:
            props = {"sku_id": "205", "channel": "搜索"} if code == V else {"sku_id": "205"}
            if order:
                props = {"order_id": f"{user}0205{order}"} | ({} if code == P and n % 3 == 2 else {"sku_ids": "205"})
            emit(user, f"d{n:04d}", code, start + timedelta(minutes=offset), props)
    for n in range(273, 277):  # The owner never unbinds. A guest binds the device, and half of them unbind it again.
        device, start = f"d{n:04d}", day + timedelta(minutes=int(rng.integers(60, 1150)))
        left = str(start + timedelta(minutes=20)) if n % 2 else None
        binds += [(device, 90000 + n, str(day - timedelta(days=40)), None), (device, 70000 + n, str(start), left)]
        for code, offset in [(V, 5), (C, 30), (V, 40)]:
            emit(None, device, code, start + timedelta(minutes=offset), {"sku_id": "980"})
    for n in range(12):  # A channel that never converts; half of its views fall on the next day.
        emit(60000 + n, f"s{n}", V, day + timedelta(hours=13 + 2 * n), {"sku_id": "101", "channel": "短信"})
    return {
        "dim.client_release": pd.DataFrame(RELEASES, columns=["client", "release_note"]),
        "dwd.mall_event_di": pd.DataFrame(
            events, columns=["user_id", "device_id", "event_code", "event_time", "props", "client", "recv_time", "dt"]
        ),
        "dim.event_code": pd.DataFrame(CODES, columns=["event_code", "step_name", "status"]),
        "dim.device_bind": pd.DataFrame(binds, columns=["device_id", "user_id", "bind_time", "unbind_time"]),
    }
