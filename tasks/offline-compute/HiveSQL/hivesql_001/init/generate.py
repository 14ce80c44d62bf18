"""Polls of YARN applications that end on, and just after, the business date."""

from datetime import datetime, timedelta

import pandas as pd

QUEUES = ["root.etl.hourly", "root.etl.daily", "root.bi", "root.ml.train.gpu", "root.adhoc.bi", "root.default"]
OWNERS = [("etl", "data-platform", 45), ("bi", "insights", 20), ("ml", "ranking", 25), ("adhoc", "data-platform", 5)]
OUTCOMES = [("FINISHED", "SUCCEEDED")] * 4 + [("FINISHED", "FAILED"), ("FAILED", "FAILED"), ("KILLED", "KILLED")]


def generate(rng, params):
    day = datetime.fromisoformat(params["bizdate"])
    polls = []
    for n in range(360):
        app = f"application_1709251200_{n:04d}"
        queue = str(rng.choice(QUEUES, p=[0.35, 0.2, 0.15, 0.1, 0.1, 0.1]))
        # Every ninth ends so near midnight that only the next day's polls see it end.
        minute = int(rng.integers(1432, 1440) if n % 9 == 0 else rng.integers(60, 1900))
        ended = day + timedelta(minutes=minute, seconds=int(rng.integers(60)))
        vcores = int(rng.lognormal(9, 1.2))
        memory = vcores * int(rng.choice([2048, 4096, 6144]))
        polls.append(
            (app, queue, "RUNNING", "UNDEFINED", None, memory // 2, vcores // 2, ended - timedelta(minutes=20))
        )
        if n % 31 == 30:
            continue
        for repeat in range(1 + n % 4):
            polled = ended + timedelta(minutes=10 + 30 * repeat)
            polls.append((app, queue, *OUTCOMES[n % 7], str(ended), memory, vcores, polled))
    reports = pd.DataFrame(
        [(*poll[:-1], str(poll[-1]), str(poll[-1].date())) for poll in polls],
        columns=[
            "app_id",
            "queue_path",
            "state",
            "final_status",
            "finish_time",
            "memory_mb_seconds",
            "vcore_seconds",
            "polled_at",
            "dt",
        ],
    )
    loaded = [
        (team, int(rng.integers(5, 90)), int(rng.integers(5)), "5120.25", "1311.50", str(when.date()))
        for when, teams in [(day - timedelta(days=1), ["data-platform", "insights"]), (day, ["ranking", "sandbox"])]
        for team in teams
    ]
    return {
        "ods.yarn_app_report_di": reports,
        "dim.yarn_queue": pd.DataFrame(OWNERS, columns=["queue_name", "team", "capacity_pct"]),
        "dws.team_yarn_usage_1d": pd.DataFrame(
            loaded, columns=["team", "app_cnt", "failed_cnt", "memory_gb_hours", "vcore_hours", "dt"]
        ),
    }
