"""`dce tasks`: list a suite, or export it."""

import json
import sys
from collections import defaultdict
from pathlib import Path
from typing import Annotated

import typer

from pytest_dataclaw.cli.catalogue import catalogue, entry
from pytest_dataclaw.cli.suites import Suites, manifests, suite_folders
from pytest_dataclaw.engines import engine_spec
from pytest_dataclaw.errors import TaskError
from pytest_dataclaw.kinds import load_task
from pytest_dataclaw.results.table import aligned, counted, one_line
from pytest_dataclaw.settings import Settings

app = typer.Typer(add_completion=False)


@app.command()
def tasks(
    suite: Suites = None,
    engine: Annotated[str | None, typer.Option(help="Only this engine's tasks.")] = None,
    export: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Write tasks.jsonl there, and <engine>.jsonl for each engine.")
    ] = None,
    markdown: Annotated[bool, typer.Option("--catalogue", help="Print each task's technique and traps.")] = False,
) -> None:
    """List the tasks, or export them. Answers are never exported."""
    wanted = engine and engine_spec(engine.lower()).name
    found, broken = [], False
    for manifest in manifests(suite_folders(suite)):
        try:
            found.append(load_task(manifest, Settings()))
        except TaskError as error:
            broken = True
            print(f"dce tasks: {error}", file=sys.stderr)
    found = [task for task in found if not wanted or wanted in task.engines]
    if export:
        files: dict[str, list[str]] = defaultdict(list, tasks=[])
        for task in found:
            for name in ("tasks", *task.engines):
                files[name].append(json.dumps(entry(task), ensure_ascii=False) + "\n")
        export.mkdir(parents=True, exist_ok=True)
        for name, lines in files.items():
            (export / f"{name}.jsonl").write_text("".join(lines), encoding="utf-8")
            print(f"{export / name}.jsonl: {counted(len(lines), 'task')}")
    elif markdown:
        print(catalogue(found), end="")
    else:
        rows = [["Task", "Kind", "Engine", "Language", "Domain", "Difficulty", "Title"]]
        for task in found:
            cells = [
                task.id,
                task.kind,
                "+".join(task.engines),
                task.language,
                task.domain,
                task.difficulty,
                task.title,
            ]
            rows.append([one_line(cell or "-") for cell in cells])
        print(*aligned(rows, len(rows[0])), counted(len(found), "task"), sep="\n")
    raise typer.Exit(int(broken))
