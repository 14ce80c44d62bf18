"""People with merged accounts, their orders, and their requests. `old_script.sql` erases the ids under 1000."""

import random
from datetime import date, timedelta
from decimal import Decimal

import pyarrow as pa

COUNTRIES = {"DE": 19, "FR": 20, "NL": 21}
FIRST = ["Anna", "Bram", "Chloe", "Dirk", "Elise", "Farid", "Greta", "Hugo"]
LAST = ["Bakker", "Dubois", "Fischer", "Jansen", "Moreau", "Weber", "Yilmaz"]
# For each of a person's accounts, the one that it was merged into.
SHAPES = [[None], [None, 0], [None, 0, 0], [None, 0, 1, 2, 0]]
# A request's entries, with their age in days on the run date.
DUE = [
    {"received": 40, "verified": 30},
    {"received": 20, "verified": 14},
    {"received": 50, "rejected": 45, "verified": 21},
    {"received": 30, "verified": 25, "withdrawn": -1},
]
NOT_DUE = [
    {"received": 30},
    {"received": 30, "verified": 13},
    {"received": 40, "verified": 30, "withdrawn": 20},
    {"received": 40, "verified": 30, "withdrawn": 0},
    {"received": 40, "rejected": 35},
]
# The ages of a hold's two dates. The first three hold on the run date.
HOLDS = [(90, None), (0, None), (60, -1), (60, 0), (200, 100), (-2, None)]


def generate(rng, params):
    r = random.Random(int(rng.integers(2**62)))
    today = date.fromisoformat(params["run_date"])
    ids, serials = r.sample(range(1000, 9999), 1500), r.sample(range(10, 9999), 2500)
    accounts, orders, log, holds = [], [], [], []

    def ago(days):
        return None if days is None else today - timedelta(days)

    def somebody():
        name = f"{r.choice(FIRST)} {r.choice(LAST)}"
        return name, f"{name.lower().replace(' ', '.')}{serials.pop()}@example.com"

    def typed(email):
        return r.choice([email, email, email.title(), email.upper(), f" {email}", f"{email} "])

    def order(account_id, email, name):
        street = f"{r.choice(LAST)}weg {r.randint(1, 180)}"
        row = {"account_id": account_id, "contact_email": email, "ship_name": name, "ship_street": street}
        row |= {"ship_country": r.choice(list(COUNTRIES)), "total": Decimal(r.randint(500, 40000)) / 100}
        orders.append({**row, "ordered_on": ago(r.randint(1, 700))})

    def person(shape, own_ids=ids, guest_orders=0):
        name, country = somebody()[0], r.choices(list(COUNTRIES), [6, 3, 1])[0]
        own = [(own_ids.pop(), somebody()[1]) for _ in shape]
        for (account_id, email), into in zip(own, shape, strict=True):
            row = {"account_id": account_id, "email": typed(email), "full_name": name, "country": country}
            accounts.append({**row, "merged_into": None if into is None else own[into][0]})
            for _ in range(r.choice([0, 1, 1, 2, 7])):
                order(account_id, r.choice([typed(email), typed(email), None]), name)
            for _ in range(guest_orders):
                order(None, typed(email), name)
        return own

    def request(email, entries):
        request_id, email = serials.pop(), typed(email)
        log.extend(
            {"request_id": request_id, "email": email, "state": state, "logged_on": ago(age)}
            for state, age in entries.items()
        )

    def hold(account_id, placed, released):
        dates = {"placed_on": ago(placed), "released_on": ago(released)}
        holds.append({"case_no": f"L-{serials.pop()}", "account_id": account_id, **dates})

    others = [person(r.choices(SHAPES, [85, 10, 4, 1])[0], guest_orders=r.random() < 0.2)[0] for _ in range(260)]
    for entries in DUE + NOT_DUE:
        for shape in SHAPES:
            own = person(shape, guest_orders=1)
            request(r.choice(own)[1], entries)
            order(r.choice(others)[0], own[0][1], somebody()[0])  # A gift, with the recipient as the contact.
        name, email = somebody()
        order(None, typed(email), name)
        request(email, entries)
    for dates in HOLDS:
        own = person(SHAPES[-1], guest_orders=1)
        request(own[4][1], DUE[0])
        hold(own[r.choice([0, 3])][0], *dates)
    own = person(SHAPES[1], guest_orders=1)  # One withdrawn request does not cancel another.
    request(own[0][1], NOT_DUE[2])
    request(own[0][1], DUE[1])
    request(own[1][1], DUE[0])
    hold(None, 30, None)
    hold(r.choice(others)[0], 30, None)
    erased = r.sample(range(100, 1000), 12)
    while erased:
        request(person(SHAPES[0], erased)[0][1], {"received": 120, "verified": 110})
    for _ in range(80):
        name, email = somebody()
        order(None, email, name)
    r.shuffle(orders)
    tables = {
        "shop.accounts": r.sample(accounts, len(accounts)),
        "shop.orders": [{"order_id": 500000 + n, **row} for n, row in enumerate(orders)],
        "privacy.request_log": r.sample(log, len(log)),
        "legal.holds": holds,
        "shop.countries": [{"country": code, "vat_percent": vat} for code, vat in COUNTRIES.items()],
    }
    return {name: pa.Table.from_pylist(rows) for name, rows in tables.items()}
