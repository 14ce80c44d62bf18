"""Four layers of tables, jobs whose lineage changes from run to run, and labels on every layer."""

import json
from datetime import date, timedelta

import pandas as pd

LAYERS = ["ods", "dwd", "dws", "ads"]
SUBJECTS = ["customer", "payment", "shipment", "ticket", "employee", "device", "loan", "visit", "claim", "review"]
COLUMNS = ["account", "address", "amount", "birthday", "contact", "email", "note", "region"]
TRANSFORMS = [("identity", 0), ("mask", 1), ("sha256", 2), ("count", 4)]


def at(day):
    return f"{date(2024, 1, 1) + timedelta(days=day)} 03:00:00"


def leads(rng):
    """Tables whose names, and the names of whose columns, pass from one holder to another between two runs."""
    moved, dropped, kept = (str(column) for column in rng.permutation(COLUMNS)[:3])
    catalog = [(table, c) for table in ("ods.lead", "ods.lead_legacy", "dws.lead") for c in (moved, dropped, kept)]
    catalog += [("dwd.lead", column) for column in (f"{moved}_raw", dropped, kept)]
    labels = [("ods.lead_legacy", column, "floor", 4, "approved", at(5)) for column in (moved, dropped, kept)]
    labels.append(("ods.lead", kept, "floor", 2, "approved", at(100)))
    runs = []
    for day, table, sources in [(21, "dwd.lead", ["ods"] * 3), (121, "dws.lead", ["dwd", "dwd", "ods"])]:
        outputs = [
            {"column": c, "sources": [{"column": f"{layer}.lead.{c}", "usage": "value", "transform": "identity"}]}
            for c, layer in zip((moved, dropped, kept), sources, strict=True)
        ]
        runs.append(
            (at(day), f"load_{table.replace('.', '_')}", "success", json.dumps({"table": table, "outputs": outputs}))
        )
    log = [
        (90, "ALTER TABLE ods.lead RENAME TO ods.lead_legacy"),
        (91, "CREATE TABLE ods.lead LIKE ods.lead_legacy"),
        (150, f"ALTER TABLE dwd.lead CHANGE COLUMN {moved} {moved}_raw STRING"),
        (162, f"ALTER TABLE dwd.lead DROP COLUMN {dropped}"),
        (230, f"ALTER TABLE dwd.lead ADD COLUMNS ({dropped} STRING)"),
    ]
    return catalog, labels, runs, log


def second_format(lineage):
    """The same lineage as the newer reporter writes it."""
    fields = {}
    for output in lineage["outputs"]:
        fields[output["column"]] = [
            {"dataset": s["column"].rpartition(".")[0], "field": s["column"].rpartition(".")[2]}
            | ({"role": "value", "function": s["transform"]} if s["usage"] == "value" else {"role": s["usage"]})
            for s in output["sources"]
        ]
    return {"version": 2, "table": lineage["table"], "fields": fields}


def as_reported(runs, rng):
    """Gives the runs the table names and the format of their time, and writes the audit log of the renames."""
    tables = [f"{layer}.{subject}" for layer in LAYERS[:2] for subject in rng.permutation(SUBJECTS)[:4]]
    numbers = rng.permutation(900) + 100
    former = {table: f"{table[:3]}.t_{numbers[k]}" for k, table in enumerate(tables)}
    oldest = {name: f"{name[:3]}.imp_{numbers[20 + k]}" for k, name in enumerate(list(former.values())[:3])}
    reported = []
    for k, (job, state, text) in enumerate(runs):
        for name, before in [*(former.items() if k < 50 else []), *(oldest.items() if k < 14 else [])]:
            text = text.replace(name, before).replace(name.upper(), before.upper())
        newer = k > 10 and k % 3 == 0
        reported.append((at(4 * k), job, state, json.dumps(second_format(json.loads(text))) if newer else text))
    log = [
        (2 + 4 * int(rng.integers(70)), f"ALTER TABLE {layer}.{subject} SET TBLPROPERTIES ('owner' = 'dw')")
        for layer in LAYERS[2:]
        for subject in SUBJECTS
    ]
    for day, renames in [(54, oldest), (198, former)]:
        log += [(day, f"ALTER TABLE {before} RENAME TO {name}") for name, before in renames.items()]
    log += [(270, f"ALTER TABLE {layer}.{subject} DROP COLUMN fax") for layer in LAYERS[:3] for subject in SUBJECTS]
    return reported, log


def generate(rng, params):
    def source(depth):
        layer = depth - 1 if rng.random() < 0.8 else int(rng.integers(depth))
        name = f"{LAYERS[layer]}.{rng.choice(SUBJECTS)}.{'fax' if rng.random() < 0.06 else rng.choice(COLUMNS)}"
        found = {"column": name.upper() if rng.random() < 0.2 else name}
        if rng.random() < 0.25:
            return found | {"usage": str(rng.choice(["filter", "join"]))}
        transform = rng.choice(["identity", "concat", "mask", "sha256", "count"], p=[0.5, 0.15, 0.15, 0.12, 0.08])
        return found | {"usage": "value", "transform": str(transform)}

    catalog, runs, labels = [], [], []
    for depth, layer in enumerate(LAYERS):
        for n, subject in enumerate(SUBJECTS):
            table = f"{layer}.{subject}"
            catalog += [(table, column) for column in COLUMNS]
            for job in ["load", "patch"][: 1 + (n % 4 == 0)] if depth else []:
                for state in [["success"], ["success", "success"], ["success", "failed"]][n % 3]:
                    written = [column for column in COLUMNS if rng.random() < (0.9 if job == "load" else 0.4)]
                    outputs = [
                        {"column": column, "sources": [source(depth) for _ in range(int(rng.integers(1, 4)))]}
                        for column in written
                    ]
                    lineage = {"table": table.upper() if n == 7 else table, "outputs": outputs}
                    runs.append((f"{job}_{layer}_{subject}", state, json.dumps(lineage)))
            for column in [*COLUMNS, "fax"]:
                if rng.random() < (0.18 if depth else 0.6):
                    for month in range(1, int(rng.integers(2, 4))):
                        kind, level = str(rng.choice(["pin", "floor"])), int(rng.integers(0 if depth else 1, 5))
                        state = "approved" if rng.random() < 0.8 else str(rng.choice(["pending", "rejected"]))
                        labels.append(
                            (table, column, kind, level, state, f"2024-0{month}-{rng.integers(10, 28)} 09:00:00")
                        )
    runs, log = as_reported(runs, rng)
    for rows, more in zip((catalog, labels, runs, log), leads(rng), strict=True):
        rows += more
    runs = [(job, 4100 + k, when, state, text) for k, (when, job, state, text) in enumerate(sorted(runs))]
    audit = [(k, at(day), statement) for k, (day, statement) in enumerate(sorted(log), start=1)]
    return {
        "ods.metastore_audit": pd.DataFrame(audit, columns=["audit_id", "executed_at", "statement"]),
        "dim.column_catalog": pd.DataFrame(catalog, columns=["table_name", "column_name"]),
        "ods.job_run_lineage": pd.DataFrame(runs, columns=["job_name", "run_id", "finished_at", "state", "lineage"]),
        "dim.transform": pd.DataFrame(TRANSFORMS, columns=["transform_name", "reduction"]),
        "dim.steward_label": pd.DataFrame(
            labels, columns=["table_name", "column_name", "kind", "level", "review_state", "labelled_at"]
        ),
        "dim.db_clearance": pd.DataFrame({"db_name": LAYERS, "max_level": [4, 3, 3, 2]}),
    }
