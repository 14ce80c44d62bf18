"""每种线索给出一张“链接 × 单品”的对数似然表。店铺的习惯和链接之间的关系，用上一轮的后验反复估计。"""

from collections import defaultdict

import numpy as np
import pandas as pd

SYNONYMS = """草莓/士多啤梨 菠萝/凤梨 猕猴桃/奇异果 樱桃/车厘子 葡萄/提子 西柚/胡柚 番茄/西红柿 芝士/奶酪
烧烤/BBQ 海苔/紫菜 黄瓜/青瓜 芥末/山葵 巧克力/朱古力 香草/云呢拿 红豆/赤豆 椰子/椰香
气泡水/苏打水 果汁/果饮 果冻/啫喱 薯片/土豆片 锅巴/米脆 曲奇/饼干"""
PACKS = {"两件装": 2, "买一送一": 2, "三连包": 3, "买二送一": 3, "半打": 6, "六连包": 6, "一打": 12, "十二件装": 12}
GRAMS = {"二两": 100, "三两": 150, "四两": 200, "半斤": 250, "六两": 300, "八两": 400, "一斤": 500}
FAMILY = ["brand", "series", "category", "case_pack"]


def softmax(scores):
    odds = np.exp(np.maximum(scores - scores.max(1, keepdims=True), -60))
    return odds / odds.sum(1, keepdims=True)


def catalogue(skus):
    """每个系列都是“口味 × 净含量”的整张表，缺的格子就是主数据没收录的单品。"""
    grid = skus[[*FAMILY, "flavor"]].drop_duplicates().merge(skus[[*FAMILY, "net_content"]].drop_duplicates())
    grid = grid.merge(skus, how="left").sort_values([*FAMILY, "flavor", "net_content"], ignore_index=True)
    return grid.assign(family=grid.groupby(FAMILY).ngroup())


