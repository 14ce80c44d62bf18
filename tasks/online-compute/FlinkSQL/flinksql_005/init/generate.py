from datetime import datetime
from decimal import Decimal

import pandas as pd

LINES = ["服饰", "数码", "生鲜"]
HOUR = 3600


def in_arrival_order(rows):
    frame = pd.DataFrame(rows).sort_values("arrives", kind="stable", ignore_index=True)
    return frame.drop(columns="arrives").assign(seq=range(1, len(frame) + 1))


def generate(rng, params):
    midnight = int(datetime.fromisoformat(f"{params['bizdate']}T00:00:00+08:00").timestamp())
    rows = []

    def trade(line, second, delay, kind="支付", tag=None):
        rows.append(
            {
                "biz_line": line,
                "buyer_id": int(rng.integers(1, 420)),
                "flow_type": kind,
                "amount": Decimal(int(rng.lognormal(9, 1))) / 100,
                "stress_tag": tag,
                "trade_ms": (midnight + second) * 1000,
                "arrives": second + delay,
            }
        )

    for i, second in enumerate(range(-3 * HOUR, 27 * HOUR, 75)):
        line = str(rng.choice(LINES, p=[0.55, 0.3, 0.15]))
        delay = int(rng.integers(HOUR + 300, 2 * HOUR)) if i % 41 == 0 else int(rng.integers(0, 200))
        # 新版客户端给真实流量上报空串。
        tag = "PT-0931" if i % 19 == 0 else "" if i % 4 == 0 else None
        trade(line, second + int(rng.integers(0, 40)), delay, "退款" if i % 9 == 0 else "支付", tag)
    for hour in (0, 10, 24):
        trade("数码", hour * HOUR, 1)
    trade("服饰", 24 * HOUR - 20, 900)
    # 低频业务线：第一笔迟到，之后几个小时没有流水。
    trade("家装", 9 * HOUR - 100, 1500)
    trade("家装", 15 * HOUR + int(rng.integers(0, 3000)), 5)
    return {
        "dwd_trade_flow": in_arrival_order(rows),
        "dim_biz_target": pd.DataFrame({"biz_line": LINES, "target_amount": ["90000", "50000", "20000"]}),
    }
