import pandas as pd


def solve(inputs):
    local = pd.read_csv(inputs / "input_01.csv")
    local["Severity"] = local["Severity"].str.strip().str.title()
    network = pd.read_csv(inputs / "input_02.csv", sep="\t").rename(columns={"id": "Finding", "asset": "Host"})
    names = ["Low", "Medium", "High", "Critical"]
    network["Severity"] = pd.cut(network.pop("score"), [0, 4, 7, 9, 11], right=False, labels=names).astype(str)
    found = pd.concat([local, network])
    found["Host"] = found["Host"].str.lower().str.split(".").str[0]
    found["Finding"] = found["Finding"].str.upper()
    found = found.drop_duplicates(["Host", "Finding"]).merge(pd.read_csv(inputs / "input_03.csv"), how="left")
    found = found[found.pop("Expires").fillna("") < "2024-04-01"].sort_values(["Host", "Finding"])
    urgent = found["Severity"].isin(["High", "Critical"])
    hosts = urgent.groupby(found["Host"]).agg(Open="size", Urgent="sum").reset_index()
    return {"output_01.csv": found, "output_02.csv": hosts}
