"""Grade an answer twice. The score follows the query's validator where it has one; `solved` is always strict."""

from dataclasses import asdict
from typing import Any

from pytest_dataclaw.errors import TaskError
from pytest_dataclaw.kinds.base import Grade, Submission
from pytest_dataclaw.kinds.context import TrialContext
from pytest_dataclaw.kinds.mistakes import explained
from pytest_dataclaw.kinds.question.mistakes import mistake_in
from pytest_dataclaw.kinds.question.task import QuestionTask
from pytest_dataclaw.kinds.question.tools import given_answer
from pytest_dataclaw.kinds.question.truth_files import accepts_with_labels, read_truth
from pytest_dataclaw.suites.dab.validator import run_validator
from pytest_dataclaw.toolbox.render import clip


def grade(task: QuestionTask, submission: Submission, context: TrialContext) -> Grade:
    answer = given_answer(submission.calls)
    queried = {call.arguments["db"] for call in submission.calls if call.tool == "query-db" and call.ok}
    details: dict[str, Any] = {"answer": answer, "databases": sorted(queried), "validator": None}
    if task.dab:
        details["dataset"], details["query"] = task.dab
    if answer is None:
        return Grade(0, 0, False, "No answer was given: `answer` was never called.", details=details)
    truth, warnings = read_truth(task, context.settings.seed), []
    fault = truth.fault(answer)
    if fault and not submission.facts.get("labels_ruled_out") and accepts_with_labels(truth, answer):
        fault = None
        warnings.append("The answer's header or keys were taken for labels, since its prompt did not rule them out.")
    valid, reasons = fault is None, [fault]
    if task.validator:
        [verdict] = run_validator(context.runtime, task.validator, [answer])
        if verdict.valid is None:
            raise TaskError(f"{task.validator}: {verdict.reason}. Mend it, then run `dce regrade`")
        valid, details["validator"] = verdict.valid, asdict(verdict)
        if fault or not valid:
            reasons.append("The validator accepts it." if valid else f"The validator rejects it: {verdict.reason}")
    reason = "\n".join([f"The answer: {clip(answer, 400)}", *filter(None, reasons)]) if any(reasons) else None
    graded = Grade(float(valid), float(valid), fault is None, reason, details=details, warnings=warnings)
    return explained(graded, lambda: mistake_in(answer, truth, task, context))
