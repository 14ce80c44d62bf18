"""一家快运公司两个来月的业务。各级别的数据相同，手工录入的字段带有常见的写法和错误。"""

import json
import random
from datetime import date, datetime, time, timedelta
from decimal import Decimal
from itertools import permutations

import pyarrow as pa

HUBS = [
    ("杭州", "浙江", 1, 120.2, 30.3),
    ("绍兴", "浙江", 1, 120.5, 30.1),
    ("上海", "上海", 1, 121.4, 31.2),
    ("武汉", "湖北", 2, 114.3, 30.6),
    ("成都", "四川", 3, 104.1, 30.7),
]
PRODUCTS = {"标快": 10, "特快": 16, "经济": 7, "冷链": 22}
GOODS = ["文件", "衣服", "图书", "手机", "手机壳", "锂电池", "洗衣液", "水果", "食用油", "红酒", "酒杯", "陶瓷", None]
OFFERS = ["满30减5", "满20减5", "每满10减2", "立减4", "立减12", "8.5折", "7折封顶10", "免首重", "上门取件"]
WORDS = [
    "非常满意",
    "不满意",
    "满意",
    "谢谢",
    "快递",
    "很快",
    "不快",
    "太慢",
    "不慢",
    "丢了",
    "没丢",
    "要投诉",
    "打12305",
]
TAX_CHARS = "0123456789ABCDEFGHJKLMNPQRTUWXY"
HISTORY = 25
"""月初之前有几天的业务。"""


def generate(rng, params):
    world = World(random.Random(int(rng.integers(2**62))), date.fromisoformat(f"{params['month']}-01"))
    for part in (calendar, sites, people, customers, tariffs, parcels, fleet, money, service, stores):
        part(world, world.r)
    return {name: pa.Table.from_pylist(rows) for name, rows in world.tables.items()}


class World:
    def __init__(self, r, first):
        self.r, self.first, self.start, self.tables, self.ids = r, first, datetime.combine(first, time()), {}, {}

    def add(self, table, key, **row):
        """主键是随机的，不反映先后。"""
        taken = self.ids.setdefault(table, {0})
        number = 0
        while number in taken:
            number = self.r.randint(1, 999 if table == "site" else 99999)
        taken.add(number)
        self.tables.setdefault(table, []).append(row := {key: number, **row})
        return row

    def day(self, low, high):
        return self.first + timedelta(self.r.randint(low, high))

    def moment(self, low, high, opens=7, closes=22):
        return self.start + timedelta(self.r.randint(low, high), self.r.randrange(opens * 3600, closes * 3600))

    def maybe(self, value, absent=0.1):
        return None if self.r.random() < absent else value

    def decimal(self, low, high, places=2):
        return Decimal(self.r.randint(round(low * 10**places), round(high * 10**places))).scaleb(-places)

    def digits(self, count):
        return "".join(self.r.choices("0123456789", k=count))


def calendar(w, r):
    days = {}
    for start in (w.day(-22, -12), w.day(6, 18), w.day(34, 42)):
        days |= {start + timedelta(n): "休" for n in range(3)}
        days[start + timedelta(3 + (3 - start.weekday()) % 7)] = "班"
    w.tables["holiday"] = [{"on_day": day, "kind": kind} for day, kind in days.items()]


def sites(w, r):
    def site(name, kind, parent, place, spread=0.0):
        _, province, belt, lng, lat = place
        located = kind != "网点" or r.random() < 0.88
        return w.add(
            "site",
            "site_id",
            site_name=name,
            kind=kind,
            parent_id=parent and parent["site_id"],
            province=province,
            belt=belt,
            franchise=kind == "网点" and r.random() < 0.65,
            rent=w.maybe(w.decimal(300, 9000)),
            lng=w.decimal(lng - spread, lng + spread, 5) if located else None,
            lat=w.decimal(lat - spread, lat + spread, 5) if located else None,
        )

    head = site("总部", "总部", None, HUBS[2])
    regions = [site("华东大区", "大区", head, HUBS[0]), site("中西大区", "大区", head, HUBS[3])]
    w.hubs, w.outlets, w.hub_of = [], [], {}
    for place in HUBS:
        w.hubs.append(hub := site(f"{place[0]}分拨", "分拨", regions[place[2] > 1], place, 0.02))
        own = []
        for n, name in enumerate(r.sample(["城东", "城西", "城南", "城北", "高新", "老街", "大学城", "港区"], 6)):
            near = HUBS[1 - HUBS.index(place)] if n == 0 and place in HUBS[:2] else place
            own.append(site(place[0] + name, "网点", r.choice(own[1:]) if n > 3 else hub, near, 0.15))
            if n == 0:
                own[0].update(
                    lng=w.decimal(near[3] - 0.05, near[3] + 0.05, 5), lat=w.decimal(near[4], near[4] + 0.05, 5)
                )
            w.hub_of[own[-1]["site_id"]] = hub["site_id"]
        w.outlets += own


