"""Chain the cookies of each machine by its clock's error. Then choose each machine's owner under a conditional logit
that is fitted on the panel, in rounds, so that the machines which are settled add to what is known of their owners."""

import duckdb
import numpy as np
import pandas as pd

CHOICES = 12
LOG = r"""
CREATE TABLE log AS
WITH timed AS (
    SELECT *, (epoch_ms(received_at) - epoch_ms((SELECT min(received_at)::DATE::TIMESTAMP FROM plays))) / 1000 AS t,
           if(':' IN ip, regexp_extract(ip, '^(\w+:){3}'), ip) AS net
    FROM plays
)
SELECT *, (client_epoch_ms - epoch_ms(received_at)) / 1000 AS skew, floor(t / 86400)::INT AS day,
       hour(received_at) AS hour, t + (to_second - from_second) / speed AS until
FROM timed JOIN devices USING (device_id) JOIN titles USING (title_id)
JOIN networks ON regexp_extract(ip, '^\w+\W\w+') = regexp_extract(cidr, '^\w+\W\w+')
ORDER BY t, device_id
"""
# Each query gives pairs of machines and a strength.
SHARED = """
WITH seen AS (SELECT DISTINCT machine, net, if('{0}' = 'business' OR ':' IN net, 0, (day + shift) // 4) AS period
              FROM played, (VALUES (0), (2)) v(shift) WHERE kind = '{0}')
SELECT a.machine, b.machine, count(*) FROM seen a JOIN seen b USING (net, period) GROUP BY 1, 2
"""
FOLLOWING = """
SELECT a.machine, b.machine, count(*) FROM played a JOIN played b USING (title_id)
WHERE b.from_second > 0 AND b.t - a.until BETWEEN 0 AND {0} * 86400 AND b.from_second - a.to_second BETWEEN {1} AND {2}
GROUP BY 1, 2
"""
SAME_BOOK = """
SELECT a.machine, b.machine, count(*) FROM played a JOIN played b USING (title_id)
WHERE b.t - a.t BETWEEN 0 AND 3 * 86400 AND b.from_second {0} GROUP BY 1, 2
"""
OVERLAPPING = """
SELECT a.machine, b.machine, count(*) FROM played a JOIN played b ON b.t > a.t AND b.t < a.until GROUP BY 1, 2
"""


def line_evidence(n, t, tt, y, ty, yy):
    """The log likelihood that clock errors lie on one line over time, from their sums, up to a term in n."""
    noise = 0.013**2
    a, b, c = n / noise + 1 / 4**2, t / noise, tt / noise + 1 / 0.08**2
    determinant = a * c - b * b
    explained = (c * y * y - 2 * b * y * ty + a * ty * ty) / determinant / noise**2
    return (explained - yy / noise - np.log(determinant * (4 * 0.08) ** 2)) / 2


def machines(log):
    """A machine's number for each device. Chains of cookies grow in rounds, as their lines become better known."""
    ids, device = np.unique(log.device_id, return_inverse=True)
    machine, browser = np.arange(len(ids)), (log.client == "browser").to_numpy()
    rows = log[browser].assign(y=lambda x: x["skew"] + 0.016, d=lambda x: x.t / 86400)
    rows = rows.assign(n=1, dd=rows.d**2, dy=rows.d * rows.y, yy=rows.y**2, work=rows.kind == "business")
    rows["fast"], rows["site"] = rows.speed.where(rows.speed > 1), pd.factorize(rows.net)[0]
    rows["site"] = rows.site.where(rows.kind != "hotel")
    rows["lasting"] = rows.work | rows.net.str.contains(":")
    rows["platform"] = pd.factorize(rows.platform)[0]
    for threshold in (10, 8, 7, 6, 5, 4, 3.5, 3):
        grouped = rows.groupby(machine[device[browser]])
        first, last = (
            grouped[["d", "site", "platform", "work", "fast", "lasting"]].first(),
            grouped[["d", "site"]].last(),
        )
        sums = grouped[["n", "d", "dd", "y", "dy", "yy"]].sum().to_numpy().T
        gap, kind = first.d.to_numpy() - last.d.to_numpy()[:, None], (first.platform * 2 + first.work).to_numpy()
        mean = sums[3] / sums[0]
        a, b = np.nonzero((gap > 0) & (kind[:, None] == kind) & (np.abs(mean[:, None] - mean) < 3.5))
        alone, synced = line_evidence(*sums), sums[5] / sums[0] < 0.03**2
        score = np.where(synced[a] & synced[b], 1, line_evidence(*(sums[:, a] + sums[:, b])) - alone[a] - alone[b])
        same, fast = last.site.to_numpy()[a] == first.site.to_numpy()[b], first.fast.to_numpy()
        lasting, work = first.lasting.to_numpy(), first.work.to_numpy()
        known = last.site.notna().to_numpy()[a] & first.site.notna().to_numpy()[b]
        moved = np.where(lasting[a] | lasting[b], -9, np.log(np.minimum(1, gap[a, b] / 7 + 0.03)))
        score += np.where(same, np.where(work[a], 2.5, 5), moved * known) - gap[a, b] / 4
        score += (fast[a] == fast[b]) - 5 * (np.abs(fast[a] - fast[b]) > 0)
        into, taken, names = np.arange(len(ids)), set(), first.index.to_numpy()
        good = np.flatnonzero(score > threshold)
        best_a, best_b = np.zeros(len(names)), np.zeros(len(names))
        np.maximum.at(best_a, a[good], score[good])
        np.maximum.at(best_b, b[good], score[good])
        for k in good[np.argsort(gap[a, b][good], kind="stable")]:
            if score[k] >= max(best_a[a[k]], best_b[b[k]]) - 0.3 and not {(a[k], 0), (b[k], 1)} & taken:
                taken |= {(a[k], 0), (b[k], 1)}
                into[names[b[k]]] = names[a[k]]
        for _ in range(4):
            into = into[into]
        machine = into[machine]
    return pd.Series(pd.factorize(machine)[0], ids)


