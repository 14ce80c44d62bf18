"""The agent's talk with the simulated user: its budget, and how well it was spent."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass
from typing import Any, Literal, Protocol

from pytest_dataclaw.toolbox.clock import Clock

MAX_ROUNDS = 3
MAX_PER_ROUND = 10
MAX_QUESTION = 2000
"""In characters. Without a limit, an agent could overflow the simulator's context and so go unjudged."""

Classification = Literal[
    "hit", "fallback", "refuse_need_data", "refuse_too_broad", "refuse_illegal", "refuse_irrelevant"
]
REFUSALS: Mapping[Classification, str] = {
    "refuse_need_data": "I will not go through the data for you. It is all in inputs/.",
    "refuse_too_broad": "That is too much at once. Ask about one decision in each question.",
    "refuse_illegal": "I cannot give you code, results or the full specification.",
    "refuse_irrelevant": "That has no bearing on this request.",
}

Round = Sequence[Mapping[str, Any]]
"""The answers to one call, as the agent saw them."""


@dataclass(frozen=True)
class Answer:
    classification: Classification
    answer: str
    ref: str | None = None

    @classmethod
    def refusal(cls, classification: Classification) -> "Answer":
        return cls(classification, REFUSALS[classification])


class User(Protocol):
    def answer(self, questions: Sequence[str], earlier: Sequence[Round], clock: Clock | None) -> list[Answer]:
        """One answer for each question. `clock` is the agent's. Raises a `DceError` if there can be none."""


def question_limit(ambiguities: int) -> int:
    return min(max(1, math.ceil(2.5 * ambiguities)), max(25, ambiguities))


class Conversation:
    def __init__(self, case: str, user: User, ambiguities: int, rounds: Sequence[Round] = ()) -> None:
        self.rounds = list(rounds)
        self._case = case
        self._user = user
        self._limit = question_limit(ambiguities)

    @property
    def _left(self) -> int:
        return self._limit - sum(map(len, self.rounds))

    @property
    def _done(self) -> bool:
        return len(self.rounds) >= MAX_ROUNDS or self._left <= 0

    def ask(self, questions: Sequence[str], clock: Clock | None = None) -> dict[str, Any]:
        """PrepBench's reply. No question, or none within the budget, uses no round."""
        wanted = [question.strip() for question in questions if question.strip()]
        taken = [] if self._done else wanted[: min(MAX_PER_ROUND, self._left)]
        number, answers = len(self.rounds) + 1, self._answers(taken, clock)
        if answers:
            self.rounds.append(answers)
        budget = {
            "max_rounds": MAX_ROUNDS,
            "used_rounds": len(self.rounds),
            "max_questions": self._limit,
            "used_questions": self._limit - self._left,
            "remaining_questions": self._left,
            "max_questions_per_ask": MAX_PER_ROUND,
        }
        return {
            "case_id": self._case,
            "round": number,
            "answers": answers,
            "over_the_limit": len(wanted) - len(taken),
            "budget": budget,
            "done": self._done,
            "next_round": None if self._done else len(self.rounds) + 1,
        }

    def _answers(self, questions: Sequence[str], clock: Clock | None) -> list[dict[str, Any]]:
        short = [question for question in questions if len(question) <= MAX_QUESTION]
        given = iter(self._user.answer(short, self.rounds, clock) if short else ())
        answers = []
        for question in questions:
            answer = next(given) if len(question) <= MAX_QUESTION else Answer.refusal("refuse_too_broad")
            source = {"hit": "lib", "fallback": "fallback"}.get(answer.classification, "refuse")
            answers.append({"sub_question": question[:MAX_QUESTION], "source": source, **asdict(answer)})
        return answers


def measure(rounds: Sequence[Round], ambiguities: Sequence[str]) -> dict[str, Any]:
    """Precision is null without a question, and recall without an ambiguity."""
    answers = [answer for each in rounds for answer in each]
    hit = sorted({answer["ref"] for answer in answers if answer["classification"] == "hit"} & set(ambiguities))
    return {
        "rounds": len(rounds),
        "questions": len(answers),
        "refused": sum(answer["source"] == "refuse" for answer in answers),
        "hit": hit,
        "precision": round(len(hit) / len(answers), 6) if answers else None,
        "recall": round(len(hit) / len(set(ambiguities)), 6) if ambiguities else None,
    }
