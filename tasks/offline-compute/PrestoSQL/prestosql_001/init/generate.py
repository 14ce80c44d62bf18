from datetime import datetime, timedelta

import pandas as pd

SERVICES = ["search", "checkout", "login", "images", "billing", "maps", "export", "legacy-ftp"]


def generate(rng, params):
    endpoints = [(3 * s + k, name, k == 2) for s, name in enumerate(SERVICES) for k in range(3)]
    batches = []
    for endpoint, service, canary in endpoints:
        for k in range(4 + 60 // (1 + endpoint)):
            unit = "us" if k % 2 else "ms"
            times = rng.lognormal(5.5 if canary else 3.6, 0.8, int(rng.integers(4, 20))) * (1000 if k % 2 else 1)
            rtts = [None if service == "legacy-ftp" or rng.random() < 0.04 else int(t) + 1 for t in times]
            if k == 1:
                rtts.append(None)
            if k == 3:
                rtts = []
            at = datetime(2024, 4, 1) + timedelta(seconds=int(rng.integers(86400)))
            for again in range(2 if k % 5 == 0 else 1):
                batches.append((endpoint * 1000 + k, endpoint, k % 3, at + timedelta(seconds=30 * again), unit, rtts))
    return {
        "ods.probe_batch": pd.DataFrame(
            batches, columns=["batch_id", "endpoint_id", "site_id", "uploaded_at", "unit", "rtts"]
        ),
        "dim.endpoint": pd.DataFrame(endpoints, columns=["endpoint_id", "service", "is_canary"]),
        "dim.probe_site": pd.DataFrame({"site_id": [0, 1, 2], "city": ["Dublin", "Osaka", "Denver"]}),
    }
