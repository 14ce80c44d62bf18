from datetime import datetime, timedelta

import pandas as pd


def generate(rng, params):
    midnight = datetime.fromisoformat(params["stat_date"])
    clusters = ["orders", "users", "billing"]
    hosts = [(f"db-{n:02}", clusters[n % 3], "staging" if n > 8 else "prod") for n in range(11)]
    digests = [f"{0xA1B20000 + n * 4099:08x}" for n in range(14)]
    samples = []
    for h, (host, _, _) in enumerate(hosts):
        for d, digest in enumerate(digests[:12]):
            for hour in [-1, 0, int(rng.integers(1, 23)), 23, 24]:
                for _ in range(1 + (hour == 0 and d % 3 == 0)):
                    calls = 0 if d == 11 or h == d else int(rng.integers(1, 2 + 900 // (d + 1)))
                    samples.append(
                        (
                            len(samples) + 1,
                            host,
                            digest,
                            midnight + timedelta(hours=hour),
                            calls,
                            calls * int(rng.integers(200000, 3000000)),
                        )
                    )
    history = [
        ((midnight - timedelta(days=age)).date(), c, d, int(rng.integers(5, 900)), "812.50", 2)
        for age in (-1, 0, 1, 2)
        for c in clusters
        for d in digests[4:]
    ]
    texts = [(d, f"SELECT * FROM t{n} WHERE id = ?") for n, d in enumerate(digests)]
    return {
        "perf_host": pd.DataFrame(hosts, columns=["host", "cluster", "env"]),
        "perf_sample": pd.DataFrame(
            samples, columns=["sample_id", "host", "digest", "hour_start", "calls", "total_us"]
        ),
        "perf_digest_text": pd.DataFrame(texts, columns=["digest", "statement"]),
        "perf_digest_daily": pd.DataFrame(
            history, columns=["stat_date", "cluster", "digest", "calls", "avg_ms", "hosts"]
        ),
    }
