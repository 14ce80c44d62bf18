import re
from itertools import groupby, pairwise

import pandas as pd


def expected(inputs, params):
    log, types = inputs["ods.sku_price_log"], inputs["dim.price_type"]
    public = [t.price_type for t in types.itertuples() if t.is_public]
    log = log[log["price_type"].isin(public) & (log["audit_status"] == "通过")].sort_values("log_id")
    rows = []
    for sku, own in log.groupby("sku_id"):
        prices = sorted({r.effective_at: int(r.price * 100) for r in own.itertuples()}.items())
        at, fen = zip(*[next(run) for _, run in groupby(prices, key=lambda p: p[1])], strict=True)
        moves = "".join("U" if b > a else "D" for a, b in pairwise(fen))
        for found in re.finditer("(U+)D+", moves):
            base, peak, final = found.start(), found.end(1), found.end()
            soon = at[peak + 1] - at[peak] <= pd.Timedelta(hours=168)
            if soon and fen[peak] * 10 >= fen[base] * 11 and fen[final] >= fen[base]:
                path = list(fen[base : final + 1])
                rows.append((sku, at[base + 1], at[peak + 1], fen[base], fen[peak], fen[final], path))
    columns = ["sku_id", "rise_at", "cut_at", "base_fen", "peak_fen", "final_fen", "price_path"]
    return {"ads.fake_discount": pd.DataFrame(rows, columns=columns)}
