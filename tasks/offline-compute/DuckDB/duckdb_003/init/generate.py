from datetime import date, datetime, time, timedelta
from decimal import Decimal

import pandas as pd

FIRST = ["Ada", "Bram", "Chidi", "Dana", "Emil", "Farah"]
LAST = ["Okafor", "Lindqvist", "O'Neill", "Marsh", "Tanaka"]
START = date(2024, 1, 1)


def generate(rng, params):
    authors = [(i + 1, f"{FIRST[i % 6]} {LAST[i % 5]}") for i in range(30)]
    prices = {book: Decimal(int(rng.integers(7, 30))) - Decimal("0.01") for book in range(1, 41)}
    contracts, sales, refunds = [], [], []

    def rate():
        return Decimal(int(rng.integers(8, 20))) / 100

    def sell(book, day):
        copies = int(rng.choice([1, 1, 1, 2, 5]))
        sold_at = datetime.combine(day, time(int(rng.integers(1, 24)), int(rng.integers(60))))
        sales.append((50000 + len(sales), book, sold_at, copies, prices[book] * copies))
        return sales[-1][0]

    def refund(sale, status):
        refunds.append((len(refunds) + 1, sale, status))

    for book in prices:
        author = (book - 1) % 28 + 1
        last_day = START + timedelta(days=int(rng.integers(20, 70)))
        contracts.append((book, author, rate(), date(2022, 6, 1), last_day))
        if book % 10:  # renegotiated; the others lapse
            contracts.append((book, author, rate() + Decimal("0.12"), last_day + timedelta(days=1), None))
        if book % 7 == 0:
            contracts.append((book, author + 1, rate(), date(2023, 1, 1), None))
        sell(book, last_day)
        sell(book, last_day + timedelta(days=1))
        refund(sell(book, START), ["REJECTED", "PENDING"][book % 2])
    for _ in range(1400):
        sale = sell(int(40 * rng.random() ** 2) + 1, START + timedelta(days=int(rng.integers(91))))
        if rng.random() < 0.06:
            refund(sale, "REJECTED")
            refund(sale, "APPROVED")
    for _ in range(4):
        refund(None, "APPROVED")

    return {
        "dim_author": pd.DataFrame(authors, columns=["author_id", "author_name"]),
        "dim_contract": pd.DataFrame(contracts, columns=["book_id", "author_id", "rate", "valid_from", "valid_to"]),
        "ods_sale": pd.DataFrame(sales, columns=["sale_id", "book_id", "sold_at", "copies", "amount"]),
        "ods_refund": pd.DataFrame(refunds, columns=["refund_id", "sale_id", "status"]),
        "ods_review": pd.DataFrame({"book_id": rng.integers(1, 41, 200), "stars": rng.integers(1, 6, 200)}),
    }
