from collections import Counter


def expected(data):
    return sorted(Counter(download["show"] for download in data["facts"]["downloads"]).items())
