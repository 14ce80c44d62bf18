import pandas as pd


def solve(inputs):
    spend = pd.read_csv(inputs / "input_01.csv", sep=";", encoding="cp1252", dtype=str)
    spend = spend[~spend["Kampagne"].str.startswith("ZZ_")].copy()
    spend["date"] = pd.to_datetime(spend["Datum"], format="%d.%m.%Y")
    spend["currency"] = spend["Währung"].fillna("CHF").str.strip().str.upper()
    rates = pd.read_csv(inputs / "input_02.csv", parse_dates=["date"])
    spend = pd.merge_asof(spend.sort_values("date"), rates, on="date", by="currency", direction="backward")
    amount = spend["Betrag"].str.replace(".", "").str.replace(",", ".").astype(float)
    spend["Spend EUR"] = amount * spend["eur_per_unit"].where(spend["currency"] != "EUR", 1)
    totals = spend.groupby("Kampagne", as_index=False)["Spend EUR"].sum()
    return {"output_01.csv": totals.rename(columns={"Kampagne": "Campaign"})}
