from datetime import datetime, timedelta

import pandas as pd

START = datetime(2024, 5, 30, 16, 0)
TOPICS = {"orders": [0, 1, 2], "clicks": [0, 1], "audit": [2, 10], "emails": [0]}
GROUPS = {
    "billing": ["orders"],
    "warehouse": ["orders", "clicks"],
    "console-backend": ["clicks"],
    "console_81723": ["orders"],
    "archiver": ["audit"],
    "mailer": ["emails"],
}


def in_arrival_order(rows):
    frame = pd.DataFrame(rows).sort_values("arrives", kind="stable", ignore_index=True)
    return frame.drop(columns="arrives").assign(seq=range(1, len(frame) + 1))


def generate(rng, params):
    rates = {(topic, n): 0 if topic == "audit" else int(rng.integers(5, 90)) for topic in TOPICS for n in TOPICS[topic]}
    stuck = int(rng.integers(100, 900))

    def end(topic, number, second):
        truncated = 40000 if (topic, number) == ("clicks", 1) and second >= 1400 else 0
        return 5_000_000_000 + rates[topic, number] * second - truncated

    def stamped(column, second, **values):
        return {**values, column: START + timedelta(seconds=second), "arrives": second + int(rng.integers(0, 110))}

    reports, commits = [], []
    for topic, number in rates:
        for second in range(int(rng.integers(0, 50)), 3000, 60):
            place = {"topic": topic, "partition_no": number}
            offset = end(topic, number, second)
            reports.append(
                stamped("reported_at", second + 5, **place, replica_role="follower", end_offset=offset - 700)
            )
            if (topic, number, second // 300) not in {("orders", 1, 3), ("emails", 0, 5), ("clicks", 0, 7)}:
                reports.append(stamped("reported_at", second, **place, replica_role="leader", end_offset=offset))
    for group, topics in GROUPS.items():
        for topic, number in (place for place in rates if place[0] in topics):
            for second in range(int(rng.integers(0, 50)), 3000, 50):
                behind = int(rng.integers(0, 150)) + (600 if group == "billing" and 2030 <= second < 2400 else 0)
                offset = end(topic, number, second - behind) - (stuck if topic == "audit" and second < 1800 else 0)
                if (group, number) == ("warehouse", 2):
                    offset = end(topic, number, second + 120)  # Ahead of what the broker has reported.
                place = {"consumer_group": group, "topic": topic, "partition_no": number}
                commits.append(stamped("committed_at", second, **place, committed_offset=offset))
    return {
        "log_end_offsets": in_arrival_order(reports),
        "offset_commits": in_arrival_order(commits),
        "topic_settings": pd.DataFrame({"topic": list(TOPICS), "retention_hours": [168, 24, 720, 72]}),
    }
