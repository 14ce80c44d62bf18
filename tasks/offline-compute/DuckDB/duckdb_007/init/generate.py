from datetime import date, timedelta

import pandas as pd

TYPES = [("采购入库", "入"), ("盘盈", "入"), ("维修领用", "出"), ("报废", "出"), ("红冲", "无")]
SKUS = [f"{part}-{model}" for part in ("硬盘", "内存", "光模块", "风扇") for model in "ABCD"]
COLUMNS = ["doc_no", "warehouse", "sku", "move_type", "biz_date", "quantity", "unit", "piece_cost_fen", "reverses"]


def generate(rng, params):
    today = date.fromisoformat(params["as_of"])
    packs = [
        (sku, today - timedelta(days=days), int(size))
        for sku in SKUS
        for days, size in ((900, 10), (100, rng.choice([6, 24])))
    ]
    moves = []

    def add(place, kind, days_ago, *rest):
        moves.append((len(moves) + 1, *place, kind, today - timedelta(days=int(days_ago)), *rest))
        return len(moves)

    for number, place in enumerate((warehouse, sku) for warehouse in ("廊坊", "乌兰察布", "河源") for sku in SKUS):
        receipts = 0 if number == 7 else 2 if number % 9 == 0 else 10
        for turn in range(receipts + 10):
            inbound, boxed = turn < receipts, rng.random() < 0.4
            days_ago = rng.choice([30, 90, 100, 180]) if turn % 4 == 0 else rng.integers(-10, 300)
            quantity = int(rng.integers(2, 12) if boxed else rng.integers(20, 120)) // (1 if inbound else 2)
            kind, cost = (
                TYPES[rng.integers(2) + 2 * (not inbound)][0],
                int(rng.integers(900, 40000)) if inbound else None,
            )
            doc = add(place, kind, days_ago, quantity, "箱" if boxed else "个", cost, None)
            for _ in range({3: 1, 5: 2, 8: 3}.get((number + turn) % 14, 0)):
                days_ago -= rng.integers(0, 25)
                doc = add(place, "红冲", days_ago, None, None, None, doc)
    return {
        "ods_stock_move": pd.DataFrame(moves + moves[::17], columns=COLUMNS, dtype=object),
        "dim_move_type": pd.DataFrame(TYPES, columns=["move_type", "direction"]),
        "dim_pack_size": pd.DataFrame(packs, columns=["sku", "valid_from", "pieces_per_box"]),
        "dim_supplier": pd.DataFrame({"supplier_id": [1, 2], "supplier_name": ["华北备件", "南方电子"]}),
    }
