"""Which files of a prep task are read, and the hash of its inputs."""

import hashlib

from pytest_dataclaw.kinds.base import FileUse
from pytest_dataclaw.kinds.prep.task import PrepTask


def file_use(task: PrepTask) -> FileUse:
    known = [task.gt / "config.json", task.gt / "answers.yaml", task.solution, task.workflow]
    outputs = [*task.expected(), *(task.expected(hidden=True) if task.hidden else ())]
    used = [task.folder / "inputs", task.gt / "hidden/inputs", *known, *(output.path for output in outputs)]
    hidden = [task.gt / "hidden" / name for name in (*task.inputs(), *(output.name for output in outputs))]
    return FileUse(used, names=[*known, *hidden], data=[task.gt / "hidden"])


def inputs_hash(task: PrepTask) -> str:
    """An input need not be a readable table, and its mess is part of the task, so its lines stand for its rows."""
    digest = hashlib.sha256()
    for name, data in task.inputs().items():
        digest.update(ascii((name, data.splitlines())).encode())
    return digest.hexdigest()[:16]
