import json
from collections import defaultdict, deque
from datetime import date
from decimal import Decimal
from functools import cache

import pandas as pd


def expected(inputs, params):
    moves = inputs["inv_move"].sort_values("posted_at").drop_duplicates(["warehouse", "doc_no"])
    moves = moves[moves.posted_at.dt.date <= date.fromisoformat(params["close_date"])]
    document = {m.move_id: (m.warehouse, m.doc_no) for m in inputs["inv_move"].itertuples()}
    reversals = [(m.move_id, document[m.reverses_id]) for m in moves.itertuples() if pd.notna(m.reverses_id)]

    def happened(move_id):
        return not any(target == document[move_id] and happened(reversal) for reversal, target in reversals)

    moves = moves[moves.move_id.map(happened)].sort_values(["posted_at", "move_id"])
    kinds = {k.move_type: k for k in inputs["inv_move_type"].itertuples()}
    treatment = dict(inputs["fin_charge_code"].values)
    packs, rates = list(inputs["inv_pack"].itertuples()), list(inputs["fin_fx"].itertuples())
    shelves, demands, bought, sent, taken = defaultdict(deque), [], {}, {}, {}
    for m in moves[moves.move_type != "REV"].itertuples():
        day = m.posted_at.date()
        sizes = [(p.valid_from, p.items) for p in packs if (p.sku, p.uom) == (m.sku, m.uom) and p.valid_from <= day]
        items = m.qty * (max(sizes)[1] if sizes else 1)
        if kinds[m.move_type].direction == "OUT":
            demands.append((m, items))
            continue
        shelves[m.warehouse, m.sku].extend([m.move_id] * items)
        if pd.notna(m.sent_id):
            sent[m.move_id] = m.sent_id
            continue
        known = [(r.rate_date, r.usd / r.per_units) for r in rates if r.currency == m.currency and r.rate_date <= day]
        charges = json.loads(m.charges) if isinstance(m.charges, str) else []
        priced = items if m.supplier == "Kestrel" else m.qty
        paid = priced * m.price + sum(c["amount"] for c in charges if treatment[c["code"]] == "capitalise")
        bought[m.move_id] = paid * (max(known)[1] if known else 1) / items

    @cache
    def item_cost(layer):
        return bought[layer] if layer in bought else sum(map(item_cost, taken[sent[layer]])) / len(taken[sent[layer]])

    def value(layers):
        return round(Decimal(sum(map(item_cost, layers))), 2)

    for m, items in demands:
        shelf = shelves[m.warehouse, m.sku]
        taken[m.move_id] = [shelf.popleft() for _ in range(min(items, len(shelf)))]
    issues = [
        (m.move_id, len(taken[m.move_id]), items - len(taken[m.move_id]), value(taken[m.move_id]))
        for m, items in demands
        if kinds[m.move_type].gl_account == "Cost of sales"
    ]
    stock = [(*place, len(shelf), value(shelf)) for place, shelf in shelves.items() if shelf]
    return {
        "fin_issue_cost": pd.DataFrame(issues, columns=["issue_id", "served", "short", "cost_usd"]),
        "fin_stock_value": pd.DataFrame(stock, columns=["warehouse", "sku", "items", "value_usd"]),
    }
