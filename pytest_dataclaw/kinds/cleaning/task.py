"""A cleaning task as its folder describes it, and the table that it generates."""

import hashlib
import math
import random
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import Annotated, Any

from pydantic import Field

from pytest_dataclaw.errors import TaskError
from pytest_dataclaw.kinds.base import Task
from pytest_dataclaw.kinds.cleaning.values import Value
from pytest_dataclaw.kinds.code import blaming, load_function
from pytest_dataclaw.kinds.front_matter import FrontMatter, read_manifest, validate

Row = tuple[Value, ...]


class CleaningManifest(FrontMatter):
    max_steps: Annotated[int, Field(gt=0)] = 20


@dataclass(frozen=True, kw_only=True)
class CleaningTask(Task):
    keys: CleaningManifest
    request: str
    reference: Path


@dataclass(frozen=True)
class TablePair:
    """A messy table and its clean counterpart. A row's id is its position in `messy`."""

    columns: tuple[str, ...]
    messy: tuple[Row, ...]
    clean: tuple[Row | None, ...]
    """What each row should become, or None if it should be removed. Where several are equal, only one should stay."""

    @property
    def fingerprint(self) -> str:
        """A hash of the table that the agent sees. The order of rows counts, because actions name rows by position."""
        return hashlib.sha256(ascii((self.columns, self.messy)).encode()).hexdigest()[:16]


def read_task(manifest: Path) -> CleaningTask:
    front, request = read_manifest(manifest)
    keys = validate(CleaningManifest, front, manifest)
    reference = manifest.parent / "gt" / "solution.py"
    for file in (reference, manifest.parent / "init" / "generate.py"):
        if not file.is_file():
            raise TaskError(f"{file}: is missing")
    fields = keys.task_fields(manifest)
    return CleaningTask(
        **fields, category="cleaning", markers=("embedded",), keys=keys, request=request, reference=reference
    )


def generate(task: CleaningTask, seed: int) -> TablePair:
    file = task.manifest.parent / "init" / "generate.py"
    return _generate(file, file.stat().st_mtime_ns, seed)


@lru_cache(maxsize=64)
def _generate(file: Path, modified: int, seed: int) -> TablePair:
    function = load_function(file, "generate")
    with blaming(file):
        columns, pairs = function(random.Random(seed))

        def values(row: Iterable[Any]) -> tuple[Any, ...]:
            if isinstance(row, Mapping) and row.keys() != set(columns):
                raise ValueError(f"{row} does not have exactly the columns {', '.join(columns)}")
            return tuple(row[name] for name in columns) if isinstance(row, Mapping) else tuple(row)

        messy, clean = zip(*((values(row), want and values(want)) for row, want in pairs), strict=True)
        for row in (*messy, *filter(None, clean)):
            plain = all(v is None or type(v) in (str, int) or (type(v) is float and math.isfinite(v)) for v in row)
            if len(row) != len(columns) or not plain:
                raise ValueError(f"{row} is not {len(columns)} values that are each text, a number or None")
        if messy == clean and len(set(messy)) == len(messy):
            raise ValueError("the table has no fault to mend")
    return TablePair(tuple(columns), messy, clean)
