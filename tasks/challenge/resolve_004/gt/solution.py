"""Joins cookies into machines by their clocks, and gives each machine to the person whose listening it continues."""

import heapq
import ipaddress
import itertools
import math
from collections import defaultdict

import numpy as np
import pandas as pd

# The inputs are sorted, so that the result does not depend on the order of their rows.
ORDER = {
    "users": "user_id",
    "devices": "device_id",
    "plays": ["received_at", "device_id"],
    "titles": "title_id",
    "sign_ins": ["device_id", "user_id"],
    "networks": "cidr",
    "panel": "device_id",
}
ROUNDS = 4
# A network with 19 inputs and 40 hidden units, trained on one country's plays to tell a person's next play from a
# random one. The numbers are the hidden layer's weights and biases, and then the output's.
NETWORK = """
-0.0022 -0.3974 -0.0015 -0.079 -0.0017 0.1503 0.0076 0.0312 -0.3166 -0.1873 0.0001 -0.0591 -0.003 0.0814 0.0444 0.0
-0.4337 0.0012 0.0006 -0.2308 -0.0017 -0.0 0.0052 0.0185 0.5996 -0.0018 -0.3675 0.0004 -0.3424 0.0107 -0.0001 -0.0
0.1056 0.1269 -0.1423 -0.067 -0.2108 0.0026 0.5591 0.5322 -0.0104 -0.0577 0.0018 0.005 0.0023 -0.6418 0.001 0.0116
0.3923 0.1577 -0.0 -0.2439 -0.0013 0.0801 -0.524 0.0 -0.164 -0.0007 -0.0005 -0.5053 -0.0001 -0.0 0.0008 -0.2234 0.1128
-0.4138 0.4753 -0.0003 0.4047 -0.0035 -0.0002 -0.0 -0.0142 -0.4622 0.1337 -0.3405 -0.1426 -0.0006 0.0203 -0.0282 0.0089
0.3247 0.0006 -0.3076 0.0014 -0.7228 -0.0017 0.0098 -0.496 0.6188 0.0 0.9396 -0.0035 0.3083 -0.3932 -0.0 -0.411 -0.0
-0.0 0.5559 -0.0 0.0 -0.0033 -0.114 0.7163 -0.7635 -0.4366 -0.0 -0.834 0.0043 -0.0001 0.0 -0.1303 0.0097 0.3417 -0.4756
0.6252 -0.0 -0.0333 -0.5278 0.0048 0.7839 0.0 -0.2915 0.0021 -1.0738 0.0008 -0.0015 -0.4912 0.2529 0.0 0.7717 0.0062
0.7158 -0.3438 0.0 -0.0781 0.0 0.0001 1.1138 0.0006 -0.0 -0.0034 0.3604 0.5861 -1.0986 -0.6028 -0.0 -0.6425 0.0084 -0.0
0.0 -0.0523 0.1167 0.2446 -0.6218 0.4206 -0.0033 -0.0213 -1.0591 0.0004 0.7021 -0.0004 -0.1011 -0.0006 -0.0 0.0001
0.0001 -0.2657 0.2973 0.0 0.9977 -0.0 0.5326 -0.1286 0.0 0.0501 -0.0 0.0 1.5171 -0.0003 -0.0 0.0003 0.257 1.0682 -0.2629
-0.5324 -0.0 -0.5813 -0.0059 -0.0 0.0 -0.0969 -0.8172 0.1539 -0.1988 0.4383 -0.0021 0.4251 0.0 -0.0004 -0.0069 0.0
0.0657 -0.0 0.0 0.0 -0.0017 -0.0355 0.0154 0.0 0.0074 0.0 0.0039 -0.0227 0.0 -0.0261 -0.0 0.0 0.0449 0.0002 0.0 -0.0002
-0.1406 -0.0297 -0.527 0.2859 0.0 -0.058 0.0019 -0.0 0.0 0.061 0.3755 0.0203 -0.0262 0.0086 -0.0014 -0.0693 -0.0 0.0003
-0.0398 -0.0011 0.0601 -0.0021 0.0 -0.0 -0.0004 0.0097 0.0032 0.0 -0.0449 0.0001 -0.0123 0.068 -0.0 -0.0865 -0.0 -0.0
-0.0361 0.0006 -0.0 0.0003 -0.181 -0.0474 -0.0019 0.1272 0.0 0.0407 0.003 0.0 0.0 -0.0024 0.1694 0.0031 0.0663 0.0011
0.0014 0.0351 0.0 0.0051 -0.1897 -0.0005 -0.2948 -0.0011 1.716 -0.0022 -0.0038 0.0732 -0.0333 -0.0 -0.7009 -0.0114
0.0023 -0.3373 0.0 0.0797 0.0 -0.0002 0.0895 -0.0001 0.0 0.0026 -0.2077 0.0298 0.2631 0.03 -0.0 -0.0131 0.0021 -0.0 0.0
-0.3356 -0.8149 -0.0154 0.2531 -0.375 0.0066 -0.5059 0.6145 0.0064 -0.027 0.0 -0.0984 0.0002 1.1191 -0.002 0.001 0.0317
-0.0357 0.0 -1.1023 -0.0021 -0.0187 -0.182 0.0 -0.0406 0.0 0.0 -0.3273 0.0003 0.0 0.0007 -0.0086 0.0856 -0.1103 0.0813
-0.0 0.3488 0.0026 -0.0 0.0 -0.0434 -0.6986 0.0463 0.0192 -0.6534 0.0084 -0.2178 1.6241 -0.0127 0.7569 -0.0018 -0.2564
-0.0015 -0.0 -0.0043 0.0118 -0.6266 0.2979 -0.0001 -0.1258 -0.008 0.5326 -0.5441 -0.0 0.2942 -0.0012 -0.0001 -0.4212
-0.0019 -0.0001 0.0028 0.0114 -0.8518 -0.9037 -0.5251 -0.0002 -0.5641 -0.0145 -0.0002 -0.0 -0.299 -1.14 0.004 -0.2281
0.2148 0.0015 -0.1589 0.0 -0.0003 -0.5688 0.0007 0.0153 0.0001 -0.0 -0.0 0.0191 0.2202 -0.2875 0.0 -0.4134 -0.0022
-0.609 0.0 0.0 -0.2411 0.0 -0.0001 -0.6798 0.0001 -0.0 -0.0012 -0.3393 0.1595 0.3196 0.2213 0.0 0.5227 -0.0005 0.0 0.0
-0.0089 -0.0846 -0.2638 0.4434 -0.3595 -0.0029 -0.4375 -0.0 0.0096 0.3181 0.0056 0.2534 0.004 0.6998 0.0032 -0.0119
0.2192 -0.0617 -0.0 0.1377 0.0014 -0.0567 0.1793 -0.0 0.021 0.0001 -0.0002 0.5898 0.0005 0.0 0.001 0.4905 0.3059 0.3602
0.148 -0.0 0.3016 0.012 -0.0001 -0.0 0.1293 0.2842 0.0709 0.2622 -0.0313 0.0072 -0.5639 0.4057 0.0041 0.1745 0.005
0.0152 0.0027 -0.1175 0.0042 -0.0109 0.1622 -0.0585 -0.0 0.2139 0.0001 -0.2178 0.1358 0.0 -0.1229 0.0 -0.0 0.2817 0.0005
0.0 0.0002 0.2163 -0.0174 0.102 0.239 0.0 0.4349 0.0088 -0.0 -0.0 0.0114 0.069 0.0757 0.0454 0.2602 0.0069 -0.1785
-0.1341 -0.0166 0.0752 0.0019 -0.1403 0.0028 -0.1544 -0.0136 -0.0142 0.1566 0.3462 -0.0001 0.1685 -0.0094 0.4991 0.1549
-0.0 -0.1336 -0.0012 -0.0006 -0.297 -0.0006 -0.0001 -0.0038 -0.3933 0.1347 0.0647 0.1348 -0.0017 0.4103 0.0053 -0.0004
-0.0014 -0.1626 0.1043 -0.1315 0.1094 -0.1087 0.0057 0.1857 -0.26 -0.0021 0.298 -0.003 0.1987 0.0001 0.0302 -0.0073
-0.0008 -0.0573 0.1665 -0.0 -0.0728 -0.0009 0.2467 0.0629 0.0 0.022 -0.0005 0.0 -0.3716 -0.0005 0.0 -0.0023 -0.3219
-0.0443 -0.3413 -0.1195 -0.0 -0.1167 -0.0017 -0.0001 -0.0 -0.0487 0.5374 -0.0019 -0.2216 0.1453 0.0006 0.0229 -0.0
-0.0116 -0.1738 0.0028 0.0343 0.0032 0.0006 -0.004 -0.0399 -0.0603 -0.1216 -0.0003 0.1876 -0.0086 -0.2437 0.0633 -0.0
-0.2746 0.0005 -0.0001 0.4755 0.0003 0.0001 -0.0048 -0.5343 -0.0385 -0.2586 0.1242 -0.0009 0.0721 0.0076 -0.0002 -0.0
-0.0069 -0.013 0.3563 0.1562 0.398 0.0023 0.1852 0.0399 0.0097 0.0963 -0.0007 -0.0813 -0.0022 -0.7815 -0.0108 -0.0076
-0.0699 0.2763 -0.0008 -0.1124 -0.0031 0.1664 0.2398 -0.0 0.3166 -0.0015 -0.0006 0.1136 0.0004 -0.0002 -0.0027 0.0362
0.2056 0.2769 0.0537 -0.002 -0.0198 -0.0084 -0.0003 -0.0 0.1014 -0.078 0.0104 0.1347 0.1358 0.0075 -0.0703 -0.4529
-0.0054 -0.5269 0.0056 0.1686 0.0039 0.0515 0.005 0.0006 -0.2731 -0.0856 0.0 -0.0797 0.0042 0.0916 0.0996 0.0 0.1251 0.0
-0.0 -0.5287 0.0006 0.0 -0.0015 0.1098 -0.2704 -0.051 -0.0991 -0.0 0.1353 0.0199 -0.0 0.0 0.1459 0.0618 -0.0659 -0.3736
0.0243 -0.0209 0.2603 -0.1358 0.0016 -0.2691 0.0001 0.0857 -0.001 -0.0 -0.0 -0.0106 0.133 -0.1142 -0.0 -0.3061 0.0005
-0.3162 0.1752 0.0 -0.1972 -0.0 0.0 -0.6616 -0.0002 0.0 -0.0003 -0.3015 -0.9936 0.5349 0.2128 0.0 0.3796 0.0017 -0.0 0.0
0.0837 0.7006 -0.0175 0.1468 -0.0863 0.0028 0.0023 0.0 -0.0094 -0.1932 0.0003 0.2739 0.0006 -0.5473 -0.0132 -0.008
0.4355 -0.3898 -0.0001 -0.1423 -0.0058 -0.3509 0.2071 -0.0 -0.3998 -0.0015 -0.0005 -0.339 -0.0029 -0.0001 -0.0003
-0.5532 -0.2882 0.872 0.5177 -0.0006 0.6096 -0.0082 -0.0004 -0.0001 0.0843 0.9645 -0.0887 0.493 -0.1661 0.0045 -0.0778
-0.8612 0.0019 0.4499 -0.0014 -0.1897 -0.0015 -2.6324 -0.009 0.0228 -0.2256 0.1757 -0.0009 0.7002 -0.0011 0.3193 -0.3588
0.0005 0.2875 -0.0023 0.0002 1.0157 0.0005 0.0009 0.0018 0.8729 0.7374 -1.0467 -0.2962 0.0008 -0.4745 -0.0051 0.0003
0.0001 -0.2559 -1.0524 0.0967 -0.239 0.3157 0.0016 0.395 2.3189 -0.2559
"""
W = np.split(np.array([float(x) for x in NETWORK.split()], "f4"), [760, 800, 840])
W[0] = W[0].reshape(19, 40)
LG = math.lgamma
L = math.log
lse = np.logaddexp.reduce


