"""先由标题、条码、价格和重量算出每条链接是各个单品的概率，再用置信传播加入链接之间的关系。"""

import collections
import re

import numpy as np
import pandas as pd

# 输入先排序，结果才与行的顺序无关。
ORDER = {
    "dim_sku": "sku_id",
    "dim_sku_price": ["sku_id", "effective_on"],
    "ods_listing": "listing_id",
    "ods_listing_price": ["listing_id", "crawled_on"],
    "qa_checked": "listing_id",
}
ROUNDS = 10
# 口味的别名、品类的别名、凑字的词、件数的说法（-1 表示按箱规），以及中文数字。
FS = {
    "西红柿": "番茄",
    "奶酪": "芝士",
    "士多啤梨": "草莓",
    "紫菜": "海苔",
    "车厘子": "樱桃",
    "凤梨": "菠萝",
    "青瓜": "黄瓜",
    "云呢拿": "香草",
    "赤豆": "红豆",
    "BBQ": "烧烤",
    "提子": "葡萄",
    "山葵": "芥末",
    "朱古力": "巧克力",
    "椰香": "椰子",
    "胡柚": "西柚",
    "奇异果": "猕猴桃",
}
CS = {"饼干": "曲奇", "米脆": "锅巴", "土豆片": "薯片", "啫喱": "果冻", "果饮": "果汁", "苏打水": "气泡水"}
NOISE = ["追剧", "宿舍", "休闲", "网红", "新货", "解馋", "批发", "办公室", "儿童", "包邮", "正品", "囤货", "特价"]
PK = {
    "六连包": 6,
    "半打": 6,
    "买一送一": 2,
    "一打": 12,
    "两件装": 2,
    "十二件装": 12,
    "三连包": 3,
    "买二送一": 3,
    "整箱": -1,
}
CN = dict(zip("一二三四五六七八九", range(1, 10), strict=False))
CN["两"] = 2
CN["半"] = 0.5


def alt(x):
    return "|".join(map(re.escape, sorted(x, key=len, reverse=True)))


def parse(titles, S):
    """从标题里取出件数、净含量、是否为总量、口味、品类、系列、品牌，以及剩下的词。"""
    B = alt(set(S.brand))
    cs = {**CS, **{c: c for c in S.category}}
    fs = {**FS, **{c: c for c in S.flavor}}
    pats = [
        ("x", f"媲美(?:{B})"),
        ("x", f"(?:{B})(?:同款|平替)"),
        ("pk", alt(PK)),
        ("n", r"×\d+|\d+件"),
        ("sz", r"共?[\d.]+(?:kg|g|克|毫升|ml|L)"),
        ("cn", "[一二两三四五六七八九半]斤半?|[一二三四五六七八九]两半?"),
        ("f", f"(?:{alt(fs)})味"),
        ("c", alt(cs)),
        ("s", alt(set(S.series))),
        ("x", alt(NOISE)),
        ("b", B),
        ("a", "[A-Z]{4,}"),
    ]
    pats = [(k, re.compile(p)) for k, p in pats]
    out = []
    for t in titles:
        d = {}
        for k, p in pats:
            m = p.search(t)
            if m:
                d[k] = m.group()
                t = p.sub(" ", t)
        q = PK[d["pk"]] if "pk" in d else int(re.sub(r"\D", "", d["n"])) if "n" in d else 1
        z = 0
        tot = False
        if "sz" in d:
            s = d["sz"]
            tot = s[0] == "共"
            z = float(re.search(r"[\d.]+", s).group()) * (1000 if s.endswith(("kg", "L")) else 1)
        elif "cn" in d:
            s = d["cn"]
            z = (CN[s[0]] + 0.5 * (len(s) > 2)) * (500 if s[1] == "斤" else 50)
        out.append(
            (
                q,
                z,
                tot,
                fs.get(d.get("f", "")[:-1]),
                cs.get(d.get("c")),
                d.get("s"),
                d.get("b"),
                t.split() + ([d["a"]] if "a" in d else []),
            )
        )
    return pd.DataFrame(out, columns=["q", "z", "tot", "f", "c", "s", "b", "rest"])


