"""Queries and inserts as jobs whose every sink is a changelog file."""

import re
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any

from . import changelog
from .cluster import Cluster, Refused
from .java import kind
from .tables import columns_of, quoted, with_options


class Jobs:
    def __init__(self, cluster: Cluster, stream: Any, tables: Any, deadline: float) -> None:
        self._cluster, self._java = cluster, cluster.java
        self._stream, self._tables, self._deadline = stream, tables, deadline

    def run(self, sinks: list[Any], enough: Callable[[], bool] = lambda: False) -> None:
        for transformation in self._tables.getPlanner().translate(sinks):
            self._stream.addOperator(transformation)
        self._cluster.run(self._stream.getStreamGraph().getJobGraph(), self._deadline, enough)

    def redirect(self, inserts: list[Any], folder: Path) -> list[Any]:
        """The same inserts, writing to the folders 0, 1... whatever the connectors of their targets."""
        sinks = []
        for at, insert in enumerate(inserts):
            target = insert.getContextResolvedTable()
            if kind(target.getResolvedTable()) != "ResolvedCatalogTable":
                raise Refused("A view cannot be the target of an INSERT.")
            table = self._changelog(target.getResolvedTable(), folder / str(at))
            sink = self._java("table.catalog.ContextResolvedTable").temporary(target.getIdentifier(), table)
            sinks.append(self._java("table.operations.SinkModifyOperation")(sink, insert.getChild()))
        return sinks

    def explainable(self, explain: Any) -> Any:
        """An EXPLAIN of the job as it would really run."""
        child = explain.getChild()
        if kind(child) not in ("SinkModifyOperation", "StatementSetOperation"):
            return explain
        inserts = [child] if kind(child) == "SinkModifyOperation" else list(child.getOperations())
        job = self._java("table.operations.StatementSetOperation")(self.redirect(inserts, Path("changelogs")))
        return self._java("table.operations.ExplainOperation")(job, explain.getExplainDetails())

    def select(self, query: Any, limit: int) -> dict[str, Any]:
        """The folded result, with one row more than the limit if it is longer."""
        java = self._java
        logical = {c.getName(): c.getDataType().getLogicalType() for c in query.getResolvedSchema().getColumns()}
        types = {name: declared.copy(True).asSerializableString() for name, declared in logical.items()}
        if sum("*ROWTIME*" in str(declared) for declared in logical.values()) > 1:
            # A file sink takes one event-time attribute at most, and a cast makes a plain timestamp of one.
            casts = ", ".join(f"CAST({quoted(name)} AS {types[name]}) AS {quoted(name)}" for name in types)
            query = self._tables.sqlQuery(f"SELECT {casts} FROM {self._tables.createTable(query)}").getQueryOperation()
        schema = java("table.api.Schema").newBuilder()
        for name, spelling in types.items():
            schema.column(name, spelling)
        with self._cluster.changelogs() as folder:
            table = self._changelog(java("table.catalog.CatalogTable").of(schema.build(), None, [], {}), folder / "0")
            sink = java("table.catalog.ContextResolvedTable").anonymous(table)
            only_appends = cache(lambda: self._only_appends(query))
            self.run(
                [java("table.operations.SinkModifyOperation")(sink, query)],
                enough=lambda: changelog.holds_more(folder / "0", limit) and only_appends(),
            )
            rows = changelog.fold(changelog.changes(folder / "0"), [])
        return {"columns": columns_of(table.getResolvedSchema()), "rows": rows[: limit + 1]}

    def _only_appends(self, query: Any) -> bool:
        """Whether the rows so far are final, so that a long result can be cut without waiting for its end."""
        plan = self._tables.explainInternal([query], self._java.array("table.api.ExplainDetail", "CHANGELOG_MODE"))
        return bool(re.search(r"== Optimized Physical Plan ==\n.*changelogMode=\[I\]\)\n", plan))

    def _changelog(self, table: Any, folder: Path) -> Any:
        options = {**changelog.OPTIONS, "path": str(folder)}
        return self._tables.getCatalogManager().resolveCatalogTable(with_options(self._java, table, options))
