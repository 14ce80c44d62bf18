import numpy as np
import pyarrow as pa

START, DAYS, SHOPS = np.datetime64("2024-01-01"), 180, 2000
CITIES = ["北京", "上海", "广州", "深圳", "成都", "武汉", "南京", "西安", "重庆", "苏州", "长沙", "郑州"]
CATEGORIES = ["快餐简餐", "奶茶咖啡", "烧烤夜宵", "地方菜系", "甜品烘焙", "米粉面馆"]


def generate(rng, params):
    count = int(params["orders"])
    cities = rng.permutation(["杭州", *rng.choice(CITIES, 7, replace=False)])
    city = rng.choice(8, SHOPS, p=np.array([20, 17, 14, 12, 11, 10, 8, 8]) / 100)
    category = rng.integers(0, 6, SHOPS)

    # 商家的生意有起有落，所以上榜的商家随区间而变。
    trend = np.exp(np.cumsum(rng.normal(0, 0.04, (SHOPS, DAYS)), axis=1))
    weights = (rng.lognormal(0, 0.9, (SHOPS, 1)) * trend).ravel()
    shop, day = np.divmod(
        rng.permutation(np.repeat(np.arange(SHOPS * DAYS), rng.multinomial(count, weights / weights.sum()))), DAYS
    )
    second = rng.normal(rng.choice([12, 18.5], count) * 3600, 4500).astype(int) % 86400
    second = np.where(rng.random(count) < 0.05, second // 1800 * 1800, second)  # 预订单都落在整点或半点。
    minutes = rng.lognormal(rng.normal(3.5, 0.15, (8, 6))[city, category][shop] + rng.normal(0, 0.15, DAYS)[day], 0.3)
    amount = rng.lognormal(rng.normal(8.1, 0.3, SHOPS)[shop], 0.5)

    days = rng.permutation([40, 60, 85, 110]) + rng.integers(-10, 11, 4)
    from_day = START + rng.integers(0, DAYS - days + 1)
    return {
        "shops": pa.table(
            {"shop_id": np.arange(1, SHOPS + 1), "city": cities[city], "category": np.array(CATEGORIES)[category]}
        ),
        "orders": pa.table(
            {
                "order_id": np.cumsum(rng.integers(1, 16, count)).astype("int32"),
                "shop_id": (shop + 1).astype("int16"),
                "placed_at": START.astype("datetime64[us]") + (day * 86400 + second).astype("timedelta64[s]"),
                "status": pa.array(["已完成", "已取消", "已退款"]).take(rng.choice(3, count, p=[0.9, 0.07, 0.03])),
                "amount_fen": amount.clip(1, 50_000).astype("int32"),
                "delivery_minutes": pa.array(minutes.clip(10, 99).astype("int8"), mask=rng.random(count) < 0.12),
            }
        ),
        "requests": pa.table(
            {
                "city": rng.choice(cities, 4, replace=False),
                "category": rng.choice(CATEGORIES, 4),
                "from_day": from_day,
                "to_day": from_day + days - 1,
                "page": rng.integers(1, 801, 4),
            }
        ),
    }
