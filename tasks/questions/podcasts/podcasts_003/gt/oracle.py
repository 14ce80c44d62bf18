from statistics import fmean


def expected(data):
    return 100 * fmean(d["share"] >= 0.9 for d in data["facts"]["downloads"] if d["minutes"] > 60)
