"""The files of the sandbox."""

import os
from collections.abc import Collection
from contextlib import suppress
from pathlib import Path


def folders_under(root: Path) -> set[str]:
    return {folder for folder, _, _ in os.walk(root)}


def entries_under(*roots: Path) -> list[Path]:
    """Files, folders and links. A folder that was made unreadable hides nothing."""
    found = []
    for root in roots:
        if root.is_dir() and not root.is_symlink():
            if not os.access(root, os.R_OK | os.X_OK):
                root.chmod(0o755)
            inside = list(root.iterdir())
            found += [*inside, *entries_under(*inside)]
    return found


def empty(folder: str | Path, keep: Collection[str] = (), skip: Collection[str] = ()) -> None:
    """Remove everything in a folder but the folders and sockets to keep. Folders to skip keep their content too."""
    if str(folder) in skip:
        return
    with suppress(PermissionError):
        if not os.access(folder, os.R_OK | os.W_OK | os.X_OK):
            os.chmod(folder, 0o755)
    for entry in list(os.scandir(folder)):
        if entry.is_dir(follow_symlinks=False):
            empty(entry.path, keep, skip)
            if entry.path not in keep and entry.path not in skip:
                os.rmdir(entry.path)
        elif entry.path not in keep or entry.is_file() or entry.is_symlink():
            os.unlink(entry.path)
