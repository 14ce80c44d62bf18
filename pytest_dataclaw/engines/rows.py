"""Rows on their way into an engine and out of it."""

from collections import deque
from collections.abc import Sequence
from typing import Any, Generic, TypeVar

import pyarrow as pa

from pytest_dataclaw.engines.base import MAX_TABLE_ROWS, Dataset, QueryError
from pytest_dataclaw.errors import DceError
from pytest_dataclaw.tables.names import align
from pytest_dataclaw.tables.types import conform, infer_types

T = TypeVar("T")


def databases(data: Dataset) -> list[str]:
    """The databases to create before the DDL runs: those named, and those of the tables."""
    return sorted({*data.databases, *(name.partition(".")[0] for name in data.tables if "." in name)})


def typed(data: Dataset, name: str, declared: pa.Schema | None) -> pa.Table:
    """A table's rows as they are loaded: in the types that the DDL declared, or else in their own or inferred ones."""
    table = data.tables[name]
    try:
        if declared is not None:
            return conform(table, declared)
        return infer_types(table) if name in data.untyped else table
    except DceError as error:
        raise QueryError(f"the rows of {name} do not fit its columns: {error}") from None


def supplied(data: Dataset, name: str, declared: pa.Schema) -> pa.Table:
    """Like `typed`, less the columns that the data lacks, so that these take their defaults."""
    places = align(declared.names, data.tables[name].column_names)
    return typed(data, name, declared).select([index for index, place in enumerate(places) if place is not None])


def to_arrow(
    names: Sequence[str], rows: Sequence[Sequence[Any]], types: Sequence[pa.DataType | None] | None = None
) -> pa.Table:
    """A driver's rows as a table. A column whose values do not fit its type (None: inferred) becomes text."""
    columns = list(zip(*rows, strict=True)) if rows else [()] * len(names)
    arrays = [_column(values, kind) for values, kind in zip(columns, types or [None] * len(names), strict=True)]
    return pa.Table.from_arrays(arrays, names=list(names))


def _column(values: Sequence[Any], kind: pa.DataType | None) -> pa.Array:
    try:
        return pa.array(values, kind)
    except (pa.ArrowException, OverflowError, TypeError, ValueError):
        return pa.array([None if value is None else str(value) for value in values], pa.string())


def too_large(table: str) -> QueryError:
    return QueryError(f"{table} has more than {MAX_TABLE_ROWS:,} rows, which is more than can be read")


class Prepared(Generic[T]):
    """What an engine made of the last few data sets. A task's visible and hidden data are loaded again and again."""

    def __init__(self) -> None:
        self._kept: deque[tuple[Dataset, T]] = deque(maxlen=2)

    def find(self, data: Dataset) -> T | None:
        for known, made in self._kept:
            # A column's metadata says how its text spells dates and numbers, and `==` ignores that.
            if known == data and all(
                table.schema.equals(known.tables[name].schema, check_metadata=True)
                for name, table in data.tables.items()
            ):
                return made
        return None

    def keep(self, data: Dataset, made: T) -> None:
        if sum(table.nbytes for table in data.tables.values()) < 32 << 20:
            self._kept.append((data, made))
