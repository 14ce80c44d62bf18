from collections import defaultdict
from datetime import date
from hashlib import sha256

import pandas as pd


def cleaned_calls(inputs, day):
    blocked = {(row.id_type, row.id_value) for row in inputs["dim.identifier_blocklist"].itertuples()}
    calls, emails = [], defaultdict(set)
    sent = [dict(traits).get("email", "").strip().lower() for traits in inputs["ods.identify_call"].traits]
    values = [*inputs["dim.identity_map"].id_value, *inputs["dim.identifier_blocklist"].id_value, *sent]
    plain = {sha256(value.encode()).hexdigest(): value for value in values}
    for call in inputs["ods.identify_call"].sort_values("call_id").itertuples():
        if call.dt == day:
            traits = {kind: dict(call.traits).get(kind, "").strip() for kind in ("account", "email", "device")}
            traits["email"] = plain.get(traits["email"], traits["email"].lower())
            if call.client == "tv" and dict(call.traits)["app_version"] != "3.2":
                traits["account"], traits["device"] = traits["device"], traits["account"]
            calls.append({pair for pair in traits.items() if pair[1]} - blocked)
            emails["device", traits["device"]] |= {pair for pair in calls[-1] if pair[0] == "email"}
    return [{pair for pair in call if len(emails[pair]) <= 3} for call in calls]


def expected(inputs, params):
    today = date.fromisoformat(params["bizdate"])
    known = {(r.id_type, r.id_value): (r.person_id, r.updated_on) for r in inputs["dim.identity_map"].itertuples()}
    redirects = {r.retired_id: (r.person_id, r.retired_on) for r in inputs["dim.person_redirect"].itertuples()}
    persons = defaultdict(set)
    for identifier, (person, _) in known.items():
        persons[person].add(identifier)
    calls, highest, done = cleaned_calls(inputs, params["bizdate"]), max([*persons, *redirects]), set()
    groups = [*calls, *persons.values()]
    for call in calls:
        if call <= done:
            continue
        cluster = call
        while (grown := cluster.union(*(group for group in groups if group & cluster))) != cluster:
            cluster = grown
        done |= cluster
        accounts = [identifier for identifier in cluster if identifier[0] == "account"]
        if len(accounts) > 1:
            continue
        existing = {known[identifier][0] for identifier in cluster if identifier in known}
        if accounts and accounts[0] in known:
            survivor = known[accounts[0]][0]
        elif existing:
            survivor = min(existing)
        else:
            survivor = highest = highest + 1
        known |= dict.fromkeys(cluster - persons[survivor], (survivor, today))
        redirects = {old: (survivor if to in existing else to, on) for old, (to, on) in redirects.items()}
        redirects |= dict.fromkeys(existing - {survivor}, (survivor, today))
    return {
        "dim.identity_map": pd.DataFrame(
            [(*k, *v) for k, v in known.items()], columns=inputs["dim.identity_map"].columns
        ),
        "dim.person_redirect": pd.DataFrame(
            [(k, *v) for k, v in redirects.items()], columns=inputs["dim.person_redirect"].columns
        ),
    }
