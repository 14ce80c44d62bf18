"""What a task's trials share, such as its scenarios and their truths: in memory, and on disk under a key of content."""

import ast
import hashlib
import os
import sys
from collections.abc import Callable, Iterator
from datetime import UTC, datetime
from functools import cache, lru_cache
from importlib.metadata import version
from pathlib import Path
from typing import Any, TypeVar

import pytest_dataclaw
from pytest_dataclaw.engines.builtin import BUILTIN
from pytest_dataclaw.kinds import task_hash
from pytest_dataclaw.kinds.pipeline.data_files import GENERATOR
from pytest_dataclaw.kinds.pipeline.task import PipelineTask
from pytest_dataclaw.sandbox.data_cache import is_stored, stored
from pytest_dataclaw.settings import Settings
from pytest_dataclaw.text import read_text

T = TypeVar("T")

_LIBRARIES = ("duckdb", "numpy", "pandas", "pyarrow")
_READERS = ("chardet", "openpyxl", "sqlglot")
_HOST_CODE = (GENERATOR, "oracle.py")


class TaskCache:
    def __init__(self, task: PipelineTask, settings: Settings, runtime: str) -> None:
        self._task = task
        # An engine that has run an agent's code may have worked out an entry, which a fresh engine must rule out.
        self._on_disk = not (settings.no_cache or settings.fresh_engine or os.environ.get("DCE_NO_CACHE"))
        # The front matter was read at collection, and its file may have changed since.
        as_read = (task.keys.model_dump_json(), task.reference.name)
        self._setup = (*as_read, task.level, task.engine.name, settings.seed, runtime)
        self._known = _in_memory((task.manifest, task_hash(task), self._setup, self._on_disk))

    def get(self, name: str, work_out: Callable[[], T], keep: Callable[[T], bool] = lambda value: True) -> T:
        """A value that has to be worked out stays in memory only, unless `keep` holds of it."""
        if name not in self._known:
            key = self._key(name)
            self._known[name] = stored(key, work_out, keep) if key else work_out()
        value: T = self._known[name]
        return value

    def wants(self, name: str) -> bool:
        """Whether another process could save this one work, by storing that value."""
        return name not in self._known and (key := self._key(name)) is not None and not is_stored(key)

    def _key(self, name: str) -> str | None:
        if not self._on_disk or (content := self._content()) is None:
            return None
        # With the date, code that asks what day it is gets today's answer.
        parts = [content, _our_digest(), datetime.now(UTC).date(), self._setup, name]
        return hashlib.sha256(ascii(parts).encode()).hexdigest()

    def _content(self) -> str | None:
        if "content" not in self._known:
            self._known["content"] = _task_digest(self._task)
        content: str | None = self._known["content"]
        return content


@lru_cache(maxsize=2)
def _in_memory(task_and_seed: object) -> dict[str, Any]:
    """Staging and grading need the same values, and so do the task's next repeat and its next agent."""
    return {}


def _task_digest(task: PipelineTask) -> str | None:
    """Of every byte of the task. None if it runs on code whose changes would go unseen."""
    runners = [task.runner, *([task.legacy.runner] if task.legacy else [])]
    if not set(task.engines) <= BUILTIN.keys() or not all(_is_ours(type(each).__module__) for each in runners):
        return None
    digest = hashlib.sha256()
    for source in task.sources:
        for file in _files(source):
            if file.name in _HOST_CODE and _imports_other_code(file):
                return None
            with file.open("rb") as stream:
                digest.update(os.fsencode(file.relative_to(source.parent)) + b"\0")
                digest.update(hashlib.file_digest(stream, "sha256").digest())
    return digest.hexdigest()


def _files(source: Path) -> Iterator[Path]:
    """Those behind links too, since a table may be a link to a folder of parts. A run's records are left out."""
    for top, folders, names in os.walk(source, followlinks=True):
        is_record = ".dce-trial" in names
        folders[:] = [] if is_record else sorted(set(folders) - {"__pycache__", ".git"})
        files = [] if is_record else [Path(top, name) for name in sorted(names)]
        yield from (file for file in files if file.is_file() and os.access(file, os.R_OK))


def _imports_other_code(file: Path) -> bool:
    try:
        nodes = list(ast.walk(ast.parse(read_text(file))))
    except (SyntaxError, ValueError):
        return True
    modules = [alias.name for node in nodes if isinstance(node, ast.Import) for alias in node.names]
    modules += [node.module or "" for node in nodes if isinstance(node, ast.ImportFrom)]
    known = {*sys.stdlib_module_names, *_LIBRARIES} - {"importlib", "runpy", "subprocess"}
    return any(module.partition(".")[0] not in known and not _is_ours(module) for module in modules)


def _is_ours(module: str) -> bool:
    return module.partition(".")[0] == pytest_dataclaw.__name__


@cache
def _our_digest() -> str:
    """Of this package's code and its engines' pins, which change within a version, and of the libraries' versions."""
    package = Path(pytest_dataclaw.__file__).parent
    digest = hashlib.sha256(ascii([sys.version, *map(version, (*_LIBRARIES, *_READERS))]).encode())
    for top, folders, names in os.walk(package):
        folders[:] = sorted(set(folders) - {"__pycache__", "_bundled"})
        for name in sorted(names):
            digest.update(Path(top, name).read_bytes())
    return digest.hexdigest()
