"""Learn each account's customer, deduction and delay. Then list the sets of invoices that fit each line, weigh them by
their dates, and let the lines compete for invoices by belief propagation."""

import re

import duckdb
import numpy as np
import pandas as pd

POOL = 20
BITS = (np.arange(1 << POOL // 2)[:, None] >> np.arange(POOL // 2)) & 1
AGES = np.arange(-400, 400)
ON_TIME = np.cumsum(np.exp(-((AGES / 1.25) ** 2) / 2)) / np.exp(-((AGES / 1.25) ** 2) / 2).sum()
# The share of invoices that can be paid so many days after they fall due: a few are mislaid, and a few never paid.
PAYABLE = 0.93 * ON_TIME + 0.047 * np.clip((AGES - 6) / 30, 0, 1) + 0.001 * np.clip(AGES / 100 + 0.1, 0, 1)

PREPARE = r"""
CREATE TABLE bills AS
SELECT i.*, split_part(billing_email, '@', 2) AS ledger, usd_per_eur, upper(name)[:14] AS name, terms_days,
       issued_on - DATE '2024-01-01' + if(sent_by = 'post', 6, 0) AS arrived,
       (SELECT max(coalesce(closed_on - DATE '2024-01-01', 399)) FROM helpdesk h
        WHERE h.customer_id = i.customer_id AND regexp_matches(subject, '^(Short|Wrong|Damaged)')
          AND regexp_extract(subject, '\S+$') IN (po_number, invoice_id::VARCHAR)) AS released
FROM invoices i JOIN customers USING (customer_id) JOIN eur_rates ON rate_date = issued_on;

CREATE TABLE lines AS
SELECT *, booked_on - DATE '2024-01-01' AS t,
       count(*) OVER (PARTITION BY payer_account) > 60 AS card,
       if(card, payer_account || '/' || t % 7, payer_account) AS source,
       count(*) OVER (PARTITION BY payer_name, reference) > 1 AS repeated
FROM bank_lines;
"""
# Runs of consecutive invoices that add up to a line vote for a way of paying, and for the delays that would end there.
VOTES = """
WITH hits AS (
    SELECT line_id, source, ledger, way, fee, t, arrived, following
    FROM runs JOIN wanted USING (amount, euro)
    WHERE t - arrived BETWEEN 3 AND 75 AND (way = 0 OR fee = 0 AND NOT card)
), rare AS (
    SELECT *, 1 / sqrt(count(DISTINCT ledger) OVER (PARTITION BY line_id)) AS weight FROM hits
), votes AS (
    SELECT source, ledger, way, fee, lag, line_id,
           max(weight * if(lag > t - following AND lag <= t - arrived, 1, 0.6)) AS weight
    FROM (SELECT *, unnest(range(greatest(5, t - following), least(62, t - arrived + 2))) AS lag FROM rare)
    GROUP BY ALL
)
SELECT source, ledger, way, fee, lag, round(sum(weight), 6) AS votes FROM votes GROUP BY 1, 2, 3, 4, 5
QUALIFY row_number() OVER (PARTITION BY source, ledger ORDER BY round(sum(weight), 6) DESC, way, fee, lag) = 1
ORDER BY source, ledger
"""


def ways_to_count(bills):
    """What each invoice comes to under each way of paying. The first is in full, and the last in euros."""
    total, net, service = bills.total_cents, bills.net_cents, bills.kind == "service"
    ways = [total, total - bills.freight_cents, total // 100 * 100]
    ways += [total - (total * permille + 500) // 1000 for permille in (15, 20, 30)]
    ways += [total - service * ((net * percent + 50) // 100) for percent in (3, 5, 10)]
    return np.array([*ways, (total / bills.usd_per_eur).round()], np.int64)


def before_fees(line):
    """Pairs of a flat fee and what the payer sent."""
    if not line.card:
        return [(fee, line.amount_cents + fee) for fee in (0, 1200, 1800, 2500)]
    near = round((line.amount_cents + 30) / 0.971)
    return [(0, x) for x in (near - 1, near, near + 1) if x - (x * 29 + 500) // 1000 - 30 == line.amount_cents]


def vote(db, bills, lines, worth):
    undisputed = bills[bills.released.isna()]
    rows, ledger, arrived = undisputed.index.to_numpy(), undisputed.ledger.to_numpy(), undisputed.arrived.to_numpy()
    sums = np.pad(worth[:, rows].cumsum(1), ((0, 0), (1, 0)))
    following = undisputed.groupby("ledger").arrived.shift(-1).fillna(200).to_numpy(int)
    runs = []
    for count in range(1, 12):
        last = np.flatnonzero(ledger[count - 1 :] == ledger[: len(rows) - count + 1]) + count - 1
        amount, way = sums[:, last + 1] - sums[:, last + 1 - count], np.repeat(np.arange(len(worth)), len(last))
        last = np.tile(last, len(worth))
        columns = {"ledger": ledger[last], "arrived": arrived[last], "following": following[last]}
        runs.append(pd.DataFrame(columns | {"way": way, "euro": way == len(worth) - 1, "amount": amount.ravel()}))
    wanted = [
        (x.line_id, x.source, x.t, x.card, x.currency == "EUR", *f) for x in lines.itertuples() for f in before_fees(x)
    ]
    db.register("runs", pd.concat(runs))
    db.register("wanted", pd.DataFrame(wanted, columns=["line_id", "source", "t", "card", "euro", "fee", "amount"]))
    return db.sql(VOTES).df()


def chances(own, days, earlier, lag):
    """For each payment day and invoice, the chance that the invoice was paid then; and that it is still open."""

    def payable(t):
        return np.where(
            np.isnan(own.released), PAYABLE[t[:, None] - own.arrived - lag + 400], t[:, None] >= own.released
        )

    paid = sum(share * (payable(days) - payable(before)) for share, before in earlier)
    return paid + 1e-6 * (days[:, None] >= own.arrived), 1.02 - payable(days[-1:])[0]


def fitting(values, weights, amounts):
    """The sets, among the likeliest invoices, that come to one of the amounts. Two halves meet in the middle."""
    pool = np.argsort(-weights, kind="stable")[: min(POOL, (weights > 1e-4).sum())]
    left, right = pool[::2], pool[1::2]
    a, b = BITS[: 1 << len(left), : len(left)], BITS[: 1 << len(right), : len(right)]
    sums, others = a @ values[left], b @ values[right]
    found = []
    for amount in amounts:
        possible = np.flatnonzero(np.isin(amount - sums, others, kind="sort"))
        i, j = np.nonzero((amount - sums[possible])[:, None] == others)
        found.append(np.hstack([a[possible[i]], b[j]]))
    return np.concatenate([left, right]), np.concatenate(found) > 0


class Books:
    def __init__(self, inputs):
        self.db = duckdb.connect(config={"threads": 1})
        for name, rows in inputs.items():
            self.db.register(name, rows)
        self.db.execute(PREPARE)
        self.bills = self.db.sql("FROM bills ORDER BY ledger, arrived, invoice_id").df().astype({"released": float})
        self.lines = self.db.sql("FROM lines ORDER BY t, line_id").df()
        self.worth = ways_to_count(self.bills)
        self.own = {name: rows.to_records().view(np.recarray) for name, rows in self.bills.groupby("ledger")}
        self.rows = list(self.lines.itertuples())

    def payers(self):
        """Each ledger with its way of paying and its lines. An account pays for one ledger, unless it is the cards'."""
        votes, by_source = vote(self.db, self.bills, self.lines, self.worth), self.lines.groupby("source")
        names = self.bills.groupby("ledger").name.agg(set)
        payer, count = votes.source.map(by_source.payer_name.first()), votes.source.map(by_source.size())
        votes["score"] = votes.votes + [3 * (name in names[x]) for name, x in zip(payer, votes.ledger, strict=True)]
        votes["card"], votes["payer"], votes["count"] = votes.source.str.contains("/"), payer, count
        votes["score"] *= np.where(votes.card, 0.5, 1)
        found, taken, days = {}, set(), by_source.t.agg(["min", "max"])
        for each in votes[votes["count"] > 1].sort_values("score", ascending=False, kind="stable").itertuples():
            if each.ledger not in found and (each.card or each.source not in taken):
                found[each.ledger] = (each, [each.source])
                taken.add(each.source)
            elif each.source not in taken and not each.card and each.payer == found[each.ledger][0].payer:
                first, second = days.loc[each.source], days.loc[found[each.ledger][0].source]
                if first["max"] < second["min"] or second["max"] < first["min"]:  # The payer changed banks.
                    found[each.ledger][1].append(each.source)
                    taken.add(each.source)
        return [(each, np.flatnonzero(self.lines.source.isin(sources))) for each, sources in found.values()]

    def timing(self, payer, places, lag):
        days = self.lines.t.to_numpy()[places]
        earlier = [(0.9, days - 7), (0.1, days - 14)] if payer.card else [(1, np.append(-50, days[:-1]))]
        return chances(self.own[payer.ledger], days, earlier, lag)

    def quoted(self, line, own):
        """Which invoices the reference names."""
        if not isinstance(line.reference, str) or line.repeated or line.card or "BATCH" in line.reference:
            return None
        if not (digits := re.search(r"\d+", line.reference)):
            return None
        number = int(digits[0])
        return (own.po_number == f"PO{number}") | (own.invoice_id % 10 ** len(digits[0]) == number)

    def candidates(self, payer, places):
        """For each line, the sets that fit, as rows of a table over the ledger's invoices, each with a bonus."""
        own, found = self.own[payer.ledger], []
        values = self.worth[payer.way, own["index"]]
        likely = sum(self.timing(payer, places, payer.lag + shift)[0] for shift in (-2, 0, 2))
        for n, place in enumerate(places):
            line = self.rows[place]
            named = self.quoted(line, own)
            amounts = [amount for fee, amount in before_fees(line) if fee == payer.fee]
            pool, sets = fitting(values, likely[n] if named is None else likely[n] + named, amounts or [-1])
            table = np.zeros((len(sets), len(own)), bool)
            table[:, pool] = sets
            bonus = np.zeros(len(sets)) if named is None else -8.0 * ~(table @ named)
            keep = np.argsort(-(table @ np.log(likely[n] + 1e-9) + bonus), kind="stable")[:60]
            found.append((np.full(len(keep), n), table[keep], bonus[keep]))
        return [np.concatenate(part) for part in zip(*found, strict=True)]


def beliefs(line, log_weight, member, invoice, still_open):
    """The chance of each candidate set, given that no invoice is paid twice. `member` and `invoice` list their rows."""
    _, first, edge = np.unique(line[member] * len(still_open) + invoice, return_index=True, return_inverse=True)
    of_line, of_invoice = line[member][first], invoice[first]
    claim = np.ones(len(first))
    for _ in range(40):
        rivals = np.bincount(of_invoice, claim, len(still_open))[of_invoice] - claim
        free = 1 / (still_open[of_invoice] + np.maximum(rivals, 0))
        weight = np.exp(log_weight + np.bincount(member, np.log(free)[edge], len(line)))
        total = np.bincount(line, weight) + 1e-4
        including = np.bincount(edge, weight[member])
        new = including / free / np.maximum(total[of_line] - including, 1e-4)
        claim = np.sqrt(claim * np.clip(new, 1e-12, 1e5))
    return weight / total[line]


def run(inputs, params):
    books = Books(inputs)
    payers = books.payers()
    sets, lags = [books.candidates(*each) for each in payers], [payer.lag for payer, _ in payers]
    line = np.concatenate([places[n] for (_, places), (n, _, _) in zip(payers, sets, strict=True)])
    starts = np.cumsum([0] + [len(n) for n, _, _ in sets])
    cells = [np.nonzero(table) for _, table, _ in sets]
    member = np.concatenate([rows + start for (rows, _), start in zip(cells, starts, strict=False)])
    invoice = np.concatenate([books.own[p.ledger]["index"][c] for (p, _), (_, c) in zip(payers, cells, strict=True)])
    ids, line_ids = books.bills.invoice_id.to_numpy()[invoice], books.lines.line_id.to_numpy()[line]
    confirmed = inputs["confirmed"].dropna().astype(int)
    agrees = pd.Series(ids).map(confirmed.set_index("invoice_id").line_id).to_numpy() == line_ids[member]
    size = pd.Series(line_ids).map(confirmed.groupby("line_id").size()).to_numpy()
    known = 8 * ((np.bincount(member, agrees, len(line)) == size) & (np.bincount(member, None, len(line)) == size))
    for _ in range(3):
        still_open, log_weights = np.ones(len(books.bills)), []
        for (payer, places), (n, table, bonus), lag in zip(payers, sets, lags, strict=True):
            paid, still_open[books.own[payer.ledger]["index"]] = books.timing(payer, places, lag)
            log_weights.append((table * np.log(paid + 1e-12)[n]).sum(1) + bonus)
        belief = beliefs(line, np.concatenate(log_weights) + known, member, invoice, still_open)
        for k, ((payer, places), (n, table, _)) in enumerate(zip(payers, sets, strict=True)):
            counts = np.zeros((len(places), table.shape[1]))
            np.add.at(counts, n, table * belief[starts[k] : starts[k + 1], None])
            near = range(lags[k] - 2, lags[k] + 3)
            lags[k] = max(near, key=lambda lag: (counts * np.log(books.timing(payer, places, lag)[0] + 1e-4)).sum())
    best = pd.Series(belief).groupby(line).idxmax().to_numpy()
    chosen = np.isin(member, best[belief[best] > 0.45])
    return {"allocations": pd.DataFrame({"line_id": line_ids[member][chosen], "invoice_id": ids[chosen]})}
