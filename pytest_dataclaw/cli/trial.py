"""`dce trial`: sit a task from an ordinary shell, one command at a time."""

import os
import shlex
import sys
from pathlib import Path
from typing import Annotated

import typer

from pytest_dataclaw.cli.sitting import (
    A_DAY,
    AgentLabel,
    KindOptions,
    NoSandbox,
    Output,
    Seed,
    TaskName,
    conclude,
    find_task,
    read_label,
    read_settings,
)
from pytest_dataclaw.cli.suites import RuntimeName, Suites
from pytest_dataclaw.results.store import read_trial
from pytest_dataclaw.trial.named import NamedTrial, Order

app = typer.Typer(add_completion=False, no_args_is_help=True, help="Sit a task from a shell, one command at a time.")

Name = Annotated[str, typer.Argument(help="The name that the trial was started with.")]


@app.command()
def start(
    task: TaskName,
    name: Annotated[str, typer.Option(help="What `run` and `finish` call this trial.")],
    agent: AgentLabel = "external",
    timeout: Annotated[float, typer.Option(min=1, max=1e6, help="The trial's time limit, in seconds.")] = A_DAY,
    idle: Annotated[int, typer.Option(min=1, help="End the trial after so many seconds with no command.")] = 1800,
    suite: Suites = None,
    seed: Seed = 0,
    runtime: RuntimeName = "auto",
    no_sandbox: NoSandbox = False,
    output: Output = Path("reports"),
    option: KindOptions = None,
) -> None:
    """Start a trial and print its prompt."""
    trial, (label, model) = NamedTrial(name), read_label(agent)
    settings = read_settings(suite, seed, runtime, no_sandbox, output, option, timeout)
    if not trial.start(Order(find_task(task, settings).manifest, settings, label, model, idle)):
        finish(name)


@app.command(context_settings={"allow_interspersed_args": False})
def run(
    name: Name,
    command: Annotated[list[str] | None, typer.Argument(help="A line of bash, or a program and its arguments.")] = None,
) -> None:
    """Run a shell command, or else standard input, in the sandbox. Its output and exit code are passed on."""
    trial, words = NamedTrial(name), command or []
    if words[:1] == ["--"]:
        del words[0]
    if not words:
        raise typer.Exit(trial.run(sys.stdin.buffer.read(), None))
    line = words[0] if len(words) == 1 else shlex.join(words)
    raise typer.Exit(trial.run(os.fsencode(line), None if os.isatty(0) or not sys.stdin else 0))


@app.command()
def finish(name: Name) -> None:
    """Grade and record the trial. Exits with 0 if the task is solved, 1 if not, and 2 if it could not be judged."""
    folder = NamedTrial(name).finish()
    conclude(read_trial(folder)[0], folder)
