"""Find tasks for the commands that take `--suite`."""

from collections.abc import Sequence
from pathlib import Path
from typing import Annotated, Literal

import typer

from pytest_dataclaw import bundled
from pytest_dataclaw.kinds import find_manifests
from pytest_dataclaw.settings import suite_folder

Suites = Annotated[
    list[str] | None,
    typer.Option("--suite", metavar="DIR|builtin", help="Where the tasks are: ./tasks if there is one, else builtin."),
]
RuntimeName = Annotated[Literal["auto", "local", "docker"], typer.Option(help="Where agents and engines run.")]


def suite_folders(names: Sequence[str] | None) -> tuple[Path, ...]:
    if names:
        return tuple(map(suite_folder, names))
    return (Path("tasks").resolve() if Path("tasks").is_dir() else bundled.TASKS,)


def manifests(suites: Sequence[Path]) -> list[Path]:
    return list(dict.fromkeys(manifest for suite in suites for manifest in find_manifests(suite)))
