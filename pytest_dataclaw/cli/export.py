"""`dce export`: write tasks in another program's format."""

import shlex
import sys
from dataclasses import replace
from pathlib import Path
from typing import Annotated

import typer

from pytest_dataclaw.cli.selection import select
from pytest_dataclaw.cli.sitting import KindOptions, Seed, read_settings
from pytest_dataclaw.cli.suites import Suites, suite_folders
from pytest_dataclaw.results.wording import counted
from pytest_dataclaw.trial.harbor.export import export

app = typer.Typer(add_completion=False, no_args_is_help=True, pretty_exceptions_enable=False)

# The libraries are pinned to the versions installed here, which this version of Python is known to have.
_BASE_IMAGE = f"python:{sys.version_info.major}.{sys.version_info.minor}-slim-bookworm"


@app.callback()
def formats() -> None:
    """Write tasks in another program's format."""


@app.command()
def harbor(
    out: Annotated[Path, typer.Argument(help="The dataset's folder. It must be new or empty.")],
    suite: Suites = None,
    keywords: Annotated[str, typer.Option("-k", help="Only tasks whose id or folders match, as in pytest.")] = "",
    markers: Annotated[str, typer.Option("-m", help="Only tasks with these markers, as in pytest.")] = "",
    seed: Seed = 0,
    option: KindOptions = None,
    base_image: Annotated[str, typer.Option(help="A Debian image with Python and venv.")] = _BASE_IMAGE,
) -> None:
    """Write a Harbor dataset. It holds the answers, where Harbor shows them to no agent."""
    settings = read_settings(suite, seed, "auto", False, Path("reports"), option)
    # The exported service gets no key, so nothing here may depend on one.
    settings = replace(settings, suites=suite_folders(suite), timeout=None, environ={})
    tasks = select(settings.suites, settings, markers, keywords)
    export(tasks, out, settings, base_image)
    print(f"Wrote {counted(len(tasks), 'task')}. Try: harbor run --path {shlex.quote(str(out))} --agent oracle")
