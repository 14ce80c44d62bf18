from collections import Counter


def expected(data):
    exposures = [e for e in data["facts"]["exposures"] if e["live"] and e["production"] and e["score"] >= 7]
    counts = Counter(e["team"] for e in exposures if not e["accepted"])
    return sorted(sorted(counts.items()), key=lambda item: item[1], reverse=True)[:3]
