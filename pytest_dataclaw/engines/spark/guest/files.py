"""The files of the sandbox."""

import os
from collections.abc import Collection
from contextlib import suppress
from pathlib import Path


def folders_under(root: Path) -> set[str]:
    return {folder for folder, _, _ in os.walk(root)}


def empty(folder: str | Path, keep: Collection[str] = ()) -> None:
    """Remove everything in a folder but the folders and sockets to keep."""
    with suppress(PermissionError):
        if not os.access(folder, os.R_OK | os.W_OK | os.X_OK):
            os.chmod(folder, 0o755)
    for entry in list(os.scandir(folder)):
        if entry.is_dir(follow_symlinks=False):
            empty(entry.path, keep)
            if entry.path not in keep:
                os.rmdir(entry.path)
        elif entry.path not in keep or entry.is_file() or entry.is_symlink():
            os.unlink(entry.path)
