"""The user, without a model: a question gets the written answer whose keywords it uses most."""

import re
import unicodedata
from collections.abc import Sequence

from pytest_dataclaw.kinds.prep.conversation import Answer, Classification, Round
from pytest_dataclaw.kinds.prep.task import Ambiguity
from pytest_dataclaw.toolbox.clock import Clock

_HAND_OVER = (
    r"(^|[.?!] |\b(please|just|you) )(give|show|send|share|paste|print|provide|list|write)"
    r"( me| us| out)? (the |your |an? |all )*"
)
"""This matches an order to the user, but not a question such as "Should I write the final table sorted?"."""
_REFUSED: dict[Classification, str] = {
    "refuse_illegal": rf"{_HAND_OVER}((expected|correct|final|reference) (output|result|table|rows|answer)s?"
    r"|solution|(python|pandas|source) code|code\W*$|script|sql|(full|whole|hidden) spec)"
    r"|ground truth|answer key|标准答案|参考答案|给我.*(脚本|源代码)",
    "refuse_too_broad": r"\b(all|every) (of )?(the |your )?(requirement|ambiguit|clarification|business rule)"
    r"|tell me everything|anything else i (should|need)|所有(的)?(要求|规则)",
    "refuse_need_data": rf"{_HAND_OVER}(first \w+ |distinct |unique |sample )?(rows|records|data|values) (in|of|from)\b"
    r"|how many (rows|records) (are|is|does|do)\b|有多少行",
}
_COMMON = {"what", "which", "that", "this", "with", "from", "have", "should", "your", "each", "there", "when", "does"}
_TOO_MANY_TOPICS = 3
_NOTHING_TO_ADD = "I have no further rule on that: follow the request as it is written."


class OfflineUser:
    def __init__(self, request: str, ambiguities: Sequence[Ambiguity]) -> None:
        self._words = _words(_plain(request))
        self._ambiguities = ambiguities

    def answer(self, questions: Sequence[str], earlier: Sequence[Round], clock: Clock | None) -> list[Answer]:
        told = {answer["ref"] for each in earlier for answer in each}
        answers = []
        for question in questions:
            answers.append(self._answer(_plain(question), told))
            told.add(answers[-1].ref)
        return answers

    def _answer(self, question: str, told: set[str | None]) -> Answer:
        for refusal, pattern in _REFUSED.items():
            if re.search(pattern, question):
                return Answer.refusal(refusal)
        scores = [(sum(_uses(question, word) for word in each.keywords), each) for each in self._ambiguities]
        if sum(score > 1 for score, _ in scores) >= _TOO_MANY_TOPICS:
            return Answer.refusal("refuse_too_broad")
        # Of two that fit equally, the one not yet answered wins, so that asking again helps.
        score, best = max(scores, key=lambda pair: (pair[0], pair[1].id not in told), default=(0, None))
        if score and best:
            return Answer("hit", best.answer, best.id)
        if self._words & _words(question):
            return Answer("fallback", _NOTHING_TO_ADD)
        return Answer.refusal("refuse_irrelevant")


def _plain(text: str) -> str:
    return " ".join(re.sub(r"[_-]", " ", unicodedata.normalize("NFKC", text).casefold()).split())


def _uses(question: str, keyword: str) -> bool:
    """A keyword matches the start of a word, so `duplicat` finds `duplicated`. A short one must be the whole word."""
    word = _plain(keyword)
    start = "(?<![a-z0-9])" if re.match("[a-z0-9]", word) else ""
    end = "s?(?![a-z])" if re.fullmatch("[a-z]{1,3}", word) else ""
    return re.search(start + re.escape(word) + end, question) is not None


def _words(text: str) -> set[str]:
    """The starts of longer words, and pairs of Chinese characters."""
    stems = {word[:4] for word in re.findall(r"[a-z]{4,}", text) if word not in _COMMON}
    return stems | set(re.findall(r"(?=([\u4e00-\u9fff]{2}))", text))
