"""Merge clusters of records in rounds, under a logistic model that is fitted on the stewards' sample."""

import hashlib
from collections import Counter, defaultdict
from itertools import combinations

import duckdb
import numpy as np
import pandas as pd

NICKNAMES = """james/jim/jimmy john/jack/johnny robert/bob/rob michael/mike william/bill/will david/dave
richard/rick/dick joseph/joe christopher/chris/kit thomas/tom charles/charlie/chuck anthony/tony mark/marc
steven/steve/stephen andrew/andy/drew brian/bryan edward/ted/ed jeffrey/jeff/geoffrey jacob/jake nicholas/nick
alexander/alex/sandy henry/hank/harry francis/frank sean/shawn jose/pepe francisco/paco guillermo/memo ignacio/nacho
dmitriy/dima mikhail/misha muhammad/mohammed/mo yusuf/youssef mary/molly/polly patricia/pat/trish jennifer/jen/jenny
linda/lynda elizabeth/liz/beth/betty susan/sue sarah/sara/sally margaret/peggy/meg sandra/sandy michelle/shelly
amanda/mandy deborah/debbie rebecca/becky katherine/kate/catherine christine/chris/tina alexandra/alex/lexi
victoria/vicky/tori julia/jules eleanor/nell/ellie guadalupe/lupe dolores/lola yelena/elena/lena tatyana/tanya
aisha/ayesha layla/leila"""

RECORDS = r"""
WITH till AS (
    SELECT signup_store, avg(length(surname)) < avg(length(given)) AS swapped,
           coalesce(max(birthday[:2]) > '12', false) AS day_first
    FROM pos GROUP BY 1
), raw AS (
    SELECT record_id, captured_on, first_name AS given, replace(last_name, ' Jr', '') AS surname,
           phone, street, postcode,
           strftime(birth_date, '%m-%d') AS birthday, nullif(year(birth_date), 1900) AS born, title = 'Mr' AS man,
           nullif(lower(email), 'none@none.com') AS email
    FROM crm
    UNION ALL BY NAME
    SELECT record_id, captured_on, phone, street, postcode, login_key,
           if(',' IN full_name, split_part(full_name, ' ', 2), split_part(full_name, ' ', 1)) AS given,
           if(',' IN full_name, split_part(full_name, ',', 1), split_part(full_name, ' ', 2)) AS surname
    FROM web
    UNION ALL BY NAME
    SELECT record_id, captured_on, phone, postcode, signup_store, opening_points,
           if(swapped, surname, given) AS given, if(swapped, given, surname) AS surname,
           if(day_first, birthday[4:] || '-' || birthday[:2], birthday) AS birthday
    FROM pos JOIN till USING (signup_store)
)
SELECT * REPLACE (lower(trim(given, '.'))[:7] AS given, lower(trim(surname, '.'))[:7] AS surname,
                  right(regexp_replace(phone, '\D', '', 'g'), 7) AS phone,
                  dayofyear(('2001-' || replace(nullif(birthday, '01-01'), '02-29', '02-28'))::DATE) AS birthday,
                  split_part(street, ' ', 1) || street[instr(street, ' ') + 1] || postcode AS street),
       row_number() OVER (ORDER BY record_id) - 1 AS n, captured_on - DATE '2015-01-01' AS t
FROM raw ORDER BY n
"""
SOLD = "SELECT orders.*, n FROM orders JOIN records USING (record_id) ORDER BY order_id"
RETURNS = """
SELECT a.n, b.n FROM sold a JOIN sold b ON a.amount_cents = -b.amount_cents AND a.category = b.category
WHERE a.amount_cents > 0 AND date_diff('day', a.ordered_at, b.ordered_at) BETWEEN 0 AND 31
"""
# A new card opens with the points of the person's previous record: one for each whole dollar of each purchase.
POINTS = """
WITH balance AS (
    SELECT n, ordered_at::DATE AS since, lead(ordered_at::DATE, 1, DATE '2999-01-01') OVER w AS until,
           sum(amount_cents // 100) OVER w AS points
    FROM sold WHERE amount_cents > 0 WINDOW w AS (PARTITION BY n ORDER BY order_id)
)
SELECT r.n, b.n FROM records r JOIN balance b ON r.opening_points = b.points
WHERE r.captured_on > since AND r.captured_on <= until AND r.opening_points NOT IN (50, 100, 250)
"""


