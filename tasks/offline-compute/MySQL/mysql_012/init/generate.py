from datetime import date, timedelta

import pandas as pd


def generate(rng, params):
    today = date.fromisoformat(params["audit_date"])

    def ago(days):
        return None if days is None else today - timedelta(days=int(days))

    staff, spells, names, accounts = [], [], [], []
    states = {"AD": ("512", "514"), "VPN": ("1", "0"), "ERP": ("0", "1")}
    for emp in range(1, 141):
        staff.append((emp, emp // 2 or None))
        left = rng.integers(1, 200)
        career = [
            [(900, None)],
            [(900, left)],
            [(900, 400), (300, None)],
            [(900, 500), (450, left)],
            [(900, 0)],
            [(900, left), (-10, None)],
            [(900, -20)],
        ][emp % 7]
        spells += [(emp, ago(a), ago(b)) for a, b in career]
        name = f"{['zhangwei', 'lina', 'wangfang', 'liuyang'][emp % 4]}{emp}"
        recycled = emp % 7 == 1
        names.append((name, emp, ago(900), ago(left) if recycled else None))
        if recycled:
            staff.append((emp + 1000, 2))
            spells.append((emp + 1000, ago(left - 1), None))
            names.append((name, emp + 1000, ago(left - 1), None))
            accounts.append(("VPN", name, "1", ago(left - 1)))
        for app, login in [("AD", f"CORP\\{name.title()}"), ("VPN", name), ("ERP", f"{name.upper()}@corp.example")]:
            accounts.append((app, login, states[app][int(rng.random() < 0.25)], ago(rng.integers(600, 900))))
        if emp % 10 == 0:
            accounts.append(("VPN", name if emp % 20 else f"test{emp}", "1", ago(1000)))
    accounts = [(n + 1, *a) for n, a in enumerate(accounts)]
    waivers = [(a[0], ago(60), ago([1, 0, -30][a[0] % 3])) for a in accounts[::8]] + [(None, ago(5), ago(-5))]
    meanings = [(app, s, m) for app in states for s, m in zip(states[app], ["启用", "停用"], strict=True)]
    return {
        "hr_employee": pd.DataFrame(staff, columns=["emp_id", "manager_id"]),
        "hr_spell": pd.DataFrame(spells, columns=["emp_id", "hired_on", "last_day"]),
        "hr_username": pd.DataFrame(names, columns=["username", "emp_id", "held_from", "held_to"]),
        "iam_account": pd.DataFrame(accounts, columns=["account_id", "app", "login", "state", "created_on"]),
        "iam_state": pd.DataFrame(meanings, columns=["app", "state", "meaning"]),
        "iam_waiver": pd.DataFrame(waivers, columns=["account_id", "valid_from", "valid_to"]),
        "hr_badge": pd.DataFrame([(e, "杭州") for e, _ in staff], columns=["emp_id", "office"]),
    }
