"""What every engine offers, and the values that pass in and out of it.

An engine lives in a sandbox of its own, because it runs the agent's code. Table names are `table` or `db.table` in
lower case; a plain name is in the engine's default database. Every clock is UTC.
"""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, ClassVar

if TYPE_CHECKING:
    import pyarrow as pa

    from pytest_dataclaw.engines.script import Dialect
    from pytest_dataclaw.sandbox import Environment, Files, Sandbox

MAX_QUERY_ROWS = 100_000
MAX_TABLE_ROWS = 5_000_000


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


@dataclass(frozen=True)
class Program:
    """A file to run as written, with the rest of its workspace beside it."""

    entry: str
    files: Files
    params: Mapping[str, str] = field(default_factory=dict)


@dataclass(frozen=True)
class Result:
    """What a query or a program gave."""

    rows: pa.Table | None = None
    """The rows of the last statement that returned any: `MAX_QUERY_ROWS` at most."""
    truncated: bool = False
    text: str = ""
    """What a program printed, and notices such as an ignored clause."""


class Engine(ABC):
    """One running engine. Methods raise `QueryError` when the given code fails, and `HarnessError` when we do."""

    name: ClassVar[str]
    """The marker, and the value of `engine:` in a task."""
    label: ClassVar[str]
    """The name in categories and prompts, such as `HiveSQL`."""
    version: ClassVar[str]
    dialect: ClassVar[Dialect]
    guide: ClassVar[str]
    """A few sentences for the agent's prompt: what runs the code, and how it differs from what one would assume."""
    environments: ClassVar[tuple[Environment, ...]] = ()
    """What the sandbox holds besides the base Python."""
    memory_mb: ClassVar[int]
    """The limit of the whole sandbox."""
    solution: ClassVar[str] = "solution.sql"
    jvm: ClassVar[bool] = False
    embedded: ClassVar[bool] = False
    streaming: ClassVar[bool] = False

    def __init__(self, sandbox: Sandbox) -> None:
        self.sandbox = sandbox

    @abstractmethod
    def start(self) -> None:
        """Return once a table query succeeds, or raise with the first cause and the end of the engine's log."""

    @abstractmethod
    def healthy(self) -> bool:
        """Whether it can serve now. If not (dead, or a killed job may still write) it is replaced at once. Cheap."""

    def worn(self) -> bool:
        """Whether it should be replaced before the next trial, although it works: it has grown, say."""
        return False

    def close(self) -> None:
        """Drop the host's connections, and end the sandbox."""
        self.sandbox.kill()

    @abstractmethod
    def wipe(self) -> None:
        """Leave nothing of earlier work: no table, function, setting, file, process, log line or query history."""

    @abstractmethod
    def load(self, data: Dataset) -> list[str]:
        """Put the data into a wiped engine. Returns notices for the task's author, such as an ignored clause."""

    def restore(self, data: Dataset) -> None:
        """Undo what a task's own reference or mutant did since `load(data)`. May be cheaper than a wipe."""
        self.wipe()
        self.load(data)

    @abstractmethod
    def tables(self) -> list[str]:
        """Every table and view, sorted."""

    @abstractmethod
    def describe(self, table: str) -> Result:
        """Columns, types and comments as rows; keys, partitions, watermarks and the table's comment as text."""

    @abstractmethod
    def query(self, sql: str, params: Mapping[str, str], timeout: float) -> Result:
        """Run one or more statements in a new session, with `${name}` filled in."""

    def run(self, program: Program, timeout: float) -> Result:
        """Run a program in a new session."""
        from pytest_dataclaw.tables.text import decode

        if not program.entry.lower().endswith((".sql", ".hql")):
            raise QueryError(f"{self.label} runs .sql files, and {program.entry} is not one")
        return self.query(decode(program.files[program.entry]), program.params, timeout)

    @abstractmethod
    def read(self, table: str) -> pa.Table | None:
        """All rows of a table or view, or None if there is none. Over `MAX_TABLE_ROWS` is a `QueryError`."""

    def stamp(self, table: str) -> str | None:
        """A cheap token that differs whenever the table may have changed, or None if only reading it can tell."""
        return None

    def direct(self) -> tuple[int, str] | None:
        """For an agent's own driver: the port in the sandbox, and a URL with `{port}` in it. None if it has none."""
        return None
