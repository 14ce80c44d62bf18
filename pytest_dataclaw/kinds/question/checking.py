"""The rules of `--dce-check` for a question."""

import csv
import io
import json

from pytest_dataclaw.kinds.base import Finding
from pytest_dataclaw.kinds.context import CheckContext
from pytest_dataclaw.kinds.mutants import Mutant
from pytest_dataclaw.kinds.question.staging import reference as reference_script
from pytest_dataclaw.kinds.question.task import QuestionTask
from pytest_dataclaw.kinds.question.tools import given_answer
from pytest_dataclaw.kinds.question.truth_files import read_truth
from pytest_dataclaw.results.record import Record
from pytest_dataclaw.suites.dab.validator import run_validator
from pytest_dataclaw.text import read_text


def check(task: QuestionTask, context: CheckContext, reference: Record | None) -> list[Finding]:
    truth = read_truth(task, context.settings.seed)
    out = io.StringIO()
    csv.writer(out, lineterminator="\n").writerows(truth.rows)
    lines = out.getvalue().strip()
    refusals = [truth.fault(lines), truth.fault(json.dumps(truth.rows))]
    if task.validator:
        [verdict] = run_validator(context.runtime, task.validator, [lines])
        refusals.append(None if verdict.valid else f"{task.validator}: {verdict.reason}")
    decoys = [f"It is NOT {lines}", f"{lines}\n{lines}0", "\n".join(map(str, range(1000))), task.question]
    accepted = [f"the strict verdict accepts {decoy[:200]!r}" for decoy in decoys if truth.fault(decoy) is None]
    findings = [
        Finding.of("truth-accepted", "\n".join(filter(None, refusals))),
        Finding.of("decoys-rejected", "\n".join(accepted)),
    ]
    if truth.header_inferred:
        read_as = "a header" if truth.header else "part of the answer"
        cure = "" if task.dab else f". Say `header: {str(bool(truth.header)).lower()}` in task.md if that is right"
        findings.append(Finding("header-declared", "unproven", f"the truth's first row is read as {read_as}{cure}"))
    if reference is None:
        return findings
    queried = reference.details["databases"]
    assert isinstance(queried, list)
    too_few = len(queried) < min(2, len(task.databases))
    findings.append(Finding.of("databases-queried", f"the reference reads only {queried}" if too_few else None))
    if not (mutants := task.mutants()):
        return [*findings, Finding("mutant-rejected", "unproven", "there is no gt/mutants.yaml")]
    return findings + [_try(task, context, mutant) for mutant in mutants]


def _try(task: QuestionTask, context: CheckContext, mutant: Mutant) -> Finding:
    """A mutant must give an answer, and a wrong one."""
    source = read_text(task.reference)
    if (count := source.count(mutant.find)) != 1:
        return Finding.of("mutant-applies", f"{mutant.name}: its find text occurs {count} times in the reference")
    played = context.play(reference_script(task, source.replace(mutant.find, mutant.replace)))
    if given_answer(played.submission.calls) is None:
        error = played.process.stderr.decode(errors="replace").strip()[-500:]
        return Finding.of("mutant-runs", f"{mutant.name}: it gives no answer: {error}")
    if played.record.solved:
        return Finding.of("mutant-rejected", f"{mutant.name}: its answer is accepted")
    return Finding("mutant-rejected", "held", mutant.name)
