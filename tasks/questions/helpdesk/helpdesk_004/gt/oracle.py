from collections import Counter


def expected(data):
    facts, calls = data["facts"], Counter()
    for row in facts["usage"]:
        calls[row["name"], row["month"]] += row["calls"]
    names = {t["name"] for t in facts["tickets"] if t["urgent"] and 2 * calls[t["name"], 3] < calls[t["name"], 2]}
    return len(names), sum(i["cents"] for i in facts["invoices"] if i["name"] in names and i["status"] == "open") / 100
