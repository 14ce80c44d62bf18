"""Find what a task's folder holds that would be ignored: files that nothing reads, and repeated YAML keys."""

import difflib
import os
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from pytest_dataclaw.errors import DceError
from pytest_dataclaw.kinds import MANIFEST, kind_named, own_files
from pytest_dataclaw.kinds.base import FileUse, Finding, Task
from pytest_dataclaw.kinds.front_matter import duplicate_keys

_NOTE_NAMES = ("readme", "license", "licence", "notice", "notes", "changelog", "authors", "todo")
_DATA_SUFFIXES = {".csv", ".tsv", ".json", ".jsonl", ".ndjson", ".parquet", ".orc", ".avro", ".xls", ".xlsx"}
_DATA_SUFFIXES |= {".db", ".sqlite", ".duckdb", ".bson", ".gz", ".zst", ".bz2", ".xz", ".zip"}
_MOST_NAMED = 10


def file_findings(task: Task) -> list[Finding]:
    """A run shows them all as warnings. Those that are `broken` also fail the check."""
    files = sorted({file for source in task.sources for file in own_files(source)})
    use = kind_named(task.kind).file_use(task)
    return [*(_unused(task, files, use) if use else ()), *_repeated_keys(task, files)]


def file_warnings(task: Task) -> list[str]:
    return [finding.note for finding in file_findings(task)]


def _unused(task: Task, files: list[Path], use: FileUse) -> Iterator[Finding]:
    folder = task.manifest.parent
    used = {task.manifest, folder / "conftest.py", *(folder / path for path in use.used)}
    data_folders = {folder / path for path in use.data}
    missing = [_name(task, folder / name) for name in use.names if not (folder / name).exists()]

    def is_data(file: Path) -> bool:
        return file.suffix.lower() in _DATA_SUFFIXES or not data_folders.isdisjoint(file.parents)

    unused = [file for file in files if used.isdisjoint((file, *file.parents)) and not _is_note(file)]
    unused.sort(key=is_data, reverse=True)
    for file in unused[:_MOST_NAMED]:
        name = _name(task, file)
        nearest = [other for other in missing if Path(other).name == file.name.lower()]
        nearest += difflib.get_close_matches(name.lower(), missing, 1, 0.7)
        cure = f"did you mean {nearest[0]}?" if nearest else "move it to where the task reads it, or remove it"
        yield Finding("files-used", "broken" if is_data(file) else "warning", f"{name} is not read: {cure}")
    if len(unused) > _MOST_NAMED:
        yield Finding("files-used", "warning", f"{len(unused) - _MOST_NAMED} more files are not read")


def _is_note(file: Path) -> bool:
    if file.suffix.lower() in ("", ".txt"):
        return file.name.lower().startswith(_NOTE_NAMES)
    return file.suffix.lower() in (".md", ".rst")


def _repeated_keys(task: Task, files: list[Path]) -> Iterator[Finding]:
    """A workspace and a prep task's inputs are the agent's to read, faults and all."""
    for file in files:
        name = _name(task, file)
        ours = file.suffix in (".yaml", ".yml") and {"workspace", "inputs"}.isdisjoint(Path(name).parts)
        if ours or name == MANIFEST:
            with suppress(DceError):  # Whatever reads an invalid file reports it.
                for key, line, differs in duplicate_keys(file):
                    effect = "with another value, and only the last one counts" if differs else "with the same value"
                    note = f"{name}, line {line}: the key {key} is given again {effect}"
                    yield Finding("keys-unique", "broken" if differs else "warning", note)


def _name(task: Task, file: Path) -> str:
    return os.path.relpath(file, task.manifest.parent)
