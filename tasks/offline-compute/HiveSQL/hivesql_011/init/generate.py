"""Orders at each stage of fulfilment, and what arrives for them on the business date."""

import json
from datetime import datetime, timedelta

import pandas as pd

OPEN = "9999-12-31"
CREATED, PAID, SHIPPED, CANCELLED = "created", "payment", "shipment", "cancellation"
# The stage that the table holds, the parcel count, and the day's events as (type, hour, detail).
STORIES = [
    (None, 1, [(CREATED, 2, None), (PAID, 3, "declined"), (PAID, 4, "ok")]),
    (None, 2, [(CREATED, 5, None), (CREATED, 5, None), (CANCELLED, 6, None), (CANCELLED, 8, None)]),
    (None, 1, [(CREATED, 1, None), (PAID, 2, "ok"), (SHIPPED, 8, "P1"), ("delivery", 19, "P1")]),
    (None, 1, [(PAID, 7, "ok")]),
    ("created", 1, []),
    ("created", 2, [(PAID, 9, "declined")]),
    ("paid", 2, [(SHIPPED, 9, "P2"), (SHIPPED, 12, "P1"), (CANCELLED, 10, None)]),
    ("paid", 1, [(CANCELLED, 7, None), (SHIPPED, 9, "P1"), ("delivery", 20, "P1")]),
    ("paid", 1, [(PAID, -70, "ok"), (SHIPPED, 11, "P1"), (CANCELLED, 11, None)]),
    ("shipped", 1, [(CANCELLED, -55, None)]),
    ("shipped", 2, [("delivery", 10, "P1"), ("delivery", 14, "P1"), (CANCELLED, 15, None)]),
    ("partial", 2, [("delivery", 13, "P2"), ("delivery", 16, "P1")]),
    ("partial", 2, [("delivery", 9, "P1")]),
    ("partial", 2, [("delivery", -30, "P2"), (SHIPPED, -52, "P2")]),
    ("partial", 3, [("delivery", -28, "P1"), ("delivery", 12, "P3")]),
    ("completed", 1, [(CANCELLED, -58, None), ("delivery", -40, "P1")]),
    ("completed", 1, [(CREATED, -80, None)]),
]
STAGES = ["created", "paid", "shipped", "partial", "completed"]


def shared_labels(day, rng):
    """Boxes that hold parcels of two orders, and label numbers that the carrier gives out a second time."""

    def at(hour):
        return str(day + timedelta(hours=hour, minutes=17))

    orders, events, labels = [], [], []
    for k in range(6):
        label, scanned, other = f"{rng.integers(10, 99)}{20000 + k}0", 410510 + 2 * k, 410511 + 2 * k
        # The hours at which the label was printed for each order, and that of the scan.
        mine, theirs, scan = [(-51, -51, 11), (-51, -1500, 12), (-51, 9, -20)][k % 3]
        for order, printed, parcels in [(scanned, mine, 1), (other, theirs, 1 + k // 3)]:
            times = [at(min(printed, -51) - 30), at(min(printed, -51) - 9), at(printed + 1) if printed < 0 else None]
            status = "shipped" if printed < 0 else "paid"
            orders.append((order, f"{rng.lognormal(4, 0.8):.2f}", parcels, status, *times, None, None, OPEN))
            labels.append((label, order, f"P{parcels}", at(printed)))
        detail = json.dumps({"parcel": label, "source": "kestrel"})
        events.append((scanned, "delivery", at(scan), detail, str(day.date())))
    return orders, events, labels


def generate(rng, params):
    day = datetime.fromisoformat(params["bizdate"])
    orders, events, labels = [], [], []
    for n in range(510):
        stage, parcels, story = STORIES[n % 17 if n < 340 else int(rng.choice([0, 0, 2, 4, 11, 15]))]
        order, amount = 410000 + n, f"{rng.lognormal(4, 0.8):.2f}"
        base = day + timedelta(seconds=int(rng.integers(3600)))
        at = {hour: str(base + timedelta(hours=hour)) for hour in range(-80, 24) if stage or hour > 0}
        if stage:
            reached, done = STAGES.index(stage), stage == "completed"
            times = [at[hour] if reached >= step else None for step, hour in enumerate([-80, -60, -50])]
            delivered = {"P1": at[-20]} if reached >= 3 else None
            status = "shipped" if stage == "partial" else stage
            closing = (at[-20], at[-20][:10]) if done else (None, OPEN)
            orders.append((order, amount, parcels, status, *times, delivered, *closing))
        printed = {f"P{k + 1}": f"{rng.integers(10, 99)}{n * 7919 % 10007:05d}{k}" for k in range(parcels)}
        labels += [(label, order, parcel, at[-53] if stage else at[1]) for parcel, label in printed.items()]
        for kind, hour, detail in story:
            fields = {
                CREATED: {"amount": amount, "parcel_cnt": parcels},
                PAID: {"result": detail, "gbp": amount},
                CANCELLED: {},
            }
            sent = fields.get(kind, {"parcel": detail})
            if kind == CREATED:  # The app counts in pence.
                app = n > 17 and n % 5 < 2
                sent |= {"source": "app", "amount": str(int(amount.replace(".", "")))} if app else {"source": "web"}
            elif kind == "delivery":  # One carrier knows a parcel only by its label.
                by_label = n > 17 and (n + hour) % 3 == 0
                sent |= {"source": "kestrel", "parcel": printed[detail]} if by_label else {"source": "own-fleet"}
            events.append((order, kind, at[hour], json.dumps(sent), str(day.date())))
        if n % 17 == 4:
            tomorrow = base + timedelta(hours=25)
            events.append(
                (order, PAID, str(tomorrow), json.dumps({"result": "ok", "gbp": amount}), str(tomorrow.date()))
            )
    for rows, more in zip((orders, events, labels), shared_labels(day, rng), strict=True):
        rows += more
    columns = "order_id amount parcel_cnt status created_at paid_at shipped_at delivered closed_at dt"
    return {
        "ods.wms_label": pd.DataFrame(labels, columns=["label_no", "order_id", "parcel", "printed_at"]),
        "ods.order_event_di": pd.DataFrame(events, columns=["order_id", "event_type", "event_time", "detail", "dt"]),
        "dwd.order_fulfilment_acc": pd.DataFrame(orders, columns=columns.split()),
    }
