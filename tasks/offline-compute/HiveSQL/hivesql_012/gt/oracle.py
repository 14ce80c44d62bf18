"""Compares two sets of labels for each post."""

import json

import pandas as pd


def expected(inputs, params):
    labels = {row.label_code: row for row in inputs["dim.violation_label"].itertuples()}
    machine, human = {}, {}
    for row in inputs["ods.machine_review"].sort_values("review_time").itertuples():
        response = json.loads(row.response)
        if row.model_version == params["model_version"] and response["code"] == 0:
            known = [(labels[hit["label"]], hit["score"]) for hit in response["data"]["hits"] if hit["label"] in labels]
            machine[row.content_id] = {
                label.label_name
                for label, score in known
                if score >= label.thresholds.get(row.scene, label.thresholds["default"])
            }
    reviews = inputs["ods.human_review"].fillna({"labels": ""}).itertuples()
    for row in sorted(reviews, key=lambda r: (["初审", "复审", "申诉"].index(r.stage), r.review_time)):
        if row.verdict != "跳过":
            human[row.content_id] = {labels[code].label_name for code in row.labels.split(",") if code}
    rows = []
    for name in sorted({label.label_name for label in labels.values()}):
        pairs = [(name in machine[post], name in human[post]) for post in machine if post in human]
        tp, fp, fn = (pairs.count(pair) for pair in [(True, True), (True, False), (False, True)])
        rows.append((name, tp, fp, fn, *(round(tp / (tp + miss), 4) if tp + miss else None for miss in (fp, fn))))
    columns = ["label_name", "tp_cnt", "fp_cnt", "fn_cnt", "precision_rate", "recall_rate"]
    return {"ads.moderation_label_quality": pd.DataFrame(rows, columns=columns)}