def people(w, r):
    posts = [("快递员", s) for s in w.outlets] + [("分拣员", s) for s in w.hubs * 3]
    posts += [("司机", s) for s in w.hubs * 2] + [("客服", w.tables["site"][n % 3]) for n in range(6)]
    posts += [("仓管", s) for s in r.choices(w.tables["site"], k=50)]
    w.staff, card = {}, None
    for post, site in posts:
        born = w.day(-22500, -7500).strftime("%Y%m%d")
        body = f"330{w.digits(3)}{r.choices([born, born[:4] + '0230'], [95, 5])[0]}{w.digits(3)}"
        check = "10X98765432"[sum(int(d) << (17 - n) for n, d in enumerate(body)) % 11]
        old = body[:6] + body[8:] if born < "2000" else body + check
        cards = [body + check, f"{body[:6]} {body[6:]}{check.lower()}", old, body + "7", body, None, card]
        card = r.choices(cards, [55, 10, 12, 8, 4, 5, 6])[0]
        hired = w.day(*r.choice([(-140, 10), (-700, -100), (-1100, -970), (-2190, -2070), (-8000, -400)]))
        peers = w.staff.setdefault(post, [])
        peers.append(
            w.add(
                "staff",
                "staff_id",
                staff_name=r.choice("王李张刘陈杨黄赵") + "".join(r.sample("伟芳敏静磊洋艳勇", r.randint(1, 2))),
                id_card=card,
                site_id=site["site_id"],
                post=post,
                hired=hired,
                left_on=w.maybe(max(hired, w.day(-6, 36)), 0.8),
                base_pay=w.maybe(Decimal(r.randint(44, 220) * 50), 0.06),
                mentor=w.maybe(r.choice(peers[-4:])["staff_id"], 0.2) if peers else None,
            )
        )


def customers(w, r):
    w.mobiles = [f"1{r.choice('3589')}{w.digits(9)}" for _ in range(260)]
    for n in range(110):
        if n % 3 == 0 or r.random() < 0.4:
            trade = (
                r.choice(["恒", "瑞", "鑫", "宏", "嘉", "百"])
                + r.choice("达丰源通盛隆")
                + r.choice(["电子", "服饰", "食品", "商贸"])
            )
            body = f"91{w.digits(6)}" + "".join(r.choices(TAX_CHARS, k=9))
            tax_no = body + TAX_CHARS[-sum(TAX_CHARS.index(c) * 3**k for k, c in enumerate(body)) % 31]
            phone, home = w.mobiles[n], r.choice(w.outlets)
        acct = r.choice(["622202", "622202", "622202", "621700", "622848"]) + w.digits(r.choice([9, 12]))
        acct += str(-sum(sum(divmod(int(d) * (2 - k % 2), 10)) for k, d in enumerate(acct[::-1])) % 10)
        accounts = [acct, f"{acct[:4]} {acct[4:8]}-{acct[8:]}", acct[:-1] + "0", acct[:-1], "", None]
        w.add(
            "customer",
            "cust_id",
            cust_name=r.choice(["", "杭州", "上海市", "武汉", "e"])
            + trade
            + r.choice(["", "有限公司", "商行", "（二部）", " 旗舰店", "(A)股份有限公司"]),
            phone=r.choices(
                [phone, f"+86 {phone[:3]}-{phone[3:]}", w.mobiles[n + 110], w.mobiles[-1], None], [55, 10, 20, 7, 8]
            )[0],
            tax_no=r.choices([tax_no, f" {tax_no.lower()}", tax_no[:-1] + "0", tax_no[:15], None], [45, 10, 10, 5, 30])[
                0
            ],
            site_id=r.choice([home, home, r.choice(w.outlets)])["site_id"],
            signed_on=w.day(*r.choice([(-1500, -300), (-365, 20), (-100, -20)])),
            terms=r.choice(["月结", "月结", "预付", "预付", "现结"]),
            discount=r.choice([None, None, "", "85折", "9折", "8.8折", "0.85", "0.925", "减2", "减3.5", "95"]),
            credit=w.maybe(Decimal(r.randint(1, 30) * 100), 0.2),
            referrer=None,
            bank_acct=r.choices(accounts, [65, 15, 8, 4, 3, 5])[0],
        )
    for customer in w.tables["customer"]:
        customer["referrer"] = w.maybe(r.choice(w.tables["customer"][:40])["cust_id"], 0.5)


