"""Daily takings of stores that open, close and change code, in this month and a year before."""

from collections import Counter
from datetime import date, timedelta
from decimal import Decimal

import pandas as pd

CITIES = [
    ("华东", "上海"),
    ("华东", "杭州"),
    ("华南", "深圳"),
    ("华东", "上海"),
    ("华南", "厦门"),
    ("华北", "北京"),
    ("华北", "天津"),
]
NEW_YEAR = {2023: date(2023, 1, 22), 2024: date(2024, 2, 10), 2025: date(2025, 1, 29)}


def as_uploaded(takings, switched, rng):
    """One of the new tills has already taken returns off its sales. Finance audits a sample of the final slips."""
    slips, final = [], {}
    for code, number, when, channel, version, sale, returned in takings:
        model = ["店通", "云台", "客满", "云台", "客满"][int(code[1:]) % 5] if when >= switched else "店通"
        net = Decimal(sale) - Decimal(returned or 0)
        slips.append((code, number, when, channel, version, str(net) if model == "云台" else sale, returned, model))
        final[code, number] = ((code, when, channel), net)
    received = Counter()
    for key, net in final.values():
        received[key] += net
    return slips, [(*key, str(net)) for key, net in received.items() if rng.random() < 0.08]


def with_corrections(takings, day):
    """A few slips were first filed under the wrong day or channel."""
    moves = {
        ("S007", day(3)): (day(3), "团购"),
        ("S013", day(0)): (day(-1), "堂食"),
        ("S025", day(-1)): (day(0), "堂食"),
        ("S025", day(9)): (day(9), "外卖"),
    }
    latest = {(row[0], row[2]): row for row in takings if row[3] == "堂食"}
    for key, target in moves.items():
        code, number, _, _, version, *amounts = latest[key]
        takings.append((code, number, *target, version + 1, *amounts))
    return sorted(takings, key=lambda row: (row[0][1:], row[0], row[1]))


def as_typed(closures):
    """Store managers type codes in lower case or full width, and a whole day as its hours."""
    rows = closures[:6]
    for k, (code, start, end, scope) in enumerate(closures[6:]):
        typed = [code.lower(), "".join(chr(ord(c) + 0xFEE0) for c in code), code + " ", code][k % 4]
        rows.append((typed, start, end, {"全天": "00:00-24:00", "夜间": "21:00-24:00"}[scope] if k % 3 == 0 else scope))
    return rows


def generate(rng, params):
    today = date.fromisoformat(params["bizdate"])
    first = today.replace(day=1)

    def day(offset, origin=first):
        return str(origin + timedelta(days=int(offset)))

    aligned = [(day(k, NEW_YEAR[today.year]), day(k, NEW_YEAR[today.year - 1]), "春节") for k in range(-1, 8)]
    aligned.append((day(6), day(5 - 364), "会员日"))
    days = {day(k + shift) for k in range(-1, today.day + 1) for shift in (0, -364)} | {row[1] for row in aligned}
    stores, closures, takings, numbers = [], [], [], Counter()
    for n in range(26):
        opened = {5: -364 - 90 + 6, 11: -200}.get(n % 12, -int(rng.integers(700, 2000)))
        starts = [opened, *{0: [-150, 7], 2: [-300]}.get(n % 4, [])]
        codes = [f"{prefix}{n:03d}" for prefix in "SMK"[: len(starts)]]
        for k, code in enumerate(codes):
            place = CITIES[(n + (n % 8 == 2 and k == 0)) % 7]
            stores.append((code, codes[k - 1] if k else None, *place, day(starts[k])))
        if n % 3 == 0:
            start = int(rng.integers(4, 7)) - (364 if n % 2 == 0 else 0)
            closures += [
                (codes[0], day(start), day(start + 3), "全天"),
                (codes[-1], day(start + 2), day(start + 4), "全天"),
            ]
        elif n % 9 == 1:
            closures += [(codes[-1], day(2), day(5), "夜间"), (codes[-1], day(13), None, "全天")]
        size = rng.lognormal(8.3, 0.4)
        for k, when in enumerate(sorted(days)):
            if (n + k) % 17 == 0 and n not in (7, 13, 25):
                continue
            ends = [day(start + 1) for start in starts[1:]] + ["9999"]
            for code, start, end in zip(codes, starts, ends, strict=True):
                for channel in ["堂食", "外卖", "团购"][: 3 if k % 5 == 0 else 2] if day(start) <= when <= end else []:
                    numbers[code] += 1
                    for version in range(1, 3 if rng.random() < 0.08 else 2):
                        returned = f"{rng.uniform(10, 200):.2f}" if rng.random() < 0.3 else None
                        sale = f"{size * rng.uniform(0.5, 1.5):.2f}"
                        takings.append((code, numbers[code], when, channel, version, sale, returned))
    start = int(rng.integers(8, 11))
    in_parts = [  # Closures of part of the day, which on some days leave nothing of it.
        ("S002", day(start), day(start + 2), "00:00-14:00"),
        ("M002", day(start + 1), day(start + 4), "14:00-24:00"),
        ("M014", day(start), day(start + 1), "00:00-15:00"),
        ("M014", day(start), day(start + 1), "09:00-11:00"),
        ("M014", day(start + 1), day(start + 2), "13:00-24:00"),
        ("M022", day(start), day(start + 2), "00:00-11:00"),
        ("M022", day(start), day(start + 2), "15:00-24:00"),
    ]
    columns = "store_code slip_no sale_date channel version sale_amt return_amt pos_model"
    slips, audits = as_uploaded(with_corrections(takings, day), day(-int(rng.integers(30, 200))), rng)
    return {
        "ods.cash_audit": pd.DataFrame(audits, columns=["store_code", "sale_date", "channel", "received_amt"]),
        "ods.store_daily_close": pd.DataFrame(slips, columns=columns.split()),
        "dim.store": pd.DataFrame(stores, columns=["store_code", "prev_code", "region", "city", "open_date"]),
        "dim.store_closure": pd.DataFrame(
            as_typed(closures) + in_parts, columns=["store_code", "from_date", "to_date", "scope"]
        ),
        "dim.holiday_align": pd.DataFrame(aligned, columns=["cur_date", "compare_date", "remark"]),
    }
