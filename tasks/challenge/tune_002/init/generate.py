import numpy as np
import pyarrow as pa

START, DAYS, ACCOUNTS, CLEARING = np.datetime64("2024-01-01"), 366, 25_000, 20
CIRCLE, BRANCH, PARTNERS = 25, 250, 7


def generate(rng, params):
    """Accounts are made in circles that mostly pay one another, ten circles to a branch. No column names the circle."""
    count = int(params["transfers"])
    clearing = rng.choice(ACCOUNTS, CLEARING, replace=False)

    def partners_of(payers, shares):
        reach = rng.choice([CIRCLE, BRANCH, ACCOUNTS], len(payers), p=shares)
        return payers // reach * reach + (payers + rng.integers(1, reach)) % reach

    regulars = partners_of(np.repeat(np.arange(ACCOUNTS), PARTNERS), [0.84, 0.11, 0.05])
    appetite = rng.lognormal(0, 0.6, ACCOUNTS)
    payer = rng.choice(ACCOUNTS, count, p=appetite / appetite.sum())
    kind = rng.random(count)
    payee = regulars[payer * PARTNERS + rng.integers(0, PARTNERS, count)]
    payee = np.where(kind < 0.02, partners_of(payer, [0.6, 0.3, 0.1]), payee)
    hub = clearing[rng.integers(0, CLEARING, count)]
    payee = np.where((kind > 0.85) & (hub != payer), hub, payee)
    refund = kind > 0.96
    payer, payee = np.where(refund, payee, payer), np.where(refund, payer, payee)

    ids, is_clearing = (rng.permutation(ACCOUNTS) + 1).astype("int32"), np.isin(np.arange(ACCOUNTS), clearing)
    branch = (rng.permutation(ACCOUNTS // BRANCH) + 1)[np.arange(ACCOUNTS) // BRANCH]
    branch = np.where(rng.random(ACCOUNTS) < 0.1, rng.integers(1, 101, ACCOUNTS), branch)  # They have moved.
    accounts = {
        "account_id": ids,
        "opened_on": START - rng.integers(1, 5000, ACCOUNTS),
        "branch_id": branch,
        "is_clearing": is_clearing,
    }

    days = rng.permutation([135, 170, 205, 245, 280, 315]) + rng.integers(-15, 16, 6)
    from_day = START + rng.integers(0, DAYS - days + 1)
    flagged = [rng.choice(ids[~is_clearing], size, replace=False) for size in (1, 2, 3, 1, 2, 3)]
    return {
        "accounts": pa.table(accounts).sort_by("account_id"),
        "transfers": pa.table(
            {
                "sent_on": START + np.sort(rng.integers(0, DAYS, count)),
                "payer_id": ids[payer],
                "payee_id": ids[payee],
                "amount_cents": rng.lognormal(9, 1.6, count).clip(1, 16_000_000).astype("int32"),
            }
        ),
        "requests": pa.table(
            {
                "accounts": [",".join(map(str, each)) for each in flagged],
                "from_day": from_day,
                "to_day": from_day + days - 1,
            }
        ),
    }