def tariffs(w, r):
    for product, fee in PRODUCTS.items():
        change = w.day(8, 20)
        for zone in [2, 3] if product == "冷链" else [None, *r.sample([1, 2, 3, 4], 3)]:
            for since, until in [(w.day(-400, -100), r.choice([change, None, change - timedelta(1)])), (change, None)]:
                w.add(
                    "price",
                    "price_id",
                    product=product,
                    zone_no=zone,
                    valid_from=since,
                    valid_to=until,
                    first_fee=fee + (zone or 3) + w.decimal(-1, 1, 1),
                    step_kg=Decimal(r.choice(["0.5", "1.0", "1.0"])),
                    step_fee=w.decimal(1, 2.5),
                )
    for a, b in r.sample(list(permutations(w.hubs, 2)), 10) * 2:
        if r.random() < 0.7:
            km = r.randint(120, r.choice([330, 330, 500]))
            times = [
                f"{r.randint(0, 23)}:{r.choice(['00', '30'])}{r.choice(['', '', '', '停'])}"
                for _ in range(r.randint(1, 3))
            ]
            w.add(
                "lane",
                "lane_id",
                from_site=a["site_id"],
                to_site=b["site_id"],
                km=km,
                drive_min=km // 35 * 30 + 30,
                departs=r.choices([r.choice([",", "，", ", "]).join(times), "", None], [80, 10, 10])[0],
                toll=w.maybe(w.decimal(50, 400)),
            )


def address(w, r, site):
    province = r.choices([site["province"], "江苏", ""], [75, 7, 18])[0]
    town = "" if province == "上海" else r.choice([site["site_name"][:2] + "市"] * 4 + [""])
    houses = [
        str(r.randint(1, 400)),
        str(r.randint(1, 99)),
        "１２８",
        "十二",
        "二十",
        "三十五",
        "一百零五",
        "三〇七",
        "两百",
    ]
    road = (
        r.choice(["人民路", "解放大道", "中山北路", "市心路", "园区路", "府前街"])
        + r.choice(houses[:2] * 3 + houses)
        + "号"
    )
    parts = [
        province + r.choice(["市" if province == "上海" else "省", ""]) if province else "",
        town,
        r.choice(["新城区", "滨江区", "长安县", "经济开发区", ""]),
        r.choices([road, "东风村三组", "幸福小区"], [88, 6, 6])[0],
        r.choice(["", "3幢201", "－a座", "阳光小区５栋", "（放门口）", "(急)2楼(勿放柜)"]),
    ]
    return w.maybe(r.choice(["", "", " ", "，"]).join(parts), 0.02)


