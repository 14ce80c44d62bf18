"""One engine's state during a trial: what is loaded in it, and what has changed since."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any

import pyarrow as pa

from pytest_dataclaw.engines import Dataset, Engine, Program, QueryError, Result
from pytest_dataclaw.errors import HarnessError, TaskError
from pytest_dataclaw.kinds.context import TrialContext
from pytest_dataclaw.kinds.pipeline.path_files import files_left, read_outputs
from pytest_dataclaw.kinds.pipeline.path_keys import outside
from pytest_dataclaw.kinds.pipeline.read_back import ReadBack, loads_alike, read_back
from pytest_dataclaw.kinds.pipeline.runners import Target
from pytest_dataclaw.kinds.pipeline.runners.base import Built
from pytest_dataclaw.kinds.pipeline.steps.delivery import deliver
from pytest_dataclaw.kinds.pipeline.steps.night import Night
from pytest_dataclaw.kinds.pipeline.task import PipelineTask
from pytest_dataclaw.sandbox import Files
from pytest_dataclaw.tables.compare import same_rows

RUN_SECONDS = 600.0

Tables = Mapping[str, pa.Table]


@dataclass(frozen=True)
class Snapshot:
    """The outputs that a program or an agent left in the engine."""

    tables: Tables
    changed: tuple[str, ...] = ()
    """The inputs that are no longer as they were loaded."""
    layout: Mapping[str, str] = field(default_factory=dict)
    error: str | None = None
    work: int | None = None
    """What the run took of the counter that the task's budget names."""
    manifest: Mapping[str, Any] | None = None
    """How dbt describes the project that made them. It is kept only for a task with rules."""
    printed: str = ""
    """The end of what the run printed. A shell script may go on after a client has failed."""


