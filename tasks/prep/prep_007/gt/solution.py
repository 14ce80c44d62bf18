import pandas as pd


def solve(inputs):
    cards = pd.read_csv(inputs / "input_01.csv", encoding="gb18030", dtype=str)
    cards["手机号"] = cards["手机号"].fillna("")
    cards = cards[cards["手机号"] != ""].copy()
    cards["phone"] = ["".join(str(int(c)) for c in text if c.isdigit())[-11:] for text in cards["手机号"]]
    cards["城市"] = cards["城市"].str.strip().str.removesuffix("市")
    scale = cards["积分"].str.endswith("万").map({True: 10000, False: 1})
    cards["积分"] = (cards["积分"].str.removesuffix("万").astype(float) * scale).round().astype(int)
    cards["day"] = pd.to_datetime(cards["登记日期"], format="%Y年%m月%d日")
    members = cards.sort_values("day").groupby("phone").agg({"城市": "first", "积分": "sum"})
    cities = members.groupby("城市")["积分"].agg(["size", "sum"]).reset_index()
    return {"output_01.csv": cities.set_axis(["城市", "会员数", "总积分"], axis=1)}
