"""Goes through the month's days for each chain of store codes."""

from collections import Counter, defaultdict
from datetime import date, timedelta
from unicodedata import normalize

import pandas as pd


def shut_all_day(closures, day):
    spans = [c.scope.split("-") for c in closures if c.from_date <= day <= c.to_date and c.scope != "夜间"]
    minutes = (f"{minute // 60:02d}:{minute % 60:02d}" for minute in range(1440))
    return all(any(start <= minute < end for start, end in spans) for minute in minutes)


def expected(inputs, params):
    today = date.fromisoformat(params["bizdate"])
    aligned = {row.cur_date: row.compare_date for row in inputs["dim.holiday_align"].itertuples()}
    month = [today.replace(day=number) for number in range(1, today.day + 1)]
    pairs = [(str(day), aligned.get(str(day), str(day - timedelta(days=364)))) for day in month]
    slips = inputs["ods.store_daily_close"].sort_values("version").itertuples()
    sales = Counter()
    for slip in {(s.store_code, s.slip_no): s for s in slips}.values():
        if slip.channel != "团购":
            already_net = pd.isna(slip.return_amt) or slip.pos_model == "云台"  # As the cash audits show.
            sales[slip.store_code, slip.sale_date] += slip.sale_amt - (0 if already_net else slip.return_amt)
    stores = {row.store_code: row for row in inputs["dim.store"].itertuples()}
    typed = inputs["dim.store_closure"].fillna({"to_date": "9999"}).replace({"scope": {"全天": "00:00-24:00"}})
    typed["store_code"] = [normalize("NFKC", code).strip().upper() for code in typed["store_code"]]
    closures = list(typed.itertuples())
    rows, levels = [], defaultdict(list)
    for code in sorted(set(stores) - {store.prev_code for store in stores.values()}):
        store, codes = stores[code], [code]
        while stores[codes[-1]].prev_code in stores:
            codes.append(stores[codes[-1]].prev_code)
        mature = str(date.fromisoformat(stores[codes[-1]].open_date) + timedelta(days=90))
        shut = [c for c in closures if c.store_code in codes]
        kept = [p for p in pairs if p[1] >= mature and not any(shut_all_day(shut, d) for d in p)]
        if kept:
            now, then = (sum(sales[c, pair[side]] for c in codes for pair in kept) for side in (0, 1))
            rows.append((code, store.region, store.city, len(kept), now, then))
            for level in [(store.region, store.city), (store.region, "合计"), ("合计", "合计")]:
                levels[level].append((now, then))
    summary = []
    for level, amounts in levels.items():
        now, then = map(sum, zip(*amounts, strict=True))
        summary.append((*level, len(amounts), sum(a > b for a, b in amounts), now, then, round(now / then - 1, 4)))
    return {
        "dws.store_comparable_sales": pd.DataFrame(
            rows, columns=["store_code", "region", "city", "day_cnt", "cur_amt", "compare_amt"]
        ),
        "ads.same_store_growth": pd.DataFrame(
            summary, columns=["region", "city", "store_cnt", "growing_cnt", "cur_amt", "compare_amt", "growth_rate"]
        ),
    }
