"""A task's `init/` as a data set for its engine."""

import hashlib
import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import pyarrow as pa

from pytest_dataclaw.engines import Dataset
from pytest_dataclaw.errors import TaskError
from pytest_dataclaw.kinds.code import blaming, load_function
from pytest_dataclaw.kinds.pipeline.task import PipelineTask, files_under
from pytest_dataclaw.tables.read import read_table
from pytest_dataclaw.tables.text import TableError, read_text
from pytest_dataclaw.tables.types import from_frame

GENERATOR = "generate.py"
_SCHEMA = "schema.sql"
_TYPED, _UNTYPED = (".parquet",), (".csv", ".tsv", ".jsonl")
_QUALIFIED = re.compile(r"\b(?:table|view)\s+(?:if\s+not\s+exists\s+)?[`\"]?(\w+)[`\"]?\.[`\"]?\w+\b(?![`\"]?\.)", re.I)


def init_files(task: PipelineTask, hidden: bool = False) -> dict[str, Path]:
    """`gt/hidden/` mirrors `init/`, and inherits what it lacks."""
    folders = [task.folder / "init", *[task.folder / "gt" / "hidden"] * hidden]
    return {name: path for folder in folders for name, path in files_under(folder).items() if "/" not in name}


def has_hidden_data(task: PipelineTask) -> bool:
    hidden = init_files(task, hidden=True)
    return GENERATOR in hidden or hidden != init_files(task)


def fingerprint(task: PipelineTask) -> str:
    """Of all that the visible data is made from."""
    made_from = [task.keys.model_dump_json(include={"params", "null_values", "dates"})]
    for name, path in init_files(task).items():
        if name == GENERATOR or path.suffix.lower() in (".sql", *_TYPED, *_UNTYPED):
            with path.open("rb") as file:
                made_from += [name, hashlib.file_digest(file, "sha256").hexdigest()]
    return hashlib.sha256(ascii(made_from).encode()).hexdigest()[:16]


def dataset(task: PipelineTask, seed: int, params: Mapping[str, str], hidden: bool = False) -> Dataset:
    files = init_files(task, hidden)
    tables = _generate(files[GENERATOR], [seed, int(hidden)], params) if GENERATOR in files else {}
    untyped, scripts = set(), []
    for name, path in sorted(files.items(), key=lambda file: (file[1].parent.name == "hidden", file[0])):
        suffix = path.suffix.lower()
        if suffix == ".sql" and name != _SCHEMA:
            scripts.append(read_text(path))
        elif suffix in _TYPED + _UNTYPED:
            table = re.sub(r"[^\w.]+", "_", path.stem.lower()).strip("_")
            tables[table] = _read(path, task)
            untyped.discard(table)
            untyped.update([table] * (suffix in _UNTYPED))
        elif suffix in (".xlsx", ".xls", ".json"):
            raise TaskError(f"{path}: tables are read from .csv, .tsv, .jsonl and .parquet files: save it as one")
    ddl = read_text(files[_SCHEMA]) if _SCHEMA in files else ""
    if not (tables or ddl or scripts):
        raise TaskError(f"{task.folder / 'init'}: there is no data: add <table>.csv, generate.py or schema.sql there")
    databases = {name.partition(".")[0] for name in (*tables, *task.keys.outputs) if "." in name}
    databases |= {name.lower() for text in (ddl, *scripts) for name in _QUALIFIED.findall(text)}
    return Dataset(ddl, tables, frozenset(untyped), tuple(scripts), tuple(sorted(databases)), params)


def as_tables(frames: Any) -> dict[str, pa.Table]:
    """What a generator or an oracle returned."""
    if not isinstance(frames, Mapping):
        raise TypeError(f"it must return {{table: DataFrame}}, not {type(frames).__name__}")
    return {name.lower(): rows if isinstance(rows, pa.Table) else from_frame(rows) for name, rows in frames.items()}


def _generate(file: Path, seed: list[int], params: Mapping[str, str]) -> dict[str, pa.Table]:
    import numpy as np

    generate = load_function(file, "generate")
    with blaming(file):
        return as_tables(generate(np.random.default_rng(seed), dict(params)))


def _read(file: Path, task: PipelineTask) -> pa.Table:
    try:
        return read_table(file, **task.keys.model_dump(include={"null_values", "dates"}, exclude_none=True))
    except TableError as error:
        raise TaskError(str(error) if file.name in str(error) else f"{file}: {error}") from None
