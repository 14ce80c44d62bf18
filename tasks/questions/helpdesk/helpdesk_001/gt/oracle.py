def expected(data):
    paid = [row for row in data["facts"]["invoices"] if row["status"] == "paid"]
    tiers = {row["tier"] for row in paid}
    return [(tier, sum(row["cents"] for row in paid if row["tier"] == tier) / 100) for tier in sorted(tiers)]
