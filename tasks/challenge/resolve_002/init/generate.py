"""先造出市面上的全部单品，再让每家店按自己的习惯上架。主数据只收录其中一部分。"""

import random
from datetime import date, timedelta
from itertools import product

import pandas as pd

FRUIT = "草莓/士多啤梨 菠萝/凤梨 猕猴桃/奇异果 樱桃/车厘子 葡萄/提子 西柚/胡柚 柠檬 荔枝"
SAVORY = "番茄/西红柿 芝士/奶酪 烧烤/BBQ 海苔/紫菜 黄瓜/青瓜 香辣 孜然 芥末/山葵"
SWEET = "巧克力/朱古力 香草/云呢拿 抹茶 红豆/赤豆 椰子/椰香 焦糖 芝士/奶酪 草莓/士多啤梨"
CATEGORIES = {
    "气泡水/苏打水": (FRUIT, "ml", (330, 400, 480, 500)),
    "果汁/果饮": (FRUIT, "ml", (250, 300, 450, 500)),
    "果冻/啫喱": (FRUIT, "g", (150, 200, 250, 300)),
    "薯片/土豆片": (SAVORY, "g", (75, 100, 125, 150)),
    "锅巴/米脆": (SAVORY, "g", (150, 200, 250, 300)),
    "曲奇/饼干": (SWEET, "g", (200, 250, 400, 500)),
}
BRAND_CHARACTERS = "禾悦山川福鹿鲸麦云康源乐田森谷丰泉喜旺益佳宝"
NICKNAME_CHARACTERS = "胖圆呆萌憨甜酥糯熊猫兔鸭鹅虎狐獭"
SERIES = "轻享 臻选 畅爽 元气 经典 小时光 每日 匠心 纯萃 缤纷 悠然 满格 自在 初见 星期八 好心情"
FILLERS = "包邮 新货 网红 办公室 休闲 追剧 囤货 正品 特价 批发 宿舍 儿童 解馋"
PACKS = {2: ("两件装", "买一送一"), 3: ("三连包", "买二送一"), 6: ("半打", "六连包"), 12: ("一打", "十二件装")}
TRADITIONAL = {100: "二两", 150: "三两", 200: "四两", 250: "半斤", 300: "六两", 400: "八两", 500: "一斤"}
CRAWLS = [date(2024, 3, 4) + timedelta(21 * n) for n in range(8)]


def with_check_digit(digits):
    total = sum(int(digit) * (1 if n % 2 else 3) for n, digit in enumerate(reversed(digits)))
    return f"{digits}{-total % 10}"


def flipped(r, picture, bits):
    return picture ^ sum(1 << bit for bit in r.sample(range(64), bits))


def words(r, characters, count):
    return r.sample([a + b for a, b in product(characters, repeat=2) if a != b], count)


def market(r):
    skus, count = [], r.randint(12, 14)
    for brand, nickname in zip(words(r, BRAND_CHARACTERS, count), words(r, NICKNAME_CHARACTERS, count), strict=True):
        latin = "".join(r.choice("BDKLMNPRSTVZ") + r.choice("AEIOU") for _ in range(3))
        prefix, kinds = f"69{r.randrange(10**5):05}", r.sample(list(CATEGORIES), 2)
        items = iter(r.sample(range(10000, 99999), 100))
        for series in r.sample(SERIES.split(), r.randint(3, 4)):
            category = r.choice(kinds)
            flavors, unit, sizes = CATEGORIES[category]
            poster, unit_price, case = r.getrandbits(64), r.uniform(5, 12), r.choice([15, 20, 24])
            grid = product(r.sample(flavors.split(), r.randint(4, 6)), r.sample(sizes, r.randint(2, 3)))
            for flavor, net in grid:
                prices = [(date(2024, 1, 1), round(unit_price * net**0.85 / 10) * 10)]
                for n in sorted(r.sample(range(1, 8), r.choice([0, 0, 1, 1, 2]))):
                    price = round(prices[-1][1] * r.choice([0.94, 0.96, 1.04, 1.06, 1.09]) / 10) * 10
                    prices.append((CRAWLS[n] - timedelta(r.randint(1, 19)), price))
                skus.append(
                    {
                        "brands": (brand, latin, nickname),
                        "series": series,
                        "categories": category.split("/"),
                        "flavors": flavor.split("/"),
                        "net": net,
                        "unit": unit,
                        "case": case,
                        "barcode": with_check_digit(f"{prefix}{next(items)}"),
                        "prices": prices,
                        "poster": poster,
                        "pictures": [r.getrandbits(64) for _ in range(2)],
                        "wholesale": [r.randrange(10000, 99999) for _ in range(2)],
                    }
                )
    for sku, number in zip(skus, r.sample(range(100000, 999999), len(skus)), strict=True):
        sku["id"] = number if r.random() < 0.87 else None
    return skus


def quantity(r, sku, pack):
    net, unit = sku["net"], sku["unit"]
    large, chinese = ("kg", "克") if unit == "g" else ("L", "毫升")
    forms = [f"{net}{unit}", f"{net}{chinese}", f"{net / 1000:g}{large}", f"共{net * pack / 1000:g}{large}"]
    if unit == "g" and net in TRADITIONAL:
        forms.append(TRADITIONAL[net])
    size = r.choice(forms) if r.random() < 0.25 else ""
    if pack == 1:
        return size
    return f"{size} {r.choice([f'×{pack}', f'{pack}件', *PACKS.get(pack, ['整箱'] * 6)])}"


