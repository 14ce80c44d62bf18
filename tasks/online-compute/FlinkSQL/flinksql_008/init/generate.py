from datetime import datetime, timedelta

import pandas as pd

START = datetime(2024, 7, 1, 8, 0)
FEATURES = ["comments", "export", "automations", "dashboards"]
STORIES = [
    [("subscribed", "team"), ("quoted", "enterprise")],
    [("subscribed", "team"), ("upgraded", "business"), ("cancelled", "business")],
    [("quoted", "enterprise"), ("subscribed", "business"), ("upgraded", "enterprise")],
    [("subscribed", "business"), ("cancelled", "business"), ("subscribed", "team")],
    [],
]


def in_arrival_order(rows):
    frame = pd.DataFrame(rows).sort_values("arrives", kind="stable", ignore_index=True)
    return frame.drop(columns="arrives").assign(seq=range(1, len(frame) + 1))


def generate(rng, params):
    events, seats, billing = [], [], []

    def stamped(column, second, **values):
        return {**values, column: START + timedelta(seconds=second), "arrives": second + int(rng.integers(0, 50))}

    def use(user, second, impersonated=None):
        feature = str(rng.choice(FEATURES, p=[0.5, 0.25, 0.15, 0.1]))
        events.append(stamped("used_at", second, user_id=user, feature=feature, impersonated=impersonated))

    for workspace in range(15):
        for k, (kind, plan) in enumerate(STORIES[workspace % 5]):
            second = 60 + k * 9000 + int(rng.integers(0, 5000))
            billing.append(stamped("billed_at", second, workspace_id=workspace, billing_type=kind, plan_name=plan))
            use(workspace, second)
    for user in range(100):
        moves = [("joined", user % 15, 0 if user < 45 else int(rng.integers(0, 9000)))]
        if user >= 15 and user % 4 == 0:
            moves.append(("left", user % 15, int(rng.integers(10000, 18000))))
        if user >= 15 and user % 6 == 0:
            moves.append(("joined", (user + 1) % 15, int(rng.integers(19000, 25000))))
        for action, workspace, second in moves:
            seats.append(stamped("changed_at", second, user_id=user, workspace_id=workspace, seat_action=action))
            use(user, second)
    for i in range(1400):
        use(int(110 * rng.random() ** 1.5), i * 20 + int(rng.integers(0, 20)), None if i % 3 == 0 else i % 20 == 1)
    return {
        "feature_events": in_arrival_order(events),
        "seat_changes": in_arrival_order(seats),
        "billing_events": in_arrival_order(billing),
        "price_list": pd.DataFrame({"plan_name": ["team", "business", "enterprise"], "usd_per_month": [8, 15, 32]}),
    }
