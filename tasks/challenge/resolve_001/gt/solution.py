"""Links records by scoring pairs of groups with a linear model, whose weights are fitted to the stewards' labels.

The records are cleaned first, and each gets a short list of likely partners. Groups are merged greedily under prior
weights. Then, twice, the weights are fitted and small parts of groups move to where they score best. Many features are
log likelihood ratios: how much likelier two groups' names, birthdays or habits are for one person than for two.
"""

import hashlib
import math
import re
from collections import Counter, defaultdict
from itertools import chain, combinations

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
zachary/zach douglas/doug gerald/jerry nathan/nate ignacio/nacho jesus/chuy enrique/kike/quique eduardo/lalo
concepcion/concha rosario/charo manuel/manolo/manny antonio/tono/tony giuseppe/beppe ivan/vanya sergei/seryozha/sergey
anastasia/nastya svetlana/sveta olga/olya nikolai/kolya yelena/lena/elena maria/masha fatima/fatma ahmed/ahmad
leonard/leo/len vincent/vince walter/walt albert/al/bert judith/judy kathleen/kathy jacqueline/jackie caroline/carrie
sandra/sandy
"""
NICKNAMES = {name: others for name, *others in (group.split("/") for group in NAME_GROUPS.split())}
KNOWN_NAMES = set(NICKNAMES).union(*NICKNAMES.values())

# The prior mean and standard deviation of each feature's weight.
PRIORS = {
    "bias": (-6.04, 1.7),
    "crm_pairs": (-0.76, 0.42),
    "web_pairs": (-0.81, 0.42),
    "pos_pairs": (-0.19, 0.42),
    "pairs": (0.03, 0.17),
    "singles": (0.24, 0.59),
    "beyond_six": (-1.02, 0.59),
    "first_name_for": (1.09, 0.17),
    "first_name_against": (1.12, 0.17),
    "birthday_for": (0.83, 0.17),
    "birthday_against": (0.94, 0.17),
    "birth_year_for": (0.88, 0.17),
    "birth_year_against": (0.9, 0.2),
    "size": (0.8, 0.17),
    "hour": (0.87, 0.17),
    "amount": (0.84, 0.17),
    "category": (0.9, 0.2),
    "stores": (0.54, 0.26),
    "weekday": (0.1, 0.34),
    "month": (0.0, 0.4),
    "voucher_kinds": (0.1, 0.34),
    "pays_by_card": (0.2, 0.4),
    "surname": (0.94, 0.17),
    "surname_differs": (-0.67, 0.85),
    "man_renamed": (-5.0, 1.2),
    "woman_renamed": (-1.31, 0.85),
    "surname_alternates": (-2.0, 1.0),
    "nickname": (0.6, 0.59),
    "voucher": (8.0, 1.5),
    "return": (7.0, 1.5),
    "points": (1.28, 0.21),
    "points_not_carried": (-0.51, 0.51),
    "points_unexplained": (0.0, 0.6),
    "household": (2.73, 0.85),
    "address": (1.4, 0.85),
    "phone": (2.5, 1.0),
    "similar_phone": (3.0, 1.2),
    "email": (3.62, 0.85),
    "card": (2.0, 1.0),
    "two_cards": (1.0, 1.0),
    "card_differs": (-0.61, 0.34),
    "postcode": (1.57, 0.59),
    "postcode_differs": (0.0, 0.51),
    "postcode_differs_soon": (-2.28, 0.85),
    "postcode_alternates": (-1.12, 0.85),
    "address_differs": (-0.86, 0.59),
    "address_differs_soon": (-1.0, 1.0),
    "phone_differs": (-0.42, 0.42),
    "phone_differs_soon": (-0.62, 0.59),
    "email_differs": (-1.14, 0.59),
    "email_differs_soon": (-0.71, 0.59),
    "same_login": (0.5, 0.7),
    "email_names_other": (1.0, 0.8),
    "relative": (2.02, 0.85),
    "relatives_postcode": (0.6, 0.59),
    "local_store": (0.06, 0.42),
    "distant_store": (-0.62, 0.51),
    "signup_store": (0.13, 0.42),
    "close_in_time": (0.0, 0.5),
}
# What two records can have in common, as bits.
VOUCHER, RETURN, CARD, SIMILAR_PHONE, RELATIVE, RELATIVES_POSTCODE, TWO_CARDS = (1 << n for n in range(7))
PARTNERS = 22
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


def best_curves(counts, kinds, spreads, floors):
    values, fits = np.arange(float(counts.shape[1])), []
    for spread in spreads:
        for floor in floors:
            logs = counts @ np.log(bell_curves(kinds, values, spread, floor)).T
            likelihood = relative(logs)
            fits.append((np.log(likelihood @ mixture(likelihood)).sum() + logs.max(1).sum(), spread, floor))
    return bell_curves(kinds, values, *max(fits)[1:])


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
        self.first_purchase = np.full(self.n, 10**6)
        np.minimum.at(self.first_purchase, self.buyer, self.purchases.day.values)

        self.traits = {}
        """For each hidden trait of a person: every record's log likelihood of each value, and the values' shares."""
        self.habits = {}
        """For each habit: every record's counts, and the table for `dirichlet`."""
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
        self.family = [letters(name) for name in self.crm.last_name]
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

        usual = sorted({form for name in NICKNAMES if given[name] >= 3 for form in [name, *NICKNAMES[name]]})
        self.first_names = [
            name
            for name in vocabulary(given, KNOWN_NAMES)
            if name in KNOWN_NAMES or given[name] > 3 or not any(close(name, form) for form in usual)
        ]
        self.surnames = vocabulary(family)

        # Names that only the tills have seen.
        def is_new(text, names):
            return max(spelling_chance(text, True, name) for name in names) < 1e-3

        names = self.first_names
        for text, n in Counter(self.given[self.first_pos :]).most_common():
            known = text in KNOWN_NAMES
            if len(text) < 2 or (n <= 2 and not known and any(close(text, form) and form in names for form in usual)):
                continue
            if (known and not any(name[:7] == text for name in names)) or is_new(text, names):
                names.append(text)
        for text, _ in Counter(self.family[self.first_pos :]).most_common():
            if len(text) > 1 and is_new(text, self.surnames):
                self.surnames.append(text)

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
            if (swapped := day_of_year(day, month)) is not None:
                chances[swapped] += 0.02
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
        curves = best_curves(counts, np.arange(7, 23.0), (1.2, 1.6, 2, 2.6), (0.02, 0.1))
        self.add_trait("hour", *hidden_trait(counts, curves, 3))

        amounts = np.log(bought.amount_cents.astype(float))
        amounts = (amounts - amounts.groupby(bought.category).transform("mean")).fillna(0).values
        counts = self.tally(self.buyer, np.clip(np.round(amounts / 0.2) + 15, 0, 30).astype(int), 31)
        curves = best_curves(counts, np.arange(6, 25.0), (1.8, 2.2, 2.6, 3), (0.005,))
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
        self.is_local = pull > 0.6 * pull.max(1, keepdims=True)
        # A record without visits is given one to its local store.
        visits[placed, pull.argmax(1)[self.postcode[placed]]] += (visits.sum(1) == 0)[placed]
        self.visits = visits

    def count_habits(self):
        """Each habit is a Dirichlet-multinomial, with the concentration that fits best."""
        bought, orders = self.purchases, self.orders
        months = np.where(bought.code.str[:1] == "b", -1, bought.time.dt.month.values - 1)
        vouchers = orders.code.str[:1].map({"w": 1, "s": 2, "t": 3, "b": -1}).fillna(4).astype(int)
        habits = {
            "category": self.tally(self.buyer, numbered(bought.category.fillna("")), len(self.categories)),
            "stores": self.visits,
            "weekday": self.tally(self.buyer, bought.time.dt.weekday.values, 7),
            "month": self.tally(self.buyer, months, 12),
            "voucher_kinds": self.tally(orders.record.values, np.where(orders.amount_cents < 0, 0, vouchers), 5),
            "pays_by_card": self.tally(self.buyer, np.where(self.bought_at >= 0, (bought.paid_with != "") * 1, -1), 2),
        }
        for name, tallied in habits.items():
            counts = tallied.astype(np.int16)
            mean, fits = (counts.sum(0) + 1.0) / (counts.sum() + counts.shape[1]), []
            for strength in (1, 2, 3, 4, 6, 9, 14, 25, 50, 150):
                factors = np.log(np.r_[mean * strength, strength][:, None] + np.arange(2000))
                table = np.c_[np.zeros(len(mean) + 1), np.cumsum(factors, 1)]
                fits.append((dirichlet(counts, table).sum(), table))
            self.habits[name] = counts, max(fits, key=lambda fit: fit[0])[1]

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
        patterns = defaultdict(list)
        for i, phone in enumerate(phones):
            for k in range(len(phone)):
                patterns[phone[:k] + "*" + phone[k + 1 :]].append(i)
                if k < 6:
                    patterns[phone[:k] + "(" + "".join(sorted(phone[k : k + 2])) + phone[k + 2 :]].append(i)
        for records in patterns.values():
            for i, j in combinations(records, 2):
                if phones[i] != phones[j]:
                    self.link(i, j, SIMILAR_PHONE)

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
        self.card_groups = [sorted(set(records)) for _, records in paid.groupby("paid_with").record]
        for records in self.card_groups:
            for i, j in combinations(records, 2):
                self.link(i, j, TWO_CARDS if self.links[i, j] & CARD else CARD)
        years = ((paid.day - self.orders.day.min()) // 365).values
        self.card_years = self.tally(paid.record.values, years, years.max() + 1).astype(np.float32)

    def follow_vouchers_and_returns(self):
        """A T voucher has the number of the order that earned it, in base 36. A return mirrors its purchase."""
        orders = self.orders
        owners = dict(zip(orders.order_id, orders.record, strict=True))
        for record, code in zip(orders.record, orders.code, strict=True):
            if code[:1] == "t" and code[1:].isalnum():
                self.link(record, owners.get(int(code[1:], 36), record), VOUCHER)
        returns = orders[orders.amount_cents < 0].assign(amount_cents=lambda rows: -rows.amount_cents)
        pairs = returns.merge(self.purchases, on=["amount_cents", "category", "fit"])
        pairs = pairs[(pairs.day_x - pairs.day_y).between(0, 100)]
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
        for name, (logs, shares) in self.traits.items():
            ratio = np.exp(logs)
            ratio /= (ratio @ shares)[:, None]
            ratio = np.log((ratio * shares) @ ratio.T + np.float32(1e-4))
            score += ratio
            if name == "first_name":
                self.names_agree = ratio > -1.5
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

    def mark_relatives(self, groups):
        """Links the records that share a contact or a card with the same other person, or have that one's postcode."""
        labels, around, namesakes = self.labels(groups), defaultdict(set), defaultdict(list)
        self.links &= 255 - RELATIVE - RELATIVES_POSTCODE
        for records in self.contact_groups + self.card_groups:
            for k in set(labels[records]):
                around[k].update(i for i in records if labels[i] != k)
        for i in range(self.n):
            namesakes[self.postcode[i], self.likeliest_surname[i]].append(i)
        for k, records in around.items():
            if not (others := [i for i in records if not self.names_agree[i, groups[k]].all()]):
                continue
            self.links[np.ix_(others, others)] |= RELATIVE
            homes = [(self.postcode[i], self.likeliest_surname[i]) for i in groups[k] if self.postcode[i] >= 0]
            if neighbours := [j for home in homes for j in namesakes[home]]:
                self.links[np.ix_(others, neighbours)] |= RELATIVES_POSTCODE
                self.links[np.ix_(neighbours, others)] |= RELATIVES_POSTCODE


def features(r, groups, a, b):
    """A row for each pair of groups a[n] and b[n], with a column for each of PRIORS."""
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
        if name not in PRIORS:
            f[f"{name}_for"], f[f"{name}_against"] = np.maximum(f[name], 0), np.minimum(f[name], 0)
        if name == "first_name":
            female = posterior @ r.female
            female = female[a] * female[b] / (female[a] * female[b] + (1 - female[a]) * (1 - female[b]))
    for name, (counts, table) in r.habits.items():
        sums = summed(counts)
        alone = dirichlet(sums, table)
        f[name] = dirichlet(sums[a] + sums[b], table) - alone[a] - alone[b]
    systems = summed(np.eye(3, dtype=np.float32)[r.system])
    f["crm_pairs"], f["web_pairs"], f["pos_pairs"] = (systems[a] * systems[b]).T
    f["bias"], f["pairs"] = np.ones(len(a)), sizes[a] * sizes[b]
    f["singles"] = (sizes[a] == 1) * 1.0 + (sizes[b] == 1)
    f["beyond_six"] = np.maximum(sizes[a] + sizes[b] - 6, 0)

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

    def back_and_forth(differs):
        return most(differs & (apart > 0)) & most(differs & (apart < 0))

    f["points"] = (most(r.points[i, j] * open_i) + most(r.points[j, i] * open_j)) / 10
    due_i, due_j = r.first_purchase[j] < r.captured[i], r.first_purchase[i] < r.captured[j]
    carried = (r.opening > 0) & ~r.promoted
    f["points_not_carried"] = most((r.promoted[i] & due_i) | (r.promoted[j] & due_j))
    f["points_unexplained"] = most((carried[i] & due_i & open_i) | (carried[j] & due_j & open_j)) & (f["points"] == 0)

    same = r.same_surname[r.surname[i], r.surname[j]]
    spellings = (r.surname, r.email_surname)
    f["surname"] = np.maximum(np.max([most(r.same_surname[p[i], q[j]]) for p in spellings for q in spellings], 0), 0)
    changed = most(same < -3.5)
    f["surname_differs"] = changed & (f["surname"] < 0.5)
    f["man_renamed"] = changed * (1 - female) + ~changed * np.clip(-most(same), 0, 3) / 6
    f["woman_renamed"] = changed * female * (most(same) < 0.5)
    f["surname_alternates"] = back_and_forth(same < -3.5)
    f["nickname"] = most(equal(r.nickname))

    links = r.links[i, j]
    for name, bit in (
        ("voucher", VOUCHER),
        ("return", RETURN),
        ("card", CARD),
        ("similar_phone", SIMILAR_PHONE),
        ("relative", RELATIVE),
        ("relatives_postcode", RELATIVES_POSTCODE),
        ("two_cards", TWO_CARDS),
    ):
        f[name] = most(links & bit > 0)
    for name, numbers in (("address", r.address), ("phone", r.phone), ("email", r.email), ("postcode", r.postcode)):
        f[name], differs = most(equal(numbers)), unequal(numbers)
        if name == "address":
            differs &= equal(r.postcode)
        f[f"{name}_differs"] = most(differs) & ~f[name]
        f[f"{name}_differs_soon"] = most(differs * nearness) * np.where(f[name], 0.3, 1)
    f["postcode_alternates"] = back_and_forth(unequal(r.postcode)) & ~f["postcode"]
    f["similar_phone"] &= ~f["phone"]
    f["household"] = f["address"] | f["phone"] | f["email"] | f["card"] | f["similar_phone"]
    f["relative"] &= ~f["household"]
    f["relatives_postcode"] &= ~f["household"] & ~f["postcode"]
    f["same_login"] = most(equal(r.email) & (r.system[i] == 1) & (r.system[j] == 1))
    names_other = r.email_owner[i, r.likeliest_name[j]] | r.email_owner[j, r.likeliest_name[i]]
    f["email_names_other"] = most(names_other) & f["email"]

    # Groups that paid by card in the same years, and never by the same one.
    years = summed(r.card_years)
    spread = years.copy()
    spread[:, 1:] += 0.6 * years[:, :-1]
    spread[:, :-1] += 0.6 * years[:, 1:]
    f["card_differs"] = np.log1p(np.minimum(spread[a], spread[b]).sum(1)) * ~f["card"]

    told_i, told_j = (r.postcode[i] >= 0) & (r.signup[j] >= 0), (r.postcode[j] >= 0) & (r.signup[i] >= 0)
    local_i, local_j = r.is_local[r.postcode[i], r.signup[j]], r.is_local[r.postcode[j], r.signup[i]]
    f["local_store"] = most((told_i & local_i) | (told_j & local_j)) & ~f["postcode"]
    f["distant_store"] = most(((told_i & ~local_i) | (told_j & ~local_j)) * nearness) * ~f["postcode"]
    f["signup_store"], f["close_in_time"] = most(equal(r.signup)), most(nearness)
    return np.stack([f[name] for name in PRIORS], 1).astype(np.float32)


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


def options(r, groups, parts):
    """Each part of a group may stay with the rest of it, or join a partner's group. Standing alone scores 0.

    Returns the options' features, their parts and their targets, and each part's option of staying, or -1.
    """
    labels, sets, sources, targets, part_of, staying = r.labels(groups), list(groups), [], [], [], []
    for n, part in enumerate(parts):
        home, source = labels[part[0]], len(sets)
        sets.append(list(part))
        choices = sorted(set(np.concatenate([labels[r.partners[i]] for i in part]).tolist()) - {home, -1})
        rest = [i for i in groups[home] if i not in part]
        staying.append(len(sources) if rest else -1)
        if rest:
            choices = [len(sets), *choices]
            sets.append(rest)
        sources += [source] * len(choices)
        targets += choices
        part_of += [n] * len(choices)
    targets = np.array(targets)
    return features(r, sets, np.array(sources), targets), np.array(part_of), targets, np.array(staying)


def move(r, groups, weights, several=False):
    """Moves single records, or twos and threes, to their best places. Each group changes once at most."""
    parts = [(i,) for group in groups for i in group]
    if several:
        parts = [
            part
            for group in groups
            if 2 < len(group) < 10
            for size in ((2, 3) if len(group) > 5 else (2,))
            for part in combinations(group, size)
        ]
    rows, part_of, targets, staying = options(r, groups, parts)
    scores, best, goals = rows @ weights, np.zeros(len(parts)), np.full(len(parts), -1)
    for k in np.flatnonzero(scores > 0):
        if scores[k] > best[part_of[k]]:
            best[part_of[k]], goals[part_of[k]] = scores[k], targets[k]
    gains = best - np.where(staying >= 0, scores[staying], 0)
    labels, used, groups = r.labels(groups), set(), [list(group) for group in groups]
    for n in np.argsort(-gains, kind="stable"):
        if gains[n] < 0.05:
            break
        home, goal = labels[parts[n][0]], goals[n]
        if home in used or goal in used:
            continue
        used.add(home)
        groups[home] = [i for i in groups[home] if i not in parts[n]]
        if goal < 0:
            groups.append(list(parts[n]))
        else:
            used.add(goal)
            groups[goal] += parts[n]
    return [group for group in groups if group]


def fit(r, groups, people, prior, spread):
    """The weights under which each part of a labelled person most likely stays: a softmax, by Newton's method."""
    parts = [part for person in people for size in (1, 2, 3) for part in combinations(person, size)]
    worth = np.array([(0, 0.8, 0.25, 0.15)[len(part)] for part in parts])
    rows, part_of, _, staying = options(r, groups + people, parts)
    rows, right = rows.astype(float), np.zeros(len(part_of))
    right[staying[staying >= 0]] = 1

    def loss_and_chances(weights):
        scores, top = rows @ weights, np.zeros(len(parts))
        np.maximum.at(top, part_of, scores)
        odds = np.exp(scores - top[part_of])
        totals = np.bincount(part_of, odds, len(parts)) + np.exp(-top)
        penalty = 0.5 * (((weights - prior) / spread) ** 2).sum()
        return worth @ (np.log(totals) + top) - (worth[part_of] * right) @ scores + penalty, odds / totals[part_of]

    weights = prior.copy()
    loss, chances = loss_and_chances(weights)
    for _ in range(10):
        gradient = rows.T @ (worth[part_of] * (chances - right)) + (weights - prior) / spread**2
        live = chances > 1e-5
        means = np.zeros((len(parts), len(weights)))
        np.add.at(means, part_of[live], rows[live] * chances[live, None])
        curvature = (rows[live].T * (worth[part_of] * chances)[live]) @ rows[live] - (means.T * worth) @ means
        step = np.linalg.solve(curvature + np.diag(spread**-2.0), gradient)
        for length in (1, 0.5, 0.25, 0.1, 0.02):
            new_loss, new_chances = loss_and_chances(weights - length * step)
            if new_loss < loss:
                weights, loss, chances = weights - length * step, new_loss, new_chances
                break
    return weights


def polish(r, groups, weights):
    for several in (False, True, False):
        groups = merge(r, move(r, groups, weights, several), weights, [0])
    return groups


def run(inputs, params):
    r = Records(inputs)
    prior, spread = np.array(list(PRIORS.values()), float).T
    labelled = inputs["steward_labels"].groupby("person_id").record_id
    people = sorted(sorted(r.index[record] for record in records) for _, records in labelled)
    known = set(chain(*people))

    def learn(groups):
        r.mark_relatives(groups + people)
        return fit(r, groups, people, prior, spread)

    groups = merge(r, [[i] for i in range(r.n) if i not in known], prior, [8, 7, 5, 3, 2, 1, 0])
    weights = learn(groups)
    groups = polish(r, merge(r, move(r, groups, weights), weights, [1, 0]), weights)
    groups = polish(r, groups, learn(groups))
    return {"customers": pd.DataFrame({"record_id": r.ids, "customer_id": r.labels(groups + people)})}
