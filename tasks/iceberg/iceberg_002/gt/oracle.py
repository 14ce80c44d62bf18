"""把每家店展开成逐日的属性，按单据涂改，再收回成版本。"""

from collections import defaultdict
from datetime import date, timedelta

import pyarrow as pa

FOREVER = date(9999, 12, 31)
ATTRIBUTES = ("region", "grade", "manager")


def expected(inputs, params):
    today = date.fromisoformat(params["bizdate"])
    horizon = today + timedelta(200)  # 所有单据上的日期都比它早，所以它代表“长期”。

    def rows(table):
        found = pa.Table.from_pandas(inputs[table]).to_pylist()
        return [row for row in found if row.get("dt", str(today)) == str(today)]

    def days(first, last):
        return [first + timedelta(n) for n in range((min(last or FOREVER, horizon) - first).days + 1)]

    old, calendar = rows("dim.store_history"), defaultdict(dict)
    for row in old:
        for day in days(row["start_date"], row["end_date"]):
            calendar[row["store_id"]][day] = {name: row[name] for name in ATTRIBUTES}
    for row in rows("ods.store_opening"):
        if row["open_date"] not in calendar[row["store_id"]]:
            for day in days(row["open_date"], None):
                calendar[row["store_id"]][day] = {name: row[name] for name in ATTRIBUTES}
    columns = {row["item_code"]: row["target_column"] for row in rows("dim.change_item")}
    orders = {row["order_no"]: row for row in sorted(rows("ods.store_change"), key=lambda row: row["status_time"])}
    for row in sorted(orders.values(), key=lambda row: (row["status_time"], row["order_no"])):
        if row["status"] == "已通过" and (column := columns[row["item_code"]]):
            for day in calendar[row["store_id"]].keys() & days(row["from_date"], row["to_date"]):
                calendar[row["store_id"]][day][column] = row["new_value"]

    versions = []
    for store, painted in sorted(calendar.items()):
        for day, values in sorted(painted.items()):
            if painted.get(day - timedelta(1)) != values:
                versions.append({"store_id": store, **values, "start_date": day})
            versions[-1]["end_date"] = FOREVER if day == horizon else day
    known, last_key = {(row["store_id"], row["start_date"]): row for row in old}, max(row["store_sk"] for row in old)
    for row in versions:
        if before := known.get((row["store_id"], row["start_date"])):
            row.update(
                store_sk=before["store_sk"], etl_date=before["etl_date"] if row.items() <= before.items() else today
            )
        else:
            last_key += 1
            row.update(store_sk=last_key, etl_date=today)
    return {"dim.store_history": pa.Table.from_pylist(versions).select(list(old[0]))}
