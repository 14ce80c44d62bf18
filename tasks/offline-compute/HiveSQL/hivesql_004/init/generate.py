"""A month of GPU jobs, a price change in the middle of it, and a reorganisation after it."""

from datetime import date, timedelta

import pandas as pd

ORGS = [
    ("电商", "搜索"),
    ("电商", "推荐"),
    ("内容", "推荐"),
    ("内容", "审核"),
    ("云智能", "大模型"),
    ("云智能", None),
    ("电商", ""),
]
PRICES = {"A100": 1850, "H800": 3200, "V100": 760, "T4": 230}


def generate(rng, params):
    first = date.fromisoformat(params["month"] + "-01")
    last = (first + timedelta(days=32)).replace(day=1) - timedelta(days=1)
    usage = [
        (
            f"job-{n:05d}",
            str(first + timedelta(days=n % 37 - 3)),
            n % 24 if n % 2 else int(rng.zipf(1.6)) % 24,
            f"u{int(rng.zipf(1.3)) % 70:03d}",
            model := str(rng.choice(list(PRICES), p=[0.4, 0.15, 0.3, 0.15])),
            int(rng.choice([1, 1, 2, 4, 8, 32])),
            f"{rng.uniform(0.2, 24):.2f}",
            int(n % 5 == 0),
            -1 if n % 11 == 0 or model == "T4" else int(rng.integers(0, 100)),
        )
        for n in range(1100)
    ]
    prices = [
        (model, str(first + timedelta(days=offset)), price - step * int(rng.integers(20, 40)))
        for model, price in PRICES.items()
        for step, offset in enumerate([-120, int(rng.integers(8, 20)), 45])
    ]
    orgs = [(project, *ORGS[project % 7], str(last)) for project in range(22)]
    orgs += [(project, *ORGS[project % 5], str(last + timedelta(days=3))) for project in range(24)]
    columns = "job_id usage_date project_id submitter gpu_model card_cnt run_hours is_preemptible util_pct"
    return {
        "dwd.gpu_job_usage": pd.DataFrame(usage, columns=columns.split()),
        "dim.gpu_price": pd.DataFrame(prices, columns=["gpu_model", "effective_date", "price_fen"]),
        "dim.project_org_df": pd.DataFrame(orgs, columns=["project_id", "bg_name", "dept_name", "dt"]),
    }
