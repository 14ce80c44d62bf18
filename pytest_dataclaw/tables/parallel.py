"""Work on a table's columns side by side. Arrow lets other threads run while it computes."""

from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

import pyarrow as pa

T = TypeVar("T")

_FEW_ROWS = 50_000


def map_columns(work: Callable[[pa.ChunkedArray], T], columns: Sequence[pa.ChunkedArray]) -> list[T]:
    if all(len(column) <= _FEW_ROWS for column in columns):
        return list(map(work, columns))
    with ThreadPoolExecutor(pa.cpu_count()) as pool:
        return list(pool.map(work, columns))