def declaration(w, r):
    if r.random() < 0.82:
        return r.choice([None, None, "{}", '{"tags": ["items"]}', '{"source": "小程序"}'])
    items = []
    for _ in range(r.choice([0, 1, 1, 1, 2, 2, 3])):
        name, code = r.choice(
            [
                ("奶粉", "1901.10"),
                ("面霜", "3304.9900"),
                ("清酒", "2206"),
                ("果汁", "2202"),
                ("手表", "9102.11"),
                ("画册", "49"),
                ("玩具", "950300"),
            ]
        )
        price = r.choice([r.randint(5, 300), r.randint(50, 4000) / 10, str(r.randint(100, 1500)), 300])
        item = {
            "name": r.choice([name, {"zh": name, "en": "goods"}, {"zh": None, "en": "goods"}]),
            "price": w.maybe(price, 0.05),
        }
        optional = {
            "hs": (code, 0.9),
            "qty": (r.choice([1, 2, "3", 2.5, None]), 0.6),
            "gift": (r.choice([True, True, "true", False]), 0.2),
        }
        optional["ccy"] = (r.choice(["USD", "hkd", "JPY", "CNY", None]), 0.5)
        items.append(item | {key: value for key, (value, share) in optional.items() if r.random() < share})
    doc = {"items": items[0] if len(items) == 1 and r.random() < 0.4 else items}
    optional = {
        "buyer": ({"id": r.choice("Gg") + str(r.randint(7001, 7030))}, 0.92),
        "defaults": (r.choice([{"ccy": "USD"}, {"ccy": "HKD", "qty": 2}, {"hs": "85"}]), 0.4),
        "tags": (r.sample(["包税", "直邮", "保税仓"], r.randint(0, 2)), 0.6),
    }
    return json.dumps(
        doc | {key: value for key, (value, share) in optional.items() if r.random() < share}, ensure_ascii=False
    )


def waybill_number(r, block, serial):
    digits = f"{block:03}{serial:05}"
    no = (
        "SD"
        + digits
        + "50987654321"[sum(int(d) * k for d, k in zip(digits, [8, 6, 4, 2, 3, 5, 9, 7], strict=True)) % 11]
    )
    typed = [no, no.lower(), no.replace("0", "O"), f"{no[:5]}-{no[5:]}", no[:8] + no[9] + no[8] + no[10], no[:-1]]
    return r.choices(typed, [92, 1, 2, 1, 3, 1])[0]


def parcels(w, r):
    senders, orders = w.tables["customer"], []
    for _ in range(800):
        n = min(r.randrange(len(senders)), r.randrange(len(senders) + 30))
        created = w.moment(r.choice([-HISTORY, 0]), 31).replace(second=0)
        created = r.choices([created, created.replace(minute=0)], [85, 15])[0]
        target, phone = w.outlets[min(r.randrange(30), r.randrange(45)) * 7 % 30], r.choice(w.mobiles)
        if n < 12 and r.random() < 0.3:
            phone = w.mobiles[n ^ 3]
        for _ in range(r.choices([1, 2, 3, 5], [84, 6, 6, 4])[0]):
            orders.append((created, senders[n], target, phone))
            created += timedelta(minutes=r.choice([0, 5, 20, 30, 40]))
    serials = {site["site_id"]: r.randint(100, 9000) for site in w.outlets}
    couriers = {person["site_id"]: person["staff_id"] for person in w.staff["快递员"]}
    for created, sender, target, phone in sorted(orders, key=lambda order: order[0]):
        block = r.choices([sender["site_id"], r.choice(w.outlets)["site_id"]], [97, 3])[0]
        serials[block] += r.choices([1, 2, 5, 0, -3, 50, 51], [80, 7, 5, 3, 3, 1, 1])[0]
        product = r.choices(list(PRODUCTS), [50, 20, 20, 10])[0]
        weight = w.decimal(*r.choices([(0.05, 0.12), (0.3, 3), (3, 8), (8, 35)], [5, 45, 38, 12])[0])
        sides = [str(r.randint(8, 45)) + r.choice(["", "", "", ".5"]) for _ in range(r.choice([3] * 9 + [2]))]
        phones = [
            phone,
            f"+86 {phone}",
            f"{phone[:3]}-{phone[3:7]}-{phone[7:]}",
            f"{phone}转{w.digits(4)}",
            f"0571-{phone[3:]}",
            phone[:9],
            "",
            None,
        ]
        bill = w.add(
            "waybill",
            "wb_id",
            wb_no=waybill_number(r, block, serials[block]),
            cust_id=r.choices([sender["cust_id"], 100000], [99, 1])[0],
            from_site=sender["site_id"],
            to_site=target["site_id"],
            product=product,
            created=created,
            weight=weight,
            dims=w.maybe(r.choice("xxx**×X").join(sides) + r.choice([""] * 9 + ["cm"]), 0.4),
            declared=w.maybe(Decimal(r.choice([100, 500, 1000, 3000, r.randint(50, 4000)])), 0.8),
            cod=w.maybe(r.choice([Decimal(0), Decimal(200), w.decimal(20, 900), w.decimal(20, 2500)]), 0.75),
            freight=PRODUCTS[product] + round(weight * 2) + w.decimal(0, 5, r.choice([0, 1, 2])),
            courier_id=w.maybe(couriers[target["site_id"]], 0.03),
            address=address(w, r, target),
            phone=r.choices(phones, [72, 5, 5, 5, 4, 2, 2, 5])[0],
            goods=r.choice(GOODS),
            extra=declaration(w, r),
        )
        scans(w, r, bill)


