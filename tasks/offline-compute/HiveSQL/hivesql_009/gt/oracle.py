"""Finds each column's level by recursion over its sources."""

import json
from collections import defaultdict
from functools import cache

import pandas as pd


def name_then(name, when, audit):
    """Goes back from today to the name that a column had at a time, or None if it did not exist."""
    table, column = name.rsplit(".", 1)
    for words in (entry.statement.split() for entry in reversed(audit) if entry.executed_at > when):
        if words[3] == "RENAME" and words[5] == table:
            table = words[2]
        elif words[2] == table and words[3] == "CHANGE" and words[6] == column:
            column = words[5]
        elif words[2] == table and (words[0] == "CREATE" or (words[3] == "ADD" and words[5] == f"({column}")):
            return None
    return f"{table}.{column}"


def read_lineage(text):
    """Brings a report to the first format."""
    lineage = json.loads(text.lower())
    for column, used in lineage.get("fields", {}).items():
        sources = [
            {"column": f"{s['dataset']}.{s['field']}", "usage": s["role"], "transform": s.get("function")} for s in used
        ]
        lineage.setdefault("outputs", []).append({"column": column, "sources": sources})
    return {"outputs": []} | lineage


def expected(inputs, params):
    catalog = {f"{c.table_name}.{c.column_name}": c for c in inputs["dim.column_catalog"].itertuples()}
    reductions = {t.transform_name: t.reduction for t in inputs["dim.transform"].itertuples()}
    clearances = {d.db_name: d.max_level for d in inputs["dim.db_clearance"].itertuples()}
    labelled = inputs["dim.steward_label"].sort_values("labelled_at").itertuples()
    labels = {f"{row.table_name}.{row.column_name}": row for row in labelled if row.review_state == "approved"}
    runs = inputs["ods.job_run_lineage"].sort_values("run_id").itertuples()
    audit = list(inputs["ods.metastore_audit"].sort_values("audit_id").itertuples())
    sources = defaultdict(list)
    for run in {run.job_name: run for run in runs if run.state == "success"}.values():
        lineage = read_lineage(run.lineage)
        today = {name_then(name, run.finished_at, audit): name for name in catalog}
        for output in lineage["outputs"]:
            sources[today.get(f"{lineage['table']}.{output['column']}")] += [
                (today[source["column"]], reductions.get(source["transform"], 0))
                for source in output["sources"]
                if source["usage"] == "value" and source["column"] in today
            ]

    @cache
    def judge(name):
        passed = [(judge(source)[0] - reduction, judge(source)[1]) for source, reduction in sources[name]]
        level, origin = min((p for p in passed if p[0] > 0), key=lambda p: (-p[0], p[1]), default=(0, None))
        label = labels.get(name)
        if label and (label.kind == "pin" or label.level >= level):
            return label.level, name if label.level else None
        return level, origin

    columns = pd.DataFrame(
        [(column.table_name, column.column_name, *judge(name)) for name, column in catalog.items()],
        columns=["table_name", "column_name", "level", "origin"],
    )
    breaches = []
    for table, rows in columns.groupby("table_name"):
        above = sorted(rows.loc[rows["level"] > clearances[table.split(".")[0]], "column_name"])
        if above:
            breaches.append((table, rows["level"].max(), len(above), ",".join(above)))
    return {
        "dws.column_sensitivity": columns,
        "ads.clearance_breach": pd.DataFrame(
            breaches, columns=["table_name", "top_level", "column_cnt", "column_names"]
        ),
    }
