from collections import Counter, defaultdict


def expected(data):
    heard = defaultdict(set)
    for download in data["facts"]["downloads"]:
        heard[download["listener"]].add(download["show"])
    sizes = Counter(show for shows in heard.values() for show in shows)
    both = Counter((a, b) for shows in heard.values() for a in shows for b in shows if a < b)
    index = {pair: 100 * count / (sizes[pair[0]] + sizes[pair[1]] - count) for pair, count in both.items()}
    best = max(sorted(index), key=index.get)
    return *best, both[best], index[best]
