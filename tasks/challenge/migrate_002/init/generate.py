"""一年的就诊和费用明细。代码由各家医院手工录入，大小写、全半角和空格都不统一。"""

import random
from datetime import date, datetime, timedelta
from decimal import Decimal

import pyarrow as pa

HOSPITALS = [
    ("H01", "市第一人民医院", 3, "本市"),
    ("h02", "市中医院", 3, "本市 "),
    ("H03", "城东区医院", 2, "本市"),
    ("H04", "滨江社区卫生服务中心", 1, "本市"),
    ("H05", "省肿瘤医院", 3, "省城"),
    ("h06", "仁和医院", 2, None),
    ("H07", "康宁门诊部", None, "本市"),
    ("H08", "邻县卫生院", 1, "邻县"),
    ("H09", "矿区医院", 0, "本市"),
]
TAGS = [None, None, None, "", "低保", "残疾,低保", "低保,残疾", "特困", "残疾，特困", "低保,特困 ", "残疾, 低保"]
DIAGNOSES = ["I10", "i10.x", "E11.9", "e14.1", "Ｅ11.9", "J18.9", "j18.9", "K35", "C34.1", "E15", "I10 ", None]


def generate(rng, params):
    r = random.Random(int(rng.integers(2**62)))
    first = date(int(params["year"]), 1, 1)
    people = [_person(r, first, n) for n in r.sample(range(1000, 9999), 110)]
    catalog, prices = _catalog(r, first)
    visits = [visit for person in people for visit in _visits(r, first, person)]
    visits = _numbered(r, "visit_id", visits)
    fees = [{"visit_id": visit["visit_id"], **fee} for visit in visits for fee in _fees(r, visit, prices)]
    unbudgeted = r.choice(HOSPITALS)[0]
    tables = {
        "insured": people,
        "hospital": [
            {
                "hosp_code": code,
                "hosp_name": name,
                "grade": grade,
                "city": city,
                "budget": None if code == unbudgeted else Decimal(r.randint(2_000_000, 25_000_000)) / 100,
            }
            for code, name, grade, city in HOSPITALS
        ],
        "catalog": _numbered(r, "cat_id", catalog),
        "band": [
            {"category": category, "upto": Decimal(upto), "ratio": Decimal(base + step + r.randint(0, 5) * 5) / 1000}
            for category, base in [("在职", 780), ("退休", 830), ("居民", 600), ("学生", 650)]
            for upto, step in [(r.randint(4, 7) * 1000, 0), (r.randint(15, 22) * 1000, 40), (35000, 80)]
        ],
        "visit": visits,
        "fee": _numbered(r, "fee_id", fees),
    }
    return {name: pa.Table.from_pylist(rows) for name, rows in tables.items()}


def _numbered(r, key, rows):
    return [{key: n, **row} for n, row in zip(r.sample(range(1, 99999), len(rows)), rows, strict=True)]


def _typed(r, code):
    wide = "".join(chr(ord(c) + 0xFEE0) for c in code)
    return r.choices([code, code.swapcase(), wide, code + " "], [88, 6, 4, 2])[0]


def _person(r, first, n):
    lapsed = first + timedelta(r.randint(30, 300))
    return {
        "person_id": n,
        "card_no": f"{r.choice('ABx')}{n}{r.randint(10, 99)}",
        "person_name": r.choice("王李张刘陈杨黄赵") + "".join(r.sample("伟芳敏静磊洋艳勇", r.randint(1, 2))),
        "birth": r.choices([date(1940, 1, 1) + timedelta(r.randint(0, 26000)), None], [92, 8])[0],
        "category": r.choices(["在职", "退休", "居民", "学生", "退休 ", "灵活"], [35, 30, 20, 7, 4, 4])[0],
        "tags": r.choice(TAGS),
        "family_id": r.choices([r.randint(1, 30), None], [80, 20])[0],
        "balance": Decimal(r.choice([0, 300000, r.randint(0, 2500000), r.randint(0, 900000)])) / 100,
        "joined_on": first - timedelta(r.choices([r.randint(100, 4000), r.randint(-100, 60)], [90, 10])[0]),
        "paid_to": r.choices([None, first + timedelta(400), lapsed], [30, 58, 12])[0],
    }


