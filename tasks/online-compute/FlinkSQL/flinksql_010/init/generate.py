from datetime import date, datetime, timedelta

import pandas as pd

START = datetime(2024, 10, 8, 2, 0)
CHANGES = ["email_changed", "password_changed", "payout_changed"]
STORIES = ["plain", "refresh", "slow login", "other device", "slow change", "logout", "short", "late", "limits", "long"]


def in_arrival_order(rows):
    frame = pd.DataFrame(rows).sort_values("arrives", kind="stable", ignore_index=True)
    return frame.drop(columns="arrives").assign(seq=range(1, len(frame) + 1))


def steps(rng, story):
    """Each is an event, the seconds since the one before, and how long it takes to arrive."""
    failures = 2 if story == "short" else 3 if story == "limits" else int(rng.integers(4, 8))
    pause = 400 if story == "long" else 40
    events = [("login_failed", int(rng.integers(3, pause)), int(rng.integers(0, 30))) for _ in range(failures)]
    if story == "late":
        events[0] = ("login_failed", 5, 120)
    if story == "refresh":
        events.insert(2, ("token_refresh", 1, 0))
    events.append(("login_ok", {"slow login": 121, "limits": 120}.get(story, int(rng.integers(3, 90))), 0))
    if story != "limits":
        events += [("page_view", int(rng.integers(5, 60)), int(rng.integers(0, 30))) for _ in range(rng.integers(0, 4))]
    if story == "logout":
        events.append(("logout", 4, 0))
    wait = {"slow change": 601, "limits": 600}.get(story, int(rng.integers(5, 200)))
    return [*events, (str(rng.choice(CHANGES)), wait, 0), ("password_changed", 20, 0)]


def generate(rng, params):
    rows = []

    def event(account, kind, device, second, delay):
        time = START + timedelta(seconds=second)
        rows.append(
            {
                "account_id": account,
                "event_type": kind,
                "device_id": device,
                "event_time": time,
                "arrives": second + delay,
            }
        )

    for second in range(0, 14000, 20):
        account = int(rng.integers(200, 300))
        event(account, str(rng.choice(["login_ok", "page_view", "token_refresh"])), f"dev-{account}", second, 0)
    for account in range(80):
        second = int(rng.integers(0, 5000))
        for turn in range(1 + (account % 7 == 0)):
            story, device = STORIES[(account + turn) % 10], f"dev-{rng.integers(1000, 9999)}"
            for k, (kind, pause, delay) in enumerate(steps(rng, story)):
                second += pause
                own = (story == "other device" and kind == "login_ok") or (k == 0 and account % 3 == 0)
                event(account, kind, f"dev-{account}" if own else device, second, delay)
    snapshots = [
        (date(2024, 10, day), account, ["free", "pro", "business"][(account + day * (account % 4 == 0)) % 3])
        for day in (5, 6, 7)
        for account in range(300)
        if account % 11 and not (day == 7 and account % 9 == 0)
    ]
    return {
        "account_events": in_arrival_order(rows),
        "accounts": pd.DataFrame(snapshots, columns=["snapshot_date", "account_id", "account_tier"]),
        "support_tickets": pd.DataFrame(
            {"ticket_id": [1, 2], "account_id": [7, 212], "subject": ["Locked out", "Invoice"]}
        ),
    }
