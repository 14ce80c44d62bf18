"""Decides table by table, with sets of dates."""

import re
from collections import Counter
from datetime import date

import pandas as pd


def data_date(name):
    levels = dict(level.split("=") for level in name.split("/"))
    value = levels.get("dt") or levels.get("ds") or ""
    return str(date.fromisoformat(value)) if re.fullmatch(r"\d{8}|\d{4}-\d\d-\d\d", value) else None


def as_it_is(inputs):
    """Takes sizes from the files, and puts a read of a view down to the tables beneath it."""
    tables = {f"{t.db_name}.{t.table_name}": t for t in inputs["ods.meta_table"].itertuples()}

    def beneath(table):
        if table.table_type != "VIRTUAL_VIEW":
            return [table.table_id]
        return [base for word in table.params["view.text"].split() if word in tables for base in beneath(tables[word])]

    bases = {table.table_id: beneath(table) for table in tables.values()}
    folders = {t.table_id: f"/warehouse/{t.db_name}.db/{t.table_name}" for t in tables.values()}
    sizes = Counter()
    for file in inputs["ods.fsimage_file"].itertuples():
        sizes[re.match(r".*=[^/]*", file.path)[0]] += file.file_size
    parts, reads = inputs["ods.meta_partition"], inputs["dwd.table_read_log"]
    return inputs | {
        "ods.meta_partition": parts.assign(
            total_size=[sizes[f"{folders[p.table_id]}/{p.part_name}"] for p in parts.itertuples()]
        ),
        "dwd.table_read_log": reads.assign(table_id=reads["table_id"].map(bases)).explode("table_id"),
    }


def expected(inputs, params):
    inputs = as_it_is(inputs)
    today = params["bizdate"]

    def age(day):
        return (date.fromisoformat(today) - date.fromisoformat(day)).days

    def rows(name, table):
        return list(inputs[name][inputs[name]["table_id"] == table.table_id].fillna("").itertuples())

    policies = {row["db_name"]: row for row in inputs["dim.db_lifecycle"].to_dict("records")}

    def setting(table, item):
        levels = [table.params.get(f"lifecycle.{item}"), policies.get(table.db_name, {}).get(item), policies["*"][item]]
        return next(value for value in levels if not pd.isna(value))

    decisions, totals = [], []
    for table in inputs["ods.meta_table"].itertuples():
        parts = [(p.part_name, data_date(p.part_name), int(p.total_size)) for p in rows("ods.meta_partition", table)]
        filled = sorted({day for _, day, size in parts if day and size})
        ttl, newest = int(setting(table, "ttl_days")), filled[::-1][: int(setting(table, "min_days"))]
        monthly = str(setting(table, "keep_month_end")).lower() == "true"
        month_ends = {day[:7]: day for day in filled if monthly}.values()
        held = [(h.from_date, h.to_date) for h in rows("dim.legal_hold", table) if (h.released_on or "9999") > today]
        read = [
            (r.read_from, r.read_to)
            for r in rows("dwd.table_read_log", table)
            if 0 <= age(r.query_date) < 30 and not r.account.startswith("svc_scan_") and (r.read_from or r.read_to)
        ]
        dropped = []
        for name, day, size in parts:
            if day is None:
                decision = "无法识别"
            elif ttl == -1 or age(day) <= ttl:
                decision = "未到期"
            elif any(low <= day <= (high or "9999") for low, high in held):
                decision = "合规冻结"
            elif day in newest:
                decision = "保底"
            elif day in month_ends:
                decision = "月末快照"
            elif any(low <= day <= (high or "9999") for low, high in read):
                decision = "近期访问"
            else:
                decision = "可删除"
                dropped.append(size)
            decisions.append((table.table_id, name, day, decision))
        copies = 0 if table.table_type == "EXTERNAL_TABLE" else int(table.params.get("dfs.replication", 3))
        totals.append((table.owner, int(bool(dropped)), len(dropped), sum(dropped) * copies))
    owners = pd.DataFrame(totals, columns=["owner", "table_cnt", "partition_cnt", "reclaim_bytes"])
    return {
        "dws.partition_lifecycle": pd.DataFrame(decisions, columns=["table_id", "part_name", "data_date", "decision"]),
        "ads.owner_reclaim": owners.groupby("owner", as_index=False).sum(),
    }
