"""`--dce-check`: test a task instead of an agent. The two controls run as real trials; the kind adds its own rules."""

from dataclasses import replace

from pytest_dataclaw.agents.controls import Noop, Reference
from pytest_dataclaw.engines.pool import EnginePool
from pytest_dataclaw.kinds import kind_named
from pytest_dataclaw.kinds.base import Finding, Task
from pytest_dataclaw.kinds.bench import Bench
from pytest_dataclaw.results.record import Record
from pytest_dataclaw.settings import Settings
from pytest_dataclaw.trial import run_trial


def check_task(task: Task, settings: Settings, pool: EnginePool) -> list[Finding]:
    settings = replace(settings, direct=False, timeout=None, inherit=(), mounts=(), agent_image=None)
    reference = run_trial(task, Reference(settings), 1, pool).record if task.has_reference else None
    findings = [_reference_solved(reference)]
    if reference and reference.status != "scored":
        return findings
    nothing = run_trial(task, Noop(settings), 1, pool).record
    held = nothing.overall_score == 0 and not nothing.solved
    note = nothing.reason if nothing.overall_score is None else f"doing nothing scores {nothing.overall_score}"
    findings.append(Finding.of("nothing-scores-zero", None if held else note))
    if nothing.status != "scored":
        return findings
    return findings + kind_named(task.kind).check(task, Bench(settings, pool), reference)


def _reference_solved(record: Record | None) -> Finding:
    if record is None:
        return Finding("reference-solved", "unproven", "the task has no reference solution")
    if not record.solved:
        return Finding.of("reference-solved", record.reason or "it is not solved")
    scored = f"it scores {record.overall_score}, with the process parts {record.process_parts}"
    return Finding.of("reference-solved", None if record.overall_score == 1 else scored)
