from datetime import datetime, timedelta

import pandas as pd

TOWNS = [
    "Albany",
    "Boise",
    "Camden",
    "Dayton",
    "Eugene",
    "Fresno",
    "Gary",
    "Helena",
    "Irvine",
    "Joliet",
    "Kent",
    "Lodi",
]
HOUR = timedelta(hours=1)


def generate(rng, params):
    day = datetime.fromisoformat(params["bizdate"])
    parcels, scans = [], []

    def parcel(depot, promised, *deliveries):
        """Each delivery is (time, voided)."""
        parcel_id = 70000 + len(parcels)
        parcels.append((parcel_id, depot, promised, int(rng.integers(299, 2500))))
        scans.append((len(scans) + 1, parcel_id, "OUT_FOR_DELIVERY", deliveries[0][0] - 3 * HOUR, None))
        for at, voided in deliveries:
            scans.append((len(scans) + 1, parcel_id, "DELIVERED", at, at + HOUR / 2 if voided else None))

    for _ in range(500):
        at = day + timedelta(seconds=int(rng.integers(-86400, 2 * 86400)))
        promised = None if rng.random() < 0.15 else at + timedelta(minutes=int(rng.integers(-90, 400)))
        parcel(min(int(rng.geometric(0.22)), 11), promised, (at, rng.random() < 0.04))
    for depot in range(1, 11):
        noon = day + 12 * HOUR
        parcel(depot, noon, (day - 2 * HOUR, False), (noon, False))  # scanned again a day later
        parcel(depot, noon, (noon - HOUR, True), (noon + HOUR, False))  # late, once the voided scan is gone
        parcel(depot, noon, (noon, False))
        parcel(depot, None, (noon, False))
        parcel(depot, noon, (day if depot % 2 else day + 24 * HOUR, False))

    return {
        "dim_depot": pd.DataFrame(
            [(i, f"{town} depot", ["east", "west"][i % 2]) for i, town in enumerate(TOWNS, 1)],
            columns=["depot_id", "depot_name", "region"],
        ),
        "ods_parcel": pd.DataFrame(parcels, columns=["parcel_id", "depot_id", "promised_at", "fee_cents"]),
        "ods_parcel_scan": pd.DataFrame(
            scans, columns=["scan_id", "parcel_id", "scan_type", "scanned_at", "voided_at"]
        ),
        "dim_vehicle": pd.DataFrame(
            {
                "vehicle_id": range(1, 31),
                "depot_id": rng.integers(1, 13, 30),
                "capacity_kg": rng.choice([800, 1500], 30),
            }
        ),
    }
