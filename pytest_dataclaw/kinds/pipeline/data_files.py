"""Which files of `init/`, and of the folders that mirror it, make up a task's data."""

from pathlib import Path

from pytest_dataclaw.errors import TaskError
from pytest_dataclaw.kinds.pipeline.task import PipelineTask
from pytest_dataclaw.tables.formats import FORMATS, plain_name, table_in

GENERATOR = "generate.py"
SCHEMA = "schema.sql"
STEPS = "steps"


def init_files(task: PipelineTask, overlay: Path | None = None) -> dict[str, Path]:
    """The generator, the SQL files and the tables of `init/`. Those of `overlay` replace and add to them.

    A key says what the file or folder stands for, so `orders.parquet` replaces `orders.csv`, and `rows.sql.gz`
    replaces `rows.sql`. A table's key is its name and a slash, which no file's name can equal.
    """
    has_steps = task.keys.steps is not None
    files = files_in(task.base, has_steps) if task.base else {}
    files |= files_in(task.folder / "init", has_steps)
    return files | files_in(overlay, has_steps) if overlay else files


def table_named(key: str) -> str | None:
    """The table that a key of `init_files` stands for, if it stands for one."""
    return key.removesuffix("/") if key.endswith("/") else None


def files_in(folder: Path, has_steps: bool = False) -> dict[str, Path]:
    """In a task without steps, a folder `steps/` is a table like any other."""
    found: dict[str, Path] = {}
    for path in sorted(folder.iterdir()) if folder.is_dir() else ():
        key = STEPS if has_steps and path.name == STEPS and path.is_dir() else _key(path)
        if key in found:
            what = f"the table {table_named(key)}" if table_named(key) else key
            raise TaskError(f"{folder}: {found[key].name} and {path.name} both hold {what}. Rename or remove one")
        if key:
            found[key] = path
    return found


def _key(path: Path) -> str | None:
    if path.name.startswith((".", "~$")) or path.name in ("workspace", "__pycache__"):
        return None
    name = plain_name(path)
    if path.is_file() and (path.name == GENERATOR or name.suffix.lower() == ".sql"):
        return name.name
    if name.suffix.lower() == ".xls":
        raise TaskError(f"{path}: the old Excel format is not read. Save the table as {FORMATS}")
    table = table_in(path)
    return f"{table}/" if table else None
