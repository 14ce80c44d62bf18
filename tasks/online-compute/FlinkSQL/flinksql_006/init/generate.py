import json
from datetime import datetime, timedelta

import pandas as pd

START = datetime(2024, 4, 22, 6, 0)


def in_arrival_order(rows):
    frame = pd.DataFrame(rows).sort_values("arrives", kind="stable", ignore_index=True)
    return frame.drop(columns="arrives").assign(seq=range(1, len(frame) + 1))


def generate(rng, params):
    rows = []

    def event(device, account, name, second, delay):
        properties = {"app": "7.4"}
        if name in ("article_view", "share") and len(rows) % 17:
            properties["article"] = {"id": f"A{int(rng.zipf(1.4)) % 40}"}
        rows.append(
            {
                "device_id": device,
                "account_id": account,
                "event_name": name,
                "properties": json.dumps(properties),
                "event_time": START + timedelta(seconds=second),
                "arrives": second + delay,
            }
        )

    for second in range(0, 15000, 60):
        event("d-kiosk", None, "heartbeat", second, 0)
    for n in range(60):
        device, account = f"d-{n:03d}", [f"u-{n // 6:03d}", None, ""][n % 3]
        second = int(rng.integers(0, 3000))
        for visit in range(int(rng.integers(2, 4))):
            for k in range(1 if (n + visit) % 7 == 0 else int(rng.integers(2, 11))):
                second += int(rng.integers(2, 9 if n % 10 == 0 else 200))
                name = str(rng.choice(["article_view", "scroll", "share"], p=[0.55, 0.35, 0.1]))
                delay = 420 if k == 1 and n % 4 == 0 else int(rng.integers(0, 280 if k % 3 == 0 else 10))
                event(device, account, name, second, delay)
            event(device, account, "heartbeat" if n % 2 else "push_received", second + 700, 0)
            second += int(rng.integers(1000, 1500))
    for n, gap in enumerate((900, 901)):
        second = int(rng.integers(100, 9000))
        event(f"d-90{n}", None, "scroll", second, 0)
        event(f"d-90{n}", None, "article_view", second + gap, 0)
    # The middle event arrives last, and joins the other two into one session.
    for second, delay in ((4000, 0), (4850, 200), (5000, 0)):
        event("d-902", None, "article_view", second, delay)
    testers = [("d-001", "mira"), ("d-001", "tom"), ("d-005", "tom"), ("d-006", "mira")]
    return {
        "app_events": in_arrival_order(rows),
        "qa_devices": pd.DataFrame(testers, columns=["device_id", "tester"]),
        "articles": pd.DataFrame({"article_id": [f"A{n}" for n in range(40)], "section": ["world", "sport"] * 20}),
    }
