"""`dce regrade`: grade saved submissions again, after a task was mended."""

import sys
from contextlib import suppress
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import Annotated

import typer

from pytest_dataclaw import bundled
from pytest_dataclaw.cli.suites import RuntimeName, Suites, manifests, suite_folders
from pytest_dataclaw.errors import DceError, SetupError, TaskError
from pytest_dataclaw.interrupts import stop_if_interrupted
from pytest_dataclaw.kinds import kind_named, kind_options, load_task, task_hash
from pytest_dataclaw.kinds.context import TrialContext
from pytest_dataclaw.results.record import Record
from pytest_dataclaw.results.store import Damage, find_trials, read_trial, replace_record
from pytest_dataclaw.results.table import counted, printable
from pytest_dataclaw.sandbox import open_runtime
from pytest_dataclaw.settings import Settings, read_environ
from pytest_dataclaw.trial.files import from_files
from pytest_dataclaw.trial.grading import graded
from pytest_dataclaw.trial.pool import EnginePool
from pytest_dataclaw.trial.task_files import file_warnings

app = typer.Typer(add_completion=False)


@app.command()
def regrade(
    runs: Annotated[
        list[Path], typer.Argument(exists=True, file_okay=False, help="Output folders, or trials' folders.")
    ],
    suite: Suites = None,
    runtime: RuntimeName = "auto",
    no_sandbox: Annotated[bool, typer.Option("--no-sandbox", help="Run engines as plain processes.")] = False,
) -> None:
    """Grade saved submissions again, with no agent. Each old record is kept beside the new one, as score.<n>.json."""
    damaged: list[Damage] = []
    trials = sorted((trial for run in runs for trial in find_trials(run, damaged)), key=lambda trial: trial[1].task_id)
    if not trials and not damaged:
        raise SetupError("there are no trials there: name the folder that --dce-output pointed to")
    suites = suite_folders(suite) + (() if suite else (bundled.TASKS,))
    settings = Settings(runtime, no_sandbox, suites=suites, environ=read_environ(Path()), no_cache=True)
    done, failed = 0, len(damaged)
    with EnginePool(open_runtime(settings)) as pool:
        if pool.runtime.unprotected:
            raise SetupError(f"a replay runs an agent's code. {pool.runtime.unprotected}. Or pass --no-sandbox.")
        for folder, old in trials:
            label = f"{old.task_id} {old.agent} {old.run}"
            if old.termination is None:
                print(printable(f"{label}: left as it is, since the agent did not finish its work"))
                continue
            try:
                new = _regrade(folder, settings, pool)
            except DceError as error:
                stop_if_interrupted()
                failed += 1
                print(printable(f"{label}: left as it is: {error}"), file=sys.stderr)
            else:
                done += 1
                print(printable(f"{label}: {_verdict(old)} -> {_verdict(new)}"))
    print(f"{counted(done, 'trial')} graded again" + (f", {failed} could not be" if failed else ""))
    raise typer.Exit(int(bool(failed)))


def _regrade(folder: Path, settings: Settings, pool: EnginePool) -> Record:
    old, files = read_trial(folder)
    settings = replace(settings, seed=old.seed, direct=bool(old.setup.get("direct")))
    settings = settings.with_kind_options({name: old.setup[name] for name in kind_options() if name in old.setup})
    if "facts.json" not in files:
        raise TaskError("its submission was not saved")
    if (manifest := _by_id(settings.suites).get(old.task_id)) is None:
        raise TaskError(f"no readable task {old.task_id} is in {', '.join(map(str, settings.suites))}: pass --suite")
    task = load_task(manifest, settings)
    pool.runtime.hidden.add(task.sources)
    context = TrialContext(settings, pool)
    pool.make_room(task.engines)
    if old.data_hash and kind_named(task.kind).data_hash(task, context) not in (None, old.data_hash):
        raise TaskError(f"{manifest.parent}: the agent worked on other data: run the trial again")
    current = old.model_copy(update={"task_hash": task_hash(task), "warnings": file_warnings(task)})
    return replace_record(folder, graded(current, task, from_files(files), context, files.get("agent.log", b"")))


@cache
def _by_id(suites: tuple[Path, ...]) -> dict[str, Path]:
    found: dict[str, Path] = {}
    for manifest in manifests(suites):
        with suppress(TaskError):
            found.setdefault(load_task(manifest, Settings()).id, manifest)
    return found


def _verdict(record: Record) -> str:
    if record.overall_score is None:
        return "not judged"
    return f"{record.overall_score:.3f}{' solved' if record.solved else ''}"
