"""The folder that holds both the metastore and the rows. Looking at it, or replacing it, is far cheaper than a query.

A schema is a folder and a hidden file beside it; a table is a folder in that, with `.trinoSchema` in it.
"""

import hashlib
import json
import re
from dataclasses import dataclass
from typing import Any

from pytest_dataclaw.engines.sql.names import TableName
from pytest_dataclaw.engines.trino.server import DEFAULT_SCHEMA, Server
from pytest_dataclaw.engines.trino.session import Session
from pytest_dataclaw.errors import HarnessError
from pytest_dataclaw.sandbox import Files, Sandbox

_DECLARATION = ".trinoSchema"
_PLACED = re.compile(r"(?<![^/])rows(?:_\d+)?\.parquet$")
_LARGE = 200_000


@dataclass(frozen=True)
class Snapshot:
    files: Files
    schemas: tuple[str, ...]


class WarehouseFolder:
    def __init__(self, sandbox: Sandbox, server: Server) -> None:
        self._sandbox = sandbox
        self._server = server
        self._root = server.warehouse

    def tables(self) -> list[str]:
        found = (path.split("/") for path in self._find("-mindepth", "3", "-maxdepth", "3", "-name", _DECLARATION))
        return sorted(name if schema == DEFAULT_SCHEMA else f"{schema}.{name}" for schema, name, _ in found)

    def declaration(self, table: TableName | str) -> dict[str, Any]:
        """What the metastore knows of a table or view. Empty if there is none."""
        return dict(json.loads(self._sandbox.read(f"{self._folder(table)}/{_DECLARATION}") or "{}"))

    def is_table(self, table: str) -> bool:
        return self.declaration(table).get("tableType") in ("MANAGED_TABLE", "EXTERNAL_TABLE")

    def change_token(self, table: str) -> str | None:
        if not self.is_table(table):
            return None
        listing = self._sandbox.run(["find", self._folder(table), "-type", "f", "-printf", r"%P %s %T@\n"])
        return None if listing.code else hashlib.sha256(b"".join(sorted(listing.stdout.splitlines()))).hexdigest()

    def folders(self) -> list[str]:
        """Those of schemas, tables and partitions."""
        return self._find("-type", "d")

    def size(self) -> int:
        """Of rows, definitions and names."""
        return sum(size + len(name.encode()) for name, size in self._sizes(self._root).items())

    def placed_files(self, table: TableName) -> Files:
        """The rows of a large table, if every file is one that a load put there. Otherwise nothing."""
        sizes = self._sizes(self._folder(table))
        data = [name for name in sizes if "/." not in f"/{name}"]
        # A folder with no declaration is a partition that Trino does not know.
        placed = all(_PLACED.search(name) and _PLACED.sub(_DECLARATION, name) in sizes for name in data)
        if not placed or sum(sizes[name] for name in data) < _LARGE:
            return {}
        files = self._sandbox.get(self._folder(table), limit=sum(sizes.values()))
        return {name: files[name] for name in data} if files.keys() >= set(data) else {}

    def add(self, table: TableName, files: Files) -> None:
        self._sandbox.put(self._folder(table), files)

    def snapshot(self) -> Snapshot | None:
        """None if it is too large to keep."""
        files = self._sandbox.get(self._root, limit=32 << 20)
        if len(files) != len(self._find("-type", "f")):
            return None
        return Snapshot(files, tuple(self._find("-mindepth", "1", "-maxdepth", "1", "-type", "d")))

    def replace(self, snapshot: Snapshot, session: Session) -> None:
        self._sandbox.remove(self._sandbox.workspace, self._sandbox.temporary)
        self._sandbox.put(self._root, {})
        # The metastore lists tables from a cache, which only a change made through Trino empties.
        session.execute(["CREATE SCHEMA dce_refresh"])
        self._sandbox.remove(self._root)
        self._sandbox.put(self._root, snapshot.files)
        for schema in snapshot.schemas:
            self._sandbox.put(f"{self._root}/{schema}", {})

    def _folder(self, table: TableName | str) -> str:
        name = TableName.parse(str(table).lower())
        return f"{self._root}/{name.database or DEFAULT_SCHEMA}/{name.table}"

    def _sizes(self, folder: str) -> dict[str, int]:
        listing = self._sandbox.run(["find", folder, "-type", "f", "-printf", r"%s %P\0"]).stdout
        entries = (entry.split(" ", 1) for entry in listing.decode(errors="replace").split("\0") if entry)
        return {name: int(size) for size, name in entries}

    def _find(self, *tests: str) -> list[str]:
        found = self._sandbox.run(["find", ".", *tests, "-print0"], cwd=self._root)
        if found.code:
            raise HarnessError(f"Trino's tables could not be listed: {found.stderr.decode(errors='replace').strip()}")
        return [path.removeprefix("./") for path in found.stdout.decode(errors="replace").split("\0") if path]
