"""Stretches of readings from fridges and freezers, relayed by gateways that each write times in their own way."""

import random
from datetime import date, datetime, time, timedelta

import pyarrow as pa

SITES = [
    (1, "North", "depot"),
    (2, "North", "pharmacy"),
    (3, "South", "depot"),
    (4, "South", "van"),
    (5, None, "van"),
    (6, "West", "clinic"),
    (7, "East", "pharmacy"),
]
QUIET_SITE = 6
LIMITS = [(2, 8), (2, 8), (-25, -15), (2, 8), (None, 25)]
MODELS = ["TL200", "TL200-B", "TL310-C", "TL310", "Frigo 5", None, "TL200-b"]
DOORS = ["1", "0", "on", "off", "OFF", "no", "closed", "", None]
TIMES = ["%Y-%m-%d %H:%M:%S", "%Y-%m-%dT%H:%M:%S", "%Y-%m-%dT%H:%M:%SZ"]


def generate(rng, params):
    r = random.Random(int(rng.integers(2**62)))
    first = date.fromisoformat(f"{params['month']}-01")
    loggers, readings = [], []
    for place, logger_id in enumerate(r.sample(range(35 * 10**13, 36 * 10**13), 44)):
        low, high = LIMITS[place % len(LIMITS)]
        calibrated = first - timedelta(r.randint(30, 420))
        month_end = date(first.year - 1, r.choice([2, 4, 6, 9, 11]) + 1, 1) - timedelta(1)
        serviced = [calibrated + timedelta(r.randint(-90, 25)), None, month_end - timedelta(40)][place % 3]
        logger = {
            "logger_id": logger_id,
            "model": MODELS[place % len(MODELS)],
            "site_id": {0: QUIET_SITE, 1: 7, 2: 99, 3: None}.get(place, r.choice([1, 1, 1, 2, 2, 3, 3, 4, 5])),
            "min_c": low,
            "max_c": high,
            "calibrated_on": month_end if place % 3 == 2 else calibrated,
            "serviced_on": serviced,
            "valid_months": [6, 12, 3, 18][place % 4],
        }
        loggers.append(logger)
        readings += _readings(r, logger, first, {5: 0, 6: 1, 7: 40}.get(place, r.randint(12, 40)), place == 7)
    tables = {
        "reading": [{"reading_id": n, **row} for n, row in enumerate(r.sample(readings, len(readings)), 1)],
        "logger": loggers[:-1],  # The last one was never registered.
        "site": [{"site_id": n, "region": region, "kind": kind} for n, region, kind in SITES],
    }
    return {name: pa.Table.from_pylist(rows) for name, rows in tables.items()}


def _readings(r, logger, first, count, starts_early):
    at = datetime.combine(first, time()) + timedelta(minutes=-200 if starts_early else r.randrange(27 * 1440))
    low, high, start = (logger["min_c"] or 15) * 10, logger["max_c"] * 10, r.randint(1, 90000)
    band, battery = (low + 3, high - 3), r.choice([215, 230, 600, 1000])
    for seq in range(start, start + count):
        at += timedelta(minutes=15, seconds=r.randint(-20, 20))
        if logger["site_id"] != QUIET_SITE and r.random() < 0.25:
            band = r.choices([(low, high), (high - 2, high + 18), (low - 14, low + 2)], [6, 3, 2])[0]
        battery -= r.choice([0, 1, 2])
        fields = [f"t={r.randint(*band) / 10}" for _ in range(r.choices([1, 2], [96, 4])[0])]
        if r.random() < 0.03:
            fields[0] = "t=ERR"
        if (door := r.choices(DOORS, [1, 8, 1, 5, 1, 1, 1, 1, 3])[0]) is not None:
            fields.append(f"door={door}")
        if r.random() < 0.9:
            fields.append(f"bat={battery / 10:g}")
        if r.random() < 0.04 and count > 1:
            continue
        for _ in range(r.choice([1, 1, 1, 2, 3])):
            yield {
                "logger_id": logger["logger_id"],
                "seq": seq,
                "read_at": (at + timedelta(seconds=r.randint(0, 5))).strftime(r.choices(TIMES, [80, 15, 5])[0]),
                "payload": ";".join(fields),
                "rssi": r.choice([None, -60, -70, -70, -85]),
            }
