"""What outlives a session: the declarations of tables and views, and each table's rows in one JSON-lines file.

One file for a table is what makes a stream's order, and so its late rows, the same in every run.
"""

import shutil
from dataclasses import dataclass
from pathlib import Path
from typing import Any
from urllib.parse import quote, unquote

from . import changelog

FOLDER = Path("streams")
"""Relative to the JVM's folder, so that a path which an agent copies holds in every sandbox."""

Columns = list[tuple[str, str]]
"""A name and a type for each stored column."""


@dataclass(frozen=True)
class Declared:
    database: str
    table: str
    definition: Any
    """Flink's `CatalogBaseTable`."""
    backing: str | None
    """Whose rows it reads: None for a view, or a table with a connector of its own."""
    columns: Columns


class Store:
    def __init__(self, loaded: Path) -> None:
        self._loaded = loaded
        self.wipe()

    def wipe(self) -> None:
        """The working folder is emptied and not replaced, because the JVM stands in it."""
        for path in (*Path().iterdir(), self._loaded):
            shutil.rmtree(path) if path.is_dir() else path.unlink(missing_ok=True)
        for folder in (FOLDER, self._loaded):
            folder.mkdir()
        self.databases: set[str] = set()
        self.declared: dict[str, Declared] = {}
        self.provided: dict[str, Declared] = {}
        self._written: dict[str, Columns] = {}
        self._appended = False

    def seal(self) -> None:
        """Everything so far is the task's own."""
        self.provided = dict(self.declared)
        self._written.clear()

    def restore(self) -> bool:
        """Go back to `seal`. False if that takes a wipe and a new load."""
        for name in list(self._written):
            self.reset(name)
        for name in self.declared.keys() - self.provided.keys():
            self.drop(name)
        self._written.clear()
        return not self._appended

    def path(self, name: str) -> Path:
        """The table's folder, which exists from now on."""
        self._file(name).parent.mkdir(exist_ok=True)
        self._file(name).touch()
        return self._file(name).parent

    def owner(self, path: str) -> str | None:
        """The table that has this folder or file, however the path is spelled."""
        found = Path(path.removeprefix("file:")).parts
        if FOLDER.name not in found[:-1]:
            return None
        name = unquote(found[found.index(FOLDER.name) + 1])
        return name if self.has(name) else None

    def has(self, name: str) -> bool:
        return self._file(name).exists()

    def drop(self, name: str) -> None:
        if name not in self.provided:
            self.declared.pop(name, None)
            self._written.pop(name, None)
            shutil.rmtree(self._file(name).parent, ignore_errors=True)

    def reset(self, name: str) -> None:
        """Back to the rows that the task loaded, which for most sinks are none."""
        self.path(name)
        loaded = self._loaded / _spell(name)
        if name not in self.provided:
            self.clear(name)
        elif loaded.exists():
            shutil.copyfile(loaded, self._file(name))
        else:
            shutil.copyfile(self._file(name), loaded)

    def clear(self, name: str) -> None:
        self._file(name).write_bytes(b"")

    def append(self, name: str, rows: str) -> bool:
        """Whether the table is one that holds rows."""
        if self.declared[name].backing != name:
            return False
        self._appended |= name in self.provided
        for path in filter(Path.exists, (self._file(name), self._loaded / _spell(name))):
            with path.open("ab") as file:
                file.write(rows.encode())
        return True

    def write(self, name: str, folder: Path, columns: Columns, key: list[str]) -> None:
        """Apply the changes that a job left in a folder."""
        before = [(True, row) for row in self._rows(name)]
        rows = changelog.fold([*before, *changelog.changes(folder)], key)
        self._file(name).write_bytes("".join(f"{row}\n" for row in rows).encode())
        self._written[name] = columns

    def read(self, name: str) -> dict[str, Any] | None:
        """The rows with the columns that they were written with. None if it takes a job to get them."""
        declared = self.declared[name]
        if declared.backing != name:
            return None
        return {"columns": self._written.get(name, declared.columns), "rows": self._rows(name)}

    def _rows(self, name: str) -> list[str]:
        return self._file(name).read_bytes().decode().split("\n")[:-1]

    def _file(self, name: str) -> Path:
        return FOLDER / _spell(name) / "rows.json"


def _spell(name: str) -> str:
    """Any name as a file name that Flink does not take for a hidden one."""
    spelled = quote(name, safe="")
    return f"%{ord(name[0]):02X}{spelled[1:]}" if name[0] in "._" else spelled
