"""`dce try`: be the agent yourself."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from pytest_dataclaw import bundled
from pytest_dataclaw.agents.person import Person
from pytest_dataclaw.cli.suites import RuntimeName, Suites, manifests, suite_folders
from pytest_dataclaw.engines.pool import EnginePool
from pytest_dataclaw.errors import HarnessError, SetupError
from pytest_dataclaw.kinds import load_task, manifest_in
from pytest_dataclaw.kinds.base import Task
from pytest_dataclaw.results.store import write_trial
from pytest_dataclaw.results.table import printable
from pytest_dataclaw.sandbox import open_runtime
from pytest_dataclaw.settings import Settings, read_environ
from pytest_dataclaw.trial import prepare_agent, run_trial

app = typer.Typer(add_completion=False)


@app.command()
def try_task(
    task: Annotated[str, typer.Argument(help="A task's id or folder.")],
    suite: Suites = None,
    seed: Annotated[int, typer.Option(min=0, help="Which data is generated.")] = 0,
    runtime: RuntimeName = "auto",
    no_sandbox: Annotated[bool, typer.Option("--no-sandbox", help="Run as plain processes.")] = False,
    output: Annotated[Path, typer.Option(help="Where the record goes, so that your work is kept.")] = Path("reports"),
) -> None:
    """Open a shell in a task's sandbox, with claw, and grade on exit. Piped input is run as commands.

    Exits with 0 if the task is solved, 1 if not, and 2 if it could not be judged.
    """
    suites = suite_folders(suite) + (() if suite else (bundled.TASKS,))
    settings = Settings(
        runtime,
        no_sandbox,
        output=output.absolute(),
        suites=suites,
        seed=seed,
        timeout=86400,
        environ=read_environ(Path()),
    )
    chosen, person = _find(task, settings), Person(settings)
    with EnginePool(open_runtime(settings)) as pool:
        prepare_agent(person, pool.runtime)
        trial = run_trial(chosen, person, 1, pool)
    record = trial.record
    print(f"record: {write_trial(settings.output, record, trial.files)}", file=sys.stderr)
    if record.overall_score is None:
        raise HarnessError(printable(f"not judged: {record.reason}"))
    process = "" if record.process_score is None else f", process {record.process_score:.3f}"
    verdict = "solved" if record.solved else "not solved"
    print(
        f"{record.task_id}: {verdict}, score {record.overall_score:.3f} (artifact {record.artifact_score:.3f}{process})"
    )
    if record.reason:
        print(printable(record.reason))
    raise typer.Exit(0 if record.solved else 1)


def _find(name: str, settings: Settings) -> Task:
    path = Path(name).resolve()
    if manifest := manifest_in(path.parent if path.is_file() else path):
        return load_task(manifest, settings)
    for manifest in manifests(settings.suites):
        if manifest.parent.name == name or (manifest.name != "task.md" and load_task(manifest, settings).id == name):
            return load_task(manifest, settings)
    raise SetupError(f"there is no task {name!r}: name a task's folder, or an id that `dce tasks` lists")
