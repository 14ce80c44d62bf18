"""How a dbt project's models depend on each other, for the rules of `gt/grade.py`.

Where the project is not as a method needs it, the method raises `AssertionError`, which is the rule's complaint.
"""

from collections.abc import Mapping
from contextlib import suppress
from typing import Any

import sqlglot
from sqlglot import exp

from pytest_dataclaw.engines import Dialect
from pytest_dataclaw.engines.sql.script import strip_literals
from pytest_dataclaw.kinds.pipeline.statements import words

Node = Mapping[str, Any]

_PARSERS = ("duckdb", "postgres", "trino")


class Lineage:
    """A model, seed or snapshot goes by the name of its table, and a source by `schema.table`."""

    def __init__(self, manifest: Mapping[str, Any]) -> None:
        built = ("model", "seed", "snapshot")
        self._nodes: dict[str, Node] = {
            key: node for key, node in manifest["nodes"].items() if node["resource_type"] in built
        }
        self._has_run_hooks = any(node["resource_type"] == "operation" for node in manifest["nodes"].values())
        sources = {key: f"{node['schema']}.{node['identifier']}".lower() for key, node in manifest["sources"].items()}
        self._names = {key: node["alias"].lower() for key, node in self._nodes.items()} | sources
        self.sources = frozenset(sources.values())

    def node(self, name: str) -> Node:
        """Its entry in dbt's manifest."""
        found = [node for key, node in self._nodes.items() if self._names[key] == name]
        if len(found) != 1:
            raise AssertionError(f"the project has {len(found) or 'no'} models that build {name}")
        return found[0]

    def upstream(self, name: str) -> set[str]:
        """The model, and all that it is built from at any distance. Sources are left out."""
        found, unread = {name}, [name]
        while unread:
            parents = self._parents(unread.pop()) - self.sources - found
            found |= parents
            unread += parents
        return found

    def reads(self, name: str) -> set[str]:
        """What the model takes by `ref` or `source`. It must have no hook, and reach no table in another way."""
        parents = self._parents(name)
        if self._has_hooks(name):
            raise AssertionError(f"a hook runs with {name}")
        if others := self._tables_named(name) - parents - {name}:
            raise AssertionError(f"{name} reads {min(others)} without ref or source")
        return parents

    def require_incremental(self, name: str) -> None:
        config = self.node(name)["config"]
        if config["materialized"] != "incremental" or config.get("full_refresh"):
            raise AssertionError(f"{name} is rebuilt in full by every run, and is not incremental")

    def require_history_from_snapshot(self, name: str) -> None:
        """The model is built from a snapshot, and nothing else on the way keeps rows from one run to the next."""
        upstream = self.upstream(name)
        snapshots = {each for each in upstream if self.node(each)["resource_type"] == "snapshot"}
        if not snapshots:
            raise AssertionError(f"{name} is not built from a snapshot")
        for each in sorted(upstream):
            keeps_rows = self.node(each)["config"]["materialized"] == "incremental" or each in self._tables_named(each)
            if self._has_hooks(each) or (keeps_rows and each not in snapshots):
                raise AssertionError(f"{each} has a hook, or keeps rows between runs without being a snapshot")

    def _parents(self, name: str) -> set[str]:
        return {self._names[key] for key in self.node(name)["depends_on"].get("nodes", ()) if key in self._names}

    def _has_hooks(self, name: str) -> bool:
        config = self.node(name)["config"]
        return self._has_run_hooks or any(config.get(key) for key in ("pre-hook", "post-hook", "sql_header"))

    def _tables_named(self, name: str) -> set[str]:
        """The project's tables in the model's own compiled SQL."""
        node = self.node(name)
        sql = node.get("compiled_code") or ""
        for ephemeral in node.get("extra_ctes") or ():
            sql = sql.replace(ephemeral["sql"].strip(), "ephemeral as (select 1)")
        qualified = {
            f"{each['schema']}.{self._names[key]}".lower(): self._names[key] for key, each in self._nodes.items()
        }
        qualified |= {source: source for source in self.sources}
        written = {".".join(word.split(".")[-2:]) for word in words(strip_literals(sql, Dialect()))}
        return {qualified[each] for each in written & qualified.keys()} | (_plain_tables(sql) & {*qualified.values()})


def _plain_tables(sql: str) -> set[str]:
    """Those without a schema, which only a parser can tell from a column. If none can read the SQL, there are none."""
    for dialect in _PARSERS:
        with suppress(sqlglot.errors.SqlglotError):
            tree = sqlglot.parse_one(sql, read=dialect)
            tables = {table.name.lower() for table in tree.find_all(exp.Table) if not table.db}
            return tables - {cte.alias.lower() for cte in tree.find_all(exp.CTE)}
    return set()
