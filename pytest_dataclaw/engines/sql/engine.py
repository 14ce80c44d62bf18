"""Loading, querying and reading, written once for every engine that speaks SQL."""

import re
from abc import abstractmethod
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property, partial
from typing import ClassVar

import pyarrow as pa

from pytest_dataclaw.engines import base
from pytest_dataclaw.engines.base import MAX_QUERY_ROWS, Dataset, Engine, QueryError, Result
from pytest_dataclaw.engines.sql.failures import OWN_SECONDS, reading_values
from pytest_dataclaw.engines.sql.losses import finer_than
from pytest_dataclaw.engines.sql.names import TableName
from pytest_dataclaw.engines.sql.rows import RecentLoads, all_rows, loading
from pytest_dataclaw.engines.sql.script import fill, split
from pytest_dataclaw.engines.sql.stored import as_stored, intervals_as_text
from pytest_dataclaw.engines.sql.types import TypeNames
from pytest_dataclaw.tables.names import align
from pytest_dataclaw.tables.types import conform

Step = Callable[[], object]
"""A part of a load, with its rows already converted. It is called again whenever the same data set is loaded."""

_CREATE_SCHEMA = re.compile(r"\ACREATE\s+(?:DATABASE|SCHEMA)\s+(?!IF\b|/\*|\s)", re.I)


@dataclass
class _Loaded:
    """What it takes to load the same tables again."""

    steps: list[Step] = field(default_factory=list)
    notices: list[str] = field(default_factory=list)


def declared_column(name: str, kind: pa.DataType, computed: bool = False) -> pa.Field:
    """A field of `_declared_schema`. Values that the data has for a computed column are left out."""
    return pa.field(name, kind, metadata={"computed": ""} if computed else None)


def if_not_exists(statement: str) -> str:
    """A task's script may create a database that the load has made already."""
    return _CREATE_SCHEMA.sub(r"\g<0>IF NOT EXISTS ", statement)


