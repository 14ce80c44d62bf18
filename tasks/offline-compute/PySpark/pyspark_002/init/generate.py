from datetime import datetime, timedelta

import pandas as pd

QUESTIONS = {
    "不再续费的原因": ["价格太高", "内容太少", "广告太多", "改用别家", "没时间看", "播放卡顿", "客服体验差", "误开通"],
    "常用的观看设备": ["手机", "平板", "电视", "电脑"],
}
CODES = list("ABCDEFGH")
TIERS = ["一线", "新一线", "二线", "三线", "四线及以下", None]


def generate(rng, params):
    options, responses = [], []
    for survey, numbers in (("S2312", ["Q3", "Q1"]), ("S2403", ["Q2", "Q3"]), ("S2406", ["Q1", "Q2"])):
        for number, (title, names) in zip(numbers, QUESTIONS.items(), strict=True):
            options += [(survey, number, title, CODES[i], name) for i, name in enumerate(names)]
        start = datetime.strptime(survey, "S%y%m")
        for user in range(1, 241):
            at = start + timedelta(minutes=int(rng.integers(20000)))
            statuses = {0: ["已提交", "草稿"], 1: ["已提交", "已提交"], 2: ["草稿"]}.get(user % 7, ["已提交"])
            for attempt, status in enumerate(statuses):
                reasons = [CODES[int(7 * rng.random() ** 1.6)] for _ in range(int(rng.integers(1, 4)))]
                if user % 9 == 0:  # 连点两次，前端上报了两遍
                    reasons.append(reasons[0])
                answers = {numbers[0]: reasons, numbers[1]: [CODES[int(rng.integers(4))]]}
                if attempt and user % 2:
                    del answers[numbers[0]]
                responses.append((len(responses) + 1, survey, user, status, at + timedelta(hours=attempt), answers))
    members = [(user, TIERS[int(rng.integers(6))], user % 17 == 0) for user in range(1, 226)]
    return {
        "ods.survey_response": pd.DataFrame(
            responses, columns=["response_id", "survey_id", "user_id", "status", "saved_at", "answers"]
        ),
        "dim.survey_option": pd.DataFrame(
            options, columns=["survey_id", "question_no", "question_title", "option_code", "option_name"]
        ),
        "dim.member": pd.DataFrame(members, columns=["user_id", "city_tier", "is_staff"]),
        "ods.survey_invite": pd.DataFrame(
            {"survey_id": params["survey_id"], "user_id": range(1, 301), "channel": rng.choice(["短信", "站内信"], 300)}
        ),
    }
