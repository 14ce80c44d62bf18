"""The kinds of task, and which of them a file is the manifest of."""

import hashlib
import json
import os
from collections.abc import Iterator
from functools import cache
from io import BytesIO
from pathlib import Path
from typing import Any, BinaryIO

from pytest_dataclaw.errors import DceError, TaskError
from pytest_dataclaw.kinds.base import Kind, Task
from pytest_dataclaw.registry import Registry
from pytest_dataclaw.settings import Settings

_KINDS = Registry[Kind[Any]](
    "kind",
    {
        "pipeline": f"{__name__}.pipeline:Pipeline",
        "question": f"{__name__}.question:Question",
        "prep": f"{__name__}.prep:Prep",
        "cleaning": f"{__name__}.cleaning:Cleaning",
    },
)
kind_names = _KINDS.names

MANIFEST = "task.md"
_WHOLE_UP_TO = 16 << 20


@cache
def kind_named(name: str) -> Kind[Any]:
    return _KINDS.load(name)()


def kind_options() -> dict[str, list[str]]:
    """The choices of each option that a kind declares. A flag has none, and free text one that ends in dots."""
    rows = (row for file in Path(__file__).parent.glob("*/options.json") for row in json.loads(file.read_bytes()))
    return {name: value.split("|") if value else [] for name, value, _ in rows}


def manifest_in(folder: Path) -> Path | None:
    """The manifest of the task that this folder is, if it is one. Another suite's task may lack the file."""
    if os.path.isfile(folder / MANIFEST):
        return folder / MANIFEST
    return next(filter(None, (kind_named(name).manifest_in(folder) for name in kind_names())), None)


def find_manifests(root: Path) -> Iterator[Path]:
    """Every task under a folder, in order. Hidden folders and saved trials are passed over."""
    if manifest := manifest_in(root):
        yield manifest
    elif not (root / ".dce-trial").exists():
        for child in sorted(root.iterdir()):
            if child.is_dir() and not child.name.startswith("."):
                yield from find_manifests(child)


def load_task(manifest: Path, settings: Settings) -> Task:
    from pytest_dataclaw.kinds.front_matter import read_manifest

    try:
        if manifest.name == MANIFEST:
            kind = str(read_manifest(manifest)[0].get("kind", "pipeline"))
        else:
            kind = next(name for name in kind_names() if kind_named(name).manifest_in(manifest.parent))
        task: Task = kind_named(kind).load(manifest, settings)
        return task
    except TaskError:
        raise
    except (DceError, OSError) as error:
        raise TaskError(str(error) if str(manifest.parent) in str(error) else f"{manifest}: {error}") from None


def task_hash(task: Task) -> str:
    """Changes with any file of the task. Of a large file, the size and both ends count."""
    digest = hashlib.sha256()
    for source in task.sources:
        for file in sorted(own_files(source)):
            if file.is_file():
                with _hashed_content(file) as content:
                    size = content.seek(0, os.SEEK_END)
                    digest.update(os.fsencode(f"{file.relative_to(source.parent).as_posix()}\0{size}\0"))
                    content.seek(0)
                    digest.update(content.read(_WHOLE_UP_TO // 2))
                    content.seek(max(content.tell(), size - _WHOLE_UP_TO // 2))
                    digest.update(content.read())
    return digest.hexdigest()[:16]


def _hashed_content(file: Path) -> BinaryIO:
    from pytest_dataclaw.kinds.mutants import without_classes

    return BytesIO(without_classes(file.read_bytes())) if file.name == "mutants.yaml" else file.open("rb")


def own_files(source: Path) -> Iterator[Path]:
    """The files of one of a task's sources, without hidden files, bytecode, or a run's records and reports."""
    if source.is_file():
        yield source
    for top, folders, names in os.walk(source):
        if ".dce-trial" in names:
            folders.clear()
            continue
        folders[:] = [name for name in folders if not name.startswith(".") and name != "__pycache__"]
        yield from (Path(top, n) for n in names if not n.startswith((".", "experiment_plan_", "experiment_report_")))
