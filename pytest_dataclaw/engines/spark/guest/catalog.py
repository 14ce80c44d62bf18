"""The metastore: what it holds, whether a table changed, and going back to what was loaded."""

import hashlib
import os
import re
import shutil
from dataclasses import dataclass, field, replace
from pathlib import Path
from urllib.parse import unquote

from .jvm import Java, Jvm, strings

_VOLATILE = re.compile(r"^(?:Statistics|Created Time|Last Access):.*\n|transient_lastDdlTime=\d+", re.M)
_PARTITION_NOISE = re.compile(r"^\s*(?:Partition Parameters|Partition Statistics|Created Time|Last Access):.*\n?", re.M)
_FILE_FORMAT = re.compile(r"hive|parquet|orc|csv|json|text|", re.I)
_LOCATION = re.compile(r"^\s*Location: (?:file:)?(.*)$", re.M)


@dataclass
class State:
    """A table at one moment."""

    table: Java
    definition: str
    folder: Path | None
    """None unless all its rows are files under that folder of the warehouse."""
    partitions: list[str] = field(default_factory=list)
    listed: Java = None
    """The same partitions, as the metastore gave them."""
    files: list[tuple[str, int, int, int]] = field(default_factory=list)

    @property
    def change_token(self) -> str:
        return hashlib.sha256(ascii((self.definition, self.partitions, self.files)).encode()).hexdigest()


