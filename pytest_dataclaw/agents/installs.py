"""Find an agent's program, and the smallest set of the host's files that a sandbox needs to run it."""

import hashlib
import os
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from importlib import metadata
from pathlib import Path

from pytest_dataclaw import progress
from pytest_dataclaw.errors import SetupError
from pytest_dataclaw.sandbox import Runtime, Sandbox
from pytest_dataclaw.sandbox.install import cache_folder, host_platform

_WHEEL_TAGS = {"linux-64": "manylinux_2_17_x86_64", "linux-aarch64": "manylinux_2_17_aarch64"}


@dataclass(frozen=True)
class Wheel:
    """The maker's own package of a program."""

    name: str
    version: str
    folder: str
    executable: str
    """The program's path, relative to `folder`."""
    sha256: tuple[str, ...]
    """The hashes of the package's Linux builds."""


@dataclass(frozen=True)
class Install:
    origin: str
    folders: Mapping[str, Path]
    """The folders of the host that the sandbox must see, as `Spec.programs` takes them."""
    words: tuple[tuple[str, str], ...]
    """The command: each word is a path in one of the folders."""

    def argv(self, sandbox: Sandbox) -> list[str]:
        return [f"{sandbox.prefix(folder)}/{path}" for folder, path in self.words]


def find_installs(command: str, wheel: Wheel, runtime: Runtime, path: str) -> Iterator[Install]:
    """The copies of a program that this runtime can use, best first. `path` is the user's PATH."""

    def packaged(folder: Path) -> Install:
        return Install(f"the {wheel.name} package", {command: folder}, ((command, wheel.executable),))

    version, folder = _installed(wheel)
    if runtime.name == "docker":
        usable = version == wheel.version and runtime.platform == host_platform()
        yield packaged(folder if folder and usable else _download(wheel, runtime.platform))
        return
    if path and (found := shutil.which(command, path=path)):
        yield _from_path(command, Path(found), path)
    if folder:
        yield packaged(folder)


def _installed(wheel: Wheel) -> tuple[str | None, Path | None]:
    try:
        package = metadata.distribution(wheel.name)
    except metadata.PackageNotFoundError:
        return None, None
    folder = Path(str(package.locate_file(wheel.folder)))
    return package.version, folder.resolve() if (folder / wheel.executable).is_file() else None


def _from_path(command: str, found: Path, path: str) -> Install:
    real = found.resolve()
    # npm keeps the native half of a program in another package, below the first or beside it.
    modules = [parent for parent in real.parents if parent.name == "node_modules"]
    if modules:
        folder, inner = modules[-1], str(real.relative_to(modules[-1]))
    else:
        folder, inner = _home_of(real, "codex-package.json")
    folders = {command: folder}
    words: tuple[tuple[str, str], ...] = ((command, inner),)
    with real.open("rb") as file:
        first_line = file.readline(200)
    if first_line.startswith(b"#!") and b"node" in first_line and (node := shutil.which("node", path=path)):
        folders["node"], inner = _home_of(Path(node).resolve(), "conda-meta")
        words = (("node", inner), *words)
    if modules:
        # Node looks for packages only in folders of this name, and a program's folder is seen under its own name.
        folders["node_modules"] = folders.pop(command)
        words = (*words[:-1], ("node_modules", words[-1][1]))
    return Install(str(found), folders, words)


def _home_of(executable: Path, marker: str) -> tuple[Path, str]:
    """The installation folder, if it holds `marker`, or else a new folder with only the executable in it.

    The folder in which the executable lies is not used, because it may be the user's home.
    """
    root = executable.parent.parent
    if (root / marker).exists():
        return root, str(executable.relative_to(root))
    status = executable.stat()
    identity = hashlib.sha256(os.fsencode(f"{executable} {status.st_size} {status.st_mtime_ns}")).hexdigest()[:10]

    def fill(folder: Path) -> None:
        try:
            (folder / executable.name).hardlink_to(executable)
        except OSError:
            shutil.copy(executable, folder)

    return _cached(f"{executable.name}-{identity}", fill), executable.name


def _download(wheel: Wheel, platform: str) -> Path:
    if platform not in _WHEEL_TAGS:
        raise SetupError(f"{wheel.name} has no build for {platform}: use --dce-runtime=local")

    def fill(folder: Path) -> None:
        progress.say(f"installing {wheel.name} {wheel.version} for {platform}, once")
        pin = folder / "requirements.txt"
        hashes = " ".join(f"--hash=sha256:{digest}" for digest in wheel.sha256)
        pin.write_text(f"{wheel.name}=={wheel.version} {hashes}\n", encoding="utf-8")
        pip = [sys.executable, "-m", "pip", "install", "--no-deps", "--no-compile", "--only-binary=:all:"]
        pip += ["--require-hashes", "--platform", _WHEEL_TAGS[platform], "--target", str(folder), "-r", str(pin)]
        done = subprocess.run(pip, stdin=subprocess.DEVNULL, capture_output=True, check=False)
        if done.returncode:
            cause = done.stderr.decode(errors="replace").strip()[-600:]
            raise SetupError(f"pip could not fetch {wheel.name} {wheel.version}: {cause}\nCheck the network.")

    return _cached(f"{wheel.name}-{wheel.version}-{platform}", fill) / wheel.folder


def _cached(name: str, fill: Callable[[Path], None]) -> Path:
    from filelock import FileLock

    folder = cache_folder() / "programs" / name
    try:
        folder.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(f"{folder}.lock"):
            if not folder.exists():
                with tempfile.TemporaryDirectory(dir=folder.parent) as temporary:
                    part = Path(temporary, name)
                    part.mkdir()
                    fill(part)
                    part.rename(folder)
    except OSError as error:
        raise SetupError(f"could not write {folder}: {error}. Point DCE_CACHE at another folder.") from error
    return folder
