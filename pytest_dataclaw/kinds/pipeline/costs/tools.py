"""What the agent of a task with a cost is told, and its tools, which show what its code costs."""

import time
from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import partial
from typing import Any

import pyarrow as pa

from pytest_dataclaw.engines import Engine, Program, QueryError, Result
from pytest_dataclaw.kinds.pipeline.costs.playing import Metered, Player
from pytest_dataclaw.kinds.pipeline.costs.workload import divider, requests_of
from pytest_dataclaw.kinds.pipeline.task import PipelineTask
from pytest_dataclaw.kinds.pipeline.tools import CALL_SECONDS, PipelineTools
from pytest_dataclaw.kinds.pipeline.truth import Truth
from pytest_dataclaw.kinds.pipeline.warehouse import Warehouse
from pytest_dataclaw.tables.hashing import rows_hash
from pytest_dataclaw.toolbox import Request


def cost_lines(task: PipelineTask, solution: str, outputs: str) -> list[str]:
    """For the prompt, in place of the usual line on what to deliver."""
    assert task.keys.cost
    cost, runs, unseen = task.keys.cost, "once", ""
    if cost.requests:
        runs = "once for each of several requests, in a new session and with the request's parameters"
        unseen = " It is not given the requests' parameters."
    return [
        f"`{solution}` in the workspace is right, but costly. Make it cheap. Only that file is graded.",
        f"What follows the line `{divider(solution)}`, or the whole file if it has none, is the workload."
        f" It runs {runs}. Each run must leave exactly the right rows in {outputs}, as tables and not views.",
        "What is above that line is the setup. It runs once before the workload, and its work is not counted."
        f" It may add {cost.storage_bytes:,} bytes to what the engine stores, less what it frees.{unseen}"
        " Inputs must stay tables, with their columns and rows; their indexes and layout are yours to change.",
        f"The cost is the workload's `{cost.counter}` in all: {task.engine.counters[cost.counter]}",
        "The score is 0 at the given file's cost or for any wrong result, and 1 at the lowest cost known, with a"
        " log scale between them.",
        f"`claw run` loads the data anew, which drops whatever you made, runs `{solution}`, and shows the cost and a"
        " checksum of the outputs for each visible request. `claw sql` and `claw run OTHER_FILE` show their own cost,"
        " and take the parameter values below."
        f" The setup, and each run of the workload, has {CALL_SECONDS:.0f} seconds.",
    ]


class CostTools(PipelineTools):
    def __init__(self, warehouse: Warehouse, visible: Truth, direct: bool) -> None:
        super().__init__(warehouse, visible)
        assert self._task.keys.cost
        self._cost, self._scenario = self._task.keys.cost, visible.scenario
        self._requests = requests_of(self._task, visible.scenario)
        self._untouched = not direct

    def _query(self, engine: Engine, query: str, seconds: float) -> Result:
        self._untouched = False
        return self._with_cost(engine, partial(super()._query, engine, query, seconds))

    def _run_program(self, program: Program, is_solution: bool, request: Request) -> Result:
        untouched, self._untouched = self._untouched, False
        if not is_solution:
            return self._with_cost(self._warehouse.engine, partial(super()._run_program, program, False, request))
        deadline = time.monotonic() + request.seconds_left
        done = Player(self._warehouse, self._scenario, None, CALL_SECONDS, deadline).play(program, loaded=untouched)
        if done.problem:
            raise QueryError(done.problem)
        stored = f"The setup added {done.stored:,} of the {self._cost.storage_bytes:,} bytes allowed."
        return Result(self._by_request(done), text=f"{stored}\n{self._cost.counter}: {done.cost:,} in all")

    def _with_cost(self, engine: Engine, run: Callable[[], Result]) -> Result:
        with engine.metered() as counts:
            result = run()
        return replace(result, text=f"{result.text}\n{self._cost.counter}: {counts[self._cost.counter]:,}")

    def _by_request(self, done: Metered) -> pa.Table:
        rows: list[Mapping[str, Any]] = [
            {**request, self._cost.counter: cost, "checksum": f"#{rows_hash(left.tables)[:8]}"}
            for request, cost, left in zip(self._requests, done.costs, done.results, strict=True)
        ]
        return pa.Table.from_pylist(rows)
