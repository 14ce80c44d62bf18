"""一个月的排班、打卡、请假和计件，带有漏打卡、交叠的假条和手工录入的错误。"""

import random
from datetime import date, datetime, time, timedelta
from decimal import Decimal

import pyarrow as pa

SHIFTS = {
    "A": (480, 1020, 60),
    "a": (480, 720, 0),
    "B": (960, 0, 30),
    "N": (1320, 360, 45),
    "n": (1200, 480, None),
    "Z1": (360, 840, 30),
}
PATTERNS = [
    "A,A,A,A,A,a,休",
    "A,A,B,B,N,N,休,,",
    "N,Z1,B,休",
    "n,n,休,休",
    "Z1,Z1,z1,A,A,,休",
    "B,B,B,B,B,b,休",
    "A,n,A,休",
]
DEDUCTIONS = [
    None,
    "",
    "子女:2000",
    "子女:1000;房贷:1000;子女:4000",
    "赡养:3000;房租:1500;赡养:800",
    "继续教育;房租:1100",
]
ITEMS = ["CJ01", "cj01", "HJ02", "ZP03", "BZ04", "QT"]


def generate(rng, params):
    r = random.Random(int(rng.integers(2**62)))
    first = date.fromisoformat(f"{params['month']}-01")
    staff, rosters, punches, leaves, pieces = [], [], [], [], []
    for place, emp_id in enumerate(r.sample(range(1000, 9999), 90)):
        badge = f"{'Gg'[place % 2]}{100 + place // 2}"
        days = r.choices([r.randint(30, 5000), -r.randint(0, 24), 336], [85, 10, 5])[0]
        earned = r.choice([0, 0, -4000, 20000, 35000, 60000, 150000])
        staff.append(
            {
                "emp_id": emp_id,
                "badge": badge,
                "emp_name": r.choice("王李张刘陈杨黄赵") + "".join(r.sample("伟芳敏静磊洋艳勇", r.randint(1, 2))),
                "workshop": r.choice(["冲压", "焊接", "总装", "包装", "涂装", "注塑", "质检", None]),
                "hired": first - timedelta(days),
                "left_on": r.choices([None, first + timedelta(r.randint(-5, 40))], [85, 15])[0],
                "base_pay": r.choices([Decimal(r.randint(45, 190) * 50), None], [96, 4])[0],
                "deductions": r.choice(DEDUCTIONS),
                "ytd_taxable": Decimal(earned + r.randint(0, 900)),
                "ytd_tax": Decimal(max(earned * 3, earned * 10 - 252000, earned * 20 - 1692000, 0)) / 100,
            }
        )
        cycle, since = r.choice(PATTERNS), first - timedelta(r.randint(0, 40))
        rosters.append({"emp_id": emp_id, "from_date": since, "pattern": cycle})
        if r.random() < 0.25:
            changed = r.choice([None, since, first + timedelta(r.randint(20, 40))])
            rosters.append({"emp_id": emp_id, "from_date": changed, "pattern": r.choice(PATTERNS)})
        punches += [{"badge": badge, "punch_at": at} for at in _punches(r, first, cycle.split(","), since)]
        leaves += [{"emp_id": emp_id, **leave} for leave in _leaves(r, first)]
        pieces += [{"emp_id": emp_id, **piece} for piece in _pieces(r, first)]
    tables = {
        "emp": staff,
        "shift": [{"code": c, "start_min": s, "end_min": e, "break_min": b} for c, (s, e, b) in SHIFTS.items()],
        "piece_rate": [
            {"item": item, "min_qty": start, "price": Decimal(r.randint(300, 900) + start) / 1000}
            for item in ITEMS[:-1]
            for start in (r.choice([0, 0, 50]), r.randint(200, 400), r.randint(600, 900))
        ],
    }
    for name, key, rows in [
        ("roster", "roster_id", rosters),
        ("punch", "punch_id", punches),
        ("leave_req", "req_id", leaves),
        ("piece", "rec_id", pieces),
    ]:
        tables[name] = [{key: n, **row} for n, row in zip(r.sample(range(1, 99999), len(rows)), rows, strict=True)]
    return {name: pa.Table.from_pylist(rows) for name, rows in tables.items()}


def _punches(r, first, cycle, since):
    careless = r.random() < 0.7
    for day in (first + timedelta(n) for n in range(-1, 32)):
        midnight, shift = datetime.combine(day, time()), SHIFTS.get(cycle[(day - since).days % len(cycle)])
        if shift is None and r.random() < 0.8:
            continue
        start, end, _ = shift or (540, 540 + r.choice([90, 250, 600]), 0)
        arrives, leaves = -r.randint(0, 1500), r.choice([r.randint(0, 900), r.randint(0, 900), r.randint(900, 9000)])
        if careless:
            arrives = r.choices([arrives, r.randint(1, 700), 30, 630, r.randint(700, 5000)], [80, 10, 2, 2, 6])[0]
            leaves = r.choices([leaves, -r.randint(1, 7000)], [93, 7])[0]
        if not careless or r.random() > 0.05:
            yield midnight + timedelta(minutes=start, seconds=arrives)
            if not careless or r.random() > 0.05:
                yield midnight + timedelta(days=end <= start, minutes=end, seconds=leaves)


def _leaves(r, first):
    for _ in range(r.choice([0, 0, 1, 2, 3])):
        start = datetime.combine(first + timedelta(r.randint(-2, 29)), time(r.choice([0, 8, 9, 13, 15, 22])))
        for _ in range(r.choice([1, 1, 2, 3])):
            end = start + timedelta(minutes=r.choice([90, 120, 240, 540, 1440, 4320, 0, -120]))
            yield {
                "kind": r.choice(["事假", "病假", "年假"]),
                "from_at": start,
                "to_at": None if r.random() < 0.02 else end,
                "state": r.choice(["通过", "通过", "通过", "驳回", "待审", None]),
            }
            start += timedelta(minutes=r.choice([30, 90, 180]))


def _pieces(r, first):
    if r.random() < 0.1:
        return
    for item in r.sample(ITEMS, r.randint(1, 3)):
        for _ in range(r.randint(1, 12)):
            n = r.randint(10, 260)
            typed = [str(n), f" {n}", f"{n} ", f"+{n}", f"-{n // 9}", None, f"{n}件", f"{n}.5", ""]
            qty = r.choices(typed, [880, 25, 25, 15, 25, 21, 3, 3, 3])[0]
            yield {"work_date": first + timedelta(r.randint(-2, 31)), "item": item, "qty": qty}
