import json
from datetime import datetime, timedelta

import pandas as pd

FIELDS = ["plan", "seats", "coupon", "trial_ends"]
STORIES = ["u", "uu", "uuu", "ud", "dc", "udcu", "du"]
DAY = timedelta(days=1)


def generate(rng, params):
    today = datetime.fromisoformat(params["bizdate"])
    snapshots, changes = [], []

    def values():
        return {
            "plan": str(rng.choice(["free", "free", "pro", "team"])),
            "seats": int(rng.geometric(0.2)),
            "coupon": str(rng.choice(["WELCOME10", "EDU", "PARTNER"])),
            "trial_ends": str((today + int(rng.integers(30)) * DAY).date()),
        }

    def change(subscriber, op, position, payload, day=today):
        captured = day + timedelta(seconds=int(rng.integers(86400)))
        changes.append((subscriber, op, position, payload and json.dumps(payload), captured, str(day.date())))

    def story(subscriber, ops):
        for step, op in enumerate(ops):
            names = (
                FIELDS[: int(rng.integers(2, 5))]
                if op == "c"
                else rng.choice(FIELDS, int(rng.integers(1, 3)), replace=False)
            )
            payload = {
                name: None if name in FIELDS[2:] and rng.random() < 0.4 else values()[name] for name in map(str, names)
            }
            change(subscriber, op, 9000 + 1000 * step + subscriber, None if op == "d" else payload)
            if rng.random() < 0.1:
                changes.append(changes[-1])

    for subscriber in range(1, 241):
        row = values()
        if subscriber % 30:
            snapshots.append(
                (subscriber, *{**row, "seats": 1}.values(), 1000 + subscriber, str((today - 2 * DAY).date()))
            )
        snapshots.append((subscriber, *row.values(), 5000 + subscriber, str((today - DAY).date())))
        change(subscriber, "u", 5000 + subscriber, {"seats": row["seats"]}, today - DAY)
        match subscriber % 12:
            case 0:
                change(subscriber, "u", 3000 + subscriber, {"plan": "legacy"})
            case 1:
                change(subscriber, "u", 9000 + subscriber, {"coupon": None})
            case 2:
                change(subscriber, "u", 9000 + subscriber, {"locale": "de"})
                change(subscriber, "d", 20000 + subscriber, None, today + DAY)
            case 3 | 4 | 5 | 6 | 7 | 8:
                story(subscriber, STORIES[subscriber % 7])
    for subscriber in range(241, 301):
        story(subscriber, ["c", "cu", "cuu", "cd", "u"][subscriber % 5])

    return {
        "ods.subscriber_change": pd.DataFrame(
            changes, columns=["subscriber_id", "op", "log_position", "payload", "captured_at", "dt"]
        ),
        "dim.plan": pd.DataFrame({"plan": ["free", "pro", "team"], "monthly_cents": [0, 1200, 4900]}),
        "dwd.subscriber_snapshot": pd.DataFrame(snapshots, columns=["subscriber_id", *FIELDS, "log_position", "dt"]),
    }
