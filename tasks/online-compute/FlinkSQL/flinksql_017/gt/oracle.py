from decimal import Decimal

import pandas as pd

SHARES = {"高": Decimal("0.6"), "中": Decimal("0.8"), "低": Decimal("0.9")}
COLUMNS = ["in_txn_id", "acc_no", "risk_level", "alert_time", "out_amount", "payee_cnt"]


def money_flows(inputs):
    cards = dict(zip(inputs["dim_account"]["medium_no"], inputs["dim_account"]["acc_no"], strict=True))
    rows = inputs["dwd_transfer"]
    first, second = (rows[side].map(lambda number: cards.get(number, number)) for side in ("from_acc", "to_acc"))
    collected = rows["amount"] < 0
    return rows.assign(
        from_acc=first.mask(collected, second), to_acc=second.mask(collected, first), amount=rows["amount"].map(abs)
    )


def expected(inputs, params):
    owners = dict(zip(inputs["dim_account"]["acc_no"], inputs["dim_account"]["cust_id"], strict=True))
    undone = set()
    for reversal in inputs["dwd_reversal"].sort_values("reverse_time", ascending=False).itertuples():
        if reversal.outcome == "成功" and reversal.txn_id not in undone:
            undone.add(reversal.orig_txn_id)
    ratings = list(inputs["dwd_risk_rating"].sort_values("rate_time").itertuples())
    watching, belongs_to, alerts = {}, {}, {}
    for txn in money_flows(inputs).sort_values("txn_time").itertuples():
        payer, payee = owners.get(txn.from_acc, txn.from_acc), owners.get(txn.to_acc, txn.to_acc)
        if txn.txn_id in undone or payer == payee:
            continue
        if txn.from_acc in watching:
            inflow, level, outflows = watching[txn.from_acc]
            if txn.txn_time - inflow.txn_time <= pd.Timedelta(minutes=30):
                belongs_to[txn.txn_id] = inflow.txn_id
                outflows.append((payee, txn.amount))
                total, payees = sum(amount for _, amount in outflows), len({who for who, _ in outflows})
                if total >= inflow.amount * SHARES[level] and payees >= 3:
                    alerts.setdefault(inflow.txn_id, (inflow.txn_id, txn.from_acc, level, txn.txn_time, total, payees))
        if txn.to_acc in owners and txn.amount >= Decimal(params["min_inflow"]):
            levels = [r.risk_level for r in ratings if r.cust_id == payee and r.rate_time <= txn.txn_time]
            watching[txn.to_acc] = (txn, levels[-1] if levels else "中", [])
    table = pd.DataFrame(alerts.values(), columns=COLUMNS)
    upstream = [belongs_to.get(txn) if belongs_to.get(txn) in alerts else None for txn in alerts]
    return {"aml_pass_through": table.assign(upstream_txn_id=upstream)}
