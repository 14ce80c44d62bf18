from datetime import datetime, timedelta

import pandas as pd

START = datetime(2024, 6, 18, 10, 0)
STATUSES = [
    (10, "待付款", "否"),
    (20, "已付款", "是"),
    (30, "已发货", "是"),
    (40, "已完成", "是"),
    (45, "退款中", "是"),
    (50, "已退款", "否"),
    (90, "已关闭", "否"),
]
LIVES = [[10], [10, 20], [10, 20, 30], [10, 20, 30, 40], [10, 90], [10, 20, 45], [10, 20, 45, 50]]


def generate(rng, params):
    rows = []
    for i in range(520):
        shop = f"S{int(rng.zipf(1.3)) % 30:03d}"
        life = LIVES[int(rng.integers(len(LIVES)))]
        deleted = i % 13 == 0
        if i % 130 == 1:
            shop, life = "S077", [10, 90]  # 只有未成交订单的店铺
        elif i % 130 == 0:
            shop = "S088"  # 订单全部被删除的店铺
        amount, second = int(rng.integers(500, 60000)), i * 7
        for version, status in enumerate(life + life[-1:] * deleted, 1):
            if version == 2 and i % 9 == 0:
                amount -= int(rng.integers(1, 400))
            if version == 3 and i % 17 == 0 and not deleted:
                shop = "S031"
            second += int(rng.integers(5, 120))
            op = "I" if version == 1 else "D" if version > len(life) else "U"
            change = (op, 880000 + i, version, shop, status, amount)
            rows.append((*change, second + (900 if version == 1 and i % 6 == 0 else 0)))
            if (i + version) % 14 == 0:
                rows.append((*change, second + int(rng.integers(1, 600))))
    rows.sort(key=lambda row: row[-1])
    binlog = pd.DataFrame(
        [(seq, *row[:-1], START + timedelta(seconds=row[-1])) for seq, row in enumerate(rows, 1)],
        columns=["seq", "op_type", "order_id", "row_ver", "shop_id", "status_cd", "amount_fen", "sync_time"],
    )
    shops = sorted(set(binlog["shop_id"]))
    return {
        "ods_order_binlog": binlog,
        "dim_order_status": pd.DataFrame(STATUSES, columns=["status_cd", "status_name", "is_deal"]),
        "dim_shop": pd.DataFrame({"shop_id": shops, "shop_name": [f"优选{shop[1:]}号店" for shop in shops]}),
    }