def prep(D):
    """The plays, with the day T, the clock's error y, the place pl, and its kind k: home, office, hotel or other."""
    p = D["plays"].merge(D["devices"])
    p["received_at"] = pd.to_datetime(p.received_at)
    p = p.sort_values("received_at").reset_index(drop=True)
    ms = p.received_at.astype("datetime64[ms]").astype("int64")
    p["y"] = p.client_epoch_ms - ms
    p["T"] = (ms - ms.min() // 86400000 * 86400000) / 864e5
    N = [(ipaddress.ip_network(c), k) for c, k in zip(D["networks"].cidr, D["networks"].kind, strict=False)]
    K = {}
    A = {}
    for x in p.ip.unique():
        a = ipaddress.ip_address(x)
        K[x] = next(({"broadband": 0, "business": 1, "hotel": 2}.get(k, 3) for n, k in N if a in n), 3)
        A[x] = x if a.version == 4 else "v6%x" % (int(a) >> 72)
    p["k"] = p.ip.map(K)
    p["net"] = p.ip.map(A)
    p["y"] -= p.y[p.client != "browser"].mean()

    # Devices that share a broadband address are one household, unless that makes it return to an earlier address.
    par = {}

    def f(x):
        while par.setdefault(x, x) != x:
            par[x] = par[par[x]]
            x = par[x]
        return x

    h = p[p.k == 0]
    s = h.device_id
    ev = defaultdict(list)
    last = {}
    E = []
    for d, n, t in zip(s, h.net, h["T"], strict=False):
        ev[d].append((t, n))
        for e, t2 in last.setdefault(n, {}).items():
            if e != d and (t - t2 < 5 or n[0] == "v"):
                E.append((t - t2, d, e))
        last[n][d] = t
    no = set()
    for _g, a, b in sorted(E):
        a, b = f(a), f(b)
        if a == b or (a, b) in no:
            continue
        m = sorted(ev[a] + ev[b])
        r = [x[1] for i, x in enumerate(m) if i == 0 or x[1] != m[i - 1][1]]
        if len(r) > len(set(r)):
            no.add((a, b))
            continue
        par[a] = b
        ev[b] = m
    p["pl"] = p.net
    p.loc[h.index, "pl"] = s.map(f)
    p["pl"] = pd.factorize(p.pl)[0]
    return p


class Clus:
    """Groups browser cookies into machines. M has the cookies of each machine, and z the machine of each cookie."""

    def __init__(s, p):
        s.b = b = p[p.client == "browser"]
        s.end = p["T"].max()
        s.C = []
        s.ids = []
        s.plat = []
        s.nh = p[p.k == 0].pl.nunique()
        s.no = max(1, p[p.k == 1].pl.nunique())
        s.nt = max(1, p[p.k == 2].pl.nunique())
        T, Y, K, P = [b[c].values for c in ("T", "y", "k", "pl")]
        pf = b.platform.values
        s.fr = b.drop_duplicates("device_id").platform.value_counts(normalize=True).to_dict()
        for d, i in b.groupby("device_id").indices.items():
            t = T[i] - 14
            y = Y[i]
            s.C.append(
                (
                    t[0],
                    t[-1],
                    np.array([len(i), t.sum(), (t * t).sum(), y.sum(), (t * y).sum(), (y * y).sum()]).tolist(),
                    list(zip(K[i].tolist(), P[i].tolist(), t.tolist(), strict=False)),
                )
            )
            s.ids.append(d)
            s.plat.append(pf[i[0]])
        s.cache = {}
        s.X = None

    @staticmethod
    def line(v):
        """The log likelihood that the clock's errors lie on one straight line, or are all zero."""
        n, t, tt, y, ty, yy = v
        V = 150.0
        a = n + V / 4200**2
        d = tt + V / 80**2
        det = a * d - t * t
        r = yy - (d * y * y - 2 * t * y * ty + a * ty * ty) / det
        return np.logaddexp(-0.5 * r / V - 0.5 * np.log(det * (4200 * 80 / V) ** 2) - 0.12, -0.5 * yy / V - 2.2)

    def sc(s, m):
        """The log likelihood that the cookies m are one machine: one clock, one after another, in the same places."""
        if not m:
            return 0.0
        key = frozenset(m)
        if key in s.cache:
            return s.cache[key]
        c = sorted((s.C[i] for i in m), key=lambda x: x[0])
        v = [sum(x) for x in zip(*[x[2] for x in c], strict=False)]
        n = v[0]
        t, tt, y, ty, yy = v[1:]
        a = n + 150 / 4200**2
        d = tt + 150 / 6400
        det = a * d - t * t
        a = -(yy - (d * y * y - 2 * t * y * ty + a * ty * ty) / det) / 300 - 0.5 * L(det * 2240**2) - 0.12
        d = -yy / 300 - 2.2
        r = (
            max(a, d)
            + math.log1p(math.exp(-abs(a - d)))
            + L(600 * s.fr[s.plat[next(iter(m))]])
            + (
                LG(n + 4) - LG(4) + 4 * L(19) - (n + 4) * L(47) + n * 0.6
                if c[0][3][0][0] == 1
                else LG(n + 6) - LG(6) + 6 * L(9) - (n + 6) * L(37)
            )
        )
        for a, b in itertools.pairwise(c):
            g = b[0] - a[1]
            r += L(1 - math.exp(-g / 4) + 1e-9) if g > 0 else -25
        cnt = [0] * 4
        seen = [{}, {}]
        lh = None
        for x in c:
            r -= (x[1] - x[0]) / 4
            for k, pl, t in x[3]:
                cnt[k] += 1
                if k < 2:
                    if pl not in seen[k]:
                        r -= L((s.nh, s.no)[k]) + (5 if seen[k] else 0)
                        seen[k][pl] = 1
                elif k == 2:
                    r += L(0.9 * (lh[0] == pl) + 0.1 / s.nt) if lh and t - lh[1] < 4 else -L(s.nt)
                    lh = (pl, t)

        def dm(al):
            return LG(sum(al)) - LG(sum(al) + n) + sum(LG(a + k) - LG(a) for a, k in zip(al, cnt, strict=False))

        r += -0.9 if cnt[1] == n else dm((4, 0.001, 0.5, 0.01)) - 0.5 - 20 * (cnt[1] > 0)
        if s.X is not None and cnt[1]:
            x = s.X[list(m)].sum(0) * 0.8 + s.X0[next(iter(seen[1]))]
            mx = x.max()
            r += mx + L(np.exp(x - mx).sum())
        s.cache[key] = r
        return r

    def fit(s):
        """Finds each cookie's ten likeliest neighbours, and merges greedily."""
        n = len(s.C)
        V = np.array([c[2] for c in s.C])
        t0 = np.array([c[0] for c in s.C])
        t1 = np.array([c[1] for c in s.C])
        pf = pd.factorize(np.array(s.plat))[0]
        alone = s.line(V.T)
        H = np.array([[next((pl for k, pl, t in c[3] if k == j), -1) for j in (0, 1)] for c in s.C])
        s.nb = nb = []
        for i in range(n):
            j = np.flatnonzero((pf == pf[i]) & (H[:, 1] == H[i, 1]) & ((t0 > t1[i]) | (t1 < t0[i])))
            z = s.line((V[j] + V[i]).T) - alone[j] - alone[i]
            ok = z > -2
            for k, w in ((0, 4.5), (1, 2)):
                if H[i, k] >= 0:
                    z = z + np.where(H[j, k] < 0, 0, np.where(H[j, k] == H[i, k], w, -6))
            z = z - 0.1 * abs(t0[j] - t0[i])
            ok &= z > -3
            j = j[ok]
            nb.append(j[np.argsort(-z[ok])[:10]].tolist())
        s.M = M = {i: frozenset([i]) for i in range(n)}
        s.z = z = list(range(n))
        s.nx = n

        def put(m):
            k = s.nx
            s.nx += 1
            if m:
                M[k] = m
            for i in m:
                z[i] = k
            return k

        s.put = put

        def merge():
            hp = []

            def push(a):
                for b in {z[j] for i in M[a] for j in nb[i]} - {a}:
                    g = s.sc(M[a] | M[b]) - s.sc(M[a]) - s.sc(M[b])
                    if g > 0:
                        heapq.heappush(hp, (-g, a, b))

            for a in list(M):
                push(a)
            while hp:
                _g, a, b = heapq.heappop(hp)
                if a in M and b in M:
                    push(put(M.pop(a) | M.pop(b)))

        s.merge = merge
        s.t0 = t0
        s.t1 = t1
        s.off = H[:, 1] >= 0
        s.refine(2)
        return s

    def refine(s, its, only=False):
        M, z, nb, put, merge, t0, t1 = s.M, s.z, s.nb, s.put, s.merge, s.t0.tolist(), s.t1.tolist()
        n = len(z)
        for it in range(its):
            merge()
            for i in range(n):
                if only and not s.off[i]:
                    continue
                o = s.opts(i)
                b = max(o, key=o.get)
                if b != z[i]:
                    s.move(i, b)
            for a in list(M):  # Two machines may swap their later cookies, or a single one.
                if a not in M or (it == 0 and not only) or (only and not s.off[min(M[a])]):
                    continue
                best = (1e-6,)
                for b in {z[j] for i in M[a] for j in nb[i][:2]} - {a}:
                    A, B = M[a], M[b]
                    U = A | B
                    base = s.sc(A) + s.sc(B)
                    for i in A:
                        for X in (
                            frozenset([j for j in A if t0[j] < t0[i]] + [j for j in B if t0[j] >= t0[i]]),
                            (A - {i}) | {j for j in B if t0[j] <= t1[i] and t1[j] >= t0[i]},
                        ):
                            g = s.sc(X) + s.sc(U - X) - base
                            if g > best[0]:
                                best = (g, b, X, U - X)
                if len(best) > 1:
                    M.pop(a)
                    M.pop(best[1])
                    put(best[2])
                    put(best[3])
        merge()
        return s

    def opts(s, i):
        """The score of the cookie i in each machine that it could belong to. The key -1 stands for a new one."""
        a = s.z[i]
        r = s.M[a] - {i}
        o = {-1: s.sc({i})} if r else {}
        o[a] = s.sc(s.M[a]) - s.sc(r)
        for b in {s.z[j] for j in s.nb[i]} - {a}:
            o[b] = s.sc(s.M[b] | {i}) - s.sc(s.M[b])
        return o

    def move(s, i, b):
        s.put(s.M.pop(s.z[i]) - {i})
        s.put(s.M.pop(b, frozenset()) | {i})


class Seq:
    """lr gives the log likelihood ratio that play b follows play a, from the titles, positions and time between."""

    def __init__(s, p, D):
        t = D["titles"].set_index("title_id")
        s.T = p["T"].values
        s.ti = pd.factorize(p.title_id)[0]
        s.f = p.from_second.values * 1.0
        s.e = p.to_second.values * 1.0
        s.ln = p.title_id.map(t.length_seconds).values * 1.0
        s.g = pd.factorize(p.title_id.map(t.genre))[0]
        s.pop = np.log(np.bincount(s.ti) / len(p))[s.ti]
        s.end = s.T + (s.e - s.f) / p.speed.values / 86400

    def x(s, a, b, dt=None):
        if dt is None:
            dt = s.T[b] - s.T[a]
        same = s.ti[a] == s.ti[b]
        gap = s.f[b] - s.e[a]
        z = s.f[b] == 0
        fw = same & (gap > 0)
        rem = s.ln[a] - s.e[a]
        ld = np.log(dt + 0.03)
        rw = same & (gap <= 0) & (gap > -125) & ~z
        return np.array(
            [
                ld,
                np.minimum(dt, 5) / 2,
                same,
                fw,
                rw,
                rw * gap / 60,
                rw * ld,
                fw * (np.log(np.abs(gap) + 200) - 8),
                fw * gap / 1e4,
                z,
                z & same,
                s.f[b] / 1.5e4,
                s.f[b] / s.ln[b],
                rem / 1.5e4,
                rem == 0,
                np.log(rem + 1e3) - 9,
                s.e[a] / 1.5e4,
                (s.pop[b] + 3) * same,
                same & (gap < -125) & ~z,
            ],
            "f4",
        ).T

    def lr(s, a, b):
        h = s.x(a, b) @ W[0]
        h += W[1]
        return np.maximum(h, 0, out=h) @ W[2] + W[3]


def run(inputs, params):
    D = {name: inputs[name].sort_values(key).reset_index(drop=True) for name, key in ORDER.items()}
    p = prep(D)
    c = Clus(p).fit()
    q = Seq(p, D)
    T = q.T
    K = p.k.values
    PL = p.pl.values
    n = len(p)

    # Each phone stands for a person, with or without an account. uh is that person's home, and uo the office.
    ix = p.groupby("device_id").indices
    dv = D["devices"].set_index("device_id")
    reg = dict(zip(D["users"].phone_id, D["users"].user_id, strict=False))
    ph = [d for d in ix if d in reg or dv.client[d] == "phone app"]
    U = len(ph)
    uid = np.array([reg.get(d, -1) for d in ph])
    ui = {u: i for i, u in enumerate(uid)}
    tabs = [d for d in ix if dv.client[d] == "tablet app" and d not in reg]
    pan = {d: (-1 if pd.isna(u) else int(u)) for d, u in zip(D["panel"].device_id, D["panel"].user_id, strict=False)}
    sg = {}
    for d, u in zip(D["sign_ins"].device_id, D["sign_ins"].user_id, strict=False):
        sg.setdefault(d, set()).add(ui.get(u, 0))

    def first(i, k):
        return (lambda x: np.bincount(x).argmax() if len(x) else -1)(PL[i][K[i] == k])

    uh = np.array([first(ix[d], 0) for d in ph])
    uo = np.array([first(ix[d], 1) for d in ph])
    ios = np.array([dv.platform[d] == "iOS" for d in ph])
    hsz = np.bincount(uh[uh >= 0], minlength=PL.max() + 1)
    hr = T % 1 * 24
    day = T.astype(int)
    wk = p.received_at.dt.dayofweek.values < 5
    work = wk & (hr > 9) & (hr < 17)
    hb = (hr * 2).astype(int)
    dd = np.abs(np.arange(48)[:, None] - np.arange(48))
    dd = np.minimum(dd, 48 - dd) / 2
    KS = [np.exp(-0.5 * (dd / w) ** 2) for w in (0.8, 2.0)]
    KS = [k / k.sum(1, keepdims=True) for k in KS]
    hg = [np.bincount(hb, minlength=48) @ k / n + 1e-4 for k in KS]
    sp = pd.factorize(p.speed)[0]
    fast = p.speed.values != 1
    au = pd.factorize(p.audio_output)[0]
    bt = ~p.audio_output.isin(["speaker", "wired"]).values
    gg = np.bincount(q.g) / n
    tg = np.bincount(q.ti) / n
    isph = (p.client == "phone app").values
    mac = p.platform.str.contains("macOS|iOS").values

    def feats(u, B, G):
        """How each group of plays in G fits the plays B of the person u: books, hours, taste, speed and places."""
        rows = np.concatenate(G)
        ln = np.array([len(g) for g in G])
        g = np.repeat(np.arange(len(G)), ln)

        def S(x):
            return np.bincount(g, x, len(G))

        k = np.searchsorted(B, rows)
        hp = k > 0
        hn = k < len(B)
        a = B[np.maximum(k - 1, 0)]
        b = B[np.minimum(k, len(B) - 1)]
        j = np.r_[False, (g[1:] == g[:-1]) & (k[1:] == k[:-1])]
        jn = np.r_[j[1:], False]
        sm = np.r_[False, g[1:] == g[:-1]]
        m1 = np.flatnonzero(hp & ~j)
        m2 = np.flatnonzero(hn & ~jn)
        m3 = np.flatnonzero(hp & hn & ~j)
        m4 = np.flatnonzero(sm & ~j)
        r = np.split(
            q.lr(
                np.concatenate([a[m1], rows[m2], B[:-1], rows[m4 - 1]]),
                np.concatenate([rows[m1], b[m2], B[1:], rows[m4]]),
            ),
            np.cumsum([len(m1), len(m2), len(B) - 1]),
        )
        v = np.zeros(len(rows))
        v[m1] += r[0]
        v[m2] += r[1]
        v[m3] -= r[2][k[m3] - 1]
        v[m4] -= r[3]
        da = np.where(hp, T[rows] - T[a], 99)
        db = np.where(hn, T[b] - T[rows], 99)
        ov = (hp & (q.end[a] > T[rows] + 1e-4)) | (hn & (q.end[rows] > T[b] + 1e-4))
        F = [S(v), S(ov)]
        damp = 1 / np.sqrt(1 + ln / 8)
        for ks, h0 in zip(KS, hg, strict=False):
            F.append(S(np.log((np.bincount(hb[B], minlength=48) @ ks + 4 * h0) / (len(B) + 4) / h0)[hb[rows]]) * damp)
        nw = np.r_[True, q.ti[B][1:] != q.ti[B][:-1]]
        ni = ~sm | np.r_[True, q.ti[rows][1:] != q.ti[rows][:-1]]
        ni &= ~(hp & (q.ti[a] == q.ti[rows])) & ~(hn & (q.ti[b] == q.ti[rows]))
        for x, x0, al in ((q.g, gg, 6), (q.ti, tg, 20)):
            F.append(
                S(ni * np.log((np.bincount(x[B][nw], minlength=len(x0)) + al * x0) / (nw.sum() + al) / x0)[x[rows]])
            )

        def lat(prior, ll):
            pb = prior + ll[B].sum(0)
            pb -= lse(pb)
            A = np.stack([S(ll[rows, z]) for z in range(len(prior))], 1)
            A = np.exp(A - A.max(1, keepdims=True))
            return np.log((A @ np.exp(pb)) / (A @ np.exp(prior)) + 1e-30)

        F += [lat(SP0, SPL), lat(AU0, AUL)]
        h = K[rows] == 2
        hs = (h & (K[a] == 2) & (PL[a] == PL[rows]) & (da < 4)) | (h & (K[b] == 2) & (PL[b] == PL[rows]) & (db < 4))

        def cf(x, d, w):
            return (d < w) & (h | (K[x] == 2)) & (PL[x] != PL[rows]) & (K[x] != 3)

        F += [
            np.log1p(S(hs)),
            S(cf(a, da, 0.5) | cf(b, db, 0.5)),
            S((K[a] == 2) & (K[b] == 2) & (PL[a] == PL[b]) & (da + db < 4) & ~h),
        ]
        od = np.zeros(day.max() + 1)
        od[day[B][K[B] == 1]] = 1
        hd = od * 0
        hd[day[B][(K[B] == 0) & work[B]]] = 1
        o = K[rows] == 1
        hw = (K[rows] == 0) & work[rows]
        F += [
            S(o * od[day[rows]]),
            S(o * hd[day[rows]] + hw * od[day[rows]]),
            S(np.minimum(da, db) < 0.06),
            S(mac[rows] * (ios[u] * 2 - 1.0)) / ln,
            np.log(ln / np.where(S(o) > 0, 5.5, 15)) * np.log(len(ix[ph[u]]) / 13),
        ]
        return np.stack(F, 1)

    vs = np.unique(sp[fast])
    SP0 = np.log(np.r_[0.42, 0.58 * np.bincount(sp)[vs] / fast.sum()])
    pr = np.where(isph, 0.8, 0.22)
    SPL = np.log(
        np.stack([np.where(fast, 0.002, 1)] + [np.where(sp == v, pr, np.where(fast, 0.002, 1 - pr)) for v in vs], 1)
    )
    vs = np.unique(au[bt])
    AU0 = np.log(np.r_[0.15, 0.85 * np.bincount(au)[vs] / bt.sum()])
    AUL = np.log(
        np.stack([np.where(bt, 0.001, 1)] + [np.where(au == v, 0.15, np.where(bt, 0.001, 0.85)) for v in vs], 1)
    )
    w0 = np.array([0.9, -4, 0.4, 0.4, 0.5, 0.2, 1, 1, 2, -1, -1.5, 0, -0.5, 0, 0, 0, 4, -2, -1, 1, 1.0])
    w = w0.copy()
    own = {}
    NF = len(w0)
    hp_ = p[K == 0][["device_id", "net", "T"]]
    j = hp_.reset_index().merge(hp_[hp_.device_id.isin(ph)], on="net")
    j = j[(j.T_x - j.T_y).abs() < 7]
    SH = np.zeros((n, U), bool)
    SH[j["index"].values, j.device_id_y.map({d: i for i, d in enumerate(ph)}).values] = True

    def build():
        """The machines: their device ids, plays, type (0 laptop, 1 office computer, 2 tablet) and place."""
        ms = [[c.ids[i] for i in m] for m in c.M.values()] + [[d] for d in tabs]
        G = [np.sort(np.concatenate([ix[d] for d in m])) for m in ms]
        ty = np.array([2 if i >= len(c.M) else int((K[g] == 1).any()) for i, g in enumerate(G)])
        pl = np.array([first(g, int(t == 1)) for g, t in zip(G, ty, strict=False)])
        return ms, G, ty, pl

    ms, G, ty, pl = build()
    base = [ix[d] for d in ph]
    KP = {}

    # Each round adds the machines that are settled to their owners' plays, which helps to settle the others.
    for it in range(ROUNDS):
        M = len(ms)
        X = np.zeros((M, U, NF), "f4")
        ok = np.zeros((M, U), bool)
        mine = [[] for _ in ph]
        for d, u in own.items():
            mine[u].append(d)
        keep = np.array([np.any([KP[d] for d in m], 0) if m[0] in KP else np.ones(U, bool) for m in ms])
        sh = np.array([SH[g].sum(0) / max(1, (K[g] == 0).sum()) for g in G])
        lost = (sh.max(1) == 0) & ((pl < 0) | (hsz[pl] == 0))
        dt = {d: t for m, t in zip(ms, ty, strict=False) for d in m}
        for u in range(U):
            for t in range(3):
                if t == 1:
                    if it == 0:
                        continue
                    cand = np.flatnonzero((ty == 1) & ((pl == uo[u]) | (uo[u] < 0)) & keep[:, u])
                else:
                    cand = np.flatnonzero((ty == t) & ((pl == uh[u]) | (uh[u] < 0) | lost | (sh[:, u] > 0)))
                if not len(cand):
                    continue
                B = np.sort(np.concatenate([ix[ph[u]]] + [ix[d] for d in mine[u] if dt[d] != t]))
                X[cand, u, :16] = feats(u, B, [G[i] for i in cand])
                ok[cand, u] = True
                if t == 1:
                    base[u] = B
                    if uo[u] < 0:
                        X[cand, u, 17] = 1
                        X[cand, u, 18] = len(ix[ph[u]]) / 13
                        X[cand, u, 19] = -np.log1p((work & (K == 0))[B].sum()) + 1.5
                else:
                    X[cand, u, 20] = (
                        np.where(lost[cand], -4, np.where(pl[cand] == uh[u], 0, np.minimum(0, -3 + 5 * sh[cand, u])))
                        - 1
                    )
        lab = np.zeros((M, U))
        has = np.zeros(M, bool)
        for i, m in enumerate(ms):
            for d in m:
                for u in sg.get(d, ()):
                    X[i, u, 16] = 1
                if d in pan:
                    lab[i] += uid == pan[d]
                    has[i] = True

        # The features' weights are fitted to the panel by Newton's method.
        tr = np.flatnonzero(has & ((lab > 0) & ok).any(1))
        if it > 0:
            r, cc = np.nonzero(ok[tr])
            x = X[tr[r], cc].astype(float)
            y = lab[tr[r], cc] > 0
            for _ in range(12):
                s = x @ w
                mx = np.full(len(tr), -1e9)
                np.maximum.at(mx, r, s)
                e = np.exp(s - mx[r]) + 1e-30
                P = e / np.bincount(r, e)[r]
                Q = e * y / np.bincount(r, e * y)[r]
                rb = np.bincount(r, P * y)
                rb = (rb / (rb + 0.002))[r]
                mu = np.stack([np.bincount(r, P * x[:, j]) for j in range(NF)], 1)
                xc = x - mu[r]
                w += 0.7 * np.linalg.solve(
                    (xc * P[:, None]).T @ xc + 3 * np.eye(NF), x.T @ ((Q - P) * rb) - 3 * (w - w0)
                )
        S0 = np.where(ok, X @ w, -60)
        S = S0 + np.where(has[:, None], 12 * (lab - lab.max(1, keepdims=True)) + 8, 0)
        S = np.where((lab > 0) & (lab.astype(bool).sum(1) == 1)[:, None], np.maximum(S, 5), S)
        if it == 1:
            for i in np.flatnonzero(ty == 1):
                k = (S0[i] >= np.sort(S0[i])[-25]) | ((lab[i] > 0) & (uid >= 0))
                for d in ms[i]:
                    KP[d] = k

        # A person has one machine of each type, which belief propagation enforces.
        P = np.zeros((M, U))
        for t, bias, null in ((0, 3, -8), (1, 0, -6), (2, -0.5, -6)):
            i = np.flatnonzero(ty == t)
            if not len(i):
                continue
            A = np.exp(np.clip(S[i] + bias, -60, 24))
            nu = np.ones_like(A)
            z = np.exp(null + bias)
            fl = np.array([(0.002 if len(G[j]) > 5 else 0.05) for j in i])[:, None] * (0.002 if t == 0 else 0.1)
            for _ in range(40):
                E = A * nu
                mu = A / (z + np.maximum(E.sum(1, keepdims=True) - E, 0))
                nu = np.sqrt(nu * (1 / (1 + np.maximum(mu.sum(0) - mu, 0)) + fl))
            E = A * nu
            P[i] = E / (z + E.sum(1, keepdims=True))
        own = {
            d: P[i].argmax()
            for i, m in enumerate(ms)
            for d in m
            if P[i].max() > (0.8 if it < 2 else 0.6) and (it > 0 or ty[i] != 1)
        }
        for u in np.flatnonzero(uh < 0):
            for i in np.flatnonzero((P[:, u] > 0.9) & (ty == 0)):
                uh[u] = pl[i]

        # The office cookies are grouped again, with the evidence of who listened.
        if it == 2:
            oi = np.flatnonzero(c.off)
            og = [ix[c.ids[i]] for i in oi]
            op = np.array([PL[g[0]] for g in og])
            CX = np.zeros((len(c.ids), U))
            c.X0 = {}
            CX[oi] = -4
            kk = np.array([KP.get(c.ids[i], np.ones(U, bool)) for i in oi])
            for u in range(U):
                k = np.flatnonzero(((op == uo[u]) | (uo[u] < 0)) & kk[:, u])
                if len(k):
                    CX[oi[k], u] = feats(u, base[u], [og[j] for j in k])[:, :14] @ w[:14]
            for i in oi:
                d = c.ids[i]
                for u in sg.get(d, ()):
                    CX[i, u] += w[16]
                if d in pan:
                    CX[i] = np.where(uid == pan[d], 5.5 if pan[d] >= 0 else CX[i] + 2, -10)
            for o in set(op):
                x = np.where(uo == o, 1, np.where(uo < 0, 0.1, 1e-9))
                c.X0[o] = np.log(x / x.sum())
            c.X = CX
            c.cache = {}
            c.refine(2, True)
            ms, G, ty, pl = build()

    # A cookie's owner is averaged over the machines that it could belong to.
    row = {k: i for i, k in enumerate(c.M)}
    out = []
    for i, d in enumerate(c.ids):
        o = c.opts(i)
        z = lse(list(o.values()))
        pp = sum(np.exp(v - z) * P[row[k]] for k, v in o.items() if k in row)
        out.append((d, uid[pp.argmax()], pp.max()))
    out += [(d, uid[P[len(row) + j].argmax()], P[len(row) + j].max()) for j, d in enumerate(tabs)]
    o = pd.DataFrame(out, columns=["device_id", "user_id", "p"])
    o = o[(o.user_id >= 0) & (o.p > 0.45)]
    return {"device_owner": o[["device_id", "user_id"]].reset_index(drop=True)}
