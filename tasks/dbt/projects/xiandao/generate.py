"""A grocery chain's systems over the 130 days up to the parameter `bizdate`."""

from datetime import date, datetime, time, timedelta
from decimal import Decimal

import pandas as pd

COLUMNS = {
    "ods.store": "store_id store_name city store_type",
    "ods.category": "category_id parent_id category_name",
    "ods.supplier": "supplier_id supplier_name status rebate_pct",
    "ods.sku": "sku_id sku_name category_id supplier_id",
    "ods.sku_cost": "sku_id effective_date cost_fen entered_time",
    "ods.member": "member_id nickname merged_to",
    "ods.order_log": "order_id version store_id member_id status pay_time coupon_fen freight_fen",
    "ods.order_item": "item_id order_id sku_id qty amount_fen",
    "ods.refund": "refund_id item_id refund_type qty amount_fen status finish_time",
    "ods.delivery": "order_id rider_id promised_time arrived_time",
    "ods.receipt": "receipt_id supplier_id store_id sku_id doc_type qty reject_qty price_fen receipt_date audit_status",
    "ods.stock_move": "move_id store_id sku_id move_type qty biz_date sync_date",
    "ods.shelf_price": "store_id sku_id price_fen member_price_fen shelf_no export_date",
}
STORES = [
    (1, "文三路店", "杭州", "直营"),
    (2, "滨江店", "杭州", None),
    (3, "鄞州店", "宁波", "加盟"),
    (4, "鹿城店", "温州", "直营"),
    (99, "压测门店", "杭州", "测试"),
]
CATEGORIES = [
    (1, None, "蔬菜"),
    (2, None, "肉禽蛋"),
    (3, None, "水果"),
    (4, None, "时令礼盒"),
    (11, 1, "叶菜"),
    (12, 1, "根茎"),
    (21, 2, "猪肉"),
    (22, 2, "蛋品"),
    (211, 21, "排骨"),
]
GOODS = {
    11: "上海青 菠菜 生菜",
    12: "土豆 山药 莲藕",
    211: "肋排 筒骨",
    22: "土鸡蛋 鹌鹑蛋",
    3: "沃柑 草莓 香梨",
    4: "杨梅礼盒",
}
GIFT_BOX = 14
SUPPLIERS = ["绿源农业", "千岛牧场", "甬江果业", "瓯海禽蛋", "临安山货", "萧山菜社"]
MEMBERS = 260
MOVE_TYPES = ["销售", "销售", "销售", "采购入库", "报损", "顾客退货", "盘点调整", "锁定"]


def frames(rows):
    return {name: pd.DataFrame(rows[name], columns=COLUMNS[name].split(), dtype=object) for name in rows}


def generate(rng, params):
    return frames(Chain(rng, date.fromisoformat(params["bizdate"])).rows)


