from datetime import datetime, timedelta

import pandas as pd

START = datetime(2024, 2, 6, 1, 0)
NAMES = [f"{first}.{last}" for first in ("ana", "ben", "chloe", "dev", "eli") for last in ("ito", "khan", "ross", "wu")]


def in_arrival_order(rows):
    frame = pd.DataFrame(rows).sort_values("arrives", kind="stable", ignore_index=True)
    return frame.drop(columns="arrives").assign(seq=range(1, len(frame) + 1))


def generate(rng, params):
    rows = []

    def attempt(ip, name, outcome, second, delay):
        time = START + timedelta(seconds=second)
        rows.append(
            {"source_ip": ip, "user_name": name, "outcome": outcome, "event_time": time, "arrives": second + delay}
        )

    for second in range(0, 5400, 6):
        host = int(rng.integers(1, 90))
        outcome = str(rng.choice(["OK", "BAD_PASSWORD", "MFA_TIMEOUT"], p=[0.85, 0.1, 0.05]))
        attempt(f"192.0.2.{host}", NAMES[host % 20], outcome, second, int(rng.integers(0, 20)))
    for host in range(1, 9):
        second = int(rng.integers(60, 3600))
        for k in range(int(rng.integers(22, 36))):
            second += int(rng.integers(10, 45))
            name = NAMES[(host + k // 2) % 20]
            typed = name if k % 2 == 0 else [name.upper(), f" {name}", f"{name.title()} "][k % 3]
            outcome = "MFA_TIMEOUT" if k % 10 == 9 else "NO_SUCH_USER" if k // 2 % 4 == 0 else "BAD_PASSWORD"
            attempt(f"203.0.113.{host}", typed, outcome, second, 260 if k % 7 == 6 else int(rng.integers(0, 20)))
    scanners = [
        ("SEC-101", "203.0.113.1", True),
        ("SEC-087", "203.0.113.2", False),
        ("SEC-112", "203.0.113.2", True),
        ("SEC-064", "203.0.113.3", False),
        ("SEC-118", None, True),
    ]
    return {
        "auth_attempts": in_arrival_order(rows),
        "trusted_scanners": pd.DataFrame(scanners, columns=["ticket", "source_ip", "is_active"]),
        "identity_servers": pd.DataFrame({"server_name": ["idp-1", "idp-2"], "site": ["Dublin", "Oregon"]}),
    }
