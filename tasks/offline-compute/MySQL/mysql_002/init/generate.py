from datetime import date, datetime, time, timedelta

import pandas as pd


def generate(rng, params):
    day = date.fromisoformat(params["bill_date"])
    channels = [("WX", 8, 0, 2, "元"), ("UNION", 8, 23, 3, "分"), ("INTL", -5, 0, 4, "元")]
    txns, files, lines, breaks, daily = [], [], [], [], []
    for channel, offset, cut, hold, _ in channels:
        start = datetime.combine(day, time(cut)) - timedelta(hours=offset)
        bill = []
        for i in range(192 if channel == "WX" else 96):
            if i % 2 == 0:
                stem = f"{i:03}{rng.integers(10**6):06}"
            trade = f"T{stem}{'aA'[i % 2]}"
            biz = "REFUND" if i % 5 == 0 else "PAY"
            fen = int(rng.integers(500, 300000))
            case = i % 16
            at = start + timedelta(seconds=0 if case == 0 else int(rng.integers(86400)))
            if case == 1:
                at = start + timedelta(days=1)
            if case in (4, 5, 6):  # our side belongs to an earlier bill
                age = 5 if case == 6 else hold if case == 4 else 1
                at -= timedelta(days=age)
                breaks.append(
                    (
                        channel,
                        trade,
                        biz,
                        "SHORT",
                        fen,
                        None,
                        "ESCALATED" if case == 6 else "OPEN",
                        day - timedelta(days=age),
                        None,
                    )
                )
            if case in (7, 8):  # their side does
                breaks.append(
                    (
                        channel,
                        trade,
                        biz,
                        "LONG",
                        None,
                        fen,
                        "OPEN",
                        day - timedelta(days=int(1 + i // 16 % hold)),
                        None,
                    )
                )
            if case != 8:
                txns.append((len(txns), channel, trade, biz, fen, 40 if case == 9 else 25 if case == 10 else 20, at))
            if case not in (2, 7, 8):
                bill.append((trade, biz, fen + (100 if case in (3, 5) else 0)))
            if case == 10 and biz == "PAY":
                txns.append((len(txns), channel, trade, "REFUND", fen, 20, at))
                bill.append((trade, "REFUND", fen))
            if case == 11:
                bill.append(bill[-1])
        bill = [(*line, None) for line in bill]
        for i in range(200, 206) if channel != "INTL" else []:
            trade, fen = f"T{i}{rng.integers(10**6):06}a", int(rng.integers(3000, 90000))
            at = start + timedelta(seconds=int(rng.integers(80000)))
            if i < 202:  # a refund in two equal parts, of which the channel lists both or one
                for part in (1, 2):
                    txns.append((len(txns), channel, trade, "REFUND", fen, 20, at + timedelta(minutes=40 * part)))
                bill += [(trade, "REFUND", fen, f"退款单R{i}{part}") for part in ((1, 2, 2) if i == 200 else (1,))]
            elif i < 204:  # today's part agrees, while an earlier one is still missing
                age = timedelta(days=1 if i == 202 else hold)
                breaks.append((channel, trade, "REFUND", "SHORT", fen, None, "OPEN", day - age, None))
                for finished in (at - age, at):
                    txns.append((len(txns), channel, trade, "REFUND", fen, 20, finished))
                bill.append((trade, "REFUND", fen, f"退款单R{i}2"))
            else:
                memo, off = [("手续费0.60元月结，渠道立减2.38元", 238), ("渠道立减0.88元，银行立减5.00元", 588)][i % 2]
                txns.append((len(txns), channel, trade, "PAY", fen, 20, at))
                bill.append((trade, "PAY", fen - off, memo))
        bill.append(("FEE001", "FEE", 1250, None))
        for version, verdict, content in [
            (1, "通过", [(t, b, f + 1, m) for t, b, f, m in bill[::2]]),
            (2, "通过", bill),
            (3, "摘要不符", bill[:20]),
        ]:
            files.append((len(files) + 1, channel, day, version, verdict))
            for n, (trade, biz, full, memo) in enumerate(content):
                fen = full
                if not memo and channel != "INTL" and biz == "PAY" and int(trade[1:4]) >= 48 and fen > 2000:
                    if fen % 3 == 0:  # the channel pays this part, and lists only what the buyer paid
                        subsidy = 88 + fen % 7 * 150
                        fen, memo = fen - subsidy, f"渠道立减{subsidy / 100:.2f}元"
                    elif fen % 3 == 1:
                        memo = f"手续费{fen * 6 // 1000 / 100:.2f}元月结"
                if channel == "WX":
                    row = (f"`{trade}", {"PAY": "支付", "REFUND": "退款", "FEE": "手续费"}[biz], f"{fen / 100:,.2f}")
                elif channel == "UNION":
                    row = (f"{trade}  ", {"PAY": "消费", "REFUND": "退货", "FEE": "服务费"}[biz], f"{fen:012}")
                else:
                    row = (
                        trade,
                        {"PAY": "charge", "REFUND": "refund", "FEE": "fee"}[biz],
                        f"{fen / (100 if biz == 'PAY' else -100):.2f}",
                    )
                lines.append((len(files), n + 1, *row, memo))
        files.append((len(files) + 1, channel, day - timedelta(days=1), 4, "通过"))
        daily += [
            (day - timedelta(days=d), channel, int(rng.integers(50, 99)), 910000 + d, 908000 + d) for d in range(1, 6)
        ]
    # A channel that had no trades today, and still has a break to wait for.
    channels.append(("JD", 8, 0, 2, "元"))
    files.append((len(files) + 1, "JD", day, 1, "通过"))
    breaks.append(("JD", "T300417702a", "PAY", "LONG", None, 4990, "OPEN", day - timedelta(days=2), None))
    for n, (*head, at) in enumerate(txns):
        new = n >= 60 and n % 5 < 3  # the new gateway writes Beijing time
        created = at - timedelta(seconds=int(rng.integers(3, 110)))
        txns[n] = (*head, at + timedelta(hours=8 * new), created, "gw2" if new else "gw1")
    statuses = [(20, "成功", 1), (25, "支付成功，其后发生退款", 1), (40, "超时关闭", 0)]
    return {
        "pay_channel": pd.DataFrame(
            channels, columns=["channel", "utc_offset_hours", "cut_hour", "hold_days", "amount_unit"]
        ),
        "pay_status": pd.DataFrame(statuses, columns=["status", "label", "funds_moved"]),
        "pay_txn": pd.DataFrame(
            txns,
            columns=[
                "txn_id",
                "channel",
                "trade_no",
                "biz_type",
                "amount_fen",
                "status",
                "finished_at",
                "created_at",
                "gateway",
            ],
        ),
        "bill_file": pd.DataFrame(files, columns=["file_id", "channel", "bill_date", "version", "check_result"]),
        "bill_line": pd.DataFrame(lines, columns=["file_id", "line_no", "trade_no", "kind", "amount", "memo"]),
        "rec_break": pd.DataFrame(
            breaks,
            columns=[
                "channel",
                "trade_no",
                "biz_type",
                "break_type",
                "our_fen",
                "their_fen",
                "status",
                "opened_on",
                "closed_on",
            ],
        ),
        "rec_daily": pd.DataFrame(
            daily, columns=["bill_date", "channel", "matched_cnt", "our_net_fen", "their_net_fen"]
        ),
    }
