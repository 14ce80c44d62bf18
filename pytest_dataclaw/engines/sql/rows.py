"""Rows on their way into an engine and out of it."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from decimal import Decimal
from typing import Any, Generic, TypeVar

import pyarrow as pa

from pytest_dataclaw.engines import base
from pytest_dataclaw.engines.base import Dataset, QueryError, Result
from pytest_dataclaw.engines.sql.failures import VALUE_ERRORS
from pytest_dataclaw.tables.errors import TableError

T = TypeVar("T")


@contextmanager
def loading(table: str) -> Iterator[None]:
    """Name the table in whatever its rows cause."""
    try:
        yield
    except (QueryError, TableError) as error:
        raise QueryError(f"loading {table}: {error}") from None
    except VALUE_ERRORS as error:
        raise QueryError(f"loading {table}: the engine cannot hold one of its values: {error}") from None


def _text_size(row: Any) -> int:
    return sum(len(value) for value in row if isinstance(value, str | bytes))


def take(rows: Iterable[T], limit: int, size: Callable[[T], int] = _text_size) -> tuple[list[T], bool]:
    """The first rows, up to `limit` and to about `MAX_RESULT_BYTES`, and whether there were more."""
    taken: list[T] = []
    total = 0
    for row in rows:
        if len(taken) == limit or total > base.MAX_RESULT_BYTES:
            return taken, True
        taken.append(row)
        total += size(row)
    return taken, False


def limited(rows: pa.Table | None, limit: int, text: str = "") -> Result:
    """The result of an engine that was asked for one row more than `limit`."""
    return Result(text=text) if rows is None else Result(rows.slice(0, limit), rows.num_rows > limit, text)


def all_rows(table: str, result: Result) -> pa.Table:
    if result.truncated:
        most = f"{base.MAX_TABLE_ROWS:,} rows or {base.MAX_RESULT_BYTES >> 20} MB"
        raise QueryError(f"{table} has more than {most}, which is more than can be read")
    return result.rows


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
    except VALUE_ERRORS:
        if kind is not None and pa.types.is_decimal(kind):  # They may fit in 76 digits.
            return _column(values, None)
        return pa.array([None if value is None else _text(value) for value in values], pa.string())


def _text(value: object) -> str:
    if isinstance(value, Decimal):  # One spelling for each number, whatever its scale.
        whole, _, fraction = f"{value:f}".partition(".")
        return f"{whole}.{fraction.rstrip('0')}".rstrip(".")
    return str(value).encode(errors="replace").decode()


class RecentLoads(Generic[T]):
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
        if sum(table.nbytes for table in data.tables.values()) < base.MAX_RESULT_BYTES // 2:
            self._kept.append((data, made))
