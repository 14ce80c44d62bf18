from collections import defaultdict
from datetime import date
from fractions import Fraction
from functools import cache
from math import ceil

import pandas as pd


def number(value):
    return Fraction(0 if pd.isna(value) else value)


def expected(inputs, params):
    today = date.fromisoformat(params["plan_date"])
    items = {i.item_id: i for i in inputs["md_item"].itertuples()}
    factors = {(a, b): Fraction(f) for a, b, f in inputs["md_uom"].values}
    factors |= {(b, a): 1 / f for (a, b), f in factors.items()}
    for _ in range(len(inputs["md_uom"])):
        factors |= {(a, d): f * g for (a, b), f in factors.items() for (c, d), g in factors.items() if b == c}
    heads = inputs["bom_head"]
    heads = heads[(heads.state == "已发布") & (heads.valid_from <= today)].sort_values("valid_from")
    uses = list(heads.drop_duplicates("item_id", keep="last").merge(inputs["bom_line"]).itertuples())
    stock = inputs["wh_snapshot"].drop_duplicates().merge(inputs["wh_location"])
    stock = stock.merge(inputs["wh_upload"])
    whole = stock.groupby(["warehouse", "snap_date"]).qty.transform("size") == stock.line_cnt
    stock = stock[whole & (stock.snap_date <= today)]
    latest = {w: max(rows.snap_date) for w, rows in stock.groupby("warehouse")}
    stock = (
        stock[(stock.snap_date == stock.warehouse.map(latest)) & (stock.nettable == "Y")].groupby("item_id").qty.sum()
    )
    demand = defaultdict(int)
    for o in inputs["so_line"].itertuples():
        if o.state not in ("取消", "草稿") and (o.due_date - today).days <= 14:
            demand[o.item_id] += int(max(o.ordered - number(o.shipped), 0))

    @cache
    def plan(name):
        item, gross = items[name], demand[name]
        for u in uses:
            if u.child_id == name and items[u.item_id].supply_type != "外购":
                each = number(u.qty) / u.base_qty * (1 + number(u.scrap_pct) % 100 / 100)
                gross += ceil(plan(u.item_id)[3] * each * factors[u.uom, item.stock_uom])
        gross += sum(plan(old.item_id)[2] for old in items.values() if old.successor_id == name)
        if item.supply_type == "虚拟" or not gross:
            return gross, 0, gross, gross
        available = int(stock.get(name, 0))
        if pd.notna(item.successor_id):
            return gross, available, max(gross - available, 0), 0
        net = int(max(gross + number(item.safety_qty) - available, 0))
        pack = number(item.pack_multiple) or Fraction(1)
        return gross, available, net, int(ceil(max(net, number(item.min_lot)) / pack) * pack) if net else 0

    rows = [(name, *plan(name)) for name in items if plan(name)[0]]
    return {"mrp_plan": pd.DataFrame(rows, columns=["item_id", "gross_qty", "available_qty", "net_qty", "planned_qty"])}
