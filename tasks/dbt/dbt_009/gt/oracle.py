from datetime import date, timedelta

import pandas as pd

COLUMNS = ["store_id", "sku_id", "price_fen", "member_price_fen", "start_date", "end_date"]


def expected(inputs, params):
    test_stores = {row.store_id for row in inputs["ods.store"].itertuples() if row.store_type == "测试"}
    rows = []
    for store, exports in inputs["ods.shelf_price__ever"].groupby("store_id"):
        if store in test_stores:
            continue
        since = {}
        for day, export in exports.groupby("export_date"):
            listed = {
                (row.sku_id, row.price_fen, None if pd.isna(row.member_price_fen) else row.member_price_fen)
                for row in export.itertuples()
            }
            rows += [
                (store, *listing, start, day - timedelta(1))
                for listing, start in since.items()
                if listing not in listed
            ]
            since = {listing: since.get(listing, day) for listing in listed}
        rows += [(store, *listing, start, date(9999, 12, 31)) for listing, start in since.items()]
    return {"dim_price_history": pd.DataFrame(rows, columns=COLUMNS, dtype=object)}
