from collections import defaultdict
from datetime import date
from decimal import Decimal

import pandas as pd


def expected(inputs, params):
    today = date.fromisoformat(params["as_of"])
    owed, cash = {}, defaultdict(Decimal)
    for i in inputs["ar_invoice"].merge(inputs["ar_term"]).itertuples():
        if i.issued_on <= today and i.state != "作废":
            start = (
                i.issued_on
                if i.counted_from == "开票日"
                else (pd.Timestamp(i.issued_on) + pd.offsets.MonthEnd(0)).date()
            )
            owed[i.invoice_id] = [(today - start).days - i.days, i.customer_id, i.amount]
    for r in inputs["ar_receipt"].itertuples():
        if r.received_on <= today and (pd.isna(r.bounced_on) or r.bounced_on > today):
            cash[r.customer_id] += Decimal(r.amount_fen) / 100
            if r.invoice_id in owed:
                used = min(Decimal(r.amount_fen) / 100, owed[r.invoice_id][2])
                owed[r.invoice_id][2] -= used
                cash[r.customer_id] -= used
    buckets = defaultdict(lambda: [Decimal(0)] * 4)
    for late, customer, amount in sorted(owed.values(), reverse=True):
        used = min(amount, cash[customer])
        cash[customer] -= used
        buckets[customer][(late > 0) + (late > 30) + (late > 90)] += amount - used
    rows = [(c, *buckets[c], cash[c]) for c in cash if cash[c] or any(buckets[c])]
    return {
        "ar_aging": pd.DataFrame(
            rows, columns=["customer_id", "not_due", "due_1_30", "due_31_90", "due_over_90", "prepaid"]
        )
    }
