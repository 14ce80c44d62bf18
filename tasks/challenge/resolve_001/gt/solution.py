"""Links records with a probabilistic model of people and their households.

Cleaned records are merged greedily under a rough score. Gibbs sampling under the full model then moves doubtful parts
between people, and people between households. The answer is the people that were sampled most often.
"""

import gc
import hashlib
import math
import random
import re
from collections import Counter, defaultdict
from functools import cache
from itertools import chain, combinations, pairwise, permutations, product

import numpy as np
import pandas as pd

# A first name, and then its other forms.
NAME_GROUPS = """
michael/mike/mick/mikey/micheal kimberly/kim/kimmy/kimberley henry/hank/harry/hal jeffrey/jeff/geoffrey/geoff/jeffery
anthony/tony/antony amanda/mandy robert/bob/rob/bobby/robbie/bert william/bill/will/billy/liam/willy
james/jim/jimmy/jamie john/jack/johnny/jon jonathan/jon/jonny richard/rick/dick/rich/richie/ricky joseph/joe/joey
thomas/tom/tommy charles/charlie/chuck christopher/chris/topher/kit christine/chris/tina/chrissy christina/chris/tina
daniel/dan/danny danielle/dani matthew/matt donald/don steven/steve/stephen stephen/steve andrew/andy/drew joshua/josh
kenneth/ken/kenny edward/ed/ted/eddie/ned/teddy ronald/ron timothy/tim jacob/jake nicholas/nick/nicky/nicolas
benjamin/ben/benny samuel/sam/sammy samantha/sam/sammy gregory/greg alexander/alex/sasha/xander/sandy
alexandra/alex/sasha/lexi/sandra/sandy patrick/pat/paddy patricia/pat/patty/trish/tricia david/dave/davy brian/bryan
francisco/paco/pancho/frank francis/frank/fran frances/fran mikhail/misha dmitri/dima/dmitry/dmitriy
dmitry/dima/dmitri/dmitriy tatyana/tanya/tatiana tatiana/tanya/tatyana muhammad/mohammed/mohamed/mohammad/mo
mohammed/muhammad/mohamed/mo jose/pepe guillermo/memo eleanor/nell/ellie/nora/elinor
elizabeth/liz/beth/betty/lizzie/eliza/betsy/elisabeth margaret/maggie/peggy/meg/marge
katherine/kate/kathy/katie/catherine/kathryn/kat catherine/cathy/kate/katie/katherine/kathryn jennifer/jen/jenny
jessica/jess/jessie susan/sue/susie sarah/sara/sally michelle/shelly/michele melissa/mel/missy stephanie/steph
rebecca/becky/becca deborah/deb/debbie/debra barbara/barb/babs dorothy/dot/dottie victoria/vicky/tori joanna/jo
joanne/jo josephine/jo/josie dolores/lola mary/molly/polly nancy/nan cynthia/cindy pamela/pam abigail/abby
natalia/natasha ekaterina/katya aisha/ayesha/aysha layla/leila/laila lawrence/larry raymond/ray peter/pete
philip/phil/phillip sean/shaun/shawn eric/erik mark/marc anne/ann/annie theodore/theo/ted frederick/fred guadalupe/lupe
yusuf/yousef/youssef vladimir/vova rajesh/raj ashley/ash emily/em/emmy virginia/ginny teresa/terry/tess/theresa
ignacio/nacho yelena/lena/elena maria/masha sandra/sandy
"""
NICKNAMES = {name: others for name, *others in (group.split("/") for group in NAME_GROUPS.split())}
KNOWN_NAMES = set(NICKNAMES).union(*NICKNAMES.values())

# Each feature's weight in the rough score.
WEIGHTS = {
    "bias": -6.04,
    "crm_pairs": -0.76,
    "web_pairs": -0.81,
    "pos_pairs": -0.19,
    "singles": 0.24,
    "first_name": 1.1,
    "birthday": 0.88,
    "birth_year": 0.89,
    "size": 0.8,
    "hour": 0.87,
    "amount": 0.84,
    "category": 0.9,
    "stores": 0.54,
    "surname": 0.94,
    "surname_differs": -0.67,
    "man_renamed": -5.0,
    "woman_renamed": -1.31,
    "voucher": 8.0,
    "return": 7.0,
    "points": 1.28,
    "household": 2.73,
    "address": 1.4,
    "phone": 2.5,
    "email": 3.62,
    "card": 2.0,
    "postcode": 1.57,
    "postcode_differs_soon": -2.28,
    "address_differs": -0.86,
    "address_differs_soon": -1.0,
    "phone_differs": -0.42,
    "phone_differs_soon": -0.62,
    "email_differs": -1.14,
    "email_differs_soon": -0.71,
}
# What two records can have in common, as bits.
VOUCHER, RETURN, CARD, SIMILAR_PHONE = 1, 2, 4, 8
PARTNERS = 22
DAYS = 3650
# The sweeps of each round of sampling, and how far behind in the rough score a choice may be and still be tried.
SWEEPS = (2, 32)
REACH = 8
# The chances that a person has 0, 1, 2, 3 or more records in crm, web and pos.
COUNTS = ((0.28, 0.58, 0.14, 1e-5, 1e-8), (0.28, 0.52, 0.16, 0.04, 1e-6), (0.22, 0.4, 0.27, 0.11, 1e-6))
# Changes in ten years, and the weights of using the household's one, a member's known one, and a member's unknown one.
CARDS, PHONES, EMAILS = range(3)
USES = ((4, 1, 0, 0), (2, 0.6, 0.15, 0.08), (0.3, 0, 0.04, 0.015))
# The roles in a household of each size, and how common that is. Some members have no records, or none that link up.
CASTS = {
    1: ((("single",), 0.27), (("partner",), 0.015), (("child",), 0.03)),
    2: ((("head", "partner"), 0.35), (("head", "child"), 0.008), (("wife", "child"), 0.008)),
    3: ((("head", "wife", "child"), 0.15), (("head", "child", "child"), 0.008), (("wife", "child", "child"), 0.008)),
    4: ((("head", "wife", "child", "child"), 0.25),),
}
SIZES = ("xxs", "xs", "s", "m", "l", "xl", "xxl")
MONTH_STARTS = np.cumsum([0, 31, 29, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31])


def clean(value):
    return value.strip().lower() if isinstance(value, str) else ""


def letters(value):
    return re.sub("[^a-z]", "", clean(value))


def day_numbers(column):
    return pd.to_datetime(column).values.astype("datetime64[D]").astype(np.int64)


def day_of_year(month, day):
    if 1 <= month <= 12 and 1 <= day <= 31 and MONTH_STARTS[month - 1] + day <= 366:
        return MONTH_STARTS[month - 1] + day - 1
    return None


def numbered(values):
    """Equal values get equal numbers, and empty ones -1."""
    numbers = {}
    return np.array([numbers.setdefault(value, len(numbers)) if value else -1 for value in values])


def sharing(numbers):
    """The lists of two or more records with the same number."""
    records = defaultdict(list)
    for i, number in enumerate(numbers):
        if number >= 0:
            records[number].append(i)
    return [group for group in records.values() if len(group) > 1]


def close(a, b):
    """Whether the texts are equal but for one typo at most."""
    if a == b:
        return True
    if len(a) > len(b):
        a, b = b, a
    if len(b) - len(a) > 1:
        return False
    i = 0
    while i < len(a) and a[i] == b[i]:
        i += 1
    if len(a) < len(b):
        return a[i:] == b[i + 1 :]
    return a[i + 1 :] == b[i + 1 :] or (a[i : i + 2] == b[i : i + 2][::-1] and a[i + 2 :] == b[i + 2 :])


