"""Scores a group of records by how much likelier it is to be one person than a household or strangers.

Groups are merged greedily, and then records move between them by Gibbs sampling.
"""

import bisect
import gc
import hashlib
import itertools
import random
import re
from collections import Counter, defaultdict
from functools import lru_cache
from math import exp, lgamma, log

import numpy as np
import pandas as pd

# The inputs are sorted, so that the result does not depend on the order of their rows.
ORDER = {
    "crm": "record_id",
    "web": "record_id",
    "pos": "record_id",
    "orders": "order_id",
    "steward_labels": "record_id",
}
SWEEPS = 2
# What each feature of a group says for one person, and for one household. They were fitted to the stewards' labels of
# one extract, and are in the order in which F returns the features.
WEIGHTS = {
    "first_name": (1.282, -0.003),
    "birthday": (0.862, -0.001),
    "size": (0.828, 0.001),
    "category": (0.826, -0.001),
    "hour": (0.919, -0.0),
    "amount": (0.75, 0.0),
    "birth_year": (0.995, -0.0),
    "return": (0.928, 0.0),
    "voucher": (0.962, 0.0),
    "points": (1.09, -0.0),
    "double_gift": (-0.864, -0.0),
    "no_points": (-0.374, 0.0),
    "man": (-0.114, 0.001),
    "domain": (0.317, 0.0),
    "surname": (0.846, 0.986),
    "street": (0.75, 0.698),
    "postcode": (0.476, 0.623),
    "phone": (0.883, 0.594),
    "area": (0.612, 0.606),
    "stores": (0.385, 0.013),
    "card": (0.916, 0.637),
    "email": (0.906, 0.703),
    "masked_email": (0.5, -0.0),
    "card_follows": (-0.826, -0.0),
    "married": (0.74, 0.0),
    "email_surname": (0.552, -0.0),
    "group": (-6.63, -8.091),
    "single": (-0.36, 0.0),
    "pair": (0.239, -0.001),
    "beyond_five": (-1.038, 0.0),
    "further_crm": (-0.478, 0.001),
    "further_web": (-0.745, -0.0),
    "further_pos": (-0.144, -0.001),
    "time_span": (0.583, -0.0),
    "order_rate": (0.242, 0.0),
    "close_in_time": (-0.237, -0.0),
    "several_emails": (-0.293, 0.0),
}
NICK = """
michael/mike/mick/mikey kimberly/kim henry/hank/harry jeffrey/jeff/geoffrey geoffrey/geoff/jeff anthony/tony
amanda/mandy nicholas/nick dolores/lola edward/ed/ted/eddie/ned robert/bob/rob/bobby stephanie/steph francisco/paco
joanna/jo danielle/dani daniel/dan/danny mikhail/misha james/jim/jimmy francis/frank melissa/mel
eleanor/nell/ellie/nora jennifer/jen/jenny layla/leila muhammad/mohammed samantha/sam samuel/sam michelle/shelly
brian/bryan christine/chris/tina christopher/chris william/will/bill/billy/liam jessica/jess kenneth/ken
ignacio/nacho dmitriy/dima/dmitri david/dave tatyana/tanya/tatiana victoria/vicky/tori yusuf/youssef aisha/ayesha
sarah/sara/sally alexandra/alex/lexi/sasha alexander/alex/sasha patricia/pat/trish/patty patrick/pat
elizabeth/liz/beth/betty/eliza margaret/maggie/peggy/meg katherine/kate/kathy/katie/catherine catherine/cathy/kate
richard/rick/dick/rich thomas/tom joseph/joe john/jack/johnny/jon charles/charlie/chuck matthew/matt
andrew/andy/drew steven/steve/stephen stephen/steve susan/sue deborah/debbie/deb rebecca/becky barbara/barb
jose/pepe benjamin/ben timothy/tim joshua/josh jonathan/jon gregory/greg ronald/ron donald/don cynthia/cindy
sandra/sandy guadalupe/lupe mary/molly lawrence/larry peter/pete theodore/ted/theo jacob/jake abigail/abby
ekaterina/katya natalya/natasha vladimir/vova
"""


@lru_cache(None)
def near(a, b):
    """Whether two different texts are one typo apart."""
    if a == b or abs(len(a) - len(b)) > 1:
        return False
    i = 0
    while i < min(len(a), len(b)) and a[i] == b[i]:
        i += 1
    return (
        a[i + 1 :] == b[i + 1 :]
        or a[i:] == b[i + 1 :]
        or a[i + 1 :] == b[i:]
        or (a[i : i + 2] == b[i : i + 2][::-1] and a[i + 2 :] == b[i + 2 :])
    )


