"""Read a workflow's JSON into checked nodes, in the order in which they run. None of its code runs here."""

import json
from graphlib import CycleError, TopologicalSorter
from typing import Any, TypeVar

from pydantic import ValidationError

from pytest_dataclaw.suites.prepbench.workflow.guest.errors import WorkflowError
from pytest_dataclaw.suites.prepbench.workflow.params import Name, Params
from pytest_dataclaw.suites.prepbench.workflow.schema import NODE_KINDS, PIVOTS, Pivot
from pytest_dataclaw.tables.errors import TableError
from pytest_dataclaw.text import decode

MAX_SCRIPTS = 3

_Shape = TypeVar("_Shape", bound=Params)
_PORTS = {"input": (), "join": ("left", "right"), "union": ("items",)}
_CODES = {"extra_forbidden": "unknown_param", "missing": "missing_param"}


class _Workflow(Params):
    id: Name
    name: Name
    version: Any = None
    nodes: dict[Name, dict[str, Any]]


class _Node(Params):
    kind: str
    inputs: dict[str, str | list[str]] | None = None
    params: dict[str, Any] | None = None


def read_workflow(source: bytes) -> list[dict[str, Any]]:
    """Each node has `id`, `kind`, `inputs` as a list and `params` with every default. Raises `WorkflowError`."""
    try:
        document = json.loads(decode(source))
    except (ValueError, RecursionError, TableError) as error:
        raise WorkflowError("invalid_json", f"not JSON: {error}", "The file must hold one JSON object.") from None
    nodes = {}
    for name, given in _checked(_Workflow, document).nodes.items():
        try:
            nodes[name] = {"id": name, **_node(given)}
        except WorkflowError as error:
            raise error.at(name, given.get("kind")) from None
    return _ordered(nodes)


def _node(given: dict[str, Any]) -> dict[str, Any]:
    node = _checked(_Node, given)
    if node.kind not in NODE_KINDS:
        raise WorkflowError("unknown_kind", f"no kind {node.kind!r}", f"Choose from {', '.join(NODE_KINDS)}.", "kind")
    ports, wired = _PORTS.get(node.kind, ("in",)), node.inputs or {}
    many = node.kind == "union"
    fit = all(
        isinstance(value, list) and len(value) > 1 if many else isinstance(value, str) for value in wired.values()
    )
    if set(wired) != set(ports) or not fit:
        form = json.dumps(dict.fromkeys(ports, ["NODE", "NODE"] if many else "NODE"))
        raise WorkflowError("invalid_inputs", "the inputs do not fit the kind", f"Write {form}.", "inputs")
    params = _checked(NODE_KINDS[node.kind], node.params or {})
    if isinstance(params, Pivot):
        params = _checked(PIVOTS[params.mode], node.params)
    inputs = wired["items"] if many else [wired[port] for port in ports]
    try:
        return {"kind": node.kind, "inputs": inputs, "params": params.model_dump()}
    except ValueError as error:
        raise WorkflowError("invalid_param", str(error)[:200], "Use flatter values.", "params") from None


def _checked(shape: type[_Shape], value: object) -> _Shape:
    try:
        return shape.model_validate(value)
    except ValidationError as error:
        # A misspelt name also shows as a missing one, and the misspelling is the cause.
        problem = min(error.errors(), key=lambda problem: problem["type"] != "extra_forbidden")
        rule = problem.get("ctx", {}) if problem["type"] == "rule" else {}
        field = ".".join(map(str, [*problem["loc"], rule.get("field", "")])).strip(".")
        code = rule.get("code") or _CODES.get(problem["type"], "invalid_param")
        message = "it must be a JSON object" if problem["type"] == "model_type" else problem["msg"]
        known = ", ".join(info.alias or name for name, info in shape.model_fields.items())
        cure = f"The keys here are {known}." if len(problem["loc"]) < 2 else "See workflow_prompt.md for its keys."
        raise WorkflowError(code, message, cure, field or None) from None


def _ordered(nodes: dict[str, dict[str, Any]]) -> list[dict[str, Any]]:
    def fault(name: str, code: str, message: str, cure: str, field: str | None = None) -> WorkflowError:
        return WorkflowError(code, message, cure, field).at(name, nodes[name]["kind"])

    for name, node in nodes.items():
        if unknown := [source for source in node["inputs"] if source not in nodes]:
            raise fault(name, "unknown_node", f"there is no node {unknown[0]!r}", "Name a key of nodes.", "inputs")
    try:
        order = list(TopologicalSorter({name: node["inputs"] for name, node in nodes.items()}).static_order())
    except CycleError as error:
        cycle = error.args[1]
        raise fault(cycle[0], "cycle", " -> ".join(cycle), "No node may depend on itself.", "inputs") from None
    scripts = [name for name, node in nodes.items() if node["kind"] == "script"]
    if len(scripts) > MAX_SCRIPTS:
        raise fault(scripts[-1], "too_many_scripts", f"at most {MAX_SCRIPTS} scripts", "Use the other kinds of node.")
    writers: dict[str, str] = {}
    for name, node in nodes.items():
        if node["kind"] == "output" and (first := writers.setdefault(node["params"]["path"], name)) != name:
            raise fault(name, "duplicate_output", f"{first} writes the same file", "Give each its own name.", "path")
    if not writers:
        raise WorkflowError("no_output", "the workflow has no output node", "Add one for each file asked for.", "nodes")
    needed = set(writers.values())
    for name in reversed(order):
        if name not in needed:
            raise fault(name, "unused_node", "it leads to no output", "Remove it, or connect it.")
        needed.update(nodes[name]["inputs"])
    return [nodes[name] for name in order]
