"""Finds each column's level by recursion over its sources."""

import json
import re
from collections import defaultdict
from functools import cache

import pandas as pd


def read_lineage(text, statements):
    """Replays the renames over a report, and brings it to the first format."""
    text = text.lower()
    for words in map(str.split, statements):
        if words[3] == "RENAME":
            text = re.sub(rf"\b{re.escape(words[2])}\b", words[5], text)
    lineage = json.loads(text)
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
    audit = list(inputs["ods.metastore_audit"].sort_values("audit_id")["statement"])
    sources = defaultdict(list)
    for lineage in {run.job_name: read_lineage(run.lineage, audit) for run in runs if run.state == "success"}.values():
        for output in lineage["outputs"]:
            sources[f"{lineage['table']}.{output['column']}".lower()] += [
                (source["column"].lower(), reductions.get(source["transform"], 0))
                for source in output["sources"]
                if source["usage"] == "value" and source["column"].lower() in catalog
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
