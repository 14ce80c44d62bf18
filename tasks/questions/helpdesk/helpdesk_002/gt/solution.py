import re
from collections import Counter
from datetime import datetime

from claw import answer, query

accounts = {int(row["account_id"][4:]): row for row in query("crm", "SELECT * FROM accounts")}


def survivor(reference):
    account = accounts[int(re.search(r"\d+", reference)[0])]
    while account["merged_into"]:
        account = accounts[int(account["merged_into"][4:])]
    return account


sql = "SELECT tier, priority, extract(epoch FROM first_reply::interval) AS seconds FROM service_levels"
limits = {(row["tier"], row["priority"]): row["seconds"] for row in query("crm", sql)}
missed = Counter()
for ticket in query("support", {"collection": "tickets"}):
    tier, opened = survivor(ticket["account"])["tier"], datetime.fromisoformat(ticket["opened_at"])
    replies = [datetime.fromisoformat(m["at"]) for m in ticket["messages"] if m["role"] == "agent"]
    missed[tier] += not replies or (min(replies) - opened).total_seconds() > limits[tier, ticket["priority"]]
answer(missed)
