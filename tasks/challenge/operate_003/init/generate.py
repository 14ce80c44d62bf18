import numpy as np
import pyarrow as pa

USERS, HISTORY_DAYS, NIGHTS = 30_000, 90, 5
KINDS = np.array(["open", "play", "search", "subscribe", "push_received"])
FAULTS = {2: {"skip": True}, 4: {"stop_after": "each"}}


def generate(rng, params):
    first = np.datetime64(params["run_date"])
    ids = rng.choice(2**31 - 1, USERS, replace=False)
    joined = rng.integers(-HISTORY_DAYS, NIGHTS, USERS)
    habit, patience = rng.beta(0.5, 3, USERS), rng.exponential(40, USERS)

    users, days = [], []
    for day in range(-HISTORY_DAYS, NIGHTS):
        chance = np.where(day - joined < patience, habit, 0.004)
        active = np.flatnonzero((joined == day) | ((joined < day) & (rng.random(USERS) < chance)))
        users.append(np.repeat(active, rng.integers(1, 3, len(active))))
        days.append(np.full(len(users[-1]), day))
    user, day = np.concatenate(users), np.concatenate(days)
    kind = rng.choice(len(KINDS), len(user), p=[0.35, 0.4, 0.08, 0.02, 0.15])
    event_id, episode = rng.integers(0, 2**62, len(user)), rng.integers(1, 5000, len(user))

    # Each row is an upload of one of those events.
    event = rng.permutation(np.concatenate([np.arange(len(user)), rng.choice(len(user), len(user) // 30)]))
    lands = day[event] + rng.choice(4, len(event), p=[0.82, 0.1, 0.05, 0.03])
    lands = np.maximum(lands, -3)  # The history is one partition.

    def landed(chosen):
        rows = event[chosen]
        return pa.table(
            {
                "event_id": event_id[rows],
                "user_id": ids[user[rows]],
                "kind": KINDS[kind[rows]],
                "day": first + day[rows],
                "episode_id": episode[rows],
                "landed_on": first + lands[chosen],
            }
        )

    yield {"events": landed(lands <= 0)}
    for night in range(2, NIGHTS + 1):
        yield {
            "params": {"run_date": first + night - 1},
            "expire": {"events": "landed_on < DATE '${run_date}' - 2"},
            "arrive": {"events": landed(lands == night - 1)},
            **FAULTS.get(night, {}),
        }
