from datetime import date, timedelta
from decimal import Decimal

import pandas as pd


def generate(rng, params):
    today = date.fromisoformat(params["as_of"])

    def ago(days):
        return today - timedelta(days=int(days))

    terms = [
        ("现结", "开票日", 0),
        ("票到30", "开票日", 30),
        ("月结30", "开票当月月末", 30),
        ("月结60", "开票当月月末", 60),
    ]
    invoices, receipts = [], []

    def pay(customer, invoice, age, fen, bounced=None):
        receipts.append((len(receipts) + 1, customer, invoice, ago(age), int(fen), bounced))

    for customer in range(1, 61):
        if customer % 15:
            for n in range(4 + 40 // customer):
                number, fen = len(invoices) + 1, int(rng.integers(50000, 2000000))
                age = int(rng.choice([-3, 0, 30, 31, 90, *rng.integers(200, size=6)]))
                invoices.append(
                    (
                        number,
                        customer,
                        ago(age),
                        terms[n % 4][0],
                        Decimal(fen) / 100,
                        "作废" if number % 13 == 0 else "正常",
                    )
                )
                if number % 3 == 0:
                    pay(customer, number, rng.integers(-2, 20), fen * [0.5, 1, 1.4, 1][number % 4])
        pay(customer, None, 12, rng.integers(100000, 900000) * (40 if customer % 11 == 0 else 1))
        if customer % 4 == 0:
            pay(customer, None, 8, 300000, ago(0 if customer % 8 else -2))
    invoices.append((len(invoices) + 1, 61, ago(40), "现结", Decimal(800), "正常"))
    pay(61, None, 3, 80000)
    return {
        "ar_term": pd.DataFrame(terms, columns=["term", "counted_from", "days"]),
        "ar_invoice": pd.DataFrame(
            invoices, columns=["invoice_id", "customer_id", "issued_on", "term", "amount", "state"]
        ),
        "ar_receipt": pd.DataFrame(
            receipts, columns=["receipt_id", "customer_id", "invoice_id", "received_on", "amount_fen", "bounced_on"]
        ),
        "ar_credit_limit": pd.DataFrame([(c, 200000) for c in range(1, 62)], columns=["customer_id", "amount"]),
    }
