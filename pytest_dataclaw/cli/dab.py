"""`dce dab`: write a run as a submission to DAB's leaderboard, and score anyone's submission."""

import sys
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Annotated

import typer

from pytest_dataclaw.cli.suites import RuntimeName
from pytest_dataclaw.errors import SetupError, TaskError
from pytest_dataclaw.kinds import find_manifests
from pytest_dataclaw.kinds.question.task import DAB_CATEGORY, QuestionTask, read_task
from pytest_dataclaw.results.entrants import entrants, grouped
from pytest_dataclaw.results.store import load_run
from pytest_dataclaw.results.summary import passes
from pytest_dataclaw.results.table import aligned, counted, one_line, printable
from pytest_dataclaw.sandbox import open_runtime
from pytest_dataclaw.settings import Settings, read_environ, suite_folder
from pytest_dataclaw.suites.dab import leaderboard
from pytest_dataclaw.suites.dab.checkout import MANIFEST
from pytest_dataclaw.suites.dab.leaderboard import Entry
from pytest_dataclaw.suites.dab.validator import Validation, run_validator

app = typer.Typer(add_completion=False, no_args_is_help=True, help="Export and score DAB submissions.")

_Repeats = Annotated[int | None, typer.Option(min=1, help="The runs that each query should have; else the most found.")]


@dataclass(frozen=True)
class _Outcome:
    official: bool
    strict: bool


_Outcomes = Mapping[str, Mapping[int, _Outcome | None]]
"""The outcomes by task id and run. None is a run that was not judged."""


@app.command()
def export(
    runs: Annotated[list[Path], typer.Argument(exists=True, help="Output folders, or JSON reports.")],
    output: Annotated[Path, typer.Option("--output", "-o", help="The file to write.")] = Path("submission.json"),
    entrant: Annotated[str | None, typer.Option(help="Whose trials, as reports name them: agent/model.")] = None,
    suite: Annotated[str | None, typer.Option(help="A DAB checkout, to name the queries that never ran.")] = None,
    repeats: _Repeats = None,
) -> None:
    """Write the leaderboard's submission file. Exits with 1 if runs are missing, and names them."""
    run = load_run(*runs)
    records = [record for record in run.records if record.category.startswith(DAB_CATEGORY)]
    planned = [trial for trial in run.planned if (trial.category or "").startswith(DAB_CATEGORY)]
    field = {one.name: one for one in entrants(records, planned) if one.records}
    if not field:
        raise SetupError("there are no trials of DAB's queries there: run pytest --dce-suite=<a DAB checkout> first")
    if entrant not in field and (entrant or len(field) > 1):
        raise SetupError(f"a submission is one entrant's: pass --entrant with one of {', '.join(map(repr, field))}")
    chosen = field[entrant or next(iter(field))]
    outcomes: dict[str, dict[int, _Outcome | None]] = {task_id: {} for task_id in (_queries(suite) if suite else ())}
    for trial in chosen.missing:
        outcomes.setdefault(trial.task_id, {})
    entries = []
    for record in chosen.records:
        found, number = outcomes.setdefault(record.task_id, {}), record.repeat - 1
        if number in found:
            raise SetupError(f"{record.task_id} has run {number} under several seeds: name the folders of one seed")
        found[number] = _Outcome(passes(record), record.solved) if record.status == "scored" else None
        if found[number]:
            dataset, query, answer = (str(record.details.get(key) or "") for key in ("dataset", "query", "answer"))
            entries.append(Entry(dataset, query, number, answer))
    leaderboard.write_submission(output, entries)
    print(printable(f"{output}: {counted(len(entries), 'answer')} of {chosen.name}"))
    _finish(outcomes, repeats or max((trial.repeat for trial in chosen.missing), default=0), exact=bool(repeats))