class SqlEngine(Engine):
    """A subclass sets `types`, and writes the abstract methods below.

    Of `Engine`'s it writes `start`, `healthy`, `wipe`, `tables` and `describe`. It overrides `views` if the engine has
    no `information_schema`, and `_create_databases` if it has no `CREATE SCHEMA`.
    """

    types: ClassVar[TypeNames]
    """How the engine spells types and quotes names. `arrow_type`, in the same module, reads a declared type back."""
    _has_defaults: ClassVar[bool] = True
    """Whether `_insertion` takes rows that lack some columns. If not, those columns are given to it as nulls."""
    _second_digits: ClassVar[int] = 6
    """How many decimals of a second a stored timestamp can have."""
    _clearing: ClassVar[str] = "DELETE FROM"
    """How a statement that empties a table begins."""
    _appends = 0

    @abstractmethod
    def _execute(self, statements: Sequence[str], timeout: float = OWN_SECONDS, limit: int = MAX_QUERY_ROWS) -> Result:
        """Run statements in a new session. The result has `limit` rows at most.

        Raise what `failures.statement_failed` gives for one that fails.
        """

    @abstractmethod
    def _declared_schema(self, name: TableName) -> pa.Schema | None:
        """The types to which rows are converted for this table, or None if there is no such table or view."""

    @abstractmethod
    def _insertion(self, name: TableName, rows: pa.Table) -> Step:
        """What adds these rows to the table. They have the declared types, and there is at least one."""

    def load(self, data: Dataset) -> list[str]:
        self._appends = 0
        of_tables = (TableName.parse(table).database for table in data.tables)
        if databases := sorted({*data.databases, *of_tables} - {""}):
            self._create_databases(databases)
        notices = self._run_script(data.ddl, data.params) if data.ddl else []
        if (loaded := self._recent.find(data)) is not None:
            for step in loaded.steps:
                step()
        else:
            loaded = _Loaded()
            for table in self._load_order(list(data.tables)):
                with loading(table):
                    self._load_table(data, table, loaded)
            self._recent.keep(data, loaded)
        notices += loaded.notices
        for script in data.scripts:
            notices += self._run_script(script, data.params)
        return list(dict.fromkeys(notices))

    def append(self, table: str, rows: pa.Table) -> list[str]:
        name, loaded = TableName.parse(table), _Loaded()
        self._appends += 1
        with loading(table):
            if (schema := self._declared_schema(name)) is None:
                raise QueryError("there is no such table")
            self._insert(name, rows, _converted(rows, schema), loaded)
        return loaded.notices

    def clear(self, table: str) -> None:
        self._execute([f"{self._clearing} {self.types.table(table)}"])

    def statements(self, sql: str) -> list[str]:
        return self._split(sql, {})

    def query(self, sql: str, params: Mapping[str, str], timeout: float) -> Result:
        return self._execute(self._split(sql, params), timeout)

    def read(self, table: str) -> pa.Table | None:
        with reading_values():
            result = self._select_all(TableName.parse(table), base.MAX_TABLE_ROWS)
            return result and as_stored(all_rows(table, result))

    def _select_all(self, name: TableName, limit: int) -> Result | None:
        if self._declared_schema(name) is None:
            return None
        return self._execute([f"SELECT * FROM {self.types.table(name)}"], limit=limit)

    def _file_name(self, stem: str) -> str:
        """For rows that are placed as a file. It is the same in every load, and new for each append."""
        return f"{stem}_{self._appends:06}" if self._appends else stem

    def _split(self, sql: str, params: Mapping[str, str]) -> list[str]:
        return split(fill(sql, params), self.dialect)

    def _create_databases(self, names: list[str]) -> None:
        self._execute([f"CREATE SCHEMA IF NOT EXISTS {self.types.column(name)}" for name in names])

    def _run_script(self, sql: str, params: Mapping[str, str]) -> list[str]:
        """Run one of the task's own files. Returns notices for its author."""
        notices: list[str] = []
        statements = [self._adapted(statement, notices) for statement in self._split(sql, params)]
        self._execute([if_not_exists(statement) for statement in statements if statement])
        return notices

    def _adapted(self, statement: str, notices: list[str]) -> str:
        """A statement of the task's, less what only makes sense on the server that it came from. It may be empty."""
        return statement

    def _load_order(self, tables: list[str]) -> list[str]:
        """A table comes after those that its foreign keys name, as far as a cycle allows."""
        keys, waiting, order = self._foreign_keys() if len(tables) > 1 else [], dict.fromkeys(tables), []
        while waiting:
            blocked = {child for child, parent in keys if child != parent and parent in waiting}
            order.append(min(waiting, key=blocked.__contains__))
            del waiting[order[-1]]
        return order

    def _foreign_keys(self) -> list[tuple[str, str]]:
        """The two tables of each foreign key that is enforced during a load: the child, and then the parent."""
        return []

    def _create_table(self, name: TableName, schema: pa.Schema) -> pa.Schema:
        """Create a table that the task's DDL lacks. Returns the types to which its rows are converted."""
        self._execute([self.types.create_table(name, schema)])
        return self._declared_schema(name)

    def _loss(self, column: pa.Field, given: pa.ChunkedArray, converted: pa.ChunkedArray) -> str | None:
        """How the engine will change a column's values without an error, because it cannot hold them."""
        if pa.types.is_timestamp(column.type) and column.type.unit != "ns":
            return finer_than(self._second_digits, given)
        return None

    def _load_table(self, data: Dataset, table: str, loaded: _Loaded) -> None:
        name, given = TableName.parse(table), data.tables[table]
        if (schema := self._declared_schema(name)) is None:
            rows = data.typed(table)
            loaded.steps.append(create := partial(self._create_table, name, rows.schema))
            rows = _converted(rows, create())
        else:
            rows = data.once((table, schema.serialize().to_pybytes()), partial(_converted, given, schema))
        self._insert(name, given, rows, loaded)

    def _insert(self, name: TableName, given: pa.Table, rows: pa.Table, loaded: _Loaded) -> None:
        """`rows` is `given` in the table's own columns and types."""
        if not rows.num_rows:
            return
        kept = []
        for index, place in enumerate(align(rows.column_names, given.column_names)):
            column = rows.field(index)
            if place is not None and b"computed" not in (column.metadata or {}):
                kept.append(index)
                if loss := self._loss(column, given.column(place), rows.column(index)):
                    loaded.notices.append(f"{name}.{column.name}: {self.label} cannot hold {loss}")
        loaded.steps.append(step := self._insertion(name, rows.select(kept) if self._has_defaults else rows))
        step()

    @cached_property
    def _recent(self) -> RecentLoads[_Loaded]:
        return RecentLoads()


def _converted(rows: pa.Table, schema: pa.Schema) -> pa.Table:
    """Arrow cannot convert an interval, so one goes as text unless the engine takes Arrow's."""
    for index, column in enumerate(rows.schema):
        if pa.types.is_interval(column.type) and column.type not in schema.types:
            rows = rows.set_column(index, column.name, intervals_as_text(rows.column(index)))
    return conform(rows, schema)
