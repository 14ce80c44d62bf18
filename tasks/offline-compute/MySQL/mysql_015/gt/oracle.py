from collections import defaultdict
from datetime import date

import pandas as pd


def expected(inputs, params):
    today = date.fromisoformat(params["run_date"])
    rows = inputs["ad_decision"].values.tolist()
    decided = {r[0]: r[1] for r in rows}
    usual = dict(inputs["ad_placement"].values)
    special = {(p, d): c for p, d, c in inputs["ad_capacity_override"].values}
    cancelled, diary = set(inputs["ad_cancellation"].request_id), defaultdict(list)
    requests = inputs["ad_request"].merge(inputs["ad_brand"]).sort_values(["received_at", "request_id"])
    for r in sorted(requests.itertuples(), key=lambda r: r.request_id not in decided):
        days = [(r.placement, d) for d in pd.date_range(r.first_day, r.last_day).date]
        decision = decided.get(r.request_id)
        if decision is None and r.received_at.date() <= today:
            if r.placement not in usual or not days or r.first_day <= today:
                decision = "INVALID"
            elif pd.notna(r.category) and any(
                b.category == r.category and b.company != r.company for d in days for b in diary[d]
            ):
                decision = "COMPETITOR"
            elif any(r.slots + sum(b.slots for b in diary[d]) > special.get(d, usual[r.placement]) for d in days):
                decision = "SOLD_OUT"
            else:
                decision = "BOOKED"
            rows.append([r.request_id, decision, today])
        if decision == "BOOKED" and r.request_id not in cancelled:
            for d in days:
                diary[d].append(r)
    return {"ad_decision": pd.DataFrame(rows, columns=["request_id", "decision", "decided_on"])}
