"""What the commands that open a trial share: their options, the search for the task, and the verdict."""

import sys
from pathlib import Path
from typing import Annotated, Literal, NoReturn

import typer

from pytest_dataclaw import bundled
from pytest_dataclaw.cli.suites import manifests, suite_folders
from pytest_dataclaw.errors import HarnessError, SetupError
from pytest_dataclaw.kinds import kind_options, load_task, manifest_in
from pytest_dataclaw.kinds.base import Task
from pytest_dataclaw.results.record import Record
from pytest_dataclaw.results.wording import mistake_text, printable
from pytest_dataclaw.settings import Settings, read_environ

A_DAY = 86400

TaskName = Annotated[str, typer.Argument(help="A task's id or folder.")]
Seed = Annotated[int, typer.Option(min=0, help="Which data is generated.")]
NoSandbox = Annotated[bool, typer.Option("--no-sandbox", help="Run as plain processes.")]
Output = Annotated[Path, typer.Option(help="Where the record goes, so that your work is kept.")]
AgentLabel = Annotated[str, typer.Option(metavar="NAME[:MODEL]", help="A label for the record.")]
Reveal = Annotated[bool, typer.Option("--reveal", help="Show the client the grader's reason, with expected rows.")]
KindOptions = Annotated[
    list[str] | None,
    typer.Option(metavar="NAME[=VALUE]", help="A kind's own option, such as mode=interactive or hints (repeatable)."),
]


def read_settings(
    suite: list[str] | None,
    seed: int,
    runtime: Literal["auto", "local", "docker"],
    no_sandbox: bool,
    output: Path,
    options: list[str] | None,
    timeout: float = A_DAY,
) -> Settings:
    suites = suite_folders(suite) + (() if suite else (bundled.TASKS,))
    settings = Settings(
        runtime,
        no_sandbox,
        output=output.absolute(),
        suites=suites,
        seed=seed,
        timeout=timeout,
        environ=read_environ(Path()),
    )
    return settings.with_kind_options(dict(map(_kind_option, options or ())))


def read_label(text: str) -> tuple[str, str | None]:
    agent, _, model = text.partition(":")
    if not agent.strip():
        raise SetupError(f"--agent {text!r} names no agent: write NAME or NAME:MODEL")
    return agent, model or None


def _kind_option(text: str) -> tuple[str, str | bool]:
    declared, (name, equals, value) = kind_options(), text.partition("=")
    free_text = value and "".join(declared.get(name, ())).endswith("...")
    if name in declared and (free_text or value in declared[name] if declared[name] else not equals):
        return name, value or True
    forms = (f"{name}={'|'.join(choices)}" if choices else name for name, choices in sorted(declared.items()))
    raise SetupError(f"--option {text}: choose from {', '.join(forms)}")


def find_task(name: str, settings: Settings) -> Task:
    path = Path(name).resolve()
    if manifest := manifest_in(path.parent if path.is_file() else path):
        return load_task(manifest, settings)
    for manifest in manifests(settings.suites):
        if manifest.parent.name == name or (manifest.name != "task.md" and load_task(manifest, settings).id == name):
            return load_task(manifest, settings)
    raise SetupError(f"there is no task {name!r}: name a task's folder, or an id that `dce tasks` lists")


def conclude(record: Record, folder: Path) -> NoReturn:
    print(f"record: {folder}", file=sys.stderr)
    for warning in record.warnings:
        print(printable(f"warning: {warning}"), file=sys.stderr)
    if record.overall_score is None:
        raise HarnessError(printable(f"not judged: {record.reason}"))
    process = "" if record.process_score is None else f", process {record.process_score:.3f}"
    verdict = "solved" if record.solved else "not solved"
    print(
        f"{record.task_id}: {verdict}, score {record.overall_score:.3f} (artifact {record.artifact_score:.3f}{process})"
    )
    if record.mistake:
        print(printable(f"mistake: {mistake_text(record.mistake)}"))
    if record.reason:
        print(printable(record.reason))
    raise typer.Exit(0 if record.solved else 1)
