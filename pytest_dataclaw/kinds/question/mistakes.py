"""Find the mutant of a question that gives an agent's wrong answer."""

import json
from collections.abc import Hashable
from dataclasses import replace

from pytest_dataclaw.kinds import task_hash
from pytest_dataclaw.kinds.context import TrialContext
from pytest_dataclaw.kinds.mistakes import named_after
from pytest_dataclaw.kinds.mutants import Mutant
from pytest_dataclaw.kinds.question.staging import reference, stage
from pytest_dataclaw.kinds.question.task import QuestionTask
from pytest_dataclaw.kinds.question.tools import given_answer
from pytest_dataclaw.kinds.question.truth import Truth
from pytest_dataclaw.kinds.question.truth_files import rows_of
from pytest_dataclaw.results.record import Mistake
from pytest_dataclaw.sandbox import Spec
from pytest_dataclaw.text import read_text
from pytest_dataclaw.toolbox import Toolbox
from pytest_dataclaw.toolbox.server import install_claw

_MAX_CACHED_ANSWERS = 256
_answers: dict[Hashable, str] = {}


def mistake_in(answer: str, truth: Truth, task: QuestionTask, context: TrialContext) -> Mistake | None:
    """The first mutant whose answer, taken as the truth, would make this one right."""
    for mutant in task.mutants() if task.has_reference else []:
        if mutant.applies_to(read_text(task.reference)) and (given := _answer_of(mutant, task, context)):
            rows = rows_of(json.loads(given))
            if any(map(any, rows)) and replace(truth, rows=rows).fault(answer) is None:
                return named_after(mutant)
    return None


def _answer_of(mutant: Mutant, task: QuestionTask, context: TrialContext) -> str | None:
    key = (task.manifest, task_hash(task), context.settings.seed, mutant.find, mutant.replace)
    if key in _answers:
        return _answers[key]
    script = reference(task, read_text(task.reference).replace(mutant.find, mutant.replace))
    tools = stage(task, context).tools
    with context.runtime.start(Spec("agent")) as sandbox:
        toolbox = Toolbox(tools, sandbox, task.timeout)
        script.run(sandbox, install_claw(toolbox, sandbox), task.timeout)
        toolbox.close()
    if (answer := given_answer(toolbox.calls)) is not None:
        if len(_answers) == _MAX_CACHED_ANSWERS:
            del _answers[next(iter(_answers))]
        _answers[key] = answer
    return answer
