import math
from collections import defaultdict
from fractions import Fraction

import numpy as np
import pandas as pd

STEP = pd.Timedelta(minutes=5)


def port_kbps(inputs, names, points):
    """Paint each port's valid samples, the least preferred first."""
    limits = {
        p.port_id: int(p.speed[:-1]) * {"G": 10**6, "M": 10**3}[p.speed[-1]] for p in inputs["dim.port"].itertuples()
    }
    kbps = {port: np.zeros((2, len(points))) for port in names.values()}
    uploads = inputs["ods.port_traffic"].merge(inputs["dim.collector"], on="collector")
    for u in uploads.sort_values(["priority", "uploaded_at"], ascending=[False, True]).itertuples():
        start = u.first_stamp.tz_localize(u.time_zone).tz_convert("Asia/Shanghai").tz_localize(None)
        values = np.array([u.in_values, u.out_values], dtype=float) / (1 if u.unit == "kbps" else 300 * 1000 // 8)
        slots = (start - points[0]) // STEP - (u.stamp_at == "区间终点") + np.arange(values.shape[1])
        good = ((values >= 0) & (values <= limits[u.port_id])).all(axis=0) & (slots >= 0) & (slots < len(points))
        kbps[names[u.port_id]][:, slots[good]] = values[:, good]
    return kbps


def expected(inputs, params):
    month, old = params["month"], inputs["ads.bandwidth_bill"]
    rows = old[(old["month"] != month) | (old["status"] == "已开票")].to_numpy().tolist()
    locked = {row[0] for row in rows if row[-1] == month}
    month_days = pd.Timestamp(month).days_in_month
    points = pd.date_range(month, periods=288 * month_days, freq=STEP)
    names = {p.port_id: (p.device, p.if_name) for p in inputs["dim.port"].itertuples()}
    aggregates = {names[p.port_id]: names.get(p.lag_port_id) for p in inputs["dim.port"].itertuples()}
    kbps = port_kbps(inputs, names, points)
    service = {
        c.contract_id: (points.date >= c.first_day) & (True if pd.isna(c.last_day) else points.date <= c.last_day)
        for c in inputs["dim.contract"].itertuples()
    }
    bound = defaultdict(lambda: np.zeros(len(points), dtype=bool))
    for b in inputs["dim.port_binding"].itertuples():
        during = (points >= b.bound_at) & ~(points >= b.unbound_at)
        bound[b.contract_id, names[b.port_id]] |= during & service[b.contract_id]
    shares = {port: kbps[port] / np.maximum(1, sum(bound[contract, port] for contract in service)) for port in kbps}
    for c in inputs["dim.contract"].itertuples():
        served = service[c.contract_id]
        if c.contract_id in locked or not served.any():
            continue
        total = sum(
            share * (bound[c.contract_id, port] & ~bound[c.contract_id, aggregates[port]])
            for port, share in shares.items()
        ).max(axis=0)
        if c.method == "闲时半价95":
            total = np.where(points.hour < 8, total / 2, total)
        total, days = total[served], int(served.sum()) // 288
        if c.method == "日峰月均":
            level = Fraction(total.reshape(days, 288).max(axis=1).sum()) / days
        else:
            level = Fraction(np.sort(total)[::-1][len(total) // 20])
        mbps = math.ceil(level / 1000)
        left, fee = max(mbps, c.commit_mbps), 0
        for above, price in sorted(c.tiers.items(), reverse=True):
            fee += max(0, left - above) * price
            left = min(left, above)
        rows.append([c.contract_id, days, mbps, fee * days // month_days, "待确认", month])
    return {"ads.bandwidth_bill": pd.DataFrame(rows, columns=old.columns)}