class Matcher:
    def __init__(self, inputs):
        self.listings = inputs["ods_listing"].sort_values(["shop_name", "listing_id"], ignore_index=True)
        self.skus = catalogue(inputs["dim_sku"])
        self.shop = pd.factorize(self.listings.shop_name)[0]
        self.missing, self.family = self.skus.sku_id.isna().to_numpy(), self.skus.family.to_numpy()
        self.net = self.skus.net_content.to_numpy(np.float32)
        self.brand = pd.factorize(self.skus.brand)[0]
        titles = self.listings.title
        for pair in SYNONYMS.split():
            titles = titles.str.replace(*pair.split("/")[::-1])
        brands = "|".join(self.skus.brand.unique())
        self.titles = titles.str.replace(f"媲美({brands})|({brands})(同款|平替)", " ", regex=True)
        written = self.titles.str.extract(r" (?:×(\d+)|(\d+)件)$").astype(float).max(axis=1)
        packs = written.fillna(self.titles.str.split().str[-1].map(PACKS)).fillna(1).to_numpy()
        whole_case = self.titles.str.endswith("整箱").to_numpy()
        self.pack = np.where(whole_case[:, None], self.skus.case_pack.to_numpy(), packs[:, None]).astype(np.float32)
        self.code = self.listings.seller_code.str.extract(r"([1-9]\d{4})")[0]
        self._prices(inputs)

    def mentions(self, column):
        codes, names = pd.factorize(self.skus[column])
        found = np.stack([self.titles.str.contains(name, regex=False) for name in names], 1)
        return np.where(found.any(1, keepdims=True) & ~found, np.float32(-9), np.float32(0))[:, codes]

    def from_title(self):
        score = sum(self.mentions(column) for column in ("brand", "series", "category", "flavor"))
        size = self.titles.str.extract(r"(共?)([\d.]+)(kg|L|g|ml|克|毫升)")
        amount = size[1].astype(float) * np.where(size[2].isin(["kg", "L"]), 1000, 1)
        amount = amount.fillna(self.titles.str.extract(f"({'|'.join(GRAMS)})")[0].map(GRAMS)).to_numpy()[:, None]
        expected = np.where((size[0] == "共").to_numpy()[:, None], self.pack, 1) * self.net
        score -= 9 * (np.abs(amount - expected) > 0.6)
        return score - 9 * ((self.pack > 12) & (self.pack != self.skus.case_pack.to_numpy()))

    def from_codes(self):
        item = self.skus.barcode.str[:12].to_numpy()
        given = self.listings.barcode.str[-13:-1]
        exact = given.to_numpy()[:, None] == item
        exact &= ~self.missing
        copies = given.groupby([self.shop, given]).transform("size").groupby(self.shop).transform("max") > 1
        family = np.where(exact.any(1), self.family[exact.argmax(1)], -1)[:, None] == self.family
        maker = self.skus.barcode.str[:7].groupby(self.brand).transform("first").to_numpy()
        score = np.float32(9) * (given.str[:7].to_numpy()[:, None] == maker) + np.float32(9) * family
        honest = (given.notna() & ~copies).to_numpy()[:, None]
        score += 9 * (honest & np.where(exact.any(1, keepdims=True), exact, self.missing))
        first = (~given.to_frame().assign(shop=self.shop).duplicated()).to_numpy()[:, None]
        score += 1.5 * (exact & first)
        tail = (self.code.to_numpy()[:, None] == self.skus.barcode.str[7:12].to_numpy()) & ~self.missing
        uses_tails = (pd.Series(tail.any(1)).groupby(self.shop).transform("mean") > 0.4).to_numpy()[:, None]
        return score + 12 * (uses_tails & np.where(tail.any(1, keepdims=True), tail, self.missing))

    def _prices(self, inputs):
        seen = inputs["ods_listing_price"].pivot(index="listing_id", columns="crawled_on", values="price_fen")
        listed = inputs["dim_sku_price"].pivot(index="effective_on", columns="sku_id", values="list_price_fen")
        listed = listed.ffill().reindex(seen.columns, method="ffill").T.reindex(self.skus.sku_id).to_numpy(float)
        seen, listed = np.log(seen.reindex(self.listings.listing_id).to_numpy(np.float32)), np.log(listed)
        first = pd.Series(listed[:, 0]).groupby([self.family, self.net]).transform("median").to_numpy()
        listed = np.where(self.missing[:, None], first[:, None], listed).astype(np.float32)
        # 促销只会压低价格，所以与建议价之比的最大值就是平时的加价。
        level = np.full(self.pack.shape, -99, np.float32)
        for t in range(seen.shape[1]):
            level = np.fmax(level, seen[:, t, None] - listed[:, t])
        slack = 0.002 + 10 / np.exp(np.nanmax(seen, 1, keepdims=True))
        moves = np.zeros_like(level)
        for t in range(seen.shape[1]):
            under = level - seen[:, t, None] + listed[:, t]
            moves += np.where(under > slack, np.where(under > 0.075, np.float32(-4.5), np.float32(-8)), np.float32(0))
        top = np.nanmax(seen, 1, keepdims=True)
        stepped = ((top - seen > 0.02) & (top - seen < 0.075)).any(1)
        follows = (pd.Series(stepped).groupby(self.shop).transform("mean") > 0.06).to_numpy()[:, None]
        # 没收录的单品不知道何时调价，取所有单品的平均。
        moves[:, self.missing] = np.log(np.exp(moves[:, ~self.missing]).mean(1, keepdims=True))
        self.moves = np.where(follows, moves, 0)
        self.markup = np.where(follows, level, top - listed[:, 0]) - 0.95 * np.log(self.pack)

    def by_shop(self, values, sure):
        return pd.Series(np.where(sure, values, np.nan)).groupby(self.shop).transform("median").to_numpy(np.float32)

    def from_shop_habits(self, belief):
        rows, best = np.arange(len(belief)), belief.argmax(1)
        sure = belief.max(1) >= self.by_shop(belief.max(1), True) - 1e-4
        off = self.markup - self.by_shop(self.markup[rows, best], sure)[:, None]
        score = np.maximum(-((off / 0.055) ** 2) / 2, -8)
        goods, weight = 1.1 * self.pack * self.net, self.listings.ship_weight.to_numpy(np.float32)
        ratio, units = self.by_shop(goods[rows, best] / weight, sure), np.float32([1, 500, 1000])
        grams = weight * units[(ratio > 20).astype(int) + (ratio > 540)]
        light = sure & (goods[rows, best] <= self.by_shop(goods[rows, best], sure))
        grams -= self.by_shop(grams - goods[rows, best], light)
        fit = np.maximum(-(((grams[:, None] - goods) / (0.042 * goods + 6)) ** 2) / 2, -8)
        real = pd.Series(weight).groupby(self.shop).transform("nunique").to_numpy() > 3
        return score + fit * real[:, None]

    def picture_groups(self):
        bits = np.unpackbits(np.frombuffer(bytes.fromhex("".join(self.listings.image_phash)), np.uint8))
        signs = 2 * bits.reshape(-1, 64).astype(np.float32) - 1
        distance = (64 - signs @ signs.T) / 2
        return (distance <= 10).argmax(1)

    def from_group(self, groups, belief, whole_family):
        """同组的链接卖同一个单品；或者以 whole_family 的概率，只是同一个系列。"""
        shared = np.flatnonzero(np.bincount(groups)[groups] > 1)
        shared = shared[np.argsort(groups[shared], kind="stable")]
        _, starts, group = np.unique(groups[shared], return_index=True, return_inverse=True)
        own, member = belief[shared] + 1e-5, np.eye(self.family.max() + 1, dtype=np.float32)[self.family]

        def others(likelihood):
            return np.add.reduceat(likelihood, starts)[group] - likelihood

        one, family = others(np.log(own)), others(np.log(own @ member / member.sum(0)))[:, self.family]
        top = np.maximum(one.max(1), family.max(1))[:, None]
        odds = np.exp(np.maximum(one - top, -30)) + whole_family * np.exp(np.maximum(family - top, -30))
        score = np.zeros_like(belief)
        score[shared] = np.log(odds + 1e-4)
        return score

    def from_upload_order(self, belief):
        """不少店按条码顺序批量上架。对每家店做一遍前向后向算法。"""
        known = np.flatnonzero(~self.missing)
        known = known[np.argsort(self.skus.barcode.to_numpy()[known])]
        score, brands = np.zeros_like(belief), np.eye(self.brand.max() + 1, dtype=np.float32)[self.brand]
        for shop in range(self.shop.max() + 1):
            rows = np.flatnonzero(self.shop == shop)
            by_brand = belief[rows] @ brands
            carried = np.minimum(by_brand.sum(0) / 8, 1) ** 3
            score[rows] = np.log(carried + 1e-3)[self.brand]
            if (by_brand[1:] * by_brand[:-1]).sum(1).mean() < 0.55:
                continue
            stocked = known[carried[self.brand[known]] > 0.5]
            own, absent = belief[np.ix_(rows, stocked)] + 1e-6, belief[rows][:, self.missing].sum(1)
            gap = np.arange(len(stocked)) - np.arange(len(stocked))[:, None]
            step = np.where(gap > 0, 0.5 ** np.abs(gap), 0) + 1e-6
            before, after = np.ones(own.shape), np.ones(own.shape)
            for n in range(1, len(rows)):
                new = before[n - 1] @ step * own[n - 1] + before[n - 1] * absent[n - 1] * 0.03
                before[n] = new / new.sum()
                new = step @ (after[-n] * own[-n]) + after[-n] * absent[-n] * 0.03
                after[-n - 1] = new / new.sum()
            here, skipped = before @ step * after, before * after * 0.03
            odds = np.zeros((len(rows), belief.shape[1]))
            odds[:, stocked] = here
            odds[:, self.missing] = (skipped @ brands[stocked])[:, self.brand[self.missing]]
            score[rows] = np.log(odds / odds.max(1, keepdims=True) + 1e-4)
        return score

    def from_rivals(self, belief):
        """一家店不会把同一个单品上架两次。"""
        free = np.log(1.02 - belief)
        return np.add.reduceat(free, np.flatnonzero(np.diff(self.shop, prepend=-1)))[self.shop] - free


