import pandas as pd


def solve(inputs):
    sheet = pd.read_csv(inputs / "input_01.csv", header=None, skiprows=1)
    names, people = sheet.iloc[0], sheet.iloc[1:]
    people = people[~people[0].str.startswith("staff-")]
    points = {"strongly disagree": 1, "disagree": 2, "neutral": 3, "agree": 4, "strongly agree": 5}
    rows = []
    for at in range(1, sheet.shape[1], 2):
        useful, confusing = (people[column].str.strip().str.lower().map(points) for column in (at, at + 1))
        answers = pd.concat([useful, 6 - confusing])
        rows.append((names[at], answers.count(), answers.mean()))
    return {"output_01.csv": pd.DataFrame(rows, columns=["Course", "Answers", "Score"])}
