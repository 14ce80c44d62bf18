"""Simulates ten years of households, and then how three systems recorded them."""

import hashlib
import random
from dataclasses import dataclass, field
from datetime import date, datetime, time, timedelta
from itertools import accumulate

import numpy as np
import pandas as pd

DAYS = 3650
MEN = """James/Jim/Jimmy John/Jack/Johnny Robert/Bob/Rob Michael/Mike William/Bill/Will David/Dave Richard/Rick/Dick
Joseph/Joe Thomas/Tom Christopher/Chris/Kit Charles/Charlie/Chuck Daniel/Dan Matthew/Matt Anthony/Tony Mark/Marc
Steven/Steve/Stephen Andrew/Andy/Drew Paul Joshua/Josh Kenneth/Ken Brian/Bryan Edward/Ted/Ed Jeffrey/Jeff/Geoffrey Ryan
Jacob/Jake Nicholas/Nick Samuel/Sam Alexander/Alex/Sandy Patrick/Pat Henry/Hank/Harry Francis/Frank Sean/Shawn Jose/Pepe
Francisco/Paco Guillermo/Memo Ignacio/Nacho Dmitriy/Dima Mikhail/Misha Muhammad/Mohammed/Mo Yusuf/Youssef Wei Jun"""
WOMEN = """Mary/Molly/Polly Patricia/Pat/Trish Jennifer/Jen/Jenny Linda/Lynda Elizabeth/Liz/Beth/Betty Barbara/Barb
Susan/Sue Jessica/Jess Sarah/Sara/Sally Karen Lisa Nancy Margaret/Peggy/Meg Sandra/Sandy Kimberly/Kim Michelle/Shelly
Amanda/Mandy Melissa/Mel Deborah/Debbie Stephanie/Steph Rebecca/Becky Katherine/Kate/Catherine Christine/Chris/Tina
Samantha/Sam Alexandra/Alex/Lexi Victoria/Vicky/Tori Joanna/Jo Julia/Jules Danielle/Dani Eleanor/Nell/Ellie
Guadalupe/Lupe Dolores/Lola Yelena/Elena/Lena Tatyana/Tanya Aisha/Ayesha Layla/Leila Mei Ying"""
STEMS = """Ash Black Brad Brook Cald Carl Craw Dal Dun East Fair Far Gar Hal Har Haw Hol Kings Lang Mar Mid Mor New Nor
Oak Pem Rad Red Rock Stan Thorn Wake West Whit Win Wood"""
ENDINGS = "ford ley ton wood field well by worth man ridge more ham wick land"
CATEGORIES = "running hiking cycling swim yoga football tennis golf ski camping fishing gym"
ROADS = {"Street": "St", "Road": "Rd", "Avenue": "Ave", "Lane": "Ln"}
SIZES = ("XXS", "XS", "S", "M", "L", "XL", "XXL")
DOMAINS = ("gmail.com", "gmail.com", "gmail.com", "yahoo.com", "outlook.com", "icloud.com")
KEYBOARD = ("qwertyuiop", "asdfghjkl", "zxcvbnm", "1234567890")


def day(t):
    return date(2015, 1, 1) + timedelta(int(t))


def at(history, t):
    """The value at the time t, of a list of (since, value)."""
    return next((value for since, value in reversed(history) if since <= t), history[0][1])


@dataclass(eq=False)
class Person:
    woman: bool
    names: list
    surnames: list
    addresses: list
    born: date
    junior: bool = False
    at_home: tuple = (0, DAYS)
    records: list = field(default_factory=list)


