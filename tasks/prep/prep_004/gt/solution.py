import pandas as pd


def solve(inputs):
    swipes = pd.read_csv(inputs / "input_01.csv", parse_dates=["time"])
    swipes["Employee"] = swipes["badge"].str.upper().str.removeprefix("B-").str.zfill(5)
    swipes["day"] = swipes["time"].dt.normalize()
    staff = pd.read_csv(inputs / "input_02.csv", dtype=str)
    for column in ("Started", "Last Day"):
        staff[column] = pd.to_datetime(staff[column], format="%d %b %Y")
    staff = staff.sort_values("Started").drop_duplicates("Employee", keep="last")
    both = swipes.merge(staff, on="Employee")
    late = both[both["day"] > both["Last Day"]]
    return {
        "output_01.csv": late.groupby("Employee", as_index=False).agg(Swipes=("day", "size"), Latest=("day", "max"))
    }
