from datetime import datetime, timedelta

import pandas as pd

TEAMS = ["billing", "search", "mobile", "platform", "growth", "identity", "storage", "design-system"]
BOTS = ["lint-bot", "renovate", "coverage"]
START, MOVE = datetime(2024, 1, 1), datetime(2024, 2, 10)


def generate(rng, params):
    people = [f"dev{number}" for number in range(39)] + ["talbot"]
    members = [(bot, "platform", START, None) for bot in BOTS]
    for number, login in enumerate(people):
        moves = number % 5 == 0
        members.append((login, TEAMS[number % 8], START, MOVE if moves else None))
        members += [(login, TEAMS[(number + 3) % 8], MOVE, None)] * moves
    requests, reviews = [], []
    for pr_id in range(700):
        author = "renovate" if pr_id % 20 == 3 else people[int(40 * rng.random() ** 1.5)]
        created = START + timedelta(minutes=int(rng.integers(90 * 1440)))
        ready = created + timedelta(hours=int(rng.integers(20, 60)) * (pr_id % 3 == 0))
        requests.append((pr_id, author, created, None if pr_id % 17 == 0 else ready))
        reviews += [(pr_id, BOTS[pr_id % 3], ready + timedelta(minutes=2))] * (pr_id % 2)
        reviews += [(pr_id, author, ready + timedelta(minutes=5))] * (pr_id % 4 == 0)
        for _ in range(rng.integers(4)):
            reviews.append((pr_id, people[rng.integers(40)], created + timedelta(minutes=int(rng.exponential(1500)))))
    return {
        "ods_pull_request": pd.DataFrame(requests, columns=["pr_id", "author", "created_at", "ready_at"]),
        "ods_review": pd.DataFrame(reviews, columns=["pr_id", "reviewer", "submitted_at"]),
        "dim_login": pd.DataFrame({"login": people + BOTS, "account_kind": ["User"] * 40 + ["Bot"] * 3}),
        "dim_team_member": pd.DataFrame(members, columns=["login", "team", "joined_at", "left_at"]),
        "dim_repository": pd.DataFrame({"repository": ["monolith", "apps"], "is_archived": False}),
    }
