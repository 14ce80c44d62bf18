import json
from datetime import datetime, timedelta

import pandas as pd


def generate(rng, params):
    end = datetime.fromisoformat(params["as_of"])

    def ago(days):
        return (end - timedelta(days=days)).date()

    desks = [("NYC", "America/New_York"), ("SYD", "Australia/Sydney"), ("DXB", "Asia/Dubai")]
    hours = [("NYC", d, "09:00:00", "17:30:00") for d in range(1, 6)]
    hours += [("SYD", d, a, b) for d in range(1, 6) for a, b in [("08:00:00", "12:00:00"), ("13:00:00", "17:00:00")]]
    hours += [("DXB", d, "08:00:00", "16:00:00") for d in (7, 1, 2, 3, 4)]
    hours += [("DXB", d, "21:00:00", "02:00:00") for d in (2, 3)]  # one runs into a holiday, the other out of it
    holidays = [("NYC", ago(4), None, None), ("SYD", ago(9), "10:00:00", "14:00:00"), ("DXB", ago(10), None, None)]
    policy = [
        (p, ago(d), h, c)
        for d, rows in [
            (400, [(4, "24x7"), (8, "business"), (16, "business")]),
            (8, [(2.5, "24x7"), (8, "24x7"), (12, "business")]),
        ]
        for p, (h, c) in zip(["P1", "P2", "P3"], rows, strict=True)
    ]
    statuses = [
        ("new", "us"),
        ("open", "us"),
        ("on_hold", "vendor"),
        ("pending_engineering", "us"),
        ("pending", "customer"),
        ("solved", None),
    ]
    options = {
        "status": [s for s, _ in statuses[1:]],
        "desk": [d for d, _ in desks],
        "priority": ["P1", "P2", "P3", "P3"],
        "assignee": ["kim", "lee", None],
    }
    audit, new_ids = [], iter((rng.permutation(900) + 1000).tolist())
    for ticket in range(1, 151):
        at = end - timedelta(minutes=30 * int(rng.integers(-20, 700)))
        changes = {"status": "new", "desk": desks[ticket % 3][0], "priority": options["priority"][ticket % 4]}
        log_id, earlier = ticket, 0
        for seq in range(1, 3 + ticket % 7):
            # The web form nests each new value; the API logs it bare.
            logged = {k: {"to": v} for k, v in changes.items()} if seq % 3 == 2 else changes
            if ticket > 30 and ticket % 5 < 3 and seq % 3 == 0:  # a migration gives it a new id, and seq starts again
                logged = {**changes, "migrated_from": log_id}
                log_id, earlier = next(new_ids), seq - 1
            elif ticket > 30 and (seq in (4, 7) or (seq == 2 and ticket % 2)):  # the new platform logs a list
                logged = [{"field": k, "new": v} for k, v in changes.items()]
            audit.append((log_id, seq - earlier, at, json.dumps(logged)))
            at += timedelta(minutes=30 * int(rng.choice([0, 1, 5, 17, 40, 95])))
            field = str(rng.choice(["status", "status", "status", "desk", "priority", "assignee"]))
            changes = {field: options[field][rng.integers(len(options[field]))]}
    # One ticket on each desk waits through the whole period.
    audit += [
        (200 + i, 1, end - timedelta(days=14), json.dumps({"status": "new", "desk": d, "priority": "P3"}))
        for i, (d, _) in enumerate(desks)
    ]

    def listed(**changes):
        return [{"field": k, "new": v} for k, v in changes.items()]

    for ticket in range(151, 157):
        at, moved = end - timedelta(minutes=30 * int(rng.integers(620, 680))), next(new_ids)
        events = [(ticket, 1, {"status": "new", "desk": desks[ticket % 3][0], "priority": "P3"})]
        if ticket % 2:  # a migration that is rolled back
            events += [
                (moved, 1, {"status": "pending", "migrated_from": ticket}),
                (moved, 2, listed(status="open")),
                (ticket, 2, {"status": "solved", "migrated_from": moved}),
            ]
        else:  # a macro changes several fields at once
            events += [
                (moved, 1, listed(assignee="kim", status="pending", migrated_from=ticket)),
                (moved, 2, listed(assignee="lee", priority="P2", status="open")),
            ]
        for log_id, seq, logged in events:
            audit.append((log_id, seq, at, json.dumps(logged)))
            at += timedelta(minutes=30 * int(rng.integers(90, 150)))
    return {
        "hd_audit": pd.DataFrame(audit, columns=["ticket_id", "seq", "event_at", "changes"]),
        "hd_status": pd.DataFrame(statuses, columns=["status", "waiting_on"]),
        "hd_desk": pd.DataFrame(desks, columns=["desk", "tz"]),
        "hd_hours": pd.DataFrame(hours, columns=["desk", "iso_weekday", "opens", "closes"]),
        "hd_holiday": pd.DataFrame(holidays, columns=["desk", "day", "opens", "closes"]),
        "hd_policy": pd.DataFrame(policy, columns=["priority", "valid_from", "target_hours", "cover"]),
        "hd_survey": pd.DataFrame([(t, t % 5 + 1) for t in range(1, 60)], columns=["ticket_id", "stars"]),
    }