def grp(keys):
    g = collections.defaultdict(list)
    for i, k in enumerate(keys):
        if k is not None and k == k:
            g[k].append(i)
    return {k: np.array(v) for k, v in g.items()}


def gauss(x, s):
    return np.exp(-0.5 * (x / s) ** 2) / (s * 2.5066)


def nrm(x):
    return x / (x.sum(-1, keepdims=True) + 1e-300)


def solve(tables):
    S = tables["dim_sku"].reset_index(drop=True)
    L = tables["ods_listing"].sort_values(["shop_name", "listing_id"]).reset_index(drop=True)
    SP = tables["dim_sku_price"].copy()
    LP = tables["ods_listing_price"].copy()
    Q = tables["qa_checked"]

    def day(s):
        return pd.to_datetime(s).values.astype("datetime64[D]").astype(int)

    SP["t"] = day(SP.effective_on)
    LP["t"] = day(LP.crawled_on)
    SP = SP.sort_values("t")
    N = len(L)
    T = parse(L.title.fillna(""), S)
    shops = list(grp(L.shop_name).values())
    sh = pd.factorize(L.shop_name)[0]
    hist = {k: (g.t.values, g.list_price_fen.values) for k, g in SP.groupby("sku_id")}
    S["base"] = [hist[k][1][0] if k in hist else np.nan for k in S.sku_id]
    S["base"] = S.base.fillna(S.base.median())

    # 候选 C 既有主数据里的单品，也有它可能漏收的口味和规格（sku 为 -1）。pr 是先验。
    rows = []
    cf = S.groupby("category").flavor.unique()
    for li, ((b, s, c), g) in enumerate(S.groupby(["brand", "series", "category"])):
        have = {(r.flavor, r.net_content): r for r in g.itertuples()}
        fl = set(g.flavor)
        for z, h in g.groupby("net_content"):
            for f in cf[c]:
                r = have.get((f, z))
                rows.append(
                    (
                        li,
                        b,
                        s,
                        c,
                        f,
                        z,
                        g.case_pack.iloc[0],
                        r.sku_id if r else -1,
                        r.base if r else h.base.median(),
                        1.0 if r else 0.9 if f in fl else 0.03,
                    )
                )
        for z in set(S.net_content[S.category == c]) - set(g.net_content):
            for f in sorted(fl):
                rows.append(
                    (li, b, s, c, f, z, g.case_pack.iloc[0], -1, (g.base * (z / g.net_content) ** 0.87).median(), 0.002)
                )
    C = pd.DataFrame(rows, columns=["li", "b", "s", "c", "f", "z", "cp", "sku", "base", "pr"])
    K = len(C)
    real = C.sku.values >= 0
    cli = C.li.values
    cb, bn = pd.factorize(C.b)
    cc = pd.factorize(C.c)[0]
    cz = C.z.values
    NB = len(bn)
    NL = cli.max() + 1
    ki = {s: i for i, s in enumerate(C.sku) if s >= 0}
    ni = {listing: i for i, listing in enumerate(L.listing_id)}

    # A 是“链接 × 候选”的似然，来自标题、条码和质检结果。
    A = np.ones((N, K))
    for col in "fcsb":
        for v, ix in grp(T[col]).items():
            A[ix] *= np.where(C[col].values == v, 1, 1e-5)
    for i in np.where(T.z > 0)[0]:
        q = C.cp.values if T.q[i] < 0 else T.q[i]
        A[i] *= np.where(abs(cz * (q if T.tot[i] else 1) - T.z[i]) < 1.1, 1, 1e-5)
    for i, c in enumerate(L.seller_code.fillna("")):
        m = re.fullmatch(r"\w+-\d+-(\d+)", c)
        if m and T.q[i] < 0:
            A[i] *= np.where(C.cp.values == int(m.group(1)), 1, 1e-4)
    bc = {b: ki[s] for b, s in zip(S.barcode, S.sku_id, strict=False)}
    pre = {b[:7]: r for b, r in zip(S.barcode, S.brand, strict=False) if isinstance(b, str)}
    same = []
    for ix in shops:
        g = grp([b if isinstance(b, str) and b else None for b in L.barcode.values[ix]])
        lazy = sum(map(len, g.values())) > 0.25 * len(ix)
        for b, j in g.items():
            j = ix[j]
            if b in bc:
                k = bc[b]
                v = np.where(cli == cli[k], 1.0 if lazy else 0.003, 1e-4)
                v[k] = 1.5 if lazy else 1
                A[j] *= v
            elif b[:7] in pre:
                A[j] *= np.where(C.b.values == pre[b[:7]], 1, 1e-3) * (1 if lazy else np.where(real, 0.2, 1))
                if lazy and len(j) > 1:
                    same.append(j)
    for listing, s in zip(Q.listing_id, Q.sku_id, strict=False):
        if listing not in ni:
            continue
        i = ni[listing]
        if pd.isna(s):
            A[i, real] = 0
        else:
            A[i] = 0
            A[i, ki[int(s)]] = 1
    A = nrm(A)

    # 此后只保留还有可能的组合：ii 是链接，kk 是候选。
    ii, kk = np.nonzero(A.max(1, keepdims=True) * 5e-4 <= A)
    a0 = A[ii, kk] * C.pr.values[kk]
    del A
    st = np.searchsorted(ii, np.arange(N + 1))
    M = len(ii)

    def norm(x):
        return x / (np.bincount(ii, x, N)[ii] + 1e-300)

    def agg(p, key, n):
        return np.bincount(ii * n + key[kk], p, N * n).reshape(N, n)

    qty = np.where(T.q.values[ii] < 0, C.cp.values[kk], T.q.values[ii]).astype(float)
    toks = {
        t: ix
        for t, ix in (
            (t, np.array([i for i, r in enumerate(T.rest) if t in r])) for t in {t for r in T.rest for t in r}
        )
        if len(ix) > 2
    }
    p = norm(a0)

    def alias(p):
        """标题里剩下的词可能是品牌或品类的别名，由含有它的链接推断。"""
        PB = agg(p, cb, NB)
        PC = agg(p, cc, cc.max() + 1)
        F = np.ones((N, NB))
        G = np.ones(PC.shape)
        for ix in toks.values():
            sb = np.log(PB[ix] * NB + 0.02).sum(0)
            sc = np.log(PC[ix] * PC.shape[1] + 0.02).sum(0)
            if T.c.iloc[ix].isna().mean() > 0.9:
                G[ix] *= nrm(np.exp(sc - sc.max())) + 1e-4
            elif T.b.iloc[ix].isna().mean() > 0.9:
                F[ix] *= nrm(np.exp(sb - sb.max())) + 1e-5
        return F[ii, cb[kk]] * G[ii, cc[kk]]

    def chain(p):
        """一家店只卖几个品牌，相邻的链接还可能同属一个品牌。"""
        E = agg(p, cb, NB) + 1e-9
        F = np.ones((N, NB))
        for ix in shops:
            e = nrm(E[ix])
            n = len(ix)
            w = e.sum(0)[None] - e
            w = nrm(np.maximum(w - 0.5, 0) + 0.02)
            best = None
            for s in (0, 0.93):
                f = np.zeros((n, NB))
                b = np.ones((n, NB))
                f[0] = w[0]
                ll = 0
                for t in range(n):
                    x = f[t] * e[t]
                    ll += np.log(x.sum())
                    if t < n - 1:
                        f[t + 1] = s * x / x.sum() + (1 - s) * w[t + 1]
                if best is None or ll > best:
                    best = ll
                    for t in range(n - 2, -1, -1):
                        x = b[t + 1] * e[t + 1]
                        x = s * x + (1 - s) * (x @ w[t + 1])
                        b[t] = x / x.sum()
                    F[ix] = nrm(f * b)
        return F[ii, cb[kk]]

    al = alias(p)
    al = alias(norm(a0 * chain(norm(a0 * al))))
    a0 = norm(a0 * al)
    keep = norm(a0 * chain(a0)) > 1e-7
    ii, kk, a0, qty = ii[keep], kk[keep], a0[keep], qty[keep]
    st = np.searchsorted(ii, np.arange(N + 1))
    M = len(ii)
    ch = chain(a0)
    p = norm(a0 * ch)

    # 跟价的店随建议零售价一起变价，其间夹着促销。
    ds = np.sort(LP.t.unique())
    PM = np.full((N, len(ds)), np.nan)
    LP = LP[LP.listing_id.isin(ni)]
    PM[LP.listing_id.map(ni).values, np.searchsorted(ds, LP.t)] = LP.price_fen

    def lp(lag):
        o = np.repeat(C.base.values[:, None], len(ds), 1).astype(float)
        for s, k in ki.items():
            if s in hist:
                t, v = hist[s]
                o[k] = v[np.maximum(np.searchsorted(t, ds - lag, "right") - 1, 0)]
        return o

    def promo(x, pr):
        return np.where((x > 0.735) & (x < 0.93), 0.15 * 10 / (0.18 * pr / x), 1e-6)

    def path(j, o):
        P = PM[ii[j]]
        listed = o[kk[j]]
        r = P / listed
        am = np.nanargmax(r, 1)
        n = np.arange(len(j))
        m = r[n, am][:, None]
        e = m * listed
        d = abs(P - e)
        y = np.where(
            listed == listed[n, am][:, None],
            0.85 * (d < 1) + 0.1 * ((d >= 1) & (d < 11)),
            np.where(d < 7, 0.7, np.where(d < 11.5, 0.25, 1e-5)),
        ) + promo(P / e, P)
        return np.nanprod(np.where(np.isnan(P), 1, y), 1), m[:, 0]

    # 漏收的单品没有建议零售价，就把它当作偶尔跳变的未知数。
    UL = np.zeros(N)
    UM = np.zeros(N)
    for i in range(N):
        t = np.where(~np.isnan(PM[i]))[0]
        v = PM[i, t]
        u = np.unique(v)
        R = u[None] / u[:, None]
        lr = abs(np.log(R))
        J = np.where((lr > 0.02) & (lr < 0.11), 1, np.where(lr < 0.2, 0.05, 1e-4)) * 10 / (0.13 * u[None])
        np.fill_diagonal(J, 0)
        f = np.eye(len(u))
        for n, x in enumerate(v):
            if n:
                h = 1 - 0.9 ** (t[n] - t[n - 1])
                f = f * (1 - h) + h * f @ J
            f = f * np.where(u == x, 0.85, promo(x / u, x))[None]
        f = f.sum(1)
        UL[i] = f.sum()
        UM[i] = u[f.argmax()]
    lags = [0, 3, 7, 10, 14, 18, 21, 25, 28, 35, 42, 49, 63, 9999]
    lagged = {g: lp(g) for g in lags}
    pl = np.ones(M)
    lev = np.ones(M)
    js = [np.arange(st[ix[0]], st[ix[-1] + 1]) for ix in shops]

    # 估计每家店跟价晚几天（9999 表示不跟价），再算各候选的价格似然。
    def prices(p):
        for s, j in enumerate(js):
            j2 = j[(p[j] > 1e-3)]
            sc = []
            for g in lags:
                y, _ = path(j2, lagged[g])
                if g < 9999:
                    y = np.where(real[kk[j2]], y, UL[ii[j2]])
                sc.append(np.log(np.bincount(ii[j2], p[j2] * y, N)[shops[s]] + 0.003 * UL[shops[s]] + 1e-300).sum())
            sc = np.array(sc)
            g = lags[sc.argmax()]
            w = nrm(np.exp(sc - sc.max()))
            y = 0
            for g2, x in zip(lags, w, strict=False):
                if x > 0.01:
                    y = y + x * path(j, lagged[g2])[0]
            m = path(j, lagged[g])[1]
            if g < 9999:
                y = np.where(real[kk[j]], y, UL[ii[j]])
                m = np.where(real[kk[j]], m, UM[ii[j]] / C.base.values[kk[j]])
            pl[j] = y / UL[ii[j]] + 0.002
            lev[j] = np.log(m / qty[j])

    prices(p)
    W = L.ship_weight.values.astype(float)
    mass = qty * cz[kk]
    wl = np.ones(M)
    ml = np.ones(M)

    def fit(p):
        """逐店拟合加价率、多件折扣，以及发货重量与净含量的关系。"""
        for s, j in enumerate(js):
            w = p[j]
            x = lev[j]
            X = np.c_[np.ones(len(j)), np.log(qty[j])]
            o = np.argsort(x)
            be = np.array([x[o][np.searchsorted(np.cumsum(w[o]), w.sum() / 2)], 0])
            sd = 0.1
            for _ in range(8):
                r = x - X @ be
                u = w * gauss(r, sd)
                u = u / (np.bincount(ii[j], u, N)[ii[j]] + 0.1)
                be = np.linalg.solve(X.T @ (X * u[:, None]) + 1e-3 * np.eye(2), X.T @ (u * x))
                sd = max(0.015, np.sqrt((u * (x - X @ be) ** 2).sum() / u.sum()))
            r = x - X @ be
            ml[j] = (
                np.where(real[kk[j]], gauss(r, sd * 1.05), gauss(r, np.hypot(sd, 0.025)))
                + 0.01 * gauss(r + 0.1, 0.12)
                + 1e-4
            )
            v = W[shops[s]]
            if len(np.unique(v[v > 0])) < 4:
                continue
            y = W[ii[j]] * (1000 if np.nanmedian(v) < 60 else 1)
            ok = y > 0
            j = j[ok]
            y = y[ok]
            w = p[j]
            X = np.c_[np.ones(len(j)), mass[j]]
            u = w
            sd = 0.2
            for _ in range(12):
                z = u / y**2
                be = np.linalg.solve(X.T @ (X * z[:, None]) + 1e-12 * np.eye(2), X.T @ (z * y))
                r = np.log(y / np.maximum(X @ be, 1))
                sd = max(0.012, sd * 0.6, np.sqrt((u * r * r).sum() / u.sum()))
                u = w * gauss(r, sd)
                u = u / (np.bincount(ii[j], u, N)[ii[j]] + 0.05)
            wl[j] = gauss(r, sd * 1.1) + 0.03 * gauss(r, sd * 3) + 1e-3

    for it in range(3):
        fit(norm(a0 * ch * pl * (ml * wl) ** 0.5))
        p = norm(a0 * ch * pl * ml * wl)
        ch = chain(norm(a0 * pl * ml * wl))
        if it == 1:
            prices(norm(a0 * ch * ml * wl))
    p = norm(a0 * ch * pl * ml * wl)
    P0 = np.zeros((N, K), np.float32)
    P0[ii, kk] = p

    # 有的店拿条码的一段当商家编码。相邻链接大多同品牌的店（srt）是按条码顺序上架的。
    pr = C.pr.values
    code = [(re.search(r"\d{5,}", c) or [None])[0] for c in L.seller_code.fillna("")]
    code = [int(c) if c else None for c in code]
    bar = np.array([""] * K, object)
    for b, k in bc.items():
        bar[k] = b if isinstance(b, str) else ""
    item = np.array([int(b[7:12]) if len(b) == 13 else -1 for b in bar])
    extra = np.ones(M)
    ci = np.array([-2 if c is None else c for c in code])
    PB = agg(p, cb, NB)
    srt = []
    for s, j in enumerate(js):
        hit = item[kk[j]] == ci[ii[j]]
        if hit.sum() > 0.3 * len(shops[s]):
            extra[j] = np.where(hit, 1e4, np.where(real[kk[j]], 1e-4, 1))
        e = PB[shops[s]]
        srt.append((e[1:] * e[:-1]).sum(1).mean() > 0.72)

    # 有些店共用批发商的编码，其中编码相同的链接是同一个单品，合为一个变量 var。
    cnt = collections.Counter()
    byc = grp(code)
    PL = agg(p, cli, NL)
    for ix in byc.values():
        for a in ix:
            for b in ix:
                if sh[a] < sh[b]:
                    cnt[sh[a], sh[b]] += 1 if PL[a] @ PL[b] > 0.03 else -1
    G = np.arange(len(shops))
    for (a, b), n in cnt.items():
        if n >= 2:
            G[G[b] == G] = G[a]
    var = pd.factorize(pd.Series([f"{G[sh[i]]}_{code[i]}" if code[i] is not None else f"i{i}" for i in range(N)]))[0]
    for ix in grp(var).values():
        if len(ix) > 1 and (len(set(sh[ix])) < len(ix) or (P0[ix] > 0).all(0).sum() == 0):
            for i in ix[1:]:
                var[i] = var.max() + 1
    NV = var.max() + 1
    del P0
    u = norm(a0 / pr[kk] * pl * ml * wl * extra * np.where(np.array(srt)[sh[ii]], 1, ch))
    B = np.zeros((NV, K))
    for i in range(N):
        x = np.full(K, -90.0)
        x[kk[st[i] : st[i + 1]]] = np.log(u[st[i] : st[i + 1]] + 1e-39)
        B[var[i]] += x

    # B 是各变量的对数后验。F 里的每个因子约束一组变量，并记着自己上一轮的消息。
    B += np.log(pr)
    sup = B.max(1, keepdims=True) - 22 < B
    F = []
    B[~sup] = -600

    def soft(x):
        return nrm(np.exp(np.maximum(x - x.max(1, keepdims=True), -80)))

    def add(vs, fn):
        vs = np.asarray(vs)
        cols = np.where(sup[vs].any(0))[0]
        F.append([vs, cols, np.zeros((len(vs), len(cols))), fn])

    def excl(q, cols, only=None):
        """同一个单品在一组链接里最多出现一次。"""
        o = np.minimum(q / (1 - q + 1e-9), 300)
        m = 1 / (1 + np.maximum(o.sum(0) - o, 0))
        if only is not None:
            m[:, only[cols]] = 1
        return m

    def others(q):
        logs = np.log(q + 1e-30)
        return logs.sum(0) - logs

    def lines(q, cols):
        u, inv = np.unique(cli[cols], return_inverse=True)
        return q @ np.eye(len(u))[inv], u, inv

    # 主图相近的链接是同一个单品；用的若是系列海报，则只是同一个系列。
    rng = np.random.default_rng(0)
    h = (
        np.array(
            [
                [(int(x, 16) >> b) & 1 for b in range(64)] if isinstance(x, str) and x else rng.integers(0, 2, 64)
                for x in L.image_phash
            ],
            np.float32,
        )
        * 2
        - 1
    )
    D = h @ h.T >= 64 - 22
    ea, eb = np.nonzero(D)
    lab = np.arange(N)
    for _ in range(6):
        np.minimum.at(lab, ea, lab[eb])
    ims = [ix for ix in grp(lab).values() if len(ix) > 1]
    nl = PL.sum(0)
    big = np.zeros(NL)

    def isl(ix):
        return len(ix) >= 8 or len(set(sh[ix])) < len(ix)

    for ix in ims:
        if isl(ix):
            big[PL[ix].sum(0).argmax()] = 1
    reps = []
    for ix in ims:
        vs = np.unique(var[ix])
        eps = np.where(big, 1e-4, np.minimum(1, np.exp(-0.22 * (nl - len(ix))) * 20))
        if not isl(ix) and eps[PL[ix].sum(0).argmax()] < 0.05:
            reps.append(var[ix[0]])
        if len(vs) < 2:
            continue

        poster = isl(ix)

        def f(q, cols, line=poster, eps=eps):
            ql, u, inv = lines(q, cols)
            a = others(ql)[:, inv]
            if not line:
                a = np.logaddexp(a + np.log(eps[u][inv]), others(q) - 0.0)
            return soft(a) + 1e-7

        add(vs, f)
    reps = np.unique(reps)
    if len(reps):
        add(reps, excl)
    for j in same:
        add(np.unique(var[j]), lambda q, cols: (lambda r: soft(others(r[0]))[:, r[2]] + 1e-5)(lines(q, cols)))
    for ss in grp(G).values():
        add(
            np.unique(np.concatenate([var[shops[s]] for s in ss])),
            (lambda q, cols: excl(q, cols, real)) if len(ss) == 1 and srt[ss[0]] else excl,
        )

    # 整个系列照抄一个条码的店，抄的是它在该系列最先上架的那个单品。
    for ix in shops:
        g = grp([b if isinstance(b, str) and b else None for b in L.barcode.values[ix]])
        if sum(map(len, g.values())) <= 0.25 * len(ix):
            continue
        for b, j in g.items():
            if b not in bc:
                continue
            k = bc[b]
            blank = pd.isna(L.barcode.values[ix])
            c = [
                i for n, i in enumerate(ix[: j[0] + 1]) if n == j[0] or (blank[n] and sup[var[i], cli == cli[k]].any())
            ]

            def f(q, cols, k=k):
                inl = cli[cols] == cli[k]
                a = q[:, cols == k].sum(1)
                o = q[:, ~inl].sum(1)
                n = len(q)
                m = np.zeros(q.shape)
                bk = np.zeros(n + 1)
                for t in range(n - 1, -1, -1):
                    bk[t] = a[t] + o[t] * bk[t + 1]
                done = 0
                no = 1
                for t in range(n):
                    m[t] = done + no * np.where(cols == k, 1, np.where(inl, 0, bk[t + 1]))
                    done += no * a[t]
                    no *= o[t]
                return m + 2e-4

            add(var[c], f)

    # 按条码顺序上架的店用隐马尔可夫模型：状态是排好序的单品，以及它们之间留给漏收单品的空位。
    slots = []
    for b in sorted(range(NB), key=lambda b: min(bar[(cb == b) & real])):
        ks = sorted(np.where((cb == b) & real)[0], key=lambda k: bar[k])
        e = [0] + [max(item[k], 0) for k in ks] + [100000]
        if min(e[1:]) >= 10000:
            e[0] = 10000
        for n in range(len(ks) + 1):
            slots.append((b, -1, max(e[n + 1] - e[n], 1) / (e[-1] - e[0]), n, len(ks) - n))
            if n < len(ks):
                slots.append((b, ks[n], 1, n, len(ks) - n - 1))
    sb, sk, sw, s0, s1 = map(np.array, zip(*slots, strict=False))

    def order(q, cols):
        n = len(q)
        Qf = np.zeros((n, K))
        Qf[:, cols] = q
        qb = Qf @ np.eye(NB)[cb]
        ms = (Qf * ~real) @ np.eye(NB)[cb]
        u = np.where(qb.sum(0)[sb] > 0.5)[0]
        b, k, w, x0, x1 = sb[u], sk[u], sw[u], s0[u], s1[u]
        ar = np.arange(len(u))
        tot = np.bincount(cb, real)
        use = qb.sum(0) > 3
        r = 1 - np.clip(0.86 * qb.sum(0)[use].sum() / max(tot[use].sum(), 1), 0.1, 0.8)
        fw = (ar[None] > ar[:, None]) | ((ar[None] == ar[:, None]) & (k < 0)[None])
        Tm = (
            np.where(
                b[None] == b[:, None],
                r ** np.maximum(x1[:, None] - x1[None] - (k >= 0)[None], 0),
                0.2 * r ** (x1[:, None] + x0[None]),
            )
            * fw
        )
        Tm[ar, ar] *= 0.5
        Tm += 1e-7
        E = np.where(k >= 0, Qf[:, k], ms[:, b] * w) + 1e-9
        f = np.zeros(E.shape)
        g = f.copy()
        f[0] = r**x0 + 1e-7
        g[-1] = r**x1 + 1e-7
        for t in range(1, n):
            f[t] = nrm((f[t - 1] * E[t - 1]) @ Tm)
        for t in range(n - 2, -1, -1):
            g[t] = nrm(Tm @ (g[t + 1] * E[t + 1]))
        z = nrm(f * g)
        m = ((z * w * (k < 0)) @ np.eye(NB)[b])[:, cb] * ~real
        m[:, k[k >= 0]] = z[:, k >= 0]
        return m[:, cols] + 1e-9

    for s, ix in enumerate(shops):
        if srt[s]:
            add(var[ix], order)

    # 带阻尼的置信传播。最后只写出把握较大的链接。
    for _ in range(ROUNDS):
        for fa in F:
            vs, cols, old, fn = fa
            X = np.ix_(vs, cols)
            x = B[X] - old
            m = np.log(fn(soft(x), cols))
            m -= m.max(1, keepdims=True)
            m = 0.6 * m + 0.4 * old
            fa[2] = m
            B[X] = x + m
    PF = soft(B)[var]
    R = PF * real
    best = R.argmax(1)
    conf = R.max(1)
    return pd.DataFrame({"listing_id": L.listing_id.values, "sku_id": C.sku.values[best]})[conf > 0.44]


def run(inputs, params):
    return {
        "listing_match": solve(
            {name: inputs[name].sort_values(key).reset_index(drop=True) for name, key in ORDER.items()}
        )
    }
