from datetime import datetime, timedelta

import pandas as pd

DESKS = {"dublin": "Europe/Dublin", "austin": "America/Chicago", "sydney": "Australia/Sydney"}
STATUSES = [("open", "us"), ("escalated", "us"), ("pending", "customer"), ("solved", "nobody")]
PRIORITIES = [("urgent", 120), ("high", 480), ("normal", 1440)]


def generate(rng, params):
    cutoff = datetime.fromisoformat(params["cutoff"])
    hours = [
        ("dublin", day, *shift) for day in range(1, 6) for shift in (("09:00:00", "12:30:00"), ("13:30:00", "17:30:00"))
    ]
    hours += [("austin", day, "08:00:00", "18:00:00" if day < 6 else "12:00:00") for day in range(1, 7)]
    hours += [("sydney", day, "08:30:00", "17:00:00") for day in range(1, 6)]
    monday = cutoff.date() - timedelta(days=cutoff.weekday())
    holidays = [(desk, monday - timedelta(days=7 * week - int(rng.integers(4)))) for desk in DESKS for week in (0, 2)]
    events = []
    for ticket in range(150):
        moment = cutoff - timedelta(minutes=int(rng.integers(-600, 30 * 1440)))
        desk, priority, status = rng.choice(list(DESKS)), PRIORITIES[rng.integers(3)][0], "open"
        for seq in range(1, int(rng.integers(2, 9))):
            events.append((ticket, seq, moment, status, str(desk), priority))
            moment += timedelta(minutes=0 if rng.random() < 0.15 else int(rng.exponential(1800)))
            status = STATUSES[rng.integers(4)][0]
            desk = rng.choice(list(DESKS)) if rng.random() < 0.2 else desk
            priority = PRIORITIES[rng.integers(3)][0] if rng.random() < 0.3 else priority
    return {
        "ods_ticket_event": pd.DataFrame(
            events, columns=["ticket_id", "seq", "happened_at", "status", "desk", "priority"]
        ),
        "dim_status": pd.DataFrame(STATUSES, columns=["status", "waiting_on"]),
        "dim_desk": pd.DataFrame(DESKS.items(), columns=["desk", "time_zone"]),
        "dim_desk_hours": pd.DataFrame(hours, columns=["desk", "iso_weekday", "opens", "closes"]),
        "dim_desk_holiday": pd.DataFrame(holidays, columns=["desk", "holiday"]),
        "dim_priority": pd.DataFrame(PRIORITIES, columns=["priority", "target_minutes"]),
        "dim_agent": pd.DataFrame({"agent_id": range(12), "desk": list(DESKS) * 4}),
    }
