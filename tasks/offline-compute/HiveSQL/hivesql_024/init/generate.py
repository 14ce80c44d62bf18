"""Yesterday's blocklist, and hits and appeals around the business date. Accounts and devices share ids."""

from datetime import date, timedelta

import pandas as pd

RULES = [
    (2, "撞库登录", "拦截", "ip,device", 3),
    (9, "批量注册", "拦截", "device,account", 7),
    (10, "薅券", "拦截", "account", 15),
    (31, "盗卡支付", "拦截", "account,device,ip", 30),
    (105, "夜间高频", "观察", "account,ip", 60),
]


def generate(rng, params):
    def day(offset):
        return str(date.fromisoformat(params["bizdate"]) + timedelta(days=int(offset)))

    def entities(n):
        return {"account": str(3000 + n), "device": str(3000 + n * 7 % 200), "ip": f"198.51.100.{n}"}

    listed, hits, appeals = [], [], []
    for n in range(200):
        for kind, name in entities(n).items():
            if rng.random() < 0.45:
                rules = ",".join(map(str, sorted(rng.choice([2, 9, 10, 31], 1 + n % 2, replace=False))))
                expires = day([-1, 0, 2, 40, 80][int(rng.integers(5))])
                row = (kind, name, day(-rng.integers(6, 50)), expires, int(rng.integers(1, 5)), rules)
                listed += [(*row, day(-1))] + [(*row, day(0))] * (n % 9 == 0)
        for hour in [[], [9], [8, 12, 17], [12], [10, 15]][n % 5]:
            seen = entities(n) | ({"device": ["", "unknown"][n % 2]} if n % 11 == 0 else {})
            when = day([-1, 1][n % 2] if n % 13 == 0 else 0)
            hits.append((RULES[int(rng.integers(5))][0], seen, f"{when} {hour:02d}:00:00"))
        if n % 3 == 0:
            result, when = "驳回" if n % 4 == 0 else "通过", day(-1 if n % 7 == 0 else 0)
            appeals += [("account", str(3000 + n), result, f"{when} {h:02d}:00:00") for h in (7, 12)[n % 2 :]]
    columns = "entity_type entity_id first_date expire_date strike_days rule_ids dt"
    return {
        "ods.risk_hit": pd.DataFrame(hits, columns=["rule_id", "entities", "hit_time"]),
        "dim.risk_rule": pd.DataFrame(RULES, columns=["rule_id", "rule_name", "mode", "ban_types", "ban_days"]),
        "ods.risk_appeal": pd.DataFrame(appeals, columns=["entity_type", "entity_id", "result", "decided_time"]),
        "dws.risk_blocklist_df": pd.DataFrame(listed, columns=columns.split()),
    }
