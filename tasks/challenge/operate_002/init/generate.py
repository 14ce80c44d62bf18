from collections import defaultdict
from datetime import date, timedelta
from itertools import count

import pyarrow as pa

DEALERS = {1: 5, 2: 30, 3: 180, 4: 900, 5: 3600}
DAYS, ORDERS_A_DAY, NIGHTS = 90, 36, 9
FAULTS = {3: {"skip": True}, 5: {"stop_after": "each"}, 7: {"skip": True, "stop_after": 20}, 8: {"stop_after": 27}}
INT, DATE = pa.int32(), pa.date32()
COLUMNS = {
    "dealer_changes": {"lsn": INT, "dealer_id": INT, "tier": INT, "parent_id": INT},
    "order_changes": {
        "lsn": INT, "order_id": INT, "dealer_id": INT, "status": pa.string(), "paid_on": DATE, "amount_fen": INT
    },
}  # fmt: skip


def generate(rng, params):
    first = date.fromisoformat(params["run_date"])
    lsns, order_ids = count(1), count(500_001)
    dealer_ids = iter((rng.permutation(20_000) + 10_000).tolist())
    landing = {table: defaultdict(list) for table in COLUMNS}
    tiers, dealers, orders = defaultdict(list), {}, []

    def pick(items):
        return items[rng.integers(len(items))]

    def emit(night, row, **changes):
        event = row | changes | {"lsn": next(lsns)}
        landing["order_changes" if "order_id" in row else "dealer_changes"][night].append(event)
        return event

    def place(night, dealer, tier, parent=None):
        parent = parent or (pick(tiers[tier - 1]) if tier > 1 else None)
        dealers[dealer] = emit(night, {"dealer_id": dealer, "tier": tier, "parent_id": parent})
        return dealer

    def join(night, tier):
        tiers[tier].append(dealer := place(night, next(dealer_ids), tier))
        return dealer

    def order(night, day, **changes):
        row = {"order_id": next(order_ids), "dealer_id": pick(tiers[5]), "status": "已支付", "paid_on": day}
        orders.append(event := emit(night, row | {"amount_fen": 100 + int(rng.lognormal(12, 1))}, **changes))
        return event

    def earlier_order(counted, today):
        return pick([row for row in orders if ((today - row["paid_on"]).days < 60) == counted])

    backlog = -2
    for tier, size in DEALERS.items():
        for _ in range(size):
            join(backlog, tier)
    for age in range(DAYS, 0, -1):
        for _ in range(rng.poisson(ORDERS_A_DAY)):
            day = first - timedelta(age)
            row = order(max(backlog, 1 - age), day)
            if age > 3 and rng.random() < 0.04:
                emit(backlog, row, status="已退款")

    for night in range(1, NIGHTS + 1):
        today = first + timedelta(night - 1)
        # A branch moves on the same night as one of its own stores, and as an order of that store lands.
        store = earlier_order(True, today)["dealer_id"]
        county = dealers[store]["parent_id"]
        place(night, dealers[county]["parent_id"], 3)
        place(night, county, 4)
        place(night, store, 5, parent=join(night, 4) if night % 2 else None)
        order(night, today, dealer_id=store)
        order(night, today, dealer_id=join(night, 5))
        wanderer = pick(tiers[4])
        place(night + int(rng.choice([0, 1, 3])), wanderer, 4)  # The next move overtakes it.
        place(night, wanderer, 4)
        if night % 3 == 1:
            place(night, pick(tiers[2]), 2)

        for _ in range(rng.poisson(ORDERS_A_DAY - 6)):
            order(night + int(rng.choice([0, 0, 0, 0, 1, 2])), today)
        unpaid = {"order_id": next(order_ids), "dealer_id": store, "paid_on": None, "amount_fen": 88_800}
        emit(night + 2, unpaid, status="待支付")
        emit(night, unpaid, status="已支付", paid_on=today)
        for again in (1, 3):
            emit(night, refunded := earlier_order(True, today), status="已退款")
            landing["order_changes"][night + again].append(refunded)
        emit(night, earlier_order(True, today), dealer_id=pick(tiers[5]), amount_fen=int(rng.integers(100, 10**6)))
        emit(night, earlier_order(True, today), paid_on=today - timedelta(70))
        emit(night, earlier_order(False, today), paid_on=today - timedelta(int(rng.integers(57, 60))))
        emit(night, earlier_order(False, today), status="已退款")
        order(night, today - timedelta(60))

    def landed(table, *nights):
        rows = {
            (night, row["lsn"]): row | {"landed_on": first + timedelta(night - 1)}
            for night in nights
            for row in landing[table][night]
        }
        return pa.Table.from_pylist(list(rows.values()), pa.schema(COLUMNS[table] | {"landed_on": DATE}))

    yield {table: landed(table, *range(backlog, 2)) for table in COLUMNS}
    for night in range(2, NIGHTS + 1):
        yield {
            "params": {"run_date": first + timedelta(night - 1)},
            "expire": dict.fromkeys(COLUMNS, "landed_on < DATE '${run_date}' - 2"),
            "arrive": {table: landed(table, night) for table in COLUMNS},
            **FAULTS.get(night, {}),
        }
