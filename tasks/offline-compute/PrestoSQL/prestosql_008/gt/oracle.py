from collections import Counter, defaultdict

import pandas as pd


def items(value):
    return list(value) if pd.api.types.is_list_like(value) else []


def expected(inputs, params):
    slots = {s.slot_id: s for s in inputs["dim.ad_slot"].itertuples()}
    rates = list(inputs["dim.fx_rate"].sort_values("rate_date", ascending=False).itertuples())
    totals = defaultdict(Counter)
    for auction in inputs["ods.auction"].itertuples():
        slot = slots[auction.slot_id]
        floor = slot.city_floor_fen[auction.city] if auction.city in items(slot.city_floor_fen) else slot.floor_fen
        valid = []
        for position, bid in enumerate(auction.bids):
            fen = bid["price"]
            if bid["currency"] != "CNY":
                rate = next(r for r in rates if r.currency == bid["currency"] and r.rate_date <= auction.auction_date)
                fen = fen * rate.cny_fen // rate.minor_units
            blocked = set(items(bid["categories"])) & set(items(slot.blocked))
            if fen >= floor and bid["latency_ms"] <= slot.timeout_ms and not blocked:
                valid.append((fen, -bid["latency_ms"], -position, bid["dsp"], bid["advertiser_id"]))
        if valid:
            fen, _, _, dsp, advertiser = max(valid)
            rivals = [v[0] for v in valid if v[4] != advertiser]
            price = min(fen, max(rivals) + 1) if rivals else floor
            totals[auction.slot_id, dsp].update(wins=1, alone=int(not rivals), fen=price)
    rows = [(*key, t["wins"], t["alone"], t["fen"]) for key, t in totals.items()]
    return {
        "ads.dsp_settlement": pd.DataFrame(rows, columns=["slot_id", "dsp", "win_cnt", "floor_win_cnt", "amount_fen"])
    }
