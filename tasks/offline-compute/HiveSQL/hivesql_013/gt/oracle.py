"""Allocates with exact fractions."""

from collections import Counter
from fractions import Fraction
from graphlib import TopologicalSorter

import pandas as pd


def split(cents, weights):
    exact = {team: Fraction(abs(cents) * weight, sum(weights.values())) for team, weight in weights.items()}
    shares = {team: int(share) for team, share in exact.items()}
    losers = sorted(exact, key=lambda team: (shares[team] - exact[team], team))
    for team in losers[: abs(cents) - sum(shares.values())]:
        shares[team] += 1
    return {team: share if cents >= 0 else -share for team, share in shares.items()}


def expected(inputs, params):
    teams = list(inputs["dim.team"].itertuples())
    current = {name: team.team for team in teams for name in [team.team, *team.former_names]}
    default = {account: team.team for team in teams for account in team.default_for_accounts}
    drivers = {row.pool: row.driver_metric for row in inputs["dim.cost_pool"].itertuples()}
    bill = inputs["ods.cloud_bill_line"]
    bill = bill[bill["bill_month"] == params["month"]]
    invoiced = inputs["ods.cloud_invoice"].set_index(["account_id", "bill_month"])["invoiced_cents"]
    exported = bill.groupby(["account_id", "export_no"])["cost_cents"].transform("sum")
    bill = bill[exported == bill["account_id"].map(invoiced[:, params["month"]])]
    usage = inputs["dws.team_usage"].sort_values("usage_date")
    # The meter tally-2 gives the month so far, and falls only when it is restarted.
    earlier = usage.groupby(["team", "metric", usage["usage_date"].str[:7]])["quantity"].shift(fill_value=0)
    usage["quantity"] -= earlier.where((usage["meter"] == "tally-2") & (earlier <= usage["quantity"]), 0)
    direct, pools = Counter(), Counter()
    for line in bill[bill["export_no"] == bill.groupby("account_id")["export_no"].transform("max")].itertuples():
        tags = {key.strip().lower(): value.strip().lower() for key, value in (line.tags or {}).items()}
        if tags.get("shared") in drivers:
            pools[tags["shared"]] += int(line.cost_cents)
        elif owner := current.get(tags.get("team")) or default.get(line.account_id):
            direct[owner] += int(line.cost_cents)
        else:
            pools["untagged"] += int(line.cost_cents)
    allocated, shared = [], Counter()
    used = {pool: Counter() for pool in drivers}
    for pool, metric in drivers.items():
        for row in usage.itertuples():
            if row.metric == metric and row.usage_date.startswith(params["month"]):
                used[pool][current.get(row.team, row.team)] += int(row.quantity)
    suppliers = {pool: [other for other in drivers if used[other][pool]] for pool in drivers}
    for pool in TopologicalSorter(suppliers).static_order():
        for team, share in split(pools[pool] + shared[pool], +used[pool] or +direct).items():
            allocated.append((pool, team, share))
            shared[team] += share
    totals = [(t.team, direct[t.team], shared[t.team], direct[t.team] + shared[t.team]) for t in teams]
    return {
        "dws.shared_cost_allocation": pd.DataFrame(allocated, columns=["pool", "team", "allocated_cents"]),
        "ads.team_chargeback": pd.DataFrame(totals, columns=["team", "direct_cents", "shared_cents", "total_cents"]),
    }
