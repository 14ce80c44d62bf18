from datetime import datetime, timedelta

import pandas as pd

START = datetime(2024, 5, 9, 9, 0)
LEVELS = ["低", "中", "高"]
CHANNELS = [
    ("网银", "核心系统直连。"),
    ("柜面", "核心系统直连，大额需双人复核。"),
    ("银联", "五月并入，凭介质交易，实时到账。"),
    ("企业直联", "五月并入，付款和收款都可以发起。报文先写发起方、后写对手方，金额以发起方付出为正。"),
]
# 一笔入账之后的各次冲正：冲的是第几笔（0 是入账本身），以及结果。
UNDOINGS = [
    [(0, "成功"), (1, "成功")],
    [(0, "成功"), (1, "失败")],
    [(0, "成功"), (1, "成功"), (2, "成功")],
    [(0, "成功"), (1, "成功"), (0, "成功")],
]


def as_reported(transfers, cards, rng):
    """银联渠道用卡号指代本行账户；企业直联里由收款方发起的交易，双方对调，金额为负。"""
    for row in transfers:
        row["channel"] = CHANNELS[int(rng.integers(0, 2 if row["arrives"] < 1500 else 4))][0]
        payer, payee = row["from_acc"], row["to_acc"]
        if row["channel"] == "银联":
            row.update(from_acc=cards.get(payer, payer), to_acc=cards.get(payee, payee))
        elif row["channel"] == "企业直联" and rng.random() < 0.6:
            row.update(from_acc=payee, to_acc=payer, amount="-" + row["amount"])
    return transfers


def in_arrival_order(rows):
    frame = pd.DataFrame(rows).sort_values("arrives", kind="stable", ignore_index=True)
    return frame.drop(columns="arrives").assign(seq=range(1, len(frame) + 1))


def generate(rng, params):
    floor = int(params["min_inflow"])
    transfers, reversals, ratings, taken = [], [], [], set()

    def stamped(column, second, **values):
        return {**values, column: START + timedelta(seconds=second), "arrives": second + int(rng.integers(0, 55))}

    def next_id():
        return f"Z{len(transfers) + len(reversals):05d}"

    def reverse(txn, second, outcome):
        own = next_id()
        reversals.append(stamped("reverse_time", second, txn_id=own, orig_txn_id=txn, outcome=outcome))
        return own

    def send(payer, payee, yuan, second, outcomes=()):
        while (payer, second) in taken or (payee, second) in taken:
            second += 1
        taken.update([(payer, second), (payee, second)])
        txn = next_id()
        transfers.append(stamped("txn_time", second, txn_id=txn, from_acc=payer, to_acc=payee, amount=f"{yuan:.2f}"))
        for k, outcome in enumerate(outcomes, 1):
            reverse(txn, second + 1500 * k, outcome)
        return second

    def scatter(account, yuan, second, story):
        """把一笔入账分六次转出。"""
        for k, share in enumerate([0.3, 0.2, 0.15, 0.17, 0.1, 0.06]):
            second += int(rng.integers(40, 240))
            payee, outcomes = f"X{rng.integers(100, 999)}{k}", ()
            if story == "同一收款人" and k < 4:
                payee = f"A{70 + k // 3}-{k % 2}"
            elif story == "互转" and k == 1:
                payee = account[:-1] + "1"
            elif story == "冲正" and k in (1, 2):
                outcomes = ("失败", "失败") if k == 1 else ("失败", "成功")
            elif story == "再入账" and k == 1:
                send("X0002", account, floor * 1.05, second - 20)
            if story == "下游" and k in (0, 5):
                payee = f"A{int(account[1:3]) + 40 + k // 5}-0"
                scatter(payee, yuan * share, second, "普通")
            send(account, payee, yuan * share, second, outcomes)

    stories = ["普通", "同一收款人", "互转", "冲正", "再入账", "下游", "小额", "入账冲正", "压线"]
    for n in range(27):
        account = f"A{n:02d}-0"
        for turn in range(3):
            story, second = stories[(n + 3 * turn) % 9], 600 + turn * 9000 + int(rng.integers(0, 4000))
            yuan = floor * {"下游": 18, "小额": 0.9, "压线": 1}.get(story, 1.5)
            yuan += 0 if story == "压线" else int(rng.integers(0, 40)) * 100
            second = send(f"X00{n % 7}1", account, yuan, second, ("成功",) if story == "入账冲正" else ())
            if story == "压线":
                for k, (share, wait) in enumerate([(0.3, 100), (0.2, 900), (0.4, 1800 + n % 2)]):
                    send(account, f"X8{n:02d}{k}", yuan * share, second + wait)
            else:
                scatter(account, yuan, second, story)
            if n % 4 and (n + turn) % 3:
                rated = second + [0, -300, 30][n % 3]
                ratings.append(stamped("rate_time", rated, cust_id=f"K{n:02d}", risk_level=LEVELS[(n + turn * 2) % 3]))
    for k, steps in enumerate(UNDOINGS):
        account, second = f"A{30 + k}-0", 17000 + int(rng.integers(0, 3000))
        send("X0031", account, floor * 2, second)
        chain = [transfers[-1]["txn_id"]]
        for step, (target, outcome) in enumerate(steps, 1):
            chain.append(reverse(chain[target], second + 2000 + 400 * step, outcome))
        scatter(account, floor * 2, second, "普通")
    for n, levels in [(35, "高低"), (36, "低高")]:  # 入账夹在两次评级之间，后一次评级先到。
        second = send("X0041", f"A{n}-0", floor * 2, 15000 + int(rng.integers(0, 3000)))
        for level, rated, arrives in zip(levels, (-10, 15), (40, 20), strict=True):
            rating = stamped("rate_time", second + rated, cust_id=f"K{n}", risk_level=level)
            ratings.append(rating | {"arrives": second + arrives})
        scatter(f"A{n}-0", floor * 2, second, "普通")
    for k in range(4):
        send("X0011", f"X50{k}", floor / 2, 2000 + k * 60)
    send("A79-0", "X0011", floor * 2, 1990)
    for _ in range(300):
        payer, payee = rng.choice(range(72, 100), 2, replace=False)
        send(f"A{payer}-0", f"A{payee}-1", rng.lognormal(6, 1), int(rng.integers(0, 25000)))
    accounts = [(f"A{n:02d}-{k}", f"K{n:02d}", f"B{n % 2}") for n in range(100) for k in (0, 1)]
    cards = {
        row[0]: f"62{number:06d}" for row, number in zip(accounts, rng.choice(10**6, 200, replace=False), strict=True)
    }
    accounts = [(*row, cards[row[0]]) for row in accounts]
    return {
        "dwd_transfer": in_arrival_order(as_reported(transfers, cards, rng)),
        "dwd_reversal": in_arrival_order(reversals),
        "dwd_risk_rating": in_arrival_order(ratings),
        "dim_account": pd.DataFrame(accounts, columns=["acc_no", "cust_id", "branch_cd", "medium_no"]),
        "dim_channel": pd.DataFrame(CHANNELS, columns=["channel", "remark"]),
        "dim_branch": pd.DataFrame({"branch_cd": ["B0", "B1"], "branch_name": ["西湖支行", "滨江支行"]}),
    }
