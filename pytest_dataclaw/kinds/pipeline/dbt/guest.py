"""The process that keeps dbt imported, and forks for each command. It imports nothing of this package.

It answers the requests of `sandbox.resident`. Only the fork reads a command and its project, so nothing of one run is
in the memory that the next one starts from.
"""

import ctypes
import gc
import importlib
import json
import multiprocessing
import os
import sys
import traceback
from pathlib import Path
from typing import Any

_PR_SET_DUMPABLE = 4
_LATE_IMPORTS = ("build", "run", "seed", "show", "snapshot", "test")
_VALIDATED = {
    "dbt.contracts.project": ("ProjectFlags", "Project", "PackageConfig", "Configuration"),
    "dbt.contracts.graph.nodes": ("ModelNode", "SeedNode", "GenericTestNode"),
    "dbt.contracts.graph.unparsed": ("UnparsedSourceDefinition", "UnparsedModelUpdate"),
    "dbt.artifacts.resources": ("ModelConfig", "SeedConfig", "TestConfig", "SourceConfig"),
}
"""The classes whose JSON Schema nearly every run needs. dbt works each out at its first use, and keeps it."""


def _preload(adapter: str) -> None:
    """Do what is the same for every project, and would take most of a small one's time."""
    # dbt makes only locks with this. With its own choice, each run would start another Python to watch over them.
    vars(importlib.import_module("dbt.mp_context"))["_MP_CONTEXT"] = multiprocessing.get_context("fork")
    for name in ("dbt.cli.main", f"dbt.adapters.{adapter}", *(f"dbt.task.{task}" for task in _LATE_IMPORTS)):
        importlib.import_module(name)
    for module, classes in _VALIDATED.items():
        for name in classes:
            getattr(sys.modules[module], name).json_schema()
    _parse_macros(adapter)


def _parse_macros(adapter: str) -> None:
    """Those that dbt and the adapter ship with."""
    jinja = importlib.import_module("dbt_common.clients.jinja")
    parse, trees = jinja.MacroFuzzEnvironment.parse, {}

    def parse_once(environment: Any, source: str, *others: Any) -> Any:
        """dbt only inspects these trees. What it renders is compiled apart from them."""
        if source not in trees:
            trees[source] = parse(environment, source, *others)
        return trees[source]

    jinja.MacroFuzzEnvironment.parse = parse_once
    for package in ("global_project", adapter):
        for file in Path(importlib.import_module(f"dbt.include.{package}").PACKAGE_PATH).rglob("*.sql"):
            kinds = {"macro", "materialization", "test", "data_test"}
            for block in jinja.extract_toplevel_blocks(file.read_text(encoding="utf-8"), kinds, False):
                jinja.parse(block.full_block)


def _ignore_databases() -> None:
    """An engine has one database, so every source and model is in it, whichever the project names."""
    sources = importlib.import_module("dbt.parser.sources").SourcePatcher
    nodes = importlib.import_module("dbt.parser.base").ConfiguredParser
    parse_source, name_relation = sources.parse_source, nodes._update_node_relation_name

    def source_here(parser: Any, unpatched: Any) -> Any:
        unpatched.source.database = None
        return parse_source(parser, unpatched)

    def node_here(parser: Any, node: Any) -> None:
        node.database = parser.default_database
        name_relation(parser, node)

    sources.parse_source, nodes._update_node_relation_name = source_here, node_here


def _run(folder: Path) -> int:
    """Run the command that `folder` describes, and write what it prints there."""
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    log = os.open(folder / "log", os.O_WRONLY | os.O_CREAT | os.O_APPEND)
    os.dup2(log, 1)
    os.dup2(log, 2)
    command = json.loads((folder / "command.json").read_bytes())
    os.environ.update(command["environment"])
    sys.argv = ["dbt", *command["arguments"]]
    try:
        sys.modules["dbt.cli.main"].cli(prog_name="dbt")
    except SystemExit as end:
        return end.code if isinstance(end.code, int) else int(bool(end.code))
    finally:
        if duckdb := sys.modules.get("dbt.adapters.duckdb"):
            duckdb.DuckDBConnectionManager.close_all_connections()
    return 0


def _run_in_fork(folder: Path) -> int:
    if pid := os.fork():
        return os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1])
    code = 2
    try:
        code = _run(folder)
    except BaseException:
        traceback.print_exc()
    finally:
        sys.stdout.flush()
        os._exit(code)


def main(adapter: str, folder: str) -> None:
    if sys.platform == "linux":  # A fork may then neither trace this process nor open its streams.
        ctypes.CDLL(None).prctl(_PR_SET_DUMPABLE, 0, 0, 0, 0)
    gc.disable()
    _preload(adapter)
    _ignore_databases()
    gc.freeze()  # The collector would touch, and so copy, every page in each fork.
    gc.set_threshold(50_000)
    gc.enable()
    for line in sys.stdin.buffer:
        code = _run_in_fork(Path(folder)) if json.loads(line)["op"] == "run" else 0
        print(json.dumps({"code": code}), flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
