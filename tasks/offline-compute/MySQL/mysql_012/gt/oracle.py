from datetime import date

import pandas as pd


def expected(inputs, params):
    today = date.fromisoformat(params["audit_date"])

    def within(day, first, last):
        return first <= day and (pd.isna(last) or day <= last)

    spells, names = inputs["hr_spell"].values.tolist(), inputs["hr_username"].values.tolist()
    working = {emp for emp, a, b in spells if within(today, a, b)}
    waived = {account for account, a, b in inputs["iam_waiver"].values if within(today, a, b)}
    manager = {
        e.emp_id: None if pd.isna(e.manager_id) else int(e.manager_id) for e in inputs["hr_employee"].itertuples()
    }
    rows = []
    for a in inputs["iam_account"].merge(inputs["iam_state"]).itertuples():
        if a.meaning != "启用" or a.account_id in waived:
            continue
        login = a.login.split("\\")[-1].split("@")[0].lower()
        owner = next((emp for name, emp, x, y in names if name == login and within(a.created_on, x, y)), None)
        if owner is None:
            rows.append((a.account_id, "NO_OWNER", None, None, None))
        elif owner not in working:
            handler = manager[owner]
            while handler and handler not in working:
                handler = manager[handler]
            left = max(b for emp, _, b in spells if emp == owner and pd.notna(b) and b < today)
            rows.append((a.account_id, "LEAVER", owner, (today - left).days, handler))
    return {
        "iam_finding": pd.DataFrame(rows, columns=["account_id", "finding", "emp_id", "days_overdue", "handler_id"])
    }
