"""Registrations and launches from three weeks before the business date to two days after it."""

from datetime import datetime, timedelta

import pandas as pd

CHANNELS = [
    ("huawei", "应用商店"),
    ("appstore", "应用商店"),
    ("douyin", "信息流"),
    ("invite", "裂变"),
    ("qa", "内部测试"),
]
TYPES = [
    (1, "点击图标", "用户"),
    (2, "点击推送", "用户"),
    (3, "后台保活", "系统"),
    (4, "静默推送", "系统"),
    (5, "外链唤起", "用户"),
]
CODES = ["huawei", "appstore", "douyin", "invite", "qa", "h5_spring"]


def generate(rng, params):
    day = datetime.strptime(params["bizdate"], "%Y%m%d")

    def moment(offset):
        return str(day + timedelta(days=offset, seconds=int(rng.integers(86400))))

    registrations, launches = [], []
    for n in range(520):
        user, born = 80000 + n, 1 - n % 13
        registrations.append((user, str(rng.choice(CODES, p=[0.3, 0.2, 0.3, 0.07, 0.05, 0.08])), moment(born)))
        if n % 10 == 0:  # An earlier life of the same account, inside or outside the ten days.
            registrations.append((user, "invite", moment(born - int(rng.integers(1, 10)))))
        for offset in range(born, 3):
            if rng.random() < 0.55 / (1 + 0.2 * (offset - born)):
                launches += [(user, int(rng.choice([1, 1, 2, 5])), moment(offset)) for _ in range(1 + n % 3)]
            elif (n + offset) % 6 == 0:
                launches.append((user, 3 + n % 2, moment(offset)))
    return {
        "ods.user_register": pd.DataFrame(registrations, columns=["user_id", "channel_code", "register_time"]),
        "dwd.app_launch": pd.DataFrame(launches, columns=["user_id", "launch_type", "launch_time"]),
        "dim.launch_type": pd.DataFrame(TYPES, columns=["launch_type", "type_name", "initiator"]),
        "dim.channel": pd.DataFrame(CHANNELS, columns=["channel_code", "channel_group"]),
    }
