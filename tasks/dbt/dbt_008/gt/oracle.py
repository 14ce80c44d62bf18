from collections import Counter, defaultdict
from datetime import date

import pandas as pd

COLUMNS = ["store_id", "sku_id", "biz_date", "in_qty", "out_qty", "closing_qty"]
SIGNS = {"采购入库": 1, "顾客退货": 1, "盘点调整": 1, "销售": -1, "报损": -1}


def expected(inputs, params):
    test_stores = {row.store_id for row in inputs["ods.store"].itertuples() if row.store_type == "测试"}
    changes = defaultdict(list)
    for move in inputs["ods.stock_move__ever"].drop_duplicates("move_id").itertuples():
        if move.move_type in SIGNS and move.store_id not in test_stores:
            changes[move.store_id, move.sku_id, move.biz_date].append(SIGNS[move.move_type] * move.qty)
    earlier = inputs.get("dws_stock_day")
    stamps = {} if earlier is None else earlier.set_index(COLUMNS).etl_date.to_dict()
    rows, balance = [], Counter()
    for key, amounts in sorted(changes.items()):
        balance[key[:2]] += sum(amounts)
        row = (*key, sum(n for n in amounts if n > 0), -sum(n for n in amounts if n < 0), balance[key[:2]])
        rows.append((*row, stamps.get(row, date.fromisoformat(params["bizdate"]))))
    return {"dws_stock_day": pd.DataFrame(rows, columns=[*COLUMNS, "etl_date"])}