class Evidence:
    def __init__(self, inputs):
        db = duckdb.connect(config={"threads": 1})
        for name, rows in inputs.items():
            db.register(name, rows)
        db.execute(LOG)
        log = db.sql("FROM log ORDER BY t, device_id").df()
        self.machine = machines(log)
        log["machine"], self.size = log.device_id.map(self.machine), self.machine.max() + 1
        db.register("played", log)
        self.users = inputs["users"].sort_values("user_id", ignore_index=True)
        self.phones = self.machine[self.users.phone_id].to_numpy()
        queries = [SHARED.format(kind) for kind in ("broadband", "business", "hotel")]
        queries += [
            FOLLOWING.format(*limits) for limits in ((1.5, -90, 0), (5, -90, 0), (1.5, 120, 9000), (4, 0, 15000))
        ]
        queries += [SAME_BOOK.format("< a.to_second - 90"), OVERLAPPING]
        self.pairs = []
        for n, query in enumerate(queries):
            a, b, count = db.sql(query).df().to_numpy().T
            a, b, count = (a, b, count) if n < 3 else (np.append(a, b), np.append(b, a), np.tile(count, 2))
            self.pairs.append((a[a != b], b[a != b], count[a != b]))
        signed = inputs["sign_ins"].merge(self.users.reset_index())
        self.pairs.append(
            (self.machine[signed.device_id].to_numpy(), self.phones[signed["index"]], np.ones(len(signed)))
        )

        def counts(values, where=True):
            codes, names = pd.factorize(values, sort=True)
            table = np.zeros((self.size, len(names)), np.float32)
            np.add.at(table, (log.machine.to_numpy(), codes), np.asarray(where, np.float32))
            return table

        daytime, home = log.hour.between(9, 16), log.kind == "broadband"
        self.habits = [
            counts(log.speed, log.speed > 1),
            counts(log.speed > 1),
            counts(log.audio_output, ~log.audio_output.isin(["speaker", "wired"])),
            counts(log.genre, log.from_second == 0),
            counts(log.hour // 2, ~daytime),
        ]
        self.habits = [table[:, table.any(0)] for table in self.habits]
        office, hotel = log.kind == "business", log.kind == "hotel"
        at_work, days_at_work = counts(log.day, office), counts(log.day % 7, office)
        self.places = [
            (at_work, counts(log.day, home & daytime)),
            (counts(log.day, hotel), counts(log.day, home | office)),
            (days_at_work, counts(log.day % 7, home & daytime)),
            (days_at_work, days_at_work),
            (at_work, at_work),
        ]
        self.kinds = counts(log.client.where(~office | (log.client != "browser"), "desk")) > 0
        self.active = counts(log.day, log.client == "browser")
        span = np.minimum(
            np.maximum.accumulate(self.active, 1), np.maximum.accumulate(self.active[:, ::-1], 1)[:, ::-1]
        )
        desk = self.kinds[:, 1:2]
        self.alive = np.hstack([(span > 0) * desk, (span > 0) * ~desk]).astype(np.float32)
        self.plays = np.bincount(log.machine)

    def features(self, owner):
        """For each machine, its likeliest users and the evidence for each. `owner` is -1 where it is not settled."""
        count, rows, totals = len(self.users), np.arange(self.size)[:, None], []
        for a, b, strength in self.pairs:
            known = owner[b] >= 0
            totals.append(np.bincount(a[known] * count + owner[b[known]], strength[known], self.size * count))
        totals = [total.reshape(self.size, count) for total in totals]
        near = 6 * np.minimum(totals[0], 3) / 3 + 5 * (totals[1] > 0) + (totals[2] > 0) + 9 * totals[9]
        near += 1.5 * np.log1p(totals[4]) + np.log1p(totals[5]) + 0.5 * np.log1p(totals[6]) - 2 * (totals[8] > 0)
        users = np.argsort(-near, 1, kind="stable")[:, :CHOICES]
        totals = [total[rows, users] for total in totals]
        found = [np.log1p(total) for total in totals] + [totals[n] > 0 for n in (0, 1, 8)]
        found.append(totals[0] / (totals[0].max(1, keepdims=True) + 1))

        def theirs(table):
            """The sums over each candidate's machines, apart from the one in question."""
            pooled = np.zeros((count + 1, table.shape[1]), np.float32)
            np.add.at(pooled, owner, table)
            return pooled[users] - (users == owner[:, None])[:, :, None] * table[:, None]

        for table in self.habits:
            other, prior = theirs(table), table.sum(0) / table.sum()
            lift = np.log((other + prior) / (other.sum(2, keepdims=True) + 1) / prior)
            found.append((lift * (table / np.sqrt(1 + table.sum(1, keepdims=True)))[:, None]).sum(2))
        for one, other in self.places:
            meets = np.minimum(one[:, None], theirs(other)) + np.minimum(other[:, None], theirs(one))
            found.append(np.log1p(meets.sum(2)))
        # Nobody has two tablets, two phones, or two laptops at the same time.
        found.append(np.log1p(np.minimum(self.alive[:, None], theirs(self.alive)).sum(2)))
        found += [self.kinds[:, 3:] * (theirs(self.kinds[:, 3:])[:, :, 0] > 0), self.kinds[:, 2:3] + 0 * users]
        size, volume = np.log(self.plays)[:, None] + 0 * users, np.log1p(theirs(self.plays[:, None])[:, :, 0])
        found += [size, volume, size * volume / 4, self.kinds[:, 1:2] + 0 * users, np.ones_like(size)]
        return users, np.stack(found, 2, dtype=np.float32)


def chances(x, weights):
    """Of each candidate. What is left is the chance that the owner has no account."""
    odds = np.exp(np.minimum(x @ weights, 60))
    return odds / (1 + odds.sum(1, keepdims=True))


def fitted(x, y):
    weights = np.zeros(x.shape[2])
    for _ in range(15):
        p = chances(x, weights)
        mean = np.einsum("nk,nkf->nf", p, x)
        flat = x.reshape(-1, x.shape[2])
        curvature = (flat.T * p.ravel()) @ flat - mean.T @ mean + 0.5 * np.eye(len(weights))
        step = np.linalg.solve(curvature, flat.T @ (y - p).ravel() - 0.5 * weights)
        weights += step / max(1, np.abs(step).max())
    return weights


def run(inputs, params):
    evidence = Evidence(inputs)
    count, rows = len(evidence.users), np.arange(evidence.size)
    panel = inputs["panel"].sort_values("device_id")
    surveyed = evidence.machine[panel.device_id].to_numpy()
    answer = pd.Index(evidence.users.user_id).get_indexer(panel.user_id.fillna(0).astype(int))
    owner = np.full(evidence.size, -1)
    for turn, sure in enumerate((0.85, 0.7, 0.6, 0.55, 0.5, 0.5, 0.4)):
        owner[evidence.phones] = np.arange(count)
        users, x = evidence.features(owner)
        p = chances(x, fitted(x[surveyed], users[surveyed] == answer[:, None]))
        owner = np.where(p.max(1) > sure, users[rows, p.argmax(1)], -1)
        if turn > 3:  # Any earlier, and the panel's own machines would seem easier than the others.
            owner[surveyed] = answer
    owner[evidence.phones] = -1
    found = owner[evidence.machine]
    devices = {"device_id": evidence.machine.index, "user_id": evidence.users.user_id.to_numpy()[found]}
    return {"device_owner": pd.DataFrame(devices)[found >= 0]}