def S(x):
    return x.strip().lower() if isinstance(x, str) else ""


def al(x):
    return re.sub("[^a-z]", "", S(x))


def days(s):
    return ((pd.to_datetime(s) - pd.Timestamp("2015-01-01")) / pd.Timedelta(days=1)).values


def vocab(c, keep=()):
    """The names, without those that look like a typo of a commoner one."""
    return {
        a: n
        for a, n in c.items()
        if len(a) > 1
        and (
            a in keep
            or not any(m >= max(2, n * (2 if n == 1 else 4 if n == 2 else 14)) and near(a, b) for b, m in c.items())
        )
    }


def doy(m, d):
    return (
        [0, 31, 59, 90, 120, 151, 181, 212, 243, 273, 304, 334][m - 1] + d - 1
        if 1 <= m <= 12 and 1 <= d <= 31
        else None
    )


def hashes(e):
    e = e.encode()
    return hashlib.md5(e).hexdigest()[:16], hashlib.sha256(e).hexdigest()[:16]


def run(inputs, params):
    gc.disable()
    try:
        return solve({name: inputs[name].sort_values(key).reset_index(drop=True) for name, key in ORDER.items()})
    finally:
        gc.enable()


def solve(tables):
    rnd = random.Random(1)
    c, w, p, o = [tables[k].copy() for k in ("crm", "web", "pos", "orders")]
    A = pd.concat([c, w, p], ignore_index=True)
    N = len(A)
    ids = A.record_id.tolist()
    ix = {r: i for i, r in enumerate(ids)}
    # sy is the system of each record (crm, web, pos), and cap the day on which it was captured.
    sy = [0] * len(c) + [1] * len(w) + [2] * len(p)
    cap = np.nan_to_num(days(A.captured_on)).tolist()
    R = A.to_dict("records")
    lab = {
        ix[r]: q
        for r, q in zip(tables["steward_labels"].record_id, tables["steward_labels"].person_id, strict=False)
        if r in ix
    }

    # Some stores key in the given name as the surname, and some the day before the month.
    fn = [""] * N
    ln = [""] * N
    for i, r in enumerate(R):
        if sy[i] == 0:
            fn[i], ln[i] = al(r["first_name"]), al(r["last_name"])
        elif sy[i] == 2:
            fn[i], ln[i] = al(r["given"]), al(r["surname"])
        else:
            s = S(r["full_name"])
            t = s.split(",")[::-1] if "," in s else s.split()
            if t:
                fn[i] = al(t[0])
                ln[i] = al(t[-1]) if len(t) > 1 else ""
    f7 = Counter(fn[i][:7] for i in range(N) if sy[i] < 2)
    l7 = Counter(ln[i][:7] for i in range(N) if sy[i] == 0)
    sw = defaultdict(list)
    ev = {}
    dm = Counter()
    for i in range(N):
        if sy[i] == 2:
            ev[i] = log((f7[ln[i]] + 0.5) * (l7[fn[i]] + 0.5) / (f7[fn[i]] + 0.5) / (l7[ln[i]] + 0.5))
            sw[R[i]["signup_store"]].append(ev[i] > 0)
            b = re.findall(r"\d+", S(R[i]["birthday"]))
            if len(b) == 2:
                dm[R[i]["signup_store"]] += (int(b[0]) > 12) - (int(b[1]) > 12)
    sw = {k: np.mean(v) > 0.5 for k, v in sw.items()}
    for i in ev:
        if ev[i] + (3 if sw.get(R[i]["signup_store"]) else -3) > 0:
            fn[i], ln[i] = ln[i], fn[i]
    nick = {g.split("/")[0]: set(g.split("/")[1:]) for g in NICK.split()}
    alln = set().union(*nick.values())
    fc = vocab(Counter(fn[i] for i in range(N) if sy[i] < 2), alln | set(nick))
    lc = vocab(Counter(ln[i] for i in range(N) if sy[i] < 2))

    # A return, a thank-you voucher and carried points each lead back to purchases on another record.
    o["i"] = o.record_id.map(ix)
    o["t"] = days(o.ordered_at)
    o = o.sort_values("t").reset_index(drop=True)
    o["size"] = o["size"].fillna("")
    link = [[] for _ in range(N)]
    po = o[o.amount_cents > 0]
    m = (
        o[o.amount_cents < 0]
        .assign(amount_cents=lambda d: -d.amount_cents)
        .merge(po, on=["amount_cents", "category", "size"])
    )
    m = m[(m.t_x - m.t_y).between(0, 32)]
    g = defaultdict(set)
    for k, i, j in zip(m.order_id_x, m.i_x, m.i_y, strict=False):
        g[k, i].add(j)
    for (_, i), js in g.items():
        if i not in js:
            link[i].append((0, js, 12.0))
    own = dict(zip(o.order_id, o.i, strict=False))
    Bv = defaultdict(list)
    ths = defaultdict(set)
    for i, v, t, ts in zip(o.i, o.voucher, o.t, pd.to_datetime(o.ordered_at), strict=False):
        if not isinstance(v, str):
            continue
        if v[0] == "T" and v.isalnum():
            j = own.get(int(v[1:], 36))
            if j is not None and j != i:
                ths[i].add(j)
        elif v[0] == "B":
            Bv[i].append((t, doy(ts.month, ts.day)))
    for i in ths:
        for j in ths[i]:
            link[i].append((1, {j}, 7.0))
    pt = defaultdict(list)
    tot = Counter()
    firsto = {}
    for i, t, a in zip(po.i, po.t, po.amount_cents, strict=False):
        if i in firsto:
            last = firsto[i][1]
            last[2] = t
        tot[i] += a // 100
        e = [i, t, 1e9]
        pt[tot[i]].append(e)
        firsto[i] = (firsto.get(i, (t,))[0], e)
    op = Counter(p.opening_points)
    promo = {k for k, n in op.items() if n > 0.015 * len(p)} | {0}
    nop = [False] * N
    sc = sorted(v[0] for v in firsto.values())
    for i in ev:
        v = R[i]["opening_points"]
        if v != v or v in promo:
            nop[i] = True
            continue
        js = {j for j, a, b in pt.get(int(v), ()) if a < cap[i] + 1 and b >= cap[i] and j != i}
        if js:
            link[i].append((2, js, log(6 * (bisect.bisect(sc, cap[i]) + 30) / (len(js) + 0.5))))

    # Those links, and shared beginnings, reveal nicknames that the list lacks.
    co = Counter()
    for i in range(N):
        for k, js, _ in link[i]:
            if k != 1 and len(js) == 1:
                j = min(js)
                a, b = fn[i], fn[j]
                if a != b and a in fc and b in fc and ln[i][:1] == ln[j][:1]:
                    co[(a, b) if fc[a] > fc[b] else (b, a)] += 1
    for (a, b), n in co.items():
        if n >= 2 and b not in alln and b not in nick and a not in alln and n > 0.12 * fc[b]:
            nick.setdefault(a, set()).add(b)
    for a in fc:
        for b in fc:
            if len(b) > 2 and a != b and a.startswith(b) and b not in nick and a not in alln and fc[a] > fc[b]:
                nick.setdefault(a, set()).add(b)
    used = set().union(*[v for k, v in nick.items() if k in fc])
    FN = [a for a in fc if a not in used or a in nick]
    pf = np.array([fc[a] + sum(fc.get(b, 0) for b in nick.get(a, ())) * 0.7 for a in FN])
    pf /= pf.sum()
    LN = list(lc)
    pl = np.array([lc[a] for a in LN], float)
    pl /= pl.sum()

    # FV and LV have the likelihood of each record's text under every true first name and surname.
    def match(s, a, cut):
        if len(s) == 1:
            return float(a[0] == s)
        b = a[:7] if cut else a
        return (
            1.0
            if s == b
            else 0.006
            if near(s, b) or (cut and len(s) == 7 and near(s, a[:8])) or (cut and len(a) > 7 and near(s[:6], a[:6]))
            else 0.0
        )

    @lru_cache(None)
    def fv(s, cut):
        if not s:
            return np.ones(len(FN))
        v = np.array(
            [0.8 * match(s, a, cut) + sum(0.25 / len(nick[a]) * match(s, b, cut) for b in nick.get(a, ())) for a in FN]
        )
        if v.max() == 0:
            return np.array([1.0 if a[0] == s[0] else 0.1 for a in FN])
        return v + (0.004 if len(s) == 1 else 0.00004 * min(1, (v @ pf) * 40))

    @lru_cache(None)
    def lv(s, cut):
        if not s:
            return np.ones(len(LN))
        v = np.array([match(s, a, cut) for a in LN])
        return v + 1e-7 if v.max() > 0 else np.array([1.0 if a[0] == s[0] else 0.1 for a in LN])

    FV = np.array([fv(fn[i], sy[i] == 2) for i in range(N)])
    LV = np.array([lv(ln[i], sy[i] == 2) for i in range(N)])
    FV /= (FV @ pf)[:, None]
    LV /= (LV @ pl)[:, None]
    ti = np.array([{"mr": 1, "mrs": -1, "ms": -1, "miss": -1}.get(S(r["title"]), 0) for r in R])
    PF = FV * pf
    sure = PF * (PF > 0.8)
    male = (sure[ti > 0].sum(0) + 0.1) / (sure[ti != 0].sum(0) + 0.2)
    FV[ti > 0] *= male + 0.004
    FV[ti < 0] *= 1.004 - male

    # The login key is a digest of the email address in lower case.
    em = [S(r["email"]) for r in R]
    ec = Counter(em)
    em = [e if "@" in e and ec[e] < 9 else "" for e in em]
    H = {h: e for e in set(em) if e for h in hashes(e)}
    key = list(em)
    mask = [(e[0], e.split("@")[1]) if e else None for e in em]
    unk = [False] * N
    for i in range(N):
        if sy[i] == 1:
            k = S(R[i]["login_key"])
            s = S(R[i]["email_masked"])
            if "@" in s:
                mask[i] = (s[0], s.split("@")[1])
            if k and k not in H and mask[i]:  # The address may be made of the record's own name.
                a0, d = mask[i]
                fs = [a for a, x in zip(FN, FV[i], strict=False) if x > 0.5]
                fs = [b for a in fs for b in [a, *nick.get(a, ())] if b[0] == a0]
                ls = [LN[j] for j in np.argsort(-LV[i] * pl)[:60] if LV[i, j] > 0.5]
                cs = [a + "." + b for a in fs for b in ls] + (
                    [a0 + b + str(n) for b in ls[:4] for n in range(100)] if fs else []
                )
                for e in cs:
                    if k in hashes(e + "@" + d):
                        H[k] = e + "@" + d
                        break
            key[i] = H.get(k, k)
            em[i] = H.get(k, "")
            unk[i] = k not in H
    li = {a: j for j, a in enumerate(LN)}
    mln = [None] * N
    for i, e in enumerate(em):
        u = e.split("@")[0]
        v = None
        if "." in u:
            a, b = u.split(".")[:2]
            v = fv(a, False)
        elif al(u)[1:] in li:
            b = al(u)[1:]
            v = fv(u[0], False)
        if v is not None:
            FV[i] *= 0.93 * v / (v @ pf) + 0.07
            mln[i] = li.get(b)
            if len(ln[i]) < 2 and b in li:
                v = lv(b, False)
                LV[i] *= 0.9 * v / (v @ pl) + 0.1
    FV /= (FV @ pf)[:, None]
    LV /= (LV @ pl)[:, None]
    PL = LV * pl
    lmap = PL.argmax(1).tolist()
    lsure = (PL.max(1) > 0.9).tolist()

    # Placeholders and the stores' own phones are dropped, and typos in streets are mended.
    ph = [re.sub(r"\D", "", S(r["phone"]))[-7:] for r in R]
    g = defaultdict(list)
    for i, x in enumerate(ph):
        g[x].append(i)
    for x, v in g.items():
        if (
            len(x) < 7
            or len(set(x)) == 1
            or x == "4567890"
            or (len(v) >= 3 and len({lmap[i] for i in v}) >= 3 and (len(v) > 8 or all(sy[i] == 2 for i in v)))
        ):
            for i in v:
                ph[i] = ""
    pc = [S(r["postcode"]) for r in R]
    pcn = Counter(x for x in pc if x)
    pcf = {k: v / sum(pcn.values()) for k, v in pcn.items()}
    ad = []
    for r in R:
        t = S(r["street"]).split()
        ad.append((t[0], t[1]) if len(t) > 1 else None)
    stc = defaultdict(Counter)
    for a, z in zip(ad, pc, strict=False):
        if a:
            stc[z][a[1]] += 1
    for i, a in enumerate(ad):
        if a:
            z = stc[pc[i]]
            b = max((b for b in z if b == a[1] or (near(b, a[1]) and z[b] > 2 * z[a[1]])), key=z.get)
            ad[i] = (a[0], b, pc[i])

    # Orders show where a person lives, and their cards, size, tastes, usual hour and spending.
    ST = sorted(set(p.signup_store.dropna()) | set(o.store.dropna()) - {"ONLINE"})
    si = {s: j for j, s in enumerate(ST)}
    K = len(ST)
    home = {
        z: si[g.mode().iat[0]]
        for z, g in p.dropna(subset=["postcode", "signup_store"]).groupby("postcode").signup_store
    }
    ps = np.bincount([home[z] for z in pc if z in home], minlength=K) + 1.0
    ps /= ps.sum()

    def emi(s, q):
        v = np.full(K, (1 - q) / K)
        v[s] += q
        return v / (v @ ps)

    E1 = [emi(s, 0.97) for s in range(K)]
    E2 = [emi(s, 0.62) for s in range(K)]
    E3 = [emi(s, 0.35) for s in range(K)]
    cg = o.dropna(subset=["card"]).groupby("card").agg(r=("i", "nunique"), s=("store", "nunique"), f=("store", "first"))
    bad = set(cg.index[(cg.r >= 5) & (cg.s == 1) & (cg.f != "ONLINE")])
    CA = {k: j for j, k in enumerate(o.category.dropna().unique())}
    SZ = {k: j for j, k in enumerate(["XXS", "XS", "S", "M", "L", "XL", "XXL"])}
    cat = np.zeros((N, len(CA)), int)
    sto = np.zeros((N, K), int)
    cards = [{} for _ in range(N)]
    ch = [{} for _ in range(N)]
    sg = np.arange(0, 6.1, 0.5)
    psz = np.exp(-0.5 * ((sg - 3) / 1.3) ** 2)
    psz /= psz.sum()
    ES = np.exp(-0.5 * ((np.arange(7)[:, None] - sg) / 0.48) ** 2)
    ES = 0.9 * ES / ES.sum(0) + 0.1 / 7
    hg = np.arange(8, 23, 0.75)
    phr = np.ones(len(hg)) / len(hg)
    ag = np.linspace(-1.6, 1.6, 21)
    pa = np.exp(-0.5 * (ag / 0.5) ** 2)
    pa /= pa.sum()
    VS = np.ones((N, len(sg)))
    VH = np.zeros((N, len(hg)))
    VA = np.zeros((N, 21))
    la = np.log(po.amount_cents)
    la = (la - la.groupby(po.category).transform("mean")).fillna(0).values
    np.add.at(VH, po.i.values, np.log(np.exp(-0.5 * (((po.t.values % 1 * 24)[:, None] - hg) / 1.9) ** 2) + 0.03))
    np.add.at(VA, po.i.values, np.log(np.exp(-0.5 * ((la[:, None] - ag) / 0.45) ** 2) + 0.003))
    VH = np.exp(VH - VH.max(1)[:, None])
    VA = np.exp(VA - VA.max(1)[:, None])
    ot = [[] for _ in range(N)]
    for i, t, s, k, z, cd in zip(po.i, po.t, po.store, po.category, po["size"], po.card, strict=False):
        ot[i].append(t)
        if k in CA:
            cat[i, CA[k]] += 1
        if z in SZ:
            VS[i] *= ES[SZ[z]]
        if s in si:
            sto[i, si[s]] += 1
            ch[i].setdefault(int(t // 500), []).append((t, si[s]))
        if isinstance(cd, str) and cd not in bad:
            cards[i].setdefault(cd, []).append(t)
    loc = []
    for i in range(N):
        v = np.ones(K)
        e = []
        if pc[i] in home:
            v = v * E1[home[pc[i]]]
        if R[i]["signup_store"] in si:
            v = v * E2[si[R[i]["signup_store"]]]
            sto[i, si[R[i]["signup_store"]]] += 1
        if pc[i] in home or sy[i] == 2:
            e.append((cap[i], rnd.random(), v))
        for x in ch[i].values():
            e.append(
                (
                    sum(t for t, _ in x) / len(x),
                    rnd.random(),
                    np.prod([E3[s] for _, s in x], 0) ** (1 if len(x) < 3 else 0.75),
                )
            )
        loc.append(e)

    # The birthday is either given, or shown by the days on which birthday vouchers were used.
    VB = np.ones((N, 365))
    yr = [None] * N
    bdt = pd.to_datetime(A.birth_date).tolist()
    for i in range(N):
        md = None
        b = bdt[i]
        if b is not pd.NaT and b.year > 1901:
            yr[i] = b.year
            md = (b.month, b.day)
        x = re.findall(r"\d+", S(R[i]["birthday"]))
        if len(x) == 2:
            md = (int(x[0]), int(x[1]))[:: -1 if dm[R[i]["signup_store"]] > 0 else 1]
        if md and md != (1, 1) and doy(*md) is not None:
            v = np.full(365, 0.025 / 365)
            d = doy(*md) % 365
            v[d] += 0.9
            v[d - 1] += 0.015
            v[(d + 1) % 365] += 0.015
            if doy(*md[::-1]) is not None:
                v[doy(*md[::-1]) % 365] += 0.03
            VB[i] = v
        if Bv[i]:
            u = np.ones(365)
            for _, d in Bv[i]:
                v = np.full(365, 0.03 / 365)
                v[(d - np.arange(0, 8)) % 365] += 0.115
                v[(d + 1) % 365] += 0.04
                u *= v
            VB[i] *= u / u.sum() + 0.01 / 365
    parts = [(FV, pf), (VB, np.ones(365) / 365), (VS, psz), (VH, phr), (VA, pa)]
    V = np.hstack([v / (v @ q)[:, None] for v, q in parts])
    PV = np.concatenate([q for _, q in parts])
    cuts = np.cumsum([0] + [len(q) for _, q in parts])[:-1]
    nf = len(FN)

    def tab(a):
        return np.r_[0, np.cumsum(np.log(a + np.arange(3000)))]

    tc, tC, ts_, tS = tab(0.33), tab(0.33 * len(CA)), tab(0.5), tab(0.5 * K)
    CS = np.hstack([cat, sto])
    nc = len(CA)
    TT = np.r_[tc, ts_]
    off = np.r_[[0] * nc, [3001] * K]
    c2 = np.array([0, nc])
    ncat = cat.sum(1).tolist()
    nsto = sto.sum(1).tolist()
    tC = tC.tolist()
    tS = tS.tolist()
    mf = Counter(mask)
    END = max(cap)
    cti = [{k: (v[0], v[-1]) for k, v in x.items()} for x in cards]
    bt = [[t for t, _ in Bv[i]] for i in range(N)]

    def chain(C, val, tau, base, eq):
        """The evidence of a value that is kept for about tau days, such as a phone or an address."""
        s = 0
        seen = []
        pt_ = 0
        for i in C:
            x = val[i]
            if not x:
                continue
            if seen:
                q = 0.95 * exp(-(cap[i] - pt_) / tau)
                s += log(q * eq(x, seen[-1]) + 1 - q + (0.03 * base(x) if x != seen[-1] and x in seen else 0))
            seen.append(x)
            pt_ = cap[i]
        return s

    def bph(x):
        return 3000

    def eph(a, b):
        return 3000 if a == b else 100 if near(a, b) else 0

    def bad_(x):
        return 60

    def ead(a, b):
        return 60 if a == b else (3 if a[0] == b[0] else 0.1) if a[2] == b[2] else 1

    def bpc(x):
        return 1 / pcf[x]

    def epc(a, b):
        return 1 / pcf[a] if a == b else 0

    @lru_cache(None)
    def F(C):
        """The features of a group of records, most of them log likelihood ratios."""
        C = sorted(C, key=cap.__getitem__)
        n = len(C)
        v = V[C].prod(0) * PV
        z = np.add.reduceat(v, cuts) + 1e-300
        ml = float(v[:nf] @ male / z[0])
        z = np.log(z).tolist()
        a, b = np.add.reduceat(TT[CS[C].sum(0) + off], c2).tolist()
        no = sum([ncat[i] for i in C])
        a -= tC[no]
        b -= tS[sum([nsto[i] for i in C])]
        L = [0, 0, 0]
        np_ = 0
        fo = 1e9
        cs = set(C)
        cd = {}
        ks = []
        ys = []
        cnt = [0, 0, 0]
        B = []
        e = []
        ky = mk = do = mn = cl = 0
        pm = None
        pi = None
        for i in C:
            cnt[sy[i]] += 1
            B += bt[i]
            e += loc[i]
            for k, js, x in link[i]:
                if not cs.isdisjoint(js):
                    L[k] += x
            if nop[i] and fo < cap[i]:
                np_ += 1
            if ot[i]:
                fo = min(fo, ot[i][0])
            if yr[i]:
                ys.append(yr[i])
            for k, x in cti[i].items():
                cd.setdefault(k, []).append(x)
            if key[i]:
                if key[i] in ks:
                    ky += 7
                else:
                    if pm is not None and mask[i] and mask[pm]:
                        do += 1 if mask[i][1] == mask[pm][1] else -0.5
                        if mask[i] == mask[pm] and unk[i] and unk[pm] and (cap[i] > 1461) != (cap[pm] > 1461):
                            mk += log(N * 0.55 / mf[mask[i]])
                    ks.append(key[i])
                pm = i
            if mln[i] is not None and mln[i] != lmap[i] and any(lmap[j] == mln[i] and lsure[j] for j in C):
                mn = 4
            if pi is not None:
                cl += exp((cap[pi] - cap[i]) / 120)
            pi = i
        y = sum(3.6 if u == x else -0.5 if abs(u - x) in (1, 10) else -3.5 for u, x in itertools.pairwise(ys))
        B.sort()
        bd = sum(x - u < 20 for u, x in itertools.pairwise(B))
        cr = 0
        sp = []
        for x in cd.values():
            x.sort()
            hi = x[0][1]
            for u, t in x[1:]:
                cr += 6 if u - hi < 1100 else 3
                hi = max(hi, t)
            sp.append((x[0][0], hi))
        sp.sort()
        cgp = sum(exp(-max(0, u[0] - x[1]) / 400) for x, u in itertools.pairwise(sp))
        ll = lo = lf = 0
        if n > 1:
            q = 0.003 + 0.05 * (1 - ml)
            u = PL[C[0]]
            for j, i in itertools.pairwise(C):
                r = q * (0.3 + (cap[i] - cap[j]) / 1000)
                u = ((1 - r) * u + r * pl) * LV[i]
                s = u.sum()
                u /= s
                ll += log(s)
            x = [lmap[i] for i in C if lsure[i]]
            x = sum(u != t for u, t in itertools.pairwise(x))
            lf = x * (1 - ml) if x < 2 else -1
        if len(e) > 1:
            e.sort()
            u = ps
            t0 = e[0][0]
            for t, _, x in e:
                r = exp((t0 - t) / 2200)
                u = (u * r + ps * (1 - r)) * x
                s = u.sum()
                u /= s
                lo += log(s)
                t0 = t
        elif e:
            lo = log(e[0][2] @ ps)
        ex = sum([min(END - cap[i], 1100) + 30 for i in C]) / 1100
        rate = lgamma(no + 1.5) - (no + 1.5) * log(ex + 0.4) + 1.5 * log(0.4) - lgamma(1.5)
        return np.array(
            [
                z[0],
                z[1],
                z[2],
                a,
                z[3],
                z[4],
                y,
                L[0],
                L[1],
                L[2],
                bd,
                np_,
                ml,
                do,
                ll,
                chain(C, ad, 2500, bad_, ead),
                chain(C, pc, 2500, bpc, epc),
                chain(C, ph, 2500, bph, eph),
                lo,
                b,
                cr,
                ky,
                mk,
                cgp,
                lf,
                mn,
                -1,
                n == 1,
                n == 2,
                max(0, n - 5),
                max(0, cnt[0] - 1),
                max(0, cnt[1] - 1),
                max(0, cnt[2] - 1),
                (cap[C[-1]] - cap[C[0]]) / 1500,
                rate,
                cl,
                len(ks) > 1,
            ],
            float,
        )

    # Only records that look alike, share an identifier or are linked by orders are compared.
    nb = [set() for _ in range(N)]

    def f32(x):
        return x.astype(np.float32)

    Z = [
        (f32(V[:, a : a + len(q)] * q), f32(V[:, a : a + len(q)].T.copy()))
        for a, (_, q) in zip(cuts, parts, strict=False)
    ]
    lq = np.array([np.prod([x[2] for x in e], 0) ** 0.7 if e else np.ones(K) for e in loc])
    lq /= (lq @ ps)[:, None]
    cq = (cat + 0.33) / (cat + 0.33).sum(1)[:, None]
    Z += [(f32(PL * 0.97 + 0.03 * pl), f32(LV.T)), (f32((lq * 0.7 + 0.3) * ps), f32(lq.T)), (f32(cq * nc), f32(cq.T))]
    for a in range(0, N, 500):
        M = 1
        for x, y in Z:
            M = M * (x[a : a + 500] @ y)
        for k, js in enumerate(np.argpartition(M, -7, axis=1)[:, -7:].tolist()):
            for j in js:
                if M[k, j] > 20:
                    nb[a + k].add(j)
    g = defaultdict(list)
    for i in range(N):
        for k in [ph[i], key[i], ad[i], *cards[i]]:
            if k:
                g[k].append(i)
        for k, js, _ in link[i]:
            nb[i] |= {j for j in js if k < 2 or PF[i] @ FV[j] > 0.3}
    for v in g.values():
        if len(v) < 16:
            for i in v:
                nb[i].update(j for j in v if PF[i] @ FV[j] > 0.03)
    for i in range(N):
        nb[i].discard(i)
        for j in nb[i]:
            nb[j].add(i)
    W = np.array(list(WEIGHTS.values())).T.copy()

    def U(a, b):
        return tuple(sorted(a + b))

    def delta(a, b):
        return F(U(a, b)) - F(a) - F(b)

    memo = {}

    def score(a, b):
        """The log odds that two groups are one person, against being housemates or strangers."""
        k = (a, b) if a < b else (b, a)
        s = memo.get(k)
        if s is None:
            x, y = (W @ delta(a, b)).tolist()
            s = memo[k] = x - (y if y > 30 else log(1 + exp(y)))
        return s

    # of has each record's group. The surest pairs are merged first.
    edges = [(score((i,), (j,)), i, j) for i in range(N) for j in nb[i] if i < j]
    adj = [{} for _ in range(N)]
    for s, i, j in edges:
        if s > -5.5:
            adj[i][j] = adj[j][i] = s
    of = [(i,) for i in range(N)]
    top = [max(x.values(), default=-99) for x in adj]

    def put(C):
        for i in C:
            of[i] = C

    for th in (4, 1.5):
        for s, i, j in sorted(edges, reverse=True):
            if s < th - 1.5:
                break
            if of[i] != of[j] and score(of[i], of[j]) > th:
                put(U(of[i], of[j]))

    def block(i, th):
        b = [i]
        for x in b:
            b += [j for j in of[i] if j not in b and adj[x].get(j, -9) > th]
        return tuple(sorted(b))

    @lru_cache(None)
    def blocks(C, th):
        return {block(i, th) for i in C}

    def sweep(temp, fixed):
        """Draws a group anew for each record, and then for each tightly knit part of a group."""
        th = rnd.choice([-8, 0, 2, 4, 6])
        todo = [(i,) for i in range(N)]
        rnd.shuffle(todo)
        for a in todo + [None] + [b for b in {b for C in set(of) if len(C) > 1 for b in blocks(C, th)} if len(b) > 1]:
            if a is None or a[0] in fixed:
                continue
            C = of[a[0]]
            if len(a) > 1 and any(of[i] != C for i in a):
                continue
            if len(C) > len(a) == 1 and top[a[0]] > 9 and rnd.random() < 0.9:
                continue
            rest = tuple([i for i in C if i not in a])
            cur = score(a, rest) if rest else 0
            lim = max(cur, 0) - 7
            x = ([rest] if rest else []) + [
                b
                for b in {of[j] for i in a if top[i] > lim for j, u in adj[i].items() if u > lim and j not in fixed}
                if b != C
            ]
            if cur > 7 and len(x) == 1:
                continue
            s = [0] + [min(score(a, b), 200) for b in x]
            m_ = max(s)
            k = rnd.choices(range(len(s)), [exp((u - m_) / temp) for u in s])[0]
            if k == 1 and rest:
                continue
            put(rest)
            put(U(a, x[k - 1]) if k else a)

    sweep(0.5, ())

    # The stewards' groups are complete, so no record may enter or leave them.
    truth = defaultdict(list)
    for i in sorted(lab):
        truth[lab[i]].append(i)
    truth = [tuple(v) for v in truth.values()]
    for C in set(of):
        put(tuple(i for i in C if i not in lab))
    for C in truth:
        put(C)
    for _ in range(SWEEPS):
        sweep(0.4, lab)
    out = [C[0] for C in of]
    return {"customers": pd.DataFrame({"record_id": ids, "customer_id": out})}
