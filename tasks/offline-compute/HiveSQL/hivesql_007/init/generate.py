"""Hourly status counts around the corrected days. The table is published up to two days after the first of them."""

from datetime import datetime, timedelta

import pandas as pd

SERVICES = [
    f"{area}-{part}" for area in ("cart", "search", "billing", "profile") for part in ("api", "web", "sync", "batch")
]


def generate(rng, params):
    first = datetime.fromisoformat(params["start_date"])
    hours, windows, published = [], [], []
    for n, service in enumerate(SERVICES):
        traffic = rng.lognormal(7, 1.2)
        for offset in range(-3, 5):
            if service.endswith("batch") and (offset + n // 4) % 4:
                continue
            for hour in range(0, 24, 3):
                served = 20 + int(traffic * rng.uniform(0.2, 2))
                counts = {"200": served, "404": served // 30, "429": int(rng.integers(served // 8))}
                counts |= {code: int(rng.integers(1, 12)) for code in ("500", "503") if rng.random() < 0.3}
                hours.append((service, str(first + timedelta(days=offset, hours=hour)), counts))
        if n % 3 == 0:
            begins = first + timedelta(hours=3 * int(rng.integers(-4, 8)))
            windows += [
                (service, str(begins + timedelta(hours=k)), str(begins + timedelta(hours=k + 6))) for k in (0, 3)
            ]
        for offset in range(-2, 3):
            day = str((first + timedelta(days=offset)).date())
            requests, errors = 500 + int(traffic * 25), int(rng.integers(20, 90))
            published.append((service, requests, errors, f"{errors / requests * 200:.3f}", day))
    objectives = [(service, ["99.90", "99.50", "99.95"][n % 3]) for n, service in enumerate(SERVICES)]
    return {
        "dwd.service_status_1h": pd.DataFrame(hours, columns=["service", "hour_start", "status_counts"]),
        "dim.service_slo": pd.DataFrame(objectives, columns=["service", "objective_pct"]),
        "dim.maintenance_window": pd.DataFrame(windows, columns=["service", "starts_at", "ends_at"]),
        "dws.error_budget_3d": pd.DataFrame(
            published, columns=["service", "request_cnt", "error_cnt", "burn_rate", "dt"]
        ),
    }
