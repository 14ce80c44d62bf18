"""Impressions on devices that an identity graph links, more or less surely, to people."""

from datetime import datetime, timedelta

import pandas as pd

BRANDS = [("Northwind Tea", -300, 4), ("Kestrel Bikes", 330, 2), ("Lumen Paint", 0, None)]
DEVICE_TYPES = ["phone", "desktop", "phone", "tv", None]


def generate(rng, params):
    start = datetime.fromisoformat(params["flight_start"])
    minutes = ((datetime.fromisoformat(params["flight_end"]) - start).days + 1) * 1440
    links = []
    for device in range(1, 241):
        if device % 4:
            links.append(
                (device, 1 + device // 3, ["0.95", "0.80", "0.90", "0.60", "0.99", "0.79", "0.88"][device % 7])
            )
        if device % 6 == 1:
            links.append((device, int(rng.integers(82, 120)), "0.85"))
    count = 2600
    devices = 1 + (240 * rng.random(count) ** 2).astype(int)
    impressions = pd.DataFrame(
        {
            "impression_id": range(count),
            "brand": rng.choice([name for name, _, _ in BRANDS], count, p=[0.5, 0.3, 0.2]),
            "placement": rng.choice(["feed", "story", "pre-roll"], count, p=[0.55, 0.3, 0.15]),
            "creative_type": rng.choice(["image", "video"], count),
            "device_id": devices,
            "device_type": [DEVICE_TYPES[device % 5] for device in devices],
            "visible_pct": rng.choice([20, 49, 50, 80, 100, 100, 100], count),
            "visible_ms": rng.choice([400, 1000, 1500, 2000, 3500, 8000, 15000], count),
            "served_at": [start + timedelta(minutes=int(m)) for m in rng.integers(-700, minutes + 700, count)],
        }
    )
    return {
        "dwd.display_impression": impressions,
        "dim.device_graph": pd.DataFrame(links, columns=["device_id", "person_id", "confidence"]),
        "dim.brand": pd.DataFrame(BRANDS, columns=["brand", "utc_offset_minutes", "frequency_cap"]),
    }
