"""Machine and human reviews of the same posts."""

import json
from datetime import datetime, timedelta

import pandas as pd

LABELS = [
    ("ad_qrcode", "广告引流", {"default": 0.8, "评论": 0.6}),
    ("ad_contact", "广告引流", {"default": 0.7}),
    ("abuse_insult", "辱骂攻击", {"default": 0.75, "弹幕": 0.9}),
    ("abuse_region", "辱骂攻击", {"default": 0.7, "评论": 0.55}),
    ("fraud_loan", "诈骗", {"default": 0.6}),
    ("rumor_health", "不实信息", {"default": 0.85, "帖子": 0.7}),
    ("spam_repeat", "灌水", {"default": 0.8, "弹幕": 0.95}),
    ("copyright_clip", "侵权", {"default": 0.9}),
]
SEEN = [code for code, _, _ in LABELS[:-1]]
TRAILS = [["初审"], ["初审", "复审"], ["初审", "申诉", "复审"], ["初审", "初审"], [], ["初审"], ["初审", "复审"]]


def generate(rng, params):
    def labels(most):
        return [str(code) for code in rng.choice(SEEN, int(rng.integers(most + 1)), replace=False)]

    machine, human = [], []
    for n in range(600):
        truth, scene = labels(2), str(rng.choice(["评论", "弹幕", "帖子"], p=[0.6, 0.25, 0.15]))
        posted = datetime(2024, 8, 5) + timedelta(seconds=int(rng.integers(500000)))
        calls = [(params["model_version"], n % 19 > 0)] + [("v3.1", True)] * (n % 4 == 0)
        calls += [(params["model_version"], n % 10 == 0)] * (n % 5 == 0)
        for nth, (version, succeeded) in enumerate(calls):
            codes = dict.fromkeys(truth + labels(1) + ["exp_ai_text"] * (n % 9 == 0))
            hits = [{"label": code, "score": int(rng.integers(10, 21)) / 20} for code in codes]
            response = {"code": 0, "data": {"hits": hits}} if succeeded else {"code": 504, "message": "推理超时"}
            when = str(posted + timedelta(minutes=nth))
            machine.append((n, scene, version, json.dumps(response, ensure_ascii=False), when))
        for nth, stage in enumerate(TRAILS[n % 7]):
            found = truth if stage == "申诉" or rng.random() < 0.6 else labels(2)
            skipped = n % 8 == 0 and nth == len(TRAILS[n % 7]) - 1
            verdict = "跳过" if skipped else "违规" if found else "通过"
            human.append(
                (n, stage, verdict, "" if skipped else ",".join(found), str(posted + timedelta(hours=1 + nth)))
            )
    return {
        "ods.machine_review": pd.DataFrame(
            machine, columns=["content_id", "scene", "model_version", "response", "review_time"]
        ),
        "ods.human_review": pd.DataFrame(human, columns=["content_id", "stage", "verdict", "labels", "review_time"]),
        "dim.violation_label": pd.DataFrame(LABELS, columns=["label_code", "label_name", "thresholds"]),
    }
