"""Follows every single point: each is an entry that names its lot, and moves from one pile to another."""

from collections import Counter, defaultdict
from datetime import date, timedelta

import pandas as pd


def expected(inputs, params):
    end = date.fromisoformat(params["bizdate"])
    txns = inputs["ods.points_txn"].drop_duplicates("txn_id").merge(inputs["dim.points_rule"], how="left")
    txns = txns[txns.occurred_at.dt.date <= end].sort_values(["occurred_at", "txn_id"])
    for ticket in inputs["ods.service_ticket"].sort_values("handled_at").itertuples():
        if ticket.subject == "挂失补卡" and ticket.handled_at.date() <= end:
            so_far = (txns.member_id == ticket.member_id) & (txns.occurred_at < ticket.handled_at)
            txns.loc[so_far, "member_id"] = int(ticket.related_member_id)
    for rule, changed, days in (("BUY", "2024-06-24", 180), ("SIGN", "2024-06-10", 60)):  # as the notices say
        txns.loc[(txns.rule_code == rule) & (txns.occurred_at < changed), "valid_days"] = days
    balances, rejected = [], []
    for member, ledger in txns.groupby("member_id"):
        wallet, lots, spends, clawed = [], [], defaultdict(list), Counter()
        for txn in ledger.itertuples():
            day, n = txn.occurred_at.date(), abs(int(txn.points))
            dead, live = [p for p in wallet if p[0] < day], sorted(p for p in wallet if p[0] >= day)
            if txn.txn_type == "发放":
                lot = (date.max if pd.isna(txn.valid_days) else day + timedelta(days=int(txn.valid_days)), txn.txn_id)
                lots.append((lot, n))
                live += [lot] * n
            elif txn.txn_type == "消费" and n > len(live):
                rejected.append((txn.txn_id, member, n - len(live)))
            elif txn.txn_type == "消费":
                spends[txn.txn_id], live = live[:n], live[n:]
            elif txn.txn_type == "退还":
                live += spends[txn.ref_txn_id][-n:]
                del spends[txn.ref_txn_id][-n:]
            else:
                for point in [p for p in live if p[1] == txn.ref_txn_id][:n]:
                    live.remove(point)
                    clawed[point] += 1
            wallet = dead + live
        held, spent = Counter(wallet), Counter(point for points in spends.values() for point in points)
        for lot, granted in lots:
            left = (held[lot], 0) if lot[0] <= end else (0, held[lot])
            balances.append((lot[1], member, granted, spent[lot], clawed[lot], *left))
    columns = ["lot_id", "member_id", "granted", "spent", "clawed_back", "expired", "remaining"]
    return {
        "dws.points_lot_balance": pd.DataFrame(balances, columns=columns),
        "dws.points_rejected_spend": pd.DataFrame(rejected, columns=["txn_id", "member_id", "shortfall"]),
    }
