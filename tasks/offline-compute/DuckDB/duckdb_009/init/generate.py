from datetime import datetime, timedelta

import pandas as pd

CLIENTS = ["web", "web", "android/7.2", "ios/5.3", "ios/5.4", "ios/5.5"]
REVERSED = "ios/5.4"  # It numbers the options from the least preferred.


def generate(rng, params):
    # Accounts from 100 were merged into earlier ones, and those from 120 into accounts that were merged in turn.
    accounts = [(n, None if n < 100 else n - 100 if n < 120 else n - 20) for n in range(135)]
    polls, options, ballots, marks, receipts = [], [], [], [], []
    for poll in range(8):
        closes = datetime(2024, 3, 1) + timedelta(days=30 * poll)
        ids = list(range(10 * poll, 10 * poll + int(rng.integers(5, 8))))
        polls.append((poll, closes))
        options += [(option, poll, option == ids[1] and poll % 2 == 0) for option in ids]
        appeal = rng.random(len(ids) - 1) + 0.4
        for account, seconds in zip(rng.integers(135, size=150), rng.choice(600_000, 150, replace=False), strict=True):
            ballot, client = len(ballots), CLIENTS[rng.integers(6) if ballots[8:] else 0]
            ballots.append((ballot, poll, int(account), client, closes + timedelta(seconds=30_000 - int(seconds))))
            ranked = rng.choice(ids[:-1], rng.integers(1, len(ids)), replace=False, p=appeal / appeal.sum()).tolist()
            listed = ranked[::-1] if client == REVERSED else ranked
            marks += [(ballot, option, position) for position, option in enumerate(listed, 1)]
            receipts += [(ballot, ranked[0])] * (ballot % 6 == 0)
    return {
        "dim_poll": pd.DataFrame(polls, columns=["poll_id", "closes_at"]),
        "dim_option": pd.DataFrame(options, columns=["option_id", "poll_id", "is_withdrawn"]),
        "dim_account": pd.DataFrame(accounts, columns=["account_id", "merged_into"], dtype=object),
        "ods_ballot": pd.DataFrame(ballots, columns=["ballot_id", "poll_id", "account_id", "client", "cast_at"]),
        "ods_ballot_mark": pd.DataFrame(marks, columns=["ballot_id", "option_id", "position"]),
        "ods_receipt": pd.DataFrame(receipts, columns=["ballot_id", "first_choice"]),
        "ods_comment": pd.DataFrame({"poll_id": rng.integers(8, size=60), "account_id": rng.integers(135, size=60)}),
    }
