"""Which files of a question are read, and the hash of its databases."""

import hashlib
import json
from functools import cache
from pathlib import Path

import pyarrow as pa

from pytest_dataclaw.errors import TaskError
from pytest_dataclaw.kinds import own_files
from pytest_dataclaw.kinds.base import FileUse
from pytest_dataclaw.kinds.question.dataset import GENERATOR
from pytest_dataclaw.kinds.question.generated import generated
from pytest_dataclaw.kinds.question.task import QuestionTask
from pytest_dataclaw.suites.dab.checkout import TRUTH, VALIDATE, require
from pytest_dataclaw.tables.hashing import rows_hash
from pytest_dataclaw.text import read_text


def file_use(task: QuestionTask) -> FileUse:
    """An oracle, a validator or a generator may open a file itself, so one that their code names counts as read."""
    folder = task.manifest.parent
    oracle, validator, mutants = (task.answers / name for name in ("oracle.py", VALIDATE, "mutants.yaml"))
    code = "".join(read_text(file) for file in (oracle, validator, task.dataset / GENERATOR) if file.is_file())
    opened = [file for file in own_files(folder) if file.name in code]
    shared = [source for source in task.sources if source != folder]
    known = [oracle, validator, mutants, task.reference]
    return FileUse([task.truth_file, *known, *opened, *shared], names=[*known, task.answers / TRUTH])


def databases_hash(task: QuestionTask, seed: int) -> str | None:
    """Generated tables count by their rows. Only an engine can read a database file or a dump, so its bytes count.

    It is None while a file is missing, since an answer can be graded without the databases.
    """
    rows = {}
    for source in task.databases:
        if source.path is None:
            for name, records in generated(task.dataset, seed).get(source.name, {}).items():
                rows[f"{source.name}.{name}"] = [json.dumps(record, default=str) for record in records]
            continue
        try:
            require(source.path)
        except TaskError:
            return None
        rows[source.name] = [
            f"{file.relative_to(source.path)} {_file_hash(file, file.stat().st_mtime_ns)}"
            for file in own_files(source.path)
        ]
    return rows_hash({name: pa.table({"row": pa.array(texts, pa.large_string())}) for name, texts in rows.items()})


@cache
def _file_hash(file: Path, modified: int) -> str:
    with file.open("rb") as content:
        return hashlib.file_digest(content, "sha256").hexdigest()
