from collections import Counter


def expected(data):
    return sorted(Counter(ticket["tier"] for ticket in data["facts"]["tickets"] if ticket["late"]).items())
