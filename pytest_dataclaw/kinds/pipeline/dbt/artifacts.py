"""What dbt's own `manifest.json` and `run_results.json` say of a command."""

from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any, Self

from pydantic import BaseModel, ValidationError

from pytest_dataclaw.kinds.pipeline.actions import Action
from pytest_dataclaw.sandbox import Files

_BUILDING = ("build", "run", "snapshot", "retry")


class _DependsOn(BaseModel):
    nodes: list[str] = []


class Node(BaseModel):
    """A model, seed, snapshot, test or source."""

    name: str
    resource_type: str
    package_name: str = ""
    original_file_path: str = ""
    relation_name: str | None = None
    """It is None for what has no table or view, such as an ephemeral model."""
    depends_on: _DependsOn = _DependsOn()


class _Manifest(BaseModel):
    metadata: dict[str, Any] = {}
    nodes: dict[str, dict[str, Any]] = {}
    sources: dict[str, dict[str, Any]] = {}
    macros: dict[str, dict[str, Any]] = {}


class _NodeResult(BaseModel):
    unique_id: str
    status: str


class _RunResults(BaseModel):
    args: dict[str, Any] = {}
    results: list[_NodeResult] = []


@dataclass(frozen=True)
class Artifacts:
    manifest: Mapping[str, Any] = field(default_factory=lambda: {"nodes": {}, "sources": {}, "macros": {}})
    """The nodes, the sources and the project's own macros, as dbt wrote them."""
    nodes: Mapping[str, Node] = field(default_factory=dict)
    tables: Mapping[str, str] = field(default_factory=dict)
    """For each node that has a table or view, its name as a task writes it."""
    command: str = ""
    statuses: Mapping[str, str] = field(default_factory=dict)

    @classmethod
    def read(cls, target: Files, default_schema: str) -> Self:
        """The project's code ran where these files were written, so any that is malformed counts as missing."""
        try:
            manifest = _Manifest.model_validate_json(target.get("manifest.json", b"{}"))
            results = _RunResults.model_validate_json(target.get("run_results.json", b"{}"))
            described = manifest.nodes | manifest.sources
            nodes = {key: Node.model_validate(node) for key, node in described.items()}
        except ValidationError:
            return cls()
        project = manifest.metadata.get("project_name")
        macros = {key: macro for key, macro in manifest.macros.items() if macro.get("package_name") == project}
        return cls(
            {"nodes": manifest.nodes, "sources": manifest.sources, "macros": macros},
            nodes,
            {key: _table(described[key], default_schema) for key, node in nodes.items() if node.relation_name},
            str(results.args.get("which")),
            {result.unique_id: result.status for result in results.results if result.unique_id in nodes},
        )

    def upstream(self, key: str) -> set[str]:
        """The nodes that this one is built from, at any distance."""
        found, unread = set[str](), [key]
        while unread:
            parents = set(self.nodes[unread.pop()].depends_on.nodes) & self.nodes.keys() - found
            found |= parents
            unread += parents
        return found

    def lineage(self) -> dict[str, set[str]]:
        """For each table that dbt builds, the source tables that it is filled from."""
        return {
            table: {self.tables[each] for each in self.upstream(key) & self.tables.keys() if each.startswith("source.")}
            for key, table in self.tables.items()
            if not key.startswith("source.")
        }

    def actions(self, outputs: Collection[str]) -> list[Action]:
        """Building an output writes it, even if that fails. A test or a preview reads what it is about."""
        return list(dict.fromkeys(self._actions(outputs)))

    def _actions(self, outputs: Collection[str]) -> Iterator[Action]:
        for key, status in self.statuses.items():
            node, table = self.nodes[key], self.tables.get(key)
            if node.resource_type == "test":
                parents = [self.tables[each] for each in node.depends_on.nodes if each in self.tables]
                if status in ("pass", "warn") and self.command != "compile":
                    yield from (("rows", name) for name in parents if name in outputs)
            elif self.command == "show":
                shown = [key] if table else node.depends_on.nodes
                yield from (("rows", self.tables[each]) for each in shown if each in self.tables)
            elif self.command in _BUILDING and table and table in outputs:
                yield "write", table


def _table(node: Mapping[str, Any], default_schema: str) -> str:
    name = f"{node.get('schema')}.{node.get('identifier') or node.get('alias')}"
    return name.lower().removeprefix(f"{default_schema}.")
