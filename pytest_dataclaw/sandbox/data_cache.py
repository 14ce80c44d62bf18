"""Values that took time to work out, kept on disk for other workers and later runs. They include answers.

An entry is only ever a shortcut: one that is missing, damaged or cannot be written is worked out again.
"""

import mmap
import os
import pickle
import secrets
import zlib
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import TypeVar

from pytest_dataclaw.sandbox.hidden import CACHED_ANSWERS
from pytest_dataclaw.sandbox.install import cache_folder

T = TypeVar("T")

MAX_BYTES = 2 << 30


def data_folder() -> Path:
    return cache_folder() / CACHED_ANSWERS


def make_data_folder() -> Path:
    """It has to exist when a sandbox starts, or it could not be covered there."""
    with suppress(OSError):
        data_folder().mkdir(mode=0o700, parents=True, exist_ok=True)
    return data_folder()


def is_stored(key: str) -> bool:
    return os.path.exists(data_folder() / key)


def stored(key: str, work_out: Callable[[], T], keep: Callable[[T], bool] = lambda value: True) -> T:
    """The value under `key`, which is a file's name. One that has to be worked out is added if `keep` holds of it."""
    file = data_folder() / key
    # A table may hold a type that the task's own code defines, on which pickle fails in many ways.
    with suppress(Exception), file.open("rb") as stream:
        content = memoryview(mmap.mmap(stream.fileno(), 0, access=mmap.ACCESS_READ))
        if content[:4] == _checksum(key, content[4:]):
            os.utime(file)
            found: T = pickle.loads(content[4:])
            return found
    value = work_out()
    if keep(value):
        with suppress(Exception):
            _write(file, pickle.dumps(value, protocol=5))
    return value


def _checksum(key: str, content: bytes | memoryview) -> bytes:
    return zlib.crc32(content, zlib.crc32(key.encode())).to_bytes(4)


def _write(file: Path, content: bytes) -> None:
    if len(content) > MAX_BYTES // 2:
        return
    partial = make_data_folder() / f"{secrets.token_hex(8)}.part"  # Another worker may be reading the entry.
    try:
        with partial.open("wb") as stream:
            stream.writelines([_checksum(file.name, content), content])
        partial.replace(file)
    finally:
        partial.unlink(missing_ok=True)
    _remove_oldest()


def _remove_oldest() -> None:
    entries = []
    for entry in os.scandir(data_folder()):
        with suppress(FileNotFoundError):
            entries.append((entry.stat().st_mtime, entry.stat().st_size, entry.path))
    total = 0
    for _, size, path in sorted(entries, reverse=True):
        total += size
        if total > MAX_BYTES:
            Path(path).unlink(missing_ok=True)
