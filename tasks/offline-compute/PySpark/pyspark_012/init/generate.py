from collections import Counter
from datetime import datetime, timedelta
from decimal import Decimal

import pandas as pd

TEAMS = ["推荐", "搜索", "语音", "视觉", "风控", "大模型"]
POOLS = {"训练池": 2400, "推理池": 900, "开发池": 450}
STATES = [
    ("QUEUED", "排队", False),
    ("RUNNING", "运行", True),
    ("SAVING", "保存检查点", True),
    ("PREEMPTED", "被抢占", False),
    ("DONE", "结束", False),
]


def generate(rng, params):
    today = datetime.fromisoformat(params["bizdate"])
    events, jobs, samples = [], Counter(), Counter()

    def at(minute):
        return today + timedelta(minutes=int(minute))

    def job(project, steps, scheduler=None, number=None):
        """两套调度器各自从 5001 起编号；新调度器上报的卡数是增减量。"""
        if not scheduler:
            scheduler = "kestrel" if jobs.total() > 8 and steps[0][0] > -1200 and rng.random() < 0.55 else "slurm"
        if not number:
            jobs[scheduler] += 1
            number = 5000 + jobs[scheduler]
        place, size, seen = None, 0, {}
        for seq, (minute, state, pool, gpus) in enumerate(steps, 1):
            reported = (gpus - size or None) if gpus and scheduler == "kestrel" else gpus
            alloc = {"pool": pool, "gpus": reported} if pool or reported else None
            events.append((number, seq, project, state, alloc, at(minute), scheduler))
            place, size = pool or place, gpus or size
            seen |= {tick: (place, size, state) for tick in range(60, 1440, 180) if tick >= minute}
        for tick, (place, size, state) in seen.items():
            if state in ("RUNNING", "SAVING"):
                samples[at(tick), project, place] += size
        return number

    def short_job(project, minute, gpus, number=None):
        steps = [(minute, "RUNNING", "开发池", gpus), (minute + 30, "RUNNING", None, 2 * gpus)]
        return job(project, [*steps, (minute + int(rng.integers(60, 120)), "DONE", None, None)], "kestrel", number)

    def pool():
        return str(rng.choice(list(POOLS), p=[0.5, 0.3, 0.2]))

    for _ in range(260):
        minute = int(rng.integers(-2000, 1800))
        steps = [(minute, "QUEUED", pool(), int(rng.choice([1, 1, 2, 4, 8])))]
        for state in ["RUNNING", *rng.choice(["RUNNING", "SAVING", "PREEMPTED"], int(rng.integers(4))), "DONE"]:
            minute += int(rng.choice([0, 15, 70, 200, 500]))
            resized = int(rng.choice([2, 4, 16])) if rng.random() < 0.3 else None
            steps.append((minute, str(state), pool() if rng.random() < 0.08 else None, resized))
        job(f"proj-{int(13 * rng.random() ** 1.5):02}", steps)
    for project in ("proj-00", "proj-01", "proj-12"):
        job(project, [(-9000, "RUNNING", "推理池", 6)])  # 常驻服务，当天没有任何事件
        job(
            project,
            [
                (-30, "RUNNING", "训练池", 8),
                (600, "RUNNING", None, 256),
                (600, "RUNNING", None, 4),
                (1440, "DONE", None, None),
            ],
        )
    for earlier, later in (("proj-02", "proj-02"), ("proj-03", "proj-04")):  # 作业结束后，作业号又分给了新作业
        short_job(later, 800, 2, short_job(earlier, -700, 4))
    for project in ("proj-01", "proj-05"):  # 扩容事件投递了两次
        short_job(project, 980, 4)
        events.append(events[-2])
    events.sort(key=lambda event: event[5])

    prices = [(name, at(-90000), price) for name, price in POOLS.items()]
    prices += [("训练池", at(rng.integers(500, 900)), 2750), ("推理池", at(-3000), 840), ("开发池", at(1440), 500)]
    quotas = [(team, name, at(-50000), int(rng.integers(4, 12))) for team in TEAMS for name in ("训练池", "推理池")]
    quotas += [("推荐", "训练池", at(rng.integers(300, 1000)), 24), ("搜索", "开发池", at(720), 4)]
    start = int(rng.integers(100, 400))
    outages = [
        ("GZ-1", "训练池", at(start), at(start + 90)),
        ("GZ-2", "训练池", at(start + 30), at(start + 50)),
        ("GZ-3", "推理池", at(-40), at(25)),
        ("GZ-4", "推理池", at(1380), None),
    ]
    history = [
        (
            team,
            name,
            int(rng.integers(500, 9000)),
            0,
            8,
            Decimal(int(rng.integers(10**4, 10**6))) / 100,
            str(at(1440 * day).date()),
        )
        for day in (-2, -1, 0)
        for team in ["推荐", "搜索", "已撤销的创新组"]
        for name in POOLS
    ]
    return {
        "ods.gpu_job_event": pd.DataFrame(
            events, columns=["job_id", "seq", "project", "state", "alloc", "event_time", "scheduler"]
        ),
        "ods.gpu_hardware_sample": pd.DataFrame(
            [(*key, gpus) for key, gpus in sorted(samples.items())], columns=["sampled_at", "project", "pool", "gpus"]
        ),
        "dim.gpu_job_state": pd.DataFrame(STATES, columns=["state", "state_name", "holds_gpu"]),
        "dim.gpu_project": pd.DataFrame(
            [(f"proj-{i:02}", TEAMS[i % 6]) for i in range(12)], columns=["project", "team"]
        ),
        "dim.gpu_price": pd.DataFrame(prices, columns=["pool", "effective_at", "price"]),
        "dim.gpu_quota": pd.DataFrame(quotas, columns=["team", "pool", "effective_at", "quota"]),
        "ods.gpu_outage": pd.DataFrame(outages, columns=["ticket", "pool", "started_at", "ended_at"]),
        "dim.gpu_node": pd.DataFrame([(f"gpu-{i}", pool(), 8) for i in range(40)], columns=["node", "pool", "gpus"]),
        "dws.gpu_bill_daily": pd.DataFrame(
            history, columns=["team", "pool", "gpu_minutes", "burst_minutes", "peak_gpus", "amount", "dt"]
        ),
    }
