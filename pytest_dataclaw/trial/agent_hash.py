"""A hash of the user's own agent: its mounted files and its Python source. `--dce-resume` compares it."""

import hashlib
import inspect
import os
import sys
from collections.abc import Iterator
from contextlib import suppress
from functools import cache, partial
from pathlib import Path
from types import ModuleType

from pytest_dataclaw.agents import Agent
from pytest_dataclaw.agents.callable import CallableAgent
from pytest_dataclaw.sandbox.hidden import HiddenPaths

_CACHES = {"__pycache__", ".pytest_cache", ".mypy_cache", ".ruff_cache", ".DS_Store"}
_PACKAGE = Path(__file__).resolve().parents[1]


def agent_hash(agent: Agent, hidden: HiddenPaths) -> str | None:
    """None for an agent that has neither. Each file is read once in a run, before the agent's first trial."""
    if agent.control:
        return None
    parts = [_mount_hash(mount, hidden) for mount in agent.settings.mounts]
    code = agent.function if isinstance(agent, CallableAgent) else agent
    parts += sorted(_source_hash(module) for module in set(_modules_of(code)) if not _is_ours(module))
    return hashlib.sha256(" ".join(parts).encode()).hexdigest()[:16] if parts else None


@cache
def _mount_hash(mount: Path, hidden: HiddenPaths) -> str:
    """What the sandbox hides, such as this run's records, does not count."""
    root = mount.resolve()
    unseen = {root / path for path in hidden.under(mount)}
    digest = hashlib.sha256(_content(root))
    for top, folders, files in os.walk(root):
        folders[:] = sorted(name for name in folders if name not in _CACHES and Path(top, name) not in unseen)
        for path in (Path(top, name) for name in (*folders, *sorted(files)) if name not in _CACHES):
            if path not in unseen and (content := _content(path)):
                digest.update(os.fsencode(path.relative_to(root)) + b"\0" + content)
    return digest.hexdigest()


@cache
def _source_hash(module: ModuleType) -> str:
    """Of this module, and of the modules outside the Python installation that it imports at its top, and so on."""
    found, waiting = {module}, [module] if _is_local(module) else []
    while waiting:
        for value in list(vars(waiting.pop()).values()):
            if (other := _module(value)) and other not in found and _is_local(other):
                found.add(other)
                waiting.append(other)
    return hashlib.sha256(b"".join(sorted(_content(_file(each)) for each in found))).hexdigest()


def _modules_of(code: object) -> Iterator[ModuleType]:
    """Where a callable is defined, and the local modules of what it wraps or closes over."""
    while isinstance(code, partial):
        code = code.func
    if own := _module(code):
        yield own
    inner = [getattr(code, "__wrapped__", None)]
    for cell in getattr(code, "__closure__", None) or ():
        with suppress(ValueError):
            inner.append(cell.cell_contents)
    yield from (module for module in map(_module, inner) if module and _is_local(module))


def _module(value: object) -> ModuleType | None:
    if inspect.ismodule(value):
        return value
    if inspect.isfunction(value) and (name := value.__globals__.get("__name__")):
        # pytest drops a conftest from `sys.modules` when it loads another of the same name.
        loaded = sys.modules.get(name)
        return loaded if loaded and vars(loaded) is value.__globals__ else _detached(value.__code__.co_filename)
    return inspect.getmodule(value if inspect.isclass(value) or inspect.ismethod(value) else type(value))


@cache
def _detached(file: str) -> ModuleType:
    module = ModuleType(Path(file).stem)
    module.__file__ = file
    return module


def _file(module: ModuleType) -> Path:
    return Path(vars(module).get("__file__") or os.devnull).resolve()


def _is_ours(module: ModuleType) -> bool:
    return _file(module).is_relative_to(_PACKAGE)


def _is_local(module: ModuleType) -> bool:
    file = _file(module)
    installed = "site-packages" in file.parts or "dist-packages" in file.parts
    standard = module.__name__.partition(".")[0] in sys.stdlib_module_names
    return file.is_file() and not (installed or standard or _is_ours(module))


def _content(path: Path) -> bytes:
    """A file's digest or a link's target. Anything else, and a file that cannot be read, gives nothing."""
    with suppress(OSError):
        if path.is_symlink():
            return os.fsencode(path.readlink())
        if path.is_file():
            with path.open("rb") as file:
                return hashlib.file_digest(file, "sha256").digest()
    return b""
