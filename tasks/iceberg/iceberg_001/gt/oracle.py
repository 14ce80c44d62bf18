"""Plays, one by one, the changes that no earlier batch has delivered."""

import json
from datetime import date, datetime, timedelta

import pandas as pd


def expected(inputs, params):
    batch, log, mirror = int(params["batch"]), inputs["raw.helpdesk_changes"], inputs["lake.tickets"]
    log = log[(log["source_table"] == "public.tickets") & log["op"].notna()]
    applied = set(log[log["batch_id"] < batch]["lsn"])
    new = {m.lsn: m for m in log[log["batch_id"] == batch].itertuples() if m.lsn not in applied}
    tickets = {row["ticket_id"]: row for row in mirror.to_dict("records")}
    for lsn in sorted(new, key=lambda text: [int(half, 16) for half in text.split("/")]):
        ticket_id = json.loads(new[lsn].record_key)["id"]
        if new[lsn].op == "d":
            del tickets[ticket_id]
            continue
        row = json.loads(new[lsn].after_image)
        if row["description"] == "__debezium_unavailable_value":
            row["description"] = tickets[ticket_id]["description"]
        row["due_on"] = None if row["due_on"] is None else date(1970, 1, 1) + timedelta(row["due_on"])
        row["opened_at"] = datetime(1970, 1, 1) + timedelta(microseconds=row["opened_at"])
        tickets[ticket_id] = {**row, "ticket_id": ticket_id, "source_lsn": lsn}
    return {"lake.tickets": pd.DataFrame(list(tickets.values()), columns=mirror.columns)}
