"""Finds each payer's calendar, delay and deduction, and then decodes its payments by a beam search."""

import gc
import itertools
import math
import re
from collections import Counter, defaultdict
from types import SimpleNamespace

import numpy as np
import pandas as pd

# The inputs are sorted, so that the result does not depend on the order of their rows.
ORDER = {
    "bank_lines": "line_id",
    "invoices": "invoice_id",
    "customers": "customer_id",
    "helpdesk": "ticket_id",
    "eur_rates": "rate_date",
    "confirmed": ["line_id", "invoice_id"],
}
# A payer may take a discount (d) or withhold on services (s), in percent, leave out freight or tax, or drop the cents.
RULES = [
    "none",
    "d1",
    "d1.5",
    "d2",
    "d2.5",
    "d3",
    "d4",
    "d5",
    "s2",
    "s3",
    "s4",
    "s5",
    "s10",
    "s15",
    "nofr",
    "notax",
    "floor",
]
# Throughout, L is a payer's delay in days, and P the days that an invoice spends in the post.
PS = [6]
DL = list(range(63))
FEES = np.zeros(5002, bool)
FEES[[0, 500, 800, 1000, 1200, 1500, 1800, 2000, 2200, 2500, 3000, 3500, 4000, 4500, 5000]] = True
# For the payment service: a line's first log weight, the chance of a week without a payment, and the steps of the
# search for a payer's delay in each round.
W0 = 4.0
SKIP = 0.13
STEPS = (3, 1, 3, 1)


def values(g, rule):
    """What the payer g counts for each invoice. The rule pl is the payment service's."""
    t = g.tot
    if rule == "none":
        return t
    if rule == "eur":
        return t / g.rate
    if rule == "pl":
        return t * 0.971
    if rule == "nofr":
        return t - g.fr
    if rule == "notax":
        return t - g.tax
    if rule == "floor":
        return np.floor(t / 100) * 100
    p = float(rule[1:]) / 100
    return t * (1 - p) if rule[0] == "d" else t - g.net * p * g.svc


def tol(rule):
    return 2.6 if rule == "eur" or rule[0] == "d" else 1.1 if rule == "pl" or rule[0] == "s" else 0.1


def ready(g, L, P):
    return np.maximum(g.d + L + P * g.post, g.hold)


def prior(g, L, P):
    return -0.7 * max(0, g.t0 - 15 - L, L - g.t1 - 15) + PP[P]


PP = [0, -5, -5, -4, -3, -1.5, 0, -1.5, -3, -4, -5]


def table(g, rule, N):
    """The running total that is payable by each day, under each delay."""
    if not hasattr(g, "R"):
        g.R = np.clip(ready(g, TL[:, None], TP[:, None]), 0, N - 1).astype(int)
        g.prior = np.array([prior(g, L, P) for L, P in zip(TL, TP, strict=False)])
    K = len(TL)
    return (
        np.bincount((g.R * K + np.arange(K)[:, None]).ravel(), np.tile(values(g, rule), K), N * K)
        .reshape(N, K)
        .cumsum(0)
    )


TL = np.repeat(DL, len(PS))
TP = np.tile(PS, len(DL))


