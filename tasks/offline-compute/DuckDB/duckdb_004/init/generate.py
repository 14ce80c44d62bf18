from datetime import date, timedelta

import pandas as pd

BRANCHES = ["总馆", "浦东分馆", "少儿分馆"]
RULES = [("图书", 10, 300), ("期刊", 20, 400), ("光盘", 50, 1000)]


def generate(rng, params):
    today = date.fromisoformat(params["as_of"])

    def ago(days):
        return today - timedelta(days=int(days))

    closed = [("全馆", ago(days), "法定假日") for days in (12, 13, 14)]
    closed += [
        (name, ago(days), "例行闭馆") for start, name in enumerate(BRANCHES) for days in range(start + 5, 120, 7)
    ]
    loans, renewals = [], []
    for loan_id in range(1, 601):
        due = ago(rng.integers(-5, 90))
        returned = None if loan_id % 4 == 0 else due + timedelta(days=int(rng.integers(-10, 30)))
        if loan_id % 25 == 1:
            due, returned = ago(4), ago(-6)
        reader = int(180 * rng.random() ** 2)
        loans.append((loan_id, reader, BRANCHES[loan_id % 3], RULES[rng.integers(3)][0], due, returned))
        for turn, result in enumerate({0: ["获批"], 2: ["获批", "获批", "驳回"], 3: ["驳回"]}.get(loan_id % 7, []), 1):
            renewals.append((len(renewals) + 1, loan_id, due + timedelta(days=7 * turn), result))
    return {
        "ods_loan": pd.DataFrame(
            loans, columns=["loan_id", "reader_id", "branch", "item_type", "due_on", "returned_on"]
        ),
        "ods_renewal": pd.DataFrame(renewals, columns=["renewal_id", "loan_id", "new_due_on", "result"]),
        "dim_closed_day": pd.DataFrame(closed, columns=["branch", "closed_on", "reason"]),
        "dim_fine_rule": pd.DataFrame(RULES, columns=["item_type", "fen_per_day", "cap_fen"]),
        "dim_reader": pd.DataFrame({"reader_id": range(180), "card_level": rng.choice(["普通", "研究"], 180)}),
    }
