from statistics import fmean

NAMES = [
    "Abbott",
    "Baird",
    "Castro",
    "Dahl",
    "Eze",
    "Farouk",
    "Gill",
    "Hoang",
    "Iqbal",
    "Joshi",
    "Kovac",
    "Lund",
    "Mbeki",
    "Noor",
    "Okafor",
]


def generate(rng):
    ids = rng.sample(range(100_000, 999_999), 303)
    rows = []
    for number, user_id in enumerate(ids + ids[100:106]):
        name = None if number < 12 else f"bot-{number}" if 300 <= number < 303 else f"{rng.choice(NAMES)} {number}"
        views, percent = int(rng.paretovariate(1.1) * 60) % 90_000, rng.randint(3, 97)
        duration = round(rng.uniform(30, 2400) + 20_000 * (40 <= number < 50), 1)
        duration = None if 12 <= number < 24 else -1 if 24 <= number < 40 else duration
        written = (f"{views:,}", duration, percent) if number % 3 == 0 else (views, duration, percent / 100)
        rows.append(((user_id, name, *written), views, percent / 100))
    rng.shuffle(rows)

    last = {row[0]: row for row, _, _ in rows if not (row[1] or "").startswith("bot-")}
    known = {user_id: min(row[3], 7200) for user_id, row in last.items() if row[3] not in (None, -1)}
    mean = fmean(known.values())
    pairs = [
        (
            row,
            (row[0], row[1] or "Anonymous", views, known.get(row[0], mean), rate) if last.get(row[0]) is row else None,
        )
        for row, views, rate in rows
    ]
    return ("user_id", "name", "page_views", "session_duration", "bounce_rate"), pairs