def run(inputs, params):
    m = Matcher(inputs)
    fixed = (m.from_title() + m.from_codes() + m.moves).astype(np.float32)
    checked = inputs["qa_checked"].set_index("listing_id").sku_id.astype(float).fillna(0)
    answer = m.listings.listing_id.map(checked).to_numpy()[:, None]
    fixed += 25 * (answer == m.skus.sku_id.fillna(0).to_numpy())
    pictures, codes = m.picture_groups(), pd.factorize(m.code)[0]
    clues = {
        "picture": lambda belief: m.from_group(pictures, belief, 0.15),
        "code": lambda belief: m.from_group(codes, belief, 0.002),
        "order": m.from_upload_order,
        "rivals": m.from_rivals,
    }
    total, said = fixed.copy(), defaultdict(int)
    for _ in range(5):
        habits = m.from_shop_habits(softmax(total))
        total += habits - said["habits"]
        said["habits"] = habits
        for name, clue in clues.items():
            total -= said[name]
            said[name] = clue(softmax(total))
            total += said[name]
    belief = softmax(total)
    best = belief.argmax(1)
    matched = m.listings[["listing_id"]].assign(sku_id=m.skus.sku_id.astype("Int64").array[best])
    return {"listing_match": matched[belief.max(1) > 0.4]}
