"""Two books of meters are read each day. Now and then a book's paper sheets, or its audit, land weeks later."""

import numpy as np
import pyarrow as pa

BOOKS, CYCLE, ROUNDS, NIGHTS, LATEST = 60, 30, 7, 6, 45
CATEGORIES = np.array(["居民", "商业", "工业", "特种"])
FAULTS = {3: {"skip": True}, 5: {"stop_after": "each"}}


def generate(rng, params):
    first = np.datetime64(params["run_date"])
    sizes = rng.integers(340, 460, BOOKS)
    book = np.repeat(np.arange(BOOKS), sizes)
    places = np.concatenate([np.sort(rng.choice(size + 20, size, replace=False)) + 1 for size in sizes])
    meter_id = (rng.choice(900, BOOKS, replace=False) + 100)[book] * 1000 + places
    category = rng.choice(len(CATEGORIES), len(book), p=[0.86, 0.1, 0.03, 0.01])
    reader = rng.integers(8001, 8040, BOOKS)[book]

    # A row for each meter and a column for each round. Day 0 is the first night.
    shape = (len(book), ROUNDS)
    due = (np.arange(BOOKS) % CYCLE)[:, None] + CYCLE * (np.arange(ROUNDS) - ROUNDS + 1)
    day = due[book] - (rng.random(shape) < 0.05)
    thirst = np.array([8, 30, 120, 60])[category] * rng.lognormal(0, 0.4, len(book))
    dial = (thirst * rng.uniform(0, 60, len(book))).astype(int)[:, None]
    dial = dial + np.cumsum(3 + rng.poisson(thirst[:, None], shape), axis=1)
    at_home = rng.random(shape) < np.where(rng.random(len(book)) < 0.06, 0.35, 0.96)[:, None]
    installed = np.where(rng.random(len(book)) < 0.05, rng.integers(ROUNDS, size=len(book)), 0)
    read = at_home & (np.arange(ROUNDS) >= installed[:, None])

    on_time = due[book]
    # Each night has one book's paper sheets from five or six weeks ago, and another's audit.
    sheets = np.where(book[:, None] < CYCLE, on_time + 36, on_time + 1)
    audit = np.where(book[:, None] < CYCLE, on_time + 1, on_time + 43)
    lands = np.where(rng.random(shape) < 0.06, sheets, on_time)
    fate = rng.random(shape)
    corrected, voided, restored = fate < 0.03, (fate >= 0.03) & (fate < 0.06), (fate >= 0.05) & (fate < 0.06)
    resent = (fate < 0.1) & (rng.random(shape) < 0.4)
    typed = dial + corrected * rng.integers(1, 3, shape)
    versions = [
        (read, 0, "正常", typed, lands),
        (read & resent, 0, "正常", typed, audit + 1),
        (read & corrected, 1, "正常", dial, audit),
        (read & voided, 1, "作废", dial, audit),
        (read & restored, 2, "正常", dial, audit + rng.choice([-1, 1], shape)),
        # Once in a while, a single reading of any book is voided, as late as may be.
        (read & (fate > 0.9975), 1, "作废", dial, day + rng.integers(LATEST - 25, LATEST + 1, shape)),
    ]

    def landed(low, high):
        parts = []
        for exists, revision, status, value, night in versions:
            meter, turn = np.nonzero(exists & (night >= low) & (night <= high))
            columns = {
                "meter_id": meter_id[meter],
                "category": CATEGORIES[category[meter]],
                "read_on": first + day[meter, turn],
                "revision": np.full(len(meter), revision),
                "status": np.full(len(meter), status),
                "dial": value[meter, turn],
                "reader_id": reader[meter],
                "landed_on": first + np.maximum(night[meter, turn], -3),  # The history is one partition.
            }
            parts.append(pa.table(columns))
        return pa.concat_tables(parts).sort_by("meter_id")

    yield {"ods.readings": landed(-CYCLE * ROUNDS, 0)}
    for night in range(2, NIGHTS + 1):
        yield {
            "params": {"run_date": first + night - 1},
            "expire": {"ods.readings": "landed_on < DATE '${run_date}' - 2"},
            "arrive": {"ods.readings": landed(night - 1, night - 1)},
            **FAULTS.get(night, {}),
        }
