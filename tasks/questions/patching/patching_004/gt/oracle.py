from statistics import fmean


def expected(data):
    days = [patch["days"] for patch in data["facts"]["patches"] if patch["score"] >= 9]
    return len(days), fmean(days)
