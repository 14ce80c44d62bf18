from collections import Counter, defaultdict
from datetime import timedelta
from heapq import heappop, heappush

import pandas as pd

MINUTE = timedelta(minutes=1)
UPLOAD = timedelta(seconds=2)  # what every tap of a gate that is online takes to arrive


def taps_by_account(inputs):
    owners = {m.upper(): a.account_id for a in inputs["dim.account"].itertuples() for m in a.media}
    clocks = list(inputs["dim.gate_clock"].sort_values("from_serial", ascending=False).itertuples())
    taps = inputs["ods.gate_tap"].sort_values("received_at").drop_duplicates(["gate_id", "serial_no"])
    taps = taps.merge(inputs["dim.gate"]).merge(inputs["dim.result_code"]).sort_values("serial_no")
    found, unrecorded = defaultdict(list), {}
    for t in taps.itertuples():
        fast = next((c.fast_seconds for c in clocks if c.gate_id == t.gate_id and c.from_serial <= t.serial_no), 0)
        at = t.gate_time - timedelta(seconds=fast)
        if t.meaning != "离线放行":
            unrecorded[t.gate_id] = at - (t.received_at - UPLOAD)
        if t.gate_opened and t.media_no.upper() in owners:
            found[owners[t.media_no.upper()]].append(
                (at - unrecorded.get(t.gate_id, timedelta()), t.station, t.direction)
            )
    return found


def journeys(taps, pairs):
    found = []
    while taps:
        ride = [t[2] for t in taps[:2]] == ["进站", "出站"] and taps[1][0] - taps[0][0] <= 240 * MINUTE
        part, taps = taps[: 1 + ride], taps[1 + ride :]
        before = found[-1][-1] if ride and found and len(found[-1]) > 1 else None
        if before and part[0][0] - before[0] <= 30 * MINUTE and {before[1], part[0][1]} in pairs:
            found[-1] += part
        else:
            found.append(part)
    return found


def shortest(meters, start, end):
    queue, seen = [(0, start)], set()
    while True:
        distance, station = heappop(queue)
        if station == end:
            return distance
        seen.add(station)
        for pair, length in meters.items():
            if station in pair:
                for other in pair - seen:
                    heappush(queue, (distance + length, other))


def expected(inputs, params):
    pairs = [{p.station_a, p.station_b} for p in inputs["dim.transfer_pair"].itertuples()]
    meters = {frozenset((d.station_a, d.station_b)): d.meters for d in inputs["dim.station_distance"].itertuples()}
    bands = list(inputs["dim.fare_band"].sort_values("up_to_km").itertuples())
    rows = []
    for account, taps in taps_by_account(inputs).items():
        spent = Counter()
        for journey in journeys(sorted(taps), pairs):
            (start, a, way), (end, b, _) = journey[0], journey[-1]
            if len(journey) == 1:
                rows.append((account, start, *((a, None) if way == "进站" else (None, a)), 0, 1000, 1000))
                continue
            distance = shortest(meters, a, b)
            fare = 100 * next(f.fare_yuan for f in bands if pd.isna(f.up_to_km) or distance <= f.up_to_km * 1000)
            if a == b and end - start <= 10 * MINUTE:
                fare = 0
            day = str((start - 240 * MINUTE).date())
            tenths = 8 if 10000 <= spent[day[:7]] < 15000 else 5 if 15000 <= spent[day[:7]] < 30000 else 10
            paid = min(fare * tenths // 10, 1800 - spent[day])
            spent.update({day: paid, day[:7]: paid})
            rows.append((account, start, a, b, len(journey) // 2, fare, paid))
    columns = ["account_id", "start_at", "from_station", "to_station", "ride_cnt", "fare_fen", "paid_fen"]
    return {"dwd.metro_journey": pd.DataFrame(rows, columns=columns)}
