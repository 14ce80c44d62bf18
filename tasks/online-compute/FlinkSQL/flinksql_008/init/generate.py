from datetime import datetime, timedelta

import pandas as pd

START = datetime(2024, 7, 1)
RATES = {"EUR": 1.08, "GBP": 1.27, "JPY": 0.0063, "KWD": 3.26, "BRL": 0.18}
MINOR = {"USD": 100, "EUR": 100, "GBP": 100, "JPY": 1, "KWD": 1000, "BRL": 100}
TIERS = ["basic", "plus", "team"]


def in_arrival_order(rows):
    frame = pd.DataFrame(rows).sort_values("arrives", kind="stable", ignore_index=True)
    return frame.drop(columns="arrives").assign(seq=range(1, len(frame) + 1))


def generate(rng, params):
    def stamped(column, second, **values):
        return {**values, column: START + timedelta(seconds=second), "arrives": second + int(rng.integers(0, 50))}

    quotes, charges, changes = [], [], []
    for currency, rate in RATES.items():
        # The feed for reais opens hours after the first charges.
        for k, second in enumerate(range(14400 if currency == "BRL" else 0, 36000, 1200)):
            quote = f"{rate * (1 + rng.normal(0, 0.01)):.6f}"
            kind = "indicative" if k % 4 == 3 else "firm"
            quotes.append(stamped("quoted_at", second, currency=currency, usd_per_unit=quote, quote_type=kind))
    for account in range(1, 110):
        for k, step in enumerate(sorted(rng.choice(600, int(rng.integers(1, 4)), replace=False))):
            changes.append(
                stamped("changed_at", int(step) * 60, account_id=account, plan_tier=TIERS[(account + k) % 3])
            )
    for i in range(600):
        currency = "BRL" if i % 25 == 3 else str(rng.choice(list(MINOR), p=[0.2, 0.35, 0.15, 0.2, 0.05, 0.05]))
        second, account = i * 60 + (0 if i % 20 == 0 else int(rng.integers(1, 60))), int(rng.integers(1, 120))
        if i % 30 == 7:
            account, second = changes[i // 30]["account_id"], (changes[i // 30]["changed_at"] - START).seconds
        amount = int(rng.uniform(5, 240) / RATES.get(currency, 1) * MINOR[currency])
        outcome = "declined" if i % 11 == 5 else "succeeded"
        charge = {"account_id": account, "currency": currency, "amount_minor": amount, "outcome": outcome}
        charges.append(stamped("charged_at", second, charge_id=f"ch_{i:04d}", **charge))
    return {
        "charges": in_arrival_order(charges),
        "fx_quotes": in_arrival_order(quotes),
        "plan_changes": in_arrival_order(changes),
        "dim_currency": pd.DataFrame(MINOR.items(), columns=["currency", "minor_per_major"]),
    }
