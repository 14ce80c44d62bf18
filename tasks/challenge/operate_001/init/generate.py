from datetime import date, timedelta
from itertools import count

import numpy as np
import pyarrow as pa

SKUS, SPARE_SKUS, HISTORY, DAYS = 2600, 30, 80_000, 365
CATEGORIES = [
    "bolts",
    "cables",
    "doors",
    "glue",
    "lamps",
    "locks",
    "paint",
    "pipes",
    "seeds",
    "tiles",
    "timber",
    "tools",
]
FAULTS = {3: {"skip": True}, 4: {"skip": True, "stop_after": 3}, 6: {"stop_after": "each"}, 8: {"stop_after": [2, 4]}}
NIGHTS = 9
COLUMNS = pa.schema(
    {"lsn": pa.int32(), "op": pa.string(), "movement_id": pa.int32(), "sku": pa.int32(), "moved_on": pa.date32(),
     "qty": pa.int32(), "unit_cents": pa.int32(), "landed_on": pa.date32()}
)  # fmt: skip


def generate(rng, params):
    first = date.fromisoformat(params["run_date"])
    skus = rng.choice(np.arange(10_000, 100_000), SKUS + SPARE_SKUS, replace=False)
    standard = rng.integers(80, 9000, len(skus))
    products = pa.table({"sku": skus, "category": rng.choice(CATEGORIES, len(skus)), "standard_cents": standard})
    demand = rng.uniform(0.2, 1.8, SKUS)

    def movements(ids, days):
        product = rng.choice(SKUS, len(ids), p=demand / demand.sum())
        issue = rng.random(len(ids)) < 0.75
        cost = (standard[product] * rng.uniform(0.7, 1.3, len(ids))).astype(int)
        qty = np.where(issue, -rng.integers(1, 21, len(ids)), rng.integers(20, 61, len(ids)))
        values = [ids, ["U"] * len(ids), ids, skus[product], days, qty, pa.array(cost, mask=issue)]
        return pa.table([*values, [first - timedelta(3)] * len(ids)], names=COLUMNS.names).cast(COLUMNS)

    ages = np.sort(rng.integers(3, DAYS, HISTORY))[::-1]
    history = movements(np.arange(1, HISTORY + 1), np.datetime64(first) - ages)
    lsns, ids, spare = count(HISTORY + 1), count(HISTORY + 1), iter(skus[SKUS:].tolist())
    olds = iter(history.take(rng.choice(HISTORY, 400, replace=False)).to_pylist())
    landing = {night: [] for night in range(1, NIGHTS + 4)}

    def emit(night, row, **changes):
        landing[night].append(event := row | changes | {"lsn": next(lsns)})
        return event

    def cancel(night, row):
        emit(night, {"op": "D", "movement_id": row["movement_id"]})

    for night in range(1, NIGHTS + 1):
        today = first + timedelta(night - 1)
        new = movements(np.array([next(ids) for _ in range(13)]), [today] * 13).to_pylist()
        for row in new[:10]:
            emit(night + int(rng.choice([0, 0, 0, 1, 3])), row)
        emit(night + 3, new[10])  # Its cancellation overtakes it.
        cancel(night, new[10])
        emit(night, new[11], sku=next(spare))  # This SKU has no other movement.
        cancel(night + 1, new[11])
        typo = emit(night, new[12], qty=-5, unit_cents=None, moved_on=today - timedelta(3650 + 40 * night))
        emit(night + 1, typo, moved_on=today)

        emit(night, next(olds), sku=int(rng.choice(skus[:SKUS])))
        emit(night, old := next(olds), moved_on=old["moved_on"] - timedelta(int(rng.integers(20, 90))))
        emit(night, next(olds), qty=int(rng.integers(20, 61)), unit_cents=int(rng.integers(80, 9000)))
        cancel(night, old := next(olds))
        if night % 2:
            emit(night + 2, old)
        else:
            landing[night + 3].append(old)  # A copy of the event that was cancelled.
        overtaken = emit(night + int(rng.choice([0, 3])), next(olds), qty=-int(rng.integers(30, 60)), unit_cents=None)
        latest = emit(night, overtaken, qty=-int(rng.integers(1, 21)))
        landing[night + int(rng.integers(0, 3))].append(latest)

    def landed(night):
        rows = [row | {"landed_on": first + timedelta(night - 1)} for row in landing[night]]
        return pa.Table.from_pylist(rows, COLUMNS).take(rng.permutation(len(rows)))

    yield {"products": products, "movement_events": pa.concat_tables([history, landed(1)])}
    for night in range(2, NIGHTS + 1):
        yield {
            "params": {"run_date": first + timedelta(night - 1)},
            "expire": {"movement_events": "landed_on < DATE '${run_date}' - 2"},
            "arrive": {"movement_events": landed(night)},
            **FAULTS.get(night, {}),
        }
