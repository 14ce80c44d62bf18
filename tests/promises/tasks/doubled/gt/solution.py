import pandas as pd


def solve(inputs):
    table = pd.read_csv(inputs / "input_01.csv")
    return {"output_01.csv": table.assign(amount=table.amount * 2)}
