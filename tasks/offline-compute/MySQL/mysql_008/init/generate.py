from datetime import date, datetime, time, timedelta

import pandas as pd


def generate(rng, params):
    today = date.fromisoformat(params["stat_date"])
    logs, makeups = [], []
    for user in range(1, 81):
        for age in range(-1, 12 + user % 25):
            day = today - timedelta(days=age)
            if rng.random() < 0.15 or (age == 0 and user % 3 == 0) or (age in (1, 9, 10) and user % 4):
                if rng.random() < 0.5:
                    makeups.append((len(makeups), user, day, "已退款" if len(makeups) % 3 == 0 else "成功"))
                continue
            for _ in range(1 + (age % 6 == 0)):
                beijing = datetime.combine(day, time(4)) + timedelta(minutes=int(rng.choice([0, 200, 900, 1250, 1439])))
                logs.append((len(logs), user, beijing - timedelta(hours=8)))
    pauses = [
        (today - timedelta(days=a), today - timedelta(days=b), why)
        for a, b, why in [(10, 9, "机房迁移"), (9, 9, "数据库升级"), (1, 1, "登录故障")]
    ]
    return {
        "checkin_log": pd.DataFrame(logs, columns=["id", "user_id", "checked_at"]),
        "makeup_order": pd.DataFrame(makeups, columns=["id", "user_id", "study_date", "state"]),
        "service_pause": pd.DataFrame(pauses, columns=["first_date", "last_date", "reason"]),
        "user_profile": pd.DataFrame(
            [(u, ["四级", "考研"][u % 2]) for u in range(1, 90)], columns=["user_id", "wordbook"]
        ),
    }
