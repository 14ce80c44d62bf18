"""Bills customers for half a year, and lets each payer settle in its own way."""

import random
from datetime import date, timedelta
from itertools import product

import pandas as pd

DAYS = 182
FIRST = "Amber Birch Cedar Copper Elm Falcon Golden Harbor Ivy Juniper Lantern Maple Olive Pearl River Silver Willow"
SECOND = "Court Garden Gate House Lodge Mill Park Point Table Terrace View Yard"
OWNERS = "ADLER BOYLE CHANG DIAZ EKBERG FARAH GUPTA HOLT IONESCU JOVIC KLEIN LUND MORI NOVAK OKAFOR PRICE"
WAYS = ("plain", "discount", "card", "withholding", "euro", "fee", "no freight", "card", "dollars", "plain", "group")
DISPUTES = ("Short delivery", "Wrong price", "Damaged goods")
REQUESTS = ("Copy please", "Proof of delivery", "Change of address")
QUOTED = ("invoice_id", "po_number")


def day(t):
    return date(2024, 1, 1) + timedelta(t)


def bill(r, customer, prices):
    standing, invoices = r.sample(prices, r.choice([1, 2, 2, 3])), []
    per_day, by_post = r.uniform(0.14, 0.3), r.choice([0, 0.3, 0.5])
    for t in range(DAYS):
        if t % 7 < 5 and r.random() < per_day * 1.4:
            kind, net, freight = r.choice(standing) if r.random() < 0.85 else ("goods", r.randrange(4000, 60000), 1850)
            if r.random() < 0.04:
                kind, net, freight = "credit note", -r.randrange(1000, 6000, 500), 0
            tax = round(net * 0.08)
            invoices.append(
                {
                    "t": t,
                    "customer_id": customer,
                    "kind": kind,
                    "issued_on": day(t),
                    "sent_by": "post" if r.random() < by_post else "email",
                    "po_number": f"PO{r.randrange(10000, 99999)}",
                    "net_cents": net,
                    "freight_cents": freight,
                    "tax_cents": tax,
                    "total_cents": net + freight + tax,
                }
            )
    return invoices


def worth(invoice, way, choice, rates):
    """What a payer counts for one invoice."""
    total = invoice["total_cents"]
    if way == "discount":
        return total - (total * (15, 20, 30)[choice] + 500) // 1000
    if way == "withholding" and invoice["kind"] == "service":
        return total - (invoice["net_cents"] * (3, 5, 10)[choice] + 50) // 100
    if way == "no freight":
        return total - invoice["freight_cents"]
    if way == "dollars":
        return total // 100 * 100
    return round(total / rates[invoice["t"]]) if way == "euro" else total


def make_payable(r, invoice, lag, tickets):
    """An invoice waits for the payer's own delay from its arrival, and for the end of any dispute."""
    t = invoice["t"]
    invoice["payable"] = t + 6 * (invoice["sent_by"] == "post") + lag + round(r.gauss(0, 1.2))
    fate, opened = r.random(), t + r.randint(1, 6)
    if fate < 0.09:
        invoice["payable"] += r.randint(8, 50)
        tickets.append((invoice, opened, invoice["payable"], r.choice(DISPUTES)))
    elif fate < 0.13:
        invoice["payable"] += r.randint(8, 35)
    elif fate < 0.15:
        invoice["payable"] = 2 * DAYS
    elif fate < 0.21:
        tickets.append((invoice, opened, opened + r.randint(1, 70), r.choice(REQUESTS)))


def reference(r, style, paid, earlier):
    one = r.choice(paid)
    if style == "stale" and earlier:
        return earlier[0]["reference"]
    if style in ("invoice", "stale"):
        return r.choice(["INV {}", "{} ETC", "LINEN {}"]).format(one["invoice_id"])
    if style == "digits":
        return f"RE {one['invoice_id'] % 1000:03}"
    if style == "order":
        return one["po_number"].replace("PO", r.choice(["ORDER ", "P/O"]))
    return r.choice([None, "LINEN", "SUPPLIER PAYMENT", f"BATCH {r.randrange(100000, 999999)}"])


def account(r):
    return f"{r.randrange(10**9, 10**10)}"


def stranger(r):
    return f"{r.choice('ABCDEJKMS')} {r.choice(OWNERS.split())}{r.choice(['', ' HOLDINGS', ' LLC'])}"


