"""The rules of `--dce-check` for a question."""

import csv
import io
import json

from pytest_dataclaw.kinds.base import Finding
from pytest_dataclaw.kinds.bench import Bench
from pytest_dataclaw.kinds.mutants import Mutant
from pytest_dataclaw.kinds.question.staging import reference as reference_script
from pytest_dataclaw.kinds.question.staging import stage
from pytest_dataclaw.kinds.question.task import QuestionTask
from pytest_dataclaw.kinds.question.tools import given_answer
from pytest_dataclaw.kinds.question.truth import Truth, read_truth
from pytest_dataclaw.kinds.question.validator import run_validator
from pytest_dataclaw.results.record import Record
from pytest_dataclaw.sandbox import Spec
from pytest_dataclaw.tables.text import read_text
from pytest_dataclaw.toolbox import Toolbox
from pytest_dataclaw.toolbox.server import install_claw


def check(task: QuestionTask, bench: Bench, reference: Record | None) -> list[Finding]:
    truth = read_truth(task, bench.settings.seed)
    out = io.StringIO()
    csv.writer(out, lineterminator="\n").writerows(truth.rows)
    lines = out.getvalue().strip()
    refusals = [truth.fault(lines), truth.fault(json.dumps(truth.rows))]
    if task.validator:
        [verdict] = run_validator(bench.runtime, task.validator, [lines])
        refusals.append(None if verdict.valid else f"{task.validator}: {verdict.reason}")
    decoys = [f"It is NOT {lines}", f"{lines}\n{lines}0", "\n".join(map(str, range(1000))), task.question]
    accepted = [f"the strict verdict accepts {decoy[:200]!r}" for decoy in decoys if truth.fault(decoy) is None]
    findings = [
        Finding.of("truth-accepted", "\n".join(filter(None, refusals))),
        Finding.of("decoys-rejected", "\n".join(accepted)),
    ]
    if reference is None:
        return findings
    queried = reference.details["databases"]
    assert isinstance(queried, list)
    too_few = len(queried) < min(2, len(task.databases))
    findings.append(Finding.of("databases-queried", f"the reference reads only {queried}" if too_few else None))
    if not (mutants := task.mutants()):
        return [*findings, Finding("mutant-rejected", "unproven", "there is no gt/mutants.yaml")]
    return findings + [_try(task, bench, truth, mutant) for mutant in mutants]


def _try(task: QuestionTask, bench: Bench, truth: Truth, mutant: Mutant) -> Finding:
    """A mutant must give an answer, and a wrong one."""
    source = read_text(task.reference)
    if (count := source.count(mutant.find)) != 1:
        return Finding.of("mutant-applies", f"{mutant.name}: its find text occurs {count} times in the reference")
    script = reference_script(task, source.replace(mutant.find, mutant.replace))
    tools = stage(task, bench).tools
    with bench.runtime.start(Spec("agent")) as sandbox:
        toolbox = Toolbox(tools, sandbox, task.timeout)
        sandbox.put(sandbox.workspace, script.files)
        env = install_claw(toolbox, sandbox)
        done = sandbox.run(["/bin/sh", "-ec", script.commands], env=env, timeout=task.timeout)
        toolbox.close()
    if (answer := given_answer(toolbox.calls)) is None:
        error = done.stderr.decode(errors="replace").strip()[-500:]
        return Finding.of("mutant-runs", f"{mutant.name}: it gives no answer: {error}")
    if truth.fault(answer) is None:
        return Finding.of("mutant-rejected", f"{mutant.name}: its answer is accepted")
    return Finding("mutant-rejected", "held", mutant.name)
