import json
from collections import Counter
from datetime import date, datetime, time, timedelta
from decimal import Decimal

import pandas as pd


def generate(rng, params):
    close = date.fromisoformat(params["close_date"])
    start = close - timedelta(days=60)
    skus = [f"SKU-{i:03}" for i in range(14)]
    packs = [(s, "CASE", start + timedelta(days=d), n) for s in skus for d, n in [(-300, 12), (30, 10), (63, 8)]]
    days = [start + timedelta(days=d) for d in range(-5, 70)]
    fx = [
        (c, d, per, Decimal(int(base + rng.integers(400))) / 10000)
        for c, per, base in [("EUR", 1, 10600), ("JPY", 100, 6500)]
        for d in days
        if d.weekday() < 5
    ]
    moves, ids = [], iter(rng.permutation(5000).tolist())

    def post(place, kind, day, qty, uom="EA", reverses=None, sent=None):
        price = currency = charges = None
        if kind == "101":
            currency = str(rng.choice(["USD", "EUR", "JPY"]))
            scale = 150 if currency == "JPY" else 1
            price = Decimal(int(rng.integers(300, 900)) * scale * (11 if uom == "CASE" else 1)) / 100
            codes = rng.choice(["FRT", "DUTY", "VAT", "DEMUR"], int(rng.integers(4)))
            charges = (
                json.dumps([{"code": str(c), "amount": int(rng.integers(5, 40)) * scale} for c in codes])
                if len(codes)
                else None
            )
        at = datetime.combine(start + timedelta(days=int(day)), time(int(rng.choice([9, 16]))))
        moves.append((next(ids), *place, kind, at, int(qty), uom, price, currency, charges, sent, reverses))
        return moves[-1][0]

    for i, place in enumerate((w, s) for w in ["RNO", "ATL"] for s in skus[:12]):
        post(place, "601", 0, 7)
        for day in range(1, 66, 8):
            post(place, "101", day + rng.integers(3), rng.integers(4, 9), "CASE")
        post(place, "101", 60, 15)
        for day in rng.integers(1, 65, 8 + i // 2):
            post(place, str(rng.choice(["601", "601", "261", "551"])), day, rng.integers(1, 20))
        post(place, "551", 4, 9)
        post(place, "601", 35, 2, "CASE")
        post(place, "REV", 12, 30, reverses=post(place, "101", 10, 30))
        post(place, "REV", 62 if i % 2 else 50, 11, reverses=post(place, "601", 45, 11))
        if i % 5 == 0:
            post(place, "601", 57, 900)
            post(place, "601", 60, 3)
        if i % 4 == 1:  # reversals that are reversed in turn, one of them only after the close
            kind, days_undone = [("101", [21, 23]), ("601", [21, 22, 24]), ("601", [55, 63])][i // 4 % 3]
            last = post(place, kind, 20, 14)
            for day in days_undone:
                last = post(place, "REV", day, 14, reverses=last)
    named_by_copy = set()
    for sku, kind in zip(skus[2:5], ["101", "601", "101"], strict=True):
        first = post(("ATL", sku), kind, 33, 17)
        post(("ATL", sku), "REV", 38, 17, reverses=first)
        named_by_copy.add(first)
    for sku in skus[12:]:  # stock goes to and fro, and the last transfer leaves ahead of its receipt
        reno, atlanta = ("RNO", sku), ("ATL", sku)
        for place, day, qty in [(reno, 2, 40), (reno, 6, 30 + rng.integers(5)), (atlanta, 3, 10), (reno, 52, 35)]:
            post(place, "101", day, qty)
        for place, day, qty in [(reno, 7, 12), (atlanta, 13, 18), (reno, 19, 16), (atlanta, 54, 30)]:
            post(place, "601", day, qty)
        for source, target, day, qty in [(reno, atlanta, 9, 45), (atlanta, reno, 15, 25), (reno, atlanta, 48, 40)]:
            post(target, "352", day + 2, qty, sent=post(source, "351", day, qty))
    ledger, numbers, billed, undone, copies = [], Counter(), Counter(), set(), {}
    for move_id, _, _, _, at, *_, reverses in reversed(moves):
        if move_id not in undone and at.date() <= close:
            undone.add(reverses)
    for move_id, warehouse, sku, kind, at, qty, uom, price, currency, charges, sent, reverses in moves:
        day = (at.date() - start).days
        numbers[warehouse] += 1
        supplier = ["Alder", "Kestrel", "Marlow"][skus.index(sku) % 3] if kind == "101" else None
        units = qty
        if supplier == "Kestrel" and uom == "CASE":  # it quotes for one item, whatever the packing
            price, units = price / 11, qty * (12 if day < 30 else 10)
        if supplier and move_id not in undone and at.date() <= close:
            billed[supplier, currency, f"{at:%Y-%m}"] += units * price
        if reverses in named_by_copy:
            reverses = copies[reverses]
        body = (qty, uom, price, currency, charges, sent, reverses, f"D{numbers[warehouse]:05}", supplier)
        ledger.append((move_id, warehouse, sku, kind, at, *body))
        if warehouse == "ATL" and kind != "REV" and 25 <= day <= 45:  # sent again the next day, under a new id
            copies[move_id] = next(ids)
            ledger.append((copies[move_id], warehouse, sku, kind, at + timedelta(days=1), *body))
    kinds = [
        ("101", "Goods receipt", "IN", "Inventory"),
        ("601", "Customer shipment", "OUT", "Cost of sales"),
        ("261", "Warranty replacement", "OUT", "Cost of sales"),
        ("551", "Scrap", "OUT", "Write-offs"),
        ("351", "Transfer out", "OUT", "Stock in transit"),
        ("352", "Transfer in", "IN", "Stock in transit"),
        ("REV", "Reversal", None, None),
    ]
    codes = [("FRT", "capitalise"), ("DUTY", "capitalise"), ("VAT", "reclaim"), ("DEMUR", "expense")]
    return {
        "inv_move": pd.DataFrame(
            ledger,
            columns=[
                "move_id",
                "warehouse",
                "sku",
                "move_type",
                "posted_at",
                "qty",
                "uom",
                "price",
                "currency",
                "charges",
                "sent_id",
                "reverses_id",
                "doc_no",
                "supplier",
            ],
        ),
        "ap_statement": pd.DataFrame(
            [(*key, total) for key, total in billed.items()], columns=["supplier", "currency", "month", "goods_billed"]
        ),
        "inv_move_type": pd.DataFrame(kinds, columns=["move_type", "label", "direction", "gl_account"]),
        "inv_pack": pd.DataFrame(packs, columns=["sku", "uom", "valid_from", "items"]),
        "fin_charge_code": pd.DataFrame(codes, columns=["code", "treatment"]),
        "fin_fx": pd.DataFrame(fx, columns=["currency", "rate_date", "per_units", "usd"]),
        "inv_standard_cost": pd.DataFrame([(s, 6) for s in skus], columns=["sku", "usd"]),
    }
