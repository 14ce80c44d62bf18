from datetime import date, datetime, time, timedelta
from decimal import Decimal

import pandas as pd

KWH = {"kWh": Decimal(1), "Wh": Decimal("0.001"), "MWh": Decimal(1000)}


def generate(rng, params):
    today = date.fromisoformat(params["load_date"])
    meters = [(f"M-{i:03}", f"Hall {i % 5 + 1}", ["kWh", "Wh", "kWh", "MWh"][i % 4]) for i in range(1, 37)]
    history, reports = [], []

    def ago(days):
        return today - timedelta(days=days)

    def report(meter, age, revision, hour, status="ACTUAL", landed=0):
        kwh = Decimal(int(rng.integers(200, 4000)))
        quantity = None if status == "WITHDRAWN" else (kwh / KWH[meter[2]]).quantize(Decimal("0.001"))
        received = datetime.combine(ago(landed), time(hour, int(rng.integers(60))))
        reports.append((meter[0], ago(age), revision, status, quantity, received, ago(landed)))
        return kwh

    for i, meter in enumerate(meters):
        history.append((meter[0], ago(2), 1, report(meter, 2, 1, 4, landed=1), ago(1)))
        for age in range(3, 20):
            history.append((meter[0], ago(age), 2, Decimal(int(rng.integers(200, 4000))), ago(age - 2)))
        report(meter, 1, 1, 9)
        report(meter, 0, 1, 3, landed=-1)  # the next load has begun to land
        age = int(rng.integers(3, 20))
        match i % 6:
            case 0:  # revisions out of order
                report(meter, 1, 2, 5)
            case 1:  # a late correction, delivered twice
                report(meter, age, 3, 6)
                reports.append(reports[-1])
            case 2:  # older than the history
                report(meter, age, 1, 7, "ESTIMATED")
            case 3:
                report(meter, age, 3, 5)
                report(meter, age, 4, 8, "WITHDRAWN")
            case 4:  # reported and withdrawn within one load
                report(meter, 1, 2, 11, "WITHDRAWN")
            case 5:  # the revision in the history comes again
                _, day, revision, kwh, _ = history[-1]
                received = datetime.combine(today, time(2))
                quantity = (kwh / KWH[meter[2]]).quantize(Decimal("0.001"))
                reports.append((meter[0], day, revision, "ACTUAL", quantity, received, today))
                report(meter, 2, 2, 10, "ESTIMATED")

    return {
        "dw.dim_meter": pd.DataFrame(meters, columns=["meter_id", "room", "unit"]),
        "stg.meter_report": pd.DataFrame(
            reports, columns=["meter_id", "usage_date", "revision", "status", "quantity", "received_at", "load_date"]
        ),
        "dw.dim_tariff": pd.DataFrame({"tariff": ["peak", "off-peak"], "cents_per_kwh": [21, 12]}),
        "dw.meter_usage_daily": pd.DataFrame(
            history, columns=["meter_id", "usage_date", "revision", "kwh", "loaded_on"]
        ),
    }
