import json
from collections import defaultdict, deque
from datetime import date
from decimal import Decimal

import pandas as pd


def expected(inputs, params):
    moves = inputs["inv_move"].sort_values("posted_at").drop_duplicates(["warehouse", "doc_no"])
    moves = moves[moves.posted_at.dt.date <= date.fromisoformat(params["close_date"])]
    moves = moves[~moves.move_id.isin(moves.reverses_id.dropna())].sort_values(["posted_at", "move_id"])
    kinds = {k.move_type: k for k in inputs["inv_move_type"].itertuples()}
    treatment = dict(inputs["fin_charge_code"].values)
    packs, rates = list(inputs["inv_pack"].itertuples()), list(inputs["fin_fx"].itertuples())
    shelves, demands = defaultdict(deque), []
    for m in moves[moves.move_type != "REV"].itertuples():
        day = m.posted_at.date()
        sizes = [(p.valid_from, p.items) for p in packs if (p.sku, p.uom) == (m.sku, m.uom) and p.valid_from <= day]
        items = m.qty * (max(sizes)[1] if sizes else 1)
        if kinds[m.move_type].direction == "OUT":
            demands.append((m, items))
            continue
        known = [(r.rate_date, r.usd / r.per_units) for r in rates if r.currency == m.currency and r.rate_date <= day]
        charges = json.loads(m.charges) if isinstance(m.charges, str) else []
        priced = items if m.supplier == "Kestrel" else m.qty
        paid = priced * m.price + sum(c["amount"] for c in charges if treatment[c["code"]] == "capitalise")
        shelves[m.warehouse, m.sku].extend([paid * (max(known)[1] if known else 1) / items] * items)
    issues = []
    for m, items in demands:
        shelf = shelves[m.warehouse, m.sku]
        taken = [shelf.popleft() for _ in range(min(items, len(shelf)))]
        if kinds[m.move_type].gl_account == "Cost of sales":
            issues.append((m.move_id, len(taken), items - len(taken), round(Decimal(sum(taken)), 2)))
    stock = [(*place, len(shelf), round(sum(shelf), 2)) for place, shelf in shelves.items() if shelf]
    return {
        "fin_issue_cost": pd.DataFrame(issues, columns=["issue_id", "served", "short", "cost_usd"]),
        "fin_stock_value": pd.DataFrame(stock, columns=["warehouse", "sku", "items", "value_usd"]),
    }