def title(r, sku, pack, brands):
    def sometimes(text, p):
        return text if r.random() < p else ""

    parts = [
        sometimes(r.choices(sku["brands"], [4, 3, 3])[0], 0.9),
        sometimes(sku["series"], 0.35),
        sometimes(r.choice(sku["flavors"]) + "味", 0.14),
        r.choice(sku["categories"]),
        *r.sample(FILLERS.split(), 2),
        sometimes(r.choice(["{}同款", "媲美{}", "{}平替"]).format(r.choice(brands)), 0.2),
    ]
    r.shuffle(parts)
    return f"{r.choice(['', ' ']).join(filter(None, parts))} {quantity(r, sku, pack)}".strip()


def shop_listings(r, number, skus):
    """店的各种习惯按编号轮换，所以每批数据里每种习惯都有。"""
    brands = sorted({sku["brands"][0] for sku in skus})
    carried = r.sample(brands, r.randint(3, 5))
    stock = [sku for sku in skus if sku["brands"][0] in carried and r.random() < 0.5]
    if number % 5 < 2:  # 按条码顺序批量上架
        stock.sort(key=lambda sku: sku["barcode"])
    else:
        r.shuffle(stock)
    markup, follows, box = r.uniform(0.7, 1.3), number % 4 > 0, r.randrange(0, 400, 10)
    grams_per_unit, letters = r.choice([1, 500, 1000]), "".join(r.sample("ABCDEFGHJK", 2))
    first_of_series = {}
    for sku in stock:
        pack = r.choice([1, 1, 2, 3, 6, 6, 12, sku["case"]])
        codes = [*sku["wholesale"] * 3, sku["barcode"][7:12]]
        code = codes[number % 19] if number % 19 < len(codes) else r.randrange(10000, 99999)
        barcode = sku["barcode"]
        if number % 7 == 0:  # 整个系列照抄同一个条码
            barcode = first_of_series.setdefault(sku["poster"], barcode)
        elif pack == sku["case"]:
            barcode = with_check_digit("1" + barcode[:12])
        picture = r.choices([r.choice(sku["pictures"]), sku["poster"], r.getrandbits(64)], [45, 20, 35])[0]
        grams = 1000 if number % 6 == 1 else pack * sku["net"] * 1.1 * r.gauss(1, 0.04) + box
        level, start, prices = markup * pack**0.95 * r.gauss(1, 0.05), r.randrange(4), []
        for crawled in CRAWLS[start : r.randint(start + 3, 10)]:
            listed = [price for since, price in sku["prices"] if since <= crawled][-1 if follows else 0]
            sale = r.uniform(0.75, 0.92) if r.random() < 0.12 else 1
            prices.append((crawled, round(listed * level * sale / 10) * 10))
        yield {
            "sku": sku,
            "prices": prices,
            "title": title(r, sku, pack, brands),
            "seller_code": [f"{letters}{code}", f"{letters}-{code}-{pack}", f"0{code}{letters[0]}"][number % 3],
            "barcode": barcode if r.random() < (0.7 if number % 7 == 0 else 0.03) else None,
            "ship_weight": round(grams / grams_per_unit, 0 if grams_per_unit == 1 else 2),
            "image_phash": f"{flipped(r, picture, r.randint(2, 5)):016x}",
        }


def generate(rng, params):
    r = random.Random(int(rng.integers(2**62)))
    skus, listings = market(r), []
    blocks = r.sample(range(600000, 700000), r.randint(38, 44))
    for number, name in enumerate(words(r, "东南西北金银大小新老万家", len(blocks))):
        shop, listing_id = name + r.choice(["食品专营店", "零食铺", "超市"]), blocks[number] * 10**6
        for listing in shop_listings(r, number, skus):
            listing_id += r.randint(1, 900)
            listings.append(listing | {"listing_id": listing_id, "shop_name": shop})
    r.shuffle(listings)
    known = sorted((sku for sku in skus if sku["id"]), key=lambda sku: sku["id"])
    master = [
        (s["id"], s["brands"][0], s["series"], s["categories"][0], s["flavors"][0], s["net"], s["unit"], s["case"])
        for s in known
    ]
    columns = ["sku_id", "brand", "series", "category", "flavor", "net_content", "net_unit", "case_pack"]
    frame = pd.DataFrame(listings)
    truth = frame[["listing_id"]].assign(sku_id=pd.array([each["sku"]["id"] for each in listings], "Int64"))
    return {
        "dim_sku": pd.DataFrame(master, columns=columns).assign(barcode=[sku["barcode"] for sku in known]),
        "dim_sku_price": pd.DataFrame(
            [(sku["id"], *price) for sku in known for price in sku["prices"]],
            columns=["sku_id", "effective_on", "list_price_fen"],
        ),
        "ods_listing": frame.drop(columns=["sku", "prices"]),
        "ods_listing_price": pd.DataFrame(
            [(each["listing_id"], *price) for each in listings for price in each["prices"]],
            columns=["listing_id", "crawled_on", "price_fen"],
        ),
        "qa_checked": truth.sample(300, random_state=rng),
        "true_match": truth,
    }
