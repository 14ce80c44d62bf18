"""One month of a wholesaler whose text columns hold whatever people and partner systems typed."""

import calendar
import random
from datetime import date, datetime, time, timedelta
from decimal import Decimal

import pyarrow as pa

DAY = timedelta(1)
REGIONS = ["NORD", "SUED", "OST", "WEST", "CH"]
SURNAMES = "Becker|Lang|Vogel|Roth|Müller-Lüdenscheidt|von der Aue|Weiß|Ten Brink|Zur Linde Hof|Özdemir|Schmidtke Jr"
KINDS = "Hotel|Bistro|Kantine|Pension|Café|Bäckerei|Gaststätte|Brauhaus|Crêperie"
PLACES = "Adler|Krone|Linde|Post|Anker|Sonne|Weißes Roß|Grüner Baum|Löwe|Süß|Müller|Muller|Am Fluß|Zur Mühle"
TERMS = "~||NET 45|NET30|Net 14|2/10 N30|EOM15|EOM + 5|EOM+0|M2|M1.5|M2.5|MONTHLY|30 NETTO|PREPAID| COD|EOM|N7.5|60"
FLAGS = "~|~||key|KEY;EXPORT|STD, KEY|KEY ,STD|TURNKEY|staff|STAFF,FREESHIP|Export,Key|EXPORT |STD; FREESHIP"
PACKS = "~||12X500ML|500x2g|Box|2.5x1kg|4 x 6 x 330ml|1.5x2l|10er Box|0x1"
SCHEMES = {"DRINKS": "BEV-%", "PANTRY": "DRY-%", "CHEESE": "kas%", "DAIRY": "DAI_0__", "NONFOOD": "non_%"}
DATE_FORMATS = "~||%d.%m.%y|%Y-%m-%d|%d.%m.%Y 09:30|%d/%m/%Y|%d.%m.| %d.%m.%Y|32.%m.%Y|offen"


def each(text):
    """The alternatives between the bars. A tilde stands for null."""
    return [None if word == "~" else word for word in text.split("|")]


