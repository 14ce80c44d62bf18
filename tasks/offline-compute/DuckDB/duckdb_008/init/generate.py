from datetime import datetime, timedelta

import pandas as pd


def generate(rng, params):
    send = datetime.fromisoformat(params["send_date"])

    def ago(least, most):
        return send - timedelta(seconds=int(rng.integers(least * 86400 + 1, most * 86400)))

    def typed(email):
        return [email, email, email.title(), f" {email.upper()} "][rng.integers(4)]

    contacts, consents, events = [], [], [(0, None, "bounce", 550, ago(1, 9))]
    for number in range(400):
        email = f"reader{rng.integers(10, 99)}.{number}@example.org"
        for turn in range(1 + (number % 5 == 0)):
            deleted = ago(1, 20) if (number + turn) % 11 == 0 else None
            contacts.append((len(contacts), typed(email), ago(100 + 200 * turn, 300 + 200 * turn), deleted))
        moment = ago(30, 90)
        consents.append((typed(email), "offers" if number % 13 == 0 else "newsletter", "opt_in", moment))
        later = {
            1: ("all", "opt_out", ago(1, 29)),
            2: ("newsletter", "opt_out", moment),
            3: ("offers", "opt_out", ago(1, 29)),
        }
        later |= {4: ("newsletter", "opt_out", ago(-2, 0)), 5: ("all", "opt_out", ago(91, 99))}
        if number % 12 in later:
            consents.append((typed(email), *later[number % 12]))
        for _ in range(rng.integers(6)):
            events += [(len(events), typed(email), "delivered", None, ago(-1, 12))] * (1 + (rng.random() < 0.25))
        if number % 7 == 0:
            events.append((len(events), typed(email), "bounce", int(rng.choice([421, 452, 550, 553])), ago(1, 200)))
    return {
        "crm_contact": pd.DataFrame(contacts, columns=["contact_id", "email", "created_at", "deleted_at"]),
        "crm_consent": pd.DataFrame(consents, columns=["email", "topic", "decision", "decided_at"]),
        "esp_event": pd.DataFrame(
            events, columns=["message_id", "email", "event", "smtp_code", "occurred_at"], dtype=object
        ),
        "crm_segment": pd.DataFrame({"contact_id": range(100), "segment": rng.choice(["trade", "retail"], 100)}),
    }
