from datetime import datetime, timedelta
from itertools import pairwise

import pandas as pd

# Firmware 3.1 writes Fahrenheit. With its probe loose, a TL-2 writes 0 and a TL-5 writes 85, whatever the unit.
KINDS = [("TL-2", "1.8"), ("TL-5", "3.0"), ("TL-2", "1.9"), ("TL-5", "3.1")]
LOOSE = {"TL-2": 0, "TL-5": 85}
# Stints in minutes from departure, where they do not just follow each other: nested, overlapping and apart.
UNEVEN = {
    19: [(0, 560), (150, 400)],
    26: [(0, 420), (290, 700)],
    31: [(0, 590), (60, 330), (450, 800)],
    40: [(0, 310), (385, 720)],
}


def written(celsius, firmware):
    return round(celsius * 1.8 + 32 if firmware == "3.1" else celsius, 2)


def generate(rng, params):
    loggers = [(number, *KINDS[number % 4 if number >= 8 else number % 3]) for number in range(24)]
    calibration = [
        (number, "探头浸入恒温槽", bath, written(bath + int(rng.integers(-2, 3)) / 10, firmware))
        for number, _, firmware in loggers
        for bath in (2.0, 8.0, 25.0)
    ]
    calibration += [(number, "拔下探头", None, LOOSE[model]) for number, model, _ in loggers[9::2] + loggers[8::6]]
    stints, readings = [], []
    for shipment in range(48):
        departure = datetime(2024, 7, 1) + timedelta(days=shipment, minutes=int(rng.integers(600)))
        handovers = [0, *rng.integers(300, 600, 1 + (shipment % 3 == 0)).cumsum().tolist()]
        for leg, span in enumerate(UNEVEN.get(shipment, pairwise(handovers))):
            number, model, firmware = loggers[(shipment + 7 * leg) % 24]
            moment, end = (departure + timedelta(minutes=minutes) for minutes in span)
            stints.append((shipment, number, moment, end))
            at, turn = moment - timedelta(minutes=25), 0
            while at < end + timedelta(minutes=25):
                warm = 0.9 * max(0, turn - 18) if shipment % 5 == 1 else -6 * (turn == 12 and shipment % 11 == 2)
                celsius = round(4.05 + int(rng.integers(20)) / 10 + min(warm, 12) if moment <= at < end else 22.05, 2)
                celsius = round(celsius + 0.05, 1) or -0.5
                if (shipment, turn) == (17, 5):  # A TL-5 that writes 0 means it.
                    celsius = 0.0
                loose = shipment % 4 != 0 and 8 <= turn < 8 + shipment % 9 and turn != 12
                loose |= shipment == 38 or ((shipment, leg) == (19, 1) and 5 <= turn < 12)
                readings.append((number, at, LOOSE[model] if loose else written(celsius, firmware)))
                at, turn = (
                    at + timedelta(minutes=int(rng.choice([10, 10, 10, 15, 45], p=[0.3, 0.3, 0.3, 0.07, 0.03]))),
                    turn + 1,
                )
    return {
        "ods_logger_stint": pd.DataFrame(stints, columns=["shipment_id", "logger_id", "attached_at", "detached_at"]),
        "ods_reading": pd.DataFrame(readings, columns=["logger_id", "read_at", "reading"]),
        "dim_logger": pd.DataFrame(loggers, columns=["logger_id", "model", "firmware"]),
        "qa_calibration": pd.DataFrame(calibration, columns=["logger_id", "setup", "bath_celsius", "reading"]),
        "dim_carrier": pd.DataFrame({"carrier_id": [1, 2], "carrier_name": ["北方冷运", "沿海医药物流"]}),
    }