def prepare(tables):
    """G has the payers' invoices, S the lines of each bank account, and PL those of the payment service."""
    b, iv, cu, h, r, cf = [
        tables[k].copy() for k in ("bank_lines", "invoices", "customers", "helpdesk", "eur_rates", "confirmed")
    ]
    t0 = pd.to_datetime(iv.issued_on).min()
    t0 -= pd.Timedelta(days=t0.weekday())

    def D(s):
        return (pd.to_datetime(s) - t0).dt.days

    b["d"] = D(b.booked_on)
    iv["d"] = D(iv.issued_on)
    h["o"] = D(h.opened_on)
    h["c"] = D(h.closed_on).fillna(999)
    iv["rate"] = iv.d.map(dict(zip(D(r.rate_date), r.usd_per_eur, strict=False)))

    # An invoice in dispute is held until its ticket is closed.
    key = defaultdict(list)
    for x in iv.itertuples():
        key[x.customer_id, str(x.invoice_id)].append(x)
        key[x.customer_id, str(x.po_number)].append(x)
    hold = {}
    for x in h.itertuples():
        s = str(x.subject)
        if re.match("Damaged|Wrong|Short", s):
            for y in key.get((x.customer_id, s.split()[-1]), []):
                hold[y.invoice_id] = max(hold.get(y.invoice_id, 0), x.c)
    iv["hold"] = iv.invoice_id.map(hold).fillna(0)

    # Customers with one email domain pay together.
    cu["dom"] = cu.billing_email.str.split("@").str[1].fillna(cu.name)
    iv = iv.merge(cu, on="customer_id").sort_values(["d", "invoice_id"])
    G = []
    byname = {}
    where = {}
    bypo = defaultdict(set)
    for _, x in iv.groupby("dom"):
        g = SimpleNamespace()
        g.k = len(G)
        G.append(g)

        def f(c, x=x):
            return x[c].to_numpy(float)

        g.ids = x.invoice_id.tolist()
        g.po = [re.sub(r"\D", "", str(p)) for p in x.po_number]
        g.tot, g.net, g.fr, g.tax, g.rate, g.d, g.terms, g.hold = map(
            f, ["total_cents", "net_cents", "freight_cents", "tax_cents", "rate", "d", "terms_days", "hold"]
        )
        g.cust = f("customer_id")
        g.svc = (x.kind == "service").to_numpy()
        g.post = (x.sent_by == "post").to_numpy()
        g.n = len(x)
        g.hz = {}
        g.memo = {}
        g.t0 = g.terms.min()
        g.t1 = g.terms.max()
        for n in x.name.unique():
            byname[n.upper()] = g.k
        for j, i in enumerate(g.ids):
            where[i] = (g.k, j)
            bypo[g.po[j]].add(g.k)
    conf = {}
    for line, i in zip(cf.line_id, cf.invoice_id, strict=False):
        conf.setdefault(line, [])
        if pd.notna(i):
            conf[line].append(int(i))
    lines = []
    for x in b.sort_values(["d", "line_id"]).itertuples():
        line = SimpleNamespace()
        line.id = x.line_id
        line.d = int(x.d)
        line.a = float(x.amount_cents)
        line.acc = str(x.payer_account)
        line.name = str(x.payer_name)
        line.cur = x.currency
        line.ref = x.reference if isinstance(x.reference, str) else ""
        line.conf = conf.get(line.id)
        line.num = None
        line.votes = set()
        line.w = {}
        m = re.search(r"\d+", line.ref)
        if m and not re.match("TXN|BATCH", line.ref):
            line.num = m.group()
            if re.match("P/?O|ORDER", line.ref):
                line.kind = "po"
                line.votes = bypo.get(line.num, set())
            else:
                line.kind = "id"
                if int(line.num) in where:
                    line.votes = {where[int(line.num)][0]}
        if line.conf != [] and line.ref != "REFUND":
            lines.append(line)

    # A payer that changes its account keeps its name and weekday.
    acc = defaultdict(list)
    for line in lines:
        acc[line.name, line.acc].append(line)
    PL = []
    S = []
    for ls in sorted(acc.values(), key=lambda v: -len(v)):
        if sum(line.ref.startswith("TXN") for line in ls) > len(ls) / 2:
            PL += ls
            continue
        for s in S:
            if (
                s[0].name == ls[0].name
                and s[0].cur == ls[0].cur
                and (s[0].d - ls[0].d) % 7 == 0
                and (s[-1].d < ls[0].d or ls[-1].d < s[0].d)
            ):
                s += ls
                s.sort(key=lambda line: line.d)
                break
        else:
            S.append(list(ls))
    for s in S:
        # A reference that is repeated says nothing about the invoices.
        seen = set()
        for line in s:
            if line.num in seen and len(line.num) > 3:
                line.num = None
                line.votes = set()
            elif line.num:
                seen.add(line.num)
    return G, S, PL, byname, where, conf, int(b.d.max())


