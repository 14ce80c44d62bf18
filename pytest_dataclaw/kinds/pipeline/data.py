"""A task's `init/` as a data set for its engine."""

import hashlib
import re
from collections.abc import Iterator, Mapping
from copy import deepcopy
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

import pyarrow as pa

from pytest_dataclaw.engines import Dataset
from pytest_dataclaw.engines.sql.dumps import script_text
from pytest_dataclaw.errors import TaskError
from pytest_dataclaw.kinds.code import blaming, load_function
from pytest_dataclaw.kinds.pipeline.data_files import GENERATOR, SCHEMA, STEPS, init_files, table_named
from pytest_dataclaw.kinds.pipeline.task import PipelineTask, files_under
from pytest_dataclaw.tables import limits
from pytest_dataclaw.tables.compare import same_rows
from pytest_dataclaw.tables.errors import TableError
from pytest_dataclaw.tables.formats import is_typed, unpacked
from pytest_dataclaw.tables.names import split_prefix
from pytest_dataclaw.tables.read import read_table, renamed
from pytest_dataclaw.tables.types import from_frame

_QUALIFIED = re.compile(r"\b(?:table|view)\s+(?:if\s+not\s+exists\s+)?[`\"]?(\w+)[`\"]?\.[`\"]?\w+\b(?![`\"]?\.)", re.I)


def has_fingerprint(task: PipelineTask, recorded: str) -> bool:
    """Names that the DDL has put in backticks since then change no data."""
    return any(recorded == _fingerprint(task, unquoted) for unquoted in (False, True))


def _fingerprint(task: PipelineTask, unquoted: bool) -> str:
    """A hash of all that the visible data is made from."""
    settings = {"params", "null_values", "dates"} | ({"encoding"} if task.keys.encoding else set())
    made_from = [task.keys.model_dump_json(include=settings)]
    for path in init_files(task).values():
        for file in files_under(path).values() if path.is_dir() else [path]:
            with file.open("rb") as stream:
                if unquoted and file.name == "schema.sql":
                    digest = hashlib.sha256(stream.read().replace(b"`", b"")).hexdigest()
                else:
                    digest = hashlib.file_digest(stream, "sha256").hexdigest()
            made_from += [file.relative_to(path.parent).as_posix(), digest]
    return hashlib.sha256(ascii(made_from).encode()).hexdigest()[:16]


class Made(NamedTuple):
    data: Dataset
    steps: list[Any]
    """What a generator yielded after its tables."""


def dataset(task: PipelineTask, seed: list[int], params: Mapping[str, str], overlay: Path | None = None) -> Dataset:
    return dataset_and_steps(task, seed, params, overlay).data


def dataset_and_steps(task: PipelineTask, seed: list[int], params: Mapping[str, str], overlay: Path | None) -> Made:
    files = init_files(task, overlay)
    if task.keys.sizes and GENERATOR not in init_files(task, task.folder / "gt" / "hidden"):
        raise TaskError(f"{task.manifest}: sizes needs a generator: add init/{GENERATOR}")
    tables, steps = _generate(files[GENERATOR], seed, {**task.keys.sizes, **params}) if GENERATOR in files else ({}, [])
    generated, untyped, scripts = set(tables), set(), []
    if (count := len({*generated, *filter(None, map(table_named, files))})) > limits.MAX_TABLES:
        raise TaskError(f"{task.folder / 'init'}: it has {count:,} tables, and a task may have {limits.MAX_TABLES:,}")
    try:
        for name, rows in tables.items():
            limits.require_shape(f"{files[GENERATOR]}: the table {name}", rows.schema, len(rows))
        ddl = _sql(files[SCHEMA], None) if SCHEMA in files else ""
        for key, path in sorted(files.items(), key=lambda file: (file[1].parent == overlay, file[1].name)):
            table = table_named(key)
            if table in generated and files[GENERATOR].parent == path.parent:
                raise TaskError(f"{path}: {GENERATOR} also gives the table {table}. Rename or remove one")
            if table is None and key not in (GENERATOR, SCHEMA, STEPS):
                scripts.append(_sql(path, task.keys.encoding))
            elif table and not (table in generated and files[GENERATOR].parent == overlay):
                tables[table] = read_data_file(path, table, task, ddl)
                if not is_typed(path):
                    untyped.add(table)
    except TableError as error:
        raise TaskError(str(error)) from None
    if not (tables or ddl or scripts or task.runner.is_project or task.workspace().keys() - {*task.runner.entries}):
        raise TaskError(f"{task.folder / 'init'}: there is no data: add <table>.csv, generate.py or schema.sql there")
    databases = {name.partition(".")[0] for name in (*tables, *task.keys.outputs) if "." in name}
    databases |= {name.lower() for text in (ddl, *scripts) for name in _QUALIFIED.findall(text)}
    data = Dataset(ddl, tables, frozenset(untyped), tuple(scripts), tuple(sorted(databases)), params)
    return Made(replace(data, in_file=task.runner.opens_database), steps)


def same_data(one: Dataset, other: Dataset) -> bool:
    return one.tables.keys() == other.tables.keys() and all(
        same_rows(t, other.tables[n]) for n, t in one.tables.items()
    )


def as_tables(frames: Any) -> dict[str, pa.Table]:
    """What a generator or an oracle returned."""
    if not isinstance(frames, Mapping):
        raise TypeError(f"it must return {{table: DataFrame}}, not {type(frames).__name__}")
    return {name.lower(): rows if isinstance(rows, pa.Table) else from_frame(rows) for name, rows in frames.items()}


def _generate(file: Path, seed: list[int], params: Mapping[str, str]) -> tuple[dict[str, pa.Table], list[Any]]:
    import numpy as np

    generate = load_function(file, "generate")
    with blaming(file):
        made = generate(np.random.default_rng(seed), dict(params))
        if not isinstance(made, Iterator):
            return as_tables(made), []
        # Each is converted at once, because the generator may go on to change a frame that it has yielded.
        return as_tables(next(made, None)), [_with_tables(step) for step in made]


def _with_tables(step: Any) -> Any:
    if not isinstance(step, Mapping):
        raise TypeError(f"after the tables it must yield a dict for each step, not {type(step).__name__}")
    return deepcopy({**step, "arrive": None}) | {"arrive": as_tables(step.get("arrive", {}))}


def _sql(file: Path, encoding: str | None) -> str:
    return script_text(unpacked(file), encoding)


def read_data_file(path: Path, table: str, task: PipelineTask, ddl: str) -> pa.Table:
    rows = read_table(path, **task.keys.model_dump(include={"null_values", "dates", "encoding"}, exclude_none=True))
    # Hive's headers start with the query's alias, as in `t.id`. They can stay only if the table is declared so.
    prefix, names = split_prefix(rows.column_names)
    if prefix and table.rpartition(".")[2] in ddl.lower() and rows.column_names[0].lower() not in ddl.lower():
        return renamed(rows, names)
    return rows