def scans(w, r, bill):
    origin, target = bill["from_site"], bill["to_site"]
    hubs = list(dict.fromkeys([w.hub_of[origin], w.hub_of[target]]))
    if r.random() < 0.05:
        hubs.insert(1, r.choice(w.hubs)["site_id"])
    steps = [
        ("揽收", origin),
        ("发出", origin),
        *((op, hub) for hub in hubs for op in ("到达", "发出")),
        ("到达", target),
    ]
    steps += [("问题", target)] * (r.random() < 0.04) + [("派送", target)]
    steps += [("问题", target), ("派送", target)] * r.choices([0, 1, 2], [88, 9, 3])[0]
    signer = r.choices([target, r.choice(w.outlets)["site_id"]], [96, 4])[0]
    steps += r.choices([[("签收", signer)], [("问题", target), ("退回", target)], []], [92, 5, 3])[0]
    at, pace = bill["created"], r.choices([60, 420, 900], [4, 76, 20])[0]
    real = max(
        round(bill["weight"] * Decimal(r.choice(["1"] * 12 + ["1.03", "1.3", "0.9", "0.4"])), 2), Decimal("0.01")
    )
    for op, site in steps:
        at += timedelta(seconds=r.randint(0, 60 * (pace if op != "揽收" else 150)) * (12 if r.random() < 0.01 else 1))
        for again in range(r.choices([0, 1, 2], [4, 93, 3])[0]):
            when = at + timedelta(minutes=again * r.choice([0, 3, 10, 25]))
            weight = w.maybe(real + w.decimal(0, 0.03), 0.25) if op == "到达" else None
            w.add("scan", "scan_id", wb_id=bill["wb_id"], site_id=site, op=op, scan_at=when, weight=weight)
    if r.random() < 0.3:
        taken = at + timedelta(
            minutes=r.choice([r.randint(5, 1200), 1080, r.randint(600, 4000), r.randint(3000, 9000)])
        )
        put = at - timedelta(minutes=r.choice([0, 0, -4]))
        w.add(
            "locker",
            "stay_id",
            site_id=target,
            wb_id=bill["wb_id"],
            box=r.choice("小小中大"),
            put_at=put,
            take_at=w.maybe(taken, 0.04),
        )


