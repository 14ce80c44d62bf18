def expected(data):
    downloads = data["facts"]["downloads"]
    sponsors = sorted({download["sponsor"] for download in downloads} - {None})
    return [(name, sum(d["cpm"] for d in downloads if d["sponsor"] == name) / 1000) for name in sponsors]
