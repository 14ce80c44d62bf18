from datetime import datetime, timedelta

import pandas as pd

DOMAINS = [
    ("acme.example", "r", "r"),
    ("acmepay.example", "s", "s"),
    ("shop.test", None, "s"),
    ("help.test", "s", None),
]


def generate(rng, params):
    def pick(values):
        return values[int(rng.integers(len(values)))]

    def spell(name):
        return pick([name, name, name, name.upper(), name + "."])

    def check(own, sender):
        name = pick([sender, sender, own, "bounce." + own, "my" + own, "bulkmail.example"])
        return {"domain": spell(name), "result": pick(["pass", "pass", "Pass", "fail", "temperror"])}

    def record():
        own = pick(DOMAINS)[0]
        sender = pick([own, own, own, "news." + own, "eu.news." + own, "not" + own])
        dkim = pick([None, [], *[[check(own, sender) for _ in range(n)] for n in (1, 1, 2, 3)]])
        spf = None if rng.random() < 0.1 else check(own, sender)
        return f"192.0.2.{1 + min(14, int(rng.exponential(5)))}", spell(sender), int(rng.integers(1, 400)), spf, dkim

    rows = []
    for p, provider in enumerate(["postbox", "inboxly", "mailnet"]):
        for report in range(24):
            at = datetime(2024, 5, 1 + report, 3 + p)
            records = [record() for _ in range(12)]
            borrowed = [{"domain": "acme.example", "result": "fail"}, {"domain": "evil.test", "result": "pass"}]
            lookalike = {"domain": "myacme.example", "result": "pass"}
            records.append(("203.0.113.66", "acme.example", int(rng.integers(1, 90)), None, borrowed))
            records.append(("203.0.113.67", "acme.example", int(rng.integers(1, 90)), lookalike, []))
            rows += [(provider, f"r{report}", at, *r) for r in records]
            if report % 4 == p:
                rows += [(provider, f"r{report}", at + timedelta(hours=9), *r) for r in [record(), *records[3:]]]
    columns = ["provider", "report_id", "received_at", "source_ip", "from_domain", "message_cnt", "spf", "dkim"]
    return {
        "ods.dmarc_record": pd.DataFrame(rows, columns=columns),
        "dim.mail_domain": pd.DataFrame(DOMAINS, columns=["domain", "aspf", "adkim"]),
        "dim.mail_vendor": pd.DataFrame({"vendor": ["Bulkmail"], "signing_domain": ["bulkmail.example"]}),
    }
