"""An estate is scored by the share of its jobs that are ported exactly. Only the replays decide that."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from pytest_dataclaw.engines import Program, QueryError
from pytest_dataclaw.errors import TaskError
from pytest_dataclaw.kinds.base import Finding, Grade
from pytest_dataclaw.kinds.pipeline.artifact import compared
from pytest_dataclaw.kinds.pipeline.objective import with_process
from pytest_dataclaw.kinds.pipeline.runners.estate import JOB_SECONDS, Estate
from pytest_dataclaw.kinds.pipeline.scoring import Evidence
from pytest_dataclaw.kinds.pipeline.task import PipelineTask
from pytest_dataclaw.kinds.pipeline.truth import Truth, Truths
from pytest_dataclaw.kinds.pipeline.warehouse import Snapshot, Warehouse
from pytest_dataclaw.results.record import Objective

_EXPLAINED = 3
"""How many wrong jobs the reason shows in full."""


@dataclass(frozen=True)
class _Replay:
    left: Snapshot
    errors: Mapping[str, str]
    """By file."""
    wrong: Mapping[str, str]
    """How each job that ran differs from the truth."""


def grade_estate(truths: Truths, evidence: Evidence, files: Mapping[str, bytes]) -> Grade:
    task, estate = truths.task, _estate(truths.task)
    problems = {file: "it is not in the workspace" for file in estate.jobs if file not in files}
    missing, changed = list(problems), list(evidence.live.results[0].changed)
    shared_error = None
    for truth in (evidence.live.truth, *_hidden(truths)) if len(missing) < len(estate.jobs) else ():
        replay = _replay(truths.warehouse, truth, files)
        changed += replay.left.changed
        shared_error = shared_error or replay.errors.get(estate.shared)
        for file, problem in {**replay.errors, **replay.wrong}.items():
            if file != estate.shared:
                problems.setdefault(file, f"in the replay on the data set {truth.scenario.name}: {problem}")
    ported = [file for file in estate.jobs if file not in problems]
    share = 0.0 if changed else len(ported) / len(estate.jobs)

    reason = [f"inputs-changed: {', '.join(dict.fromkeys(changed))} must not be changed"] if changed else []
    if problems:
        wrong = [file for file in estate.jobs if file in problems and file not in missing]
        reason.append(f"{len(ported)} of {len(estate.jobs)} jobs are ported exactly")
        reason += [f"{what}: {', '.join(names)}" for what, names in (("missing", missing), ("wrong", wrong)) if names]
        reason += [f"{estate.shared} failed: {shared_error}"] if shared_error else []
        reason += [f"{file}, {problems[file]}" for file in wrong[:_EXPLAINED]]
    grade = Grade(
        overall=share,
        artifact=share,
        solved=not reason,
        reason="\n".join(reason) or None,
        flags=["inputs-changed"] if changed else [],
        replay="hidden",
        details={"ported": ported, "right_outputs": sorted(name for file in ported for name in estate.jobs[file])},
        objective=Objective(
            name="share_ported", value=None if changed else share, baseline=0, best_known=1, progress=share
        ),
    )
    return with_process(grade, task, evidence, working=bool(ported))


def check_estate(truths: Truths, visible: Truth, hidden: Sequence[Truth]) -> Iterator[Finding]:
    """A mutant must cost a job on the hidden data. One that edits a job of a higher level is passed over."""
    task, reference = truths.task, truths.task.reference_program()
    if not task.mutants():
        yield Finding("mutant-rejected", "unproven", "there is no gt/mutants.yaml")
    for mutant in task.mutants():
        if (count := task.occurrences(mutant)) != 1:
            yield Finding.of("mutant-applies", f"{mutant.name}: its find text occurs {count} times in the reference")
            continue
        files = task.mutant_program(mutant).files
        if any(files.get(name) != reference.files.get(name) for name in task.runner.entries):
            yield _mutant_finding(mutant.name, files, truths.warehouse, hidden)


def _mutant_finding(name: str, files: Mapping[str, bytes], warehouse: Warehouse, hidden: Sequence[Truth]) -> Finding:
    for truth in hidden:
        replay = _replay(warehouse, truth, files, trusted=True)
        if replay.errors:
            return Finding.of("mutant-runs", f"{name}, on the hidden data: {next(iter(replay.errors.values()))}")
        if replay.wrong:
            return Finding("mutant-rejected", "held", name)
    return Finding.of("mutant-rejected", f"{name}: every job is graded as right, so the hidden data lacks its trap")


def _replay(warehouse: Warehouse, truth: Truth, files: Mapping[str, bytes], trusted: bool = False) -> _Replay:
    """If a file ends the engine, all start again. One that has ended it twice is left out."""
    task, estate = warehouse.task, _estate(warehouse.task)
    program = Program("", {**files, **truth.scenario.files}, truth.first.params)
    errors: dict[str, str] = {}
    endings: Counter[str] = Counter()
    while True:
        warehouse.hand_over(truth.scenario.data, trusted, watch=not trusted)
        for part in (part for part in estate.parts(program) if endings[part.entry] < 2):
            errors.pop(part.entry, None)
            try:
                estate.single.run(warehouse.target, part, JOB_SECONDS)
            except QueryError as error:
                errors[part.entry] = str(error)
            if not warehouse.engine.healthy():
                errors.setdefault(part.entry, f"it ended {task.engine.label}")
                endings[part.entry] += 1
                break
        else:
            break
    left = warehouse.snapshot(with_layout=False)
    ran = [file for file in estate.jobs if file in files and file not in errors]
    wrong = {file: found for file in ran if (found := _difference(task, truth, left, estate.jobs[file]))}
    return _Replay(left, errors, wrong)


def _difference(task: PipelineTask, truth: Truth, left: Snapshot, outputs: Sequence[str]) -> str | None:
    for name in outputs:
        if name not in left.tables:
            return f"{name} does not exist, or cannot be read"
        if not (comparison := compared(task, name, truth.first.outputs[name], left.tables[name])).equal:
            return f"{name}: {comparison.explain()}"
    return None


def _hidden(truths: Truths) -> list[Truth]:
    if not (hidden := truths.hidden()):
        raise TaskError(f"{truths.task.manifest}: jobs are graded on hidden data: add init/generate.py or gt/hidden/")
    return hidden


def _estate(task: PipelineTask) -> Estate:
    assert isinstance(task.runner, Estate)
    return task.runner
