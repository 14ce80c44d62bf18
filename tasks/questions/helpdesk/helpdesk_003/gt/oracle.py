def expected(data):
    tickets = data["facts"]["tickets"]
    regions = sorted({ticket["region"] for ticket in tickets})
    return [(region, sum(t["credit_cents"] for t in tickets if t["region"] == region) / 100) for region in regions]
