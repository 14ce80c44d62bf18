"""跨月的一段订单，和一张在这段日子里有错行、缺行和重复行的日报。"""

import random
from collections import Counter
from datetime import date, datetime, time, timedelta

import pyarrow as pa

VENDORS = {"星驰": ("Wh", 1), "绿能": ("0.01kWh", 10), "安捷": ("0.1kWh", 100)}
FLOWS = [["对账中", "已结算"], ["对账中"], ["对账中", "已结算", "已撤销"], ["已结算", "已撤销", "已结算"], []]


def days(first, last):
    return [first + timedelta(n) for n in range((last - first).days + 1)]


def generate(rng, params):
    r = random.Random(int(rng.integers(2**62)))
    start, end = date.fromisoformat(params["start_date"]), date.fromisoformat(params["end_date"])
    stations, piles, orders = r.sample(range(101, 400), 12), [], []
    serials = r.sample(range(10**7), 5000)
    for place, pile_id in enumerate(r.sample(range(5000, 9000), 30)):
        vendor, station = list(VENDORS)[place % 3], stations[place if place < 12 else r.randrange(6)]
        moved = start + timedelta(r.randint(2, 7)) if place >= 24 else None
        pile = {"pile_id": pile_id, "vendor": vendor}
        piles.append({**pile, "station_id": station, "installed_on": start - timedelta(300), "removed_on": moved})
        if moved:  # 有的当天迁到新站，有的在仓库里调试两天。
            arrived = moved + timedelta(place % 2 * 2)
            piles.append({**pile, "station_id": stations[place - 18], "installed_on": arrived, "removed_on": None})
        for day in days(start - timedelta(2), end + timedelta(2)):
            if place in (8, 9) and (day - start).days % 4 == 1:
                continue
            for _ in range(r.choice([1, 2, 2, 5])):
                at = datetime.combine(day, time()) + timedelta(
                    hours=-8, seconds=r.choice([0, *r.sample(range(86400), 30)])
                )
                order = {"order_no": f"CD{serials.pop():07}", "version": 1, "pile_id": pile_id, "ended_at": at}
                order |= {"energy": r.randint(3000, 70000) // VENDORS[vendor][1], "status": "已完成"}
                orders.append(order)
                fates = [{"status": "已退款"}, {"energy": 0}, {"energy": order["energy"] // 2}, {"version": 1}]
                if r.random() < 0.2:
                    orders.append({**order, "version": 2, **r.choice(fates)})
                elif day in (start, end) and r.random() < 0.3:  # 桩的时钟不准，更正后移出了区间。
                    orders.append({**order, "version": 2, "ended_at": at + timedelta(-1 if day == start else 1)})

    report, totals = [], Counter()
    for station in stations:
        for day in days((start.replace(day=1) - timedelta(1)).replace(day=15), end + timedelta(12)):
            if r.random() < 0.1 and station not in stations[8:10]:
                continue
            row = {"station_id": station, "stat_date": day, "order_cnt": r.randint(1, 14)}
            row["energy_wh"] = row["order_cnt"] * r.randint(20000, 45000)
            for _ in range(2 if day == end - timedelta(1) else 1):
                totals[station, day.month] += row["energy_wh"]
                report.append({**row, "mtd_wh": totals[station, day.month]})
    settlement = []
    for place, station in enumerate(stations):
        for month, flow in [(start.replace(day=1) - timedelta(1), FLOWS[0]), (start, FLOWS[place % 5])]:
            at = datetime.combine(month.replace(day=28), time(10)) + timedelta(5)
            settlement += [
                {"station_id": station, "settle_month": f"{month:%Y%m}", "status": s, "changed_at": at + timedelta(n)}
                for n, s in enumerate(flow)
            ]
    tables = {
        "dws.station_daily": report,
        "ods.charge_order": r.sample(orders, len(orders)),
        "dim.pile": piles,
        "dim.vendor": [{"vendor": name, "energy_unit": unit} for name, (unit, _) in VENDORS.items()],
        "dim.station": [{"station_id": n, "city": r.choice(["杭州", "宁波", "苏州"])} for n in stations],
        "fin.settlement": r.sample(settlement, len(settlement)),
    }
    return {name: pa.Table.from_pylist(rows) for name, rows in tables.items()}