class Warehouse:
    """It remembers what the engine holds, so that it loads no more often than it must."""

    def __init__(self, task: PipelineTask, context: TrialContext) -> None:
        self.task = task
        self.notices: tuple[str, ...] = ()
        """What the engine said of the last load, for the task's author."""
        self.run_seconds = RUN_SECONDS
        self._context = context
        self._engine: Engine | None = None
        self._holds: Dataset | None = None
        self._touched = False
        self._trusted = False
        self._watching = False
        self._given_code: set[str] = set()
        self._written: Files | None = None
        """The outputs that are files, as the last run since `hand_over` left them."""
        self._loaded: Tables | None = None
        self._loaded_tokens: dict[str, str | None] = {}
        self._tokens: dict[str, str | None] = {}

    @property
    def engine(self) -> Engine:
        assert self._engine
        return self._engine

    @property
    def context(self) -> TrialContext:
        return self._context

    @property
    def target(self) -> Target:
        paths = [keys.path or "" for keys in self.task.keys.file_outputs.values()]
        return Target(self.engine, self._context.runtime, self.task.keys.table_outputs, paths)

    def reset(self, data: Dataset, trusted: bool = False) -> None:
        """Bring the engine to this data.

        `trusted` says that the task's own code runs next. Between two such runs traces may stay, which is faster.
        """
        if self._holds is data and not self._touched:
            return
        with self._context.timed("load"):
            engine = self._context.engine(self.task.engine.name)
            same, self._holds = self._holds is data and engine is self._engine, None
            try:
                if same and trusted and self._trusted:
                    engine.restore(data)
                else:
                    engine = wiped(self._context, engine)
                    self.notices = tuple(engine.load(data))
            except QueryError as error:
                if not engine.healthy():
                    raise HarnessError(f"{engine.label} failed while it loaded {self.task.id}: {error}") from None
                raise TaskError(f"{self.task.folder / 'init'}: {error}") from None
            self._engine, self._holds, self._touched, self._loaded, self._tokens = engine, data, False, None, {}
            self._loaded_tokens = {}

    def loaded(self) -> Tables:
        """Every table as this very load made it: a column that defaults to the time differs from load to load."""
        if self._loaded is None:
            assert self._holds is not None and not self._touched
            known, fixed = read_back(self.engine, self._holds), loads_alike(self.engine, self._holds)
            try:
                views = set(self.engine.views())
                names = [name for name in self.engine.tables() if name not in views]
                found = {name: self._as_loaded(name, known, fixed) for name in names}
            except QueryError as error:
                raise TaskError(f"{self.task.folder / 'init'}: {error}") from None
            self._loaded = {name: table for name, table in found.items() if table is not None}
        return self._loaded

    def hand_over(self, data: Dataset, trusted: bool = False, watch: bool = True) -> None:
        """Reset the engine for code that may change anything. With `watch`, snapshots tell which inputs it changed."""
        self.reset(data, trusted)
        self._written = None
        # An empty table is a job's staging table, and free to use.
        inputs = [name for name, table in self.loaded().items() if table.num_rows] if watch else []
        self._tokens = {name: self._loaded_token(name) for name in inputs if name not in self.task.keys.outputs}
        if self.task.keys.steps:  # A delivery starts from the loaded rows, which cannot be read once code has run.
            self.loaded()
            self._given_code = self._attached_code()
        self._touched, self._trusted, self._watching = True, trusted, watch

    def deliver(self, night: Night) -> None:
        """After `hand_over`, bring a night's rows. `loaded()` and the watch on the inputs then start from them."""
        changed = deliver(self.engine, night, self.loaded())
        self._loaded = {**self.loaded(), **changed}
        if self._watching:
            self._tokens |= {name: self.engine.change_token(name) for name in changed}

    def added_code(self) -> list[str]:
        """In a task with a budget, the triggers and the like that were attached to an input since `hand_over`."""
        return sorted(self._attached_code() - self._given_code)

    def changed(self) -> tuple[str, ...]:
        """The watched inputs that are no longer as they were loaded."""
        return tuple(filter(self._changed, self._tokens))

    def run(self, program: Program) -> Snapshot:
        if self._written is not None:
            program = replace(program, files={**outside(program.files, self.target.paths), **self._written})
        try:
            result = self.task.runner.run(self.target, program, self.run_seconds)
        except QueryError as error:
            return Snapshot({}, error=str(error))
        self._written = files_left(result, self.target, program)
        return with_file_outputs(self.left_by(result), self.task, self._written, program.params)

    def left_by(self, result: Result) -> Snapshot:
        """The snapshot after a run that gave this result."""
        left = replace(self.snapshot(with_layout=self.task.grader is not None), printed=result.text[-2000:].strip())
        return replace(left, manifest=result.manifest) if self.task.grader and isinstance(result, Built) else left

    def snapshot(self, with_layout: bool = True) -> Snapshot:
        tables, layout, error = {}, {}, None
        for name in self.task.keys.table_outputs:
            try:
                if (table := self.engine.read(name)) is not None:
                    tables[name] = table
                    layout[name] = self.engine.describe(name).text if with_layout else ""
            except QueryError as failure:
                error = f"{name} cannot be read: {failure}"
        return Snapshot(tables, self.changed(), layout, error)

    def _as_loaded(self, name: str, known: ReadBack, is_fixed: bool) -> pa.Table | None:
        """A table is not read again if it is fixed, or if its digest shows the same rows as after an earlier load."""
        token = "fixed" if is_fixed else None
        if self.engine.tokens_digest_rows:
            token = self._loaded_token(name)
        if name in known and known[name][0] == token:
            return known[name][1]
        if (table := self.engine.read(name)) is not None and token is not None:
            known[name] = token, table
        return table

    def _loaded_token(self, name: str) -> str | None:
        if name not in self._loaded_tokens:
            self._loaded_tokens[name] = self.engine.change_token(name)
        return self._loaded_tokens[name]

    def _attached_code(self) -> set[str]:
        inputs = self.loaded().keys() - self.task.keys.outputs.keys() if self.task.keys.budget else ()
        return {code for table in inputs for code in self.engine.attached_code(table)}

    def _changed(self, name: str) -> bool:
        try:
            if (token := self._tokens[name]) is not None and token == self.engine.change_token(name):
                return False
            now = self.engine.read(name)
        except QueryError:
            return self.engine.healthy()
        return now is None or not same_rows(now, self.loaded()[name])


def with_file_outputs(left: Snapshot, task: PipelineTask, files: Files, params: Mapping[str, str]) -> Snapshot:
    tables, problem = read_outputs(task, files, params)
    layout = {**left.layout, **dict.fromkeys(tables, "")}
    return replace(left, tables={**left.tables, **tables}, layout=layout, error=left.error or problem)


def wiped(context: TrialContext, engine: Engine) -> Engine:
    try:
        engine.wipe()
    except (QueryError, HarnessError):  # What the last trial did to the engine must not cost this one.
        context.pool.stop(engine.name)
        engine = context.engine(engine.name)
        engine.wipe()
    return engine
