"""A generated dataset, and the ground truth that a question's oracle computes from it."""

import copy
import zlib
from collections.abc import Mapping
from functools import lru_cache
from pathlib import Path
from typing import Any

from pytest_dataclaw.engines.attaching import Records
from pytest_dataclaw.errors import TaskError
from pytest_dataclaw.kinds.code import blaming, load_function
from pytest_dataclaw.kinds.question.dataset import GENERATOR
from pytest_dataclaw.splits import split_of

Generated = Mapping[str, Mapping[str, Records]]
"""The rows of each table of each database."""


def generated(folder: Path, seed: int) -> Generated:
    file = folder / GENERATOR
    return _generated(file, file.read_bytes(), seed) if file.is_file() else {}


def expected(oracle: Path, folder: Path, seed: int) -> Any:
    data = copy.deepcopy(generated(folder, seed))
    with blaming(oracle):
        return load_function(oracle, "expected")(data)


@lru_cache(maxsize=2)
def _generated(file: Path, content: bytes, seed: int) -> Generated:
    import numpy as np

    folded = zlib.crc32(f"{file.parent.name} {seed}".encode())
    # Folded into 32 bits alone, a training seed could meet an evaluation seed.
    rng = np.random.default_rng([folded, seed] if split_of(seed) == "train" else folded)
    with blaming(file):
        data = load_function(file, "generate")(rng)
        if not isinstance(data, Mapping) or not all(isinstance(tables, Mapping) for tables in data.values()):
            raise TaskError(f"{file}: generate(rng) must return {{database: {{table: rows}}}}")
        return {name: {table: _records(rows) for table, rows in tables.items()} for name, tables in data.items()}


def _records(rows: Any) -> Records:
    if hasattr(rows, "columns"):
        from pytest_dataclaw.tables.types import from_frame

        rows = from_frame(rows).to_pylist()
    return [dict(row) for row in rows]
