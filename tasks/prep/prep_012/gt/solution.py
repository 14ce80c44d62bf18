import pandas as pd


def solve(inputs):
    counts = pd.read_csv(inputs / "input_01.csv")
    counts["Item"] = counts["item"].str.strip().str.title()
    counts["at"] = pd.to_datetime(counts["day"] + " " + counts["time"], format="mixed")
    counts["Bags"] = [int(text.split()[0]) * (12 if "case" in text else 1) for text in counts["quantity"]]
    counts = counts.sort_values("at").assign(Date=lambda table: table["at"].dt.normalize())
    daily = counts.pivot_table("Bags", "Date", "Item", aggfunc="last")
    daily = daily.reindex(pd.date_range("2024-02-19", "2024-03-10", name="Date")).ffill()
    return {"output_01.csv": daily.reset_index().melt("Date", value_name="Bags")}
