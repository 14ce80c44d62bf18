from datetime import datetime, timedelta

import pandas as pd

START = datetime(2024, 12, 2, 8, 0)
# 调用方、提供方、超时设置、平均几秒一次调用。
LINKS = [
    ("order", "stock", 500, 8),
    ("order", "coupon", 0, 10),
    ("cart", "stock", 300, 12),
    ("cart", "price", None, 15),
    ("search", "ranker", 200, 9),
    ("report", "price", 3000, 70),
    ("order", "sms", 2000, 60),
]
FAILURES = ["超时", "连接异常", "系统异常"]


def in_arrival_order(rows):
    frame = pd.DataFrame(rows).sort_values("arrives", kind="stable", ignore_index=True)
    return frame.drop(columns="arrives").assign(seq=range(1, len(frame) + 1))


def generate(rng, params):
    rows = []
    for n, (caller, provider, timeout, pace) in enumerate(LINKS):
        limit, second, shift = timeout or 1000, 0, 0 if n % 2 else int(rng.integers(30, 45))
        for k in range(3600 // pace):
            second += int(rng.integers(pace // 2, pace * 3 // 2 + 1))
            # 故障、恢复、变慢、恢复，如此往复；有的依赖一上来就在故障中。
            phase = ["故障", "恢复", "变慢", "恢复"][(k + shift) // 28 % 4]
            result, cost = "业务异常" if rng.random() < 0.15 else "成功", int(limit * rng.uniform(0.05, 0.6))
            if rng.random() < {"故障": 0.85, "变慢": 0.15, "恢复": 0.03}[phase]:
                result = str(rng.choice(FAILURES))
                cost = limit if result == "超时" else cost
            elif phase == "变慢" and k % 9:
                cost = limit * 4 // 5 if k % 4 == 0 else int(limit * rng.uniform(0.82, 0.99))
            if k % 12 == 5:
                result, cost = "本地限流", 0
            rows.append(
                {
                    "caller_app": caller,
                    "provider_app": provider,
                    "call_result": result,
                    "cost_ms": cost,
                    "timeout_ms": timeout,
                    "finish_time": START + timedelta(seconds=second),
                    "arrives": second + (45 if k % 7 == 3 and pace > 30 else int(rng.integers(0, 38))),
                }
            )
    apps = [("stock", "供应链"), ("Coupon", "营销"), ("PRICE", "商品"), ("sms", "基础平台"), ("order", "交易")]
    return {
        "dwd_rpc_call": in_arrival_order(rows),
        "dim_app": pd.DataFrame(apps, columns=["app_name", "owner_team"]),
        "dim_app_instance": pd.DataFrame({"app_name": ["stock", "price", "ranker"], "instance_cnt": [24, 12, 40]}),
    }
