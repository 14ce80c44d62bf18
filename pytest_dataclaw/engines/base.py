"""What every engine offers, and the values that pass in and out of it.

An engine lives in a sandbox of its own, because it runs the agent's code. Table names are `table` or `db.table` in
lower case; a plain name is in the engine's default database. Every clock is UTC.
"""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Hashable, Mapping
from contextlib import AbstractContextManager
from dataclasses import dataclass, field
from pathlib import PurePath
from typing import TYPE_CHECKING, Any, ClassVar, TypeVar

from pytest_dataclaw.engines.sql.script import split
from pytest_dataclaw.text import decode

if TYPE_CHECKING:
    import pyarrow as pa

    from pytest_dataclaw.engines.spec import EngineSpec
    from pytest_dataclaw.engines.sql.script import Dialect
    from pytest_dataclaw.sandbox import Environment, Files, Sandbox

T = TypeVar("T")

MAX_QUERY_ROWS = 100_000
MAX_TABLE_ROWS = 5_000_000
MAX_RESULT_BYTES = 512 << 20

_SYNONYMS = ({"needs_recycling", "worn"}, {"change_token", "stamp"})


class QueryError(Exception):
    """The engine refused, failed or stopped the code that it was given. The text is the engine's own."""


@dataclass(frozen=True)
class Dataset:
    """Everything that a task puts into an engine."""

    ddl: str = ""
    """`init/schema.sql`, in the engine's own DDL. It may hold INSERTs too."""
    tables: Mapping[str, pa.Table] = field(default_factory=dict)
    """Rows by table. The DDL's types win; a table that the DDL lacks is created from the Arrow types."""
    untyped: frozenset[str] = frozenset()
    """The tables that came from text files, whose types are inferred where the DDL gives none."""
    scripts: tuple[str, ...] = ()
    """The other `init/*.sql` files, run last."""
    databases: tuple[str, ...] = ()
    """Created before the DDL runs."""
    params: Mapping[str, str] = field(default_factory=dict)
    files: Files = field(default_factory=dict)
    """The workspace, if the DDL or the scripts may load rows from it."""
    in_file: bool = False
    """Another program will open the database, so an engine that would keep it in memory must use a file."""

    def once(self, key: Hashable, work_out: Callable[[], T]) -> T:
        """A value that follows from this data. It stays with this very object, and is pickled with it."""
        known = vars(self).setdefault("_known", {})
        if key not in known:
            known[key] = work_out()
        value: T = known[key]
        return value

    def typed(self, table: str) -> pa.Table:
        """A table's rows, with inferred types if it came from text."""
        from pytest_dataclaw.tables.types import infer_types

        rows = self.tables[table]
        return self.once(("typed", table), lambda: infer_types(rows)) if table in self.untyped else rows


@dataclass(frozen=True)
class Program:
    """A file to run as written, with the rest of its workspace beside it."""

    entry: str
    files: Files
    params: Mapping[str, str] = field(default_factory=dict)
    stop_after_writes: int | None = None
    """A PySpark script is killed as soon as it has written so often."""


@dataclass(frozen=True)
class Result:
    """What a query or a program gave."""

    rows: pa.Table | None = None
    """The rows of the last statement that returned any: `MAX_QUERY_ROWS` at most."""
    truncated: bool = False
    text: str = ""
    """What a program printed, and notices such as an ignored clause."""
    files: Files | None = None
    """The outputs that are files, from a program that ran in a sandbox of its own."""
    stopped: bool = False
    """The program was stopped part of the way through, as its caller asked."""


