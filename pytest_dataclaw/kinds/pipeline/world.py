"""A world is one data set of a task with what is right for it. This module builds worlds, and runs programs in them."""

import re
from collections import OrderedDict
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from typing import Literal

import pyarrow as pa

from pytest_dataclaw.engines import Dataset, Engine, Program, QueryError
from pytest_dataclaw.errors import HarnessError, TaskError
from pytest_dataclaw.kinds import task_hash
from pytest_dataclaw.kinds.bench import Bench
from pytest_dataclaw.kinds.pipeline.data import dataset, has_hidden_data
from pytest_dataclaw.kinds.pipeline.oracle import run_oracle
from pytest_dataclaw.kinds.pipeline.sampling import sampled
from pytest_dataclaw.kinds.pipeline.task import PipelineTask
from pytest_dataclaw.tables.compare import same_rows
from pytest_dataclaw.tables.names import align
from pytest_dataclaw.tables.text import read_text

RUN_SECONDS = 600.0
_VIEW = re.compile(r"\bcreate\b[^;(]*?\bview\s+(?:if\s+not\s+exists\s+)?([\w.`\"]+)", re.I)
_VOLATILE = re.compile(r"\b(current_time|localtime|utc_time|(now|sysdate|rand|\w*random\w*|uuid\w*)\s*\()", re.I)

Tables = Mapping[str, pa.Table]


@dataclass(frozen=True)
class World:
    data: Dataset
    before: Tables
    """Every table as it was loaded, outputs included."""
    expected: Tables
    supplied: Tables = field(default_factory=dict)
    """What the pipeline that the agent is given makes, if it is given one."""
    notices: tuple[str, ...] = ()


@dataclass(frozen=True)
class Left:
    """The outputs that a program or an agent left in the engine."""

    tables: Tables
    changed: tuple[str, ...] = ()
    """Inputs that are no longer as they were loaded."""
    layout: Mapping[str, str] = field(default_factory=dict)
    error: str | None = None


_recent: OrderedDict[tuple[object, ...], World | None] = OrderedDict()


