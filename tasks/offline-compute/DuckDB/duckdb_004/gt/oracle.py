from collections import defaultdict
from datetime import date, timedelta
from decimal import Decimal

import pandas as pd


def expected(inputs, params):
    today = date.fromisoformat(params["as_of"])
    closed = {(row.branch, row.closed_on) for row in inputs["dim_closed_day"].itertuples()}
    rules = {row.item_type: row for row in inputs["dim_fine_rule"].itertuples()}
    renewals = inputs["ods_renewal"].sort_values("renewal_id").itertuples()
    renewed = {row.loan_id: row.new_due_on for row in renewals if row.result == "获批"}
    fines = defaultdict(list)
    for loan in inputs["ods_loan"].itertuples():
        day, late = renewed.get(loan.loan_id, loan.due_on), 0
        while (day := day + timedelta(days=1)) <= min(loan.returned_on or today, today):
            late += not {(loan.branch, day), ("全馆", day)} & closed
        if late:
            fines[loan.reader_id].append(min(late * rules[loan.item_type].fen_per_day, rules[loan.item_type].cap_fen))
    rows = [(reader, len(fen), Decimal(sum(fen)) / 100) for reader, fen in fines.items()]
    return {"reader_fine": pd.DataFrame(rows, columns=["reader_id", "overdue_loans", "fine_yuan"])}