class Chain:
    def __init__(self, rng, today):
        self.rng, self.today = rng, today
        self.rows = {name: [] for name in COLUMNS} | {"ods.store": STORES, "ods.category": CATEGORIES}
        self.prices, self.orders = {}, 0
        self.goods()
        self.members()
        self.sales()
        self.receipts()
        for offset in range(-9, 1):
            self.moves(offset, offset, 45)
        for store, *_ in STORES:
            for sku, price in self.prices.items():
                member_price = price - self.number(10, 90) if (store + sku) % 3 else None
                row = (store, sku, price + 10 * self.number(0, 5), member_price, f"A{self.number(1, 9)}", today)
                self.rows["ods.shelf_price"].append(row)

    def number(self, low, high):
        return int(self.rng.integers(low, high + 1))

    def day(self, offset):
        return self.today + timedelta(days=offset)

    def at(self, offset, hour):
        """The UTC time of an hour in Beijing."""
        return datetime.combine(self.day(offset), time()) + timedelta(hours=hour - 8, seconds=self.number(0, 3599))

    def add(self, table, *values):
        """Add a row with the table's next id, and return that."""
        row_id = len(self.rows[table]) + 1
        self.rows[table].append((row_id, *values))
        return row_id

    def goods(self):
        for n, name in enumerate(SUPPLIERS):
            rebate = None if n == 1 else Decimal(self.number(10, 45)) / 10
            self.add("ods.supplier", name, "已停用" if n == 4 else "合作中", rebate)
        for category, names in GOODS.items():
            for name in names.split():
                sku = self.add("ods.sku", name, category, len(self.prices) % len(SUPPLIERS) + 1)
                self.prices[sku] = price = self.number(30, 300) * 10 - 1
                changed = -self.number(2, 5)
                for effective, entered in [(-200, -200), (-12, -13), (changed, -8), (changed, -7), (2, -1)]:
                    cost = price * self.number(55, 80) // 100
                    self.rows["ods.sku_cost"].append((sku, self.day(effective), cost, self.at(entered, 10)))

    def members(self):
        for n in range(1, MEMBERS + 1):
            merged_to = n + 1 if n % 20 in (1, 2, 3, 10) else None
            self.add(
                "ods.member", f"{self.rng.choice(list('张王李赵陈周'))}{self.rng.choice(['女士', '先生'])}", merged_to
            )

    def sales(self):
        for member in range(1, MEMBERS + 1):
            first = -self.number(0, 130)
            gaps = [[], [0], [30], [31], [5, 12, 40], [], [self.number(1, 60)], [0, 45]][self.number(0, 7)]
            for offset in (first + gap for gap in [0, *gaps]):
                if offset <= 0:
                    self.order(member, offset)
        for n in range(260):
            self.order(0 if n % 2 else 20 * self.number(1, 6), -self.number(0, 12))
        # A gift box was sold before the last week and refunded in it, so that its category has no sales then.
        self.order(0, -9, [(GIFT_BOX, 1, self.prices[GIFT_BOX])], refunded_after=5)

    def order(self, member, offset, lines=None, refunded_after=None):
        self.orders += 1
        n, planted = self.orders, lines is not None
        store = 1 if planted else [1, 1, 2, 3, 1, 4, 2, 3, 4, 2, 99][n % 11]
        if not planted:
            skus = [int(sku) + 1 for sku in self.rng.permutation(GIFT_BOX - 1)[: self.number(1, 4)]]
            lines = [(sku, qty := self.number(1, 3), qty * self.prices[sku]) for sku in skus]
            if n % 6 == 0 and len(lines) > 1:  # The two largest lines are equal.
                top = max(amount for *_, amount in lines)
                lines[:2] = [(*line[:2], top) for line in lines[:2]]
            if n % 10 == 0:
                lines.append((self.number(1, 3), 1, 0))
        coupon = [None, 0, 100, 200, 88, 150, 251][n % 7]
        final = "已完成" if planted else {5: "已取消", 12: "待支付", 14: "配送中"}.get(n % 17, "已完成")
        paid = None if final == "待支付" else self.at(offset, [7, 9, 12, 17, 18, 19, 6, 22][self.number(0, 7)])
        states = ["待支付"] + ["已支付"] * (0 if paid is None else 9 if n % 8 == 0 else 1) + [final]
        for version, status in enumerate(states, 1):
            row = (n, str(version), store, member, status, None if status == "待支付" else paid, coupon, 300 * (n % 2))
            self.rows["ods.order_log"] += [row] * (2 if n % 15 == 0 else 1)
        items = [(self.add("ods.order_item", n, *line), *line) for line in lines]
        if final == "已完成":
            arrived = paid + timedelta(minutes=self.number(18, 55))
            self.rows["ods.delivery"].append((n, 10 * store + n % 3, paid + timedelta(minutes=45), arrived))
            self.refunds(items, offset, refunded_after)

    def refunds(self, items, offset, refunded_after):
        n, finish = self.orders, offset + (refunded_after or self.number(1, 4))
        whole = bool(refunded_after) or n % 13 == 0
        if finish > 0 or not (whole or n % 4 == 0):
            return
        for item, _, qty, amount in items if whole else items[:1]:
            for count in [1] * qty if whole else [1]:
                kind = "仅退款" if (n + item) % 3 == 0 else "退货退款"
                status = "已驳回" if not whole and n % 20 == 0 else "退款成功"
                money = amount * count // qty * 7 // 10
                self.add("ods.refund", item, kind, count, money, status, self.at(finish, self.number(5, 21)))

    def receipts(self):
        for n in range(600):
            sku = n % len(self.prices) + 1
            kind, qty = "退供" if n % 9 == 0 else "入库", self.number(10, 80)
            rejected = self.number(1, 6) if n % 5 == 0 else None
            status = {3: "待审核", 6: "待审核", 10: "已作废"}.get(n % 13, "已审核")
            price, day = self.prices[sku] * self.number(55, 70) // 100, self.day(-self.number(0, 45))
            supplier, store = (sku - 1) % len(SUPPLIERS) + 1, STORES[self.number(0, 4)][0]
            self.add("ods.receipt", supplier, store, sku, kind, qty, rejected, price, day, status)

    def moves(self, offset, synced, count):
        for n in range(count):
            kind = MOVE_TYPES[n % len(MOVE_TYPES)]
            qty = self.number(20, 60) if kind == "采购入库" else self.number(1, 6)
            store, sku = STORES[self.number(0, 4)][0], self.number(1, 6)
            signed = -qty if kind == "盘点调整" and n % 3 else qty
            self.add("ods.stock_move", store, sku, kind, signed, self.day(offset), self.day(synced))
