import re
from collections import Counter

from claw import answer, query

accounts = {int(row["account_id"][4:]): row for row in query("crm", "SELECT * FROM accounts")}


def survivor(reference):
    account = accounts[int(re.search(r"\d+", reference)[0])]
    while account["merged_into"]:
        account = accounts[int(account["merged_into"][4:])]
    return account


cents = Counter()
for row in query("billing", "SELECT * FROM invoices WHERE lower(trim(status)) = 'paid'"):
    cents[survivor(row["customer_ref"])["tier"]] += row["amount_cents"]
answer([[tier, total / 100] for tier, total in cents.items()])
