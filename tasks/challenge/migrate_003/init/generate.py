"""A year of meter readings, with dials that go round, misread faces and payments under mistyped references."""

import random
from datetime import date, timedelta
from decimal import Decimal

import pyarrow as pa

STREETS = ["Quay Road", "Café Row", "Côte Hill", "Mill Lane", "Ropewalk", "St Anne's Close", "Dock Street", "The Butts"]
STREETS += ["Fore Street", "Chandlers Way", "Pilot Terrace", "Saltings"]
FIRST_NAMES = ["Ann", "Renée", "Tom", "Priya", "Jérôme", "Mary Jane", "Oluwaseun", "Li"]
LAST_NAMES = ["Hart", "Okafor", "Lévesque", "de la Mare", "Featherstonehaugh", "Patel", "Wojciechowski", "Ng "]
TARIFFS = {"DOM": [20, 25, None], "LOW": [30, None], "BIZ": [100, 150], "FLAT": [], "NEW": [15, None]}


def generate(rng, params):
    r = random.Random(int(rng.integers(2**62)))
    end = date.fromisoformat(params["quarter_end"])
    numbers = r.sample(range(100, 99999), 170)
    accounts = [_account(r, end, number, numbers[:12]) for number in numbers]
    serials = iter(r.sample([f"{letter}{n}" for letter in "KkMm" for n in range(700, 790)], 360))
    meters, readings = [], []
    for number in numbers:
        fitted = end - timedelta(r.choices([r.randint(200, 400), r.randint(-10, 80)], [90, 10])[0])
        swapped = fitted + timedelta(r.choice([0, r.randint(100, 380), r.randint(100, 380)]))
        for since, until in r.choices([[], [(fitted, None)], [(fitted, swapped), (swapped, None)]], [14, 72, 14])[0]:
            dials = r.choice([3, 4, 4, 5])
            meter = {
                "serial": next(serials),
                "acct_no": number,
                "dials": dials,
                "unit": r.choices(["M3", "KGAL", "kgal", "CCF", "CCF ", None], [70, 6, 6, 6, 6, 6])[0],
                "fitted_on": since,
                "removed_on": until,
                "start_index": r.choice([0, r.randrange(10**dials), 10**dials - r.randint(1, 90)]),
            }
            meters.append(meter)
            readings += _readings(r, meter, end)
    payments = [payment for number in numbers for payment in _payments(r, end, number)]
    tables = {
        "account": accounts,
        "meter": meters,
        "reading": _numbered(r, "read_id", readings),
        "payment": _numbered(r, "pay_id", payments),
        "tariff": [
            {
                "tariff": code,
                "valid_from": end - timedelta(days),
                "standing": Decimal(r.randint(4000, 12000)) / 100,
                "sewer_rate": Decimal(r.randint(11000, 21000)) / 10000,
                "cap": None if code == "FLAT" else Decimal(r.randint(30000, 52000)) / 100,
            }
            for code in TARIFFS
            for days in ([40] if code == "NEW" else [700, r.choice([91, 92, 300]), 30])
        ],
        "tariff_block": [
            {
                "tariff": code,
                "block_no": n,
                "width_m3": width,
                "rate": Decimal(r.randint(9000, 14000) + n * 4000) / 10000,
            }
            for code, widths in TARIFFS.items()
            for n, width in enumerate(widths, 1)
        ],
    }
    return {name: pa.Table.from_pylist(rows) for name, rows in tables.items()}


def _numbered(r, key, rows):
    return [{key: n, **row} for n, row in zip(r.sample(range(1, 99999), len(rows)), rows, strict=True)]


def _account(r, end, number, landlords):
    street = r.choice(STREETS)
    spellings = [street, street.upper(), street.replace("é", "e").replace("ô", "o"), street + " ", " " + street]
    return {
        "acct_no": number,
        "holder": r.choices([f"{r.choice(FIRST_NAMES)} {r.choice(LAST_NAMES)}", "Harbourmaster"], [96, 4])[0],
        "street": r.choices(spellings, [45, 20, 20, 10, 5])[0],
        "tariff": r.choices([*TARIFFS, "dom", "DOM ", "OLD"], [45, 15, 10, 7, 6, 9, 4, 4])[0],
        "occupants": r.choice([None, 0, 1, 1, 2, 2, 3, 4, 5, 7]),
        "flags": sum(bit for bit, share in {1: 0.15, 2: 0.3, 4: 0.15, 8: 0.45}.items() if r.random() < share),
        "opened_on": end - timedelta(r.choices([r.randint(100, 4000), r.randint(-15, 90)], [85, 15])[0]),
        "parent_acct": r.choice(landlords) if number not in landlords and r.random() < 0.1 else None,
        "brought_fwd": Decimal(r.choice([0, r.randint(-4000, 30000), r.randint(0, 70000)])) / 100,
        "pay_day": r.choice([None, 1, 5, 15, 25, 28, 30, 31]),
    }


def _readings(r, meter, end):
    day, index, daily = meter["fitted_on"], meter["start_index"], r.uniform(0.1, 0.8)
    last = end + timedelta(r.choices([20, -r.randint(30, 300)], [88, 12])[0])
    while (day := day + timedelta(step := r.choice([0, 8, 20, 30, 40, 64, 90]))) <= last:
        index += daily * step * r.choices([r.uniform(0.7, 1.3), r.uniform(4, 7)], [86, 14])[0]
        shown = int(index) % 10 ** meter["dials"]
        face, tenths = f"{shown:0{meter['dials']}}", r.choice("2558")
        typed = [face, f" {shown}", f"{face}.{tenths}", str(max(shown - 60, 0)), face.replace("0", "O"), "", None]
        typed.append(face + tenths if face[0] != "0" else face)
        yield {
            "serial": meter["serial"] + r.choices(["", " "], [92, 8])[0],
            "read_on": day,
            "source": r.choices(
                ["READER", "Reader", "PHOTO", "CUSTOMER", "customer", "WEB", None], [4, 1, 3, 5, 2, 1, 1]
            )[0],
            "face": r.choices(typed, [74, 4, 6, 3, 4, 2, 2, 5])[0],
        }


def _payments(r, end, number):
    for _ in range(r.choice([0, 1, 1, 2, 3])):
        day = end - timedelta(r.choice([r.randint(-5, 100), r.randint(0, 90), r.randint(90, 93)]))
        refs = [str(number), f"{number:06}/2403/1K", f" {number} WATER", f"AC{number}", f"{number}A", None]
        yield {
            "ref": r.choices(refs, [40, 30, 10, 8, 8, 4])[0],
            "paid_on": day,
            "amount": Decimal(r.randint(1000, 14000)) / 100,
            "bounced_on": day + timedelta(r.randint(2, 30)) if r.random() < 0.12 else None,
        }
