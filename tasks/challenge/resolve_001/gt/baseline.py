"""Records with the same first initial are one customer if they share a phone, or a surname and a postcode."""

import pandas as pd


def run(inputs, params):
    crm, web, pos = inputs["crm"], inputs["web"], inputs["pos"]
    parts = [
        crm.assign(given=crm.first_name, surname=crm.last_name),
        web.assign(given=web.full_name, surname=web.full_name.str.split().str[-1]),
        pos,
    ]
    records = pd.concat(parts, ignore_index=True)
    initial = records.given.str[0].str.upper()
    phone = records.phone.str.replace(r"\D", "", regex=True).str[-7:]
    keys = [initial + phone, initial + records.surname.str[:7].str.upper() + records.postcode]
    customer = pd.Series(records.index)
    for key in keys * 5:
        customer = customer.groupby(key.fillna(records.record_id)).transform("min")
    return {"customers": pd.DataFrame({"record_id": records.record_id, "customer_id": customer})}
