import pandas as pd


def expected(inputs, params):
    hotels = inputs["pms.properties"].query("not is_training").rename(columns={"name": "property_name"})
    events = inputs["pms.reservation_events"].sort_values("version").drop_duplicates("reservation_id", keep="last")
    postings = inputs["pms.folio_postings"].sort_values("revision").drop_duplicates("posting_id", keep="last")
    postings = postings.query("not is_void and charge_code != 'NOSHOW'")
    is_lodging = postings.charge_code.isin(["ROOM", "UPGRADE"])

    stays = events.query("op != 'D' and status in ['IN_HOUSE', 'CHECKED_OUT']").merge(hotels, on="property_id")
    unit = stays.currency.map({"ISK": 1, "EUR": 100, "GBP": 100})
    for column, rows in [("lodging", postings[is_lodging]), ("extras", postings[~is_lodging])]:
        stays[column] = stays.reservation_id.map(rows.groupby("reservation_id").amount_minor.sum()) / unit
    stays["status"] = stays.status.str.lower()
    stays["nights"] = (pd.to_datetime(stays.departure) - pd.to_datetime(stays.arrival)).dt.days

    left = stays[(stays.status == "checked_out") & stays.departure.astype(str).str.startswith(params["month"])]
    low_fee = left.rate_code.isna() | (left.rate_code == "CORP")
    left = left.assign(fee=low_fee.map({True: 0.05, False: 0.08}) * (left.lodging + left.extras.fillna(0)))
    owners = left.groupby(["property_id", "property_name", "currency"], as_index=False).agg(
        stays=("nights", "size"),
        nights=("nights", "sum"),
        lodging=("lodging", "sum"),
        extras=("extras", "sum"),
        extras_per_spending_stay=("extras", "mean"),
        management_fee=("fee", "sum"),
    )

    came = stays[stays.lodging.notna() & stays.arrival.astype(str).str.startswith(params["month"])]
    liable = came.rate_code.isin(["BAR", "CORP"])
    came = came.assign(liable=liable, levy=liable * 0.03 * came.lodging * (7 / came.nights.clip(lower=7)))
    levy = came.groupby(["property_id", "city"], as_index=False).agg(
        stays=("liable", "size"), liable_stays=("liable", "sum"), levy=("levy", "sum")
    )
    shared = ["reservation_id", "property_id", "status", "rate_code", "arrival", "departure", "lodging", "extras"]
    return {
        "int_report_stays": stays[shared],
        "rpt_owner_statement": owners.round(2),
        "rpt_tourist_levy": levy.round(2),
    }
