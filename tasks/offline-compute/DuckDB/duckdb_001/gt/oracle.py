from datetime import date
from decimal import Decimal

import pandas as pd


def expected(inputs, params):
    scans = inputs["ods_parcel_scan"]
    scans = scans[(scans.scan_type == "DELIVERED") & scans.voided_at.isna()]
    first = scans.sort_values("scanned_at").drop_duplicates("parcel_id")
    today = first[first.scanned_at.dt.date == date.fromisoformat(params["bizdate"])]
    parcels = today.merge(inputs["ods_parcel"]).merge(inputs["dim_depot"])
    rows = [
        (depot, name, len(g), len(g) - int((g.scanned_at > g.promised_at).sum()), Decimal(int(g.fee_cents.sum())) / 100)
        for (depot, name), g in parcels.groupby(["depot_id", "depot_name"])
    ]
    columns = ["depot_id", "depot_name", "delivered", "on_time", "fee_total"]
    return {"depot_delivery_daily": pd.DataFrame(rows, columns=columns)}
