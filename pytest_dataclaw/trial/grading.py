"""Grade a submission in the same way whether it is fresh or saved: the kind's grade, with its cause in front."""

from pytest_dataclaw.interrupts import stop_if_interrupted
from pytest_dataclaw.kinds import kind_named
from pytest_dataclaw.kinds.base import Submission, Task
from pytest_dataclaw.kinds.context import TrialContext
from pytest_dataclaw.results.record import Record
from pytest_dataclaw.trial import recording

_ENDINGS = {
    "crashed": "The agent crashed.",
    "timeout": "The agent ran out of time.",
    "max_turns": "The agent reached its limit of turns.",
    "budget": "The agent used up its tokens.",
}
_LOG_LINES, _LOG_CHARACTERS = 10, 1000


def graded(record: Record, task: Task, submission: Submission, context: TrialContext, log: bytes) -> Record:
    """`log` is the agent's log. Its secrets must be blanked already, since half a secret cannot be found later."""
    kind = kind_named(task.kind)
    grade = kind.grade(task, submission, context)
    stop_if_interrupted()
    record = recording.graded(record, grade)
    if grade.solved:
        return record
    causes = list(filter(None, [_ENDINGS.get(record.termination or ""), kind.missing_solution(task, submission)]))
    if not causes:
        return record
    lines = [" ".join([causes[0], *(cause[0].upper() + cause[1:] for cause in causes[1:])])]
    if end := log.decode(errors="replace").strip()[-_LOG_CHARACTERS:].splitlines()[-_LOG_LINES:]:
        lines += ["The end of its log:", *(f"  {line}" for line in end)]
    lines += [line for line in (grade.reason or "").splitlines() if line not in causes]
    return record.model_copy(update={"reason": "\n".join(lines)})