def fleet(w, r):
    for n in range(40):
        bought = w.day(-2600, 10)
        sold = max(bought, w.day(*r.choice([(0, 27), (-200, 50)]))) if n % 5 == 4 else None
        cost = w.decimal(60000, 380000)
        car = w.add(
            "vehicle",
            "vehicle_id",
            plate=f"{r.choice('浙沪鄂川')}A{w.digits(5)}",
            site_id=r.choice(w.hubs if n < 36 else w.outlets)["site_id"],
            load_kg=r.choice([1800, 4500, 8000, 12500]),
            tank_l=w.maybe(r.choice([120, 160, 200])),
            bought=bought,
            cost=cost,
            life_months=r.choice([48, 54, 60, 72, 96]),
            method=r.choice(["直线", "双倍余额", "年数总和", None]),
            sold_on=sold,
            sold_for=sold and w.maybe(round(cost * w.decimal(0.05, 0.7), 2), 0.25),
        )
        odo, at = r.randint(5000, 300000), w.moment(-HISTORY, -15)
        while n < 36 and at < w.start + timedelta(33):
            km = r.randint(250, 800)
            odo, at = odo + km, at + timedelta(minutes=r.randint(2000, 11000))
            litres = round(
                km
                * (14 + car["load_kg"] * Decimal("0.0014"))
                * r.choice([w.decimal(0.85, 1.12)] * 6 + [w.decimal(0.4, 1.6)])
                / 100,
                2,
            )
            w.add(
                "refuel",
                "refuel_id",
                vehicle_id=car["vehicle_id"],
                fill_at=at,
                litres=litres,
                amount=round(litres * r.choice([w.decimal(7, 7.5)] * 8 + [w.decimal(7.6, 8.6)]), 2),
                odo=r.choices([odo, odo - 1000, None], [92, 4, 4])[0],
                filled=r.choices([True, False, None], [78, 15, 7])[0],
            )
    for driver in w.staff["司机"]:
        at, cars, haste = (
            w.moment(-6, -1).replace(second=0),
            r.sample(w.tables["vehicle"], 4),
            r.choice([0.02, 0.1, 0.3]),
        )
        while at < w.start + timedelta(32):
            lane, car = r.choice(w.tables["lane"]), r.choice(cars)
            minutes = round(lane["drive_min"] * (r.uniform(0.6, 0.8) if r.random() < haste else r.uniform(0.85, 1.1)))
            trip = w.add(
                "trip",
                "trip_id",
                vehicle_id=car["vehicle_id"],
                driver_id=driver["staff_id"],
                lane_id=lane["lane_id"],
                depart_at=at,
                arrive_at=w.maybe(at + timedelta(minutes=minutes), 0.05),
                km=w.maybe(lane["km"] + r.randint(-15, 5)),
                load_kg=w.maybe(round(car["load_kg"] * r.uniform(0.5, 1 + haste))),
            )
            if r.random() < 0.25:
                probes(w, r, trip, minutes)
            at += timedelta(
                minutes=minutes + (r.choice([10, 20, 45, 200]) if r.random() < haste else r.randint(600, 3400))
            )


def probes(w, r, trip, minutes):
    at, celsius, swing = 0, r.randint(30, 100), r.choice([6, 12, 22])
    for _ in range(r.choice([4, 40, 40, 40, 40, 40])):
        if (at := at + r.choices([10, 5, 0, 35, 70], [80, 10, 4, 4, 2])[0]) > minutes:
            break
        celsius += r.randint(-swing, swing) + (50 - celsius) // 8
        shown = r.choices([celsius, celsius + 90, celsius - 85, -999], [93, 3, 2, 2])[0]
        read_at = trip["depart_at"] + timedelta(minutes=at)
        w.add(
            "probe",
            "probe_id",
            trip_id=trip["trip_id"],
            read_at=read_at,
            celsius=w.maybe(Decimal(shown).scaleb(-1), 0.02),
        )


def money(w, r):
    for customer in w.tables["customer"][:70]:
        for _ in range(r.randint(1, 7)):
            issued = w.day(-300, 33)
            amount = r.choice([Decimal(500), w.decimal(3, 1500), w.decimal(100, 1500)]) * r.choices([1, -1], [93, 7])[0]
            due = w.maybe(issued + timedelta(r.choice([15, 30, 60])), 0.3)
            number = w.add("invoice", "inv_id", cust_id=customer["cust_id"], issued=issued, due=due, amount=amount)[
                "inv_id"
            ]
            for _ in range(r.choice([0, 0, 1, 1, 1, 2])):
                other = r.choice(w.tables["invoice"])["inv_id"]
                w.add(
                    "payment",
                    "pay_id",
                    cust_id=w.maybe(customer["cust_id"]),
                    paid_on=issued + timedelta(r.randint(-3, 70)),
                    amount=r.choice([amount, amount, amount - 3, round(amount / 2, 2), w.decimal(50, 900)]),
                    memo=r.choice(
                        [None, "运费", "货款", f"ZD{number}", f"付zd-{number:05}号", f"ZD{other}、ZD{number}"]
                    ),
                )
    for bill in w.tables["waybill"]:
        if bill["cod"] and bill["courier_id"] and r.random() < 0.85:
            amount = r.choices([bill["cod"], round(bill["cod"], -2), -bill["cod"]], [70, 27, 3])[0]
            at = bill["created"] + timedelta(minutes=r.randint(1500, 9000))
            w.add("remit", "remit_id", staff_id=bill["courier_id"], remit_at=at, amount=amount)
    for customer in w.tables["customer"][:80]:
        for _ in range(r.randint(0, 5)):
            since = w.day(-25, 34)
            w.add(
                "coupon",
                "coupon_id",
                cust_id=customer["cust_id"],
                offer=r.choice(OFFERS) + r.choice(["", "", "×2", "×3"]),
                product=r.choice([None, None, None, "标快", "标快、特快", "经济"]),
                valid_from=since,
                valid_to=w.maybe(since + timedelta(r.choice([7, 15, 45])), 0.4),
            )


