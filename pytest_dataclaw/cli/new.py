"""`dce new`: write a small task that passes its check, to grow into a real one."""

import re
from pathlib import Path
from typing import Annotated

import typer

from pytest_dataclaw.engines import engine_class
from pytest_dataclaw.errors import SetupError
from pytest_dataclaw.kinds.pipeline.starter import starter_files

app = typer.Typer(add_completion=False)


@app.command()
def new(
    task_id: Annotated[str, typer.Argument(metavar="ID", help="The task's id, which is its folder's name.")],
    engine: Annotated[str, typer.Option(help="duckdb, pyspark, mysql, hivesql, prestosql, flinksql...")] = "duckdb",
    suite: Annotated[Path, typer.Option(metavar="DIR", help="The folder to put it in.")] = Path("tasks"),
) -> None:
    """Write a small task that passes its check."""
    if not re.fullmatch(r"\w[\w.-]*", task_id):
        raise SetupError(f"{task_id!r} is not an id: use letters, digits, _ and -, and give the folder with --suite")
    folder, files = suite / task_id, starter_files(engine_class(engine.lower()))
    if folder.exists():
        raise SetupError(f"{folder} exists already: choose another id")
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text, encoding="utf-8")
    print(f"wrote {folder}\ncheck it:  pytest --dce-check {folder}\ntry it:    dce try {folder}")
