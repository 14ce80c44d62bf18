from collections import Counter
from datetime import datetime, timedelta
from itertools import combinations

import pandas as pd

STATIONS = ["江湾", "学府路", "东市", "东市北", "体育场", "会展", "会展南", "软件园", "机场"]
KM = [0, 5, 12, 13, 22, 32, 33, 45, 66]
BRANCH = ["北苑", "保税区", "大学城"]
# Two short lines, which together cut across the long one.
LINKS = [
    ("学府路", "北苑", 4000), ("北苑", "保税区", 6000), ("学府路", "保税区", 10000),
    ("大学城", "保税区", 5000), ("软件园", "大学城", 9000), ("软件园", "保税区", 14000),
]  # fmt: skip
PARTNER = {2: 3, 3: 2, 5: 6, 6: 5}
CODES = [("00", "正常", True), ("07", "离线放行", True), ("51", "码已过期", False), ("62", "尾随告警，未开闸", False)]
CLOCKS = [(4, 20, 900), (4, 90, 0), (7, 1, -420), (11, 40, 28800), (11, 120, 35), (12, 15, -1500)]
UNRECORDED_GATE, UNRECORDED_SERIALS = 2, range(24, 33)  # its clock was 12 hours fast, between two inspections


def passages(rng, account):
    """(true time, station, 0 for entry or 1 for exit) in order."""
    for day in range(38):
        if account > 4 and rng.random() < account / 16:
            continue
        at = datetime(2024, 4, 28, 7) + timedelta(days=day, seconds=int(rng.integers(3600)))
        for trip in range(3 if day % 4 == 0 else 2):
            a, b = (int(s) for s in rng.integers(9, size=2))
            if account == 1:  # commutes to the airport, and so passes every threshold
                a, b = (a % 3, 8) if trip % 2 == 0 else (8, b % 3)
            kind = (day * 3 + trip + account) % 13
            stops = [(0, a, 0), (int(rng.integers(12, 60)), b, 1)]
            if kind < 3:
                via = [2, 3, 6][kind]
                stops = [(0, a, 0), (20, via, 1), (int(rng.choice([6, 30, 31])), PARTNER[via], 0), (25, b, 1)]
            elif kind == 3:
                stops = [(0, a, 0), (20, 3, 1), (8, 2, 0), (15, 5, 1), (9, 6, 0), (20, b, 1)][: 5 + day % 2]
            elif kind == 4:
                stops = [stops[day % 2]]
            elif kind == 5:
                stops = [(0, a, 0), (10 + day % 2, a, 1)]
            elif kind == 6 and day % 3 == 0:
                stops = [(0, a, 0), (240 + day % 2, b, 1)]
            elif kind == 7 and day % 9 == 5:
                stops = [(0, 10, 0), (15, [1, 7, 9, 11][account % 4], 1)]
            if trip == 2 or (trip == 1 and day == 33):  # after midnight, in the same operating day
                at = max(at, datetime(2024, 4, 29, 0, 10) + timedelta(days=day))
            for minutes, station, way in stops:
                at += timedelta(minutes=minutes)
                yield at, station, way
            at += timedelta(hours=5, seconds=int(rng.integers(3600)))


def generate(rng, params):
    media = {a: [f"AC{a:02X}F{k}" for k in range(1 + a % 2)] for a in range(1, 14)}
    events = sorted((*p, account) for account in media for p in passages(rng, account))
    serials, taps = Counter(), []
    for n, (at, station, way, account) in enumerate(events):
        gate, medium = station * 2 + way, media[account][n % len(media[account])]
        for code, early in [(["51", "62"][n % 2], 20)] * (n % 19 == 0) + [("00", 0)]:
            serials[gate] += 1
            serial, true = serials[gate], at - timedelta(seconds=early)
            fast = [0, *(s for g, since, s in CLOCKS if g == gate and since <= serial)][-1]
            offline = n % 11 == 0
            if gate == UNRECORDED_GATE:  # online at both ends of the fault, so that they can be told
                fast, offline = 12 * 3600 * (serial in UNRECORDED_SERIALS), serial in (10, 27, 28, 30, 45)
            delay = timedelta(seconds=2)
            if offline and code == "00":
                code, delay = "07", timedelta(seconds=int(rng.integers(600, 9000)))
            tap = gate, serial, medium.lower() if station == 4 else medium, true + timedelta(seconds=fast), code
            taps += [(*tap, true + delay + timedelta(hours=3 * again)) for again in range(1 + (n % 23 == 0))]
    media[11].append(media[11][0].lower())  # registered a second time
    posts = [km * 1000 + 400 * (s % 2) for s, km in enumerate(KM)]
    distances = [(STATIONS[a], STATIONS[b], posts[b] - posts[a]) for a, b in combinations(range(9), 2)] + LINKS
    gates = [(2 * s + way, name, ["进站", "出站"][way]) for s, name in enumerate(STATIONS + BRANCH) for way in (0, 1)]
    return {
        "ods.gate_tap": pd.DataFrame(
            taps, columns=["gate_id", "serial_no", "media_no", "gate_time", "result_code", "received_at"]
        ),
        "dim.result_code": pd.DataFrame(CODES, columns=["result_code", "meaning", "gate_opened"]),
        "dim.gate": pd.DataFrame(gates, columns=["gate_id", "station", "direction"]),
        "dim.gate_clock": pd.DataFrame(CLOCKS, columns=["gate_id", "from_serial", "fast_seconds"]),
        "dim.account": pd.DataFrame(list(media.items())[:-1], columns=["account_id", "media"]),
        "dim.transfer_pair": pd.DataFrame(
            [("东市", "东市北"), ("会展南", "会展"), ("会展", "会展南")], columns=["station_a", "station_b"]
        ),
        "dim.station_distance": pd.DataFrame(distances, columns=["station_a", "station_b", "meters"]),
        "dim.fare_band": pd.DataFrame({"up_to_km": [6, 12, 22, 32, 52, None], "fare_yuan": [4, 5, 7, 9, 11, 14]}),
        "dim.line": pd.DataFrame(
            {"line_name": ["1号线", "2号线", "3号线"], "opened": ["2012-09-28", "2019-12-26", "2023-12-28"]}
        ),
    }
