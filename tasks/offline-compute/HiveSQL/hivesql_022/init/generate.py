"""A week of task instances, with retries, dry runs, later reruns and tasks that never ran."""

from datetime import datetime, timedelta

import pandas as pd

NAMES = [
    "交易核心",
    "财务日结",
    "流量看板",
    "推荐样本",
    "风控特征",
    "供应链",
    "会员标签",
    "广告结算",
    "监管报送",
    "客服质检",
]
PROMISES = [(6, 30), (8, 0), (26, 0), (9, 15), (30, 30)]


def generate(rng, params):
    week = datetime.fromisoformat(params["week_start"])

    def day(offset):
        return str((week + timedelta(days=offset)).date())

    baselines, members, runs = [], [], []
    for number, name in enumerate(NAMES):
        hour, minute = PROMISES[number % 5]
        baselines.append((number + 1, name, f"{hour:02d}:{minute:02d}"))
        for k in range(6):
            task = 950 + 10 * number + k
            start, end = {4: (2, None), 5: (-50, 4)}.get(k, (-50, None))
            members.append((number + 1, task, day(start), end and day(end)))
            for offset in range(max(start, -1), end or 8):
                due = week + timedelta(days=offset + 1, hours=hour, minutes=minute)
                done, case = due + timedelta(seconds=int(rng.normal(-4000, 2600))), (number * 7 + offset) % 9
                attempts = [("周期调度", "成功", done)]
                if (number, offset) == (9, 3) or (case, k) == (0, 1):
                    attempts = []
                elif (case, k) == (1, 2):
                    attempts = [("周期调度", "失败", done), ("手工重跑", "成功", due + timedelta(seconds=1801))]
                elif (case, k) == (2, 0):
                    attempts = [("空跑", "成功", done), ("手工重跑", "运行中", None)]
                elif case == 3 and k in (1, 3):
                    attempts = [("周期调度", "成功", due)]
                elif k == 3:
                    attempts.append(("手工重跑", "成功", due + timedelta(hours=int(rng.integers(3, 9)))))
                runs += [(task, day(offset), kind, state, ended and str(ended)) for kind, state, ended in attempts]
    members.append((2, 950, day(-50), None))  # A task that two baselines share.
    instances = pd.DataFrame(runs, columns=["task_id", "biz_date", "run_type", "state", "end_time"])
    return {
        "dim.baseline": pd.DataFrame(baselines, columns=["baseline_id", "baseline_name", "promise_time"]),
        "dim.baseline_task": pd.DataFrame(members, columns=["baseline_id", "task_id", "start_date", "end_date"]),
        "ods.task_instance": instances.assign(instance_id=range(700001, 700001 + len(runs))),
    }
