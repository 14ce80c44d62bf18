"""一百多位客户的分期借款和还款。各渠道的写法轮流出现，所以每个种子都有每一种。"""

import random
from datetime import date, datetime, time, timedelta
from decimal import Decimal

import pyarrow as pa

PRODUCTS = [(1, "随心分", 3, 40), (2, "家电分期", 0, 15), (3, "教育分期", None, 60), (4, "医美分期", 5, None)]
CODES = ["1", "2", "01", "3", "2.1", "4", "1", "2.0", "9", "02", "1"]
RATES = ["0.75", "1.2", "0", "0.6", "", "1", "0.00", "1.05", None]
DEBITS = ["1", "0", "Y", "N", "true", "FALSE", "no", "off", "是", "否", "", None, "1"]
CITIES = ["上海", "深圳", "成都", "杭州", "乌鲁木齐", "西安", None]


def generate(rng, params):
    r = random.Random(int(rng.integers(2**62)))
    today = date.fromisoformat(params["bizdate"])
    customers, loans, repayments = [], [], []
    for place, number in enumerate(r.sample(range(10**7, 10**8), 120)):
        resident = f"{r.randrange(10**16, 10**17)}{r.choice('0123456789Xx')}"
        customers.append(
            {
                "cust_no": f"C{number}",
                "city": r.choices(CITIES, [5, 4, 3, 3, 1, 1, 2])[0],
                "id_no": resident if place % 6 else f"{r.choice(['E', 'Ea', 'H'])}{r.randrange(10**6, 10**7)}",
                "inner_score": r.randint(40, 80) * 10 if place % 7 else None,
                "bureau_score": r.randint(40, 80) * 10 if place % 5 else None,
            }
        )
    for place, number in enumerate(r.sample(range(10**5, 10**6), 170)):
        lent = today - timedelta(r.randint(-5, 400))
        if place % 4 == 0:
            lent = lent.replace(day=1) - timedelta(r.choice([1, 1, 1, 2]))
        loan = {
            "loan_no": f"JD{number}",
            "cust_no": customers[place if place < 115 else r.randrange(30)]["cust_no"],
            "product_code": CODES[place % len(CODES)],
            "principal": Decimal(r.randint(80000, 3000000)).scaleb(-2),
            "terms": r.choice([1, 3, 3, 6, 6, 12]),
            "fee_pct": RATES[place % len(RATES)],
            "loan_date": str(lent),
            "auto_debit": DEBITS[place % len(DEBITS)],
        }
        loans.append(loan)
        repayments += _repayments(r, loan, lent, today)
    tables = {
        "loan": loans,
        "repay": [{"repay_id": n, **row} for n, row in enumerate(r.sample(repayments, len(repayments)), 1)],
        "product": [
            {"product_id": n, "product_name": name, "grace_days": grace, "penalty_cap": cap and Decimal(cap)}
            for n, name, grace, cap in PRODUCTS
        ],
        "customer": customers,
    }
    return {name: pa.Table.from_pylist(rows) for name, rows in tables.items()}


def _repayments(r, loan, lent, today):
    due = loan["principal"] / loan["terms"] + loan["principal"] * Decimal(loan["fee_pct"] or 0) / 100
    for term in range(1, r.choice([loan["terms"], loan["terms"], r.randint(0, loan["terms"])]) + 1):
        day = lent + timedelta(round(term * 30.4) + r.choice([-3, -1, 0, 0, 1, 4, r.randint(5, 45)]))
        for share in r.choices([[100], [40, 60], [70]], [85, 12, 3])[0] if day <= today + timedelta(2) else []:
            at = datetime.combine(day, time(8)) + timedelta(seconds=r.randrange(15 * 3600))
            yield {
                "loan_no": loan["loan_no"],
                "term_no": term,
                "amount": Decimal(int(due * share / 100) + 1),
                "paid_at": at.isoformat(" ", r.choice(["seconds", "seconds", "seconds", "minutes"])),
                "status": r.choices(["1", "01", "3", "3.0", "1.1", "2", None], [66, 14, 6, 5, 4, 3, 2])[0],
            }
