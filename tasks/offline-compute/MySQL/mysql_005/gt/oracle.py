import json
from collections import defaultdict
from datetime import date, timedelta

import pandas as pd


def number(text):
    return int(text.replace(":", ""), 16)


def covers(name, host):
    pattern, labels = (text.lower().rstrip(".").split(".") for text in (name, host))
    return pattern[1:] == labels[1:] and pattern[0] in ("*", labels[0])


def expected(inputs, params):
    today = date.fromisoformat(params["audit_date"])
    crl = inputs["pki_crl_entry"].merge(inputs["pki_crl_reason"]).sort_values("effective_on")
    effect = {
        (number(e.issuer_key), int(e.serial_no, 0)): e.effect for e in crl.itertuples() if e.effective_on <= today
    }
    certs = {c.cert_id: c for c in inputs["pki_cert"].itertuples()}
    holders = defaultdict(list)
    for c in certs.values():
        holders[number(c.subject_key)].append(c)

    def paths(path):
        top = path[-1]
        if (
            top.not_before <= today <= top.not_after
            and effect.get((number(top.issuer_key), number(top.serial_no))) != "revoke"
        ):
            yield path
            if number(top.issuer_key) not in [number(c.subject_key) for c in path]:
                for c in holders[number(top.issuer_key)]:
                    basic = json.loads(c.extensions).get("basic", {})
                    if basic.get("ca") and len(path) - 1 <= basic.get("pathlen", len(path)):
                        yield from paths([*path, c])

    def last_day(first_day_out):
        return date.max if pd.isna(first_day_out) else first_day_out - timedelta(days=1)

    stores = defaultdict(dict)
    for (store, cert), rows in inputs["pki_anchor"].groupby(["store", "cert_id"]):
        listings, day = [(a.added_on, last_day(a.removed_on)) for a in rows.itertuples()], today
        while ends := [last for first, last in listings if first <= day <= last]:
            stores[store][cert] = max(ends)
            if max(ends) == date.max:
                break
            day = max(ends) + timedelta(days=1)
    scans = inputs["net_scan"].merge(inputs["net_endpoint"]).sort_values("scanned_on").itertuples()
    served = {
        s.endpoint_id: s.cert_id
        for s in scans
        if s.scanned_on <= today and covers(json.loads(s.handshake).get("sni", ""), s.address.split(":")[0])
    }
    rows = []
    for e in inputs["net_endpoint"].itertuples():
        if last_day(e.retired_on) < today:
            continue
        leaf = certs[served[e.endpoint_id]]
        named = any(
            n.startswith("DNS:") and covers(n[4:], e.address.split(":")[0]) for n in json.loads(leaf.extensions)["san"]
        )
        for store, anchors in stores.items():
            good = [
                (min(anchors[p[-1].cert_id], *(c.not_after for c in p)), -len(p))
                for p in paths([leaf])
                if p[-1].cert_id in anchors
            ]
            if named and good:
                rows.append((e.endpoint_id, store, "TRUSTED", max(good)[0], -max(good)[1]))
            else:
                rows.append((e.endpoint_id, store, "UNTRUSTED" if named else "NAME_MISMATCH", None, None))
    return {
        "tls_trust": pd.DataFrame(rows, columns=["endpoint_id", "store", "verdict", "trusted_until", "path_length"])
    }
