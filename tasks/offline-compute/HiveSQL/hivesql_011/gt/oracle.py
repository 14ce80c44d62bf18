"""Updates each order in turn."""

import json
from collections import defaultdict
from decimal import Decimal

import pandas as pd

OPEN = "9999-12-31"


def earliest(*times):
    return min((time for time in times if isinstance(time, str)), default=None)


def expected(inputs, params):
    today = params["bizdate"]
    orders = {row["order_id"]: row for row in inputs["dwd.order_fulfilment_acc"].to_dict("records")}
    labels = list(inputs["ods.wms_label"].itertuples())
    arrived = defaultdict(list)
    for event in inputs["ods.order_event_di"].itertuples():
        if event.dt == today:
            detail = json.loads(event.detail)
            if detail.get("source") == "app":  # In pence, as the same orders' payments show.
                detail["amount"] = Decimal(detail["amount"]).scaleb(-2)
            elif detail.get("source") == "kestrel":
                printings = [label for label in labels if label.label_no == detail["parcel"]]
                box = next(label.printed_at for label in printings if label.order_id == event.order_id)
                for label in printings:
                    if label.printed_at == box:
                        arrived[label.order_id].append(("delivery", event.event_time, {"parcel": label.parcel}))
                continue
            arrived[event.order_id].append((event.event_type, event.event_time, detail))
            if event.event_type == "created" and event.order_id not in orders:
                orders[event.order_id] = {
                    "order_id": event.order_id,
                    "amount": Decimal(detail["amount"]),
                    "parcel_cnt": detail["parcel_cnt"],
                    "created_at": event.event_time,
                    "dt": OPEN,
                }
    for number, order in orders.items():
        if order["dt"] != OPEN:
            continue
        paid, shipped, cancelled = earliest(order.get("paid_at")), earliest(order.get("shipped_at")), None
        delivered = dict(order.get("delivered") or {})
        for kind, time, detail in arrived[number]:
            if kind == "payment" and detail["result"] == "ok":
                paid = earliest(paid, time)
            elif kind == "shipment":
                shipped = earliest(shipped, time)
            elif kind == "delivery":
                delivered[detail["parcel"]] = earliest(delivered.get(detail["parcel"]), time)
            elif kind == "cancellation":
                cancelled = earliest(cancelled, time)
        order.update(paid_at=paid, shipped_at=shipped, delivered=delivered or None)
        if cancelled and (shipped is None or cancelled < shipped):
            order.update(status="cancelled", closed_at=cancelled, dt=today)
        elif len(delivered) >= order["parcel_cnt"]:
            order.update(status="completed", closed_at=max(delivered.values()), dt=today)
        else:
            order.update(status="shipped" if shipped else "paid" if paid else "created", closed_at=None)
    return {"dwd.order_fulfilment_acc": pd.DataFrame(orders.values())}
