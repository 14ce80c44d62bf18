"""Survey responses; the question about the account manager is never put to users of the free plan."""

import pandas as pd

QUESTIONS = [
    ("q1", "Setting up was quick", 5, False),
    ("q2", "I often needed help to go on", 5, True),
    ("q3", "The product does what I expected", 7, False),
    ("q4", "The pricing is confusing", 7, True),
    ("q5", "My account manager was helpful", 5, False),
]


def generate(rng, params):
    users, responses = [], []
    for user in range(480):
        plan = str(rng.choice(["free", "team", "business", "enterprise"], p=[0.55, 0.25, 0.13, 0.07]))
        if user % 14:
            users.append((user, plan, user % 25 == 1))
        for nth, status in enumerate(
            [["submitted"], ["submitted"] * 2, ["submitted", "started"], ["started"]][user % 4]
        ):
            answers = [
                [None, 0, 99][user % 3]
                if rng.random() < 0.12
                else 1 + int(rng.binomial(top - 1, 0.35 if negative else 0.7))
                for _, _, top, negative in QUESTIONS
            ]
            if plan == "free":
                answers[4] = -1
            when = f"2024-03-{10 + 5 * nth + rng.integers(5)} {rng.integers(24):02d}:15:00"
            responses.append((len(responses) + 1, user, status, when, *answers))
    return {
        "ods.survey_response": pd.DataFrame(
            responses, columns=["response_id", "user_id", "status", "updated_at", "q1", "q2", "q3", "q4", "q5"]
        ),
        "dim.survey_question": pd.DataFrame(QUESTIONS, columns=["question", "wording", "scale_max", "is_negative"]),
        "dim.app_user": pd.DataFrame(users, columns=["user_id", "plan", "is_staff"]),
    }