def pay(r, name, way, invoices, rates, processor):
    period, choice = 7 if way == "card" else r.choice([7, 7, 14, 14, 21]), r.randrange(3)
    style = r.choice(["invoice", "digits", "order", "stale", "stale", *["none"] * 5])
    accounts, moves = (account(r), account(r)), r.randrange(60, 130) if r.random() < 0.15 else DAYS
    payer = name.upper()[:14] if r.random() < 0.45 else stranger(r)
    lines, waiting = [], list(invoices)
    for t in range(r.randrange(period // 7) * 7 + r.randrange(5), DAYS, period):
        paid = [invoice for invoice in waiting if invoice["payable"] <= t]
        amount = sum(worth(invoice, way, choice, rates) for invoice in paid)
        if amount < 3000 or r.random() < 0.08:
            continue
        waiting = [invoice for invoice in waiting if invoice["payable"] > t]
        line = {
            "payer_account": accounts[t >= moves],
            "payer_name": payer,
            "reference": reference(r, style, paid, lines),
        }
        if way == "card":
            amount -= (amount * 29 + 500) // 1000 + 30
            line = processor | {"reference": f"TXN {r.getrandbits(32):08X}"}
        elif way == "fee":
            amount -= (1200, 1800, 2500)[choice]
        currency = "EUR" if way == "euro" else "USD"
        lines.append(line | {"booked_on": day(t), "currency": currency, "amount_cents": amount, "paid": paid})
    return lines


def generate(rng, params):
    r = random.Random(int(rng.integers(2**62)))
    rates = (1.09 + rng.normal(0, 0.003, DAYS).cumsum()).round(4).tolist()
    prices = [("goods", r.randrange(8000, 50000, 500), r.choice([1250, 1850])) for _ in range(35)]
    prices += [("service", r.randrange(8000, 50000, 500), 0) for _ in range(25)]
    names = [" ".join(pair) for pair in product(FIRST.split(), SECOND.split())]
    r.shuffle(names)
    numbers, customers, payers = r.sample(range(1000, 9999), len(names)), [], []
    for n in range(r.randint(105, 120)):
        way, own = WAYS[n % len(WAYS)], []
        domain = names[-1].replace(" ", "").lower() + ".example"
        for _ in range(2 if way == "group" else 1):
            name, number = names.pop(), numbers.pop()
            customers.append(
                (number, name, f"{r.choice(['ap', 'accounts', 'office'])}@{domain}", r.choice([14, 30, 45]))
            )
            own += bill(r, number, prices)
        payers.append((name, way, own, max(7, customers[-1][3] + r.randint(-12, 14))))
    invoices = sorted((i for _, _, own, _ in payers for i in own), key=lambda i: (i["t"], r.random()))
    for number, invoice in enumerate(invoices, r.randrange(200000, 800000)):
        invoice["invoice_id"] = number
    processor, lines, tickets = {"payer_account": account(r), "payer_name": "PAYLINK MERCHANT SVCS"}, [], []
    for name, way, own, lag in payers:
        for invoice in own:
            make_payable(r, invoice, lag, tickets)
        lines += pay(r, name, way, own, rates, processor)
    for line in r.sample(lines, len(lines) // 25):
        other = {"payer_account": account(r), "payer_name": stranger(r), "reference": r.choice([None, "REFUND"])}
        lines.append(line | other | {"paid": []})
    lines.sort(key=lambda line: (line["booked_on"], r.random()))
    for number, line in enumerate(lines, r.randrange(10000, 80000)):
        line["line_id"] = number
    settled = [(line["line_id"], i["invoice_id"]) for line in lines for i in line["paid"] or [{"invoice_id": None}]]
    settled = pd.DataFrame(settled, columns=["line_id", "invoice_id"]).astype("Int64")
    helpdesk = [
        (n, i["customer_id"], day(opened), day(closed) if closed < DAYS else None, f"{what} {i[r.choice(QUOTED)]}")
        for n, (i, opened, closed, what) in enumerate(sorted(tickets, key=lambda ticket: ticket[1]), 1)
        if opened < DAYS
    ]
    return {
        "customers": pd.DataFrame(sorted(customers), columns=["customer_id", "name", "billing_email", "terms_days"]),
        "invoices": pd.DataFrame(invoices).drop(columns=["t", "payable"]),
        "bank_lines": pd.DataFrame(lines).drop(columns="paid"),
        "eur_rates": pd.DataFrame({"rate_date": map(day, range(DAYS)), "usd_per_eur": rates}),
        "helpdesk": pd.DataFrame(helpdesk, columns=["ticket_id", "customer_id", "opened_on", "closed_on", "subject"]),
        "confirmed": settled[settled.line_id.isin([line["line_id"] for line in r.sample(lines, 130)])],
        "settled": settled.dropna(),
    }
