"""The kinds of task, and which of them a file is the manifest of."""

import hashlib
import os
from collections.abc import Iterator
from functools import cache
from pathlib import Path

from pytest_dataclaw.errors import DceError, TaskError
from pytest_dataclaw.kinds.base import Kind, Task
from pytest_dataclaw.registry import Registry
from pytest_dataclaw.settings import Settings

_KINDS = Registry[Kind](
    "kind",
    {
        "pipeline": f"{__name__}.pipeline:Pipeline",
        "question": f"{__name__}.question:Question",
        "prep": f"{__name__}.prep:Prep",
        "cleaning": f"{__name__}.cleaning:Cleaning",
    },
)

MANIFEST = "task.md"
_FOREIGN = {"query.md": ("prep", "case_*"), "query.json": ("question", "query_*/query*")}
"""Other suites' manifests: the kind that reads one, and the pattern of its folder."""

_WHOLE_UP_TO = 16 << 20


@cache
def kind_named(name: str) -> Kind:
    return _KINDS.load(name)()


def manifest_in(folder: Path) -> Path | None:
    """The manifest of the task that this folder is, if it is one. Another suite's task may lack the file."""
    if os.path.isfile(folder / MANIFEST):
        return folder / MANIFEST
    for name, (kind, pattern) in _FOREIGN.items():
        if folder.match(pattern) and kind_named(kind).recognises(folder):
            return folder / name
    return None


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
        if manifest.name in _FOREIGN:
            return kind_named(_FOREIGN[manifest.name][0]).load(manifest, settings)
        return kind_named(str(read_manifest(manifest)[0].get("kind", "pipeline"))).load(manifest, settings)
    except TaskError:
        raise
    except (DceError, OSError) as error:
        raise TaskError(str(error) if str(manifest.parent) in str(error) else f"{manifest}: {error}") from None


def task_hash(task: Task) -> str:
    """Changes with any file of the task. Of a large file, the size and both ends count."""
    digest = hashlib.sha256()
    for source in task.sources:
        for file in sorted(_own_files(source)) if source.is_dir() else [source]:
            if file.is_file():
                name, size = file.relative_to(source.parent), file.stat().st_size
                digest.update(os.fsencode(f"{name.as_posix()}\0{size}\0"))
                with file.open("rb") as content:
                    digest.update(content.read(_WHOLE_UP_TO // 2))
                    content.seek(max(content.tell(), size - _WHOLE_UP_TO // 2))
                    digest.update(content.read())
    return digest.hexdigest()[:16]


def _own_files(folder: Path) -> Iterator[Path]:
    """Not hidden files, bytecode, or the records and reports of a run whose output folder lies in the task."""
    for top, folders, names in os.walk(folder):
        if ".dce-trial" in names:
            folders.clear()
            continue
        folders[:] = [name for name in folders if not name.startswith(".") and name != "__pycache__"]
        yield from (Path(top, n) for n in names if not n.startswith((".", "experiment_plan_", "experiment_report_")))
