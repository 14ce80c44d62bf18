"""The files of the sandbox."""

import os
import re
from collections.abc import Collection
from contextlib import suppress
from pathlib import Path

# Spark makes each of these once, and from then on counts on it.
_BLOCK_FOLDER = re.compile(r"/blockmgr-[0-9a-f-]{36}/[0-9a-f]{2}$")


def folders_under(roots: Collection[str]) -> set[str]:
    return {folder for root in roots for folder, _, _ in os.walk(root)}


def empty(folder: str | Path, keep: Collection[str] = ()) -> None:
    """Remove everything in a folder but the folders and sockets to keep."""
    with suppress(PermissionError):
        if not os.access(folder, os.R_OK | os.W_OK | os.X_OK):
            os.chmod(folder, 0o755)
    for entry in list(os.scandir(folder)):
        if entry.is_dir(follow_symlinks=False):
            empty(entry.path, keep)
            if entry.path not in keep and not _BLOCK_FOLDER.search(entry.path):
                os.rmdir(entry.path)
        elif entry.path not in keep or entry.is_file():
            os.unlink(entry.path)
