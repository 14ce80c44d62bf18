"""Which files of a pipeline task are read, so that the others can be named."""

import re
from pathlib import Path

from pytest_dataclaw.errors import TaskError
from pytest_dataclaw.kinds.base import FileUse
from pytest_dataclaw.kinds.pipeline.data_files import GENERATOR, SCHEMA, STEPS, init_files
from pytest_dataclaw.kinds.pipeline.steps.reading import step_files
from pytest_dataclaw.kinds.pipeline.task import PipelineTask, files_under
from pytest_dataclaw.text import read_text

_CODE = (".py", ".sql", ".sh", ".hql")


def file_use(task: PipelineTask) -> FileUse | None:
    init, gt = task.folder / "init", task.folder / "gt"
    scenarios = [folder for folder in sorted(gt.glob("scenarios/*")) if folder.is_dir()]
    mirrors = [init, gt / "hidden", *scenarios, *filter(None, [task.base])]
    try:
        data = {path for folder in mirrors for path in init_files(task, folder).values()}
        for folder in {files[STEPS] for mirror in mirrors if STEPS in (files := init_files(task, mirror))}:
            data = data - {folder} | set(step_files(folder))
    except TaskError:  # Loading the data reports it.
        return None
    code = [task.reference, *filter(None, [task.oracle, task.grader]), *(p for p in data if p.name == GENERATOR)]
    code += [file for file in task.challenge_files() if file.suffix in _CODE]
    used = {
        *task.challenge_files(),
        *data,
        *code,
        task.mutants_file,
        *task.ports,
        *([task.legacy.folder] if task.legacy else []),
        *(folder / "workspace" for folder in mirrors),
        *(folder / "params.yaml" for folder in scenarios),
    }
    others = [path for folder in (task.folder, gt, *mirrors) for path in folder.glob("*")]
    candidates = {*others} - used - {gt, gt / "scenarios", *mirrors}
    # A job may be told the path of a file as a parameter.
    used |= {path for path in candidates if any(_mentions(f"/{value}/", path) for value in task.keys.params.values())}
    used |= _mentioned(code, candidates - used)
    names = [
        *task.challenge_files(),
        *(gt / name for name in ("grade.py", "mutants.yaml", *(() if task.oracle else ("oracle.sql", "oracle.py")))),
        *(init / name for name in (SCHEMA, GENERATOR)),
        *(init / "workspace" / name for name in task.runner.entries),
        *(gt / "hidden" / path.name for path in init_files(task).values()),
    ]
    return FileUse(used, names, data=[init, gt / "hidden", gt / "scenarios"])


def _mentioned(code: list[Path], candidates: set[Path]) -> set[Path]:
    """The candidates that the task's code imports or names, directly or through one another."""
    found: set[Path] = set()
    unread = [path for path in code if path.is_file()]
    while unread:
        source = read_text(file := unread.pop())
        if file.suffix in (".sh", ".hql"):  # They name files without quotes.
            source = re.sub(r"[\s=,;<>()`]+", '"', f" {source} ")
        for path in [path for path in candidates - found if _mentions(source, path)]:
            found.add(path)
            unread += [one for one in (files_under(path).values() or [path]) if one.suffix in _CODE]
    return found


def _mentions(source: str, path: Path) -> bool:
    imported = rf"^\s*(from|import)\b.*\b{re.escape(path.stem)}\b"
    if (path.suffix == ".py" or path.is_dir()) and re.search(imported, source, re.M):
        return True
    return re.search(rf"""["'/]{re.escape(path.name)}["'/]""", source) is not None
