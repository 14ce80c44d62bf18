from datetime import datetime, timedelta

import pandas as pd


def generate(rng, params):
    now = datetime.fromisoformat(params["check_time"])
    policy = [("核心", 24), ("重要", 72), ("一般", 168)]
    instances, jobs = [], []

    def backup(instance, minutes, kind="全量", result="成功", size=2048):
        start = now - timedelta(minutes=int(minutes))
        jobs.append((len(jobs) + 1, instance, kind, start, start + timedelta(minutes=50), result, size))

    for i in range(1, 97):
        tier, hours = policy[i % 3]
        instances.append((i, tier, "已下线" if i % 11 == 0 else "运行中"))
        case = i % 8
        if case:
            age = hours * 60 + {1: 0, 2: 20, 3: -rng.integers(60, 900)}.get(case, rng.integers(60, 5000))
            for n in range(2 + i % 5):
                backup(i, age + n * hours * 60)
        backup(i, 200, kind="增量")
        backup(i, 300, result="失败")
        if case == 4:
            backup(i, 400, size=0)
        if case == 5:
            backup(i, 30)
    return {
        "db_instance": pd.DataFrame(instances, columns=["instance_id", "tier", "state"]),
        "bak_policy": pd.DataFrame(policy, columns=["tier", "max_age_hours"]),
        "bak_job": pd.DataFrame(
            jobs, columns=["job_id", "instance_id", "kind", "started_at", "finished_at", "result", "size_mb"]
        ),
        "bak_bucket": pd.DataFrame([("db-backup-1", "廊坊")], columns=["bucket", "city"]),
    }
