"""The file commands of `hadoop fs` and `hdfs dfs`, on the sandbox's files."""

import os
import shutil
import sys
import time
from pathlib import Path

from .paths import data_files, matches, placed

_COPIES = ("put", "copyFromLocal", "get", "copyToLocal", "cp")
_MOVES = ("mv", "moveFromLocal")
_WITHOUT_EFFECT = ("chmod", "chown", "chgrp", "setrep")
_OTHERS = ("mkdir", "touchz", "test", "rm", "rmr", "cat", "text", "getmerge", "ls")


def run(words: list[str]) -> int:
    """Returns the exit code. Raises `OSError` with what the command would say."""
    command = words[1].removeprefix("-") if words[1:] and words[0] in ("fs", "dfs") else ""
    if command not in (known := (*_COPIES, *_MOVES, *_WITHOUT_EFFECT, *_OTHERS)):
        raise OSError(f"only these commands of fs or dfs are supported: {', '.join(sorted(known))}")
    flags = {word for word in words[2:] if word.startswith("-")}
    paths, here = [word for word in words[2:] if not word.startswith("-")], os.getcwd()
    if not paths:
        raise OSError(f"-{command} needs a path")
    last = Path(placed(paths[-1], here))
    match command:
        case "test":
            return 0 if any(flags <= _holds_for(path) for path in matches(paths[0], here)) else 1
        case "mkdir" | "touchz":
            for path in (Path(placed(path, here)) for path in paths):
                path.parent.mkdir(parents=True, exist_ok=True)
                path.touch() if command == "touchz" else path.mkdir(exist_ok="-p" in flags)
        case "rm" | "rmr":
            for path in _found(paths, required="-f" not in flags):
                recursive = command == "rmr" or flags & {"-r", "-R"}
                shutil.rmtree(path) if recursive and path.is_dir() else path.unlink()
        case "cat" | "text":
            sys.stdout.buffer.writelines(path.read_bytes() for path in _found(paths))
        case "getmerge":
            parts = [part for path in _found(paths[:-1]) for part in data_files(str(path), here)]
            last.write_bytes(b"".join(part.read_bytes() + (b"\n" if "-nl" in flags else b"") for part in parts))
        case "ls":
            for written in paths:
                _list(written)
        case _ if command not in _WITHOUT_EFFECT:
            for source in _found(paths[:-1] or paths):
                folder = last if paths[1:] else Path(here)
                _copy(source, folder / source.name if folder.is_dir() else folder, "-f" in flags, command in _MOVES)
    return 0


def _found(paths: list[str], required: bool = True) -> list[Path]:
    found = {path: matches(path, os.getcwd()) for path in paths}
    if required and (missing := [path for path in paths if not found[path]]):
        raise OSError(f"`{missing[0]}': No such file or directory")
    return [match for path in paths for match in found[path]]


def _holds_for(path: Path) -> set[str]:
    """The flags of `-test` that are true of it."""
    entries = list(path.rglob("*")) if path.is_dir() else [path]
    has_bytes = any(entry.is_file() and entry.stat().st_size for entry in entries)
    return {"-e", "-r", "-w", "-d" if path.is_dir() else "-f", "-s" if has_bytes else "-z"}


def _copy(source: Path, target: Path, force: bool, move: bool) -> None:
    if source == target:  # The cluster's files and the local ones are the same here.
        return
    if target.exists() and not force:
        raise OSError(f"`{target}': File exists")
    target.parent.mkdir(parents=True, exist_ok=True)
    if move:
        shutil.move(source, target)
    elif source.is_dir():
        shutil.copytree(source, target, dirs_exist_ok=True)
    else:
        shutil.copyfile(source, target)


def _list(written: str) -> None:
    """Scripts cut the eighth field out of this, which is the path as they would write it."""
    prefix = placed("/", "/") if written.startswith("/") or ":/" in written else ""
    for match in _found([written]):
        entries = sorted(match.iterdir()) if match.is_dir() else [match]
        if match.is_dir():
            print(f"Found {len(entries)} items")
        for entry in entries:
            status, name = entry.stat(), str(entry).removeprefix(prefix or f"{os.getcwd()}/")
            kind = "drwxr-xr-x   -" if entry.is_dir() else "-rw-r--r--   1"
            changed = time.strftime("%Y-%m-%d %H:%M", time.gmtime(status.st_mtime))
            print(f"{kind} sandbox supergroup {0 if entry.is_dir() else status.st_size:10} {changed} {name}")