class Region:
    def __init__(self, seed):
        r = self.r = random.Random(seed)
        words = [stem + ending for stem in STEMS.split() for ending in ENDINGS.split()]
        self.surnames = r.sample(words, 70)
        self.given = [r.sample([name.split("/") for name in text.split()], 24) for text in (MEN, WOMEN)]
        self.zipf = list(accumulate((n + 2) ** -0.9 for n in range(70)))
        self.stores = [f"S{n}" for n in r.sample(range(10, 99), r.randint(9, 12))]
        self.day_first = set(r.sample(self.stores, 4))
        self.names_swapped = set(r.sample(self.stores, 2))
        self.store_phone = {store: self.phone() for store in self.stores}
        self.staff_card = {store: self.card() for store in self.stores}
        self.store_of = {str(code): r.choice(self.stores) for code in r.sample(range(10000, 99999), 24)}
        self.streets = [(f"{r.choice(words)} {r.choice(list(ROADS))}", z) for z in self.store_of for _ in range(5)]
        self.new_shop = r.uniform(0.35, 0.55) * DAYS
        self.orders, self.emails = [], set()

    def chance(self, p):
        return self.r.random() < p

    def maybe(self, value, p):
        return value if self.chance(p) else None

    def common(self, values):
        return self.r.choices(values, cum_weights=self.zipf[: len(values)])[0]

    def history(self, changes, make):
        found, t = [(0, make(0))], 0
        while (t := t + self.r.expovariate(changes / DAYS)) < DAYS:
            found.append((t, make(t)))
        return found

    def phone(self, _=0):
        return f"{self.r.choice([212, 312, 415, 503])}{self.r.randint(2000000, 9999999)}"

    def card(self, _=0):
        return f"{self.r.choice('VVVMMA')}{self.r.randrange(10000):04}"

    def address(self, _=0):
        return self.r.randint(1, 60), *self.r.choice(self.streets)

    def email(self, person, t):
        r, first, last = self.r, person.names[0].lower(), at(person.surnames, t).lower()
        while True:
            alias = r.choice(STEMS.split()).lower() + r.choice(CATEGORIES.split())
            user = r.choice(
                [f"{first}.{last}", f"{first[0]}{last}{r.randrange(99)}", alias, f"{alias}{r.randrange(9)}"]
            )
            if (email := f"{user}@{r.choice(DOMAINS)}") not in self.emails:
                self.emails.add(email)
                return email

    def typo(self, text, p):
        if len(text) < 4 or not self.chance(p):
            return text
        i = self.r.randrange(1, len(text) - 1)
        row = next((row for row in KEYBOARD if text[i] in row), "aeiou")
        near = row[(row.find(text[i]) + self.r.choice([-1, 1])) % len(row)]
        slips = [text[:i] + near + text[i + 1 :], text[:i] + text[i + 1] + text[i] + text[i + 2 :]]
        return self.r.choice(slips if text.isdigit() else [*slips, text[:i] + text[i + 1 :]])

    def person(self, woman, year, surname, addresses):
        born = date(year, 1, 1) + timedelta(self.r.randrange(365))
        return Person(woman, self.common(self.given[woman]), [(0, surname)], addresses, born)

    def household(self):
        r, surname, homes = self.r, self.common(self.surnames), self.history(2, self.address)
        kind, year = r.choices(["single", "couple", "family"], [25, 35, 40])[0], r.randint(1948, 1975)
        members = [self.person(kind == "single" and self.chance(0.5), year, surname, homes)]
        if kind != "single":
            members.append(partner := self.person(self.chance(0.93), year + r.randint(-3, 5), surname, homes))
            if kind == "couple" and self.chance(0.6):
                t = r.uniform(700, DAYS - 700)
                partner.surnames, partner.at_home = [(0, self.common(self.surnames)), (t, surname)], (t, DAYS)
                partner.addresses = [(0, self.address()), (t, at(homes, t)), *(h for h in homes if h[0] > t)]
        for n in range(r.choice([1, 2, 2]) if kind == "family" else 0):
            child = self.person(self.chance(0.5), year + r.randint(20, 25), surname, homes)
            if not n and not child.woman and self.chance(0.35):
                child.names, child.junior = members[0].names, True
            elif n and self.chance(0.3):
                child.born = members[-1].born
            while not child.junior and any(child.names == other.names for other in members):
                child.names = r.choice(self.given[child.woman])
            if self.chance(0.65):
                t = r.uniform(200, DAYS)
                child.addresses, child.at_home = [*(h for h in homes if h[0] < t), (t, self.address())], (0, t)
                if child.woman and self.chance(0.5):
                    child.surnames.append((t, self.common(self.surnames)))
            members.append(child)
        shared = {"phone": self.phone(), "card": self.card(), "share": r.betavariate(1.2, 2)}
        taste = [r.gammavariate(0.15, 1) for _ in CATEGORIES.split()]
        for p in members:
            p.shared, p.members = shared, members
            p.phones, p.cards = self.history(2, self.phone), self.history(4, self.card)
            p.emails = self.history(0.3, lambda t, p=p: self.email(p, t))
            p.nickname, p.size = r.betavariate(0.7, 1), round(r.gauss(3.7 - 1.5 * p.woman, 1.1))
            p.hour, p.spend, p.work = r.gauss(15, 3), r.gauss(8.5, 0.5), r.choice(self.stores)
            p.taste = list(accumulate(r.gammavariate(0.2, 1) + 0.5 * x + 0.01 for x in taste))
        for p in members:
            counts = {"crm": [28, 58, 14, 0], "web": [28, 52, 16, 4], "pos": [22, 40, 27, 11]}
            systems = [name for name, odds in counts.items() for _ in range(r.choices(range(4), odds)[0])]
            for t, system in sorted((r.randrange(DAYS - 60), system) for system in systems):
                p.records.append(self.record(p, system, t))
        for p in members:
            self.shop(p)
        return members

    def mates(self, p, t):
        living = [q for q in p.members if q.at_home[0] <= t < q.at_home[1]]
        return [q for q in living if q is not p] if p in living else []

    def record(self, p, system, t):
        r, maybe, mates = self.r, self.maybe, self.mates(p, t)
        noise = {"crm": 0.06, "web": 0.03, "pos": 0.12}[system]
        number, street, postcode = at(p.addresses, t)
        store = self.store_of[postcode] if self.chance(0.65) else p.work
        first = self.typo(r.choice(p.names) if self.chance(p.nickname) else p.names[0], noise)
        last = self.typo(at(p.surnames, t), noise)
        phone = at(p.phones, t)
        if mates and self.chance(p.shared["share"]):
            phone = p.shared["phone"] if self.chance(0.6) else at(r.choice(mates).phones, t)
        phone = self.typo(phone, noise / 2)
        if self.chance(noise):
            phone = self.store_phone[store] if system == "pos" else r.choice(["0000000000", "1234567890"])
        phone = r.choice([phone, f"({phone[:3]}) {phone[3:6]}-{phone[6:]}", f"+1 {phone[:3]} {phone[3:]}", phone[3:]])
        email = at(r.choice(mates).emails if mates and self.chance(0.07) else p.emails, t)
        name, road = street.split()
        street = f"{number} {self.typo(name, noise)} {r.choice([road, ROADS[road]])}"
        born = p.born + timedelta(r.choice([-10, -1, 1, 10])) if self.chance(noise / 2) else p.born
        born = r.choice([date(1900, 1, 1), date(born.year, 1, 1)]) if self.chance(0.08) else born
        if system == "crm":
            email = r.choice([email, email, email.capitalize(), email.upper()])
            row = {
                "title": maybe(r.choice(["Ms", "Mrs"]) if p.woman else "Mr", 0.75),
                "first_name": first[0] if self.chance(0.1) else first,
                "last_name": f"{last} Jr" if p.junior and self.chance(0.3) else last,
                "birth_date": maybe(born, 0.7),
                "email": maybe("none@none.com" if self.chance(0.06) else email, 0.85),
                "phone": maybe(phone, 0.7),
                "street": maybe(street, 0.85),
                "postcode": postcode,
            }
        elif system == "web":
            forms = [f"{first} {last}", f"{last}, {first}", f"{first} {last[0]}.", f"{first[0]}. {last}", first]
            digest, ships = hashlib.md5 if t < self.new_shop else hashlib.sha256, self.chance(0.55)
            row = {
                "full_name": r.choice([str, str, str.lower])(r.choices(forms, [40, 6, 22, 20, 12])[0]),
                "email_masked": f"{email[0]}***@{email.split('@')[1]}",
                "login_key": digest(email.encode()).hexdigest()[:16],
                "phone": maybe(phone, 0.3),
                "street": street if ships else None,
                "postcode": postcode if ships else None,
            }
        else:
            names = [last.upper()[:7], (first[0] if self.chance(0.55) else first[:7]).upper()]
            surname, given = names[::-1] if store in self.names_swapped else names
            row = {
                "surname": surname,
                "given": given,
                "phone": maybe(phone, 0.45),
                "birthday": maybe(born.strftime("%d-%m" if store in self.day_first else "%m-%d"), 0.4),
                "postcode": maybe(postcode, 0.55),
                "signup_store": store,
                "opening_points": r.choice([0, 0, 0, 50, 100, 250, r.randrange(20, 700)]),
            }
        return {"system": system, "t": t, "row": row | {"captured_on": day(t)}, "orders": []}

    def order(self, p, record, t):
        r, mates = self.r, self.mates(p, t)
        wearer = r.choice(mates) if mates and self.chance(0.08) else p
        store = self.store_of[at(p.addresses, t)[2]] if self.chance(0.55) else p.work
        store = "ONLINE" if record["system"] == "web" else r.choice(self.stores) if self.chance(0.1) else store
        card = p.shared["card"] if mates and self.chance(p.shared["share"]) else at(p.cards, t)
        if store != "ONLINE":
            card = self.maybe(self.staff_card[store] if self.chance(0.04) else card, 0.4)
        hour = min(22, max(7, round(r.gauss(p.hour, 2.2))))
        size = SIZES[min(6, max(0, wearer.size + r.choices([0, -1, 1], [80, 10, 10])[0]))]
        order = {
            "t": int(t),
            "record": record,
            "ordered_at": datetime.combine(day(t), time(hour, r.randrange(60))),
            "store": store,
            "category": r.choices(CATEGORIES.split(), cum_weights=wearer.taste)[0],
            "size": self.maybe(size, 0.6),
            "amount_cents": int(r.lognormvariate(p.spend, 0.5)) + 300,
            "card": self.maybe(card, 0.7),
            "voucher": self.maybe(r.choice("SW") + np.base_repr(r.randrange(36**4, 36**5), 36), 0.12),
        }
        record["orders"].append(order)
        self.orders.append(order)
        return order

    def shop(self, p):
        """A person's orders, with the traces that they leave from one record to another."""
        r, bought = self.r, []
        for record in p.records:
            for _ in range(min(14, int(r.expovariate(1 / 3.6)))):
                if (t := record["t"] + r.expovariate(1 / 600)) < DAYS:
                    bought.append(self.order(p, record, t))
            birthday = (p.born - day(0)).days + 365.25 * (day(record["t"]).year + r.choice([1, 2]) - p.born.year)
            if birthday < DAYS - 10 and self.chance(0.45):
                gift = self.order(p, record, birthday + r.randrange(8))
                gift["voucher"] = "B" + np.base_repr(r.randrange(36**4, 36**5), 36)
        for purchase in bought:
            t = purchase["t"] + r.randint(2, 30)
            mates = self.mates(p, t)
            who = r.choice(mates) if mates and self.chance(0.08) else p
            if t >= DAYS or not (usable := [record for record in who.records if record["t"] <= t]):
                continue
            if self.chance(0.12):
                back = self.order(who, r.choice(usable), t)
                back |= {name: purchase[name] for name in ("category", "size")}
                back |= {"amount_cents": -purchase["amount_cents"], "card": None, "voucher": None}
            elif self.chance(0.2):
                self.order(who, r.choice(usable), t)["earned_by"] = purchase
        for n, record in enumerate(p.records):
            if record["system"] == "pos" and n and self.chance(0.9):
                spent = [o["amount_cents"] for o in p.records[n - 1]["orders"] if o["t"] < record["t"]]
                record["row"]["opening_points"] = sum(cents // 100 for cents in spent if cents > 0)


def generate(rng, params):
    region = Region(int(rng.integers(2**62)))
    r = region.r
    households = [region.household() for _ in range(r.randint(640, 760))]
    sampled = {p for members in r.sample(households, 110) for p in members}
    people = [p for members in households for p in members]
    numbers = dict(zip(people, r.sample(range(100000, 999999), len(people)), strict=True))
    records = [(record, p) for p in people for record in p.records]
    r.shuffle(records)
    tables = {"crm": [], "web": [], "pos": [], "people": [], "steward_labels": []}
    for (record, p), number in zip(records, r.sample(range(100000, 999999), len(records)), strict=True):
        record["id"] = f"{record['system'][0].upper()}{number}"
        tables[record["system"]].append({"record_id": record["id"], **record["row"]})
        for name in ("people", "steward_labels") if p in sampled else ("people",):
            tables[name].append({"record_id": record["id"], "person_id": numbers[p]})
    orders, number = sorted(region.orders, key=lambda order: order["ordered_at"]), r.randrange(3_000_000, 30_000_000)
    for order in orders:
        number += r.randint(1, 90)
        order["order_id"], order["record_id"] = number, order["record"]["id"]
        if "earned_by" in order:
            order["voucher"] = "T" + np.base_repr(order["earned_by"]["order_id"], 36)
    columns = ["order_id", "record_id", "ordered_at", "store", "category", "size", "amount_cents", "card", "voucher"]
    return {name: pd.DataFrame(rows) for name, rows in tables.items()} | {
        "orders": pd.DataFrame(orders, columns=columns)
    }
