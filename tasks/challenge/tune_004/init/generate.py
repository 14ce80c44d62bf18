import numpy as np
import pyarrow as pa

START, DAYS, SIDE, REQUESTS = np.datetime64("2024-05-01T00:00:00"), 60, 12_000, 6


def generate(rng, params):
    count = int(params["rides"])
    centres, spreads = rng.uniform(2000, SIDE - 2000, (12, 2)), rng.uniform(600, 1800, (12, 1))
    district = rng.integers(0, 12, count)
    place = (rng.normal(centres[district], spreads[district]) % SIDE).astype(int)
    # Three rides in ten start at a parking bay, whose position is always the same.
    place = np.where(rng.random((count, 1)) < 0.3, place[rng.integers(0, 4000, count)], place)

    second = rng.integers(0, DAYS, count) * 86400 + rng.normal(15 * 3600, 5 * 3600, count).astype(int) % 86400
    seconds = np.where(rng.random(count) < 0.002, rng.lognormal(10.3, 1.1, count), rng.lognormal(6.3, 0.7, count))
    seconds = seconds.clip(1, 864_000).astype(int)

    sides = np.stack([rng.permutation(np.arange(1000, 4000, 500)) for _ in "xy"], axis=1)
    sides += rng.integers(0, 500, (REQUESTS, 2))
    corner = (place[rng.integers(0, count, REQUESTS)] - sides // 2).clip(0, SIDE - sides)
    minutes = np.sort([rng.choice(DAYS * 1440, 2, replace=False) for _ in range(REQUESTS)])
    # At the end of each period one ride is just overdue, another has just ended, and a third just starts.
    for request, end in enumerate(minutes[:, 1] * 60):
        planted = slice(3 * request, 3 * request + 3)
        second[planted] = np.maximum([end - 14_400, end - 20_000, end], 0)
        seconds[planted] = [15_000, 20_000, 300]

    # Ids are given out when a ride is billed, which is when it ends.
    order = np.argsort(second + seconds, kind="stable")
    rides = {
        "ride_id": np.arange(1, count + 1, dtype="int32"),
        "scooter_id": rng.integers(1, 6001, count).astype("int16"),
        "started_at": (START + second[order]).astype("datetime64[us]"),
        "seconds": seconds[order].astype("int32"),
        "x_m": place[order, 0].astype("int16"),
        "y_m": place[order, 1].astype("int16"),
        "fare_cents": np.minimum(rng.choice([0, 100], count) + seconds[order] * 22 // 60, 4000).astype("int16"),
    }
    requests = {
        "west": corner[:, 0],
        "east": (corner + sides)[:, 0],
        "south": corner[:, 1],
        "north": (corner + sides)[:, 1],
        "from_time": START + minutes[:, 0] * 60,
        "to_time": START + minutes[:, 1] * 60,
    }
    return {"rides": pa.table(rides), "requests": pa.table(requests)}
