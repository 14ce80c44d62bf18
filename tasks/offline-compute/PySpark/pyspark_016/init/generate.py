"""All people are invented: the district code 9999 is not in use, and neither are mobile numbers that start with 100."""

from datetime import date, datetime, timedelta

import pandas as pd

PROVINCES = {"44": "广东", "33": "浙江", "51": "四川", "63": "青海"}


def id_card(province, born, serial, wrong=False):
    body = f"{province}9999{born}{serial:03}"
    check = (12 - sum(int(digit) * 2 ** (17 - i) for i, digit in enumerate(body)) + wrong) % 11
    return body + "0123456789X"[check]


def generate(rng, params):
    today = datetime.fromisoformat(params["bizdate"])
    customers, consents = [], []

    def mobile():
        tail = f"{rng.integers(10**8):08}"
        spellings = [f"100{tail}", f"+86 100{tail}", f"100-{tail[:4]}-{tail[4:]}"]
        return {"kind": "手机", "value": str(rng.choice(spellings))}

    def customer(card, contacts, *decisions):
        number = len(customers) + 1
        name = str(rng.choice(["王", "李", "陈", "欧阳"])) + str(rng.choice(["芳", "子涵", "建国", "磊"]))
        customers.append((number, name, card, contacts))
        consents.append((number, "营销短信", str(rng.choice(["同意", "撤回"])), today - timedelta(hours=1)))
        consents.extend((number, "第三方共享", decision, today + timedelta(hours=hour)) for hour, decision in decisions)

    agreed, short = (-900, "同意"), {"kind": "手机", "value": "1001234"}
    for i in range(420):
        province = str(rng.choice(["44", "33", "51", "99"], p=[0.55, 0.3, 0.11, 0.04]))
        born = date(today.year - int(rng.integers(15, 70)), int(rng.integers(1, 13)), int(rng.integers(1, 29)))
        card = id_card(province, f"{born:%Y%m%d}", i, wrong=i % 19 == 0)
        card = {1: card.lower(), 2: f" {card} "}.get(i % 4, card) if i % 41 else [None, card[:15]][i % 2]
        landline = {"kind": "座机", "value": "100-0000-0000"}
        contacts = {0: None, 1: [short], 2: [short, mobile()], 3: [landline, mobile(), mobile()]}.get(
            i % 13, [mobile()]
        )
        later = {0: [(20, "撤回")], 1: [(24, "撤回")], 2: [(-500, "撤回"), (23, "同意")]}.get(i % 11, [])
        customer(card, contacts, *([agreed, *later] if i % 17 else []))
    for years, people in ((18, 2), (30, 3), (45, 2)):
        for days in (0, 1):
            born = today.replace(year=today.year - years) + timedelta(days=days)
            for _ in range(people):
                customer(id_card("63", f"{born:%Y%m%d}", len(customers)), [mobile()], agreed)
    customer(id_card("63", f"{today.year - 50}0101", 1), [short], agreed)
    customer(id_card("44", "19900230", 1), [mobile()], agreed)

    return {
        "ods.customer": pd.DataFrame(customers, columns=["customer_id", "full_name", "id_card", "contacts"]),
        "ods.consent_log": pd.DataFrame(consents, columns=["customer_id", "purpose", "decision", "decided_at"]),
        "dim.province": pd.DataFrame(
            [(f"{code}0000", name) for code, name in PROVINCES.items()], columns=["code", "province"]
        ),
        "share.delivery_log": pd.DataFrame({"recipient": ["明镜调研"], "delivered_on": ["2023-12-01"]}),
    }