def service(w, r):
    bills = w.tables["waybill"]
    for bill in r.sample(bills, 170):
        for _ in range(r.choice([1, 1, 2, 3])):
            w.add(
                "claim",
                "claim_id",
                wb_id=r.choices([bill["wb_id"], 100000], [97, 3])[0],
                kind=r.choices(["丢失", "破损", "延误", "少件"], [30, 45, 20, 5])[0],
                filed_at=bill["created"] + timedelta(minutes=r.randint(30, 60 * r.choice([40, 100, 250, 900]))),
                asked=w.maybe(w.decimal(10, r.choice([200, 3000]), r.choice([0, 2]))),
                damage_pct=r.choice([None, 0, 3, 100, *r.sample(range(5, 100), 8)]),
            )
    for _ in range(45):
        rush, about = w.moment(-2, 31, 8, 20), r.sample(bills, 6)
        for _ in range(r.randint(2, 14)):
            called = rush + timedelta(seconds=r.randint(0, 1500))
            w.add(
                "ticket",
                "ticket_id",
                wb_id=w.maybe(r.choice(about)["wb_id"]),
                called_at=called,
                talk_sec=r.randint(30, 420),
                patience=w.maybe(r.choice([30, 60, 120, 300]), 0.2),
                topic=r.choice(["查件", "查件", "催派", "投诉", "投诉", "理赔", "改址"]),
                closed_at=w.maybe(called + timedelta(seconds=r.randint(300, r.choice([9000, 90000, 400000])))),
                score=w.maybe(r.choice([1, 2, 3, 4, 5, 5]), 0.3),
                words=w.maybe(
                    "".join(word + r.choice(["，", "", "！", "!!"]) for word in r.sample(WORDS, r.randint(0, 3))), 0.2
                ),
            )


def stores(w, r):
    for hub in w.hubs:
        for material, cost in {"纸箱1号": 1.2, "纸箱3号": 2.6, "文件封": 0.35, "胶带": 3.1, "冰袋": 0.8}.items():
            supply = r.choice([60, 200, 900])
            for _ in range(r.randint(10, 22)):
                kind = r.choices(["入库", "领用", "退库", "盘点"], [28, 54, 8, 10])[0]
                qty = r.randint(
                    *{"入库": (supply // 2, supply * 2), "领用": (10, 220), "退库": (1, 30), "盘点": (0, supply * 2)}[
                        kind
                    ]
                )
                unit = w.maybe(w.decimal(cost * 0.8, cost * 1.2, 3)) if kind == "入库" else None
                day = w.day(-HISTORY, 32)
                w.add(
                    "stock_move",
                    "move_id",
                    site_id=hub["site_id"],
                    material=material,
                    moved_on=day,
                    kind=kind,
                    qty=qty,
                    unit_cost=unit,
                )
        for kind, day, qty in [
            ("入库", -3, 1000),
            ("盘点", 2, r.randint(975, 1000)),
            ("领用", 9, r.randint(100, 1000)),
        ]:
            unit = w.decimal(0.1, 0.2, 3) if kind == "入库" else None
            w.add(
                "stock_move",
                "move_id",
                site_id=hub["site_id"],
                material="面单",
                moved_on=w.day(day, day),
                kind=kind,
                qty=qty,
                unit_cost=unit,
            )
    for person in w.staff["分拣员"]:
        for day in range(-2, 32):
            for _ in range(r.choices([0, 1, 2], [45, 49, 6])[0]):
                start = w.start + timedelta(
                    day, hours=r.choice([5, 12, 14, 14, 17, 20]), minutes=r.choice([0, 0, 4, 7, 30, 50])
                )
                end = start + timedelta(minutes=r.choice([180, 360, 480, 540, 630, r.randint(200, 700)]))
                start, end = (end, start) if r.random() < 0.03 else (start, w.maybe(end, 0.05))
                w.add("duty", "duty_id", staff_id=person["staff_id"], start_at=start, end_at=end)
