"""Dana's spreadsheet."""

from calendar import monthrange
from collections import defaultdict
from fractions import Fraction

import pandas as pd


def grouped(rows, key):
    groups = defaultdict(list)
    for row in rows.itertuples():
        groups[getattr(row, key)].append(row)
    return groups


def in_force(rows, day):
    return max((row for row in rows if row.valid_from <= day), key=lambda row: row.valid_from)


def month_end(day):
    return day.replace(day=monthrange(day.year, day.month)[1])


def credits(inputs):
    """The dollars that count for each rep in each month, which is named by its last day."""
    owners, rates = grouped(inputs["account_owners"], "account_id"), grouped(inputs["fx_rates"], "currency")
    payments, refunds = grouped(inputs["payments"], "invoice_id"), grouped(inputs["refunds"], "invoice_id")
    credit = defaultdict(lambda: defaultdict(Fraction))
    for deal in inputs["invoices"].itertuples():
        first_year = Fraction(deal.subscription_cents * 12, deal.term_months)
        worth = (first_year + (deal.subscription_cents - first_year) / 2) / (2 if deal.kind == "renewal" else 1)
        cash = sorted((payment.paid_on, payment.amount_cents) for payment in payments[deal.invoice_id])
        cash += [
            (cash[-1][0], -each.amount_cents) for each in refunds[deal.invoice_id] if each.reason == "cancellation"
        ]
        for day, amount in cash:
            end = month_end(day)
            rate = 1 if deal.currency == "USD" else Fraction(in_force(rates[deal.currency], end).usd_rate)
            usd = worth * rate * Fraction(amount, deal.subscription_cents + deal.setup_cents)
            credit[in_force(owners[deal.account_id], deal.issued_on).rep_id][end] += usd
            if pd.notna(deal.co_rep_id):
                credit[deal.co_rep_id][end] += usd / 2
    return credit


def expected(inputs, params):
    credit, rows = credits(inputs), []
    for rep in inputs["reps"].itertuples():
        debt = 0
        for end, usd in sorted(credit[rep.rep_id].items()):
            first = rep.hired_on.day if month_end(rep.hired_on) == end else 1
            last = rep.left_on.day if pd.notna(rep.left_on) and month_end(rep.left_on) == end else end.day
            quota = Fraction(rep.quarterly_quota_cents * (last - first + 1), 3 * end.day)
            due = usd * Fraction(15 if usd > quota else 10, 100) + debt
            debt = min(due, 0)
            if (cents := int(due + Fraction(1, 2))) > 0:
                rows.append((rep.rep_id, f"{end:%Y-%m}", cents))
    return {"commissions": pd.DataFrame(rows, columns=["rep_id", "month", "commission_cents"])}
