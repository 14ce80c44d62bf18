"""Run the checked nodes on standard input, in their order, and report on standard output."""

import json
import os
import sys
import warnings
from collections import Counter
from collections.abc import Callable
from typing import Any

from . import files, join, pivot, project, rows
from .errors import STARTED, WorkflowError
from .expressions import Frame, explained, script

OPERATORS: dict[str, Callable[..., Frame]] = {
    "input": files.read,
    "project": project.project,
    "filter": rows.keep,
    "join": join.join,
    "union": rows.union,
    "aggregate": rows.aggregate,
    "dedup": rows.dedup,
    "sort": rows.sort,
    "pivot": pivot.pivot,
    "output": files.write,
    "script": script,
}


def execute(nodes: list[dict[str, Any]]) -> str:
    tables: dict[str, Frame] = {}
    readers = Counter(source for node in nodes for source in node["inputs"])
    written = []
    for node in nodes:
        # Copies, since an expression may change its table and other nodes read the same one.
        given = [tables[source].copy() for source in node["inputs"]]
        try:
            with explained("operator_error", None, None):
                table = tables[node["id"]] = OPERATORS[node["kind"]](node["params"], *given)
        except WorkflowError as error:
            raise error.at(node["id"], node["kind"]) from None
        if node["kind"] == "output":
            written.append(f"result/{node['params']['path']}: {len(table)} rows of {list(table.columns)}")
        for source in node["inputs"]:
            readers[source] -= 1
            if not readers[source]:
                del tables[source]
    return "\n".join(written)


def main() -> None:
    warnings.simplefilter("ignore")
    nodes = json.load(sys.stdin)
    with os.fdopen(os.dup(1), "wb") as report:
        os.dup2(2, 1)  # What a workflow prints is no part of the report.
        report.write(STARTED)
        report.flush()
        try:
            outcome: dict[str, Any] = {"written": execute(nodes)}
        except WorkflowError as error:
            outcome = {"error": error.report}
        report.write(json.dumps(outcome).encode())


if __name__ == "__main__":
    main()
