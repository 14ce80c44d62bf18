"""One episode of the environment. `claw` and the server both drive this."""

import itertools
from collections import Counter
from typing import Any

from pytest_dataclaw.kinds.cleaning import actions
from pytest_dataclaw.kinds.cleaning.grading import Grader
from pytest_dataclaw.kinds.cleaning.issues import issues_of, type_of
from pytest_dataclaw.kinds.cleaning.task import CleaningTask, generate
from pytest_dataclaw.kinds.cleaning.values import Value

WASTED_REWARD, INVALID_REWARD = -0.05, -0.10
LOWEST, HIGHEST = 0.01, 0.99
PAGE, LARGEST_PAGE = 10, 1000

Json = dict[str, Any]


def clamped(score: float) -> float:
    return round(min(max(score, LOWEST), HIGHEST), 6)


class Episode:
    def __init__(self, task: CleaningTask, seed: int) -> None:
        tables = generate(task, seed)
        self.task = task
        self.history: list[Json | None] = []
        """Each step's action, or None where it could not be read."""
        self.done = False
        self._log: list[str] = []
        self._reward = 0.0
        self._grader = Grader(tables)
        self._ids = list(range(len(tables.messy)))
        self._cells = {name: [row[index] for row in tables.messy] for index, name in enumerate(tables.columns)}
        self._columns: dict[str, tuple[str, list[str], tuple[int, int]]] = {}
        self._assess()

    @property
    def steps(self) -> int:
        return len(self.history)

    def step(self, raw: Any) -> Json:
        if self.done:
            return self.result(0, "the episode is over")
        self.history.append(None)
        before, error = self.repairs.score, None
        try:
            action = actions.parse(raw)
            self.history[-1] = action.model_dump(exclude_none=True)
            self._log.append(f"{self.steps}. {action.type}: {self._apply(action)}")
            reward = clamped(before) if self.done else self.repairs.score - before or WASTED_REWARD
        except ValueError as problem:
            reward, error = INVALID_REWARD, str(problem)
            self._log.append(f"{self.steps}. invalid: {error}")
        self._reward += reward
        self.done = self.done or self.steps >= self.task.keys.max_steps
        return self.result(reward, error)

    def result(self, reward: float = 0, error: str | None = None) -> Json:
        info = {"error": error, **self._scores(), "step": self.steps}
        return {"observation": self.observe(), "reward": reward, "done": self.done, "info": info}

    def observe(self, column: str | None = None, offset: int = 0, limit: int | None = None) -> Json:
        """The observation with one page of rows, or a page of a column's distinct values."""
        if limit is None:
            limit = PAGE if column is None else 100
        if offset < 0 or not 0 <= limit <= LARGEST_PAGE:
            raise ValueError(f"offset must be 0 or more, and limit from 0 to {LARGEST_PAGE}")
        if column is not None:
            counts = Counter(self._column(column)).most_common()
            values = [{"value": value, "count": count} for value, count in counts[offset : offset + limit]]
            return {"column": column, "distinct": len(counts), "values": values}
        shape = [len(self._ids), len(self._cells)]
        issues = [f"{self._duplicates} exact duplicate rows"] if self._duplicates else []
        return {
            "task_id": self.task.id,
            "task_description": self.task.request,
            "table_preview": {"columns": list(self._cells), "rows": self.rows(offset, limit), "shape": shape},
            "schema_info": {name: kind for name, (kind, _, _) in self._columns.items()},
            "issues_detected": issues + [issue for _, found, _ in self._columns.values() for issue in found],
            "cleaning_log": list(self._log),
            "valid_actions": list(actions.TYPES),
            "step": self.steps,
            "max_steps": self.task.keys.max_steps,
        }

    def state(self) -> Json:
        progress = {"task_id": self.task.id, "step_count": self.steps, **self._scores(), "done": self.done}
        return progress | {"cleaning_log": self._log, "action_history": self.history, "current_data": self.rows()}

    def rows(self, offset: int = 0, limit: int | None = None) -> list[Json]:
        page = slice(offset, None if limit is None else offset + limit)
        columns = [self._ids[page], *(values[page] for values in self._cells.values())]
        return [dict(zip(("_row_id", *self._cells), row, strict=True)) for row in zip(*columns, strict=True)]

    def explain(self) -> str:
        """List the first differences from the clean table. This is for the record; the agent must not see it."""
        lines = list(itertools.islice(self._grader.differences(self._ids, self._cells), 10))
        summary = f"{self.repairs.mended} of {self.repairs.faults} faults mended, {self.repairs.damaged} values damaged"
        return "\n".join([summary, *lines]) if lines else ""

    def _scores(self) -> Json:
        final = clamped(self.repairs.score) if self.done else None
        return {"cumulative_reward": clamped(self._reward), "raw_cumulative_reward": self._reward, "final_score": final}

    def _column(self, name: str | None) -> list[Value]:
        if name not in self._cells:
            raise ValueError(f"there is no column {name!r}: choose from {', '.join(self._cells)}")
        return self._cells[name]

    def _apply(self, action: actions.Action) -> str:
        """Apply an action and describe its effect. An invalid action raises `ValueError` before anything changes."""
        if action.type == "submit":
            self.done = True
            return "the episode is over"
        if action.type == "remove_row":
            if action.row_id not in self._ids:
                raise ValueError("row_id must be the _row_id of a row that is in the table")
            return self._keep([place for place, row_id in enumerate(self._ids) if row_id != action.row_id])
        if action.type == "remove_duplicates":
            first: dict[tuple[Value, ...], int] = {}
            for place, row in enumerate(zip(*self._cells.values(), strict=True)):
                first.setdefault(row, place)
            return self._keep(list(first.values()))
        old = self._column(action.column)
        new = actions.on_column(action, old)
        if changed := sum(a != b or type(a) is not type(b) for a, b in zip(old, new, strict=True)):
            self._cells[str(action.column)] = new
            self._assess(action.column)
        return f"{changed} values of {action.column} changed"

    def _keep(self, places: list[int]) -> str:
        if removed := len(self._ids) - len(places):
            self._ids = [self._ids[place] for place in places]
            self._cells = {name: [values[place] for place in places] for name, values in self._cells.items()}
            self._assess()
        return f"{removed} rows removed"

    def _assess(self, only: str | None = None) -> None:
        """Update the issues and the grade of one changed column, or of all columns when rows were removed."""
        if only is None:
            self._kept = self._grader.kept_rows(self._ids)
        for index, (name, values) in enumerate(self._cells.items()):
            if only in (None, name):
                graded = self._grader.of_column(index, values, self._kept)
                self._columns[name] = (type_of(values), issues_of(name, values), graded)
        self._duplicates = len(self._ids) - len(set(zip(*self._cells.values(), strict=True)))
        self.repairs = self._grader.repairs(len(self._ids), self._kept, [g for _, _, g in self._columns.values()])
