from datetime import date, timedelta
from hashlib import sha256

import pandas as pd

BLOCKED = [
    ("email", "noreply@example.com", "form default"),
    ("device", "0000-0000", "ad tracking off"),
    ("account", "0", "guest"),
]


def hashed(email):
    return sha256(email.encode()).hexdigest()


def as_sent(number, traits, known):
    """The help desk hashes addresses. Version 3.1 of the TV app transposes account and device."""
    email, account = traits.get("email", "").strip().lower(), traits.get("account")
    if number < 12:
        return traits, "web"
    if ("email", email) in known and number % 3:
        return traits | {"email": hashed(email)}, "helpdesk"
    if number % 4 == 0 or (("account", account) in known and number % 2):
        swap = {"account": "device", "device": "account"}
        return {swap.get(kind, kind): value for kind, value in traits.items()} | {"app_version": "3.1"}, "tv"
    client = ["web", "ios", "android"][number % 3]
    return traits if client == "web" else traits | {"app_version": "7.4"}, client


def generate(rng, params):
    today = date.fromisoformat(params["bizdate"])
    serials = iter(rng.permutation(9000) + 1000)
    identities, redirects, calls, persons = [], [], [], []

    def fresh(kind):
        return f"user{next(serials)}@example.com" if kind == "email" else str(next(serials))

    def earlier():
        return today - timedelta(days=int(rng.integers(1, 300)))

    def person(*kinds):
        person_id = 100 + 2 * len(persons)
        persons.append({kind: fresh(kind) for kind in kinds})
        identities.extend((kind, value, person_id, earlier()) for kind, value in persons[-1].items())
        if len(persons) % 3 == 0:
            redirects.append((person_id + 1, person_id, earlier()))
        return persons[-1]

    def call(**traits):
        if "email" in traits and rng.random() < 0.3:
            traits["email"] = traits["email"].title() + " "
        calls.append(traits | {"locale": str(rng.choice(["en-US", "en-GB"]))})

    for i in range(150):
        guest, member, email = person("device", "email"), person("account", "email", "device"), fresh("email")
        match i % 10 if i < 30 else int(rng.integers(14)):
            case 0:
                call(device=guest["device"], account=member["account"])
            case 1:  # a long chain of new identifiers between two persons
                for _ in range(6):
                    device = fresh("device")
                    call(email=email, device=device)
                    call(email=(email := fresh("email")), device=device)
                call(email=email, device=member["device"])
                call(email=calls[-13]["email"].strip().lower(), device=guest["device"])
            case 2:  # two accounts meet through identifiers that are not accounts
                call(email=email, device=member["device"])
                call(email=email, device=person("account", "device")["device"])
            case 3:
                call(email=guest["email"], device=person("device")["device"])
            case 4:
                call(email=email, device="0000-0000", account="0")
                call(email="noreply@example.com", device=fresh("device"), account=" ")
            case 5:  # a family tablet, or a terminal
                device = fresh("device")
                for address in ["noreply@example.com"] + [fresh("email") for _ in range(3 + i // 10 % 2)]:
                    call(email=address, device=device)
            case 6:
                call(account=fresh("account"), email=email)
            case 7:
                call(account=fresh("account"), email=guest["email"])
            case 8:
                call(account=fresh("account"), email=member["email"], device=fresh("device"))
            case 9:
                call(**member)
            case 10 | 11:
                call(account=member["account"], device=fresh("device"))
            case 12:
                call(email=member["email"], device=guest["device"])
    rare = []
    for _ in range(2):
        email = fresh("email")  # hashes of an address that is new today, and of one that is blocked
        rare.append(({"email": email.title(), "device": fresh("device")}, "web"))
        rare.append(({"email": hashed(email), "account": person("account")["account"]}, "helpdesk"))
        rare.append(({"email": hashed("noreply@example.com"), "device": person("device")["device"]}, "helpdesk"))
        known_account = {"account": person("account")["account"], "device": fresh("device")}
        both_new = {"account": fresh("account"), "device": fresh("device")}
        both_known = person("account") | person("device")
        rare += [(traits | {"app_version": "3.2"}, "tv") for traits in (known_account, both_new, both_known)]
    redirects.append((100 + 2 * len(persons) + int(rng.integers(5, 40)), 102, earlier()))

    known = {identity[:2] for identity in identities}
    sent = [as_sent(n, calls[i], known) for n, i in enumerate(rng.permutation(len(calls)))]
    for traits, client in rare:
        sent.insert(int(rng.integers(len(sent) // 2, len(sent))), (traits | {"locale": "en-US"}, client))
    rows = [(n, traits, client, str(today)) for n, (traits, client) in enumerate(sent, 1)]
    rows += [(5000 + i, {"email": fresh("email")}, "web", str(today + timedelta(days=1))) for i in range(10)]
    return {
        "ods.identify_call": pd.DataFrame(rows, columns=["call_id", "traits", "client", "dt"]),
        "dim.identifier_blocklist": pd.DataFrame(BLOCKED, columns=["id_type", "id_value", "note"]),
        "dim.person_segment": pd.DataFrame(
            {"person_id": range(100, 300, 2), "segment": rng.choice(["new", "loyal"], 100)}
        ),
        "dim.identity_map": pd.DataFrame(identities, columns=["id_type", "id_value", "person_id", "updated_on"]),
        "dim.person_redirect": pd.DataFrame(redirects, columns=["retired_id", "person_id", "retired_on"]),
    }
