"""Seeds: CSV files of the workspace that are inputs, although the solution loads them itself, as dbt does."""

import csv
import io
from collections.abc import Callable, Sequence
from dataclasses import replace

import pyarrow as pa

from pytest_dataclaw.kinds.pipeline.sampling import sample_rows
from pytest_dataclaw.kinds.pipeline.scenario import Scenario
from pytest_dataclaw.kinds.pipeline.task import PipelineTask
from pytest_dataclaw.sandbox import Files
from pytest_dataclaw.tables.types import infer_types

_PLACE = "dce_place"


def edited_seeds(task: PipelineTask, files: Files) -> tuple[str, ...]:
    """The task's seeds that these files lack, or have with other rows. Line ends and quotes may differ."""
    given = _seed_files(task, {})
    return tuple(
        name
        for name, content in given.items()
        if name not in files or (files[name] != content and _rows(files[name]) != _rows(content))
    )


def seed_tables(task: PipelineTask, scenario: Scenario) -> dict[str, pa.Table]:
    """For oracles, rules and contracts."""
    files = _seed_files(task, scenario.files)
    names = task.runner.seeds({**task.workspace(), **files}) if files else {}
    return {table: infer_types(_as_text(files[name])) for table, name in names.items()}


def with_seed_rows(task: PipelineTask, scenario: Scenario, places: Callable[[int], Sequence[int]]) -> Scenario:
    """`places` gets the number of a seed's rows, and gives those to keep, in their new order."""
    files = {
        name: _taken(content, places(len(_rows(content)[1:])))
        for name, content in _seed_files(task, scenario.files).items()
    }
    return replace(scenario, files={**scenario.files, **files})


def sampled_seeds(task: PipelineTask, seed: int) -> Files:
    files = _seed_files(task, {})
    tables = {name: _as_text(content) for name, content in files.items()}
    numbered = {
        name: table.append_column(_PLACE, pa.array(range(table.num_rows), pa.float64()))  # A float is never a key.
        for name, table in tables.items()
    }
    kept = sample_rows(numbered, seed, set())
    return {name: _taken(files[name], [int(n) for n in kept[name][_PLACE].to_pylist()]) for name in files}


def _seed_files(task: PipelineTask, replacements: Files) -> Files:
    if not task.runner.is_project:
        return {}
    files = {**task.workspace(), **replacements}
    return {name: files[name] for name in task.runner.seeds(files).values()}


def _records(content: bytes) -> list[tuple[list[str], str]]:
    """Each row's cells, and its own text, which may span lines."""
    lines = io.StringIO(content.decode("utf-8-sig", "surrogateescape"), newline="").readlines()
    reader, records, start = csv.reader(lines), [], 0
    try:
        for cells in reader:
            if cells:
                records.append((cells, "".join(lines[start : reader.line_num]).rstrip("\r\n")))
            start = reader.line_num
    except csv.Error:  # A cell is longer than the reader allows, so the rest stays in one piece.
        records.append((["".join(lines[start:])], "".join(lines[start:]).rstrip("\r\n")))
    return records


def _rows(content: bytes) -> list[list[str]]:
    return [cells for cells, _ in _records(content)]


def _taken(content: bytes, places: Sequence[int]) -> bytes:
    texts = [text for _, text in _records(content)]
    return "".join(f"{text}\n" for text in (*texts[:1], *(texts[n + 1] for n in places))).encode(
        errors="surrogateescape"
    )


def _as_text(content: bytes) -> pa.Table:
    """An empty cell and the word `null` are null, as for dbt."""
    header, *rows = _rows(content.decode(errors="replace").encode()) or [[]]
    columns = [
        [None if n >= len(row) or row[n].strip().lower() in ("", "null") else row[n] for row in rows]
        for n in range(len(header))
    ]
    return pa.table([pa.array(column, pa.string()) for column in columns], names=header)