def slips(text):
    return {text, *(text[:i] + text[i + 1 :] for i in range(1, len(text)))} if len(text) > 3 else {text}


def name_table(values, groups):
    """Each record's code, and for two codes the evidence of their agreement: more for rare names, 0 for none."""
    counts = Counter(values)
    forms = defaultdict(set)
    for name in counts:
        for slip in slips(name) | {name[:6]}:
            forms[slip].add(name)
    # A rare spelling that is one slip from a far commoner one is taken for it.
    known = {name for group in groups for name in group}
    spelt = {}
    for name in counts:
        near = max(sorted(set().union(*(forms[slip] for slip in slips(name)))), key=counts.get)
        spelt[name] = near if name not in known and counts[name] <= 2 and counts[near] >= 3 * counts[name] else name
    codes, names = pd.factorize(values.map(spelt))
    kin = [{name}.union(*(group for group in groups if name in group)) for name in names]
    agree = np.eye(len(names))
    place = {name: i for i, name in enumerate(names)}
    for i, name in enumerate(names):
        if len(name) > 1:
            alike = [other for other in names if len(other) > 2 and name.startswith(other)] if groups else []
            for other in [*alike, *(other for slip in slips(name) for other in forms[slip] if len(other) > 3)]:
                if other in place:
                    agree[i, place[other]] = agree[place[other], i] = 0.6
            agree[i, [place[other] for other in kin[i] if other in place]] = 1
            for other in kin[i]:
                if other[0] in place:
                    agree[i, place[other[0]]] = agree[place[other[0]], i] = 1 if other[0] == name[0] else 0.5
    share = agree @ np.bincount(codes) / len(codes)
    return codes, agree * -np.log(np.maximum.outer(share, share)), np.array([len(name) for name in names])[codes]


def sharing(keys, most):
    """The pairs of records that share a key, of (record, key), unless it is so common as to be a placeholder."""
    groups = defaultdict(set)
    for n, key in keys:
        if key and key == key:
            groups[key].add(n)
    return [pair for group in groups.values() if len(group) <= most for pair in combinations(group, 2)]


