"""Shipments in the old schema, and a backlog in which one shipment's messages may be of both versions."""

import json
import random
from datetime import date, datetime, timedelta
from decimal import Decimal

import pyarrow as pa

CARRIERS = ["Nordpost", "Rapido", "Meridian"]
FIELDS = [
    (1, "carrier", "The carrier's name"),
    (1, "destination", "The country's code, then a hyphen and the postcode if there is one. Null for a collection"),
    (1, "weight_g", "Grams"),
    (1, "cost", "Euros, as text"),
    (1, "shipped_on", "An ISO date"),
    (2, "carrier", "The carrier's name"),
    (2, "address.country", "The country's code. The whole address is null for a collection"),
    (2, "address.postcode", "Left out if there is none"),
    (2, "weight.value", "A whole number of grams, expressed in the unit"),
    (2, "weight.unit", "g, kg or t"),
    (2, "cost_cents", "Euro cents. Null while the shipment is being priced anew"),
    (2, "service", "standard, express or freight. Null while it is undecided"),
    (2, "shipped_on", "An ISO date"),
]
# Each message's step from the stored revision, its version and its service, in order of arrival.
STORIES = [
    [(1, 2, "express"), (2, 1, None)],
    [(2, 1, None), (1, 2, "freight")],
    [(1, 2, "express"), (2, 2, None), (3, 1, None)],
    [(1, 2, None)],
    [(-1, 2, "express"), (1, 1, None)],
    [(-1, 2, "express")],
    [(2, 2, "freight"), (1, 2, "standard")],
    [(1, 1, None)],
]


def address(r):
    return r.choices(
        [
            ("DE", f"{r.randint(1000, 99999):05}"),
            ("NL", f"{r.randint(1000, 9999)} {r.choice(['AB', 'KL', 'XZ'])}"),
            ("PL", f"{r.randint(0, 99):02}-{r.randint(0, 999):03}"),
            ("HK", None),
            (None, None),
        ],
        [50, 18, 18, 8, 6],
    )[0]


def version_1(r):
    return {
        "carrier": r.choices(CARRIERS, [6, 3, 1])[0],
        "destination": "-".join(filter(None, address(r))) or None,
        "weight_g": r.randint(80, 31000),
        "cost": Decimal(r.randint(290, 9900)).scaleb(-2),
        "shipped_on": date(2024, 4, 10) + timedelta(r.randint(0, 45)),
    }


def version_2(r, service):
    plain, (country, postcode) = version_1(r), address(r)
    grams, cents, unit = plain["weight_g"], int(plain["cost"] * 100), r.choice(["g", "kg", "kg"])
    if service == "freight":
        grams, cents, unit = r.randint(2_200_000, 9_000_000) * 1000, r.randint(10**7, 10**8), "t"
    return {
        "carrier": plain["carrier"],
        "address": country and {"country": country, **({"postcode": postcode} if postcode else {})},
        "weight": {"value": grams if unit == "g" else grams / {"kg": 10**3, "t": 10**6}[unit], "unit": unit},
        "cost_cents": None if r.random() < 0.15 else cents,
        "service": service,
        "shipped_on": plain["shipped_on"],
    }


def generate(rng, params):
    r = random.Random(int(rng.integers(2**62)))
    ids, messages = r.sample(range(4_000_000, 4_900_000), 760), []
    shipments = [{"shipment_id": n, "revision": r.choice([2, 2, 3, 9]), **version_1(r)} for n in ids[:700]]
    subjects = [(row["shipment_id"], row["revision"]) for row in shipments[:120]] + [(n, 0) for n in ids[700:]]
    for place, (shipment_id, stored) in enumerate(subjects):
        at = datetime(2024, 5, 27) + timedelta(seconds=r.randrange(200_000))
        for step, version, service in STORIES[place % len(STORIES)]:
            body = json.dumps(version_1(r) if version == 1 else version_2(r, service), default=str)
            message = {"shipment_id": shipment_id, "revision": stored + step, "schema_version": version, "body": body}
            for _ in range(r.choice([1, 1, 1, 2]) if stored + step > 0 else 0):
                at += timedelta(seconds=r.randint(1, 4000))
                messages.append({**message, "received_at": at})
    tables = {
        "lake.shipments": r.sample(shipments, len(shipments)),
        "raw.shipment_messages": sorted(messages, key=lambda message: message["received_at"]),
        "raw.message_fields": [{"schema_version": v, "field": f, "meaning": m} for v, f, m in FIELDS],
        "lake.carriers": [{"carrier": name, "takes_freight": True} for name in CARRIERS],
    }
    return {name: pa.Table.from_pylist(rows) for name, rows in tables.items()}