class Month:
    def __init__(self, rng):
        self.random = random.Random(int(rng.integers(2**62)))
        self.start = date(self.random.randint(2021, 2028), self.random.randint(1, 12), 1)
        self.end = self.month_end(0)
        self.documents = []

    def pick(self, text):
        return self.random.choice(each(text) if isinstance(text, str) else text)

    def odd(self, share, usual, others):
        return self.pick(others) if self.random.random() < share else usual

    def respell(self, text, share=0.15):
        return text and self.odd(share, text, [text.lower(), text + " ", text.capitalize(), text.lower() + " "])

    def money(self, low, high, places=2):
        return Decimal(f"{self.random.uniform(low, high):.{places}f}")

    def days(self, low, high):
        return self.random.randint(low, high) * DAY

    def month_end(self, back):
        year, month = divmod(self.start.year * 12 + self.start.month - 1 - back, 12)
        return date(year, month + 1, calendar.monthrange(year, month + 1)[1])

    def reps(self):
        for number, name in enumerate(each(SURNAMES) + each(SURNAMES)[4:], 1):
            yield {
                "rep_code": f"R{number:02}",
                "first_name": self.odd(0.35, self.pick("Anna|Jan|Tom"), "~||Émile"),
                "last_name": name,
                "hired_on": self.odd(0.15, self.month_end(self.pick([2, 5, 6, 30, 50])) - 9 * DAY, "~"),
                "comm_pct": self.odd(0.6, self.pick("2.0|1.5|3.0"), "2,5|1.25|2.75%||~| 3|tbd|.5|2.35|10|12.5"),
            }

    def customers(self, reps):
        ids = self.random.sample(range(100, 999), 170)
        opened = [None, self.month_end(6) - DAY, self.end + 20 * DAY, *map(self.month_end, (2, 6, 12, 48))]
        for n in ids:
            head, name = self.pick(ids[:12]), f"{self.pick(KINDS)} {self.pick(PLACES)}"
            heads = f"00{head}|{head}-HQ| {head}|{head}.0|{head}.1|K{head}||{head}/2|{head}E|1200"
            limit = self.odd(0.35, self.pick("20000|35000"), "~|0|500|1500.50")
            yield {
                "cust_id": n,
                "acct_code": self.odd(0.25, f"A{n}", f"a{n}|MÜ{n}|A{n} |GAST-{n}X|Weß{n}"),
                "name": self.odd(0.1, name, [name + " "]),
                "region": self.respell(self.odd(0.3, self.pick(REGIONS), "~||KÜSTE|KUSTE|KUESTE|SÜD|AT|AT|AT|CH")),
                "terms": self.respell(self.odd(0.55, self.pick("N30|N14|EOM|EOM+15|M1|COD"), TERMS), 0.25),
                "parent_ref": self.odd(0.3, self.odd(0.3, None, [str(head)]), heads),
                "opened_on": self.odd(0.3, self.start - self.days(300, 5000), opened),
                "credit_limit": limit and Decimal(limit),
                "flags": self.odd(0.5, self.pick("STD|STD|STD|FREESHIP|EXPORT|KEY"), FLAGS),
                "rep_code": self.respell(self.odd(0.08, self.pick(reps)["rep_code"], "~|R99")),
            }

    def products(self):
        for n in range(70):
            line = self.pick("BEV|DRY|DAI|NON")
            skus = f"{line.lower()}-{n:03}|{line}_{n:03}|{line}-{n:03} |KÄS-{n:03}"
            category = {0: "CHILLED", 1: "DEPOSIT"}.get(n, "AMBIENT")
            yield {
                "sku": self.odd(0.2, f"{line}-{n:03}", skus),
                "category": self.respell(self.odd(0.15, category, "~|FROZEN|CHILLED|DEPOSIT|CHILLED"), 0.4),
                "pack": self.odd(0.45, self.pick("12x330ml|6x1l|24x200g|5kg"), PACKS),
                "unit_cost": self.odd(0.2, self.money(4, 15), [None, self.money(4, 15, 4), Decimal("3.125")]),
                "vat_class": self.respell(self.odd(0.4, self.pick("S|R"), "~||1|2|02|0|Z|2a|E| R")),
            }

    def rates(self):
        for code, rate in {"CHF": 0.95, "DKK": 7.45, "GBP": 0.86}.items():
            for day in range(3 if code == "GBP" else -2, 33, 4):
                value = self.odd(0.12, self.money(rate * 0.97, rate * 1.03, 6), [None, Decimal(0)])
                yield {"ccy": self.respell(code), "rate_date": self.start + day * DAY, "per_eur": value}

    def rules(self):
        for scheme, mask in SCHEMES.items():
            for units, pct in {20: "1", 100: "2", 400: "3.5"}.items():
                for region in ("*", self.pick([*REGIONS, None, ""]), self.pick(REGIONS)):
                    yield {
                        "scheme": scheme,
                        "sku_mask": self.respell(self.odd(0.04, mask, [mask[:3] + "-01%"])),
                        "region": self.respell(region),
                        "min_units": self.odd(0.15, units, [None, 0]),
                        "pct": Decimal(pct) + Decimal(self.odd(0.6, "0", "0.25|0.5|0.75")),
                        "valid_to": self.odd(0.25, None, [self.end, self.start + 14 * DAY, self.end + 90 * DAY]),
                    }

    def shipments(self, customers, products):
        for n in range(50000, 50620):
            customer = self.pick(customers[:-20])
            document = self.odd(0.15, f"L{n}", f"L_{n}|LS{n}|LS-2024-{n % 1000:04}|TEST{n}|test-{n}|l{n}")
            clock = time(self.random.randint(6, 18), self.random.randint(0, 59))
            at = datetime.combine(self.start + self.days(-1, self.end.day), clock)
            currency = "CHF" if customer["region"] == "CH" else self.odd(0.15, "EUR", "GBP|DKK|USD|~||EURO|CHF")
            channel, code = self.pick("WEB|PHONE|EDI|COUNTER"), customer["acct_code"]
            codes = [code.replace("Ü", "U").replace("ß", "s"), code.replace("ß", "ss"), " " + code, None]
            for number, product in enumerate(self.random.sample(products, self.random.randint(1, 4)), 1):
                for _ in range(self.odd(0.06, 1, [2])):
                    yield {
                        "doc_no": self.odd(0.05, self.respell(document, 0.06), [" " + document]),
                        "line_no": self.odd(0.04, number, [None, 0]),
                        "acct_code": self.respell(
                            self.odd(0.06, code.rstrip(), [*codes, self.pick(customers)["acct_code"]])
                        ),
                        "ccy": currency and self.respell(currency)[:4],
                        "channel": self.respell(self.odd(0.12, channel, "~||FAX|1|3|7| WEB|EDI|PHONE")),
                        **self.line(product["sku"], at),
                    }
            self.documents.append((customer, document[:10], None))

    def line(self, sku, at):
        q = self.random.randint(1, 12)
        quantities = f"-{q}|-{q}|{q}.5|{q},5|{q} cs|{q}-| {q}|+{q}|00{q}|0.4|.5|-1.5||~|n/a|{q}EA|{q}.25"
        prices = [self.money(1, 45, 4), self.money(1, 45, 3) + Decimal("0.0005"), None, Decimal("0.01")]
        discount = self.odd(0.12, self.pick("0|0|3|10"), "~|100|12.5|5|-2")
        midnight = at.replace(hour=23, minute=59, second=59, microsecond=self.pick([400000, 500000, 900000]))
        later = [at + DAY, at + 3 * DAY, at + timedelta(milliseconds=self.random.randint(1, 999)), midnight]
        return {
            "sku": self.respell(self.odd(0.04, sku.rstrip(), [None, "OLD-1", sku.replace("Ä", "A")])),
            "qty": self.odd(0.22, str(q), quantities),
            "unit_price": self.odd(0.25, self.money(16, 45), prices),
            "disc_pct": discount and Decimal(discount),
            "shipped_at": self.odd(0.15, at, later),
        }

    def open_items(self, customers):
        due = [None, None, self.end, self.month_end(2) - DAY, *map(self.month_end, (1, 1, 2))]
        for n in range(40000, 40520):
            customer, day = self.pick(customers[:-6]), self.start - self.days(1, 260 if n % 3 else 12)
            document = self.odd(0.3, f"L{n}", f"l{n}|L_{n}|LS{n}|ÜB{n % 1000}|L{n} |VB{n % 1000}")
            amount = self.odd(0.1, self.money(40, 900), [self.money(-300, -5), Decimal(0)])
            self.documents.append((customer, document.rstrip(), abs(float(amount))))
            yield {
                "cust_id": customer["cust_id"],
                "doc_no": document,
                "doc_date": day,
                "due_date": self.odd(0.45, day + 30 * DAY, due),
                "open_amt": amount,
                "disputed": self.odd(0.3, "0" if n % 9 else "1", "~||Y|N|j|y |2|01|1 "),
            }

    def receipts(self):
        for n, (customer, doc, amount) in enumerate(self.random.sample(self.documents, 420)):
            day = self.start + (self.days(-1, self.end.day) if n % 4 else self.days(0, 4))
            form = self.odd(0.25, "%d.%m.%Y", [*each(DATE_FORMATS), f"{day.day}.{day.month}.%Y"])
            paid = (amount or self.random.uniform(50, 1600)) * self.pick([1, 1, 0.98, 0.5, 1.6])
            text, grouped = f"{paid:.2f}".replace(".", ","), f"{paid + 1000:,.2f}".translate(str.maketrans(",.", ".,"))
            amounts = f"{grouped}|-{text}|{text}-|{text} EUR|EUR {text}|+{text}|{paid:.2f}|{text}5|{paid:.0f},-| {text}"
            c, name = customer["cust_id"], customer["name"]
            who = f"KD {c}|kd{c}|KD-{c}|KDNR {c}|KD00{c}|KD{c},|KD{c}/2|KD9999|Rückdatiert KD{c}|Kd.{c}"
            what = f"re {doc}|RE {doc.lower()}|RE  {doc}|RE {doc},|IHRE LIEFERUNG|Ihre RE {doc} DANKE|RE {doc} WARE OK"
            who, what = self.odd(0.35, f"KD{c}", who), self.odd(0.3, f"RE {doc}", what + "|Ware erhalten")
            plain = name.translate(str.maketrans("äöüéêß", "aouees"))
            memo = self.pick([f"{who} {what}", f"{who} {what}", who, what, "Zahlung"])
            yield {
                "value_date": form and day.strftime(form),
                "amount": self.odd(0.2, text, amounts),
                "payer": self.odd(0.4, name.rstrip(), f"{name.lower()}|{name.upper()}|{name} |{plain}|~|Unbekannt"),
                "memo": self.odd(0.08, memo, f"~||{what} {who}"),
            }

    def numbered(self, key, rows):
        """The ids are in no order."""
        rows = list(rows)
        return [{key: n, **row} for n, row in zip(self.random.sample(range(1, 9999), len(rows)), rows, strict=True)]


def generate(rng, params):
    month = Month(rng)
    reps, products = list(month.reps()), list(month.products())
    customers = list(month.customers(reps))
    tables = {
        "job_param": [{"period": f"{month.start:%Y%m}", "late_pct": month.pick("1.5|0.75|1,25")}],
        "sales_rep": reps,
        "customer": customers,
        "product": products,
        "fx_rate": list(month.rates()),
        "rebate_rule": month.numbered("rule_id", month.rules()),
        "ship_feed": month.numbered("feed_id", month.shipments(customers, products)),
        "open_item": month.numbered("item_id", month.open_items(customers)),
        "bank_receipt": month.numbered("receipt_id", month.receipts()),
    }
    return {name: pa.Table.from_pylist(rows) for name, rows in tables.items()}