class Evidence:
    def __init__(self, inputs):
        db = duckdb.connect(config={"threads": 1})
        for name in ("crm", "web", "pos", "orders"):
            db.register(name, inputs[name])
        db.execute(f"CREATE TABLE records AS {RECORDS}; CREATE TABLE sold AS {SOLD}")
        records, sold = db.sql("FROM records ORDER BY n").df(), db.sql("FROM sold ORDER BY order_id").df()
        self.ids, self.size, self.t = records.record_id, len(records), records.t.to_numpy(float)
        groups = [{name[:7] for name in group.split("/")} for group in NICKNAMES.split()]
        self.given, self.surname = name_table(records.given, groups), name_table(records.surname, [])
        logins = list(enumerate(records.login_key))
        for n, email in records.email.dropna().items():
            logins += [(n, digest(email.encode()).hexdigest()[:16]) for digest in (hashlib.md5, hashlib.sha256)]
        buyer = dict(zip(sold.order_id, sold.n, strict=True))
        thanks = sold[sold.voucher.str.startswith("T", na=False)]
        links = {
            "login": sharing(logins, 12),
            "phone": sharing(enumerate(records.phone), 9),
            "street": sharing(enumerate(records.street), 20),
            "card": sharing(zip(sold.n, sold.card, strict=True), 12),
            "return": db.sql(RETURNS).fetchall(),
            "voucher": [(n, buyer.get(int(v[1:], 36), n)) for n, v in zip(thanks.n, thanks.voucher, strict=True)],
            "points": db.sql(POINTS).fetchall(),
        }
        self.links = np.zeros((self.size, self.size), np.uint8)
        for bit, pairs in enumerate(links.values()):
            i, j = np.array(pairs, int).reshape(-1, 2).T
            self.links[i, j] |= 1 << bit
            self.links[j, i] |= 1 << bit
        self.fields = {name: pd.factorize(records[name])[0] for name in ("postcode", "street", "born", "login_key")}
        self.birthday = records.birthday.to_numpy(float, na_value=np.nan)
        # Vouchers that start with B are used in the week from the birthday.
        gifts = sold[sold.voucher.str.startswith("B", na=False)]
        self.about = (gifts.ordered_at.dt.dayofyear - 3.5).groupby(gifts.n).first().reindex(records.n).to_numpy()
        self.about = np.where(np.isnan(self.birthday), self.about, self.birthday)
        man = records.man.to_numpy(float, na_value=np.nan)
        by_name = pd.Series(man).groupby(self.given[0]).transform("mean").to_numpy()
        self.sex = np.nan_to_num(2 * np.where(np.isnan(man) & (self.given[2] > 1), by_name, man) - 1)
        self.carried = ~records.opening_points.fillna(0).isin([0, 50, 100, 250]).to_numpy()
        self.systems = pd.get_dummies(records.record_id.str[0])[["C", "W", "P"]].to_numpy()
        self._habits(records, sold[sold.amount_cents > 0])

    def _habits(self, records, sold):
        def counts(n, values):
            codes, names = pd.factorize(values)
            table = np.zeros((self.size, len(names)), np.float32)
            np.add.at(table, (np.asarray(n)[codes >= 0], codes[codes >= 0]), 1)
            return table

        def sums(values):
            known = values.notna()
            centred = (values - values.mean())[known]
            return np.stack([np.bincount(sold.n[known], w, self.size) for w in (None, centred)], 1)

        stores = pd.concat([sold.store.where(sold.store != "ONLINE"), records.signup_store])
        self.tastes = [(counts(sold.n, sold.category), 3.0), (counts(pd.concat([sold.n, records.n]), stores), 2.5)]
        sizes = sold["size"].map({name: n for n, name in enumerate(["XXS", "XS", "S", "M", "L", "XL", "XXL"])})
        # Each trait has its variance within a person, and between people.
        self.traits = [
            (sums(sizes), 0.45, 1.6),
            (sums(sold.ordered_at.dt.hour), 4.8, 8),
            (sums(np.log(sold.amount_cents)), 0.23, 0.22),
        ]

    def candidates(self):
        (given, alike, length), (surname, same, letters) = self.given, self.surname
        first, last = (alike > 0)[given][:, given], (same > 0)[surname][:, surname]
        postcode = self.fields["postcode"]
        near = (postcode[:, None] == postcode) & (postcode >= 0)
        about = self.about.astype(np.float32)
        near |= np.abs(about[:, None] - about) < 5
        whole = (letters > 1)[:, None] & (letters > 1)
        named = (length > 1)[:, None] & (length > 1)
        found = (self.links & 63 > 0) | first & ((self.links > 0) | last & (whole | named | near) | near & named)
        return np.nonzero(np.triu(found, 1))

    def of_records(self, i, j):
        links, gap = self.links[i, j], np.abs(self.t[i] - self.t[j]) / 3650
        found = [links >> bit & 1 for bit in range(7)]
        for codes, table, length in (self.given, self.surname):
            agree, short = table[codes[i], codes[j]], np.minimum(length[i], length[j])
            found += [agree * (short > 1) / 3, agree * (short == 1) / 3, (agree == 0) & (short > 1)]
            found += [(agree == 0) & (short == 1)]
        found.append((found[-2] | found[-1]) & (np.minimum(self.sex[i], self.sex[j]) < 0))
        for codes in self.fields.values():
            known, same = (codes[i] >= 0) & (codes[j] >= 0), codes[i] == codes[j]
            found += [known & same, (known & ~same) * np.exp(-3 * gap)]
        born = self.fields["born"]
        exact, about = np.abs(self.birthday[i] - self.birthday[j]), np.abs(self.about[i] - self.about[j])
        about = np.minimum(about, 365 - about)
        found += [
            exact == 0,
            about <= 5,
            about <= 10,
            about > 10,
            (born[i] != born[j]) & (born[i] >= 0) & (born[j] >= 0),
        ]
        found += [np.maximum(0, -self.sex[i] * self.sex[j]), np.maximum(0, self.sex[i] * self.sex[j]), 1 - gap]
        return np.stack(found, dtype=np.float32)

    def of_clusters(self, cluster, a, b):
        """The strongest and the mean agreement among their records, and how alike their pooled orders are."""
        order, sizes = np.argsort(cluster, kind="stable"), np.bincount(cluster, minlength=self.size)
        starts, cells = np.cumsum(sizes) - sizes, sizes[a] * sizes[b]
        first = np.cumsum(cells) - cells
        pair = np.repeat(np.arange(len(a)), cells)
        row, column = np.divmod(np.arange(cells.sum()) - first[pair], sizes[b][pair])
        each = self.of_records(order[starts[a][pair] + row], order[starts[b][pair] + column])
        found = list(np.maximum.reduceat(each, first, axis=1)) + list(np.add.reduceat(each, first, axis=1) / cells)

        def pooled(table):
            return np.stack([np.bincount(cluster, column, self.size) for column in table.T], 1)

        for table, strength in self.tastes:
            total, prior = pooled(table), table.sum(0) / table.sum()
            lift = np.log((total + strength * prior) / (total.sum(1, keepdims=True) + strength) / prior)
            damped = total / np.sqrt(1 + total.sum(1, keepdims=True))
            found.append((damped[a] * lift[b] + damped[b] * lift[a]).sum(1) / 2)
        for table, within, between in self.traits:
            count, total = pooled(table).T

            def fit(count, total, within=within, between=between):
                spread = 1 + count * between / within
                return (between * (total / within) ** 2 / spread - np.log(spread)) / 2

            alone = fit(count, total)
            found.append(np.maximum(fit(count[a] + count[b], total[a] + total[b]) - alone[a] - alone[b], -5))
        home = np.maximum.reduce(found[1:4])
        found += [home, home * found[7], home * found[11], np.maximum(found[4], found[5]), found[7] * found[11]]
        # A card with carried points has an earlier record, so a cluster that lacks one is not yet whole.
        start = np.full(self.size, np.inf)
        np.minimum.at(start, cluster, self.t)
        waiting = np.bincount(cluster, self.carried & (self.t == start[cluster]), self.size) > 0
        later = np.where(start[a] > start[b], a, b)
        found += [waiting[later], waiting[later] * found[6], np.minimum(sizes[a], sizes[b]) == 1]
        systems = pooled(self.systems)
        for column, most in zip(systems.T, (1, 1, 2), strict=True):
            excess = np.maximum(0, column[a] + column[b] - most)
            found.append(excess - np.maximum(0, column[a] - most) - np.maximum(0, column[b] - most))
        found += [np.log(cells), np.maximum(0, sizes[a] + sizes[b] - 5), cells > 0]
        return np.stack(found, 1, dtype=np.float32)


