import pandas as pd


def solve(inputs):
    rows = []
    for line in (inputs / "input_01.csv").read_text(encoding="utf-8").splitlines():
        if "status=" not in line:
            continue
        _, _, target, *pairs = line.split()
        fields = dict(pair.split("=") for pair in pairs)
        if fields["client"] == "synthetic":
            continue
        path = target.partition("?")[0].rstrip("/")
        route = "/".join("{id}" if part.isdigit() else part for part in path.split("/"))
        status = int(fields["status"])
        took = round(pd.Timedelta(fields["took"]).total_seconds() * 1000)
        rows.append((route, 1, status >= 500 or status == 429, took))
    table = pd.DataFrame(rows, columns=["Route", "Requests", "Errors", "Slowest ms"])
    totals = table.groupby("Route", as_index=False).agg({"Requests": "sum", "Errors": "sum", "Slowest ms": "max"})
    return {"output_01.csv": totals}
