import pandas as pd


def solve(inputs):
    till = pd.read_csv(inputs / "input_01.csv")
    till = till.drop_duplicates()
    till["Shop"] = till["Shop"].str.strip().str.title()
    till["Month"] = pd.to_datetime(till["Date"], format="%d/%m/%Y").dt.strftime("%Y-%m")
    till["Takings"] = till["Amount"].str.lstrip("£").str.replace(",", "").astype(float)
    till.loc[till["Type"] == "RETURN", "Takings"] *= -1
    return {"output_01.csv": till.groupby(["Shop", "Month"], as_index=False)["Takings"].sum()}
