"""Takes one request at a time, and searches outwards from its account."""

from datetime import date

import pyarrow as pa


def expected(inputs, params):
    today = date.fromisoformat(params["run_date"])
    accounts, orders, log, holds = (
        pa.Table.from_pandas(inputs[name]).to_pylist()
        for name in ("shop.accounts", "shop.orders", "privacy.request_log", "legal.holds")
    )
    address = {a["account_id"]: a["email"].strip().lower() for a in accounts}
    merges = [{a["account_id"], a["merged_into"]} for a in accounts if a["merged_into"]]
    held = {h["account_id"] for h in holds if h["placed_on"] <= today < (h["released_on"] or date.max)}
    last = {e["request_id"]: e for e in sorted(log, key=lambda e: e["logged_on"]) if e["logged_on"] <= today}
    gone, addresses = set(), set()
    for entry in last.values():
        if entry["state"] != "verified" or (today - entry["logged_on"]).days < 14:
            continue
        email = entry["email"].strip().lower()
        person = {account for account in address if address[account] == email}
        while further := [pair for pair in merges if len(pair & person) == 1]:
            person = person.union(*further)
        if not person & held:
            gone |= person
            addresses |= {email, *(address[account] for account in person)}
    for order in orders:
        as_guest = order["account_id"] is None and (order["contact_email"] or "").strip().lower() in addresses
        if as_guest or order["account_id"] in gone:
            order.update(account_id=None, contact_email=None, ship_name=None, ship_street=None)
    kept = [a for a in accounts if a["account_id"] not in gone]
    return {"shop.accounts": pa.Table.from_pylist(kept), "shop.orders": pa.Table.from_pylist(orders)}
