from datetime import UTC, datetime, timedelta
from zoneinfo import ZoneInfo

import pandas as pd

OFFICES = [
    ("LON", "Europe/London", [6, 7], "09:00-17:30"),
    ("NYC", "America/New_York", [6, 7], "09:00-17:00"),
    ("TLV", "Asia/Jerusalem", [5, 6], "08:30-17:30"),
    ("KTM", "Asia/Kathmandu", [6], "10:00-17:00"),
    ("ADL", "Australia/Adelaide", [6, 7], "08:45-17:00"),
    ("MAD", "Europe/Madrid", [6, 7], "09:00-14:00,16:00-19:00"),
]
ROTATIONS = [
    (1, "platform", "Europe/London", {"night": 400, "rest": 1000}),
    (2, "payments", "America/New_York", {"night": 600, "rest": 800}),
    (3, "storage", "Australia/Adelaide", {"night": 320, "rest": 720}),
    (4, "shadow", "Europe/London", {}),
]
NAMES = ["ada", "bela", "chen", "dara", "emil", "fay", "gita", "hugo", "ines", "jon", "kofi", "lena"]
STAND_INS = ["mira", "nils", "omar"]  # on call only as planted
# (rotation, person, from and to in hours of the month, style of the times)
PLANTED = [
    (1, "mira", -130, -40, 3), (3, "Mira@corp.example", -40, 44, 2),  # one stretch, begun long before the month
    (2, "nils", 400, 450, 3), (4, "nils", 450, 460, 1), (3, "nils", 460, 510, 3),  # training bridges nothing
    (1, "omar", 530, 560, 4), (2, "omar", 100, 124, 4),
]  # fmt: skip


def generate(rng, params):
    first = datetime.fromisoformat(params["month"] + "-01")
    engineers = [
        (i, [n, f"{n.title()}@corp.example", f"{n}@oldcorp.example"]) for i, n in enumerate(NAMES + STAND_INS, 1)
    ]

    def someone(index=None):
        name = str(rng.choice(engineers[int(rng.integers(12)) if index is None else index][1]))
        return name.upper() if rng.random() < 0.2 else name

    def sent(at, zone, style):
        at = at.replace(tzinfo=UTC)
        local = at.astimezone(ZoneInfo(zone))
        if style == 0 and local.hour > 4:  # never an hour that the clocks repeat
            return local.strftime("%Y-%m-%d %H:%M")
        if style == 1:
            return str(int(at.timestamp()) * 1000)
        if style == 4:
            return str(int(at.timestamp()))
        if style == 2:
            return at.astimezone(ZoneInfo("Asia/Kathmandu")).isoformat()
        return at.strftime("%Y-%m-%dT%H:%M:%SZ")

    shifts, overrides = [], []
    for rotation, _, zone, _ in ROTATIONS:
        for day in range(-9, 37):
            if day % 7 != 5:
                shifts.append((rotation, first + timedelta(days=day, hours=8 + rotation), someone()))
        # Days 12 and 13 hold only what is planted below.
        spans = [
            (int(rng.choice([*range(-2, 10), *range(14, 32)])) * 96 + int(rng.integers(96)), int(rng.integers(8, 96)))
            for _ in range(30)
        ]
        plans = [(q, n, "ada@agency.example" if k % 8 == 3 else someone()) for k, (q, n) in enumerate(spans)]
        plans += [(12 * 96, 96, someone(rotation)), (12 * 96, 192, someone(0))]
        for k, (quarter, length, person) in enumerate(plans):
            start = first + timedelta(minutes=15 * quarter)
            end = start + timedelta(minutes=15 * length)
            created = first - timedelta(days=20) + timedelta(hours=k)
            key = rotation * 1000 + (k * 37) % 101
            times = sent(start, zone, k % 4), sent(end, zone, k % 4)
            overrides.append((key, 1, rotation, person, *times, "active", created))
            if k % 5 == 0:
                times = times[0], sent(end + timedelta(hours=3), zone, 3)
                overrides.append((key, 2, rotation, person, *times, "active", created + timedelta(days=5)))
            elif k % 5 == 2:
                overrides.append((key, 2, rotation, person, *times, "cancelled", created + timedelta(days=5)))
    for k, (rotation, person, start, end, style) in enumerate(PLANTED):
        times = (sent(first + timedelta(hours=h), "UTC", style) for h in (start, end))
        created = first - timedelta(days=10, hours=k)
        overrides.append((rotation * 1000 + 101 + k, 1, rotation, person, *times, "active", created))
    # Storage hands out two ids that platform has used too: there, one was edited and one cancelled.
    for key, day in [(1000, 25), (1074, 27)]:
        times = (sent(first + timedelta(days=day, hours=h), "UTC", 3) for h in (0, 20))
        overrides.append((key, 1, 3, "omar", *times, "active", first - timedelta(days=8, hours=day)))
    overrides.sort(key=lambda o: (o[2], o[-1]))
    assignments = [(i, OFFICES[i % 6][0], first - timedelta(days=400)) for i, _ in engineers]
    for i, day in [(2, -30), (3, 9), (5, 17), (8, 21), (10, 50)]:
        assignments.append((i, OFFICES[(i + 2) % 6][0], first + timedelta(days=day, hours=12)))
    calendar = []
    for k, (office, *_) in enumerate(OFFICES):
        day = first.date() + timedelta(days=int(rng.integers(24)))
        calendar.append(([office], day, day + timedelta(days=2), "public holiday"))
        calendar.append(([office, OFFICES[k - 1][0]], day + timedelta(days=1), None, "public holiday"))
        calendar.append(([office], day + timedelta(days=4), day + timedelta(days=6), "change freeze"))
    columns = ["override_id", "revision", "rotation_id", "person", "starts", "ends", "state", "saved_at"]
    pages = [(i, 1 + i % 3, first + timedelta(minutes=int(rng.integers(40000)))) for i in range(150)]
    return {
        "dim.rotation": pd.DataFrame(ROTATIONS, columns=["rotation_id", "name", "time_zone", "hourly_cents"]),
        "ods.oncall_shift": pd.DataFrame(shifts, columns=["rotation_id", "starts_local", "person"]),
        "ods.oncall_override": pd.DataFrame(overrides, columns=columns),
        "dim.engineer": pd.DataFrame(engineers, columns=["engineer_id", "known_as"]),
        "dim.office_assignment": pd.DataFrame(assignments, columns=["engineer_id", "office", "from_utc"]),
        "dim.office": pd.DataFrame(OFFICES, columns=["office", "time_zone", "weekend", "working_hours"]),
        "dim.office_calendar": pd.DataFrame(calendar, columns=["offices", "first_day", "last_day", "kind"]),
        "ods.page": pd.DataFrame(pages, columns=["page_id", "rotation_id", "paged_at"]),
    }