def match(G, S, PL, byname, where, end):
    """For each account, the payers, deductions and fees that explain most of its amounts, the best first."""
    N = end + 2
    res = defaultdict(list)
    info = []
    for s in S:
        v = Counter()
        for line in s:
            for k in line.votes:
                v[k] += 3
            if line.conf:
                v[where[line.conf[0]][0]] += 30
        if s[0].name in byname:
            v[byname[s[0].name]] += 20
        top = v.most_common(1)
        info.append(
            (
                np.array([line.d for line in s]),
                np.array([line.a for line in s])[:, None],
                v,
                top[0][0] if top and top[0][1] >= 6 else None,
            )
        )
    taken = {x[3] for x in info}
    for g in G:
        for rule in [*RULES, "eur"]:
            C = None
            for si, (d, a, v, only) in enumerate(info):
                if (only != g.k if only is not None else g.k in taken or len(d) < 2) or (S[si][0].cur == "EUR") != (
                    rule == "eur"
                ):
                    continue
                if C is None:
                    C = table(g, rule, N)
                x = C[d]
                x[1:] -= x[:-1].copy()
                x -= a
                fs = [0]
                if rule == "none":
                    y = x[(x > 0) & (x <= 5000)].astype(int)
                    fs += list(np.unique(y[FEES[y]]))
                for fee in fs:
                    e = np.abs(x - fee)
                    hit = e < tol(rule)
                    if not hit.any() and only is None:
                        continue
                    # A repeated amount is weaker evidence than a new one.
                    w = 1 / np.sqrt((a == a.T).sum(1))
                    sc = w @ hit - 0.02 * np.minimum(e / a, 1).sum(0) + 0.15 * g.prior
                    res[si].append(
                        (
                            sc.max() + v[g.k] - (0.3 if fee else 0 if rule in ("none", "eur") else 0.1),
                            g.k,
                            rule,
                            fee,
                            sc,
                        )
                    )
    for si in res:
        res[si].sort(key=lambda t: -t[0])
    return res


_M = {}


def combos(n):
    """Small subsets of n invoices. The larger ones are drawn from the first few only."""
    if n not in _M:
        rows = [c for k in range(6) for c in itertools.combinations(range(min(n, [n, n, n, 22, 14, 10][k])), k)]
        M = np.zeros((len(rows), n))
        for i, c in enumerate(rows):
            M[i, list(c)] = 1
        _M[n] = M, rows
    return _M[n]


X0 = -12
XS = np.arange(X0, 200)


def survival(core, late, never):
    """The chance that an invoice is still unpaid, by the days since it became payable."""
    pm = np.zeros(len(XS))
    pm[XS < 0] = 4e-5
    for x, p in core.items():
        pm[x - X0] += p
    k = (XS >= 4) & (XS <= 60)
    t = np.where(XS[k] < 7, 0.4, np.where(XS[k] <= 45, 1, 0.2))
    pm[k] += late * t / t.sum()
    pm[XS > 60] += 2e-5
    pm /= pm.sum() + never
    return np.r_[1, 1 - pm.cumsum()]


SV = np.array(
    [survival({-4: 0.001, -3: 0.01, -2: 0.058, -1: 0.215, 0: 0.36, 1: 0.215, 2: 0.058, 3: 0.01}, 0.046, 0.028)] * 2
)


def sidx(g, L, P, d):
    i = np.clip(d - (g.d + L + P * g.post) - X0 + 1, 0, len(XS)).astype(int)
    return np.where((g.d > d) | (g.hold > d) | (d < 0), 0, i)


