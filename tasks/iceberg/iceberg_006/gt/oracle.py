from collections import defaultdict
from datetime import date, timedelta

import pandas as pd

WATT_HOURS = {"Wh": 1, "0.01kWh": 10, "0.1kWh": 100}


def expected(inputs, params):
    start, end = date.fromisoformat(params["start_date"]), date.fromisoformat(params["end_date"])
    old, piles = inputs["dws.station_daily"], list(inputs["dim.pile"].merge(inputs["dim.vendor"]).itertuples())
    status = {
        (s.station_id, s.settle_month): s.status
        for s in inputs["fin.settlement"].sort_values("changed_at").itertuples()
    }

    def is_settled(station, day):
        return status.get((station, f"{day:%Y%m}")) == "已结算"

    energies = defaultdict(list)
    for order in {o.order_no: o for o in inputs["ods.charge_order"].sort_values("version").itertuples()}.values():
        day = (order.ended_at + timedelta(hours=8)).date()
        if order.status == "已完成" and order.energy > 0 and start <= day <= end:
            for pile in piles:
                if pile.pile_id == order.pile_id and pile.installed_on <= day < (pile.removed_on or date.max):
                    energies[pile.station_id, day].append(order.energy * WATT_HOURS[pile.energy_unit])
    rows = [tuple(row) for row in old.itertuples(index=False)]
    daily = [row[:4] for row in rows if not start <= row[1] <= end]
    daily += [(*key, len(each), sum(each)) for key, each in energies.items()]
    result, totals = [row for row in rows if is_settled(*row[:2])], defaultdict(int)
    for station, day, count, energy in sorted(daily):
        if not is_settled(station, day):
            totals[station, day.year, day.month] += energy
            result.append((station, day, count, energy, totals[station, day.year, day.month]))
    return {"dws.station_daily": pd.DataFrame(result, columns=old.columns)}
