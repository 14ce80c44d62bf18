"""`dce new`: write a task that passes its check: a small one to grow, or one from a team's own dbt project."""

import re
import shutil
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated

import typer

from pytest_dataclaw.cli.sitting import NoSandbox, read_settings
from pytest_dataclaw.cli.suites import RuntimeName
from pytest_dataclaw.engines import engine_spec
from pytest_dataclaw.errors import SetupError
from pytest_dataclaw.kinds.context import TrialContext
from pytest_dataclaw.kinds.pipeline.dbt.drafting.draft import Draft
from pytest_dataclaw.kinds.pipeline.starter import starter_files
from pytest_dataclaw.results.wording import printable
from pytest_dataclaw.sandbox import open_runtime
from pytest_dataclaw.trial.pool import EnginePool

app = typer.Typer(add_completion=False)

_DBT = "From a dbt project"


@app.command(context_settings={"allow_extra_args": True})
def new(
    command: typer.Context,
    task_id: Annotated[str, typer.Argument(metavar="ID", help="The task's id, which is its folder's name.")],
    engine: Annotated[str, typer.Option(help="duckdb, pyspark, mysql, hivesql, prestosql, flinksql...")] = "duckdb",
    suite: Annotated[Path, typer.Option(metavar="DIR", help="The folder to put it in.")] = Path("tasks"),
    from_dbt: Annotated[
        Path | None,
        typer.Option(metavar="PROJECT", help="Ask for the selected models of this project.", rich_help_panel=_DBT),
    ] = None,
    from_diff: Annotated[
        tuple[Path, Path] | None,
        typer.Option(metavar="OLD NEW", help="Ask for the repair of one folder into the other.", rich_help_panel=_DBT),
    ] = None,
    select: Annotated[
        list[str] | None,
        typer.Option("--select", "-s", metavar="MODEL...", help="Models, as dbt selects them.", rich_help_panel=_DBT),
    ] = None,
    data: Annotated[
        Path | None, typer.Option(metavar="DIR", help="A file for each source table.", rich_help_panel=_DBT)
    ] = None,
    param: Annotated[
        list[str] | None,
        typer.Option(metavar="NAME=VALUE", help="A var or an environment variable (repeatable).", rich_help_panel=_DBT),
    ] = None,
    runtime: RuntimeName = "auto",
    no_sandbox: NoSandbox = False,
) -> None:
    """Write a task that passes its check: a small one, or one from your dbt project."""
    if not re.fullmatch(r"\w[\w.-]*", task_id):
        raise SetupError(f"{task_id!r} is not an id: use letters, digits, _ and -, and give the folder with --suite")
    folder, spec = suite / task_id, engine_spec(engine.lower())
    if folder.exists():
        raise SetupError(f"{folder} exists already: choose another id")
    if command.args and not select:
        raise SetupError(f"unexpected argument {command.args[0]!r}: models follow --select")
    models = [word for words in (*(select or ()), *command.args) for word in words.split()]
    if not from_dbt and not from_diff:
        if models or data or param:
            raise SetupError("--select, --data and --param need --from-dbt or --from-diff")
        for name, text in starter_files(spec).items():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / name).write_text(text, encoding="utf-8")
        print(f"wrote {folder}\ncheck it:  pytest --dce-check {folder}\ntry it:    dce try {folder}")
        return
    if from_dbt and from_diff:
        raise SetupError("give --from-dbt or --from-diff, and not both")
    if from_dbt and not models:
        raise SetupError("--from-dbt needs --select, with the models that the agent is to write")
    params, settings = (
        dict(map(_param, param or ())),
        read_settings(None, 0, runtime, no_sandbox, Path("reports"), None),
    )
    with TemporaryDirectory(prefix="dce-new-") as scratch, EnginePool(open_runtime(settings)) as pool:
        draft = Draft(Path(scratch, task_id), spec.name, params, data, TrialContext(settings, pool))
        if from_dbt:
            draft.from_models(from_dbt, models)
        elif from_diff:
            draft.from_diff(*from_diff, models)
        shutil.copytree(Path(scratch, task_id), folder)
    print(f"wrote {folder}", *(printable(f"  {note}") for note in draft.notes), sep="\n")
    print(f"review it: {folder / 'task.md'}\nprove it:  dce derive {folder}\ncheck it:  pytest --dce-check {folder}")


def _param(text: str) -> tuple[str, str]:
    name, equals, value = text.partition("=")
    if not name or not equals:
        raise SetupError(f"--param {text}: write NAME=VALUE")
    return name, value
