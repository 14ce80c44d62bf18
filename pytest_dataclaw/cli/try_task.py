"""`dce try`: be the agent yourself."""

from pathlib import Path

import typer

from pytest_dataclaw.agents.person import Person
from pytest_dataclaw.cli.sitting import (
    KindOptions,
    NoSandbox,
    Output,
    Seed,
    TaskName,
    conclude,
    find_task,
    read_settings,
)
from pytest_dataclaw.cli.suites import RuntimeName, Suites
from pytest_dataclaw.results.store import write_trial
from pytest_dataclaw.sandbox import open_runtime
from pytest_dataclaw.trial.pool import EnginePool
from pytest_dataclaw.trial.run import prepare_agent, run_trial

app = typer.Typer(add_completion=False)


@app.command()
def try_task(
    task: TaskName,
    suite: Suites = None,
    seed: Seed = 0,
    runtime: RuntimeName = "auto",
    no_sandbox: NoSandbox = False,
    output: Output = Path("reports"),
    option: KindOptions = None,
) -> None:
    """Open a shell in a task's sandbox, with claw, and grade on exit. Piped input is run as commands.

    Exits with 0 if the task is solved, 1 if not, and 2 if it could not be judged.
    """
    settings = read_settings(suite, seed, runtime, no_sandbox, output, option)
    chosen, person = find_task(task, settings), Person(settings)
    with EnginePool(open_runtime(settings)) as pool:
        prepare_agent(person, pool.runtime)
        trial = run_trial(chosen, person, 1, pool)
    conclude(trial.record, write_trial(settings.output, trial.record, trial.files))