def spelling_chance(text, is_cut, name):
    """How likely a name is to be written as this text. The tills cut names to seven letters."""
    if not text:
        return 1.0
    if len(text) == 1:
        return 1.0 if name[0] == text else 5e-4
    if text == (name[:7] if is_cut else name):
        return 1.0
    if close(text, name) or (is_cut and len(text) == 7 and any(close(text, name[:n]) for n in (6, 7, 8))):
        return 0.004
    return 1e-6


def vocabulary(counts, keep=()):
    """The words, without rare ones that look like typos of common ones."""

    def is_typo(word, n):
        enough = 2 if n == 1 else 15 * n
        return n <= 3 and any(m >= enough and other != word and close(word, other) for other, m in counts.items())

    return [word for word, n in sorted(counts.items()) if word in keep or not is_typo(word, n)]


def mixture(likelihood):
    """How common each kind is, by expectation maximisation over a table of records by kinds."""
    shares = np.ones(likelihood.shape[1]) / likelihood.shape[1]
    for _ in range(15):
        posterior = likelihood * shares
        posterior /= posterior.sum(1, keepdims=True)
        shares = posterior.sum(0) + 0.2
        shares /= shares.sum()
    return shares


def relative(logs):
    return np.exp(logs - logs.max(1, keepdims=True))


def bell_curves(kinds, values, spread, floor):
    """The chance of each value for each kind of person."""
    chances = np.exp(-0.5 * ((kinds[:, None] - values) / spread) ** 2)
    chances /= chances.sum(1, keepdims=True)
    return chances * (1 - floor) + floor / len(values)


def hidden_trait(counts, chances, rounds):
    """Each record's log likelihood for each kind, and the kinds' shares, once `chances` is fitted to the counts."""
    for _ in range(rounds):
        likelihood = relative(counts @ np.log(chances).T)
        posterior = likelihood * mixture(likelihood)
        posterior /= posterior.sum(1, keepdims=True)
        chances = posterior.T @ counts + chances * 40
        chances /= chances.sum(1, keepdims=True)
    logs = counts @ np.log(chances).T
    return logs, mixture(relative(logs))


def dirichlet(counts, table):
    """The log likelihood of each row of counts, from a table of log rising factorials whose last row is the total's."""
    return table[np.arange(counts.shape[1]), counts].sum(1) - table[-1, counts.sum(1)]