class Engine(ABC):
    """One running engine. Methods raise `QueryError` when the given code fails, and `HarnessError` when we do.

    Its attributes are those of `EngineSpec`. A subclass sets them, or takes them all as `class Mine(Engine, spec=...)`.
    """

    name: ClassVar[str]
    label: ClassVar[str]
    version: ClassVar[str]
    dialect: ClassVar[Dialect]
    guide: ClassVar[str]
    environments: ClassVar[tuple[Environment, ...]] = ()
    memory_mb: ClassVar[int]
    solution: ClassVar[str] = "solution.sql"
    jvm: ClassVar[bool] = False
    embedded: ClassVar[bool] = False
    writes_files: ClassVar[bool] = False
    streaming: ClassVar[bool] = False
    tokens_digest_rows: ClassVar[bool] = False
    """Whether `change_token` follows from a table's columns and rows alone, and so can be compared between loads."""
    loads_as_given: ClassVar[bool] = False
    """Whether it adds no value of its own, such as an id or the time, to the rows that it loads."""

    def __init_subclass__(cls, spec: EngineSpec | None = None, **options: Any) -> None:
        super().__init_subclass__(**options)
        for attribute, value in vars(spec).items() if spec else ():
            setattr(cls, attribute, value)
        # Two methods have two names each. To override either name is to override both.
        for names in _SYNONYMS:
            own = next(vars(parent) for parent in cls.__mro__ if names & vars(parent).keys())
            for missing in names - own.keys():
                setattr(cls, missing, own[(names - {missing}).pop()])

    def __init__(self, sandbox: Sandbox) -> None:
        self.sandbox = sandbox

    @abstractmethod
    def start(self) -> None:
        """Return once a table query succeeds, or raise with the first cause and the end of the engine's log."""

    @abstractmethod
    def healthy(self) -> bool:
        """A cheap check that it can serve. One that is dead, or in which a killed job may still write, is replaced."""

    def needs_recycling(self) -> bool:
        """Whether it should be replaced before the next trial, although it works: it has grown, say."""
        return False

    worn = needs_recycling

    def close(self) -> None:
        """Drop the host's connections, and end the sandbox."""
        self.sandbox.kill()

    @abstractmethod
    def wipe(self) -> None:
        """Leave nothing of earlier work: no table, function, setting, file, process, log line or query history."""

    @abstractmethod
    def load(self, data: Dataset) -> list[str]:
        """Put the data into a wiped engine. Returns notices for the task's author, such as an ignored clause."""

    def append(self, table: str, rows: pa.Table) -> list[str]:
        """Add rows to a table that exists. Types and notices are as in `load`, and `restore` undoes it."""
        raise QueryError(f"{self.label} cannot append rows to a table")

    def clear(self, table: str) -> None:
        """Remove every row of a table. `restore` undoes it."""
        raise QueryError(f"{self.label} cannot empty a table")

    def attached_code(self, table: str) -> list[str]:
        """Triggers and the like that run when this table's rows change, unless `uncounted` refuses them anyway."""
        return []

    def statements(self, sql: str) -> list[str]:
        """A script, cut as `query` cuts it."""
        return split(sql, self.dialect)

    def restore(self, data: Dataset) -> None:
        """Undo what a task's own reference or mutant did since `load(data)`. May be cheaper than a wipe."""
        self.wipe()
        self.load(data)

    @abstractmethod
    def tables(self) -> list[str]:
        """Every table and view, sorted."""

    def views(self) -> list[str]:
        """Those of `tables()` that are views, and so hold no rows of their own.

        By default the standard catalogue is asked. Without one, everything counts as a table.
        """
        sql = "SELECT lower(table_schema), lower(table_name) FROM information_schema.tables WHERE table_type = 'VIEW'"
        try:
            rows = self.query(f"{sql} AND lower(table_schema) <> 'information_schema'", {}, 60).rows
        except QueryError:
            return []
        known = set(self.tables())
        found = zip(*(column.to_pylist() for column in rows.columns), strict=True) if rows else ()
        return sorted(known & {f"{schema}.{name}" if f"{schema}.{name}" in known else name for schema, name in found})

    @abstractmethod
    def describe(self, table: str) -> Result:
        """Columns, types and comments as rows; keys, partitions, watermarks and the table's comment as text."""

    @abstractmethod
    def query(self, sql: str, params: Mapping[str, str], timeout: float) -> Result:
        """Run one or more statements in a new session, with `${name}` filled in."""

    def run(self, program: Program, timeout: float) -> Result:
        """Run a program in a new session."""
        if not self.solution:
            raise QueryError(f"{self.label} runs no pipelines: it serves question tasks only")
        if not program.entry.lower().endswith((".sql", ".hql")):
            suffixes = " and ".join(sorted({PurePath(self.solution).suffix, ".sql"}))
            raise QueryError(f"{self.label} runs {suffixes} files, and {program.entry} is not one")
        return self.query(decode(program.files[program.entry]), program.params, timeout)

    @abstractmethod
    def read(self, table: str) -> pa.Table | None:
        """All rows of a table or view, or None if there is none. Over `MAX_TABLE_ROWS` is a `QueryError`."""

    def change_token(self, table: str) -> str | None:
        """A cheap token that differs whenever the table may have changed, or None if only reading it can tell."""
        return None

    stamp = change_token

    def metered(self) -> AbstractContextManager[dict[str, int]]:
        """Count the work of all the code that runs in the block, in whatever session, function or process.

        The dict gets each of `EngineSpec.counters` when the block ends, even if the code failed. The code must have no
        way to reset a counter. Reading a table is work too, so the harness does that outside the block.
        """
        raise QueryError(f"{self.label} has no counters")

    def stored_bytes(self) -> int:
        """The size of all that outlasts a session: tables, indexes, definitions and files. Only its growth is used."""
        raise QueryError(f"{self.label} cannot tell how much it stores")

    def uncounted(self) -> str | None:
        """Something now stored that lets code do work which the counters miss, in words for the agent."""
        return None

    def direct(self) -> tuple[int, str] | None:
        """For an agent's own driver: the port in the sandbox, and a URL with `{port}` in it. None if it has none."""
        return None
