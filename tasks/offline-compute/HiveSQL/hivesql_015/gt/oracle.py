"""Keeps a cash book for each cohort. Days are counted from the business date."""

from collections import Counter, defaultdict
from datetime import date, timedelta

import pandas as pd


def expected(inputs, params):
    today = date.fromisoformat(params["bizdate"])

    def day(text):
        return (date.fromisoformat(text[:10]) - today).days

    acquired, previous, players, spent, cash = defaultdict(list), {}, Counter(), Counter(), defaultdict(Counter)
    for install in inputs["dwd.game_install"].fillna({"campaign": ""}).sort_values("installed_at").itertuples():
        when = day(install.installed_at)
        if when - previous.get(install.player_id, -9999) >= 7:
            acquired[install.player_id].append((install.installed_at, (install.campaign, when)))
            players[install.campaign, when] += 1
            previous[install.player_id] = when
    fees = {store.store: store.fee_bps for store in inputs["dim.app_store"].itertuples()}
    rows = inputs["dwd.game_purchase"].query("environment != 'sandbox'").sort_values("purchased_at")
    refunds = {(row.store, row.store_ref): row.refunded_at for row in rows.dropna(subset="refunded_at").itertuples()}
    for purchase in rows.drop_duplicates(["store", "store_ref"]).itertuples():
        owners = [cohort for since, cohort in acquired[purchase.player_id] if since <= purchase.purchased_at]
        if owners:
            kept = purchase.price_cents - purchase.price_cents * fees[purchase.store] // 10000
            cash[owners[-1]][day(purchase.purchased_at)] += kept
            if refunded := refunds.get((purchase.store, purchase.store_ref)):
                cash[owners[-1]][day(refunded)] -= kept
    reports = list(inputs["ods.network_spend_report"].sort_values("reported_at").itertuples())
    itemised = {(r.campaign, r.spend_date) for r in reports if r.country != "WW"}
    reports = [r for r in reports if r.country != "WW" or (r.campaign, r.spend_date) not in itemised]
    for report in {(r.campaign, r.spend_date, r.country): r for r in reports if day(r.reported_at) <= 0}.values():
        spent[report.campaign, day(report.spend_date)] += report.spend_cents
    curve, campaigns = [], defaultdict(list)
    for campaign, born in players + spent:
        if campaign and -9 <= born <= 0:
            cost, book = spent[campaign, born], cash[campaign, born]
            totals = [sum(book[d] for d in range(born, until + 1)) for until in range(born, 1)]
            campaigns[campaign].append((cost, totals))
            head, count = (campaign, str(today + timedelta(days=born))), players[campaign, born]
            curve += [
                (*head, age, count, cost, t, round(t / cost, 4) if cost else None) for age, t in enumerate(totals)
            ]
    summary = []
    for campaign, cohorts in campaigns.items():
        cost, earned = sum(c for c, t in cohorts if len(t) > 3), sum(t[3] for _, t in cohorts if len(t) > 3)
        ages = [next(a for a in range(len(t)) if min(t[a:]) >= c) for c, t in cohorts if 0 < c <= t[-1]]
        summary.append((campaign, round(earned / cost, 4) if cost else None, len(ages), max(ages, default=None)))
    return {
        "dws.cohort_return_curve": pd.DataFrame(
            curve, columns=["campaign", "cohort_date", "age", "acquisitions", "spend_cents", "revenue_cents", "roas"]
        ),
        "ads.campaign_payback": pd.DataFrame(
            summary, columns=["campaign", "d3_roas", "paid_back_cohorts", "slowest_payback_age"]
        ),
    }
