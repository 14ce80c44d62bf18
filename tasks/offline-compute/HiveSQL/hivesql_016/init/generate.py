"""A month of exports that begins with a holiday, for which a Saturday is worked."""

from datetime import datetime, timedelta

import pandas as pd

LEVELS = {
    "dwd.user": "L2",
    "dwd.user_phone": "L4",
    "dwd.user_address": "L3",
    "dwd.order": "L2",
    "dwd.order_payment": "L3",
    "dws.salary": "L4",
    "dim.city": "L1",
}


def generate(rng, params):
    first = datetime.fromisoformat(params["month"] + "-01")
    saturday = 7 + (5 - first.weekday()) % 7
    calendar = [(offset, "法定节假日") for offset in range(5)] + [(saturday, "调休补班")]
    exports = []
    for n in range(1100):
        offset = saturday if n % 20 == 0 else int(rng.integers(-1, 32))
        hour = [8, 21][n % 2] if n % 15 == 0 else rng.normal(14, 5)
        when = first + timedelta(days=offset, seconds=int((hour - 8) * 3600))
        tables = ",".join(rng.choice([*LEVELS, "tmp.scratch"], 1 + n % 3, replace=False))
        result = str(rng.choice(["成功", "被拦截", "失败"], p=[0.85, 0.1, 0.05]))
        exports.append(
            (n, f"E{int(120 * rng.random() ** 2):04d}", tables, int(rng.lognormal(9, 1.8)), result, str(when))
        )
    return {
        "ods.export_audit": pd.DataFrame(
            exports, columns=["export_id", "emp_id", "source_tables", "row_cnt", "result", "export_time"]
        ),
        "dim.table_level": pd.DataFrame(LEVELS.items(), columns=["table_name", "level"]),
        "dim.holiday_calendar": pd.DataFrame(
            [(str((first + timedelta(days=offset)).date()), kind) for offset, kind in calendar],
            columns=["cal_date", "day_type"],
        ),
        "dim.export_quota": pd.DataFrame({"role_name": ["分析师", "运营"], "daily_rows": [500000, 50000]}),
    }
