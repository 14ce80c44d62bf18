"""A vendor's customers in four systems. `facts` is the clean truth behind them: only the oracles see it."""

import datetime as dt
import random

TIERS = ["free", "team", "enterprise"]
MINUTES = {"free": (2880, 720), "team": (480, 120), "enterprise": (240, 30)}
FIRST = ["Alder", "Basalt", "Cinder", "Dune", "Ember", "Fjord", "Garnet", "Heron", "Indigo", "Juniper"]
SECOND = ["Labs", "Freight", "Health", "Foods", "Energy", "Media", "Robotics", "Travel"]
START = dt.datetime(2024, 1, 1, tzinfo=dt.UTC)


def generate(rng):
    r = random.Random(int(rng.integers(2**32)))
    names = r.sample([f"{a} {b}" for a in FIRST for b in SECOND], 80)
    # 61-70 were bought by 1-10, and 71-80 by 61-70 before that.
    buyers = {n: n - 60 for n in range(61, 71)} | {n: n - 10 for n in range(71, 81)}
    accounts = {
        n: {"name": names[n - 1], "tier": TIERS[n % 7 % 3], "region": r.choice(["AMER", "EMEA", "APAC"])}
        for n in range(1, 81)
    }
    owner = {n: n if n <= 60 else (n - 1) % 10 + 1 for n in accounts}
    facts = {"invoices": [], "tickets": [], "usage": []}

    invoices = []
    for number in range(900):
        n, cents = r.randint(1, 80), r.randint(2_000, 900_000)
        status = r.choices(["paid", "open", "void"], [6, 3, 1])[0]
        invoices.append(
            {
                "invoice_no": f"INV{7000 + number}",
                "customer_ref": f"{n}/{r.randint(1, 3)}",
                "issued_on": str(START.date() + dt.timedelta(r.randrange(91))),
                "amount_cents": cents,
                "status": r.choice([status, status, status.upper(), status.title() + " "]),
            }
        )
        facts["invoices"].append({**accounts[owner[n]], "cents": cents, "status": status})

    tickets = []
    for number in range(600):
        # One account in four never has an urgent ticket.
        n = r.randint(1, 80)
        urgent = owner[n] % 4 != 0 and r.random() < 0.4
        limit = MINUTES[accounts[owner[n]]["tier"]][urgent]
        wait = None if r.random() < 0.06 else r.choice([limit, r.randint(2, limit), r.randint(2, limit * 2)])
        opened = START + dt.timedelta(minutes=r.randrange(1440, 80 * 1440))
        messages, credit = conversation(r, opened, wait)
        tickets.append(
            {
                "number": 40_000 + number,
                "account": r.choice([f"ACC-{n:05}", f"acc{n}", f"#{n}", f" ACC-{n:05} "]),
                "priority": "urgent" if urgent else "normal",
                "opened_at": messages[0]["at"],
                "messages": messages,
            }
        )
        late = wait is None or wait > limit
        facts["tickets"].append({**accounts[owner[n]], "urgent": urgent, "late": late, "credit_cents": credit})

    usage = []
    for n in accounts:
        level, shrinks = r.randint(500, 5000), owner[n] % 5 in (1, 2)
        for day in (START.date() + dt.timedelta(offset) for offset in range(31, 91)):
            calls = int(level * r.uniform(0.8, 1.2) * (0.35 if shrinks and day.month == 3 else 1))
            row = {"tenant": f"t_{n:06}", "day": day, "api_calls": calls, "batch": 2}
            if day.month == 3 and n % 2 and day.day % 3 == 0:
                usage.append({**row, "api_calls": calls * 4, "batch": 1})
            usage.append(row)
            facts["usage"].append({"name": accounts[owner[n]]["name"], "month": day.month, "calls": calls})
    r.shuffle(usage)

    crm = [
        {"account_id": f"ACC-{n:05}", **account, "merged_into": f"ACC-{buyers[n]:05}" if n in buyers else None}
        for n, account in accounts.items()
    ]
    levels = [
        {"tier": tier, "priority": priority, "first_reply": f"{m // 60} hours" if m >= 60 else f"{m} minutes"}
        for tier in TIERS
        for priority, m in zip(["normal", "urgent"], MINUTES[tier], strict=True)
    ]
    return {
        "crm": {"accounts": crm, "service_levels": levels},
        "support": {"tickets": tickets},
        "billing": {"invoices": invoices},
        "telemetry": {"daily_usage": usage},
        "facts": facts,
    }


def conversation(r, opened, wait):
    """The messages, and the cents of credit that they grant."""

    def say(role, minutes, text):
        zone = dt.timezone(dt.timedelta(hours=r.choice([-8, -5, 0, 1, 5.5, 9])))
        return {"role": role, "at": (opened + dt.timedelta(minutes=minutes)).astimezone(zone).isoformat(), "text": text}

    problem = r.choice(["Exports time out.", "We were charged twice.", "Sign-in loops.", "Webhooks arrive late."])
    wish = f" We expect a credit of ${r.randint(2, 90) * 10}." if r.random() < 0.2 else ""
    messages = [say("customer", 0, problem + wish), say("bot", 1, "Thank you. We have your request.")]
    if wait is None:
        return messages, 0
    messages.append(say("agent", wait, r.choice(["I am looking into it.", "Could you send a request id?"])))
    cents, outcome = r.randint(500, 250_000), r.choices(["granted", "refused", "none"], [3, 1, 4])[0]
    amount = r.choice([f"${cents / 100:,.2f}", f"USD {cents / 100:.2f}"])
    texts = {
        "granted": [f"I have issued a credit of {amount}.", f"A credit of {amount} has been applied to your account."],
        "refused": [f"I am sorry, we cannot issue a credit of {amount}."],
        "none": ["This is fixed now.", "Closing this, as we have not heard back."],
    }
    messages.append(say("agent", wait + r.randint(10, 3000), r.choice(texts[outcome])))
    return messages, cents if outcome == "granted" else 0
