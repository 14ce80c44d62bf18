"""The input tables of a task with a cost. They are large, so they are read back only where nothing else can tell."""

from collections.abc import Iterator

from pytest_dataclaw.engines import Dataset, QueryError
from pytest_dataclaw.errors import TaskError
from pytest_dataclaw.kinds.pipeline.warehouse import Tables, Warehouse
from pytest_dataclaw.tables.compare import same_rows
from pytest_dataclaw.tables.names import align


def as_given(warehouse: Warehouse, data: Dataset) -> Tables:
    """Every table of a fresh load: as the task gave it if it came with types, and else as the engine holds it."""
    engine, typed = warehouse.engine, {name: rows for name, rows in data.tables.items() if name not in data.untyped}
    try:
        others = {name: engine.read(name) for name in sorted({*engine.tables()} - {*engine.views(), *typed})}
    except QueryError as error:
        raise TaskError(f"{warehouse.task.folder / 'init'}: {error}") from None
    return {**typed, **{name: rows for name, rows in others.items() if rows is not None}}


class Watch:
    """Make it on a fresh load. Indexes and layout may change, and the rows may not."""

    def __init__(self, warehouse: Warehouse, data: Dataset) -> None:
        self._warehouse, self._data = warehouse, data
        outputs = warehouse.task.keys.outputs
        self._given = {n: rows for n, rows in as_given(warehouse, data).items() if rows.num_rows and n not in outputs}
        self._tokens = {name: warehouse.engine.change_token(name) for name in self._given}

    def changed(self) -> str | None:
        """The first input that has other rows, or is no longer a table. The engine may be loaded again to tell."""
        return next(self._changed(), None)

    def _changed(self) -> Iterator[str]:
        engine, doubtful = self._warehouse.engine, {}
        yield from sorted(self._given.keys() & engine.views())
        for name, token in self._tokens.items():
            if token is None or token != engine.change_token(name):
                if (now := engine.read(name)) is None:
                    yield name
                elif not same_rows(now, self._given[name]):
                    doubtful[name] = now
        if doubtful:  # The load may have converted values or filled in columns.
            self._warehouse.hand_over(self._data, watch=False)
        for name, now in doubtful.items():
            loaded, given = self._warehouse.engine.read(name), self._given[name].column_names
            assert loaded is not None
            here, there = align(given, now.column_names), align(given, loaded.column_names)
            if now.shape != loaded.shape or None in here or not same_rows(now.select(here), loaded.select(there)):
                yield name
