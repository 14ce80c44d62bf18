from collections import Counter


def expected(data):
    return sorted(Counter(e["id"] for e in data["facts"]["exposures"] if e["live"] and e["score"] >= 9).items())
