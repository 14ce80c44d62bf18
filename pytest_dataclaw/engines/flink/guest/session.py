"""One script in one table environment.

Flink parses, plans and runs every statement. Two things happen between its parser and its planner: a table's connector
is pointed at the store, and a job's sinks are pointed at changelog files, which are then folded into the store.
"""

import json
import time
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from .cluster import Cluster, Refused
from .java import kind
from .jobs import Jobs
from .store import Declared, Store
from .tables import DEFAULT_DATABASE, columns_of, file_options, key_of, name_of, unresolved, with_options

_MODE = "execution.runtime-mode"
# One task for each operator, and a watermark after each row: no thread or clock decides which rows are late.
_FIXED = {
    "parallelism.default": "1",
    "pipeline.auto-watermark-interval": "0",
    "restart-strategy.type": "none",
    "execution.buffer-timeout.enabled": "false",
}
_CLOCK_BOUND = ("table.exec.mini-batch.", "table.exec.source.idle", "table.exec.resource.", "table.exec.state.ttl")


class Session:
    def __init__(self, cluster: Cluster, store: Store, timeout: float, limit: int, loading: bool) -> None:
        self.result: dict[str, Any] | None = None
        self.notices: list[str] = []
        self._cluster, self._java, self._store = cluster, cluster.java, store
        self._deadline, self._limit, self._loading = time.monotonic() + timeout, limit, loading
        self._settings = {"table.local-time-zone": "UTC", _MODE: "streaming"}
        self._inherited = set(store.declared)
        self._written: dict[str, Declared | None] = {}
        self._temporary: list[Any] = []  # Statements, and operations that create tables.
        self._catalog = self._java("table.catalog.GenericInMemoryCatalog")("default_catalog", DEFAULT_DATABASE)
        for database in store.databases:
            self._catalog.createDatabase(database, self._java("table.catalog.CatalogDatabaseImpl")({}, None), True)
        for declared in store.declared.values():
            self._catalog.createTable(self._path(declared.database, declared.table), declared.definition, False)
        self._open(DEFAULT_DATABASE)

    def execute(self, statement: str) -> None:
        if time.monotonic() > self._deadline:
            raise Refused("The script was stopped at the time limit.")
        for operation in self._tables.getParser().parse(statement):
            match kind(operation):
                case "SetOperation" if operation.getKey().isPresent():
                    self._set(operation.getKey().get().strip(), operation.getValue().get().strip())
                case "SetOperation":
                    self._show(["key", "value"], sorted({**self._settings, **_FIXED}.items()))
                case "ResetOperation":
                    self._reset(operation.getKey().orElse(None))
                case "CreateDatabaseOperation" if operation.getDatabaseName() in self._store.databases:
                    pass
                case "SinkModifyOperation" if not (operation.isUpdate() or operation.isDelete()):
                    self._insert([operation])
                case "StatementSetOperation":
                    self._insert(list(operation.getOperations()))
                case "CreateTableASOperation" | "ReplaceTableAsOperation":
                    self._create(operation.getCreateTableOperation())
                    self._insert([operation.toSinkModifyOperation(self._manager)])
                case "PlannerQueryOperation":
                    self.result = self._jobs.select(operation, self._limit)
                case "ExplainOperation":
                    self._define(self._jobs.explainable(operation), statement)
                case "CompilePlanOperation" | "ExecutePlanOperation" | "CompileAndExecutePlanOperation":
                    raise Refused("Compiled plans are not supported here. Run the INSERT itself.")
                case _:
                    self._define(operation, statement)

    def close(self) -> None:
        """Keep the session's own tables and views. The task's own are as they were, whatever it did to them."""
        store = self._store
        store.databases |= set(self._catalog.listDatabases())
        kept = {name: declared for name, declared in self._written.items() if declared}
        for database, table, definition in self._contents():
            name = name_of(database, table)
            if name not in store.provided and name not in kept:
                kept[name] = self._declared(database, table, definition)
        store.declared = kept | store.provided

    def _open(self, database: str) -> None:
        java = self._java
        settings = java("configuration.Configuration").fromMap({**self._settings, **_FIXED})
        stream = java("streaming.api.environment.StreamExecutionEnvironment")(settings)
        builder = java("table.api.EnvironmentSettings").newInstance().withConfiguration(settings)
        self._tables = java("table.api.bridge.java.StreamTableEnvironment").create(
            stream, builder.withBuiltInCatalogName("unused").build()
        )
        self._manager = self._tables.getCatalogManager()
        self._jobs = Jobs(self._cluster, stream, self._tables, self._deadline)
        self._tables.registerCatalog("default_catalog", self._catalog)
        self._tables.useCatalog("default_catalog")
        self._tables.useDatabase(database)
        self._manager.unregisterCatalog("unused", True)

    def _set(self, key: str, value: str) -> None:
        if key == _MODE:
            if value.lower() not in ("streaming", "batch"):
                raise Refused(f"{_MODE} is 'streaming' or 'batch', not {value!r}.")
            if value.lower() != self._settings[_MODE]:
                self._settings[_MODE] = value.lower()
                self._reopen()
        elif key.startswith("table.") and not key.startswith(_CLOCK_BOUND):
            self._settings[key] = value
            self._tables.getConfig().set(key, value)
        elif key != "pipeline.name" and _FIXED.get(key) != value:
            self.notices.append(f"SET '{key}' is ignored: how jobs are scheduled is fixed, so that results repeat.")

    def _reset(self, key: str | None) -> None:
        kept = {name: value for name, value in self._settings.items() if key not in (None, name)}
        self._settings = {"table.local-time-zone": "UTC", _MODE: "streaming", **kept}
        self._reopen()

    def _reopen(self) -> None:
        """A planner is made for one mode, so a new one takes over the session's temporary objects."""
        for database, table, definition in self._contents():
            self._catalog.alterTable(self._path(database, table), definition, False)
        self._open(self._tables.getCurrentDatabase())
        for step in self._temporary:
            self._tables.executeSql(step) if isinstance(step, str) else self._tables.executeInternal(step)

    def _contents(self) -> Iterator[tuple[str, str, Any]]:
        for database in self._catalog.listDatabases():
            for table in self._catalog.listTables(database):
                yield database, table, unresolved(self._catalog.getTable(self._path(database, table)))

    def _define(self, operation: Any, statement: str) -> None:
        what = kind(operation)
        if what == "CreateTableOperation":
            self._create(operation)
            return
        if what == "CreateViewOperation" and not operation.isTemporary():
            self._replace(operation.getViewIdentifier(), operation)
        result = self._tables.executeInternal(operation)
        if what.startswith(("Create", "Drop")) and "isTemporary" in dir(operation) and operation.isTemporary():
            self._temporary.append(statement)
        elif what == "DropTableOperation":
            name = self._name(operation.getTableIdentifier())
            self._written.pop(name, None)
            self._store.drop(name)
        elif result.getResultKind().name() == "SUCCESS_WITH_CONTENT":
            names = list(result.getResolvedSchema().getColumnNames())
            self._show(names, [[row.getField(at) for at in range(len(names))] for row in result.collect()])

    def _replace(self, identifier: Any, operation: Any) -> None:
        """A script may declare again what the task or an earlier script declared, as in a new session of Flink's."""
        name = self._name(identifier)
        if name in self._inherited and not operation.isIgnoreIfExists():
            self._inherited.remove(name)
            earlier = self._store.declared.get(name)
            path = self._path(earlier.database, earlier.table) if earlier else identifier.toObjectPath()
            self._catalog.dropTable(path, True)

    def _create(self, operation: Any) -> None:
        identifier, table = operation.getTableIdentifier(), unresolved(operation.getCatalogTable())
        name, options = self._name(identifier), dict(table.getOptions())
        if backing := self._backing(name, options):
            table = with_options(self._java, table, file_options(self._store.path(backing)))
            if self._loading and options:
                self.notices.append(f"{name}: its connector options are ignored, and a bounded file stands in.")
        temporary = operation.isTemporary() and not self._loading
        create = self._java("table.operations.ddl.CreateTableOperation")(
            identifier, table, operation.isIgnoreIfExists(), temporary
        )
        if not temporary:
            self._replace(identifier, operation)
        self._tables.executeInternal(create)
        if temporary:
            self._temporary.append(create)

    def _backing(self, name: str, options: dict[str, str]) -> str | None:
        """Whose stored rows a table reads, or None if it keeps its own connector."""
        connector = options.get("connector")
        if connector == "datagen":
            return None
        if self._loading or name in self._store.provided:
            return name
        if connector == "filesystem" and (owner := self._store.owner(options.get("path", ""))):
            return owner
        return name if connector is None or self._store.has(name) else None

    def _insert(self, inserts: list[Any]) -> None:
        with self._cluster.changelogs() as folder:
            self._jobs.run(self._jobs.redirect(inserts, folder))
            for at, insert in enumerate(inserts):
                self._commit(insert.getContextResolvedTable(), folder / str(at), insert.isOverwrite())

    def _commit(self, target: Any, folder: Path, overwrite: bool) -> None:
        identifier, table = target.getIdentifier(), target.getResolvedTable()
        name = self._name(identifier)
        backing = self._backing(name, dict(table.getOptions())) or name
        if backing not in self._written and not self._loading:
            self._store.reset(backing)
        self._written.setdefault(backing, None)
        stored = with_options(self._java, table, file_options(self._store.path(backing)))
        if overwrite:
            self._store.clear(backing)
        if dict(table.getOptions()) != dict(stored.getOptions()):
            # From here on the table reads back what was written, whatever its connector was.
            if target.isTemporary():
                self._manager.dropTemporaryTable(identifier, False)
                self._manager.createTemporaryTable(stored, identifier, False)
            else:
                self._manager.alterTable(stored, identifier, False)
        if target.isTemporary() and backing == name:
            self._written[name] = self._declared(identifier.getDatabaseName(), identifier.getObjectName(), stored)
        schema = self._manager.resolveCatalogTable(stored).getResolvedSchema()
        self._store.write(backing, folder, columns_of(schema), key_of(schema))

    def _show(self, names: list[str], rows: list[Any]) -> None:
        texts = ([None if value is None else str(value) for value in row] for row in rows)
        self.result = {
            "columns": [(name, "STRING") for name in names],
            "rows": [json.dumps(dict(zip(names, row, strict=True))) for row in texts],
        }

    def _declared(self, database: str, table: str, definition: Any) -> Declared:
        if definition.getTableKind().name() == "VIEW":
            return Declared(database, table, definition, None, [])
        options = dict(definition.getOptions())
        backing = self._store.owner(options.get("path", "")) if options.get("connector") == "filesystem" else None
        columns = columns_of(self._manager.resolveCatalogTable(definition).getResolvedSchema())
        return Declared(database, table, definition, backing, columns)

    def _name(self, identifier: Any) -> str:
        return name_of(identifier.getDatabaseName(), identifier.getObjectName())

    def _path(self, database: str, table: str) -> Any:
        return self._java("table.catalog.ObjectPath")(database, table)
