"""门店的历史版本和三天的单据。每种难处都有几家专门的门店，其余门店随机变更。"""

import random
from datetime import date, datetime, time, timedelta

import pyarrow as pa

FOREVER = date(9999, 12, 31)
VALUES = {
    "region": ["华东", "华南", "华北", "西南"],
    "grade": ["旗舰店", "标准店", "社区店"],
    "manager": [None, *(family + given for family in "王李张陈" for given in ("敏", "建国", "晓燕"))],
}
ITEMS = [
    ("B01", "大区划转", "region"),
    ("B02", "等级评定", "grade"),
    ("B03", "店长任免", "manager"),
    ("B04", "店长借调", "manager"),
    ("B05", "营业时间调整", None),
]


def generate(rng, params):
    r = random.Random(int(rng.integers(2**62)))
    today = date.fromisoformat(params["bizdate"])
    stores, numbers = r.sample(range(1001, 4000), 230), r.sample(range(700000, 799999), 600)
    history, changes, openings = [], [], []

    def day(n):
        return None if n is None else today + timedelta(n)

    def attributes():
        return {name: r.choice(values) for name, values in VALUES.items()}

    def other(name, *taken):
        return r.choice([value for value in VALUES[name] if value not in taken])

    def version(store, start, end, values):
        dates = {"start_date": day(start), "end_date": day(end) or FOREVER, "etl_date": day(min(end or start, -1))}
        history.append({"store_id": store, **values, **dates})

    def change(store, item, value, start, end, flow=("已通过",), minute=None, dt=0, number=None):
        number, minute = number or numbers.pop(), minute or r.randint(600, 1200)
        order = {"order_no": number, "store_id": store, "item_code": item, "new_value": value}
        order |= {"from_date": day(start), "to_date": day(end), "dt": str(day(dt))}
        for step, status in enumerate(["审批中", *flow]):
            at = datetime.combine(day(dt), time()) + timedelta(minutes=minute + 7 * step)
            changes.append({**order, "status": status, "status_time": at})

    def opening(store, start, values, dt=0):
        openings.append({"store_id": store, "open_date": day(start), **values, "dt": str(day(dt))})

    for _ in range(3):
        base, cut = {**attributes(), "manager": other("manager", None)}, -r.randint(60, 120)
        vacant, moved = {**base, "manager": None}, {**base, "region": other("region", base["region"])}
        store = stores.pop()  # 划转被撤销，三个版本并回一个。
        version(store, -300, cut, base)
        version(store, cut + 1, -30, moved)
        version(store, -29, None, base)
        change(store, "B01", base["region"], cut + 1, -30)
        store = stores.pop()  # 空缺期提前。
        version(store, -300, cut, base)
        version(store, cut + 1, None, vacant)
        change(store, "B03", None, cut - 10, cut)
        store = stores.pop()  # 停业前后属性相同，变更跨过停业期。
        version(store, -300, cut, base)
        version(store, cut + 20, None, base)
        change(store, "B02", other("grade", base["grade"]), cut - 15, None)
        store = stores.pop()  # 后通过的单，单号更小，生效更早。
        version(store, -300, None, base)
        small, large = sorted([numbers.pop(), numbers.pop()])
        change(store, "B03", "赵春梅", -20, None, minute=620, number=large)
        change(store, "B04", "孙浩", -40, -10, minute=900, number=small)
        store = stores.pop()  # 同时通过。
        version(store, -300, None, base)
        change(store, "B03", "周丽", -25, None, minute=700)
        change(store, "B04", "吴刚", -15, 10, minute=700)
        store = stores.pop()
        version(store, -300, None, base)
        change(store, "B01", moved["region"], cut, None, flow=("已通过", "已撤回"))
        change(store, "B02", base["grade"], -50, -20)
        store = stores.pop()  # 重开，当天就有变更。
        version(store, -300, cut, base)
        opening(store, -3, base)
        change(store, "B04", "郑海", cut - 5, 6)
        store = stores.pop()  # 闭店次日原样重开。
        version(store, -300, -2, base)
        opening(store, -1, base)
        store = stores.pop()
        version(store, -9, None, base)
        opening(store, -9, moved)
        opening(stores.pop(), r.randint(-5, 10), attributes())
        opening(stores.pop(), 5, attributes(), dt=1)
        change(stores.pop(), "B03", "冯军", -5, None)
    for store in stores:
        values, starts = attributes(), sorted(r.sample(range(-400, -10, 3), r.choice([1, 1, 2, 3, 6])))
        ends = [start - 1 for start in starts[1:]] + [r.choice([None] * 9 + [-5])]
        for start, end in zip(starts, ends, strict=True):
            name = r.choice(list(VALUES))
            values = {**values, name: other(name, values[name])}
            version(store, start, end, values)
        for _ in range(r.choice([0, 0, 0, 1, 1, 3])):
            item, _, name = r.choice(ITEMS)
            start = r.choice([r.randint(-200, 15), r.choice(starts)])
            end = r.choice([None, start + r.randint(0, 60)])
            flow = r.choices([("已通过",), (), ("已驳回",), ("已驳回", "审批中", "已通过")], [7, 1, 1, 1])[0]
            value = r.choice(VALUES[name]) if name else "09:00-22:00"
            change(store, item, value, start, end, flow, dt=r.choice([0, 0, 0, 0, 1]))
    for row in r.sample(history, 20):  # 前一天的单据已经入表。
        start = (row["start_date"] - today).days
        change(row["store_id"], "B02", row["grade"], start, start, dt=-1)
    history.sort(key=lambda row: row["start_date"])
    keys = sorted(r.sample(range(1, 2 * len(history)), len(history)))
    tables = {
        "dim.store_history": [{"store_sk": key, **row} for key, row in zip(keys, history, strict=True)],
        "ods.store_opening": openings,
        "ods.store_change": r.sample(changes, len(changes)),
        "dim.change_item": [{"item_code": c, "item_name": n, "target_column": t} for c, n, t in ITEMS],
        "dim.region": [{"region": name, "director": other("manager", None)} for name in VALUES["region"]],
    }
    return {name: pa.Table.from_pylist(rows) for name, rows in tables.items()}