def fitted(x, y, weights):
    for _ in range(9 if not weights.any() else 3):
        p = 1 / (1 + np.exp(-np.clip(x @ weights, -30, 30)))
        curvature = (x.T * (p * (1 - p))) @ x + np.eye(len(weights))
        weights = weights + np.linalg.solve(curvature, x.T @ (y - p) - weights).astype(np.float32)
    return weights


def run(inputs, params):
    evidence = Evidence(inputs)
    size, (i, j) = evidence.size, evidence.candidates()
    person = evidence.ids.map(inputs["steward_labels"].set_index("record_id").person_id).fillna(0).to_numpy()
    cluster, changed, xs, ys, weights = np.arange(size), np.ones(size, bool), [], [], None
    for threshold in (5, 4, 3, 3, 2, 1, 0.5, 0, -0.5, -1, -1, -1.5, -2, -2):
        low, high = np.minimum(cluster[i], cluster[j]), np.maximum(cluster[i], cluster[j])
        a, b = np.divmod(np.unique((low * size + high)[low != high]), size)
        x = evidence.of_clusters(cluster, a, b)
        # Judging each pair by one fixed side, and only once, keeps the sample's odds those of the whole.
        sample = (person[a] > 0) & (changed[a] | changed[b])
        xs.append(x[sample])
        ys.append((person[a] == person[b])[sample].astype(np.float32))
        start = np.zeros(x.shape[1], np.float32) if weights is None else weights
        weights = fitted(np.concatenate(xs), np.concatenate(ys), start)
        # The stewards' people are merged only rightly, so that the later rounds learn from pure clusters.
        score = np.where(person[a] == person[b], x @ weights, np.minimum(x @ weights, -5))
        best = np.full(size, -np.inf, np.float32)
        np.maximum.at(best, a, score)
        np.maximum.at(best, b, score)
        chosen = np.flatnonzero(score > threshold)
        into, taken = np.arange(size), set()
        for k in chosen[np.argsort(-score[chosen], kind="stable")]:
            if not taken & {a[k], b[k]} and score[k] >= min(max(best[a[k]], best[b[k]]) - 0.5, 5):
                taken |= {a[k], b[k]}
                into[b[k]] = a[k]
        cluster, changed = into[cluster], np.bincount(into, minlength=size) > 1
        i, j = a[score > -9], b[score > -9]
    return {"customers": pd.DataFrame({"record_id": evidence.ids, "customer_id": cluster})}