def hazard(g, L, P, d, last):
    """The chance that each invoice is paid on day d, if it was still open after the last payment."""
    k = g.post.astype(int)
    p = 1 - SV[k, sidx(g, L, P, d)] / SV[k, sidx(g, L, P, last)]
    return np.where((g.hold > d) & (g.d + L <= d), 0.001, np.minimum(p, 0.995))


def decode(g, rule, fee, L, P, slots, where, skip=None, beam=20, width=9):
    """The log likelihood of a payer's lines, and the probability of each pair of a line and a set of invoices.

    A state is the set of paid invoices, as a bit mask, and the day of the last payment.
    """
    v = values(g, rule)
    tl = tol(rule)
    cur = {(0, -1): 0.0}
    edges = []
    vl = v.tolist()
    res = 0
    for _, ls in slots:
        for line in ls:
            if line.conf and where[line.conf[0]][0] == g.k:
                for i in line.conf:
                    res |= 1 << where[i][1]
    for d, ls in slots:
        E = []
        hz = g.hz.setdefault((L, P, d), {})
        opts = []
        forced = None
        for line in ls:
            if line.conf:
                if where[line.conf[0]][0] == g.k:
                    forced = line
                continue
            rm = 0
            if line.num:
                rm = sum(
                    1 << j
                    for j in range(g.n)
                    if (g.po[j] == line.num if line.kind == "po" else str(g.ids[j]).endswith(line.num))
                )
            opts.append((line, rm, line.w.get(g.k, W0) if skip else 0))
        for st in cur:
            mask, last = st
            if last not in hz:
                p = hazard(g, L, P, d, last)
                q = np.maximum(p, 1e-5)
                lo = np.log(q / (1 - q))
                hz[last] = (
                    [j for j in np.argsort(np.abs(lo), kind="stable").tolist() if p[j] > 0],
                    lo.tolist(),
                    np.log1p(-p).tolist(),
                )
            order, lo, l0 = hz[last]
            base = sum(l0[j] for j in order if not mask >> j & 1)
            if forced:
                js = [where[i][1] for i in forced.conf if where[i][0] == g.k]
                m = sum(1 << j for j in js)
                ok = abs(sum(vl[j] for j in js) - fee - forced.a) < tl + 2
                E.append((st, (mask | m, d), base + sum(lo[j] for j in js) - (0 if ok else 15), forced.id, m))
                continue
            blocked = mask | res
            c = [j for j in order if not blocked >> j & 1][:36]
            on = [j for j in c if lo[j] > 0]
            bm = sum(1 << j for j in on)
            bv = sum(vl[j] for j in on)
            b1 = base + sum(lo[j] for j in on)
            if skip is not None:
                E.append((st, st, math.log(skip + (1 - skip) * (0.7 if on and bv <= 0 else math.exp(base))), None, 0))
            else:
                E.append((st, (mask, d), -21.0, None, 0))
                E.append((st, (mask | bm, d), -19.0, None, 0))
            if not opts or not c:
                continue
            key = rule, fee, L, P, d, st, opts[0][0].id
            if key in g.memo:
                E += [
                    (st, (mask | m, d), z + (line.w.get(g.k, W0) if skip else 0), line.id, m)
                    for line, m, z in g.memo[key]
                ]
                continue
            memo = g.memo[key] = []
            # Start from the invoices that are likely due, and swap a few in or out until the amount fits.
            M, rows = combos(len(c))
            sums = M @ np.array([-vl[j] if lo[j] > 0 else vl[j] for j in c])
            for line, rm, w in opts:
                hit = np.flatnonzero(np.abs(sums - (line.a + fee - bv)) < tl)
                if not len(hit):
                    continue
                cost = M[hit] @ np.array([abs(lo[j]) for j in c])
                for k in np.argsort(cost)[: 40 if rm else 20].tolist():
                    m = bm
                    for t in rows[hit[k]]:
                        m ^= 1 << c[t]
                    if m:
                        z = b1 - float(cost[k]) - (0 if not rm else math.log(bin(m).count("1")) if m & rm else 9)
                        memo.append((line, m, z))
                        E.append((st, (mask | m, d), z + w, line.id, m))
        top = max(cur[e[0]] + e[2] for e in E)
        nx = defaultdict(float)
        for e in E:
            nx[e[1]] += math.exp(cur[e[0]] + e[2] - top)
        keep = sorted(nx.items(), key=lambda t: -t[1])[:beam]
        th = keep[0][1] * math.exp(-width)
        new = {s: math.log(p) + top for s, p in keep if p >= th}
        edges.append((cur, [e for e in E if e[1] in new]))
        cur = new

    # The backward pass.
    top = max(cur.values())
    Z = top + math.log(sum(math.exp(x - top) for x in cur.values()))
    back = {s: math.exp(x - Z) for s, x in cur.items()}
    post = defaultdict(float)
    for prev, E in reversed(edges):
        nb = defaultdict(float)
        for a, b, w, line, m in E:
            p = back.get(b, 0) * math.exp(prev[a] + w - cur[b])
            nb[a] += p
            if line is not None:
                post[line, m] += p
        back = nb
        cur = prev
    return Z, post


