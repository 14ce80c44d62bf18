import re
from collections import Counter
from datetime import date, timedelta
from decimal import Decimal

import pandas as pd

KINDS = dict.fromkeys(["支付", "消费", "charge"], "PAY") | dict.fromkeys(["退款", "退货", "refund"], "REFUND")


def subsidy(memo):
    return sum(int(Decimal(yuan) * 100) for yuan in re.findall("立减(.+?)元", str(memo)))


def expected(inputs, params):
    day = date.fromisoformat(params["bill_date"])
    old = inputs["rec_break"].astype(object)
    ledger = {(r["channel"], r["trade_no"], r["biz_type"]): r for r in old.where(old.notna(), None).to_dict("records")}
    daily = inputs["rec_daily"].values.tolist()
    moved = set(inputs["pay_status"].query("funds_moved == 1").status)
    files, lines = inputs["bill_file"], inputs["bill_line"]
    txns = inputs["pay_txn"].copy()
    txns.loc[txns.finished_at - txns.created_at > timedelta(hours=1), "finished_at"] -= timedelta(hours=8)
    for c in inputs["pay_channel"].itertuples():
        shift = timedelta(hours=c.utc_offset_hours - c.cut_hour)
        ours, theirs = Counter(), Counter()
        for t in txns.itertuples():
            if t.channel == c.channel and t.status in moved and (t.finished_at + shift).date() == day:
                ours[c.channel, t.trade_no, t.biz_type] += t.amount_fen
        good = files[(files.channel == c.channel) & (files.bill_date == day) & (files.check_result == "通过")]
        bill = lines[lines.file_id == good.sort_values("version").file_id.iloc[-1]]
        scale = 100 if c.amount_unit == "元" else 1
        for b in bill.drop(columns="line_no").drop_duplicates().itertuples():
            if b.kind in KINDS:
                listed = abs(int(Decimal(b.amount.replace(",", "")) * scale))
                theirs[c.channel, b.trade_no.strip("` "), KINDS[b.kind]] += listed + subsidy(b.memo)
        matched = 0
        for key in ours | theirs:
            a, b, row = ours.get(key), theirs.get(key), ledger.get(key)
            if a == b:
                matched += 1
            elif row is None:
                kind = "AMOUNT" if a and b else "SHORT" if a else "LONG"
                ledger[key] = dict(zip(old.columns, (*key, kind, a, b, "OPEN", day, None), strict=True))
            elif row["status"] == "OPEN":
                row.update({"our_fen": a} if a else {"their_fen": b})
                row.update(
                    {"status": "CLEARED", "closed_on": day}
                    if row["our_fen"] == row["their_fen"]
                    else {"break_type": "AMOUNT"}
                )
        for row in ledger.values():
            waiting = row["channel"] == c.channel and row["status"] == "OPEN" and row["break_type"] != "AMOUNT"
            if waiting and (day - row["opened_on"]).days >= c.hold_days:
                row["status"] = "ESCALATED"
        daily.append(
            [
                day,
                c.channel,
                matched,
                *(sum(v if k[2] == "PAY" else -v for k, v in side.items()) for side in (ours, theirs)),
            ]
        )
    return {
        "rec_break": pd.DataFrame(list(ledger.values())),
        "rec_daily": pd.DataFrame(
            daily, columns=["bill_date", "channel", "matched_cnt", "our_net_fen", "their_net_fen"]
        ),
    }
