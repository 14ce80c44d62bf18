import json
from pathlib import Path

import pytest

from pytest_dataclaw.suites.prepbench import workflow as package
from pytest_dataclaw.suites.prepbench.workflow import run_workflow
from pytest_dataclaw.suites.prepbench.workflow.map_schema import MAP_OPERATIONS
from pytest_dataclaw.suites.prepbench.workflow.schema import NODE_KINDS, PIVOTS
from tests.prep.operator_examples import EXAMPLES, FILES


def graph(name, kind, tables, params):
    """The node between its inputs and an output, and the files that those inputs read."""
    sources = [f"{name} {number}" for number in range(len(tables))]
    nodes = {source: {"kind": "input", "params": {"path": f"inputs/{source}.csv"}} for source in sources}
    ports = dict(zip(("left", "right") if kind == "join" else ("in",), sources, strict=False))
    nodes[name] = {"kind": kind, "inputs": {"items": sources} if kind == "union" else ports, "params": params}
    path = {"path": f"flow_cand/{name}.csv"}
    if kind == "output":
        nodes[name]["params"] = path | params
    else:
        nodes[f"{name} out"] = {"kind": "output", "inputs": {"in": name}, "params": path}
    return nodes, {f"inputs/{s}.csv": t.replace("|", "\n").encode() for s, t in zip(sources, tables, strict=True)}


def run(runtime, nodes, files=(), **options):
    return run_workflow(json.dumps({"id": "t", "name": "t", "nodes": nodes}).encode(), dict(files), runtime, **options)


@pytest.fixture(scope="module")
def results(runtime):
    nodes, files = {}, dict(FILES)
    for name, (kind, tables, params, _) in EXAMPLES.items():
        more, read = graph(name, kind, tables, params)
        nodes |= more
        files |= read
    done = run(runtime, nodes, files)
    assert done.error is None
    return done.files


@pytest.mark.parametrize("name", EXAMPLES)
def test_an_operator_follows_the_specification(name, results):
    assert results[f"result/{name}.csv"].decode().replace("\n", "|") == EXAMPLES[name][3] + "|"


def test_every_operator_has_an_example_and_every_parameter_is_documented():
    assert (len(NODE_KINDS), len(MAP_OPERATIONS)) == (11, 19)
    shown = {kind for kind, *_ in EXAMPLES.values()} | {params.get("mode") for _, _, params, _ in EXAMPLES.values()}
    shown |= {item["op"] for _, _, params, _ in EXAMPLES.values() for item in params.get("map", ())}
    shapes = NODE_KINDS | MAP_OPERATIONS | PIVOTS
    assert shown >= set(shapes)
    guide = Path(package.__file__).with_name("workflow_prompt.md").read_text(encoding="utf-8")
    names = {*shapes, *(info.alias or name for shape in shapes.values() for name, info in shape.model_fields.items())}
    assert [name for name in names if name not in guide] == []


def script(body):
    return {"inline_code": f"def transform(df, pd, np):\n    {body}"}


@pytest.mark.parametrize(
    ("kind", "params", "field", "code"),
    [
        ("window", {}, "kind", "unknown_kind"),
        ("project", {"sort_by": ["a"]}, "sort_by", "unknown_param"),
        ("project", {"map": [{"col": "a", "op": "reverse"}]}, "map.0.op", "unknown_op"),
        ("project", {"map": [{"col": "a", "op": "split", "args": {"sep": ","}}]}, "map.0.sep", "unknown_param"),
        ("project", {"map": [{"col": "a", "op": "explode", "when": "a > 1"}]}, "map.0.when", "unknown_param"),
        ("project", {"on_error": "tag"}, "error_cols", "missing_param"),
        ("filter", {"predicate": 1}, "predicate", "invalid_param"),
        ("union", {}, "distinct", "union_distinct_required"),
        ("dedup", {"keys": ["a"]}, "order_by", "dedup_missing_tiebreaker"),
        ("join", {"left_on": "a"}, "on", "join_keys"),
        ("pivot", {"mode": "pivot_wider"}, "index", "missing_param"),
        ("input", {"path": "inputs/../other.csv"}, "path", "invalid_path"),
        ("output", {"path": "../output_01.csv"}, "path", "invalid_path"),
        ("script", {"inline_code": "#" * 1501}, "inline_code", "invalid_param"),
        ("project", {"select": ["b"], "compute": [{"as": "b", "expr": "1"}]}, "select", "project_missing_columns"),
        ("project", {"cast": [{"col": "a", "dtype": "int64"}]}, "cast.0", "project_error"),
        ("join", {"on": "a", "validate": {"mode": "1:m"}}, "validate", "join_validate_failed"),
        ("script", script("import os"), "inline_code", "script_error"),
    ],
)
def test_an_error_names_the_node_and_the_field(kind, params, field, code, runtime):
    done = run(runtime, *graph("it", kind, ["a|x|x"] * {"input": 0, "join": 2, "union": 2}.get(kind, 1), params))
    assert [done.error[key] for key in ("node_id", "step_kind", "field", "error_code")] == ["it", kind, field, code]
    assert done.error["help"] and not done.files


def test_a_graph_that_cannot_run_is_refused(runtime):
    nodes, _ = graph("it", "dedup", ["a"], {})

    def reading(source):
        return {"kind": "dedup", "inputs": {"in": source}}

    scripts = {str(n): {"kind": "script", "inputs": {"in": "it 0"}, "params": script("return df")} for n in range(4)}
    faults = {
        "cycle": nodes | {"it": reading("it out")},
        "unknown_node": nodes | {"it": reading("absent")},
        "invalid_inputs": nodes | {"it": reading(["it 0"])},
        "unused_node": nodes | {"spare": reading("it")},
        "duplicate_output": nodes | {"again": nodes["it out"]},
        "too_many_scripts": nodes | scripts,
        "no_output": {},
    }
    assert [run(runtime, each).error["error_code"] for each in faults.values()] == list(faults)
    for source in (b"", b"```json\n{}\n```", b"[" * 100_000, bytes(range(256))):
        assert run_workflow(source, {}, runtime).error["error_code"] == "invalid_json"


def test_a_workflow_cannot_read_the_hosts_files(runtime, tmp_path):
    (tmp_path / "answer.csv").write_text("a\n1\n", encoding="utf-8")
    done = run(runtime, *graph("it", "script", ["a"], script(f"return pd.read_csv('{tmp_path}/answer.csv')")))
    assert "FileNotFoundError" in done.error["message"]


def test_a_workflow_that_never_ends_or_ends_its_process_is_the_agents_failure(runtime):
    sleeps = graph("it", "script", ["a"], script("import time; time.sleep(600)"))
    assert run(runtime, *sleeps, seconds=1).error["error_code"] == "timeout"
    exits = graph("it", "script", ["a"], script("raise BaseException"))
    assert run(runtime, *exits).error["error_code"] == "crashed"