@app.command()
def score(
    file: Annotated[Path, typer.Argument(exists=True, dir_okay=False, help="A submission.")],
    suite: Annotated[str, typer.Option(help="A DAB checkout. Its databases need not be there.")],
    repeats: _Repeats = None,
    runtime: RuntimeName = "auto",
    no_sandbox: Annotated[bool, typer.Option("--no-sandbox", help="Run validators as plain processes.")] = False,
) -> None:
    """Score a submission by DAB's validators, and strictly. Exits with 1 if runs are missing or were not judged."""
    from pytest_dataclaw.kinds.question.truth_files import read_truth

    tasks = _queries(suite)
    by_task = grouped(leaderboard.read_submission(file), lambda entry: entry.task_id)
    if unknown := sorted(by_task.keys() - tasks.keys()):
        if len(unknown) == len(by_task):
            raise SetupError(f"{file}: none of its queries, such as {unknown[0]}, is in {suite}")
        _warn(f"left out, since {suite} lacks them: {', '.join(unknown)}")
    sandboxes = cache(lambda: open_runtime(Settings(runtime, no_sandbox, environ=read_environ(Path()))))
    outcomes: dict[str, dict[int, _Outcome | None]] = {task_id: {} for task_id in tasks}
    for task in (task for task in tasks.values() if task.id in by_task):
        answers = sorted({entry.answer for entry in by_task[task.id] if entry.answer.strip()})
        judged: dict[str, _Outcome | None] = defaultdict(lambda: _Outcome(False, False))
        try:
            truth = read_truth(task, 0)
            strict = [truth.fault(answer) is None for answer in answers]
            verdicts = [Validation(right, "") for right in strict]
            if task.validator:
                verdicts = run_validator(sandboxes(), task.validator, answers)
        except TaskError as error:
            _warn(str(error))
            judged = defaultdict(lambda: None)
        else:
            for answer, right, verdict in zip(answers, strict, verdicts, strict=True):
                judged[answer] = None if verdict.valid is None else _Outcome(verdict.valid, right)
            for reason in sorted({verdict.reason for verdict in verdicts if verdict.valid is None}):
                _warn(f"{task.validator}: {reason}")
        outcomes[task.id] = {entry.run: judged[entry.answer] for entry in by_task[task.id]}
    if without := [task.id for task in tasks.values() if task.id in by_task and not task.validator]:
        _warn(f"scored by the strict verdict alone, for lack of a validate.py: {', '.join(without)}")
    _finish(outcomes, repeats or 0, exact=bool(repeats))


def _queries(suite: str) -> dict[str, QuestionTask]:
    manifests = [manifest for manifest in find_manifests(suite_folder(suite)) if manifest.name == MANIFEST]
    if not manifests:
        raise SetupError(f"{suite} is no DAB checkout: it has no folder like query_bookreview/query1")
    return {task.id: task for task in (read_task(manifest, hints=False) for manifest in manifests)}


def _finish(outcomes: _Outcomes, repeats: int, exact: bool) -> None:
    """Print the scores, then the gaps. A query none of whose runs could be judged enters no score."""
    judged = {
        task_id: [outcome for outcome in runs.values() if outcome]
        for task_id, runs in sorted(outcomes.items())
        if not runs or any(runs.values())
    }
    if most := max(map(len, judged.values()), default=0):
        print("\n".join(map(printable, _table(judged, most))))
    wanted = repeats if exact else max(repeats, *(len(runs) for runs in outcomes.values()))
    complete = True
    for task_id, runs in sorted(outcomes.items()):
        absent = [number for number in range(wanted) if number not in runs] if len(runs) < wanted else []
        for gap, numbers in {"missing": absent, "not judged": [n for n, run in runs.items() if not run]}.items():
            if numbers:
                complete = False
                _warn(f"{gap}: {task_id}, run {leaderboard.spans(numbers)}")
    raise typer.Exit(int(not complete))


def _table(judged: Mapping[str, list[_Outcome]], most: int) -> list[str]:
    ks = sorted({1, most, *(k for k in (5, 10) if k < most)})
    by_dataset = grouped(judged, lambda task_id: task_id.rpartition("_query")[0])
    rows = [["Dataset", "Queries", *(f"{name}@{k}" for name in ("Pass", "Strict") for k in ks)]]
    for label, names in [*((name, [name]) for name in by_dataset), ("Mean of datasets", list(by_dataset))]:
        rows.append([label, str(sum(len(by_dataset[name]) for name in names))])
        for verdict in ("official", "strict"):
            passed = {
                name: [[getattr(run, verdict) for run in judged[task_id]] for task_id in by_dataset[name]]
                for name in names
            }
            rows[-1] += [f"{leaderboard.average(passed, k):.4f}" for k in ks]
    return aligned(rows, 1)


def _warn(text: str) -> None:
    print(one_line(text), file=sys.stderr)
