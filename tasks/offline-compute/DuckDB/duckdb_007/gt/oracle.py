from collections import Counter
from datetime import date
from decimal import Decimal

import pandas as pd


def expected(inputs, params):
    today = date.fromisoformat(params["as_of"])
    moves = inputs["ods_stock_move"].drop_duplicates("doc_no").merge(inputs["dim_move_type"])
    moves = list(moves[moves.biz_date <= today].sort_values(["biz_date", "doc_no"]).itertuples())
    reversed_by = {move.reverses: move.doc_no for move in moves if not pd.isna(move.reverses)}
    packs = list(inputs["dim_pack_size"].sort_values("valid_from").itertuples())

    def stands(doc):
        return doc not in reversed_by or not stands(reversed_by[doc])

    def pieces(move):
        sizes = [pack.pieces_per_box for pack in packs if pack.sku == move.sku and pack.valid_from <= move.biz_date]
        return int(move.quantity) * (sizes[-1] if move.unit == "箱" else 1)

    owed, count, fen = Counter(), Counter(), Counter()
    for direction in "出入":
        for move in (move for move in moves if move.direction == direction and stands(move.doc_no)):
            place, age = (move.warehouse, move.sku), (today - move.biz_date).days
            owed[place] += pieces(move) if direction == "出" else -pieces(move)
            if owed[place] < 0:
                band = "0-30" if age <= 30 else "31-90" if age <= 90 else "91-180" if age <= 180 else "181+"
                count[*place, band] -= owed[place]
                fen[*place, band] -= owed[place] * int(move.piece_cost_fen)
                owed[place] = 0
    aging = [(*key, left, Decimal(fen[key]) / 100) for key, left in count.items()]
    short = [(*place, missing) for place, missing in owed.items() if missing]
    return {
        "stock_aging": pd.DataFrame(aging, columns=["warehouse", "sku", "age_band", "pieces", "value_yuan"]),
        "stock_shortfall": pd.DataFrame(short, columns=["warehouse", "sku", "missing_pieces"]),
    }
