"""Users who come, use a few favourite features on one or two devices, and drift away."""

import numpy as np
import pandas as pd

FIRST_DAY = np.datetime64("2024-03-01")
DAYS = 120
USERS = 60_000
EVENTS = 1_000_000
FEATURES = "扫码付 转账 记账本 信用卡还款 话费充值 生活缴费 理财 保险 乘车码 外卖 积分商城 签到".split()  # noqa: SIM905
CHANNELS = "应用商店 信息流广告 好友邀请 地推 搜索引擎 小程序 短视频 手机预装 公众号 校园活动 商户推荐 短信召回".split()  # noqa: SIM905


def requests(rng):
    lengths = rng.permutation([rng.integers(low, low + 6) for low in (7, 13, 19, 25)])
    follows = rng.permutation([rng.integers(low, low + 6) for low in (7, 13, 19, 25)])
    starts = FIRST_DAY + rng.integers(DAYS - lengths - follows + 1)
    features = rng.permutation(len(FEATURES)) + 1
    return pd.DataFrame(
        {
            "first_feature": features[:4],
            "next_feature": features[4:8],
            "start_dt": starts.astype(str),
            "end_dt": (starts + lengths - 1).astype(str),
            "follow_days": follows,
        }
    )


def generate(rng, params):
    popularity = rng.permutation(np.linspace(1, 2.5, len(FEATURES)))
    favourites = rng.choice(len(FEATURES), (USERS, 4), p=popularity / popularity.sum())
    arrival = rng.integers(-40, DAYS - 5, USERS)
    first = arrival.clip(0)
    span = np.maximum((arrival + 10 + rng.exponential(70, USERS)).clip(max=DAYS).astype(int) - first, 1)
    activity = rng.lognormal(0, 0.8, USERS) * span
    who = rng.choice(USERS, EVENTS, p=activity / activity.sum())
    day = first[who] + rng.integers(span[who])
    feature = favourites[who, rng.choice(4, EVENTS, p=[0.5, 0.27, 0.15, 0.08])]

    # Every fourth user has a second device.
    devices = rng.permutation(np.cumsum(rng.integers(1, 2**40, 2 * USERS)))
    device = who + USERS * ((who % 4 == 0) & (rng.random(EVENTS) < 0.4))
    owned = np.r_[np.arange(USERS), USERS + np.arange(0, USERS, 4)]
    bound = rng.permutation(owned[rng.random(len(owned)) < 0.95])
    user_ids = rng.permutation(np.cumsum(rng.integers(1, 400, USERS))) + 10**9
    channels = rng.permutation(CHANNELS)[: rng.integers(8, 12)]
    shares = 1 / np.arange(1, len(channels) + 1)
    order = np.argsort(day, kind="stable")
    return {
        "dwd.feature_log": pd.DataFrame(
            {
                "dt": pd.Categorical.from_codes(day[order], (FIRST_DAY + np.arange(DAYS)).astype(str)),
                "device_id": devices[device[order]],
                "feature_id": feature[order] + 1,
                "stay_seconds": rng.exponential(40, EVENTS).astype(int) + 1,
                "entry": pd.Categorical.from_codes(rng.integers(3, size=EVENTS), ["首页", "搜索", "推送"]),
            }
        ),
        "dim.device_bind": pd.DataFrame({"device_id": devices[bound], "user_id": user_ids[bound % USERS]}),
        "dim.app_user": pd.DataFrame(
            {
                "user_id": user_ids,
                "channel_name": rng.choice(channels, USERS, p=shares / shares.sum()),
                "is_test": (rng.random(USERS) < 0.02) * 1,
            }
        ),
        "dim.feature": pd.DataFrame({"feature_id": range(1, 13), "feature_name": rng.permutation(FEATURES)}),
        "requests": requests(rng),
    }
