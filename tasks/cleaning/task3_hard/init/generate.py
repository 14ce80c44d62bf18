from statistics import fmean, median


def generate(rng):
    users = []
    for number, user_id in enumerate(rng.sample(range(1000, 9000), 260)):
        duration, bounce = round(rng.uniform(20, 1500), 1), round(rng.uniform(0.05, 0.95), 3)
        if number < 14:
            duration = rng.choice([-round(duration, 1), round(duration * 40 + 4000, 1)])
        elif number < 28:
            bounce = rng.choice([-bounce, round(bounce + 1.1, 3)])
        elif number < 52:
            duration, bounce = (None, bounce) if number % 2 else (duration, None)
        name = (
            f"{rng.choice(['amber', 'brisk', 'calm', 'deft', 'eager'])}_{rng.choice(['fox', 'heron', 'otter'])}{number}"
        )
        users.append((user_id, name, rng.randint(12, 140), duration, bounce))

    durations = [None if user[3] is None else min(max(user[3], 0), 3600) for user in users]
    bounces = [None if user[4] is None else min(max(user[4], 0), 1) for user in users]
    mean_duration = fmean(value for value in durations if value is not None)
    median_bounce = median(value for value in bounces if value is not None)
    pairs = [
        (
            user,
            (*user[:3], mean_duration if duration is None else duration, median_bounce if bounce is None else bounce),
        )
        for user, duration, bounce in zip(users, durations, bounces, strict=True)
    ]
    pairs += pairs[60:70]
    for user_id, name, views, _, _ in users[70:78]:
        stale = (user_id, name, views - rng.randint(1, 11), round(rng.uniform(20, 1500), 1), round(rng.random(), 3))
        pairs.append((stale, None))
    rng.shuffle(pairs)
    return ("user_id", "name", "page_views", "session_duration", "bounce_rate"), pairs