def climb(f, g, starts, steps):
    """Tries the delays next to the best ones so far."""
    seen = {}

    def ev(t):
        if t not in seen and 0 <= t[0] < 70 and 0 <= t[1] < len(PP):
            Z, p = f(*t)
            seen[t] = Z + prior(g, *t), p

    for t in starts:
        ev(t)
    done = set()
    for _ in range(steps):
        top = max(z for z, p in seen.values())
        c = [t for t in seen if t not in done and seen[t][0] > top - 2]
        if not c:
            break
        L, P = t = max(c, key=lambda t: seen[t][0])
        done.add(t)
        for u in ((L - 1, P), (L + 1, P)):
            ev(u)
    return seen


def mix(seen):
    """Averages the allocations over the delays, by their likelihood."""
    top = max(z for z, p in seen.values())
    tot = sum(math.exp(z - top) for z, p in seen.values())
    out = defaultdict(float)
    for z, p in seen.values():
        w = math.exp(z - top) / tot
        if w > 1e-3:
            for k, q in p.items():
                out[k] += w * q
    return out


def tops(v, n):
    out = []
    for j in np.argsort(-v, kind="stable")[:60]:
        t = int(TL[j]), int(TP[j])
        if all(abs(t[0] - u[0]) + abs(t[1] - u[1]) / 2 > 2 for u in out):
            out.append(t)
        if len(out) == n:
            break
    return out


