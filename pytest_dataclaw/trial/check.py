"""`--dce-check`: test a task instead of an agent. The two controls run as real trials; the kind adds its own rules."""

from dataclasses import replace
from functools import partial

from pytest_dataclaw.agents import Outcome
from pytest_dataclaw.agents.controls import Noop, Reference
from pytest_dataclaw.errors import HarnessError
from pytest_dataclaw.kinds import kind_named
from pytest_dataclaw.kinds.base import Finding, Script, Task
from pytest_dataclaw.kinds.context import CheckContext, Played
from pytest_dataclaw.results.record import Record
from pytest_dataclaw.settings import Settings
from pytest_dataclaw.trial.pool import EnginePool
from pytest_dataclaw.trial.run import run_trial
from pytest_dataclaw.trial.session import TrialSession
from pytest_dataclaw.trial.task_files import file_findings


def check_task(task: Task, settings: Settings, pool: EnginePool) -> list[Finding]:
    settings = replace(settings, direct=False, timeout=None, inherit=(), mounts=(), agent_image=None, no_cache=True)
    reference = run_trial(task, Reference(settings), 1, pool).record if task.has_reference else None
    findings = [*file_findings(task), _reference_solved(reference)]
    if reference and reference.status != "scored":
        return findings
    nothing = run_trial(task, Noop(settings), 1, pool).record
    held = nothing.overall_score == 0 and not nothing.solved
    note = nothing.reason if nothing.overall_score is None else f"doing nothing scores {nothing.overall_score}"
    findings.append(Finding.of("nothing-scores-zero", None if held else note))
    if nothing.status != "scored":
        return findings
    context = CheckContext(settings, pool, partial(_play, task, settings, pool))
    return findings + kind_named(task.kind).check(task, context, reference)


def _play(task: Task, settings: Settings, pool: EnginePool, script: Script) -> Played:
    with TrialSession(task, Reference(settings), pool) as session:
        job = session.open()
        done = script.run(job.sandbox, job.env, job.timeout)
        session.finish(Outcome("timeout" if done.timed_out else "finished"))
        session.grade()
    if (record := session.record().record).status != "scored":
        raise HarnessError(record.reason)
    return Played(record, session.submission, done)


def _reference_solved(record: Record | None) -> Finding:
    if record is None:
        return Finding("reference-solved", "unproven", "the task has no reference solution")
    if not record.solved:
        return Finding.of("reference-solved", record.reason or "it is not solved")
    scored = f"it scores {record.overall_score}, with the process parts {record.process_parts}"
    return Finding.of("reference-solved", None if record.overall_score == 1 else scored)