class Records:
    """All that is known of single records and of pairs of them. Those of crm come first, then web, then pos."""

    def __init__(self, inputs):
        # Sorted, so that the result does not depend on the order of the rows.
        self.tables = [inputs[name].sort_values("record_id").reset_index(drop=True) for name in ("crm", "web", "pos")]
        self.crm, self.web, self.pos = self.tables
        self.ids = [record for table in self.tables for record in table.record_id]
        self.index = {record: i for i, record in enumerate(self.ids)}
        self.n, self.first_pos = len(self.ids), len(self.crm) + len(self.web)
        self.system = np.repeat([0, 1, 2], [len(table) for table in self.tables])
        self.captured = np.concatenate([day_numbers(table.captured_on) for table in self.tables])

        orders = inputs["orders"].sort_values("order_id").reset_index(drop=True)
        self.orders = orders.assign(
            record=orders.record_id.map(self.index),
            time=pd.to_datetime(orders.ordered_at),
            day=day_numbers(orders.ordered_at),
            code=[clean(value) for value in orders.voucher],
            fit=[clean(value) for value in orders["size"]],
            paid_with=[clean(value) for value in orders.card],
        )
        self.purchases = self.orders[self.orders.amount_cents > 0]
        self.buyer = self.purchases.record.values
        self.categories = sorted(set(orders.category.dropna()))

        # For each hidden trait: every record's log likelihood of each value, and the values' shares.
        self.traits = {}
        self.habits = {}
        self.links = np.zeros((self.n, self.n), np.uint8)
        self.points = np.zeros((self.n, self.n), np.uint8)
        """Ten times the evidence that the row's opening points were earned on the column's record."""

        self.read_names()
        self.read_emails()
        self.weigh_surnames(self.weigh_first_names())
        self.weigh_births()
        self.weigh_purchases()
        self.read_stores()
        self.count_habits()
        self.read_contacts()
        self.read_cards()
        self.follow_vouchers_and_returns()
        self.follow_points()
        self.choose_partners()

    def column(self, name):
        return [clean(value) for table in self.tables for value in table.get(name, [""] * len(table))]

    def tally(self, records, values, width):
        counts = np.zeros((self.n, width))
        np.add.at(counts, (records[values >= 0], values[values >= 0]), 1)
        return counts

    def add_trait(self, name, logs, shares):
        self.traits[name] = (logs - logs.max(1, keepdims=True)).astype(np.float32), shares.astype(np.float32)

    def link(self, i, j, bit):
        if i != j:
            self.links[i, j] |= bit
            self.links[j, i] |= bit

    def read_names(self):
        """Splits the names, and learns from them which first names and surnames the region has."""
        self.given = [letters(name) for name in self.crm.first_name]
        self.family = [letters(clean(name).removesuffix(" jr")) for name in self.crm.last_name]
        self.junior = [name.endswith(" jr") for name in self.column("last_name")]
        for name in map(clean, self.web.full_name):
            words = name.split(",")[::-1] if "," in name else name.split() or [""]
            self.given.append(letters(words[0]))
            self.family.append(letters(words[-1]) if len(words) > 1 else "")
        given = self.given_counts = Counter(name for name in self.given if len(name) > 1)
        family = self.family_counts = Counter(name for name in self.family if len(name) > 1)

        # Some stores key the two names into each other's fields.
        cut_given, cut_family = {name[:7] for name in given}, {name[:7] for name in family}
        store_swaps, cards = Counter(), []
        for row in self.pos.itertuples():
            a, b = letters(row.given), letters(row.surname)
            swapped = (a in cut_family) + (b in cut_given) - (a in cut_given) - (b in cut_family)
            store_swaps[row.signup_store] += swapped
            cards.append((a, b, swapped, row.signup_store))
        for a, b, swapped, store in cards:
            if swapped > 0 or (swapped == 0 and store_swaps[store] > 0):
                a, b = b, a
            self.given.append(a)
            self.family.append(b)

        self.first_names = vocabulary(given, KNOWN_NAMES)
        self.surnames = vocabulary(family)

    def read_emails(self):
        """A login key is an address's MD5 or SHA-256, so trying the addresses' usual patterns gives most back."""
        emails = [email if "@" in email and not email.startswith("none@") else "" for email in self.column("email")]
        counts = Counter(emails)
        emails = [email if counts[email] < 10 else "" for email in emails]
        keys, found = {clean(key) for key in self.web.login_key}, {}

        def attempt(guesses):
            for guess in guesses:
                data = guess.encode()
                for key in (hashlib.md5(data).hexdigest()[:16], hashlib.sha256(data).hexdigest()[:16]):
                    if key in keys:
                        found[key] = guess

        attempt(set(emails) - {""})
        alias = re.compile(rf"([a-z]+)({'|'.join(self.categories)})\d*@")
        stems = {match[1] for email in emails if (match := alias.match(email))}
        unknown = defaultdict(set)
        for key, masked in zip(map(clean, self.web.login_key), map(clean, self.web.email_masked), strict=True):
            if key not in found and "@" in masked:
                unknown[masked[0], masked[masked.index("@") :]].add(key)
        first_names = sorted({*self.first_names, *NICKNAMES})
        surnames = sorted(self.surnames, key=lambda name: -self.family_counts[name])
        for (initial, domain), wanted in sorted(unknown.items()):
            aliases = [stem + category for stem in stems if stem[0] == initial for category in self.categories]
            attempt(f"{name}{n}{domain}" for name in aliases for n in ["", *range(10)])
            attempt(f"{first}.{last}{domain}" for first in first_names if first[0] == initial for last in surnames)
            for last in surnames:
                if all(key in found for key in wanted):
                    break
                attempt(f"{initial}{last}{n}{domain}" for n in range(100))
        for i, key in enumerate(map(clean, self.web.login_key), len(self.crm)):
            emails[i] = found.get(key, key)
        self.emails, self.email = emails, numbered(emails)

    def weigh_first_names(self):
        """Returns the surname in each record's address, where that address seems to be the person's own."""
        counts = self.given_counts
        listed = [name for name in self.first_names if name in NICKNAMES]

        def yields_to(name, other):
            mutual = name in NICKNAMES[other] and other in NICKNAMES[name]
            return mutual and (counts[other], other) > (counts[name], name)

        names = [name for name in listed if not any(yields_to(name, other) for other in listed)]
        nicknames = {form for name in names for form in NICKNAMES[name]}
        names += [name for name in self.first_names if name not in nicknames and name not in names]
        forms = []
        for name in names:
            others = [form for form in NICKNAMES.get(name, []) if form in self.first_names]
            total = sum(counts[form] + 1 for form in others)
            forms.append([(name, 0.72 if others else 1), *((f, 0.28 * (counts[f] + 1) / total) for f in others)])
        seen = {}

        def chances(text, is_cut):
            if (text, is_cut) not in seen:
                sums = [sum(share * spelling_chance(text, is_cut, form) for form, share in each) for each in forms]
                seen[text, is_cut] = np.array(sums)
            return seen[text, is_cut]

        likelihood = np.array([chances(text, i >= self.first_pos) for i, text in enumerate(self.given)])
        likelihood = likelihood / likelihood.max(1, keepdims=True) + 1e-4
        shares = mixture(likelihood)
        posterior = likelihood * shares
        posterior /= posterior.sum(1, keepdims=True)

        # Titles show which names are women's.
        sex = np.array([{"mr": -1, "mrs": 1, "ms": 1, "miss": 1}.get(title, 0) for title in self.column("title")])
        in_full = np.array([len(text) > 1 for text in self.given])
        women, titled = posterior[(sex > 0) & in_full].sum(0), posterior[(sex != 0) & in_full].sum(0)
        self.female = np.clip((women + 0.2) / (titled + 0.4), 0.01, 0.99)
        likelihood[sex > 0] *= self.female
        likelihood[sex < 0] *= 1 - self.female
        self.nickname = numbered([text if text in nicknames else "" for text in self.given])

        # An address names its owner, who is either this person or somebody of the household.
        email_surnames, initials = [""] * self.n, np.array([name[0] for name in names])
        self.email_owner = np.zeros((self.n, len(names)), bool)
        for i, email in enumerate(self.emails):
            match = re.match(r"([a-z]+)\.([a-z]+)@", email) or re.match(r"([a-z])([a-z]+)\d+@", email)
            if match and match[2] in self.surnames:
                spelt_out = len(match[1]) > 1
                fits = chances(match[1], False) > 0.01 if spelt_out else initials == match[1]
                if fits.any() and likelihood[i][fits].max() > 0.05 * likelihood[i].max():
                    email_surnames[i] = match[2]
                    likelihood[i] *= np.where(fits, 1, 0.04 if spelt_out else 0.2)
                elif spelt_out:
                    self.email_owner[i] = fits
        self.likeliest_name = (likelihood * shares).argmax(1)
        self.add_trait("first_name", np.log(likelihood), shares)
        return email_surnames

    def weigh_surnames(self, email_surnames):
        """Surnames change, so they are no trait. `same_surname` has the log likelihood ratio of any two spellings."""
        texts = {}
        own = np.array([texts.setdefault((x, i >= self.first_pos), len(texts)) for i, x in enumerate(self.family)])
        self.email_surname = np.array([texts.setdefault((text, False), len(texts)) for text in email_surnames])
        likelihood = np.array([[spelling_chance(*text, name) for name in self.surnames] for text in texts])
        likelihood = likelihood / likelihood.max(1, keepdims=True) + 1e-5
        shares = mixture(likelihood[own])
        likelihood /= (likelihood @ shares)[:, None]
        self.spellings, self.surname_shares, self.own_surname = likelihood, shares, own
        self.same_surname = np.log((likelihood * shares) @ likelihood.T).astype(np.float32)
        # The address's surname stands in for a missing one, and for its own initial.
        pairs = zip(self.family, email_surnames, strict=True)
        keeps_own = [len(text) > 1 or not other or text not in ("", other[0]) for text, other in pairs]
        self.surname = np.where(keeps_own, own, self.email_surname)
        self.likeliest_surname = (likelihood * shares).argmax(1)[self.surname]

    def weigh_births(self):
        days, years, stated = np.zeros((self.n, 366)), np.zeros((self.n, 110)), np.full(self.n, -1)

        def state(i, month, day):
            chances = np.full(366, 0.02 / 366)
            if (k := day_of_year(month, day)) is not None:
                chances[[k - 1, k, (k + 1) % 366]] += 0.025, 0.9, 0.025
                stated[i] = k
            days[i] = np.log(chances)

        # The year 1900 and the first of January are placeholders.
        for i, born in enumerate(pd.to_datetime(self.crm.birth_date)):
            if pd.isna(born) or born.year <= 1900:
                continue
            chances, k = np.full(110, 3e-4), min(max(born.year - 1910, 1), 108)
            chances[k - 1 : k + 2] = 0.01, 0.95, 0.01
            years[i] = np.log(chances)
            if (born.month, born.day) != (1, 1):
                state(i, born.month, born.day)

        # Some stores write the day first.
        written = [[int(number) for number in re.findall(r"\d+", clean(text))] for text in self.pos.birthday]
        day_first = Counter()
        for numbers, store in zip(written, self.pos.signup_store, strict=True):
            if len(numbers) == 2:
                day_first[store] += (numbers[0] > 12) - (numbers[1] > 12)
        for i, (numbers, store) in enumerate(zip(written, self.pos.signup_store, strict=True), self.first_pos):
            if len(numbers) == 2 and numbers != [1, 1]:
                state(i, *(numbers[::-1] if day_first[store] > 0 else numbers))

        # A B voucher is spent soon after the birthday. How soon is learnt from the records that state one.
        gifts = self.purchases[self.purchases.code.str[:1] == "b"]
        spent = MONTH_STARTS[gifts.time.dt.month.values - 1] + gifts.time.dt.day.values - 1
        birthday = stated[gifts.record.values]
        delays = np.bincount((spent - birthday)[birthday >= 0] % 366, minlength=366).astype(float)
        common = delays >= max(3, 0.008 * delays.sum())
        delays = np.where(common, delays, max(delays[~common].mean(), 0.02))
        delays = 0.8 * delays + 0.1 * np.roll(delays, 1) + 0.1 * np.roll(delays, -1)
        np.add.at(days, gifts.record.values, np.log(delays / delays.sum())[(spent[:, None] - np.arange(366)) % 366])
        self.add_trait("birthday", days, np.ones(366) / 366)
        self.add_trait("birth_year", years, mixture(np.exp(years[years.min(1) < 0])) * 0.7 + 0.3 / 110)

    def weigh_purchases(self):
        """A person has a size, a usual hour and a usual amount."""
        bought = self.purchases
        sizes = bought.fit.map({size: n for n, size in enumerate(SIZES)}).fillna(-1).astype(int).values
        curves = bell_curves(np.arange(7.0), np.arange(7.0), 0.55, 0.15)
        self.add_trait("size", *hidden_trait(self.tally(self.buyer, sizes, 7), curves, 6))

        counts = self.tally(self.buyer, bought.time.dt.hour.values, 24)
        curves = bell_curves(np.arange(7, 23.0), np.arange(24.0), 2.2, 0.02)
        self.add_trait("hour", *hidden_trait(counts, curves, 3))

        amounts = np.log(bought.amount_cents.astype(float))
        amounts = (amounts - amounts.mean()).values
        counts = self.tally(self.buyer, np.clip(np.round(amounts / 0.2) + 15, 0, 30).astype(int), 31)
        curves = bell_curves(np.arange(6, 25.0), np.arange(31.0), 2.4, 0.005)
        self.add_trait("amount", *hidden_trait(counts, curves, 0))

    def read_stores(self):
        """Counts each record's visits to stores, and learns which store is near each postcode."""
        stores = sorted({*self.orders.store.dropna(), *self.pos.signup_store.dropna()} - {"ONLINE"})
        numbers = {store: n for n, store in enumerate(stores)}
        self.bought_at = self.purchases.store.map(numbers).fillna(-1).astype(int).values
        self.signup = np.array([-1] * self.first_pos + [numbers.get(store, -1) for store in self.pos.signup_store])
        visits = self.tally(self.buyer, self.bought_at, len(stores))
        visits += self.tally(np.arange(self.n), self.signup, len(stores))
        self.postcode = numbered(self.column("postcode"))
        placed = self.postcode >= 0
        pull = np.zeros((self.postcode.max() + 1, len(stores)))
        np.add.at(pull, self.postcode[placed], visits[placed] / np.maximum(1, visits[placed].sum(1, keepdims=True)))
        pull = pull / pull.sum(1, keepdims=True).clip(1e-9)
        pull = pull / pull.mean(0)
        self.stores, self.local_store = numbers, pull.argmax(1)
        self.visits = visits

    def count_habits(self):
        """Each habit is a Dirichlet-multinomial."""
        kinds = self.tally(self.buyer, numbered(self.purchases.category.fillna("")), len(self.categories))
        for name, counts, strength in (("category", kinds, 3.5), ("stores", self.visits, 2)):
            mean = (counts.sum(0) + 1.0) / (counts.sum() + counts.shape[1])
            factors = np.log(np.r_[mean * strength, strength][:, None] + np.arange(2000))
            self.habits[name] = counts.astype(np.int16), np.c_[np.zeros(len(mean) + 1), np.cumsum(factors, 1)]

    def read_contacts(self):
        phones = [re.sub(r"\D", "", text)[-7:] for text in self.column("phone")]
        holders = defaultdict(list)
        for i, phone in enumerate(phones):
            holders[phone].append(i)

        def is_placeholder(phone):
            of_a_store = len(holders[phone]) >= 5 and len(set(self.likeliest_surname[holders[phone]])) >= 4
            return len(phone) < 7 or len(set(phone)) == 1 or phone == "4567890" or of_a_store

        placeholders = set(filter(is_placeholder, holders))
        phones = ["" if phone in placeholders else phone for phone in phones]
        self.phone = numbered(phones)

        # Numbers that differ in one digit, or in the order of two, share a pattern.
        patterns, self.mistyped = defaultdict(list), []
        for i, phone in enumerate(phones):
            for k in range(len(phone)):
                patterns[phone[:k] + "*" + phone[k + 1 :]].append(i)
                if k < 6:
                    patterns[phone[:k] + "(" + "".join(sorted(phone[k : k + 2])) + phone[k + 2 :]].append(i)
        for records in patterns.values():
            for i, j in combinations(records, 2):
                if phones[i] != phones[j]:
                    self.link(i, j, SIMILAR_PHONE)
                    slips = [(int(a) - int(b)) % 10 for a, b in zip(phones[i], phones[j], strict=True) if a != b]
                    if len(slips) == 2 or slips[0] in (1, 9):
                        self.mistyped.append((i, j))

        # A street is taken for the commonest one of its postcode that is spelt much the same.
        matches = [re.match(r"(\d+)\s+(\S+)", text) for text in self.column("street")]
        places = list(zip(matches, self.column("postcode"), strict=True))
        streets = defaultdict(Counter)
        for match, postcode in places:
            if match:
                streets[postcode][match[2]] += 1

        def address(match, postcode):
            _, street = max((n, street) for street, n in streets[postcode].items() if close(street, match[2]))
            return match[1], postcode, street

        self.address = numbered([address(match, postcode) if match else "" for match, postcode in places])
        self.contact_groups = [*sharing(self.phone), *sharing(self.email), *sharing(self.address)]

    def read_cards(self):
        paid = self.orders[self.orders.paid_with != ""]
        for _, records in paid.groupby("paid_with").record:
            for i, j in combinations(set(records), 2):
                self.link(i, j, CARD)

    def follow_vouchers_and_returns(self):
        """A T voucher has the number of the order that earned it, in base 36. A return mirrors its purchase."""
        orders = self.orders
        owners = dict(zip(orders.order_id, orders.record, strict=True))
        self.traces = []
        for record, code, day in zip(orders.record, orders.code, orders.day, strict=True):
            if code[:1] == "t" and code[1:].isalnum():
                self.link(record, owners.get(int(code[1:], 36), record), VOUCHER)
                self.traces.append((record, owners.get(int(code[1:], 36), record), day))
        returns = orders[orders.amount_cents < 0].assign(amount_cents=lambda rows: -rows.amount_cents)
        pairs = returns.merge(self.purchases, on=["amount_cents", "category", "fit"])
        pairs = pairs[(pairs.day_x - pairs.day_y).between(1, 31)]
        sure = pairs.drop_duplicates("order_id_x", keep=False)
        self.traces += zip(sure.record_x, sure.record_y, sure.day_x, strict=True)
        pairs = pairs[~pairs.order_id_x.isin(pairs.order_id_x[pairs.record_x == pairs.record_y])]
        for i, j in zip(pairs.record_x, pairs.record_y, strict=True):
            self.link(i, j, RETURN)

    def follow_points(self):
        """A card's opening points are a promotion, or the whole dollars spent so far on an older record."""
        self.opening = np.r_[np.full(self.first_pos, -1), self.pos.opening_points.fillna(0).astype(int).values]
        counts = Counter(self.opening[self.first_pos :])
        promotions = {points for points, n in counts.items() if n > 0.015 * len(self.pos)} | {0}
        self.promoted = np.array([points in promotions for points in self.opening])
        dollars, days = (self.purchases.amount_cents // 100).values.astype(float), self.purchases.day.values
        for i in np.flatnonzero(self.opening > 0):
            spent = np.bincount(self.buyer, dollars * (days < self.captured[i]), self.n)
            sources = np.flatnonzero(spent == self.opening[i])
            by_chance = ((abs(spent - self.opening[i]) <= 5).sum() / 11 + 0.3) / max(1, (spent > 0).sum())
            evidence = -math.log(by_chance) - (3.3 if self.promoted[i] else 0)
            self.points[i, sources[sources != i]] = 10 * np.clip(evidence, 0.5, 9)

    def choose_partners(self):
        """Only groups with a pair of partners between them are ever compared. A rough score chooses those."""
        n, score = self.n, np.zeros((self.n, self.n), np.float32)
        for logs, shares in self.traits.values():
            ratio = np.exp(logs)
            ratio /= (ratio @ shares)[:, None]
            ratio = np.log((ratio * shares) @ ratio.T + np.float32(1e-4))
            score += ratio
        del ratio
        same = self.same_surname
        score += np.maximum(
            np.maximum(same, -3)[self.surname][:, self.surname],
            np.where(same > 1, same, -3)[self.surname][:, self.email_surname],
        )
        score += (self.links & (VOUCHER | RETURN) > 0) * np.float32(15)
        score += (self.links & (CARD | SIMILAR_PHONE) > 0) * np.float32(5)
        score += (self.points | self.points.T > 0) * np.float32(4)
        score += ((self.postcode[:, None] == self.postcode) & (self.postcode >= 0)) * np.float32(2)
        stores = np.sqrt(self.visits / self.visits.sum(1, keepdims=True).clip(1)).astype(np.float32)
        score += 2 * stores @ stores.T
        for records in self.contact_groups:
            score[np.ix_(records, records)] += 5
        np.fill_diagonal(score, -99)
        a, b = np.repeat(np.arange(n), PARTNERS), np.argpartition(-score, PARTNERS, 1)[:, :PARTNERS].ravel()
        likely = score[a, b] > 0
        self.left, self.right = np.divmod(np.unique(np.r_[(a * n + b)[likely], (b * n + a)[likely]]), n)
        self.partners = np.split(self.right, np.searchsorted(self.left, np.arange(1, n)))

    def labels(self, groups):
        """Each record's group, or -1."""
        labels = np.full(self.n, -1)
        for k, group in enumerate(groups):
            labels[list(group)] = k
        return labels


def features(r, groups, a, b):
    """A row for each pair of groups a[n] and b[n], with a column for each of WEIGHTS."""
    sizes = np.array([len(group) for group in groups])
    starts, members, f = np.cumsum(sizes) - sizes, np.fromiter(chain(*groups), int), {}

    def summed(by_record):
        sums = by_record[members[starts]]
        for k in range(1, sizes.max()):
            larger = np.flatnonzero(sizes > k)
            sums[larger] += by_record[members[starts[larger] + k]]
        return sums

    def crossed(a, b):
        """Every member of a[n] with every member of b[n], as places in `members`, and where each n begins."""
        counts = sizes[a] * sizes[b]
        begins, pair = np.cumsum(counts) - counts, np.repeat(np.arange(len(a)), counts)
        row, column = np.divmod(np.arange(counts.sum()) - begins[pair], sizes[b][pair])
        return begins, starts[a][pair] + row, starts[b][pair] + column

    # What the groups show as wholes.
    for name, (logs, shares) in r.traits.items():
        ratio = summed(logs)
        ratio = np.exp(np.maximum(ratio - ratio.max(1, keepdims=True), -30))
        ratio /= (ratio @ shares)[:, None]
        posterior = ratio * shares
        batches = [slice(n, n + 2000) for n in range(0, len(a), 2000)]
        f[name] = np.log(np.concatenate([np.einsum("ij,ij->i", posterior[a[n]], ratio[b[n]]) for n in batches]) + 1e-6)
        if name == "first_name":
            female = posterior @ r.female
            female = female[a] * female[b] / (female[a] * female[b] + (1 - female[a]) * (1 - female[b]))
    for name, (counts, table) in r.habits.items():
        sums = summed(counts)
        alone = dirichlet(sums, table)
        f[name] = dirichlet(sums[a] + sums[b], table) - alone[a] - alone[b]
    systems = summed(np.eye(3, dtype=np.float32)[r.system])
    f["crm_pairs"], f["web_pairs"], f["pos_pairs"] = (systems[a] * systems[b]).T
    f["bias"] = np.ones(len(a))
    f["singles"] = (sizes[a] == 1) * 1.0 + (sizes[b] == 1)

    # Opening points that a record of the same group already explains say nothing more.
    _, x, y = crossed(np.arange(len(groups)), np.arange(len(groups)))
    explained = np.zeros(len(members), np.float32)
    np.maximum.at(explained, x, r.points[members[x], members[y]].astype(np.float32))

    # The rest is the most that any record i of one group and j of the other show.
    begins, x, y = crossed(a, b)
    i, j, open_i, open_j = members[x], members[y], explained[x] == 0, explained[y] == 0
    apart = r.captured[i] - r.captured[j]
    nearness = np.exp(-abs(apart) / 500)

    def most(values):
        return np.maximum.reduceat(values, begins)

    def equal(numbers):
        return (numbers[i] == numbers[j]) & (numbers[i] >= 0)

    def unequal(numbers):
        return (numbers[i] != numbers[j]) & (numbers[i] >= 0) & (numbers[j] >= 0)

    f["points"] = (most(r.points[i, j] * open_i) + most(r.points[j, i] * open_j)) / 10

    same = r.same_surname[r.surname[i], r.surname[j]]
    spellings = (r.surname, r.email_surname)
    f["surname"] = np.maximum(np.max([most(r.same_surname[p[i], q[j]]) for p in spellings for q in spellings], 0), 0)
    changed = most(same < -3.5)
    f["surname_differs"] = changed & (f["surname"] < 0.5)
    f["man_renamed"] = changed * (1 - female) + ~changed * np.clip(-most(same), 0, 3) / 6
    f["woman_renamed"] = changed * female * (most(same) < 0.5)

    links = r.links[i, j]
    for name, bit in (("voucher", VOUCHER), ("return", RETURN), ("card", CARD), ("similar_phone", SIMILAR_PHONE)):
        f[name] = most(links & bit > 0)
    for name, numbers in (("address", r.address), ("phone", r.phone), ("email", r.email), ("postcode", r.postcode)):
        f[name], differs = most(equal(numbers)), unequal(numbers)
        if name == "address":
            differs &= equal(r.postcode)
        f[f"{name}_differs"] = most(differs) & ~f[name]
        f[f"{name}_differs_soon"] = most(differs * nearness) * np.where(f[name], 0.3, 1)
    f["phone"] |= f["similar_phone"]
    f["household"] = f["address"] | f["phone"] | f["email"] | f["card"]
    return np.stack([f[name] for name in WEIGHTS], 1).astype(np.float32)


def merge(r, groups, weights, thresholds):
    """A round for each threshold. A group merges once a round at most, and only with one of its best matches."""
    for threshold in thresholds:
        labels = r.labels(groups)
        a, b = labels[r.left], labels[r.right]
        a, b = np.divmod(np.unique((a * len(groups) + b)[(a < b) & (a >= 0)]), len(groups))
        scores = features(r, groups, a, b) @ weights
        good = np.flatnonzero(scores > threshold)
        good = good[np.argsort(-scores[good], kind="stable")]
        used, best, merged = set(), {}, []
        for x, y, score in zip(a[good], b[good], scores[good], strict=True):
            top = max(best.setdefault(x, score), best.setdefault(y, score))
            if x not in used and y not in used and score >= min(top - 1, 9):
                used |= {x, y}
                merged.append(groups[x] + groups[y])
        groups = merged + [group for k, group in enumerate(groups) if k not in used]
    return groups


def options(r, groups, parts, weights):
    """For each part of a group, the rough score of staying, and of joining each group that holds a partner."""
    labels, sets, sources, targets, part_of = r.labels(groups), list(groups), [], [], []
    for n, part in enumerate(parts):
        home, source = labels[part[0]], len(sets)
        sets.append(list(part))
        choices = sorted(set(np.concatenate([labels[r.partners[i]] for i in part]).tolist()) - {home, -1})
        if rest := [i for i in groups[home] if i not in part]:
            choices.append(len(sets))
            sets.append(rest)
        sources += [source] * len(choices)
        targets += choices
        part_of += [n] * len(choices)
    found = [[] for _ in parts]
    scores = features(r, sets, np.array(sources), np.array(targets)) @ weights
    for n, target, score in zip(part_of, targets, scores.tolist(), strict=True):
        found[n].append((score, sets[target], target >= len(groups)))
    return found


@cache
def sharing_chance(own, shared, alone):
    """The chance of so many uses of one's own and of the household's phone or card: a beta-binomial."""
    g, never = math.lgamma, 0.85 if alone else 0.15
    logs = g(1.2 + shared) + g(2 + own) - g(3.2 + own + shared) - g(1.2) + g(3.2)
    return never * (shared == 0) + (1 - never) * math.exp(logs)


@cache
def years_chance(years):
    """The chance of the birth years of a head, a partner and children. 0 is unknown."""
    head = np.arange(1948, 1976)
    chance = np.ones(len(head))
    for year, (low, high) in zip(years, ((0, 0), (-3, 5), (20, 25), (20, 25)), strict=False):
        if year:
            chance *= ((year - head >= low) & (year - head <= high)) / (high - low + 1) + 2e-4
    return chance.mean()


class Model:
    """The likelihood of people and of households. A person is a sorted tuple of records, a household one of people."""

    def __init__(self, r):
        self.r, self.day = r, (r.captured - r.captured.min()).tolist()
        self.postcode, self.address, self.system = r.postcode.tolist(), r.address.tolist(), r.system.tolist()
        self.logs = np.hstack([logs for logs, _ in r.traits.values()]).astype(float)
        self.shares = np.concatenate([shares for _, shares in r.traits.values()]).astype(float)
        ends = np.cumsum([len(shares) for _, shares in r.traits.values()])
        self.starts = np.r_[0, ends[:-1]]
        self.span = {name: slice(a, b) for name, a, b in zip(r.traits, self.starts, ends, strict=True)}
        self.name_shares = self.shares[self.span["first_name"]]
        self.women = self.name_shares @ r.female
        self.has_forms = set(r.likeliest_name[r.nickname >= 0])
        orders = r.orders.assign(t=r.orders.day - r.captured.min())
        self.read_stores(orders)
        self.read_tokens(orders)
        self.read_traces(orders)
        for name in ("person", "roles", "places", "uses", "household", "kinship"):
            setattr(self, name, cache(getattr(self, name)))

    def read_stores(self, orders):
        """Each record's likelihood by year, store near work and store near home. The last row has postcodes only."""
        r, n = self.r, len(self.r.stores)
        eye, years = np.eye(n), max(orders.t.max(), *self.day) // 365 + 1
        self.visits = np.ones((r.n, years, n + 1, n), np.float32)
        bought = [(0.495 * eye[s] + 0.405 * eye[s][:, None] + 0.1 / n) * n for s in range(n)]
        for i, t, store in zip(orders.record, orders.t, orders.store, strict=True):
            if store in r.stores:
                self.visits[i, t // 365, :n] *= bought[r.stores[store]]
        for i, t in enumerate(self.day):
            if (s := r.signup[i]) >= 0:
                self.visits[i, t // 365, :n] *= (0.65 * eye[s] + 0.35 * eye[s][:, None] + 0.002) * n
            if r.postcode[i] >= 0:
                self.visits[i, t // 365] *= eye[r.local_store[r.postcode[i]]] + 0.01
        self.homes = (np.bincount(r.local_store, minlength=n) + 0.05) / (len(r.local_store) + 0.05 * n)
        self.moving = 0.82 * eye + 0.18 * self.homes

    def read_tokens(self, orders):
        """Each record's uses of cards, phones and emails, as (day, value, the chance of that value, whether own)."""
        r, paid = self.r, orders[orders.paid_with != ""]
        cards = paid.assign(surname=r.likeliest_surname[paid.record]).groupby(["store", "paid_with"]).surname.nunique()
        staff = {card for (store, card), n in cards.items() if store != "ONLINE" and n >= 4}
        brands = paid.paid_with.str[0].value_counts(normalize=True).to_dict()
        self.tokens = [[[] for _ in range(r.n)] for _ in range(3)]
        for i, t, card in zip(paid.record, paid.t, paid.paid_with, strict=True):
            if card not in staff:
                self.tokens[CARDS][i].append((t, card, brands[card[0]] / 1e4, 1))
        phone = r.phone.copy()
        for i, j in r.mistyped:
            phone[phone == phone[j]] = phone[i]
        mistyped = set(phone[phone != r.phone])
        for i, t in enumerate(self.day):
            if phone[i] >= 0:
                self.tokens[PHONES][i].append((t, int(phone[i]), 2e-5 if phone[i] in mistyped else 3e-7, 1))
            if r.email[i] >= 0:
                self.tokens[EMAILS][i].append((t, int(r.email[i]), 1e-6, 0.01 if r.email_owner[i].any() else 1))

    def read_traces(self, orders):
        """The purchases behind each record's returns and vouchers, and the records that may share its household."""
        r = self.r
        self.sources, self.spent = [[] for _ in range(r.n)], [[] for _ in range(r.n)]
        self.near = [set() for _ in range(r.n)]
        for i, source, day in r.traces:
            self.sources[i].append((source, day - r.captured.min()))
            self.near[i].add(source)
            self.near[source].add(i)
        for i, t, cents in zip(orders.record, orders.t, orders.amount_cents, strict=True):
            self.spent[i].append((t, max(cents, 0) // 100))
        holders = defaultdict(set)
        for i in range(r.n):
            keys = [(kind, use[1]) for kind in range(3) for use in self.tokens[kind][i]]
            keys += [("address", r.address[i])] * (self.address[i] >= 0)
            keys += [("area", r.postcode[i], r.likeliest_surname[i])] * (self.postcode[i] >= 0 and len(r.family[i]) > 1)
            for key in keys:
                holders[key].add(i)
        for records in holders.values():
            for i in records:
                self.near[i] |= records

    def person(self, p):
        """The log likelihood of all that does not depend on the household, and what is known of name and birth."""
        r, rows, day = self.r, list(p), self.day
        counts = [[self.system[i] for i in p].count(system) for system in range(3)]
        chance = math.prod(COUNTS[s][min(n, 4)] * math.factorial(min(n, 4)) for s, n in enumerate(counts))
        odds = np.exp(self.logs[rows].sum(0)) * self.shares
        totals = np.add.reduceat(odds, self.starts)
        name, birthday, years = (odds[self.span[key]] for key in ("first_name", "birthday", "birth_year"))
        name, years, year = name / name.sum(), years / years.sum(), 0
        if years.max() > 0.3:
            year = 1910 + int(years.argmax())
            chance /= self.shares[self.span["birth_year"]][year - 1910]
        if name.argmax() in self.has_forms:
            forms = [r.nickname[i] >= 0 for i in p if len(r.given[i]) > 1]
            k, n = sum(forms), len(forms)
            chance *= sum((x / 0.25) ** k * ((1 - x) / 0.75) ** (n - k) for x in (0.04, 0.22, 0.49)) / 3

        visits, state = self.visits[rows].prod(0, dtype=float), self.homes
        for each in visits:
            state = (state * each) @ self.moving
        state = state.sum(1)
        chance *= state[:-1].sum() / (len(state) - 1) / state[-1]

        # Opening points come from the record just before. A return or a voucher goes to any record that exists.
        ordered = sorted(p, key=day.__getitem__)
        for n, i in enumerate(ordered):
            if (points := int(r.opening[i])) >= 0:
                fresh = (3 if points == 0 else 1 if r.promoted[i] else (20 <= points < 700) / 680) / 7 + 3e-6
                if n:
                    spent = sum(dollars for t, dollars in self.spent[ordered[n - 1]] if t < day[i])
                    fresh = 0.1 * fresh + 0.9 * (spent == points) + 4e-5 * (spent > points)
                chance *= fresh
            for source, t in self.sources[i]:
                chance *= (0.95 if source in p else 0.05) / max(1, sum(day[j] <= t for j in p))
        tastes, table = r.habits["category"]
        score = math.log(chance) + np.log(totals + 1e-300).sum() + dirichlet(tastes[rows].sum(0)[None], table)[0]
        return score, name, birthday / birthday.sum(), year, any(r.junior[i] for i in p)

    def places(self, records, rate=2 / DAYS):
        """The chance of the records' addresses, if they follow one history of moves."""
        chance, postcode, address, last, holds = 1.0, -1, -1, -math.inf, 0
        for i in sorted(records, key=self.day.__getitem__):
            stays = math.exp(-rate * (self.day[i] - last)) * 0.999
            step = (1 - stays) / len(self.r.local_store) + stays * (self.postcode[i] == postcode)
            holds *= stays / step * (self.postcode[i] == postcode)
            if self.address[i] >= 0:
                step *= (1 - holds) / 300 + holds * (self.address[i] == address) + 1e-5
                address, holds = self.address[i], 1
            chance, postcode, last = chance * step, self.postcode[i], self.day[i]
        return chance

    def roles(self, p):
        """For each role: the ways to choose the records made at home, and their weights by the home's surname."""
        r, p_sorted = self.r, sorted(p, key=self.day.__getitem__)
        shares, (_, name, _, _, junior) = r.surname_shares, self.person(p)
        female = float(name @ r.female)
        woman, man = female / self.women, (1 - female) / (1 - self.women)
        spelt = r.spellings[r.own_surname[p_sorted]]
        ones = np.ones((1, len(shares)))
        early, late = np.vstack([ones, spelt.cumprod(0)]), np.vstack([spelt[::-1].cumprod(0)[::-1], ones])
        mailed = ones[0]
        for text in {r.email_surname[i] for i in p}:
            mailed = mailed * (0.97 * r.spellings[text] + 0.03)
        kept, maiden = early[-1] * mailed, early * (0.9 * mailed + 0.1)
        before, after = maiden @ shares, late @ shares
        everything, cuts = tuple(i for i in p_sorted if self.postcode[i] >= 0), [0, *(self.day[i] for i in p_sorted)]
        wife, child = 0.93 * woman + 0.07 * man, (woman + man) / 2
        ways = {role: defaultdict(float) for role in ("single", "head", "wife", "partner", "child")}
        for role, weight in zip(ways, (child, man, wife, 0.4 * wife, 0.35 * child), strict=True):
            ways[role][everything] = weight * kept + 1e-7 * maiden[1]
        for n, (a, b) in enumerate(pairwise([*cuts, DAYS])):
            k = sum(self.postcode[i] >= 0 for i in p_sorted[:n])
            first, second = everything[:k], everything[k:]
            if (joins := (min(b, DAYS - 700) - max(a, 700)) / (DAYS - 1400)) > 0:
                ways["partner"][second] += 0.6 * wife * joins * self.places(first, 1e-9) * before[n] * late[n]
            if (leaves := (b - max(a, 200)) / (DAYS - 200)) > 0:
                surname = (man / 2 + woman / 4) * kept + woman / 4 * after[n] * maiden[n]
                ways["child"][first] += 0.65 * leaves * self.places(second, 1e-9) * surname
        found = {}
        for role, each in ways.items():
            alone = {home: float(weights @ shares) * self.places(home) for home, weights in each.items()}
            total, homes = sum(alone.values()), sorted(alone, key=alone.get, reverse=True)
            homes = [home for home in homes if alone[home] >= 1e-3 * total] or homes[:1]
            scale = 1e-3 if junior and role != "child" else 1
            found[role] = homes, np.array([each[home] for home in homes]) * scale, total * scale
        values = [{use[1]: use[2] for i in p for use in tokens[i]} for tokens in self.tokens]
        return found, values, {source for i in p for source, _ in self.sources[i]} - set(p), female

    def uses(self, p, kind, shared, borrowed, alone):
        """The chance of a person's cards, phones or emails, given the household's one and those of other members."""
        uses = sorted(use for i in p for use in self.tokens[kind][i])
        own = [use for use in uses if use[1] != shared and use[1] not in borrowed]
        rate, sharing, borrowing, stray = USES[kind]
        chance = math.prod(sharing if use[1] == shared else borrowing for use in uses if use not in own)
        if kind != EMAILS:
            chance *= sharing_chance(len(own), len(uses) - len(own), alone)
        states = [(-math.inf, None, 1.0)]
        for t, value, rarity, fits in own:
            total = 0
            for last, held, weight in states:
                stays = math.exp(-rate * (t - last) / DAYS) * 0.999
                total += weight * (stays * (held == value) + (1 - stays) * rarity)
            skip = stray * rarity * (0.2 if alone else 1)
            states = [*((last, held, weight * skip) for last, held, weight in states if skip), (t, value, total * fits)]
        return chance * sum(weight for _, _, weight in states)

    def contacts(self, people, kind):
        """Sums over which value is the household's, and who owns each of the others that several members gave."""
        users, rarity, alone = defaultdict(list), {}, len(people) == 1
        for p in people:
            rarity |= self.roles(p)[1][kind]
            for value in self.roles(p)[1][kind]:
                users[value].append(p)
        common = [value for value in users if len(users[value]) > 1]
        base = {p: self.uses(p, kind, None, (), alone) for p in people}
        total = 0
        for shared in [None, *(() if kind == EMAILS else common if common and kind == CARDS else users)]:
            lent = [] if kind == CARDS else [value for value in common if value != shared][:4]
            for owners in product(*(users[value] for value in lent)):
                chance = rarity.get(shared, 1)
                for p in people:
                    borrowed = tuple(v for v, o in zip(lent, owners, strict=True) if o != p and p in users[v])
                    used = shared if p in users.get(shared, ()) else None
                    chance *= self.uses(p, kind, used, borrowed, alone) if borrowed or used is not None else base[p]
                total += chance
        return math.log(total + 1e-300)

    def kinship(self, p, q):
        """How much likelier two people's data is if their names differ, if q is named after p, and if twins."""
        (_, name, birthday, year, _), (_, other, other_birthday, other_year, junior) = self.person(p), self.person(q)
        differ = (1.001 - name @ other) / 0.96
        after = (name * other / self.name_shares).sum() * (1 - self.women)
        male = 1 - self.roles(q)[3]
        twins = 366 * (birthday @ other_birthday) * ((6 if year == other_year else 0) if year and other_year else 1)
        son = 0.27 * male * after + (1 - 0.27 * male) * differ * (0.01 if junior else 1)
        return differ, son, differ * (0.7 + 0.3 * twins)

    def household(self, people):
        """The log likelihood of a household, summed over who is the head, the partner and the children."""
        if not people:
            return 0.0
        if len(people) > 4:
            return -1e9
        roles, casts = {p: self.roles(p)[0] for p in people}, []
        for parts, share in CASTS[len(people)]:
            for order in permutations(people):
                children = [p for p, role in zip(order, parts, strict=True) if role == "child"]
                if len(children) == 2 and children[0] > children[1]:
                    continue
                years, weight, rough = [0, 0], share, 1.0
                for p, role in zip(order, parts, strict=True):
                    rough *= roles[p][role][2]
                    if role == "child":
                        years.append(self.person(p)[3])
                        continue
                    years[role in ("wife", "partner")] = self.person(p)[3]
                    for child in children:
                        weight *= self.kinship(p, child)[role == "head"]
                if len(children) == 2:
                    weight *= 2 * self.kinship(*children)[2]
                weight *= years_chance(tuple(years))
                casts.append((weight * rough, weight, order, parts))
        casts.sort(reverse=True)
        total = 1e-300
        for rough, weight, order, parts in casts[:5]:
            if rough < 1e-3 * casts[0][0]:
                break
            ways, weights = [roles[p][role] for p, role in zip(order, parts, strict=True)], self.r.surname_shares
            for _, each, _ in ways:
                weights = weights[..., None, :] * each
            for homes, x in zip(product(*(way[0] for way in ways)), weights.sum(-1).ravel().tolist(), strict=True):
                total += weight * x * self.places(tuple(sorted(chain(*homes))))
        outside = set().union(*(self.roles(p)[2] for p in people)).difference(*people)
        score = math.log(total * self.r.n / 8) - 7 * len(outside) + sum(self.person(p)[0] for p in people)
        return score + sum(self.contacts(people, kind) for kind in range(3))


class Sampler:
    """Gibbs sampling: a part of a person joins another person, or stands alone in some household or in a new one."""

    def __init__(self, model, groups):
        self.model, self.random, self.person, self.home = model, random.Random(0), {}, {}
        for group in groups:
            self.settle((tuple(sorted(group)),))

    def settle(self, people):
        for p in people:
            for i in p:
                self.person[i], self.home[i] = p, people

    def groups(self):
        return sorted(set(self.person.values()))

    def neighbours(self, records):
        return {self.home[j] for i in records for j in self.model.near[i] if j in self.home}

    def unite(self):
        """Merges households while that helps."""
        score = self.model.household
        for p in self.groups():
            home = self.home[p[0]]
            others = [other for other in sorted(self.neighbours(p) - {home}) if len(home) + len(other) <= 4]
            gains = [(score(tuple(sorted(home + other))) - score(home) - score(other), other) for other in others]
            if gains and max(gains)[0] > 0:
                self.settle(tuple(sorted(home + max(gains)[1])))

    def step(self, part, partners):
        """Returns by how much the best choice beat the next."""
        score, p, home = self.model.household, self.person[part[0]], self.home[part[0]]
        if any(self.person[i] != p for i in part):
            return 0

        def swap(people, old, new):
            return tuple(sorted([q for q in people if q != old] + [new] * bool(new)))

        rest = tuple(i for i in p if i not in part)
        left, single = swap(home, p, rest), len(part) == 1
        targets = {(self.person[j], self.home[j]) for j in partners if self.person[j] != p}
        targets |= {((), ()), ((), home), (rest, home)}
        targets |= {((), other) for other in self.neighbours(part) if len(other) < 4 and (not rest or single)}
        choices = []
        for q, other in sorted(targets):
            joined = tuple(sorted(q + part))
            if other == home:
                new = swap(left, q, joined)
                if left:
                    choices.append((score(new) - score(left), new, ()))
                continue
            new = swap(other, q, joined)
            choices.append((score(new) - score(other), new, left))
            if q and left and not rest and len(new) + len(left) <= 4:
                new = tuple(sorted(new + left))
                choices.append((score(new) - score(other) - score(left), new, ()))
        choices.sort(reverse=True)
        odds = [math.exp(choice[0] - choices[0][0]) for choice in choices]
        for people in self.random.choices(choices, odds)[0][1:]:
            self.settle(people)
        return choices[0][0] - choices[1][0] if len(choices) > 1 else math.inf

    def doubts(self, r, weights):
        """The parts whose place the rough score leaves open, each with the records that it might join."""
        groups, parts = self.groups(), set()
        for p in groups:
            ordered = sorted(p, key=self.model.day.__getitem__)
            parts |= {p, *combinations(p, 1), *(combinations(p, 2) if len(p) < 6 else ())}
            parts |= {tuple(sorted(x)) for n in range(1, len(p)) for x in (ordered[:n], ordered[n:])}
        parts, found = sorted(parts), []
        for part, choices in zip(parts, options(r, groups, parts, weights), strict=True):
            stay = max([score for score, _, staying in choices if staying], default=0)
            bar = max(stay, 0) - (REACH if len(part) == 1 or part == self.person[part[0]] else REACH - 4)
            choices.sort(key=lambda choice: -choice[0])
            others = [group for score, group, staying in choices if score > bar and not staying]
            if others or bar < 0:
                partners = {i for group in [*others[:5], self.person[part[0]]] for i in group}
                found.append((part, sorted(partners - set(part))))
        return found


def link(inputs):
    r = Records(inputs)
    weights = np.array(list(WEIGHTS.values()))
    labelled = inputs["steward_labels"].groupby("person_id").record_id
    people = sorted(sorted(r.index[record] for record in records) for _, records in labelled)
    known = set(chain(*people))
    groups = merge(r, [[i] for i in range(r.n) if i not in known], weights, [8, 7, 5, 3, 2, 1, 0])
    sampler, seen = Sampler(Model(r), groups), Counter()
    sampler.unite()
    for sweeps in SWEEPS:
        sampler.unite()
        doubts = every = sampler.doubts(r, weights)
        for sweep in range(sweeps):
            # Parts with a clear winner are looked at only now and then.
            margins = [sampler.step(*doubt) for doubt in doubts]
            doubts = every if sweep % 8 == 7 else [d for d, m in zip(doubts, margins, strict=True) if m < 7]
            if sweeps > 3:
                seen.update(sampler.groups())

    # The people that were sampled most often come first. Records that are left over stay with each other.
    taken = set()
    for whole in (True, False):
        for p, n in sorted(seen.items(), key=lambda item: (-item[1], item[0])):
            free = [i for i in p if i not in taken]
            if free and (not whole or (len(free) == len(p) and n > 0.1 * SWEEPS[-1])):
                people.append(free)
                taken.update(free)
    return {"customers": pd.DataFrame({"record_id": r.ids, "customer_id": r.labels(people)})}


def run(inputs, params):
    # The caches hold millions of tuples, which the collector would scan again and again.
    gc.disable()
    try:
        return link(inputs)
    finally:
        gc.enable()