def solve(tables):
    G, S, PL, byname, where, conf, end = prepare(tables)
    res = match(G, S, PL, byname, where, end)
    cands = []
    fits = []
    used = set()
    done = set()

    def slots(si):
        return [(line.d, [line]) for line in S[si]]

    for si, rs in res.items():
        for sc, k, rule, fee, v in [r for r in rs[:5] if r[0] > rs[0][0] - 1.5]:
            Z = max(decode(G[k], rule, fee, L, P, slots(si), where)[0] + prior(G[k], L, P) for L, P in tops(v, 2))
            cands.append(
                (Z + 11 * len(S[si]) + sc - v.max() + (1 if rule == "none" and not fee else 0), si, k, rule, fee, v)
            )

    # Each account gets one payer, the best fits first.
    for Z, si, k, rule, fee, v in sorted(cands, key=lambda t: -t[0]):
        if si in done or k in used or Z < 8:
            continue
        done.add(si)
        used.add(k)
        g = G[k]
        seen = climb(
            lambda L, P, g=g, rule=rule, fee=fee, si=si: decode(g, rule, fee, L, P, slots(si), where), g, tops(v, 3), 5
        )
        fits.append((g, S[si], rule, seen, mix(seen)))
        g.hz = {}
        g.memo = {}

    # Those who use the payment service are known only by their weekdays and amounts, and compete for its lines.
    day = defaultdict(list)
    for line in PL:
        day[line.d].append(line)
    d = np.array([line.d for line in PL], int)
    a = np.array([line.a + 30 for line in PL])[:, None]
    pay = []

    def sl(c, ph):
        return [(x, day[x]) for x in range(ph, end + 1, c)]

    for g in G:
        if g.k in used or not PL:
            continue
        C = table(g, "pl", end + 2)
        opt = []
        known = [line.d for line in PL if line.conf and where[line.conf[0]][0] == g.k]
        for c in (7,):
            hit = (
                np.maximum(
                    np.abs(C[d] - C[np.maximum(d - c, 0)] - a) < 1.1,
                    0.7 * (np.abs(C[d] - C[np.maximum(d - 2 * c, 0)] - a) < 1.1),
                )
                / (a == a.T).sum(1)[:, None] ** 0.35
            )
            for ph in range(c):
                if ph % 7 < 5 and all(x % c == ph for x in known):
                    v = hit[d % c == ph].sum(0) + 0.15 * g.prior
                    opt.append((v.max(), c, ph, v))
        opt.sort(key=lambda t: -t[0])
        tried = []
        for sc, c, ph, v in opt[:6]:
            if sc < opt[0][0] * 0.45 and tried:
                break
            for L, P in tops(v, 2):
                tried.append((decode(g, "pl", 30, L, P, sl(c, ph), where, SKIP)[0] + prior(g, L, P), c, ph, L, P))
        if tried:
            pay.append([g, sorted(tried, reverse=True), None, None])
    msg = defaultdict(dict)
    for it, steps in enumerate(STEPS):
        for e in pay:
            g, tried, seen, _ = e
            for line in PL:
                line.w[g.k] = -math.log(
                    math.exp(-W0 - min(it, 3)) + sum(o for k, o in msg[line.id].items() if k != g.k)
                )
            if it == 2:
                e[1] = tried = sorted(
                    [
                        (decode(g, "pl", 30, L, P, sl(c, ph), where, SKIP)[0] + prior(g, L, P), c, ph, L, P)
                        for _, c, ph, L, P in [*tried, tried[0][:3] + max(seen, key=lambda t: seen[t][0])]
                    ],
                    reverse=True,
                )
            c, ph = tried[0][1:3]
            st = (
                [t[3:] for t in tried if t[1:3] == (c, ph)]
                if it in (0, 2)
                else sorted(seen, key=lambda t: -seen[t][0])[:6]
            )
            e[2] = seen = climb(
                lambda L, P, g=g, c=c, ph=ph: decode(g, "pl", 30, L, P, sl(c, ph), where, SKIP, 16, 10), g, st, steps
            )
            e[3] = post = mix(seen)
            pl = defaultdict(float)
            for (line, _), p in post.items():
                pl[line] += p
            for line in PL:
                p = min(pl.get(line.id, 0), 0.9995)
                msg[line.id][g.k] = p / (1 - p) * math.exp(-line.w[g.k])
    for g, tried, seen, post in pay:
        fits.append((g, tried[0][1:3], "pl", seen, post))

    # Each line takes its likeliest set of invoices.
    best = {}
    tot = defaultdict(float)
    for g, _, _, _, post in fits:
        for (line, m), p in post.items():
            tot[line] += p
            if p > best.get(line, (0,))[0]:
                best[line] = p, g, m
    out = {
        line: (p / max(1, tot[line]), [g.ids[j] for j in range(g.n) if m >> j & 1]) for line, (p, g, m) in best.items()
    }
    return out, conf


def run(inputs, params):
    gc.disable()
    out, conf = solve({name: inputs[name].sort_values(key).reset_index(drop=True) for name, key in ORDER.items()})
    rows = [(line, i) for line, (p, ids) in out.items() if p > 0.42 and line not in conf for i in ids] + [
        (line, i) for line, ids in conf.items() for i in ids
    ]
    return {"allocations": pd.DataFrame(rows, columns=["line_id", "invoice_id"]).astype("int64")}