def _catalog(r, first):
    rows, prices = [], {}
    for code in [f"{kind}{n:02}" for kind, count in [("YP", 24), ("ZL", 10), ("CW", 3)] for n in range(count)]:
        price = prices[code] = r.randint(*{"YP": (8, 300), "ZL": (40, 1500), "CW": (30, 120)}[code[:2]])
        if code in ("YP07", "ZL03"):
            continue
        change = first + timedelta(r.randint(60, 300))
        spans = [(first - timedelta(900), None)]
        if code == "YP11" or r.random() < 0.3:
            overlap = 40 if code == "YP11" else r.choice([-1, -1, 0, -20])
            spans = [(spans[0][0], change + timedelta(overlap)), (change, None)]
        for since, until in spans:
            rows.append(
                {
                    "item_code": r.choice([code, code, code.lower()]),
                    "item_class": r.choices(["甲", "乙", "丙", "甲 ", None], [40, 40, 8, 8, 4])[0],
                    "self_pct": r.choice([None, Decimal(5), Decimal("12.5"), Decimal(20), Decimal(35)]),
                    "price_cap": r.choice([None, None, Decimal(price * r.randint(70, 110)) / 100]),
                    "valid_from": since,
                    "valid_to": until,
                }
            )
    return rows, prices


def _visits(r, first, person):
    midnight = datetime.combine(first, datetime.min.time())
    starts = [midnight + timedelta(r.randint(-8, 368)) for _ in range(r.choice([0, 2, 4, 6, 12]))]
    if r.random() < 0.1:
        starts.append(midnight + timedelta(364))
    if person["paid_to"]:
        starts.append(midnight + (person["paid_to"] - first) + timedelta(r.choice([29, 30, 31])))
    for start in starts:
        kind = r.choices(["门诊", "急诊", "住院", "住院 ", "体检"], [58, 10, 27, 3, 2])[0]
        diag, hospital = r.choice(DIAGNOSES), r.choices([*HOSPITALS, ("H99",)], [9, 6, 6, 6, 4, 4, 2, 3, 2, 1])[0][0]
        while True:
            came = start + timedelta(minutes=r.choice([0, *range(480, 1200, 45)]))
            left = came + timedelta(minutes=r.randint(10, 700) * (30 if "住院" in kind else 0.5) // 1)
            yield {
                "card_no": _typed(r, person["card_no"]),
                "hosp_code": _typed(r, hospital),
                "visit_type": kind,
                "in_at": came,
                "out_at": None if r.random() < 0.05 else left,
                "diag": diag,
            }
            if "住院" not in kind or r.random() < 0.7:
                break
            start = left.replace(hour=0, minute=0) + timedelta(r.choice([2, 9, 15, 16]))
            diag = r.choice([diag, diag and diag.swapcase(), r.choice(DIAGNOSES)])


def _fees(r, visit, prices):
    stay = "住院" in visit["visit_type"]
    codes = r.sample(
        [code for code in prices if stay or code[:2] == "YP"], r.randint(4, 9) if stay else r.randint(0, 4)
    )
    for code in codes:
        pack = r.choices([None, 1, 6, 7, 12, 0], [400, 200, 100, 100, 100, 8])[0] if code[:2] == "YP" else None
        qty = Decimal(r.randint(2, 36 if stay or pack else 8)) / 2
        yield {
            "item_code": _typed(r, code),
            "qty": -qty if r.random() < 0.04 else qty,
            "pack": pack,
            "price": Decimal(prices[code] * r.randint(900, 1150)) / 1000,
        }
    if stay and r.random() < 0.05:
        yield {"item_code": "ZL01", "qty": Decimal(2), "pack": 1, "price": Decimal(r.randint(40000, 70000))}
