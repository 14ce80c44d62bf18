import random
from calendar import monthrange
from collections import defaultdict
from datetime import date, timedelta
from decimal import Decimal

import pandas as pd

END = 730
COLUMNS = {
    "reps": "rep_id hired_on left_on quarterly_quota_cents",
    "account_owners": "account_id rep_id valid_from",
    "invoices": "invoice_id account_id kind closed_by co_rep_id signed_on issued_on term_months currency"
    " subscription_cents setup_cents",
    "payments": "payment_id invoice_id paid_on amount_cents",
    "refunds": "refund_id invoice_id refunded_on amount_cents reason",
    "fx_rates": "currency valid_from usd_rate",
}
INSTALMENTS = [[100]] * 7 + [[50, 50], [30, 70], [40, 30, 30], [50], []]


def day(n):
    return date(2024, 1, 1) + timedelta(n)


class Books:
    def __init__(self, r):
        self.r, self.rows, self.credit = r, defaultdict(list), defaultdict(lambda: defaultdict(float))
        for currency, rate in (("EUR", 1.09), ("GBP", 1.27)):
            for n in range(-7, END + 1, 7):
                rate *= 1 + r.gauss(0, 0.008)
                self.rows["fx_rates"].append((currency, day(n), Decimal(f"{rate:.4f}")))

    def add(self, table, *values):
        number = f"{table[0].upper()}{len(self.rows[table]) + 1:05}"
        self.rows[table].append((number, *values))
        return number

    def deal(self, account, owners, closer, second, signed, price, payments, refunds=(), **terms):
        """Payments are (day, per cent), and refunds (day, per cent, reason)."""
        kind, months, setup = terms.get("kind", "new"), terms.get("months", 12), terms.get("setup", 0)
        issued, currency, total = terms.get("issued", signed), terms.get("currency", "USD"), price + setup
        invoice = self.add(
            "invoices", account, kind, closer, second, day(signed), day(issued), months, currency, price, setup
        )
        for n, percent in payments:
            self.add("payments", invoice, day(n), total * percent // 100)
        for n, percent, reason in refunds:
            self.add("refunds", invoice, day(n), total * percent // 100, reason)
        worth = price * (6 / months + 0.5) * (0.5 if kind == "renewal" else 1)
        back = [(payments[-1][0], -percent) for _, percent, reason in refunds if reason == "cancellation"]
        for n, percent in [*payments, *back]:
            end = day(n).replace(day=monthrange(day(n).year, day(n).month)[1])
            rates = [1, *(rate for name, since, rate in self.rows["fx_rates"] if name == currency and since <= end)]
            for rep, share in (([rep for since, rep in owners if since <= issued][-1], 1), (second, 0.5)):
                self.credit[rep][end] += worth * percent / 100 * float(rates[-1]) * share

    def hire(self, rep, hired, left, quota):
        """No month ends near its threshold, as no example could show how Dana counts days, or treats a tie."""

        def near(end, credit):
            first, last = (
                max(day(hired), end.replace(day=1)),
                day(left) if end.replace(day=1) <= day(left) < end else end,
            )
            share = ((last - first).days + 1) / end.day
            return abs(credit - quota / 3 * share) <= (quota / 40 if share < 1 else 100)

        while any(near(*month) for month in self.credit[rep].items()):
            quota += 300000
        self.rows["reps"].append((rep, day(hired), day(left) if left <= END else None, quota))


def ordinary_account(books, account, staff):
    r = books.r

    def employed(n):
        return [rep for rep, (hired, left) in staff.items() if hired <= n <= left]

    owners, n, currency = [], r.randint(0, 660), r.choice(["USD", "USD", "USD", "EUR", "EUR", "GBP"])
    while n <= END:
        owners.append((n, rep := r.choice(employed(n))))
        books.rows["account_owners"].append((account, rep, day(n)))
        n = min(staff[rep][1] + 1, n + r.randint(40, 800))
    signed, kinds = owners[0][0] + r.randint(0, 30), ["new"]
    while signed < END - 25:
        closer = (
            [rep for since, rep in owners if since <= signed][-1] if r.random() < 0.8 else r.choice(employed(signed))
        )
        others = [rep for rep in employed(signed) if rep != closer and all(rep != owner for _, owner in owners)]
        months, n = r.choice([12] * 5 + [24, 24, 36]), signed + r.randint(0, 24)
        terms = {"kind": r.choice(kinds), "months": months, "issued": n, "currency": currency}
        payments = [(n, part) for part in r.choice(INSTALMENTS) if (n := n + r.randint(3, 55)) <= END]
        refunds = []
        if sum(part for _, part in payments) == 100 and r.random() < (0.17 if len(payments) == 1 else 0.5):
            for part in r.choice([[100], [50], [25], [10], [10, 50]]):
                if (n := n + r.randint(2, 200)) <= END:
                    refunds.append((n, part, r.choice(["cancellation", "billing_error", "goodwill"])))
        price, second = int(r.lognormvariate(5.3, 0.8) + 10) * months * 1000, r.choice(others)
        second, setup = second if r.random() < 0.15 else None, r.choice([0, 0, 1, 2, 5]) * 150000
        books.deal(account, owners, closer, second, signed, price, payments, refunds, setup=setup, **terms)
        signed, kinds = signed + r.randint(60, 380), ["new", "renewal", "renewal"]


def generate(rng, params):
    r = random.Random(int(rng.integers(2**62)))
    books, staff = Books(r), {}
    for n in range(1, 41):
        hired = -r.randint(100, 900) if n < 24 else r.randint(5, 600)
        staff[f"R{n:02}"] = hired, r.randint(max(hired, 0) + 110, 900) if n > 10 and r.random() < 0.5 else 9999
    for n in range(1, 601):
        ordinary_account(books, f"A{n:04}", staff)
    for rep, span in staff.items():
        books.hire(rep, *span, r.choice([9, 12, 15, 18, 24]) * 1500000)
    # These reps join and leave in mid-month, and pass only a prorated quota then. In one month a refund outweighs all.
    for n, hired in enumerate(r.sample([14, 45, 74, 105, 135], 3), 41):
        rep, account, left, price = f"R{n}", f"A{900 + n:04}", hired + 183, r.randint(70, 90) * 60000
        books.rows["account_owners"] += [(account, rep, day(hired)), (account, "R01", day(left + 1))]
        for signed, payments, refunds in (
            (hired, [(hired + 3, 100)], []),
            (hired + 25, [(hired + 30, 70), (hired + 61, 30)], [(hired + 130, 50, "cancellation")]),
            (hired + 80, [(hired + 92, 100)], []),
            (left - 9, [(left - 2, 100)], []),
            (left - 8, [(left + 31, 100)], []),
        ):
            books.deal(account, [(hired, rep)], rep, None, signed, price, payments, refunds)
        books.hire(rep, hired, left, 18000000)
    return {name: pd.DataFrame(books.rows[name], columns=columns.split()) for name, columns in COLUMNS.items()}
