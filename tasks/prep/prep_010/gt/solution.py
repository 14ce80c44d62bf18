import pandas as pd


def solve(inputs):
    days = pd.read_csv(inputs / "input_01.csv", thousands=",")
    days = days[days["日期"] != "合计"].copy()
    days["渠道"] = days["渠道"].str.strip()
    days["daily"] = days["点击"] / days["曝光"]
    ads = days.groupby(["渠道", "素材"], as_index=False).agg({"曝光": "sum", "点击": "sum", "daily": "mean"})
    ads = ads[ads["曝光"] >= 5000].copy()
    ads["点击率"] = ads["点击"] / ads["曝光"]
    rank = ads.groupby("渠道")["点击率"].rank(method="min", ascending=False)
    return {"output_01.csv": ads.loc[rank <= 2, ["渠道", "素材", "点击率"]]}