class Catalog:
    def __init__(self, jvm: Jvm, spark: Java, warehouse: Path, copies: Path) -> None:
        self._jvm = jvm
        self._store = spark.sharedState().externalCatalog().unwrapped()
        self._default = self._store.getDatabase("default")
        self._warehouse = warehouse
        self._copies = copies
        self._saved: dict[str, State] = {}
        self._databases: list[str] = []
        self._functions: set[tuple[str, str]] = set()
        self._known: dict[str, State] = {}
        self._drop_validation()

    def expect_changes(self) -> None:
        """The metastore is slow to ask, so its answers are kept until this is called."""
        self._known.clear()

    def databases(self) -> list[str]:
        return strings(self._store.listDatabases())

    def tables(self, databases: list[str] | None = None) -> list[str]:
        """As `db.table`."""
        return [f"{db}.{name}" for db in databases or self.databases() for name in strings(self._store.listTables(db))]

    def views(self) -> list[str]:
        return [name for name in self.tables() if (table := self.find(name)) and table.viewText().isDefined()]

    def find(self, name: str) -> Java | None:
        database, table = _parts(name)
        if known := self._known.get(f"{database}.{table}"):
            return known.table
        if not re.fullmatch(r"\w+\.\w+", f"{database}.{table}", re.A) or not self._store.tableExists(database, table):
            return None
        return self._store.getTable(database, table)

    def layout(self, name: str) -> dict[str, object] | None:
        """What it takes to describe a table, or to write its files."""
        if (table := self.find(name)) is None:
            return None
        storage = table.storage()
        return {
            "schema": table.schema().json(),
            "partitions": strings(table.partitionColumnNames()),
            "provider": table.provider().toList().mkString(),
            "serde": storage.serde().toList().mkString(),
            "options": _as_dict(storage.properties()),
            "properties": _as_dict(table.properties()),
            "buckets": table.bucketSpec().toList().mkString(),
            "comment": table.comment().toList().mkString(),
            "view": table.viewText().toList().mkString(),
            "folder": str(self._folder(table) or ""),
        }

    def partitions(self, name: str) -> list[str]:
        return strings(self._store.listPartitionNames(*_parts(name), self._jvm.none))

    def change_token(self, name: str) -> str | None:
        state = self._state(".".join(_parts(name)))
        return state.change_token if state and state.folder else None

    def entries(self) -> list[str]:
        """All the text that the metastore holds."""
        databases = self.databases()
        found = [self._store.getDatabase(name).toString() for name in databases]
        found += [self._store.getFunction(*function).toString() for function in self._list_functions(databases)]
        for state in filter(None, map(self._state, self.tables(databases))):
            # A definition hides the values of properties whose names suggest a secret.
            properties = [holder.properties().mkString() for holder in (state.table, state.table.storage())]
            found += [_VOLATILE.sub("", "".join([state.definition, *properties])), *state.partitions]
        return found

    def foreign_tables(self) -> list[str]:
        """Those whose rows are not files in the warehouse."""
        states = {name: self._state(name) for name in self.tables()}
        return [
            name
            for name, state in states.items()
            if state and state.table.viewText().isEmpty()
            if not (state.folder and _FILE_FORMAT.fullmatch(state.table.provider().toList().mkString()))
        ]

    def save(self) -> None:
        self._databases = self.databases()
        self._functions = self._list_functions(self._databases)
        for name in self.tables(self._databases):
            state = self._state(name)
            assert state
            self._saved[name] = state
            if state.folder and state.folder.is_dir():
                shutil.copytree(state.folder, self._copies / name)

    def restore(self) -> bool:
        """Go back to `save`, touching only what differs. False if that takes a wipe and a new load."""
        databases = self.databases()
        if not set(self._databases) <= set(databases) or self._list_functions(databases) != self._functions:
            return False
        for database in set(databases) - set(self._databases):
            self._store.dropDatabase(database, True, True)
        for name in set(self.tables(self._databases)) - set(self._saved):
            self._store.dropTable(*_parts(name), True, True)
        for name, saved in self._saved.items():
            now = self._state(name)
            if now is None or now.change_token != saved.change_token:
                if saved.folder is None and saved.table.viewText().isEmpty():
                    return False
                self._put_back(name, saved, now)
        self._known = dict(self._saved)
        return True

    def clear(self) -> None:
        self._saved, self._known, self._databases = {}, {}, []
        for database in self.databases():
            if database != "default":
                self._store.dropDatabase(database, True, True)
        for name in self.tables(["default"]):
            self._store.dropTable(*_parts(name), True, True)
        for database, function in self._list_functions(["default"]):
            self._store.dropFunction(database, function)
        if not self._store.getDatabase("default").equals(self._default):
            self._store.alterDatabase(self._default)

    def _put_back(self, name: str, saved: State, now: State | None) -> None:
        parts = _parts(name)
        if now and now.definition != saved.definition:
            self._store.dropTable(*parts, True, True)
            now = None
        if now is None:
            self._store.createTable(saved.table, False)
        if now and (surplus := [n for n, one in enumerate(now.partitions) if one not in saved.partitions]):
            specs = self._jvm.sequence([now.listed.apply(index).spec() for index in surplus])
            self._store.dropPartitions(*parts, specs, True, True, True)
        if set(saved.partitions) - set(now.partitions if now else ()):
            self._store.createPartitions(*parts, saved.listed, True)
        if saved.folder:
            shutil.rmtree(saved.folder, ignore_errors=True)
            if (self._copies / name).is_dir():
                shutil.copytree(self._copies / name, saved.folder)
            saved.files = _listing(saved.folder)

    def _state(self, name: str) -> State | None:
        if name not in self._known:
            if (table := self.find(name)) is None:
                return None
            definition = _VOLATILE.sub("", table.toString()) + table.schema().json()
            state = self._known[name] = State(table, definition, self._folder(table))
            if not table.partitionColumnNames().isEmpty():
                state.listed = self._store.listPartitions(*_parts(name), self._jvm.none).toVector()
                state.partitions = [_PARTITION_NOISE.sub("", one) for one in strings(state.listed)]
                places = (Path(unquote(place)) for one in state.partitions for place in _LOCATION.findall(one))
                if not all(state.folder in place.parents for place in places):
                    state.folder = None
        state = self._known[name]
        return replace(state, files=_listing(state.folder) if state.folder else [])

    def _drop_validation(self) -> None:
        """Hive's check of transactional tables, which Spark lacks, reads a table again for each look at a partition."""
        private, behind = self._jvm.private, self._jvm.static("java.lang.reflect.Proxy.getInvocationHandler")
        client = private(behind(self._store.client().clientLoader().cachedHive().getMSC()), "base")
        del private(private(behind(private(client, "client")), "baseHandler"), "preListeners")[0]

    def _folder(self, table: Java) -> Path | None:
        location = table.storage().locationUri()
        folder = Path(os.path.realpath(location.get().getPath() or "/")) if location.isDefined() else None
        return folder if folder and self._warehouse in folder.parents else None

    def _list_functions(self, databases: list[str]) -> set[tuple[str, str]]:
        return {(db, name) for db in databases for name in strings(self._store.listFunctions(db, "*"))}


def _as_dict(properties: Java) -> dict[str, str]:
    # A lone empty value gives no strings.
    return dict(zip(strings(properties.keysIterator()), strings(properties.valuesIterator()) or [""], strict=False))


def _parts(name: str) -> tuple[str, str]:
    database, _, table = name.lower().rpartition(".")
    return database or "default", table


def _listing(folder: Path) -> list[tuple[str, int, int, int]]:
    """No program can set a file's time of change back."""
    found = ((path, path.stat()) for path in folder.rglob("*") if path.is_file())
    return sorted((str(path), status.st_ino, status.st_size, status.st_ctime_ns) for path, status in found)
