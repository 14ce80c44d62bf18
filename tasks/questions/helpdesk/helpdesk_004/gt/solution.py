import re
from collections import Counter

from claw import answer, query

accounts = {int(row["account_id"][4:]): row for row in query("crm", "SELECT * FROM accounts")}


def survivor(reference):
    account = accounts[int(re.search(r"\d+", reference)[0])]
    while account["merged_into"]:
        account = accounts[int(account["merged_into"][4:])]
    return account


sql = """
    SELECT tenant, month(day) AS month, sum(calls) AS calls
    FROM (SELECT tenant, day, arg_max(api_calls, batch) AS calls FROM daily_usage GROUP BY ALL) GROUP BY ALL"""
calls = {2: Counter(), 3: Counter()}
for row in query("telemetry", sql):
    calls[row["month"]][survivor(row["tenant"])["account_id"]] += row["calls"]
urgent = query("support", {"collection": "tickets", "filter": {"priority": "urgent"}, "projection": {"account": 1}})
raised = {survivor(ticket["account"])["account_id"] for ticket in urgent}
at_risk = {account for account in raised if calls[3][account] < calls[2][account] / 2}
invoices = query("billing", "SELECT * FROM invoices WHERE lower(trim(status)) = 'open'")
cents = sum(row["amount_cents"] for row in invoices if survivor(row["customer_ref"])["account_id"] in at_risk)
answer([len(at_risk), cents / 100])
