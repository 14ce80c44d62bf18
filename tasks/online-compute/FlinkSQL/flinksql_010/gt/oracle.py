import re

import pandas as pd

LETTERS = {"login_failed": "F", "login_ok": "L", "page_view": "V"}
LETTERS |= dict.fromkeys(["email_changed", "password_changed", "payout_changed"], "C")
COLUMNS = ["account_id", "login_time", "first_failure", "failures", "device_id", "change_type", "account_tier"]


def expected(inputs, params):
    events = inputs["account_events"].sort_values("seq")
    behind = events["event_time"].cummax() - events["event_time"]
    events = events[(behind < pd.Timedelta(seconds=45)) & (events["event_type"] != "token_refresh")]
    snapshots = inputs["accounts"].sort_values("snapshot_date")
    tiers = dict(zip(snapshots["account_id"], snapshots["account_tier"], strict=True))
    alerts = []
    for account, own in events.sort_values("event_time").groupby("account_id"):
        rows = list(own.itertuples())
        for found in re.finditer("(F{3,})LV*C", "".join(LETTERS.get(row.event_type, "x") for row in rows)):
            first, last, login, change = (
                rows[i] for i in (found.start(), found.end(1) - 1, found.end(1), found.end() - 1)
            )
            if (
                login.device_id == last.device_id
                and (login.event_time - last.event_time).total_seconds() <= 120
                and (change.event_time - login.event_time).total_seconds() <= 600
            ):
                story = (login.event_time, first.event_time, len(found[1]), login.device_id, change.event_type)
                alerts.append((account, *story, tiers.get(account, "new")))
    return {"takeover_alerts": pd.DataFrame(alerts, columns=COLUMNS)}
