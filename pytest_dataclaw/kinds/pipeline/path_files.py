"""Inputs and outputs that are files: put in place for each run, and read back after it.

What is at a declared path belongs to the scenario. A replay never sees the agent's own copy of it.
"""

import re
from collections.abc import Mapping
from dataclasses import replace

import pyarrow as pa

from pytest_dataclaw.engines import Dataset, Program, QueryError, Result
from pytest_dataclaw.engines.sql.script import fill
from pytest_dataclaw.errors import TaskError
from pytest_dataclaw.kinds.pipeline.path_keys import PathKeys, is_under, outside, under
from pytest_dataclaw.kinds.pipeline.path_tables import read_path, written
from pytest_dataclaw.kinds.pipeline.runners import Target
from pytest_dataclaw.kinds.pipeline.task import PipelineTask
from pytest_dataclaw.sandbox import Files, Sandbox, SandboxError
from pytest_dataclaw.tables.errors import TableError

_READS_FILES = re.compile(r"\b(?:inpath|location)\s*['\"]", re.I)


def with_files(task: PipelineTask, data: Dataset, replaced: Files) -> tuple[Dataset, Files]:
    """A scenario's data and files. A table with a path leaves the data, and becomes the file at that path.

    `replaced` is the scenario's own workspace. If it has anything at a path, it replaces all that is there.
    """
    files, start = dict(replaced), task.workspace()
    for name, keys in task.keys.files.items():
        path = keys.path or ""
        given = under(replaced, [path]) or under(start, [path])
        if name in data.tables and given:
            raise TaskError(f"{task.manifest}: both a table and the workspace's {path} hold {name}. Remove one")
        if name in data.tables:
            needs_types = keys.stated_format in ("parquet", "orc", "json")
            try:
                given = dict(written(data.typed(name) if needs_types else data.tables[name], keys, data.params))
            except (TableError, pa.ArrowException) as error:
                raise TaskError(f"{task.manifest}: {error}") from None
        if name in task.keys.inputs and not under(given, [place := fill(path, data.params)]):
            raise TaskError(
                f"{task.manifest}: nothing is at {place}: put it in the workspace, or give the table {name}"
            )
        files |= given
    if task.keys.files:
        tables = {name: rows for name, rows in data.tables.items() if name not in task.keys.files}
        data = replace(data, tables=tables, untyped=data.untyped.intersection(tables))
    if any(map(_READS_FILES.search, (data.ddl, *data.scripts))):
        data = replace(data, files=in_scenario(task, start, files))
    return data, files


def in_scenario(task: PipelineTask, workspace: Files, scenario_files: Files) -> dict[str, bytes]:
    return {**outside(workspace, [keys.path or "" for keys in task.keys.files.values()]), **scenario_files}


def starting_tables(task: PipelineTask, files: Files, params: Mapping[str, str]) -> dict[str, pa.Table]:
    """What is at the paths before a run. An input is read only if the task's own code looks at it."""
    wanted = task.keys.files if task.oracle or task.grader or task.keys.contract else task.keys.file_outputs
    try:
        found = {name: read_path(files, keys, params) for name, keys in wanted.items()}
    except TableError as error:
        raise TaskError(f"{task.manifest}: {error}. For text without a header, give its columns") from None
    return {name: table for name, table in found.items() if table is not None}


def files_left(result: Result, target: Target, program: Program) -> Files:
    """The files at the outputs' paths after a run."""
    if result.files is not None:
        return result.files
    return target.files_in(target.engine.sandbox) if target.engine.writes_files else under(program.files, target.paths)


def read_outputs(task: PipelineTask, files: Files, params: Mapping[str, str]) -> tuple[dict[str, pa.Table], str | None]:
    """The outputs that are files, and why one of them cannot be read."""
    tables, problem = {}, None
    for name, keys in task.keys.file_outputs.items():
        try:
            if (table := read_path(files, keys, params)) is not None:
                tables[name] = table
        except TableError as error:
            problem = f"{name} cannot be read: {error}"
    return tables, problem


def hand_back(result: Result, target: Target, program: Program, agent: Sandbox) -> None:
    """After `claw run`, make the outputs in the agent's workspace those that the run left."""
    if target.paths:
        left = files_left(result, target, program)
        try:
            agent.remove(*(f"{agent.workspace}/{name}" for name in program.files if is_under(name, target.paths)))
            agent.put(agent.workspace, left)
        except SandboxError as error:
            raise QueryError(f"the outputs could not be copied to the workspace: {error}") from None


def path_lines(task: PipelineTask) -> list[str]:
    """For the prompt."""
    lines = [f"The input `{name}` is not a table: it is {_described(keys)}." for name, keys in task.keys.inputs.items()]
    lines += [
        f"The output `{name}` is not a table: it is {_described(keys, with_choice=True)}."
        for name, keys in task.keys.file_outputs.items()
    ]
    if task.keys.file_outputs:
        lines.append("`claw run` copies such an output to your workspace. Leave it there: it is graded.")
    if task.keys.files and task.keys.replay:
        lines.append("When your solution is run again, those paths hold that other data's files, and none of yours.")
    return lines


def _described(keys: PathKeys, with_choice: bool = False) -> str:
    text = f"the file or folder of parts `{keys.path}` in the workspace"
    if keys.stated_format in ("csv", "tsv"):
        delimiter = keys.delimiter or ("\t" if keys.stated_format == "tsv" else ",")
        header = f"no header, and the columns {', '.join(keys.columns)}" if keys.columns else "a header"
        return f"{text}, as text with {'' if len(keys.columns) == 1 else f'the delimiter {delimiter!r}, '}{header}"
    if keys.stated_format:
        return f"{text}, as {keys.stated_format}"
    return f"{text}, as Parquet, ORC, JSON Lines or CSV with a header" if with_choice else text
