import re
from collections import Counter

from claw import answer, query

accounts = {int(row["account_id"][4:]): row for row in query("crm", "SELECT * FROM accounts")}


def survivor(reference):
    account = accounts[int(re.search(r"\d+", reference)[0])]
    while account["merged_into"]:
        account = accounts[int(account["merged_into"][4:])]
    return account


stages = [
    {"$unwind": "$messages"},
    {"$match": {"messages.role": "agent", "messages.text": {"$regex": "credit"}}},
    {"$project": {"account": 1, "text": "$messages.text"}},
]
dollars = Counter()
for row in query("support", {"collection": "tickets", "pipeline": stages}):
    amount = re.search(r"(?:\$|USD )([\d,]+\.\d\d)", row["text"])
    if amount and "cannot" not in row["text"]:
        dollars[survivor(row["account"])["region"]] += float(amount[1].replace(",", ""))
answer(dollars)
