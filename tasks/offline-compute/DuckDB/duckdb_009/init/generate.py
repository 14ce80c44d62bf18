from datetime import datetime, timedelta

import pandas as pd

CLIENTS = ["web", "web", "android/7.2", "ios/5.3", "ios/5.4", "ios/5.5"]
REVERSED = "ios/5.4"  # It numbers the options from the least preferred.
# A close poll, as (voters, ranking). Round 3 has a tie that only round 1 breaks, and round 4 one that round 3 breaks.
CLOSE = [(9, [0]), (3, [1]), (2, [1, 2]), (6, [2, 3]), (8, [3, 0]), (2, [4, 0]), (1, [5, 1])]


def generate(rng, params):
    # Accounts from 100 were merged into earlier ones, and those from 120 into accounts that were merged in turn.
    accounts = [(n, None if n < 100 else n - 100 if n < 120 else n - 20) for n in range(135)]
    accounts += [(135, 136), (136, 135), (137, 135), (138, None)]  # Two were merged into each other.
    polls, options, ballots, marks, receipts = [], [], [], [], []

    def cast(poll, account, at, ranked, client="web"):
        ballot = len(ballots)
        ballots.append((ballot, poll, int(account), client, at))
        listed = ranked[::-1] if client == REVERSED else ranked
        marks.extend((ballot, option, position) for position, option in enumerate(listed, 1))
        if ranked and ballot % 6 == 0:
            receipts.append((ballot, ranked[0]))

    for poll in range(8):
        closes = datetime(2024, 3, 1) + timedelta(days=30 * poll)
        ids = list(range(10 * poll, 10 * poll + int(rng.integers(5, 8))))
        polls.append((poll, closes))
        options += [(option, poll, option == ids[1] and poll % 2 == 0) for option in ids]
        appeal = rng.random(len(ids) - 1) + 0.4
        for account, seconds in zip(rng.integers(135, size=150), rng.choice(600_000, 150, replace=False), strict=True):
            client = CLIENTS[rng.integers(6) if ballots[8:] else 0]
            ranked = rng.choice(ids[:-1], rng.integers(1, len(ids)), replace=False, p=appeal / appeal.sum()).tolist()
            cast(poll, account, closes + timedelta(seconds=30_000 - int(seconds)), ranked, client)
        if poll in (2, 5):
            for n, account in enumerate(rng.permutation([135, 136, 137])):
                cast(poll, account, closes - timedelta(hours=30 - n), [ids[n], ids[3]])
        if poll in (3, 6):  # A member takes a vote back with a blank ballot.
            cast(poll, 138, closes - timedelta(hours=50), [ids[2], ids[0]])
            cast(poll, 138, closes - timedelta(hours=20), [])
    closes += timedelta(days=30)
    polls.append((8, closes))
    options += [(80 + n, 8, False) for n in range(6)]
    voters = iter(rng.permutation(100))
    for count, ranking in CLOSE:
        for _ in range(count):
            cast(8, next(voters), closes - timedelta(seconds=int(rng.integers(1, 600_000))), [80 + n for n in ranking])
    return {
        "dim_poll": pd.DataFrame(polls, columns=["poll_id", "closes_at"]),
        "dim_option": pd.DataFrame(options, columns=["option_id", "poll_id", "is_withdrawn"]),
        "dim_account": pd.DataFrame(accounts, columns=["account_id", "merged_into"], dtype=object),
        "ods_ballot": pd.DataFrame(ballots, columns=["ballot_id", "poll_id", "account_id", "client", "cast_at"]),
        "ods_ballot_mark": pd.DataFrame(marks, columns=["ballot_id", "option_id", "position"]),
        "ods_receipt": pd.DataFrame(receipts, columns=["ballot_id", "first_choice"]),
        "ods_comment": pd.DataFrame({"poll_id": rng.integers(8, size=60), "account_id": rng.integers(135, size=60)}),
    }
