import math
from statistics import fmean

import pandas as pd


def expected(inputs, params):
    """Minute by minute, with each logger's unit and error code read from its calibration."""
    runs = inputs["qa_calibration"].merge(inputs["dim_logger"])
    fahrenheit = {run.logger_id for run in runs.itertuples() if run.bath_celsius == 25 and run.reading > 70}
    errors = {(run.model, run.reading) for run in runs.itertuples() if run.bath_celsius is None}
    real = {
        (row.logger_id, row.read_at): (row.reading - 32) * 5 / 9 if row.logger_id in fahrenheit else row.reading
        for row in inputs["ods_reading"].merge(inputs["dim_logger"]).itertuples()
        if (row.model, row.reading) not in errors
    }
    rows = []
    for shipment, stints in inputs["ods_logger_stint"].groupby("shipment_id"):
        cargo = {}
        for stint in stints.sort_values("attached_at").itertuples():
            lasts = 0
            for minute in pd.date_range(stint.attached_at, stint.detached_at, freq="min", inclusive="left"):
                if (stint.logger_id, minute) in real:
                    celsius, lasts = real[stint.logger_id, minute], 30
                if lasts > 0:
                    cargo[minute] = celsius
                lasts -= 1
        minutes = list(cargo.values())
        blind = (stints.detached_at.max() - stints.attached_at.min()) // pd.Timedelta(minutes=1) - len(minutes)
        if not minutes:
            rows.append((shipment, blind, 0, None, "待查" if blind > 60 else "放行"))
            continue
        outside = sum(not 2 <= value <= 8 for value in minutes)
        mkt = 10000 / -math.log(fmean(math.exp(-10000 / (float(value) + 273.15)) for value in minutes)) - 273.15
        decision = "拒收" if min(minutes) <= 0 or outside > 120 else "待查" if blind > 60 else "放行"
        rows.append((shipment, blind, outside, round(mkt, 2), decision))
    columns = ["shipment_id", "blind_minutes", "excursion_minutes", "mkt_celsius", "decision"]
    return {"shipment_release": pd.DataFrame(rows, columns=columns)}