class Worlds:
    """One task's worlds, on one bench. It knows what the engine holds, so that it loads no more often than it must."""

    def __init__(self, task: PipelineTask, bench: Bench) -> None:
        self.task = task
        self._bench = bench
        self._key = (task.manifest, task_hash(task), bench.settings.seed)
        self._engine: Engine | None = None
        self._holds: Dataset | None = None
        self._touched = False
        self._stamps: dict[str, str | None] = {}
        self._loaded: Tables = {}
        self._notices: tuple[str, ...] = ()

    @property
    def engine(self) -> Engine:
        assert self._engine
        return self._engine

    @property
    def replay(self) -> Literal["hidden", "sampled", "none"]:
        return "none" if not self.task.keys.replay else "hidden" if has_hidden_data(self.task) else "sampled"

    def visible(self) -> World:
        world = self._kept("visible", lambda: self.build(dataset(self.task, self._seed, self.task.keys.params)))
        assert world
        return world

    def hidden(self) -> World:
        world = self._kept("hidden", lambda: self.build(dataset(self.task, self._seed, self.task.replay_params, True)))
        assert world
        return world

    def sample(self) -> World | None:
        """None if the task's own reference cannot live with a sample of its rows."""

        def build() -> World | None:
            data = sampled(visible.data, visible.before, self.task.engine.dialect, self._seed)
            try:
                return self.build(replace(data, params=self.task.replay_params))
            except TaskError:
                return None

        visible = self.visible()
        return self._kept("sample", build)

    def build(self, data: Dataset) -> World:
        task = self.task
        self.load(data)
        views = {
            name.lower().replace("`", "").replace('"', "") for name in _VIEW.findall("".join([data.ddl, *data.scripts]))
        }
        try:
            found = {name: self.engine.read(name) for name in self.engine.tables() if name not in views}
        except QueryError as error:
            raise TaskError(f"{task.folder / 'init'}: {error}") from None
        before = {name: table for name, table in found.items() if table is not None}
        world = World(data, before, {}, notices=self._notices)
        if task.oracle:
            expected: Tables = run_oracle(task.oracle, task.keys.outputs, before, data.params)
        else:
            left = self.run_reference(world, task.reference_program(data.params))
            if left.changed:
                cure = "list it under outputs, or load it empty if it is a staging table"
                raise TaskError(f"{task.reference}: it changes the input {left.changed[0]}: {cure}")
            expected = left.tables
        _check_columns(task, expected)
        files = task.workspace()
        entry = task.entry(files)
        supplied = self.run(world, Program(entry, files, data.params), trusted=True).tables if entry else {}
        return replace(world, expected=expected, supplied=supplied)

    def load(self, data: Dataset, trusted: bool = False) -> None:
        """Bring the engine to this data. Only for the task's own code, `trusted`, may traces of earlier runs stay."""
        if self._holds is data and not self._touched:
            return
        with self._bench.timed("load"):
            engine = self._bench.engine(self.task.engine.name)
            same, self._holds = self._holds is data and engine is self._engine, None
            try:
                if same and trusted:
                    engine.restore(data)
                else:
                    engine = self._wiped(engine)
                    self._notices = tuple(engine.load(data))
            except QueryError as error:
                if not engine.healthy():
                    raise HarnessError(f"{engine.label} failed while it loaded {self.task.id}: {error}") from None
                raise TaskError(f"{self.task.folder / 'init'}: {error}") from None
            self._engine, self._holds, self._touched, self._stamps = engine, data, False, {}

    def hand_over(self, world: World, trusted: bool = False) -> Engine:
        """The engine, freshly loaded, for code that may change anything in it."""
        self.load(world.data, trusted)
        self._touched = True
        self._stamps = {name: self.engine.stamp(name) for name in self.inputs(world)}
        self._loaded = world.before
        if any(map(_VOLATILE.search, (world.data.ddl, *world.data.scripts))):
            # A column such as `DEFAULT CURRENT_TIMESTAMP` has other values after each load.
            now = {name: self.engine.read(name) for name in self.inputs(world)}
            self._loaded = {**world.before, **{name: table for name, table in now.items() if table is not None}}
        return self.engine

    def run(self, world: World, program: Program, trusted: bool = False) -> Left:
        self.hand_over(world, trusted)
        left = self.run_again(world, program)
        if left.error and not self.engine.healthy() and not trusted:
            # The engine may have died of something else than this program, and then it will not die twice.
            self.hand_over(world)
            left = self.run_again(world, program)
        return left

    def run_again(self, world: World, program: Program) -> Left:
        """Run on what the last run left."""
        try:
            self.engine.run(program, RUN_SECONDS)
        except QueryError as error:
            return Left({}, error=str(error))
        return self.collect(world)

    def run_reference(self, world: World, program: Program) -> Left:
        left = self.run(world, program, trusted=True)
        if left.error:
            cls = TaskError if self.engine.healthy() else HarnessError
            raise cls(f"{self.task.reference}: the reference failed: {left.error}")
        if missing := [name for name in self.task.keys.outputs if name not in left.tables]:
            cure = "write CREATE TABLE ... AS or INSERT, as the agent must"
            raise TaskError(f"{self.task.reference}: it does not build the output {missing[0]}: {cure}")
        return left

    def collect(self, world: World) -> Left:
        engine, tables, layout, error = self.engine, {}, {}, None
        described = self.task.grader is not None and "layout" in read_text(self.task.grader)
        for name in self.task.keys.outputs:
            try:
                if (table := engine.read(name)) is not None:
                    tables[name] = table
                    layout[name] = engine.describe(name).text if described else ""
            except QueryError as failure:
                error = f"{name} cannot be read: {failure}"
        changed = tuple(name for name in self.inputs(world) if self._changed(name, self._loaded[name]))
        return Left(tables, changed, layout, error)

    def inputs(self, world: World) -> list[str]:
        """An empty table is a job's staging table, and free to use."""
        return [name for name, table in world.before.items() if table.num_rows and name not in self.task.keys.outputs]

    @property
    def _seed(self) -> int:
        return self._bench.settings.seed

    def _changed(self, name: str, loaded: pa.Table) -> bool:
        try:
            if (stamp := self._stamps.get(name)) is not None and stamp == self.engine.stamp(name):
                return False
            now = self.engine.read(name)
        except QueryError:
            return self.engine.healthy()
        return now is None or not same_rows(now, loaded)

    def _wiped(self, engine: Engine) -> Engine:
        try:
            engine.wipe()
        except (QueryError, HarnessError):  # What the last trial did to the engine must not cost this one.
            self._bench.pool.stop(engine.name)
            engine = self._bench.engine(engine.name)
            engine.wipe()
        return engine

    def _kept(self, which: str, build: Callable[[], World | None]) -> World | None:
        """Staging and grading need the same worlds, and so does the next repeat of the task."""
        key = (*self._key, which)
        if key not in _recent:
            _recent[key] = build()
            while len(_recent) > 4:
                _recent.popitem(last=False)
        return _recent[key]


def _check_columns(task: PipelineTask, expected: Tables) -> None:
    for name, output in task.keys.outputs.items():
        named, columns = [*output.key, *output.tolerance, *output.ignore], expected[name].column_names
        for column in named:
            if align([column], columns) == [None]:
                raise TaskError(f"{task.manifest}: {name} has no column {column}; it has {', '.join(columns)}")
