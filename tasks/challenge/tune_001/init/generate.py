import numpy as np
import pyarrow as pa

START, DAYS, USERS = np.datetime64("2024-01-01"), 180, 40_000
ACTIONS = ["search", "open_document", "edit", "comment", "share", "export", "create_document", "invite", "use_template"]
PASSIVE = ["autosave", "sync", "push_received"]


def generate(rng, params):
    count = int(params["events"])
    sessions = count // 5
    appetite = rng.lognormal(0, 1.1, USERS)
    day_weights = np.where(np.arange(DAYS) % 7 < 5, 1.0, 0.45) * np.linspace(0.8, 1.2, DAYS)
    user = rng.choice(USERS, sessions, p=appetite / appetite.sum())
    start = rng.choice(DAYS, sessions, p=day_weights / day_weights.sum()) * 86400
    start += rng.normal(14 * 3600, 5 * 3600, sessions).astype(int) % 86400
    platform = np.where(rng.random(sessions) < 0.7, rng.integers(0, 3, USERS)[user], rng.integers(0, 3, sessions))

    length = rng.gamma(2, 1, sessions)
    session = np.sort(rng.choice(sessions, count, p=length / length.sum()))
    # One gap in twelve is zero, so that steps of a funnel share a second.
    elapsed = np.cumsum(rng.lognormal(5, 1.3, count).astype(int) * (rng.random(count) > 1 / 12))
    second = (start[session] + elapsed - elapsed[np.searchsorted(session, session)]) % (DAYS * 86400)
    shares = np.concatenate([rng.permutation([16, 13, 11, 10, 9, 8, 7, 6, 5]), [7, 5, 3]]) / 100
    type_ids, order = rng.permutation(12) + 1, np.argsort(second + rng.integers(0, 600, count), kind="stable")

    days, first = rng.permutation([40, 65, 90, 115, 140]) + rng.integers(-10, 11, 5), rng.random(5)
    from_day = START + (first * (DAYS - days + 1)).astype(int)
    steps = np.concatenate([rng.permutation(ACTIONS), rng.permutation(ACTIONS)])[:15].reshape(5, 3)
    return {
        "users": pa.table(
            {
                "user_id": np.arange(1, USERS + 1),
                "signed_up_on": START - rng.integers(1, 900, USERS),
                "is_internal": rng.random(USERS) < 0.02,
                "plan": rng.choice(["free", "pro", "team", "enterprise"], USERS, p=[0.55, 0.25, 0.14, 0.06]),
            }
        ),
        "event_types": pa.table(
            {"event_type_id": type_ids, "is_passive": np.arange(12) >= len(ACTIONS), "name": ACTIONS + PASSIVE}
        ),
        "platforms": pa.table({"platform_id": [1, 2, 3], "name": rng.permutation(["web", "ios", "android"])}),
        "events": pa.table(
            {
                "occurred_at": START.astype("datetime64[us]") + second[order].astype("timedelta64[s]"),
                "user_id": (user[session[order]] + 1).astype("int32"),
                "event_type_id": type_ids[rng.choice(12, count, p=shares)].astype("int16"),
                "platform_id": (platform[session[order]] + 1).astype("int16"),
            }
        ),
        "requests": pa.table(
            {
                "from_day": from_day,
                "to_day": from_day + days - 1,
                **{f"step_{number + 1}": steps[:, number] for number in range(3)},
                "window_minutes": rng.integers(5, 241, 5),
                "watchlist": [",".join(map(str, rng.choice(USERS, 80, replace=False) + 1)) for _ in range(5)],
            }
        ),
    }
