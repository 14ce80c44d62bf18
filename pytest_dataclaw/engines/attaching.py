"""Engines that can hold named databases for reading only. The database's own permissions refuse the writes."""

from abc import abstractmethod
from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, ClassVar

from pytest_dataclaw.engines.base import Dataset, Engine, Result
from pytest_dataclaw.engines.sql.rows import to_arrow

MAX_ATTACHED_ROWS = 1_000_000
"""More than a pipeline's query gives: databases are joined outside the engines, so whole tables must come out."""

Records = Sequence[Mapping[str, Any]]


@dataclass(frozen=True)
class Database:
    name: str
    path: Path | None = None
    """A database file or a dump, in the engine's own format."""
    tables: Mapping[str, Records] = field(default_factory=dict)
    """The rows or documents, where there is no path."""

    def dataset(self, prefix: str = "") -> Dataset:
        tables = {}
        for name, records in self.tables.items():
            columns = list(dict.fromkeys(column for record in records for column in record))
            tables[prefix + name] = to_arrow(columns, [list(map(record.get, columns)) for record in records])
        return Dataset(tables=tables)


class Attaching(Engine):
    mounts_path: ClassVar[bool] = True
    """Whether its sandbox must see a database's path. If not, the host reads it."""

    attached_key: Hashable = None
    """The caller's token for what it has attached. A wipe detaches everything, and sets this back to None."""

    @abstractmethod
    def attach(self, database: Database) -> None:
        """Add a database to a wiped engine, beside any others. A database file is opened in place."""

    @abstractmethod
    def attached_tables(self, database: str) -> list[str]:
        """Tables, views or collections, sorted, in their own case."""

    @abstractmethod
    def query_attached(self, database: str, query: str, timeout: float) -> Result:
        """Up to `MAX_ATTACHED_ROWS` rows. Nothing that the query does outlasts the call."""
