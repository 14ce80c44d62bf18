import pandas as pd


def solve(inputs):
    licences = pd.read_csv(inputs / "input_01.csv")
    licences["Product"] = licences["product"].str.strip().str.upper()
    start, end = (
        pd.to_datetime(licences[column], format="mixed", errors="coerce").dt.to_period("M")
        for column in ("start", "end")
    )
    months = []
    for month in pd.period_range("2024-01", "2024-06", freq="M"):
        billed = licences[(start <= month) & (end.isna() | (end > month))]
        by_team = billed.groupby(["Product", "team"])["seats"].max()
        months.append(by_team.groupby("Product").sum().reset_index(name="Seats").assign(Month=str(month)))
    return {"output_01.csv": pd.concat(months)}
