from collections import Counter
from datetime import date, timedelta
from decimal import Decimal
from math import ceil

import pandas as pd


def generate(rng, params):
    today = date.fromisoformat(params["plan_date"])

    def day(offset):
        return today + timedelta(days=int(offset))

    *names, oldest, older, current, clip, screw = [f"M{n}" for n in rng.permutation(900)[:89] + 100]
    items, heads, lines, orders, stock, issued = [], [], [], [], [], []
    for i, name in enumerate(names):
        level = i // 12
        supply = "外购" if level == 6 or (level > 1 and i % 12 == 5) else "虚拟" if level and i % 6 == 2 else "自制"
        items.append(
            (
                name,
                supply,
                "克" if i >= 78 else "个",
                [None, 20, 0][i % 3],
                [None, 50, 120, None][i % 4],
                [None, 8, 25, 1, 12][i % 5],
                None,
            )
        )
        if level < 6:
            for state, offset in [("已发布", -200), ("已发布", -(i % 3) * 9), ("已发布", 3), ("评审中", -1)]:
                base = int(rng.choice([1, 1, 3, 10]))
                source = "PLM" if i >= 8 and i % 2 and offset > -200 else "ERP"
                heads.append((len(heads) + 1, name, state, day(offset), base, source))
                for n, child in enumerate([i + 12, *rng.integers(12 * level + 12, 84, 2)]):
                    qty = Decimal(int(rng.integers(1, 2 * base + 1)))
                    amount = (qty / 200, "千克") if child >= 78 else (qty, "个")
                    scrap = [None, Decimal("2.5"), Decimal("10.0")][rng.integers(3)]
                    gross_pct = 100 + (scrap or Decimal(0))  # what the new system stores instead of the scrap rate
                    lines.append((len(heads), n + 1, names[child], *amount, gross_pct if source == "PLM" else scrap))
                    if offset < -1 and supply == "自制":
                        built = 30 * int(rng.integers(4, 20))
                        needed = built // base * qty * (5 if child >= 78 else 1) * gross_pct / 100
                        issued.append((len(heads), n + 1, built, ceil(needed)))
        if level == 0 or i % 7 == 0:
            for offset, shipped, state in [
                (-3, 5, "部分发货"),
                (14, None, "已确认"),
                (15, 0, "已确认"),
                (2, 70, "部分发货"),
                (4, 0, "取消"),
                (5, 0, "草稿"),
            ]:
                orders.append((len(orders) + 1, name, day(offset), int(rng.integers(20, 60)), shipped, state))
        for location, offsets in [("深圳-良品", (-7, 0, 1)), ("深圳-待检", (-7, 0, 1)), ("成都-良品", (-9, -2))]:
            stock += [(day(o), location, name, int(rng.integers(1, 25 + 90 * level))) for o in offsets if (i + o) % 4]
    orders.append((len(orders) + 1, names[65], day(7), 5000, 0, "已确认"))  # spares of a bought item with an old BOM
    # A part was superseded twice, each time by one that is used higher up. Two others are listed in unusual units.
    for item, parent, qty, uom in [
        ((oldest, "外购", "个", 20, 50, 8, older), 49, "2", "个"),
        ((older, "外购", "个", 30, None, 12, current), 13, "1", "个"),
        ((current, "自制", "个", 20, 50, 25, None), 1, "1", "个"),
        ((clip, "外购", "打", None, None, None, None), 3, "7", "个"),
        ((screw, "外购", "个", None, None, 25, None), 4, "0.25", "罗"),
    ]:
        items.append(item)
        stock.append((today, "深圳-良品", item[0], int(rng.integers(5, 25))))
        lines += [
            (bom, 4, item[0], Decimal(qty), uom, 100 if source == "PLM" else None)
            for bom, owner, *_, source in heads
            if owner == names[parent]
        ]
    for name, least in [(oldest, 600), (names[3], 60), (names[4], 60)]:
        orders.append((len(orders) + 1, name, day(6), least + int(rng.integers(40)), 0, "已确认"))
    heads.append((len(heads) + 1, current, "已发布", day(-40), 1, "ERP"))
    lines.append((len(heads), 1, names[73], Decimal(3), "个", None))
    locations = [("深圳-良品", "深圳", "Y"), ("深圳-待检", "深圳", "N"), ("成都-良品", "成都", "Y")]
    sent = [(day(-1), "成都-良品", name, int(rng.integers(1, 300))) for name in sorted(names)[:66]]
    uploads = Counter((location[:2], on) for on, location, *_ in stock + sent)
    stock += [row for row in stock if row[:2] == (today, "深圳-良品")][30:35]  # a batch came twice
    stock += sent[:47] + sent[28:47]  # so did one of the last upload's, in place of its end
    return {
        "wh_upload": pd.DataFrame(
            [(*key, n) for key, n in uploads.items()], columns=["warehouse", "snap_date", "line_cnt"]
        ),
        "wo_issue": pd.DataFrame(issued, columns=["bom_id", "line_no", "parent_qty", "issued_qty"]),
        "md_item": pd.DataFrame(
            items,
            columns=["item_id", "supply_type", "stock_uom", "safety_qty", "min_lot", "pack_multiple", "successor_id"],
        ),
        "md_uom": pd.DataFrame(
            [("千克", "克", 1000), ("罗", "打", 12), ("打", "个", 12)], columns=["from_uom", "to_uom", "factor"]
        ),
        "bom_head": pd.DataFrame(heads, columns=["bom_id", "item_id", "state", "valid_from", "base_qty", "source"]),
        "bom_line": pd.DataFrame(lines, columns=["bom_id", "line_no", "child_id", "qty", "uom", "scrap_pct"]),
        "so_line": pd.DataFrame(orders, columns=["so_id", "item_id", "due_date", "ordered", "shipped", "state"]),
        "wh_location": pd.DataFrame(locations, columns=["location", "warehouse", "nettable"]),
        "wh_snapshot": pd.DataFrame(stock, columns=["snap_date", "location", "item_id", "qty"]),
    }
