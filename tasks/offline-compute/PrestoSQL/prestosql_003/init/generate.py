from datetime import datetime, timedelta

import pandas as pd

CITIES = [
    (1, "New York", "America/New_York", -300),
    (2, "Los Angeles", "America/Los_Angeles", -480),
    (3, "Phoenix", "America/Phoenix", -420),
    (4, "Adelaide", "Australia/Adelaide", 570),
    (5, "Lisbon", "Europe/Lisbon", 0),
    (6, "Pune", "Asia/Kolkata", 330),
]


def generate(rng, params):
    day = datetime.fromisoformat(params["bizdate"])
    rides = []
    for city, *_ in CITIES:
        step = 4 + 3 * city
        for k, minute in enumerate(range(-1440, 2880, step)):
            start = day + timedelta(minutes=minute, seconds=int(rng.integers(step * 60)))
            seconds = [25, 60][k % 2] if k % 9 == 0 else int(rng.integers(90, 4000))
            end = start + timedelta(seconds=seconds)
            rider = None if k % 7 == 0 else 1 + k % 3 if k % 10 == 0 else city * 1000 + int(rng.integers(90))
            bike = str(rng.choice(["classic", "classic", "electric", "cargo"][: 4 - city % 2]))
            rides.append((len(rides) + 1, city, rider, bike, start, end, str(end.date())))
    history = [
        (name, 50 + int(rng.integers(9)), 30, {"classic": 40, "electric": 10}, str((day + timedelta(days=d)).date()))
        for d in (-2, -1, 0, 1)
        for name in [c[1] for c in CITIES] + ["Test City"] * (d == 0)
    ]
    history = [(c, n, m, {**bikes, "classic": n - 10}, dt) for c, n, m, bikes, dt in history]
    return {
        "ods.ride_di": pd.DataFrame(
            rides, columns=["ride_id", "city_id", "rider_id", "bike_type", "started_at", "ended_at", "dt"]
        ),
        "dim.city": pd.DataFrame(CITIES, columns=["city_id", "city", "time_zone", "standard_offset_minutes"]),
        "dim.staff_rider": pd.DataFrame({"rider_id": [1, 2, 3, None], "employee": ["Ana", "Bo", "Cy", "Di"]}),
        "dws.city_rides_1d": pd.DataFrame(history, columns=["city", "ride_cnt", "member_cnt", "rides_by_bike", "dt"]),
    }
