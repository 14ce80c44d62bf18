"""Ship guest code: source files of this package that run inside a sandbox, and import nothing from outside it."""

from pathlib import Path

from pytest_dataclaw.sandbox.client import Sandbox


def put_code(sandbox: Sandbox, source: Path, folder: str, name: str = "") -> str:
    """Copy a module, or a package without subpackages, into a folder of the sandbox. Returns its path there."""
    name = name or source.name
    if source.is_dir():
        files = {f"{name}/{file.name}": file.read_bytes() for file in source.iterdir() if file.is_file()}
    else:
        files = {name: source.read_bytes()}
    sandbox.put(folder, files)
    return f"{folder}/{name}"
