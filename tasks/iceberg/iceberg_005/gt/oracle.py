import json
from datetime import date
from decimal import Decimal

import pyarrow as pa


def from_version_1(record):
    country, _, postcode = (record["destination"] or "").partition("-")
    place = {"country": country or None, "postcode": postcode or None}
    return {**place, "weight_g": record["weight_g"], "cost_eur": Decimal(record["cost"])}


def from_version_2(record):
    address, weight, cents = record["address"] or {}, record["weight"], record["cost_cents"]
    return {
        "country": address.get("country"),
        "postcode": address.get("postcode"),
        "weight_g": int(weight["value"] * 1000 ** ["g", "kg", "t"].index(weight["unit"])),
        "cost_eur": None if cents is None else Decimal(cents).scaleb(-2),
        "service": record["service"],
    }


def expected(inputs, params):
    table = {}
    for old in pa.Table.from_pandas(inputs["lake.shipments"]).to_pylist():
        kept = {name: old[name] for name in ("shipment_id", "revision", "carrier", "shipped_on")}
        table[old["shipment_id"]] = {**kept, **from_version_1(old), "service": "standard"}
    for message in inputs["raw.shipment_messages"].sort_values("revision").itertuples():
        new = {"shipment_id": message.shipment_id, "revision": 0, "service": "standard"}
        row, body = table.setdefault(message.shipment_id, new), json.loads(message.body, parse_float=Decimal)
        if message.revision > row["revision"]:
            row.update(revision=message.revision, carrier=body["carrier"])
            row.update(shipped_on=date.fromisoformat(body["shipped_on"]))
            row.update(from_version_1(body) if message.schema_version == 1 else from_version_2(body))
    return {"lake.shipments": pa.Table.from_pylist(list(table.values()))}
