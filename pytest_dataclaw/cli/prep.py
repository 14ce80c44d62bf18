"""dce prep: PrepBench's workspaces and summary, for people who run their agent themselves."""

import json
import re
import sys
from pathlib import Path
from typing import Annotated, Literal

import typer

from pytest_dataclaw.cli.suites import RuntimeName
from pytest_dataclaw.errors import SetupError, TaskError
from pytest_dataclaw.kinds import find_manifests, load_task
from pytest_dataclaw.kinds.prep import external
from pytest_dataclaw.kinds.prep.task import PrepTask
from pytest_dataclaw.results.table import counted, one_line, printable
from pytest_dataclaw.sandbox import open_runtime
from pytest_dataclaw.settings import Settings, read_environ, suite_folder
from pytest_dataclaw.suites.prepbench import run_root
from pytest_dataclaw.suites.prepbench.workflow import WORKFLOW, run_workflow

app = typer.Typer(add_completion=False, pretty_exceptions_enable=False, no_args_is_help=True)

Suite = Annotated[str, typer.Option(help="A PrepBench checkout, a folder of prep tasks, or builtin.")]
Root = Annotated[Path, typer.Option("--run-root", help="The folder of the workspaces.")]
Cases = Annotated[list[str] | None, typer.Option("--case", help="A case, such as case_001 or 1. Repeatable.")]
Workspace = Annotated[Path, typer.Option(help="A folder that `dce prep prepare` wrote.")]


@app.command()
def prepare(
    suite: Suite,
    root: Root,
    mode: Annotated[Literal["clarified", "interactive", "workflow"], typer.Option(help="What the agent gets.")],
    cases: Cases = None,
    every: Annotated[bool, typer.Option("--all", help="Every case.")] = False,
) -> None:
    """Write a workspace for each case. Exits with 1 if a case is incomplete."""
    if every == bool(cases):
        raise SetupError("give either --case or --all")
    incomplete = False
    for task in _tasks(suite, cases, Settings(mode=mode)):
        try:
            print(external.prepare(task, root.resolve()))
        except TaskError as error:
            incomplete = True
            print(f"dce prep: {error}", file=sys.stderr)
    raise typer.Exit(int(incomplete))


@app.command()
def evaluate(
    suite: Suite,
    root: Root,
    cases: Cases = None,
    rules: Annotated[
        Literal["strict", "prepbench"] | None, typer.Option(help="prepbench for its checkout, else strict.")
    ] = None,
) -> None:
    """Judge each workspace's result/, and write evaluation/summary.*. Exits with 0 only if every case passes."""
    if not root.is_dir():
        raise SetupError(f"--run-root {root} is not a folder: name the one that `dce prep prepare` wrote")
    rows = []
    for task in _tasks(suite, cases, Settings(rules=rules)):
        rows.append(row := external.evaluate(task, root.resolve()))
        problem = row["error_type"] and f"{row['error_type']}: {one_line(row['error_message'])[:200]}"
        print(f"{task.id}  {problem or 'correct'}")
    total = run_root.summarise(rows, root.resolve())
    print(f"{total['correct']} of {counted(len(rows), 'case')} correct; see {root / 'evaluation' / 'summary.json'}")
    raise typer.Exit(int(not total["passed"]))


@app.command()
def ask(
    questions: Annotated[list[str] | None, typer.Argument(help="One round. None shows the budget.")] = None,
    workspace: Workspace = Path(),
    as_json: Annotated[bool, typer.Option("--json", help="Print one line of ASCII, for a program.")] = False,
) -> None:
    """Put questions to the simulated user of a workspace."""
    reply = external.ask(workspace.resolve(), questions or ())
    print(json.dumps(reply) if as_json else json.dumps(reply, ensure_ascii=False, indent=1))


@app.command()
def workflow(
    file: Annotated[Path, typer.Argument(help="The workflow, relative to the workspace.")] = Path(WORKFLOW),
    workspace: Workspace = Path(),
    runtime: RuntimeName = "auto",
    no_sandbox: Annotated[bool, typer.Option("--no-sandbox", help="Run it as a plain process.")] = False,
) -> None:
    """Run a workflow in a sandbox on the case's inputs, and write the workspace's result/. Exits with 1 if it fails."""
    inputs = external.task_of(run_root.Prepared.of(workspace.resolve())).inputs()
    source = (workspace / file).read_bytes()
    sandboxes = open_runtime(Settings(runtime, no_sandbox, environ=read_environ(Path())))
    if sandboxes.unprotected:
        raise SetupError(f"a workflow holds an agent's code. {sandboxes.unprotected}. Or pass --no-sandbox.")
    done = run_workflow(source, inputs, sandboxes)
    run_root.write_files(workspace, done.files)
    print(printable(done.text), file=sys.stderr if done.error else sys.stdout)
    raise typer.Exit(int(bool(done.error)))


def _tasks(suite: str, cases: list[str] | None, settings: Settings) -> list[PrepTask]:
    loaded = (load_task(manifest, settings) for manifest in find_manifests(suite_folder(suite)))
    tasks = {task.id: task for task in loaded if isinstance(task, PrepTask)}
    if not tasks:
        raise SetupError(f"{suite} holds no prep task: name a PrepBench checkout, which has data/case_001")
    return [tasks[name] for name in sorted({_named(case, list(tasks)) for case in cases} if cases else tasks)]


def _named(case: str, names: list[str]) -> str:
    number = re.fullmatch(r"(?:case_?)?0*(\d+)", case, re.IGNORECASE)
    found = [name for name in names if name == case or (number and re.fullmatch(rf"\D*0*{number[1]}", name))]
    if len(found) != 1:
        raise SetupError(f"--case {case} names {counted(len(found), 'case')}: give one of {min(names)} to {max(names)}")
    return found[0]
