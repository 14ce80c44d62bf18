import pandas as pd


def solve(inputs):
    log = pd.read_csv(inputs / "input_01.csv", skiprows=3).melt("Time", var_name="Room")
    log["value"] = pd.to_numeric(log["value"], errors="coerce")
    log = log[log["value"].notna() & (log["value"] != -99)].copy()
    log.loc[log["Room"] == "Dock", "value"] = (log["value"] - 32) / 1.8
    log["warm"] = log["value"] >= 5
    counts = log.groupby("Room")["warm"].agg(["size", "sum"]).reset_index()
    return {"output_01.csv": counts.set_axis(["Room", "Readings", "Too Warm"], axis=1)}
