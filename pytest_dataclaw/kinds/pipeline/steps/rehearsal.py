"""The tools of a task with steps. With `advance` and `reset` the agent goes through the visible nights at its pace."""

from dataclasses import replace

from pytest_dataclaw.engines import Engine, Program, QueryError, Result
from pytest_dataclaw.kinds.pipeline.size_limit import within_limit
from pytest_dataclaw.kinds.pipeline.steps.night import Night
from pytest_dataclaw.kinds.pipeline.steps.running import counted_run, require_all_counted
from pytest_dataclaw.kinds.pipeline.tools import CALL_SECONDS, PipelineTools
from pytest_dataclaw.kinds.pipeline.truth import Truth
from pytest_dataclaw.kinds.pipeline.warehouse import Warehouse
from pytest_dataclaw.toolbox import Param, Reply, Request, Tool

_START_OVER = "`claw reset` goes back to the first night"


class RehearsalTools(PipelineTools):
    def __init__(self, warehouse: Warehouse, visible: Truth) -> None:
        super().__init__(warehouse, visible)
        self._nights = visible.scenario.nights
        self._place = 0
        self._half_delivered = False

    @property
    def _tonight(self) -> Night:
        return self._nights[self._place]

    def all(self) -> list[Tool]:
        assert self._task.keys.steps
        text = f"stop the run after this many {self._task.runner.stops_after}s"
        stop = [Param("stop_after", text, "integer", False, positional=False)] if self._task.keys.steps.stops else []
        return [
            *(replace(tool, params=(*tool.params, *stop)) if tool.name == "run" else tool for tool in super().all()),
            Tool(
                "advance", "Go on to the next night: its rows expire and arrive, and nothing runs.", (), self._advance
            ),
            Tool("reset", "Go back to the first night, and drop all that you made in the engine.", (), self._reset),
        ]

    def _query(self, engine: Engine, query: str, seconds: float) -> Result:
        return engine.query(query, self._tonight.params, seconds)

    def _run_program(self, program: Program, is_solution: bool, request: Request) -> Result:
        allowed = replace(within_limit(self._task, program) if is_solution else program, params=self._tonight.params)
        runner, seconds = self._task.runner, min(CALL_SECONDS, request.seconds_left)
        if (count := request.arguments.get("stop_after")) is None:
            result, work = counted_run(allowed, self._warehouse, seconds)
            note = self._work_note(work)
        elif count < 1:
            raise QueryError("stop_after must be 1 or more")
        else:
            result, work = counted_run(allowed, self._warehouse, seconds, count)
            stopped = f"The run was stopped after {runner.stops_after} {count}."
            note = f"{stopped if result.stopped else 'The run ended by itself.'} {self._work_note(work)}".strip()
        require_all_counted(self._warehouse)
        return replace(result, text=f"{result.text}\n{note}".strip("\n"))

    def _work_note(self, work: int | None) -> str:
        if (budget := self._task.keys.budget) is None or work is None:
            return ""
        note = f"This run took {work:,} {budget.counter}."
        if self._place == 0:
            return f"{note} The first night does not count."
        return f"{note} That is over the budget for a run." if budget.per_run and work > budget.per_run else note

    def _advance(self, request: Request) -> Reply:
        return self._execute(lambda engine: Result(text=self._next_night()), {})

    def _next_night(self) -> str:
        if self._tonight is self._nights[-1]:
            raise QueryError(f"{self._tonight} is the last that you can see. {_START_OVER}")
        if self._half_delivered:
            raise QueryError(f"the next night's rows were delivered only in part. {_START_OVER}")
        if changed := self._warehouse.changed():
            raise QueryError(f"{', '.join(changed)} must not be changed. {_START_OVER}")
        night, before = self._nights[self._place + 1], self._warehouse.loaded()
        try:
            self._warehouse.deliver(night)
        except QueryError as error:
            self._half_delivered = True
            raise QueryError(f"the night's rows cannot be delivered: {error}\n{_START_OVER}") from None
        self._place += 1
        lines = [f"It is {night} of {len(self._nights)}."]
        for table in night.tables:
            arrived = night.arrive[table].num_rows if table in night.arrive else 0
            expired = before[table].num_rows + arrived - self._warehouse.loaded()[table].num_rows
            lines.append(f"{table}: {expired:,} rows expired and {arrived:,} arrived")
        if faults := night.faults(self._task.runner.stops_after or ""):
            lines.append(f"In a replay of this night {faults}.")
        return "\n".join(lines)

    def _reset(self, request: Request) -> Reply:
        self._warehouse.hand_over(self._data)
        self._place, self._half_delivered = 0, False
        return Reply(f"It is {self._tonight} of {len(self._nights)}. Every table is as it was at the start.")

    def _revived(self, engine: Engine) -> str:
        if not (restarted := super()._revived(engine)):
            return ""
        self._place, self._half_delivered = 0, False
        return f"{restarted} It is {self._tonight} again."
